//! How a caller watches and stops a long computation.

use num_bigint::BigUint;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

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
    pub(super) cancel: Option<Cancel>,
    pub(super) time_limit: Option<Duration>,
    pub(super) observer: Option<Observer<'a>>,
}

impl<'a> Control<'a> {
    /// No limits and no callback.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) once `cancel` is cancelled.
    #[must_use]
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.cancel = Some(cancel.clone());
        self
    }

    /// Stops each call with [`ErrorKind::TimedOut`](crate::ErrorKind::TimedOut) after this long.
    #[must_use]
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Calls `observer` on the caller's thread about ten times a second.
    ///
    /// It may use clones of the universe. If it panics, the call stops as if cancelled, and then passes the panic on.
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
