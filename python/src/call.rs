//! The three ways into the library. Each releases the GIL.
//!
//! Only Python's main thread can learn of Ctrl-C, and only with the GIL. So it takes that at each of
//! the library's progress reports, when no lock is held, or else waits while another thread works.

use crate::arguments::{Callback, Seconds};
use crate::errors::exception;
use crate::{fork, results};
use farlife::{Cancel, Control, Progress, Result};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, panic, thread};

const SIGNALS_EVERY: Duration = Duration::from_millis(50);

/// How long interrupted work gets to tidy up, before it is left to end by itself.
const GRACE: Duration = Duration::from_millis(300);

const STACK_BYTES: usize = 8 << 20;

/// Work on fewer cells than this ends long before Ctrl-C is due, and is not worth a thread.
const FEW_CELLS: u32 = 1 << 20;

/// For work that takes a moment.
pub fn brief<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    py.detach(|| fork::inside(work))
}

/// For work that reports its progress to a [`Control`].
pub fn watched<T: Send>(
    py: Python,
    timeout: Option<Seconds>,
    work: impl FnOnce(&mut Control) -> Result<T> + Send,
) -> PyResult<T> {
    watched_by(py, timeout, None, work)
}

/// [`watched`], with a Python function for the reports. An exception from it stops the work.
pub fn watched_by<T: Send>(
    py: Python,
    timeout: Option<Seconds>,
    callback: Option<&Callback>,
    work: impl FnOnce(&mut Control) -> Result<T> + Send,
) -> PyResult<T> {
    let (cancel, mut raised) = (Cancel::new(), None);
    let outcome = brief(py, || {
        work(&mut control(&cancel, timeout).on_progress(|progress| {
            if raised.is_none() {
                raised = report(progress, callback).err().inspect(|_| cancel.cancel());
            }
        }))
    });
    raised.map_or_else(|| outcome.map_err(exception), Err)
}

/// Lets Python handle its signals, and tells the callback.
fn report(progress: &Progress, callback: Option<&Callback>) -> PyResult<()> {
    let report = |py: Python| {
        py.check_signals()?;
        let Some(Callback(callback)) = callback else { return Ok(()) };
        callback.call1(py, (results::progress(py, progress)?,)).map(drop)
    };
    // There is nobody to tell once the interpreter is shutting down.
    fork::outside(|| Python::try_attach(report)).unwrap_or(Ok(()))
}

pub fn control<'a>(cancel: &Cancel, timeout: Option<Seconds>) -> Control<'a> {
    let limit = timeout.map_or(Duration::MAX, |Seconds(limit)| limit);
    Control::new().cancelled_by(cancel).time_limit(limit)
}

/// Fails if work that takes no [`Control`] must stop. Python raises `TimeoutError` for the second.
pub fn check(cancel: &Cancel, time_left: Option<Seconds>) -> io::Result<()> {
    match time_left {
        _ if cancel.is_cancelled() => Err(io::Error::other("cancelled")),
        Some(Seconds(Duration::ZERO)) => {
            Err(io::Error::new(io::ErrorKind::TimedOut, "the time limit ended"))
        }
        _ => Ok(()),
    }
}

/// For work that makes no reports. It gets a thread, which Ctrl-C cancels and need not wait for.
pub fn unwatched<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (cancel, (sender, receiver)) = (Cancel::new(), mpsc::channel());
    let shared = cancel.clone();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let outcome = fork::inside(|| work(&shared));
        drop(sender.send(outcome));
    });
    let worker = worker
        .map_err(|error| PyMemoryError::new_err(format!("cannot start a thread: {error}")))?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNALS_EVERY) {
                Ok(outcome) => return outcome.map_err(exception),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    panic::resume_unwind(worker.join().expect_err("it ended without a result"))
                }
            }
            if let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) {
                cancel.cancel();
                drop(receiver.recv_timeout(GRACE));
                return Err(raised);
            }
        }
    })
}

/// [`brief`] or [`unwatched`], for work whose time follows a count of cells or bytes.
pub fn sized<T: Send + 'static>(
    py: Python,
    size: impl TryInto<u32>,
    work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    match size.try_into() {
        Ok(..FEW_CELLS) => brief(py, || work(&Cancel::new())).map_err(exception),
        _ => unwatched(py, work),
    }
}
