//! What can be asked of a pattern: its kind, its objects, and where and when something is.

use crate::arguments::{Area, Count, Int, Seconds, Whole, int};
use crate::errors::warn;
use crate::pattern::{Pattern, Value};
use crate::{call, cells, results};
use farlife::{Analysis, Census, CensusOptions, Control, FindOptions, Matches, Result, Universe};
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::time::{Duration, Instant};

const ANALYSIS_TIME: Option<Seconds> = Some(Seconds(Duration::from_secs(60)));

/// What `ask` says of the pattern, or None. Any details come within the same time limit.
fn analysis(
    py: Python<'_>,
    mut universe: Universe,
    wants_details: bool,
    timeout: Option<Seconds>,
    ask: impl FnOnce(&mut Universe, &mut Control) -> Result<Option<Analysis>> + Send,
) -> PyResult<Bound<'_, PyAny>> {
    let started = Instant::now();
    let Some(analysis) = call::watched(py, timeout, |control| ask(&mut universe, control))? else {
        return Ok(py.None().into_bound(py));
    };
    let left = timeout.map(|all| all.after(started.elapsed()));
    let details = wants_details
        .then(|| call::watched(py, left, |control| universe.details(&analysis, control)));
    results::analysis(py, &analysis, details.transpose()?.as_ref())
}

fn census(
    py: Python,
    universe: Universe,
    max_period: u64,
    within: Option<Area>,
    timeout: Option<Seconds>,
) -> PyResult<Census> {
    let options = CensusOptions::new().max_period(max_period);
    let options = within.into_iter().fold(options, |options, area| options.within(area.0));
    call::watched(py, timeout, |control| universe.census(&options, control))
}

fn find_options(loose: bool, as_is: bool, within: Option<Area>) -> FindOptions {
    let options = FindOptions::new().loose(loose).as_is(as_is);
    within.into_iter().fold(options, |options, area| options.within(area.0))
}

impl Pattern {
    fn matches(
        &self,
        py: Python,
        needle: &Self,
        options: FindOptions,
        timeout: Option<Seconds>,
    ) -> PyResult<Matches> {
        let matches = call::watched(py, timeout, |control| {
            self.universe().find(&needle.0, &options, control)
        })?;
        warn(py, &matches.notes).map(|()| matches)
    }
}

