//! Undoes gzip, and stops at data that inflates out of all proportion.

use crate::error::Error;
use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};
use std::{cell::Cell, rc::Rc};

/// One layer of a bomb inflates about a thousandfold; large patterns far less.
const MAX_RATIO: u64 = 100;

/// Any file may inflate to this size or to the memory limit, whichever is more.
const ALWAYS_ALLOWED: usize = 16 << 20;

/// A row takes about as long to read as this many bytes, so a bomb of rows is stopped as soon.
const BYTES_PER_ROW: u64 = 32;

/// What tapes, block transfers and editors add after the last member.
const PADDING: &[u8] = b"\0\x1a\xff \t\r\n";

/// What is known of the file itself, however many layers of gzip there are.
#[derive(Clone, Default)]
pub(super) struct Meter {
    bytes: Rc<Cell<u64>>,
    has_failed: Rc<Cell<bool>>,
}

impl Meter {
    pub fn measure<R: Read>(&self, input: R) -> impl Read + use<R> {
        Metered { input, meter: self.clone() }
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

pub(super) struct Inflater<R> {
    /// The member being read, or `None` after the last.
    member: Option<GzDecoder<BufReader<R>>>,
    meter: Meter,
    inflated: u64,
    rows: u64,
    limit: usize,
}

impl<R: Read> Inflater<R> {
    pub fn new(input: R, meter: Meter, limit: usize) -> Self {
        let member = GzDecoder::new(BufReader::with_capacity(1 << 15, input));
        Self { member: Some(member), meter, inflated: 0, rows: 0, limit }
    }

    fn inflate(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_padding(member.get_mut())?;
            let input = self.member.take().map(GzDecoder::into_inner);
            self.member = input.filter(|_| has_more).map(GzDecoder::new);
        }
        Ok(0)
    }

    /// Words the decoder's errors, and leaves those of the file as they are.
    fn explain(&self, error: io::Error) -> io::Error {
        let message = match error.kind() {
            _ if self.meter.has_failed.get() => return error,
            io::ErrorKind::UnexpectedEof => {
                "the gzip data ends early; the file is cut short".into()
            }
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                format!("the gzip data is damaged: {error}")
            }
            _ => return error,
        };
        io::Error::other(Error::invalid(message))
    }
}

/// Returns whether anything follows the padding.
fn skip_padding(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let held = input.fill_buf()?;
        match held.iter().take_while(|byte| PADDING.contains(byte)).count() {
            0 => return Ok(!held.is_empty()),
            length => input.consume(length),
        }
    }
}

impl<R: Read> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inflate(buffer).map_err(|error| self.explain(error))?;
        self.inflated += count as u64;
        self.rows += memchr::memchr3_iter(b'\n', b'\r', b'$', &buffer[..count]).count() as u64;
        let work = self.inflated + self.rows * BYTES_PER_ROW;
        if self.inflated > self.meter.bytes.get() * MAX_RATIO
            && work > self.limit.max(ALWAYS_ALLOWED) as u64
        {
            let what = format!("gzip data that inflates more than {MAX_RATIO} times over");
            return Err(io::Error::other(Error::memory(&what, self.limit)));
        }
        Ok(count)
    }
}
