//! Undoes gzip, and stops at data that inflates out of all proportion.

use crate::error::Error;
use flate2::read::MultiGzDecoder;
use std::io::{self, Read};
use std::{cell::Cell, rc::Rc};

/// One layer of a bomb inflates about a thousandfold; large patterns far less.
const MAX_RATIO: u64 = 100;

/// Any file may inflate to this size or to the memory limit, whichever is more.
const ALWAYS_ALLOWED: usize = 16 << 20;

/// A row takes about as long to read as this many bytes, so a bomb of rows is stopped as soon.
const BYTES_PER_ROW: u64 = 32;

/// The bytes taken from the file itself, however many layers of gzip there are.
#[derive(Clone, Default)]
pub(super) struct Meter(Rc<Cell<u64>>);

pub(super) struct Metered<R>(pub R, pub Meter);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(input, Meter(taken)) = self;
        input.read(buffer).inspect(|&count| taken.set(taken.get() + count as u64))
    }
}

pub(super) struct Inflater<R> {
    decoder: MultiGzDecoder<R>,
    meter: Meter,
    inflated: u64,
    rows: u64,
    limit: usize,
}

impl<R: Read> Inflater<R> {
    pub fn new(input: R, meter: Meter, limit: usize) -> Self {
        Self { decoder: MultiGzDecoder::new(input), meter, inflated: 0, rows: 0, limit }
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.inflated += count as u64;
        self.rows += memchr::memchr3_iter(b'\n', b'\r', b'$', &buffer[..count]).count() as u64;
        let work = self.inflated + self.rows * BYTES_PER_ROW;
        if self.inflated > self.meter.0.get() * MAX_RATIO
            && work > self.limit.max(ALWAYS_ALLOWED) as u64
        {
            let what = format!("gzip data that inflates more than {MAX_RATIO} times over");
            return Err(io::Error::other(Error::memory(&what, self.limit)));
        }
        Ok(count)
    }
}

/// Words a failure to read.
pub(super) fn read_error(error: io::Error, gzipped: bool) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof if gzipped => {
            Error::invalid("the gzip data ends early; the file is cut short")
        }
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData if gzipped => {
            Error::invalid(format!("the gzip data is damaged: {error}"))
        }
        _ => error.downcast().unwrap_or_else(Error::from),
    }
}
