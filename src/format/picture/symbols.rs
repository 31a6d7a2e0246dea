//! The symbols of a picture, and the cells that a row of them stands for.

use crate::error::{Error, Result, quoted};
use crate::format::numbers::{moved, with_digit};
use crate::format::text::{leading_blank, trim, trim_start};

pub(in crate::format) struct Symbols {
    pub(super) live: Vec<u8>,
    /// `None` if only blanks or empty fields are dead.
    pub(super) dead: Option<u8>,
    /// What stands between cells, as in a spreadsheet. Without one, blanks are dead cells.
    pub(super) separator: Option<u8>,
    /// Whether a number repeats the cell after it, as in dblife.
    pub(super) has_counts: bool,
    /// The bytes of blanks before every line. As in Golly, they move the whole picture.
    pub(super) indent: usize,
}

/// What a row held besides its live cells.
pub(super) struct Row {
    pub width: u64,
    /// Whether a blank was read as a dead cell, though the picture has a symbol for those.
    pub has_stray_blank: bool,
}

/// `row` without the cursor command that dblife may leave at its end, such as `5k10h@!`.
fn without_cursor_command(row: &[u8]) -> &[u8] {
    let unclosed = row.strip_suffix(b"!").unwrap_or(row);
    let start = unclosed.iter().rposition(|byte| !b"0123456789hjkl@".contains(byte));
    let (cells, command) = unclosed.split_at(start.map_or(0, |at| at + 1));
    let is_move = matches!(command, [b'0'..=b'9', .., b'h' | b'j' | b'k' | b'l']);
    if is_move || command.ends_with(b"@") { cells } else { row }
}

pub(super) fn fields(row: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    row.split(move |&byte| byte == separator)
        .map(|field| match trim(field) {
            [b'"', quoted @ .., b'"'] => quoted,
            bare => bare,
        })
        .filter(move |field| separator != b' ' || !field.is_empty())
}

impl Symbols {
    pub(super) fn is_comment(&self, line: &[u8]) -> bool {
        match trim_start(line) {
            [b'!', ..] => true,
            [b'#', rest @ ..] => {
                !self.live.contains(&b'#') || rest.iter().any(u8::is_ascii_alphabetic)
            }
            _ => false,
        }
    }

    /// Calls `emit` with the start and length of each live run.
    pub(super) fn runs(
        &self,
        line: &[u8],
        mut emit: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<Row> {
        // A byte-order mark, which joining files leaves inside the text, takes no column.
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line);
        let blanks = line.len() - trim_start(line).len();
        let mut rest = if blanks == line.len() { &[] } else { &line[..blanks + trim(line).len()] };
        if let Some(separator) = self.separator {
            return self.separated_runs(rest, separator, emit);
        }
        let (mut x, mut count, mut has_stray_blank) = (0, 0, false);
        if self.has_counts {
            rest = without_cursor_command(rest);
        }
        let unindented = rest.len().saturating_sub(self.indent);
        while let Some(&symbol) = rest.first() {
            let mut length = 1;
            if self.is_dead(symbol) || self.live.contains(&symbol) {
                if count == 0 {
                    length = rest.iter().take_while(|&&byte| byte == symbol).count();
                }
                let start = x;
                x = moved(x, std::mem::take(&mut count).max(length as u64))?;
                if !self.is_dead(symbol) {
                    emit(start, x - start)?;
                }
            } else if self.has_counts && symbol.is_ascii_digit() && (symbol, count) != (b'0', 0) {
                count = with_digit(count, symbol)?;
            } else {
                let blank = leading_blank(rest).filter(|_| count == 0);
                length = blank.ok_or_else(|| self.foreign(rest))?;
                has_stray_blank |= self.dead.is_some() && rest.len() <= unindented;
                x = moved(x, 1)?;
            }
            rest = &rest[length..];
        }
        if count > 0 {
            return Err(Error::invalid("a row ends in a count with no cell after it"));
        }
        Ok(Row { width: x, has_stray_blank })
    }

    fn separated_runs(
        &self,
        row: &[u8],
        separator: u8,
        mut emit: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<Row> {
        let mut x = 0;
        for field in fields(row, separator) {
            match *field {
                [symbol] if self.live.contains(&symbol) => emit(x, 1)?,
                [symbol] if self.is_dead(symbol) => {}
                [] => {}
                _ => return Err(self.foreign(field)),
            }
            x += 1;
        }
        Ok(Row { width: x, has_stray_blank: false })
    }

    fn is_dead(&self, symbol: u8) -> bool {
        symbol == self.dead.unwrap_or(b'.')
    }

    fn foreign(&self, text: &[u8]) -> Error {
        let (dead, live) = (char::from(self.dead.unwrap_or(b'.')), char::from(self.live[0]));
        Error::invalid(format!(
            "{} is not part of a picture drawn with `{dead}` and `{live}`",
            quoted(text)
        ))
    }
}
