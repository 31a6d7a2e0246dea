//! Exit statuses, and errors as the user sees them.

use super::stop::{Cause, signals};
use farlife::{Error, ErrorKind};
use std::{error::Error as _, io, process::ExitCode};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    No,
    BadInput,
    Stopped,
    Signal(u8),
}

impl Status {
    pub const INTERRUPTED: Self = Self::Signal(signals::INTERRUPT);

    /// The status of a run that `error` ended early but validly, if it is such an error.
    pub fn of_stop(error: &Error) -> Option<Self> {
        match error.kind() {
            ErrorKind::TimedOut | ErrorKind::Memory => Some(Self::Stopped),
            ErrorKind::Cancelled => {
                Some(signals::received().map_or(Self::INTERRUPTED, Self::Signal))
            }
            _ => None,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Done => 0,
            Status::No => 1,
            Status::BadInput => 2,
            Status::Stopped => Cause::Time.exit_code(),
            Status::Signal(signal) => Cause::Signal(signal).exit_code(),
        })
    }
}

pub type Outcome<T = Status> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    /// Empty for a closed pipe, which ends the program quietly.
    pub message: String,
    pub lacks_memory: bool,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self { status: Status::BadInput, message: message.into(), lacks_memory: false }
    }

    /// An error that ended a run, with the status of a stop if it is one.
    pub fn stop(error: Error) -> Self {
        Self { status: Status::of_stop(&error).unwrap_or(Status::BadInput), ..error.into() }
    }

    /// Names the pattern that this is about.
    pub fn about(mut self, name: &str) -> Self {
        if !self.message.is_empty() {
            self.message = format!("{name}: {}", self.message);
        }
        self
    }

    pub fn is_closed_pipe(&self) -> bool {
        self.status == Status::Done
    }

    /// The value of the JSON key `stopped_by`, if this is a stop.
    pub fn stopped_by(&self) -> Option<&'static str> {
        match self.status {
            Status::Signal(_) => Some("signal"),
            Status::Stopped if self.lacks_memory => Some("memory"),
            Status::Stopped => Some("time"),
            _ => None,
        }
    }

    /// The signal instead, if one has come: it explains why a terminal or a pipe has failed.
    pub fn or_signal(self) -> Self {
        signals::received().map_or(self, |signal| Cause::Signal(signal).into())
    }
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Signal(signal) => {
                Self { status: Status::Signal(signal), ..Self::new("interrupted") }
            }
            Cause::Time => Self { status: Status::Stopped, ..Self::new("the time limit ended") },
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        match error.kind() {
            _ if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) => {
                Self { status: Status::Done, ..Self::new("") }
            }
            ErrorKind::Memory => {
                Self { lacks_memory: true, ..Self::new(format!("{error}; raise it with --memory")) }
            }
            ErrorKind::Cancelled => Self::new("interrupted"),
            _ => Self::new(error.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Error::from(error).into()
    }
}
