//! Writes cells as the runs that RLE and MCell share, in lines of at most 70 characters.

use super::saved::Saved;
use crate::geometry::Rect;
use std::io::{self, Write};

const LINE_WIDTH: usize = 70;

#[derive(Clone, Copy)]
pub(super) enum Alphabet {
    /// `b` and `o`.
    TwoStates,
    /// `.` and `A` to `X`, and then those letters again after each prefix in turn.
    States { first_prefix: u8 },
}

struct Lines<'a, W> {
    out: W,
    alphabet: Alphabet,
    margin: &'a str,
    column: usize,
}

impl<W: Write> Lines<'_, W> {
    #[inline]
    fn item<const N: usize>(&mut self, count: u64, symbol: [u8; N]) -> io::Result<()> {
        if count == 0 {
            return Ok(());
        }
        let mut buffer = itoa::Buffer::new();
        let digits = if count == 1 { "" } else { buffer.format(count) };
        if self.column + digits.len() + N > LINE_WIDTH {
            write!(self.out, "\n{}", self.margin)?;
            self.column = self.margin.len();
        }
        self.column += digits.len() + N;
        self.out.write_all(digits.as_bytes())?;
        self.out.write_all(&symbol)
    }

    #[inline]
    fn cells(&mut self, count: u64, state: u8) -> io::Result<()> {
        let letter = || b'A' + (state - 1) % 24;
        match (self.alphabet, state) {
            (Alphabet::TwoStates, _) => self.item(count, [if state == 0 { b'b' } else { b'o' }]),
            (_, 0) => self.item(count, [b'.']),
            (_, ..=24) => self.item(count, [letter()]),
            (Alphabet::States { first_prefix }, _) => {
                self.item(count, [first_prefix + (state - 25) / 24, letter()])
            }
        }
    }
}

/// Each line starts with `margin`, and `end` follows the last run.
pub(super) fn write(
    saved: &Saved,
    bounds: Option<&Rect>,
    alphabet: Alphabet,
    (margin, end): (&str, Option<u8>),
    mut out: impl Write,
) -> io::Result<()> {
    out.write_all(margin.as_bytes())?;
    let (mut lines, mut at) = (Lines { out, alphabet, margin, column: margin.len() }, (0, 0));
    if let Some(bounds) = bounds {
        saved.for_each_run(bounds, |x, y, len, state| {
            lines.item(y - at.1, [b'$'])?;
            lines.cells(if y == at.1 { x - at.0 } else { x }, 0)?;
            at = (x + len, y);
            lines.cells(len, state)
        })?;
    }
    end.map_or(Ok(()), |end| lines.item(1, [end]))?;
    writeln!(lines.out)
}
