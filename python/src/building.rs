//! Patterns from other patterns: moves, edits and set operations.

use crate::arguments::{Area, Int, Name, Seconds, Whole};
use crate::pattern::Pattern;
use crate::rule_choice::RuleChoice;
use crate::settings::WORKSPACE;
use crate::{call, cells};
use farlife::Combination;
use pyo3::prelude::*;

impl Pattern {
    fn combined(&self, py: Python, how: Combination, other: &Self) -> PyResult<Self> {
        call::watched(py, None, |control| self.0.combined(how, &other.0, control)).map(Self)
    }
}

#[pymethods]
impl Pattern {
    /// The same cells, `x` to the right and `y` down. What leaves a torus comes back in.
    fn shift(&self, py: Python, x: Int, y: Int) -> PyResult<Self> {
        call::watched(py, None, |control| self.0.shifted_with(x.0, y.0, control)).map(Self)
    }

    /// The same cells, turned about the cell (0, 0).
    ///
    /// `symmetry` is "identity", "rotate_clockwise", "rotate_half", "rotate_anticlockwise", "flip_x",
    /// "flip_y", "flip_diagonal" or "flip_antidiagonal".
    fn transform(&self, py: Python, symmetry: Name) -> PyResult<Self> {
        let symmetry = symmetry.parse()?;
        call::watched(py, None, |control| self.0.transformed_with(symmetry, control)).map(Self)
    }

    /// Only the cells in `rect`, which is (x, y, width, height).
    fn crop(&self, py: Python, rect: Area) -> PyResult<Self> {
        self.bulk(py, move |mut universe, _| universe.crop(&rect.0).map(|()| Self(universe)))
    }

    /// The same pattern with some cells set: each (x, y) or (x, y, state), or a dict from (x, y) to the state.
    fn with_cells(&self, cells: &Bound<PyAny>) -> PyResult<Self> {
        cells::set(self.universe(), cells).map(Self)
    }

    /// The same cells under another rule.
    fn with_rule(&self, py: Python, rule: RuleChoice) -> PyResult<Self> {
        self.bulk(py, move |mut universe, _| {
            universe.set_rule(rule.find()?)?;
            WORKSPACE.adopt(&universe).map(Self)
        })
    }

    /// A copy of `on` for each live cell (x, y) and of `off` for each dead one, shifted by (x * pitch, y * pitch).
    ///
    /// It covers the bounding box, and `margin` cells more on each side.
    #[pyo3(signature = (on, off, pitch, *, margin=Whole(0), timeout=None), text_signature = "($self, on, off, pitch, *, margin=0, timeout=None)")]
    fn metafy(
        &self,
        py: Python,
        on: &Self,
        off: &Self,
        pitch: Int,
        margin: Whole<u64>,
        timeout: Option<Seconds>,
    ) -> PyResult<Self> {
        call::watched(py, timeout, |control| {
            self.0.metafied(&on.0, &off.0, pitch.0, margin.0, control)
        })
        .map(Self)
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Union, other)
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Intersection, other)
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Difference, other)
    }

    fn __xor__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, Combination::Xor, other)
    }
}
