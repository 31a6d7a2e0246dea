//! How a picture is drawn, inferred from its first lines.

use crate::error::{Error, Result, quoted};
use crate::format::reader::{moved, with_digit};
use crate::format::sniff::is_fence;
use crate::format::source::{leading_blank, trim, trim_start};

const DEAD: &[u8] = b".,-_0";
const LIVE: &[u8] = b"Oo*xX#@+1A0";
const PLAINTEXT_LIVE: &[u8] = b"Oo*xX";

pub(in crate::format) struct Symbols {
    live: Vec<u8>,
    /// `None` if only blanks or empty fields are dead.
    dead: Option<u8>,
    /// What stands between cells, as in a spreadsheet. Without one, blanks are dead cells.
    separator: Option<u8>,
    /// Whether a number repeats the cell after it, as in dblife.
    has_counts: bool,
    /// The bytes of blanks before every line. As in Golly, they move the whole picture.
    indent: usize,
}

/// What a row held besides its live cells.
pub(super) struct Row {
    pub width: u64,
    /// Whether a blank was read as a dead cell, though the picture has a symbol for those.
    pub has_stray_blank: bool,
}

/// `row` without dblife's editor command, such as `5k10h@`.
fn without_editor_command(row: &[u8]) -> &[u8] {
    let is_command = |byte: &u8| byte.is_ascii_digit() || b"hjkl@".contains(byte);
    match row {
        [.., b'@'] => &row[..row.iter().rposition(|byte| !is_command(byte)).map_or(0, |at| at + 1)],
        _ => row,
    }
}

fn fields(row: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    row.split(move |&byte| byte == separator)
        .map(trim)
        .filter(move |field| separator != b' ' || !field.is_empty())
}

fn common_indent(lines: &[&[u8]]) -> usize {
    let indents = lines
        .iter()
        .filter(|line| !matches!(trim(line), [] | [b'!', ..]) && !is_fence(line))
        .map(|line| &line[..line.len() - trim_start(line).len()]);
    let shared = indents.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]);
    shared.map_or(0, <[u8]>::len)
}

impl Symbols {
    /// Finds the symbols from the first lines, or the index of a line that no picture has.
    pub fn infer(lines: &[&[u8]]) -> Result<Self, usize> {
        let is_drawn = |line: &[u8]| line.iter().all(|byte| b"#.-_,; \t".contains(byte));
        let is_row = |line: &[u8]| {
            !(matches!(line, [] | [b'!', ..])
                || line[0] == b'#' && !is_drawn(line)
                || is_fence(line))
        };
        let rows =
            || lines.iter().map(|line| trim(line)).enumerate().filter(|(_, line)| is_row(line));
        let mut seen = [false; 256];
        rows().flat_map(|(_, row)| row).for_each(|&byte| seen[usize::from(byte)] = true);
        let among = |symbols: &'static [u8]| {
            symbols.iter().copied().filter(move |&byte| seen[usize::from(byte)])
        };
        let has = |symbols| among(symbols).next().is_some();

        // Where nothing else is drawn for a dead cell, a comma or a space is one, unless every row
        // has as many commas, as a spreadsheet's do.
        let mut commas = rows().map(|(_, row)| row.iter().filter(|&&byte| byte == b',').count());
        let is_sheet = has(LIVE) && commas.next().is_some_and(|first| commas.all(|n| n == first));
        let separator = among(b";,\t ").find(|&separator| {
            (has(b".-_01") || b";\t".contains(&separator) || separator == b',' && is_sheet)
                && (separator != b' ' || has(b".-_0"))
                && rows().all(|(_, row)| fields(row, separator).all(|field| field.len() <= 1))
        });
        let is_titled = trim(lines[0]).starts_with(b"!");
        let is_plaintext = is_titled && has(PLAINTEXT_LIVE) && !has(b",-_");
        let has_counts = separator.is_none() && (is_plaintext || has(b"23456789") && has(b"O"));
        let dead = if has_counts {
            among(b".").next()
        } else {
            among(DEAD).find(|&byte| Some(byte) != separator)
        };
        // Of two letters with no dots between them, one may be meant as dead.
        let live = match among(LIVE).find(|&byte| Some(byte) != dead) {
            _ if has_counts && dead.is_some() => PLAINTEXT_LIVE.into(),
            symbol => vec![symbol.unwrap_or(b'O')],
        };
        let symbols = Self { live, dead, separator, has_counts, indent: common_indent(lines) };

        // With blanks among digits, this is more likely a list of numbers.
        let is_list = |row: &[u8]| dead == Some(b'0') && separator.is_none() && row.contains(&b' ');
        let is_foreign = |row| is_list(row) || symbols.runs(row, |_, _| Ok(())).is_err();
        match rows().find(|(_, row)| !symbols.is_comment(row) && is_foreign(row)) {
            Some((at, _)) => Err(at),
            _ if !is_titled && rows().all(|(_, row)| symbols.is_comment(row) || row == b"#") => {
                Err(0)
            }
            _ => Ok(symbols),
        }
    }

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
        let blanks = line.len() - trim_start(line).len();
        let mut rest = if blanks == line.len() { &[] } else { &line[..blanks + trim(line).len()] };
        let (mut x, mut count, mut has_stray_blank) = (0, 0, false);
        if let Some(separator) = self.separator {
            for field in fields(rest, separator) {
                match *field {
                    [symbol] if self.live.contains(&symbol) => emit(x, 1)?,
                    [symbol] if self.is_dead(symbol) => {}
                    [] => {}
                    _ => return Err(self.foreign(field)),
                }
                x += 1;
            }
            return Ok(Row { width: x, has_stray_blank });
        }
        if self.has_counts {
            rest = without_editor_command(rest);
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
