//! A [`Control`] during one call.

use super::control::{Cancel, Control, Progress, check};
use crate::error::Result;
use num_bigint::BigUint;
use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::thread;
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);

pub(crate) struct Watch<'a> {
    cancel: Option<&'a Cancel>,
    observer: Option<&'a mut dyn FnMut(&Progress)>,
    started: Instant,
    /// The caller's, or an earlier one for a part of the work.
    pub(super) deadline: Option<Instant>,
    callers_deadline: Option<Instant>,
    next_report: Instant,
    progress: Progress,
    /// Set while the generations being stepped are not the caller's own, and so are not reported.
    pub(super) is_aside: bool,
    /// The observer's panic. It cancels the call, and goes on once the universe is valid again.
    panic: Option<Box<dyn Any + Send>>,
}

impl<'a> Watch<'a> {
    pub fn new(control: &'a mut Control) -> Self {
        let started = Instant::now();
        let deadline = control.time_limit.and_then(|limit| started.checked_add(limit));
        Self {
            cancel: control.cancel.as_ref(),
            observer: control.observer.as_mut().map(|observer| &mut **observer as _),
            started,
            deadline,
            callers_deadline: deadline,
            next_report: started + REPORT_EVERY,
            progress: Progress::default(),
            is_aside: false,
            panic: None,
        }
    }

    fn is_cancelled(&self) -> bool {
        self.panic.is_some() || self.cancel.is_some_and(Cancel::is_cancelled)
    }

    /// Fails if the work in hand must stop.
    pub fn check(&self) -> Result<()> {
        check(self.is_cancelled(), self.deadline)
    }

    /// For other threads: whether [`Self::check`] would fail, short of a panic.
    pub(super) fn alarm(&self) -> impl Fn() -> bool + Sync + use<'a> {
        let (cancel, deadline) = (self.cancel, self.deadline);
        move || {
            cancel.is_some_and(Cancel::is_cancelled)
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        }
    }

    /// Whether the whole call must stop, and not only a part of its work.
    pub(super) fn is_over(&self) -> bool {
        self.is_cancelled()
            || self.callers_deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn is_report_due(&self) -> bool {
        Instant::now() >= self.next_report
    }

    /// Calls the observer, if there is one, with what `update` fills in.
    pub fn report(&mut self, memory: usize, update: impl FnOnce(&mut Progress)) {
        if let Some(observer) = self.observer.as_mut().filter(|_| self.panic.is_none()) {
            (self.progress.step, self.progress.step_done) = Default::default();
            if !self.is_aside {
                update(&mut self.progress);
            }
            (self.progress.elapsed, self.progress.memory) = (self.started.elapsed(), memory);
            self.panic = panic::catch_unwind(AssertUnwindSafe(|| observer(&self.progress))).err();
        }
        self.next_report = Instant::now() + REPORT_EVERY;
    }

    /// Has reports show this generation from now on, whatever is being stepped.
    pub(super) fn show_only(&mut self, generation: &BigUint) {
        self.progress.generation.clone_from(generation);
        self.is_aside = true;
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        if let Some(panic) = self.panic.take().filter(|_| !thread::panicking()) {
            panic::resume_unwind(panic);
        }
    }
}
