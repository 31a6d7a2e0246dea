//! The text of a file, with lookahead and line numbers.

use super::bytes::open;
use super::options::Options;
use crate::error::{Error, Result};
use crate::store::{Budget, Full, Reservation};
use std::io::{self, Cursor, Read};
use std::ops::Range;

const READ_SIZE: usize = 1 << 16;

/// A caller may always see this much at once, and never more than that, whatever the memory limit.
const ALWAYS_HELD: usize = 4 << 20;
const MAX_HELD: usize = 256 << 20;

pub(super) struct Source<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The bytes before this are consumed.
    start: usize,
    ended: bool,
    lines_consumed: u64,
    reservation: Reservation,
}

impl<'a> Source<'a> {
    pub fn new(input: impl Read + 'a, budget: &Budget, options: &Options) -> Result<Self> {
        Ok(Self {
            input: open(input, options.packed_size, budget.limit())?,
            buffer: Vec::new(),
            start: 0,
            ended: false,
            lines_consumed: options.lines_above,
            reservation: budget.reservation(),
        })
    }

    /// The number of the line that the next byte is on.
    pub fn line_number(&self) -> u64 {
        self.lines_consumed + 1
    }

    /// The bytes not yet consumed: at least `wanted` of them, unless the input ends first.
    pub fn peek(&mut self, wanted: usize) -> Result<&[u8]> {
        while self.buffer.len() - self.start < wanted && !self.ended {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..])
    }

    pub fn consume(&mut self, count: usize) {
        self.lines_consumed +=
            memchr::memchr_iter(b'\n', &self.buffer[self.start..][..count]).count() as u64;
        self.start += count;
    }

    /// The line that starts `offset` bytes ahead, without its end, or its first `most` bytes or more.
    pub fn peek_line(&mut self, offset: usize, most: usize) -> Result<Option<&[u8]>> {
        let mut searched = offset;
        let end = loop {
            let held = self.peek(searched + 1)?;
            match held.get(searched..).and_then(|rest| memchr::memchr(b'\n', rest)) {
                Some(length) => break searched + length,
                None if held.len() <= offset => return Ok(None),
                None if held.len() == searched || held.len() - offset >= most => break held.len(),
                None => searched = held.len(),
            }
        };
        Ok(Some(&self.buffer[self.start + offset..self.start + end]))
    }

    /// Consumes a line, and returns its number and its bytes without the line end.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<(u64, &[u8])>> {
        let Some(length) = self.peek_line(0, usize::MAX)?.map(<[u8]>::len) else { return Ok(None) };
        let line = self.start..self.start + length;
        self.start = self.buffer.len().min(line.end + 1);
        self.lines_consumed += 1;
        Ok(Some((self.lines_consumed, &self.buffer[line])))
    }

    /// Replaces some of the bytes that have been peeked.
    pub fn splice(&mut self, ahead: Range<usize>, text: Vec<u8>) {
        self.buffer.splice(self.start + ahead.start..self.start + ahead.end, text);
    }

    /// Joins the next line to the one after it. Later lines keep their numbers.
    pub fn join_lines(&mut self) {
        if let Some(end) = memchr::memchr(b'\n', &self.buffer[self.start..]) {
            self.buffer[self.start + end] = b' ';
            self.lines_consumed += 1;
        }
    }

    /// Passes all that is not yet consumed through an adapter.
    pub fn adapt<R: Read + 'a>(&mut self, adapter: impl FnOnce(Box<dyn Read + 'a>) -> R) {
        let held = Cursor::new(self.buffer.split_off(self.start));
        let unread = std::mem::replace(&mut self.input, Box::new(io::empty()));
        self.input = Box::new(adapter(Box::new(held.chain(unread))));
        self.ended = false;
    }

    /// Reads to the end, which checks the gzip trailer.
    pub fn finish(&mut self) -> Result<()> {
        io::copy(&mut self.input, &mut io::sink()).map(drop).map_err(Error::from_reader)
    }

    fn make_room(&mut self) -> Result<()> {
        if self.buffer.len() > MAX_HELD {
            return Err(Error::memory("a line or a heading as long as this", MAX_HELD));
        }
        // The reader makes a copy of a line that it keeps or mends.
        self.reservation
            .resize(2 * (self.buffer.len() + READ_SIZE))
            .and_then(|()| Ok(self.buffer.try_reserve(READ_SIZE)?))
            .map_err(|Full| {
                self.reservation.budget().refusal("a line or a heading as long as this")
            })
    }

    fn read_more(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        if self.buffer.len() > ALWAYS_HELD {
            self.make_room().map_err(|error| error.at_line(self.line_number()))?;
        }
        let read = self.input.by_ref().take(READ_SIZE as u64).read_to_end(&mut self.buffer);
        self.ended = read.map_err(Error::from_reader)? < READ_SIZE;
        if self.ended {
            // A terminal that is read again after its end waits for more.
            self.input = Box::new(io::empty());
        }
        Ok(())
    }
}
