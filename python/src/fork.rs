//! Makes a fork wait until no other thread is inside the library.
//!
//! The child has only the thread that forked, so a lock that another one held would never be released.
//! These are counters and not a lock for the same reason.

use pyo3::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

static INSIDE: AtomicUsize = AtomicUsize::new(0);
static FORKS_WAITING: AtomicUsize = AtomicUsize::new(0);

/// Does work that may take the library's locks. The caller must not hold the GIL.
pub fn inside<T>(work: impl FnOnce() -> T) -> T {
    enter();
    let _afterwards = OnDrop(leave);
    work()
}

/// From [`inside`], does work during which this thread holds none of those locks.
pub fn outside<T>(work: impl FnOnce() -> T) -> T {
    leave();
    let _afterwards = OnDrop(enter);
    work()
}

fn enter() {
    loop {
        INSIDE.fetch_add(1, SeqCst);
        if FORKS_WAITING.load(SeqCst) == 0 {
            return;
        }
        leave();
        wait_for_zero(&FORKS_WAITING);
    }
}

fn leave() {
    INSIDE.fetch_sub(1, SeqCst);
}

fn wait_for_zero(counter: &AtomicUsize) {
    while counter.load(SeqCst) > 0 {
        std::thread::sleep(Duration::from_millis(1));
    }
}

struct OnDrop(fn());

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0()
    }
}

#[pyfunction]
pub fn _before_fork(py: Python) {
    FORKS_WAITING.fetch_add(1, SeqCst);
    py.detach(|| wait_for_zero(&INSIDE));
}

#[pyfunction]
pub fn _after_fork_in_parent() {
    // The hooks may have been registered between the two halves of a fork.
    let _ = FORKS_WAITING.fetch_update(SeqCst, SeqCst, |forks| forks.checked_sub(1));
}

#[pyfunction]
pub fn _after_fork_in_child() {
    FORKS_WAITING.store(0, SeqCst);
    INSIDE.store(0, SeqCst);
}
