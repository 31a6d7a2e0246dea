//! The library's errors and warnings as Python's.

use farlife::{Error, ErrorKind};
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyOverflowError, PyTimeoutError, PyUserWarning,
    PyValueError,
};
use pyo3::prelude::*;
use std::{error::Error as _, ffi::CString, io};

/// The library's advice names the command line's flags, which are arguments here.
const FLAGS: [(&str, &str); 5] = [
    ("with --rules or", "with `configure(rules=…)` or"),
    ("`--rules`", "`configure(rules=…)`"),
    ("`--all-states`", "`all_states=True`"),
    ("`--rule`", "`rule=`"),
    ("`--rule ", "`rule="),
];

fn for_python(message: &str) -> String {
    FLAGS.iter().fold(message.into(), |message, (flag, argument)| message.replace(flag, argument))
}

pub fn exception(error: Error) -> PyErr {
    exception_saying(&error, error.to_string())
}

/// The exception for `error`, with another message.
pub fn exception_saying(error: &Error, message: String) -> PyErr {
    let message = for_python(&message);
    match error.kind() {
        ErrorKind::Io => {
            let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
            match cause.and_then(io::Error::raw_os_error) {
                // Python picks the subclass by the number.
                Some(errno) if cfg!(unix) => PyOSError::new_err((errno, message)),
                _ => io::Error::new(cause.map_or(io::ErrorKind::Other, io::Error::kind), message)
                    .into(),
            }
        }
        ErrorKind::Limit => PyOverflowError::new_err(message),
        ErrorKind::Memory => PyMemoryError::new_err(message),
        ErrorKind::TimedOut => PyTimeoutError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(message),
    }
}

/// Gives the exception that stopped a call the attribute `partial`, which is what it had reached.
pub fn with_partial<'py>(py: Python<'py>, error: PyErr, partial: impl IntoPyObject<'py>) -> PyErr {
    // An exception from a callback may refuse attributes, and is worth raising all the same.
    let _ = error.value(py).setattr("partial", partial);
    error
}

pub fn warn(py: Python, messages: &[impl AsRef<str>]) -> PyResult<()> {
    messages.iter().try_for_each(|message| {
        let message = CString::new(for_python(message.as_ref()).replace('\0', " "))?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)
    })
}
