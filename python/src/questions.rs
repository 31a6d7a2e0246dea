//! What several of a pattern's questions have in common.

use crate::arguments::{Area, Seconds};
use crate::{call, results};
use farlife::{Analysis, Census, CensusOptions, Control, FindOptions, Result, Universe};
use pyo3::prelude::*;
use std::time::Instant;

/// What `ask` says of the pattern, or None. Any details come within the same time limit.
pub fn analysis(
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

pub fn census(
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

pub fn find_options(loose: bool, as_is: bool, within: Option<Area>) -> FindOptions {
    let options = FindOptions::new().loose(loose).as_is(as_is);
    within.into_iter().fold(options, |options, area| options.within(area.0))
}
