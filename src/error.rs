//! The one error type.

pub(crate) use crate::printable::printable;
use std::{fmt, io, path::Path};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed, for programs to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Reading or writing failed.
    Io,
    /// A pattern, rule or argument is malformed.
    Invalid,
    /// The input is well formed, but asks for something that this crate does not do.
    Unsupported,
    /// A fixed limit would be passed, such as 10^1000 generations.
    Limit,
    /// The work does not fit under the memory limit.
    Memory,
    /// The time limit ended.
    TimedOut,
    /// The caller cancelled.
    Cancelled,
}

/// A failure, with its cause and, where there is one, its file and line.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    line: Option<u64>,
    source: Option<io::Error>,
}

impl Error {
    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            file: None,
            line: None,
            source: None,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn memory(what: &str, limit: usize) -> Self {
        // `bytesize` would show the `32M` that was asked for as `32.0 MiB`.
        let size = match limit {
            ..0x10_0000 => format!("{} KiB", limit >> 10),
            _ => format!("{} MiB", limit >> 20),
        };
        Self::new(ErrorKind::Memory, format!("{what} does not fit in the memory limit of {size}"))
    }

    /// The error that one of our readers wrapped, or else the input's own, unchanged.
    pub(crate) fn from_reader(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::from)
    }

    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(crate) fn prefixed(mut self, prefix: &str) -> Self {
        self.0.message.insert_str(0, prefix);
        self
    }

    /// Names `line` of the input, unless the error is in another file, whose place then joins the message.
    pub(crate) fn met_at_line(self, line: Option<u64>) -> Self {
        match self.0.file {
            Some(_) => Self(Box::new(Details {
                message: self.to_string(),
                file: None,
                line: None,
                ..*self.0
            })),
            None => line.into_iter().fold(self, Self::at_line),
        }
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.file = Some(printable(&path.to_string_lossy()));
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(out, "{file}: ")?;
        }
        if let Some(line) = self.0.line {
            write!(out, "line {line}: ")?;
        }
        out.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, source.to_string());
        error.0.source = Some(source);
        error
    }
}

/// The start of some input, quoted for a message.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    let shown = printable(&String::from_utf8_lossy(&text[..text.len().min(48)]));
    format!("`{shown}{}`", if text.len() > 48 { "…" } else { "" })
}
