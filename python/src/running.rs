//! Runs that can be stopped and resumed, and series.

use crate::arguments::{Callback, Count, Name, Seconds};
use crate::call;
use crate::errors::{exception, warn, with_partial};
use crate::pattern::Pattern;
use crate::settings::WORKSPACE;
use farlife::{BigUint, Cancel, Checkpoint, Engine, Spacing, Universe};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::iter::Peekable;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub const CHECKPOINT_EVERY: Seconds = Seconds(Duration::from_secs(600));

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
    fn new(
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

#[pymethods]
impl Pattern {
    /// The pattern this many generations later.
    ///
    /// `engine` is "auto", "hashlife", "streamlife", "dense" or "naive", which all give the same cells.
    /// `progress` is called with a `Progress` about ten times a second. An exception that stops the run,
    /// such as `TimeoutError` after `timeout` seconds, has the pattern reached as its attribute `partial`.
    ///
    /// The file `checkpoint` is saved every `checkpoint_every` seconds and at any end, and the same
    /// call resumes from it.
    #[pyo3(signature = (
        generations=Count(1u8.into()), *, engine=Name::of("auto"), timeout=None, progress=None,
        checkpoint=None, checkpoint_every=CHECKPOINT_EVERY,
    ))]
    #[pyo3(
        text_signature = "($self, generations=1, *, engine='auto', timeout=None, progress=None, \
        checkpoint=None, checkpoint_every=600)"
    )]
    fn advance(
        &self,
        py: Python,
        generations: Count,
        engine: Name,
        timeout: Option<Seconds>,
        progress: Option<Callback>,
        checkpoint: Option<PathBuf>,
        checkpoint_every: Seconds,
    ) -> PyResult<Self> {
        let mut universe = self.universe();
        universe.set_engine(engine.parse()?);
        let Count(generations) = generations;
        let (path, mut checkpoint) = (checkpoint, None);
        let target = &generations + universe.generation();
        if let Some(path) = path {
            (checkpoint, universe) = call::unwatched(py, move |_| {
                let mut checkpoint = Checkpoint::new(path)?;
                let resumed = WORKSPACE.adopt(&checkpoint.resume(universe)?)?;
                Ok((Some(checkpoint), resumed))
            })?;
        }
        let mut unsaved = None;
        let outcome = call::watched_by(py, timeout, progress.as_ref(), |control| {
            let Some(checkpoint) = &checkpoint else {
                return universe.advance_with(generations, control);
            };
            // Only the last save matters, since it replaces the others.
            let outcome = checkpoint.run(&mut universe, &target, control, checkpoint_every.0, drop);
            unsaved = checkpoint.save(&universe).err();
            outcome
        });
        universe.set_engine(Engine::Auto);
        finish(py, outcome, unsaved, Self(universe))
    }

    /// Iterates over this pattern and later ones, up to this many generations later.
    ///
    /// They are `every` generations apart, by default a hundredth of the run, or with `log` they
    /// come after 1, 2, 4, 8, … generations. `timeout` is for all the steps together.
    #[pyo3(signature = (generations, *, every=None, log=false, timeout=None))]
    fn series(
        &self,
        generations: Count,
        every: Option<Count>,
        log: bool,
        timeout: Option<Seconds>,
    ) -> PyResult<Series> {
        let spacing = match (every, log) {
            (None, false) => Spacing::default(),
            (None, true) => Spacing::Doubling,
            (Some(every), false) => Spacing::Every(every.0),
            (Some(_), true) => return Err(PyValueError::new_err("give every or log, not both")),
        };
        Series::new(self.universe(), generations.0, spacing, timeout)
    }
}
