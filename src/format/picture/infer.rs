//! Infers how a picture is drawn from its first lines.

use super::symbols::{Symbols, fields};
use crate::format::text::{has_only, is_fence, trim, trim_start};

/// The symbols that may stand for cells. Of those that a picture has, the first is chosen.
const DEAD: &[u8] = b".,-_0";
const LIVE: &[u8] = b"Oo*xX#@+1A0";
const PLAINTEXT_LIVE: &[u8] = b"Oo*xX";

/// Finds the symbols, or the index of a line that no picture has.
pub(in crate::format) fn infer(lines: &[&[u8]]) -> Result<Symbols, usize> {
    let sample = Sample::new(lines);
    let separator = sample.separator();
    let has_counts = separator.is_none() && sample.may_have_counts();
    let dead = if has_counts {
        sample.present(b".").next()
    } else {
        sample.present(DEAD).find(|&symbol| Some(symbol) != separator)
    };
    // Of two letters with no dots between them, one may be meant as dead, so only one is live.
    let live = if has_counts && dead.is_some() {
        PLAINTEXT_LIVE.into()
    } else {
        vec![sample.present(LIVE).find(|&symbol| Some(symbol) != dead).unwrap_or(b'O')]
    };
    let symbols = Symbols { live, dead, separator, has_counts, indent: common_indent(lines) };

    let mut has_cells = false;
    for (index, line) in lines.iter().enumerate() {
        let row = trim(line);
        if !may_be_row(row) || symbols.is_comment(row) {
            continue;
        }
        // With blanks among digits, this is more likely a list of numbers.
        let is_list = dead == Some(b'0') && separator.is_none() && row.contains(&b' ');
        if is_list || symbols.runs(row, |_, _| Ok(())).is_err() {
            return Err(index);
        }
        has_cells |= row != b"#";
    }
    if has_cells || sample.is_titled { Ok(symbols) } else { Err(0) }
}

/// A line that starts with `#` is a row only if it has nothing that a comment would.
fn may_be_row(line: &[u8]) -> bool {
    match line {
        [] | [b'!', ..] => false,
        [b'#', ..] => has_only(line, b"#.-_,; \t"),
        _ => !is_fence(line),
    }
}

fn common_indent(lines: &[&[u8]]) -> usize {
    let indents = lines
        .iter()
        .filter(|line| !matches!(trim(line), [] | [b'!', ..]) && !is_fence(line))
        .map(|line| &line[..line.len() - trim_start(line).len()]);
    let shared = indents.reduce(|a, b| &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()]);
    shared.map_or(0, <[u8]>::len)
}

/// The first rows of a picture.
struct Sample<'a> {
    rows: Vec<&'a [u8]>,
    /// For each byte, whether some row has it.
    seen: [bool; 256],
    /// Whether the file starts with a `!` comment.
    is_titled: bool,
}

impl<'a> Sample<'a> {
    fn new(lines: &[&'a [u8]]) -> Self {
        let rows: Vec<_> =
            lines.iter().map(|line| trim(line)).filter(|line| may_be_row(line)).collect();
        let mut seen = [false; 256];
        for &byte in rows.iter().copied().flatten() {
            seen[usize::from(byte)] = true;
        }
        Self { rows, seen, is_titled: trim(lines[0]).starts_with(b"!") }
    }

    /// Those of `symbols` that the rows have.
    fn present(&self, symbols: &[u8]) -> impl Iterator<Item = u8> {
        symbols.iter().copied().filter(|&symbol| self.seen[usize::from(symbol)])
    }

    fn has_any(&self, symbols: &[u8]) -> bool {
        self.present(symbols).next().is_some()
    }

    /// What stands between the cells, if every field is then one symbol or none.
    fn separator(&self) -> Option<u8> {
        self.present(b";,\t ").filter(|&symbol| !self.is_dead_cell(symbol)).find(|&separator| {
            self.rows.iter().flat_map(|row| fields(row, separator)).all(|field| field.len() <= 1)
        })
    }

    /// A space or a comma is a dead cell where nothing else is drawn for one.
    fn is_dead_cell(&self, symbol: u8) -> bool {
        match symbol {
            b' ' => !self.has_any(b".-_0"),
            b',' => !self.has_any(b".-_01") && !self.is_spreadsheet(),
            _ => false,
        }
    }

    /// Whether every row has as many commas.
    fn is_spreadsheet(&self) -> bool {
        let commas = |row: &[u8]| row.iter().filter(|&&byte| byte == b',').count();
        self.has_any(LIVE) && self.rows.windows(2).all(|pair| commas(pair[0]) == commas(pair[1]))
    }

    /// Plaintext may turn out to be dblife, and so may any picture with numbers and `O`.
    fn may_have_counts(&self) -> bool {
        let is_plaintext = self.is_titled && self.has_any(PLAINTEXT_LIVE) && !self.has_any(b",-_");
        is_plaintext || self.has_any(b"23456789") && self.has_any(b"O")
    }
}