#[pymethods]
impl Pattern {
    /// Finds out what the pattern is. Running out of time or memory gives the kind "undecided".
    ///
    /// With `details`, it goes on to find heat, mod, the range of rules and more.
    #[pyo3(signature = (*, details=false, timeout=ANALYSIS_TIME), text_signature = "($self, *, details=False, timeout=60)")]
    fn analyze<'py>(&self, py: Python<'py>, details: bool, timeout: Option<Seconds>) -> Value<'py> {
        analysis(py, self.universe(), details, timeout, |it, control| it.analyze(control).map(Some))
    }

    /// The analysis, if the whole pattern repeats after `period` generations, in place or not, and otherwise None.
    #[pyo3(signature = (period, *, details=false, timeout=None))]
    fn test_period<'py>(
        &self,
        py: Python<'py>,
        period: Int,
        details: bool,
        timeout: Option<Seconds>,
    ) -> Value<'py> {
        analysis(py, self.universe(), details, timeout, |it, control| {
            it.test_period(period.0, control)
        })
    }

    /// Counts the objects that repeat when taken alone, whether or not the pattern has settled.
    ///
    /// `within` keeps those whose top-left corner is in a rectangle.
    #[pyo3(signature = (*, max_period=Whole(256), within=None, timeout=None))]
    #[pyo3(text_signature = "($self, *, max_period=256, within=None, timeout=None)")]
    fn census<'py>(
        &self,
        py: Python<'py>,
        max_period: Whole<u64>,
        within: Option<Area>,
        timeout: Option<Seconds>,
    ) -> Value<'py> {
        results::census(py, &census(py, self.universe(), max_period.0, within, timeout)?)
    }

    /// Lists the objects that `census` counts, or the first `limit` of them.
    #[pyo3(signature = (*, max_period=Whole(256), within=None, limit=None, timeout=None))]
    #[pyo3(text_signature = "($self, *, max_period=256, within=None, limit=None, timeout=None)")]
    fn objects<'py>(
        &self,
        py: Python<'py>,
        max_period: Whole<u64>,
        within: Option<Area>,
        limit: Option<Whole<usize>>,
        timeout: Option<Seconds>,
    ) -> PyResult<Bound<'py, PyList>> {
        let census = census(py, self.universe(), max_period.0, within, timeout)?;
        let count = census.tallies.iter().map(|tally| &tally.count).sum();
        cells::listed(py, &self.0, (count, limit.map(|it| it.0)), census.iter(), results::object)
    }

    /// Counts the places where the cells of `needle` are present, and every cell that touches them is dead.
    ///
    /// It tries each orientation and phase of the needle, or with `as_is` only the one given. `loose`
    /// ignores the touching cells. `within` keeps the matches whose top-left corner is in a rectangle.
    #[pyo3(signature = (needle, *, loose=false, as_is=false, within=None, timeout=None))]
    fn count(
        &self,
        py: Python,
        needle: &Self,
        loose: bool,
        as_is: bool,
        within: Option<Area>,
        timeout: Option<Seconds>,
    ) -> PyResult<Int> {
        let matches = self.matches(py, needle, find_options(loose, as_is, within), timeout)?;
        Ok(int(&matches.count))
    }

    /// Lists the matches that `count` counts, or the first `limit` of them.
    #[pyo3(signature = (needle, *, loose=false, as_is=false, within=None, limit=None, timeout=None))]
    fn find<'py>(
        &self,
        py: Python<'py>,
        needle: &Self,
        loose: bool,
        as_is: bool,
        within: Option<Area>,
        limit: Option<Whole<usize>>,
        timeout: Option<Seconds>,
    ) -> PyResult<Bound<'py, PyList>> {
        let matches = self.matches(py, needle, find_options(loose, as_is, within), timeout)?;
        cells::listed(
            py,
            &self.0,
            (matches.count.clone(), limit.map(|it| it.0)),
            matches.iter(),
            results::place,
        )
    }

    /// The pattern with `replacement` in the place of each match that `count` counts.
    ///
    /// The replacement keeps its position relative to the needle, and is advanced and turned as that was.
    #[pyo3(signature = (needle, replacement, *, loose=false, as_is=false, within=None, timeout=None))]
    fn replace(
        &self,
        py: Python,
        needle: &Self,
        replacement: &Self,
        loose: bool,
        as_is: bool,
        within: Option<Area>,
        timeout: Option<Seconds>,
    ) -> PyResult<Self> {
        let (mut universe, options) = (self.universe(), find_options(loose, as_is, within));
        let matches = call::watched(py, timeout, |control| {
            universe.replace(&needle.0, &replacement.0, &options, control)
        })?;
        warn(py, &matches.notes).map(|()| Self(universe))
    }

    /// The first generation, within the next `generations`, at which a cell of `rect` that is dead now is alive, or None.
    #[pyo3(signature = (rect, generations, *, timeout=None))]
    fn when(
        &self,
        py: Python,
        rect: Area,
        generations: Count,
        timeout: Option<Seconds>,
    ) -> PyResult<Option<Int>> {
        let entered = call::watched(py, timeout, |control| {
            self.universe().when(&rect.0, generations.0, control)
        })?;
        Ok(entered.as_ref().map(int))
    }

    /// How the cells differ from those of `other`, and whether a turn and a shift make them the same.
    fn compare<'py>(&self, py: Python<'py>, other: &Self) -> Value<'py> {
        let (first, second) = (self.universe(), other.universe());
        let size = call::brief(py, || first.population() + second.population());
        results::comparison(py, call::sized(py, size, move |_| first.compare(&second))?)
    }
}
