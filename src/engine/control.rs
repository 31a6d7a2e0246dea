//! How a caller watches and stops a long computation.

use crate::error::{Error, ErrorKind, Result};
use num_bigint::BigUint;
use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, thread};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A handle that stops a computation from another thread. Its clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every computation that holds this handle, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far a run has come.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The last whole generation reached.
    pub generation: BigUint,
    /// The generations in the step in hand, or 0 between steps.
    pub step: BigUint,
    /// An estimate, from 0 to 1, of how many of that step's generations are done.
    pub step_done: f64,
    /// The time since the call began.
    pub elapsed: Duration,
    /// The bytes in use.
    pub memory: usize,
}

type Observer<'a> = Box<dyn FnMut(&Progress) + 'a>;

/// Limits and a progress callback for a long call. The default has none of them.
///
/// ```
/// use farlife::{Control, ErrorKind, Universe};
/// use std::time::Duration;
///
/// let mut universe = Universe::parse("x = 2, y = 2, rule = B2/S\n2o$2o!")?;
/// let mut control = Control::new()
///     .time_limit(Duration::from_millis(20))
///     .on_progress(|progress| println!("generation {}", progress.generation));
/// let stop = universe.advance_with(1u64 << 60, &mut control).unwrap_err();
/// assert_eq!(stop.kind(), ErrorKind::TimedOut);
/// universe.advance(1)?; // It goes on from the generation that it reached.
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Default)]
pub struct Control<'a> {
    cancel: Option<Cancel>,
    time_limit: Option<Duration>,
    observer: Option<Observer<'a>>,
}

impl<'a> Control<'a> {
    /// No limits and no callback.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops with [`ErrorKind::Cancelled`] once `cancel` is cancelled.
    #[must_use]
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.cancel = Some(cancel.clone());
        self
    }

    /// Stops each call with [`ErrorKind::TimedOut`] after this long.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Calls `observer` on the caller's thread about ten times a second.
    ///
    /// If it panics, the call stops as if cancelled, and then passes the panic on.
    #[must_use]
    pub fn on_progress(mut self, observer: impl FnMut(&Progress) + 'a) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }
}

impl fmt::Debug for Control<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Control")
            .field("cancel", &self.cancel)
            .field("time_limit", &self.time_limit)
            .finish_non_exhaustive()
    }
}

/// A [`Control`] during one call.
pub(crate) struct Watch<'a> {
    cancel: Option<Cancel>,
    observer: Option<&'a mut dyn FnMut(&Progress)>,
    started: Instant,
    /// The caller's, or an earlier one for a part of the work.
    pub deadline: Option<Instant>,
    callers_deadline: Option<Instant>,
    next_report: Instant,
    progress: Progress,
    /// Set while the generations being stepped are not the caller's own.
    pub aside: bool,
    /// The observer's panic. It cancels the call, and goes on once the universe is valid again.
    panic: Option<Box<dyn Any + Send>>,
}

impl<'a> Watch<'a> {
    pub fn new(control: &'a mut Control) -> Self {
        let started = Instant::now();
        let deadline = control.time_limit.and_then(|limit| started.checked_add(limit));
        Self {
            cancel: control.cancel.clone(),
            observer: control.observer.as_mut().map(|observer| &mut **observer as _),
            started,
            deadline,
            callers_deadline: deadline,
            next_report: started + REPORT_EVERY,
            progress: Progress::default(),
            aside: false,
            panic: None,
        }
    }

    fn is_cancelled(&self) -> bool {
        self.panic.is_some() || self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    /// Fails if the call must stop.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Error::new(ErrorKind::TimedOut, "the time limit ended"));
        }
        Ok(())
    }

    /// Whether the whole call must stop, and not only a part of its work.
    pub fn is_over(&self) -> bool {
        self.is_cancelled()
            || self.callers_deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// [`Self::check`], and if a report is due, has `update` fill it in.
    pub fn poll(&mut self, memory: usize, update: impl FnOnce(&mut Progress)) -> Result<()> {
        if let Some(observer) = self
            .observer
            .as_mut()
            .filter(|_| self.panic.is_none() && Instant::now() >= self.next_report)
        {
            (self.progress.step, self.progress.step_done) = Default::default();
            if !self.aside {
                update(&mut self.progress);
            }
            (self.progress.elapsed, self.progress.memory) = (self.started.elapsed(), memory);
            self.panic = panic::catch_unwind(AssertUnwindSafe(|| observer(&self.progress))).err();
            self.next_report = Instant::now() + REPORT_EVERY;
        }
        self.check()
    }

    /// Sets the generation that reports show while the work is aside.
    pub fn reached(&mut self, generation: &BigUint) {
        self.progress.generation.clone_from(generation);
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        if let Some(panic) = self.panic.take().filter(|_| !thread::panicking()) {
            panic::resume_unwind(panic);
        }
    }
}
