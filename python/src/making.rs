//! The ways to make a pattern, other than from a file.

use crate::arguments::{Name, Whole};
use crate::errors::exception;
use crate::loading::{self, Reading};
use crate::pattern::Pattern;
use crate::rule_choice::RuleChoice;
use crate::settings::WORKSPACE;
use crate::{arrays, buffer, call, cells};
use farlife::Universe;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

impl Pattern {
    fn empty(py: Python, rule: Option<RuleChoice>) -> PyResult<Self> {
        call::brief(py, || RuleChoice::empty(rule)).map(Self).map_err(exception)
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (source=None, rule=None, *, wrap=false, all_states=false))]
    fn new(
        py: Python,
        source: Option<PyBackedStr>,
        rule: Option<RuleChoice>,
        wrap: bool,
        all_states: bool,
    ) -> PyResult<Self> {
        match source.filter(|text| !text.trim().is_empty()) {
            Some(text) => loading::literal(py, text, Reading { rule, wrap, all_states }),
            None => Self::empty(py, rule),
        }
    }

    /// A pattern of these cells, which are given as for `with_cells`.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(cells: &Bound<PyAny>, rule: Option<RuleChoice>) -> PyResult<Self> {
        cells::set(Self::empty(cells.py(), rule)?.universe(), cells).map(Self)
    }

    /// A pattern in which the cell (x, y) has the state `array[y, x]`. On a bounded grid it is centred instead.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None))]
    fn from_numpy(array: &Bound<PyAny>, rule: Option<RuleChoice>) -> PyResult<Self> {
        arrays::from_numpy(Self::empty(array.py(), rule)?.0, array).map(Self)
    }

    /// A random rectangle. A seed gives the same cells as `farlife soup`, everywhere and in every release.
    #[staticmethod]
    #[pyo3(signature = (width, height, rule=None, *, seed, density=0.5))]
    fn soup(
        py: Python,
        width: Whole<u32>,
        height: Whole<u32>,
        rule: Option<RuleChoice>,
        seed: Whole<u64>,
        density: f64,
    ) -> PyResult<Self> {
        let (Whole(width), Whole(height)) = (width, height);
        let (empty, area) = (Self::empty(py, rule)?.0, u64::from(width) * u64::from(height));
        call::sized(py, area, move |_| {
            // It is built outside the workspace, at up to a byte for each cell.
            let held = buffer::reserve(&empty, area)?;
            let soup = Universe::soup(empty.rule().clone(), (width, height), density, seed.0)?;
            drop(held);
            WORKSPACE.adopt(&soup).map(Self)
        })
    }

    /// The soup that `search`, and Catagolue, know by this id.
    #[staticmethod]
    #[pyo3(signature = (id, rule=None, *, symmetry=Name::of("C1")), text_signature = "(id, rule=None, *, symmetry='C1')")]
    fn hashed_soup(
        py: Python,
        id: Name,
        rule: Option<RuleChoice>,
        symmetry: Name,
    ) -> PyResult<Self> {
        let symmetry = symmetry.parse()?;
        let make = || {
            WORKSPACE.adopt(&Universe::soup_with_id(RuleChoice::or_life(rule)?, symmetry, &id.0)?)
        };
        call::brief(py, make).map(Self).map_err(exception)
    }
}
