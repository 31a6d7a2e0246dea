//! Soup searches.

use crate::arguments::{Callback, Name, Seconds, Whole, int};
use crate::errors::exception;
use crate::rule_choice::RuleChoice;
use crate::running::{CHECKPOINT_EVERY, finish};
use crate::settings::{self, WORKSPACE};
use crate::{buffer, call, results};
use farlife::{SearchCheckpoint, SoupSymmetry};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict};
use std::path::PathBuf;

/// What reading a result takes, for each byte of its JSON.
const JSON_BYTES: usize = 32;

/// Takes the census of the Catagolue soups whose ids are `prefix` and then `start`, `start + 1`, ….
///
/// `timeout`, `progress` and the checkpoint are as for `Pattern.advance`: an exception that stops
/// the search has the soups done so far as its attribute `partial`.
#[pyfunction]
#[pyo3(signature = (
    soups, rule=None, *, symmetry=Name::of("C1"), prefix=Name::of(""), start=Whole(0),
    timeout=None, progress=None, checkpoint=None, checkpoint_every=CHECKPOINT_EVERY,
))]
#[pyo3(text_signature = "(soups, rule=None, *, symmetry='C1', prefix='', start=0, timeout=None, \
    progress=None, checkpoint=None, checkpoint_every=600)")]
pub fn search(
    py: Python,
    soups: Whole<u64>,
    rule: Option<RuleChoice>,
    symmetry: Name,
    prefix: Name,
    start: Whole<u64>,
    timeout: Option<Seconds>,
    progress: Option<Callback>,
    checkpoint: Option<PathBuf>,
    checkpoint_every: Seconds,
) -> PyResult<Search> {
    let end = start.0.checked_add(soups.0);
    let numbers =
        start.0..end.ok_or_else(|| PyOverflowError::new_err("soups are numbered below 2^64"))?;
    let (symmetry, Name(prefix)) = (symmetry.parse::<SoupSymmetry>()?, prefix);
    let (mut search, checkpoint) = call::brief(py, || {
        let mut search = farlife::Search::new(RuleChoice::or_life(rule)?, symmetry)?;
        search.set_threads(settings::threads());
        search.set_memory_limit(WORKSPACE.memory_limit());
        let resume = |path| SearchCheckpoint::resume(path, &mut search, &prefix, numbers.clone());
        checkpoint.map(resume).transpose().map(|checkpoint| (search, checkpoint))
    })
    .map_err(exception)?;
    let mut unsaved = None;
    let outcome = call::watched_by(py, timeout, progress.as_ref(), |control| {
        let Some(checkpoint) = &checkpoint else { return search.run(&prefix, numbers, control) };
        let outcome = checkpoint.run(&mut search, control, checkpoint_every.0, drop);
        unsaved = checkpoint.save(&search).err();
        outcome
    });
    finish(py, outcome, unsaved, Search(search))
}

/// The result of `search`. Two that have no soup in common can be added with `+`.
#[pyclass(frozen, module = "farlife")]
pub struct Search(farlife::Search);

#[pymethods]
impl Search {
    /// Reads what `to_json` or `farlife search --json` wrote, or a checkpoint.
    #[staticmethod]
    fn from_json(py: Python, text: PyBackedStr) -> PyResult<Self> {
        call::sized(py, text.len(), move |_| {
            let _held =
                buffer::reserve(&RuleChoice::empty(None)?, text.len().saturating_mul(JSON_BYTES))?;
            farlife::Search::read(text.as_bytes()).map(Self)
        })
    }

    /// All that it has found, as one line of JSON.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// The rule that the soups were run under.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// How the soups are laid out, by Catagolue's name.
    #[getter]
    fn symmetry(&self) -> String {
        self.0.symmetry().to_string()
    }

    /// How many soups were run.
    #[getter]
    fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// The count of each object by its apgcode, commonest first.
    #[getter]
    fn census<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.census().iter().map(|tally| (&tally.apgcode, int(&tally.count))).into_py_dict(py)
    }

    /// For each apgcode, the ids of up to ten soups that have it. `Pattern.hashed_soup` takes them.
    #[getter]
    fn samples<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.census().iter().map(|tally| (&tally.apgcode, &tally.samples)).into_py_dict(py)
    }

    /// The lifespans of up to ten soups by their ids, longest first.
    #[getter]
    fn longest_lived<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.longest_lived().iter().map(|soup| (&soup.id, soup.lifespan)).into_py_dict(py)
    }

    /// The analysis of each soup that is not in the census because it did not settle, by its id.
    #[getter]
    fn unsettled<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let soups = PyDict::new(py);
        for soup in self.0.unsettled() {
            soups.set_item(soup.id, results::analysis(py, &soup.analysis, None)?)?;
        }
        Ok(soups)
    }

    /// What to bear in mind about the census.
    #[getter]
    fn notes(&self) -> Vec<&str> {
        self.0.notes()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }

    fn __add__(&self, other: &Self) -> PyResult<Self> {
        let mut sum = self.0.clone();
        sum.merge(&other.0).map(|()| Self(sum)).map_err(exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(),)))
    }

    fn __repr__(&self) -> String {
        format!("<Search {}, {}, {} soups>", self.rule(), self.symmetry(), self.soups())
    }
}
