//! When work must stop, and why.

use super::signals;
use std::time::{Duration, Instant};

/// Reading and writing may go on this long after a time limit, so that a small pattern is still
/// read and reported under the shortest limit.
const OVERTIME: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug)]
pub enum Cause {
    Signal(u8),
    Time,
}

impl Cause {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Signal(signal) => 128 + signal,
            Self::Time => 3,
        }
    }
}

/// The end of a time limit, if there is one.
#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    pub fn time_left(self) -> Duration {
        self.0.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// Fails after a signal, or once the time has ended.
    pub fn check(self) -> Result<(), Cause> {
        match signals::received() {
            Some(signal) => Err(Cause::Signal(signal)),
            None if self.time_left().is_zero() => Err(Cause::Time),
            None => Ok(()),
        }
    }

    pub fn with_overtime(self) -> Self {
        Self(self.0.and_then(|end| end.checked_add(OVERTIME)))
    }
}
