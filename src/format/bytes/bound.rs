//! Stops at data that inflates out of all proportion.

use crate::error::Error;
use std::io::{self, Read};
use std::{cell::Cell, rc::Rc};

/// One layer of a bomb inflates about a thousandfold; large patterns far less.
const MAX_RATIO: u64 = 100;

/// Any file may inflate to this size or to the memory limit, whichever is more.
const ALWAYS_ALLOWED: usize = 16 << 20;

/// A row takes about as long to read as this many bytes, so a bomb of rows is stopped as soon.
const BYTES_PER_ROW: u64 = 32;

/// What is known of the file itself, however many layers of compression there are.
#[derive(Clone, Default)]
pub(super) struct Meter {
    bytes: Rc<Cell<u64>>,
    has_failed: Rc<Cell<bool>>,
    /// The size in its zip, for a file that comes already inflated.
    packed_size: Option<u64>,
}

impl Meter {
    pub fn new(packed_size: Option<u64>) -> Self {
        Self { packed_size, ..Self::default() }
    }

    pub fn measure<R: Read>(&self, input: R) -> impl Read + use<R> {
        Metered { input, meter: self.clone() }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    /// Holds what has come out of a layer of `kind` against the file. `limit` is the memory limit.
    pub fn bound<R: Read>(&self, input: R, kind: &'static str, limit: usize) -> impl Read + use<R> {
        Bounded { input, meter: self.clone(), kind, inflated: 0, rows: 0, limit }
    }

    fn size(&self) -> u64 {
        self.bytes.get().min(self.packed_size.unwrap_or(u64::MAX))
    }
}

struct Metered<R> {
    input: R,
    meter: Meter,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.input.read(buffer) {
                Ok(count) => {
                    self.meter.bytes.set(self.meter.bytes.get() + count as u64);
                    return Ok(count);
                }
                // The decoder cannot take up a header again after an error.
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.meter.has_failed.set(true);
                    return Err(error);
                }
            }
        }
    }
}

struct Bounded<R> {
    input: R,
    meter: Meter,
    kind: &'static str,
    inflated: u64,
    rows: u64,
    limit: usize,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.inflated += count as u64;
        self.rows += memchr::memchr3_iter(b'\n', b'\r', b'$', &buffer[..count]).count() as u64;
        let work = self.inflated + self.rows * BYTES_PER_ROW;
        if self.inflated > self.meter.size() * MAX_RATIO
            && work > self.limit.max(ALWAYS_ALLOWED) as u64
        {
            let what = format!("{} data that inflates more than {MAX_RATIO} times over", self.kind);
            return Err(io::Error::other(Error::memory(&what, self.limit)));
        }
        Ok(count)
    }
}
