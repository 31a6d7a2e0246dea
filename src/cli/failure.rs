//! Exit statuses, and errors as the user sees them.

use super::{console, signals};
use farlife::{Error, ErrorKind};
use std::{error::Error as _, io, process::ExitCode};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    No = 1,
    BadInput = 2,
    Stopped = 3,
    Interrupted = 130,
    Terminated = 143,
}

impl Status {
    /// The status of a run that `error` ended early but validly, if it is such an error.
    pub fn of_stop(error: &Error) -> Option<Self> {
        match error.kind() {
            ErrorKind::TimedOut | ErrorKind::Memory => Some(Self::Stopped),
            ErrorKind::Cancelled => Some(signals::received().unwrap_or(Self::Interrupted)),
            _ => None,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        (status as u8).into()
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

    pub fn announce(self) -> Status {
        if !self.message.is_empty() {
            console::note(
                if self.status > Status::BadInput { "stopped" } else { "error" },
                &self.message,
            );
        }
        self.status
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
