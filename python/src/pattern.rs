//! The class `Pattern`, and how it is read. Its other methods are in the modules of their topics.

use crate::arguments::{Area, Int, Position, int};
use crate::{arrays, call, cells, results, settings};
use farlife::{Cancel, Result, Universe};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyList};

pub type Value<'py> = PyResult<Bound<'py, PyAny>>;

/// Cells, a rule and a generation. A pattern never changes: every method returns a new one.
///
/// `source` is a built-in name, an apgcode, or text in any format, such as RLE, with any of the
/// command line's `@` moves. `rule` replaces its rule, and is a text or a pattern that has it. `wrap`
/// puts it on a torus of its own size. `all_states` keeps the marks of a History or Super pattern.
///
/// `a | b`, `a & b`, `a - b` and `a ^ b` combine the cells, at generation 0. `a == b` compares rules
/// and cells, but not generations. `a[x, y]` is the state of a cell, and a pattern is true if any is alive.
#[pyclass(frozen, mapping, weakref, module = "farlife")]
pub struct Pattern(pub Universe);

impl Pattern {
    /// A clone to work on, with the present settings.
    pub fn universe(&self) -> Universe {
        let mut universe = self.0.clone();
        universe.set_threads(settings::threads());
        universe
    }

    /// For work whose time may follow the population, and that makes no reports.
    pub fn bulk<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(Universe, &Cancel) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (universe, population) = (self.universe(), call::brief(py, || self.0.population()));
        call::sized(py, population, move |cancel| work(universe, cancel))
    }
}

#[pymethods]
impl Pattern {
    /// The rule in canonical form, with its grid.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// The generation that the cells are at.
    #[getter]
    fn generation(&self) -> Int {
        int(self.0.generation())
    }

    /// The number of cells in any state but 0.
    #[getter]
    fn population(&self, py: Python) -> Int {
        Int(call::brief(py, || self.0.population()).into())
    }

    /// The smallest rectangle that holds every live cell, or None if there is none.
    #[getter]
    fn bounding_box<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        call::brief(py, || self.0.bounding_box()).map(|rect| results::rect(py, rect)).transpose()
    }

    /// The cells of the rule's grid, or None unless it is finite in both directions.
    #[getter]
    fn grid<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.rule().grid_area().map(|rect| results::rect(py, rect)).transpose()
    }

    /// A hash of the cells and their places, as the command line prints it. It is the same in every release.
    #[getter]
    fn digest(&self, py: Python) -> String {
        format!("{:016x}", self.__hash__(py))
    }

    /// The name that its file gave it, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The author that its file named, or None.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.0.author()
    }

    /// The comments of its file, which are saved with it.
    #[getter]
    fn comments(&self) -> &[String] {
        self.0.comments()
    }

    /// The number of cells in each state but 0 that occurs.
    fn state_counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let counts = call::brief(py, || self.0.state_counts());
        counts.iter().map(|(state, count)| (state, int(count))).into_py_dict(py)
    }

    /// The live cells as a list of (x, y), in reading order.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, &self.0)
    }

    /// The live cells as a dict from (x, y) to the state, in reading order.
    fn states<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        cells::states(py, &self.0)
    }

    /// The states in `rect`, or else in the bounding box, as an array of `uint8` with a row for each y.
    #[pyo3(signature = (rect=None))]
    fn to_numpy<'py>(&self, py: Python<'py>, rect: Option<Area>) -> Value<'py> {
        arrays::to_numpy(py, &self.0, rect.map(|area| area.0))
    }

    fn __repr__(&self, py: Python) -> String {
        let Int(population) = self.population(py);
        format!(
            "<Pattern {}, generation {}, population {population}>",
            self.0.rule(),
            self.0.generation()
        )
    }

    fn __getitem__(&self, py: Python, cell: Position) -> u8 {
        call::brief(py, || self.0.state(cell.0, cell.1))
    }

    fn __bool__(&self, py: Python) -> bool {
        !call::brief(py, || self.0.is_empty())
    }

    fn __eq__(&self, py: Python, other: &Self) -> bool {
        call::brief(py, || self.0 == other.0)
    }

    fn __hash__(&self, py: Python) -> u64 {
        call::brief(py, || self.0.digest())
    }

    fn __copy__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: Bound<PyAny>) -> Bound<'py, Self> {
        this
    }
}
