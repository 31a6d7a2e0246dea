//! Runs that can be stopped and resumed, and series.

use crate::arguments::{Callback, Seconds};
use crate::call;
use crate::errors::{exception, warn, with_partial};
use crate::pattern::Pattern;
use crate::settings::WORKSPACE;
use farlife::{BigUint, Cancel, Checkpoint, Engine, Spacing, Universe};
use pyo3::prelude::*;
use std::iter::Peekable;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub const CHECKPOINT_EVERY: Seconds = Seconds(Duration::from_secs(600));

/// The arguments of `Pattern.advance` that a long run needs.
pub struct LongRun {
    pub timeout: Option<Seconds>,
    pub progress: Option<Callback>,
    pub checkpoint: Option<PathBuf>,
    pub checkpoint_every: Seconds,
}

impl LongRun {
    pub fn advance(
        self,
        py: Python,
        mut universe: Universe,
        generations: BigUint,
    ) -> PyResult<Pattern> {
        let (target, mut checkpoint) = (&generations + universe.generation(), None);
        if let Some(path) = self.checkpoint {
            (checkpoint, universe) = call::unwatched(py, move |_| {
                let mut checkpoint = Checkpoint::new(path)?;
                let resumed = WORKSPACE.adopt(&checkpoint.resume(universe)?)?;
                Ok((Some(checkpoint), resumed))
            })?;
        }
        let mut unsaved = None;
        let outcome = call::watched_by(py, self.timeout, self.progress.as_ref(), |control| {
            let Some(checkpoint) = &checkpoint else {
                return universe.advance_with(generations, control);
            };
            // Only the last save matters, since it replaces the others.
            let outcome =
                checkpoint.run(&mut universe, &target, control, self.checkpoint_every.0, drop);
            unsaved = checkpoint.save(&universe).err();
            outcome
        });
        universe.set_engine(Engine::Auto);
        finish(py, outcome, unsaved, Pattern(universe))
    }
}

/// The result of a run, or its exception with what it reached. Neither is given up for a failed checkpoint.
pub fn finish<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    outcome: PyResult<()>,
    unsaved: Option<farlife::Error>,
    reached: T,
) -> PyResult<T> {
    let warned = warn(py, unsaved.map(|error| error.to_string()).as_slice());
    match outcome.and(warned) {
        Ok(()) => Ok(reached),
        Err(error) => Err(with_partial(py, error, reached)),
    }
}

/// The iterator that `Pattern.series` returns.
#[pyclass(module = "farlife")]
pub struct Series {
    latest: Universe,
    steps: Peekable<Box<dyn Iterator<Item = BigUint> + Send + Sync>>,
    time_left: Option<Seconds>,
}

impl Series {
    pub fn new(
        start: Universe,
        total: BigUint,
        spacing: Spacing,
        timeout: Option<Seconds>,
    ) -> PyResult<Self> {
        let steps = spacing.steps(total).map_err(exception)?;
        let steps: Box<dyn Iterator<Item = _> + Send + Sync> =
            Box::new([BigUint::ZERO].into_iter().chain(steps));
        Ok(Self { latest: start, steps: steps.peekable(), time_left: timeout })
    }
}

#[pymethods]
impl Series {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    /// After an exception, the same step is tried again.
    fn __next__(&mut self, py: Python) -> PyResult<Option<Pattern>> {
        // `list` would take every item without a look for Ctrl-C.
        py.check_signals()?;
        let Some(step) = self.steps.peek() else { return Ok(None) };
        call::check(&Cancel::new(), self.time_left)?;
        let started = Instant::now();
        let later = call::watched(py, self.time_left, |control| {
            self.latest.advanced_with(step.clone(), control)
        });
        self.time_left = self.time_left.map(|left| left.after(started.elapsed()));
        self.latest = later?;
        self.steps.next();
        Ok(Some(Pattern(self.latest.clone())))
    }
}
