//! Makes every kind of line end a line feed.

use std::io::{self, Cursor, Read};

/// More returns in a row than this are line ends whatever follows, which bounds what is held.
const MAX_RETURNS: usize = 1 << 16;

/// Returns before a line feed, and one after it, are part of it; any other is a line end.
pub(super) struct LineEnds<R> {
    input: R,
    /// Text that is converted and not yet read.
    converted: Cursor<Vec<u8>>,
    /// Carriage returns whose meaning depends on the next byte.
    returns: usize,
    /// Whether the byte before those was a line feed.
    after_feed: bool,
}

impl<R> LineEnds<R> {
    pub fn new(input: R) -> Self {
        Self { input, converted: Cursor::default(), returns: 0, after_feed: false }
    }

    fn convert(&mut self, text: &[u8]) {
        self.converted.set_position(0);
        let converted = self.converted.get_mut();
        converted.clear();
        for (index, piece) in text.split(|&byte| byte == b'\r').enumerate() {
            self.returns += usize::from(index > 0);
            if piece.is_empty() && self.returns < MAX_RETURNS {
                continue;
            }
            if !piece.starts_with(b"\n") {
                let ends = self.returns.saturating_sub(self.after_feed.into());
                converted.extend(std::iter::repeat_n(b'\n', ends));
            }
            converted.extend_from_slice(piece);
            (self.returns, self.after_feed) = (0, piece.ends_with(b"\n"));
        }
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let count @ 1.. = self.converted.read(buffer)? {
                return Ok(count);
            }
            let count = self.input.read(buffer)?;
            let text = &buffer[..count];
            if count == 0 || self.returns == 0 && memchr::memchr(b'\r', text).is_none() {
                self.after_feed = text.ends_with(b"\n");
                return Ok(count);
            }
            self.convert(text);
        }
    }
}
