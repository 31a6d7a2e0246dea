//! How a caller watches and stops a long computation.

use crate::error::{Error, ErrorKind, Result};
use num_bigint::BigUint;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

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
    /// The soups that a [`Search`](crate::Search) has counted. It sets only this, `sightings` and `elapsed`.
    pub soups: u64,
    /// The objects that it has counted for the first time since the last report.
    pub sightings: Vec<Sighting>,
}

/// The first time that a [`Search`](crate::Search) meets an object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    /// Its canonical apgcode.
    pub apgcode: String,
    /// Its name in Life, if it is a common one.
    pub name: Option<&'static str>,
    /// The id of the soup.
    pub soup: String,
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

/// The limits of a [`Control`] during one call, for work that has no progress to report.
#[derive(Clone)]
pub(crate) struct Limits {
    cancel: Option<Cancel>,
    deadline: Option<Instant>,
}

impl Limits {
    /// Fails if the work must stop.
    pub fn check(&self) -> Result<()> {
        check(self.cancel.as_ref().is_some_and(Cancel::is_cancelled), self.deadline)
    }
}

pub(super) fn check(is_cancelled: bool, deadline: Option<Instant>) -> Result<()> {
    if is_cancelled {
        return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
    }
    if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        return Err(Error::new(ErrorKind::TimedOut, "the time limit ended"));
    }
    Ok(())
}

impl Control<'_> {
    /// Its limits, for a call that starts now.
    pub(crate) fn limits(&self) -> Limits {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Limits { cancel: self.cancel.clone(), deadline }
    }

    /// Lowers the time limit to `most`, and says whether it was higher.
    pub(crate) fn at_most(&mut self, most: Duration) -> bool {
        let is_sooner = self.time_limit.is_none_or(|limit| most < limit);
        if is_sooner {
            self.time_limit = Some(most);
        }
        is_sooner
    }

    /// Does the rest of a call that has already taken `spent`, within what is left of its time limit.
    pub(crate) fn after<T>(&mut self, spent: Duration, rest: impl FnOnce(&mut Control) -> T) -> T {
        let time_limit = self.time_limit.map(|limit| limit.saturating_sub(spent));
        let observer = self.observer.as_mut().map(|observer| -> Observer {
            Box::new(move |progress: &Progress| {
                observer(&Progress { elapsed: spent + progress.elapsed, ..progress.clone() })
            })
        });
        rest(&mut Control { cancel: self.cancel.clone(), time_limit, observer })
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
