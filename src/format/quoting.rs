//! Takes a pattern out of a mail or a post that quotes it with `>`.

use super::signature::Signature;
use super::text::{is_fence, trim, trim_start};
use std::io::{self, BufRead, BufReader, Cursor, Read};

/// A longer line is passed on in pieces.
const PIECE: u64 = 1 << 16;

pub(super) fn is_quoted(line: &[u8]) -> bool {
    trim_start(line).starts_with(b">")
}

/// `line` without its marks. Of the blanks after the last, only one goes: the rest may be cells.
pub(super) fn without_marks(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = trim_start(line).strip_prefix(b">") {
        line = rest;
    }
    line.strip_prefix(b" ").or(line.strip_prefix("\u{a0}".as_bytes())).unwrap_or(line)
}

/// Whether an unquoted line is the reply's own, and not a line of the pattern that lost its mark.
fn is_reply(line: &[u8]) -> bool {
    let is_pattern = matches!(trim(line), [b'#' | b'!', ..])
        || line.contains(&b'$')
        || Signature::of(line).is_some()
        || is_fence(line);
    // No format draws its cells with these letters.
    !is_pattern && line.iter().any(|byte| matches!(byte, b'a' | b'c'..=b'n'))
}

/// Removes the marks, line for line. The reply is blanked above the quotation, and is comments below.
pub(super) struct Unquoted<R> {
    input: BufReader<R>,
    /// A line or a piece of one, converted and not yet read.
    piece: Cursor<Vec<u8>>,
    is_at_line_start: bool,
    has_quoted: bool,
}

impl<R: Read> Unquoted<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: BufReader::new(input),
            piece: Cursor::default(),
            is_at_line_start: true,
            has_quoted: false,
        }
    }

    /// Returns false at the end of the input.
    fn next_piece(&mut self) -> io::Result<bool> {
        self.piece.set_position(0);
        let piece = self.piece.get_mut();
        piece.clear();
        if self.input.by_ref().take(PIECE).read_until(b'\n', piece)? == 0 {
            return Ok(false);
        }
        if !std::mem::replace(&mut self.is_at_line_start, piece.ends_with(b"\n")) {
            return Ok(true);
        }
        if is_quoted(piece) {
            self.has_quoted = true;
            piece.drain(..piece.len() - without_marks(piece).len());
        } else if is_reply(piece) {
            if self.has_quoted {
                piece.splice(..0, *b"# ");
            } else {
                piece.retain(|&byte| byte == b'\n');
            }
        }
        Ok(true)
    }
}

impl<R: Read> Read for Unquoted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.piece.read(buffer)?;
            if count > 0 || buffer.is_empty() || !self.next_piece()? {
                return Ok(count);
            }
        }
    }
}
