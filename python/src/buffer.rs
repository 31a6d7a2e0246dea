//! Where the library writes: to memory under the limit, or to a file until Ctrl-C.

use crate::call;
use farlife::{Cancel, Error, Result, Universe};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::io::{self, Write};

/// Bytes that count against the memory limit until this is dropped.
pub type Held = Box<dyn Send>;

pub fn reserve(universe: &Universe, bytes: impl TryInto<usize>) -> Result<Held> {
    Ok(Box::new(universe.reserve_memory(bytes.try_into().unwrap_or(usize::MAX))?))
}

/// A stream that fails once it is cancelled.
pub struct Stoppable<'a, W>(pub W, pub &'a Cancel);

impl<W: Write> Write for Stoppable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        call::check(self.1, None).and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

struct Buffer<'a> {
    bytes: Vec<u8>,
    universe: &'a Universe,
    held: Vec<Held>,
    refusal: Option<Error>,
}

impl Write for Buffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.bytes.capacity() - self.bytes.len() {
            let growth = bytes.len().max(self.bytes.capacity());
            // Python gets a copy.
            match reserve(self.universe, 2 * growth) {
                Ok(held) => self.held.push(held),
                Err(refusal) => self.refusal = Some(refusal),
            }
            if self.refusal.is_some() || self.bytes.try_reserve_exact(growth).is_err() {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// All that `write` writes, if it fits under the memory limit of `universe`, and what it returns.
pub fn collect<T>(
    universe: &Universe,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<(Vec<u8>, T)> {
    let mut buffer = Buffer { bytes: Vec::new(), universe, held: Vec::new(), refusal: None };
    let outcome = write(&mut buffer);
    buffer.refusal.map_or(outcome, Err).map(|returned| (buffer.bytes, returned))
}

/// `PyBytes::new` would panic where this raises `MemoryError`.
pub fn python_bytes<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |copy| {
        copy.copy_from_slice(bytes);
        Ok(())
    })
}
