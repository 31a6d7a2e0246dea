//! Undoes gzip.

use super::bound::Meter;
use crate::error::Error;
use flate2::bufread::GzDecoder;
use std::io::{self, BufRead, BufReader, Read};

/// What tapes, block transfers and editors add after the last member.
const PADDING: &[u8] = b"\0\x1a\xff \t\r\n";

pub(super) struct Inflater<R> {
    /// The member being read, or `None` after the last.
    member: Option<GzDecoder<BufReader<R>>>,
    meter: Meter,
}

impl<R: Read> Inflater<R> {
    pub fn new(input: R, meter: Meter) -> Self {
        let member = GzDecoder::new(BufReader::with_capacity(1 << 15, input));
        Self { member: Some(member), meter }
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
            _ if self.meter.has_failed() => return error,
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
        self.inflate(buffer).map_err(|error| self.explain(error))
    }
}
