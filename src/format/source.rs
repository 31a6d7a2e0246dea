//! Turns whatever was saved into plain bytes with `\n` line ends, and counts the lines.

use super::gzip::{Inflater, Meter, Metered, read_error};
use crate::error::{Error, Result};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Cursor, Read};

const READ_SIZE: usize = 1 << 16;
const MAX_GZIP_LAYERS: usize = 4;

const FOREIGN: [(&[u8], &str); 12] = [
    (b"\x89PNG", "a PNG image"),
    (b"GIF8", "a GIF image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"PK\x03\x04", "a zip archive; unpack it first"),
    (b"BZh9", "a bzip2 archive; unpack it first"),
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"\x1f\x8b", "gzipped too many times over"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

pub(super) struct Source<'a> {
    input: Box<dyn Read + 'a>,
    gzipped: bool,
    buffer: Vec<u8>,
    /// The bytes before this are consumed.
    start: usize,
    /// Carriage returns whose meaning depends on the next byte.
    returns: usize,
    /// Whether the byte before those was a line feed.
    after_feed: bool,
    ended: bool,
    lines_consumed: u64,
    /// The most that a caller may ask to see at once.
    max_held: usize,
    limit: usize,
}

impl<'a> Source<'a> {
    /// `limit` is the memory limit.
    pub fn new(input: impl Read + 'a, limit: usize) -> Result<Self> {
        let (meter, mut layers) = (Meter::default(), 0);
        let mut input: Box<dyn Read + 'a> = Box::new(Metered(input, meter.clone()));
        let mut head = loop {
            let mut head = Vec::new();
            input
                .by_ref()
                .take(8)
                .read_to_end(&mut head)
                .map_err(|error| read_error(error, layers > 0))?;
            if !head.starts_with(b"\x1f\x8b") || layers == MAX_GZIP_LAYERS {
                break head;
            }
            input = Box::new(Inflater::new(Cursor::new(head).chain(input), meter.clone(), limit));
            layers += 1;
        };
        if let Some((_, what)) = FOREIGN.iter().find(|(signature, _)| head.starts_with(signature)) {
            return Err(Error::invalid(format!("this is not a pattern but {what}")));
        }
        while head.starts_with(b"\xef\xbb\xbf") {
            head.drain(..3);
        }
        let utf16 = match head[..] {
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        input = Box::new(Cursor::new(head).chain(input));
        if utf16.is_some() {
            input = Box::new(
                DecodeReaderBytesBuilder::new().encoding(utf16).strip_bom(true).build(input),
            );
        }
        let max_held = (limit / 8).clamp(4 << 20, 256 << 20);
        Ok(Self {
            input,
            gzipped: layers > 0,
            buffer: Vec::new(),
            start: 0,
            returns: 0,
            after_feed: false,
            ended: false,
            lines_consumed: 0,
            max_held,
            limit,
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

    /// Reads to the end, which checks the gzip trailer.
    pub fn finish(&mut self) -> Result<()> {
        io::copy(&mut self.input, &mut io::sink())
            .map(drop)
            .map_err(|error| read_error(error, self.gzipped))
    }

    fn read_more(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let old_len = self.buffer.len();
        if old_len.max(self.returns) > self.max_held {
            return Err(Error::memory("a line or a heading as long as this", self.limit)
                .at_line(self.line_number()));
        }
        let read = self.input.by_ref().take(READ_SIZE as u64).read_to_end(&mut self.buffer);
        self.ended = read.map_err(|error| read_error(error, self.gzipped))? < READ_SIZE;
        if self.returns > 0 || memchr::memchr(b'\r', &self.buffer[old_len..]).is_some() {
            // Returns before a line feed, and one after it, are part of it; any other is a line end.
            for byte in self.buffer.split_off(old_len) {
                if byte == b'\r' {
                    self.returns += 1;
                    continue;
                }
                let ends = std::mem::take(&mut self.returns).saturating_sub(self.after_feed.into());
                self.after_feed = byte == b'\n';
                if ends > 0 && !self.after_feed {
                    self.buffer.extend(std::iter::repeat_n(b'\n', ends));
                }
                self.buffer.push(byte);
            }
        } else {
            self.after_feed = self.buffer.last() == Some(&b'\n');
        }
        Ok(())
    }
}

/// Blanks that pasting and old editors leave behind: no-break and zero-width spaces, byte-order
/// marks, and the DOS end-of-file mark.
const ODD_BLANKS: [&[u8]; 5] = [b"\xc2\xa0", b"\xe2\x80\x8b", b"\xef\xbb\xbf", b"\x1a", b"\xa0"];

/// The length of the blank that `text` starts with, if any.
#[inline]
pub(super) fn leading_blank(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b' ' | b'\t' | 0x0b | 0x0c => Some(1),
        b'!'..=b'~' => None,
        _ => ODD_BLANKS.iter().find(|blank| text.starts_with(blank)).map(|blank| blank.len()),
    }
}

#[inline]
pub(super) fn trim_start(mut text: &[u8]) -> &[u8] {
    while let Some(length) = leading_blank(text) {
        text = &text[length..];
    }
    text
}

#[inline]
pub(super) fn trim(text: &[u8]) -> &[u8] {
    let mut text = trim_start(text).trim_ascii_end();
    // A lone 0xa0 may be the end of a character in UTF-8.
    while let Some(rest) = ODD_BLANKS[..4]
        .iter()
        .filter(|_| !text.last().is_some_and(u8::is_ascii_graphic))
        .find_map(|blank| text.strip_suffix(*blank))
    {
        text = rest.trim_ascii_end();
    }
    text
}

pub(super) fn strip_prefix_ignoring_case<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix.as_bytes()))
        .map(|(_, rest)| rest)
}

/// Text of unknown encoding: UTF-8 if it is valid, and otherwise Windows-1252.
pub(super) fn decode(text: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(text)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0, Into::into)
}
