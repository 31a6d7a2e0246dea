//! Exit statuses, and errors as the user sees them.

use super::paths::label;
use super::stop::{Cause, signals};
use farlife::{Error, ErrorKind};
use std::path::{Path, PathBuf};
use std::{error::Error as _, io, process::ExitCode};

/// The library knows nothing of flags. So an error of this kind, with these words, gets this advice.
const ADVICE: [(ErrorKind, &str, &str); 7] = [
    (ErrorKind::Io, "or built-in pattern", "`farlife patterns` lists those"),
    (ErrorKind::Memory, "memory limit", "raise it with --memory"),
    (ErrorKind::Unsupported, "streamlife runs only", "use auto"),
    (ErrorKind::Limit, "engine holds patterns up to", "use hashlife"),
    (ErrorKind::Limit, "megapixels", "lower --size"),
    (ErrorKind::Limit, "pixels a side", "lower --size"),
    (ErrorKind::Limit, "SVG is for small patterns", "draw a PNG, or a part with --crop"),
];

/// The words of a memory error that no flag can mend, since an allocation failed.
const SYSTEM_REFUSED: &str = "memory that the system allows";

/// The words that start an error in one of a pattern's moves.
const IN_MOVE: &str = "the move ";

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

    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::No => 1,
            Self::BadInput => 2,
            Self::Stopped => Cause::Time.exit_code(),
            Self::Signal(signal) => Cause::Signal(signal).exit_code(),
        }
    }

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
        status.code().into()
    }
}

pub type Outcome<T = Status> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    pub status: Status,
    /// Empty for a closed pipe, which ends the program quietly.
    pub message: String,
    pub lacks_memory: bool,
    /// The argument, if it is one that could not be read.
    pub pattern: Option<PathBuf>,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            status: Status::BadInput,
            message: message.into(),
            lacks_memory: false,
            pattern: None,
        }
    }

    /// An error that ended a run, with the status of a stop if it is one.
    pub fn stop(error: Error) -> Self {
        match Status::of_stop(&error) {
            Some(status) => Self { status, ..error.into() },
            None => error.into(),
        }
    }

    /// An error in reading `pattern`. One that does not fit is bad input, but a move that outgrows
    /// the limit is a stop, as any run is.
    pub fn reading(error: Error, pattern: &Path) -> Self {
        let is_too_large =
            error.kind() == ErrorKind::Memory && !error.to_string().starts_with(IN_MOVE);
        let failure = if is_too_large { error.into() } else { Self::stop(error) };
        Self { pattern: Some(pattern.into()), ..failure.about(&label(pattern)) }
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
        if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return Self { status: Status::Done, ..Self::new("") };
        }
        let (kind, mut message) = (error.kind(), error.to_string());
        if kind == ErrorKind::Cancelled {
            return Self::new("interrupted");
        }
        let advice = ADVICE.iter().find(|(of, words, _)| *of == kind && message.contains(words));
        if let Some((_, _, advice)) = advice {
            message = format!("{message}; {advice}");
        }
        let lacks_memory = kind == ErrorKind::Memory;
        let is_stop = lacks_memory && message.contains(SYSTEM_REFUSED);
        Self {
            status: if is_stop { Status::Stopped } else { Status::BadInput },
            message,
            lacks_memory,
            pattern: None,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Error::from(error).into()
    }
}
