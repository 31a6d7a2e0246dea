//! Infers the format of a text that does not declare one.

use super::fields::is_rule_value;
use super::picture::{self, Symbols};
use super::signature::XlifeBlock;
use super::text::{has_only, is_fence, trim, undecorated};
use super::{apgcode, life1};
use crate::error::{Error, Result, quoted};

pub(super) enum Unsigned {
    Rle,
    Life1,
    Apgcode,
    Picture(Symbols),
}

impl Unsigned {
    /// `lines` are the first of the text, and the first of them has the number `first_line`.
    pub fn infer(lines: &[&[u8]], first_line: u64) -> Result<Self> {
        if lines.iter().all(|line| trim(line).is_empty()) {
            return Err(Error::invalid(
                "there is nothing in it; an empty pattern is `x = 0, y = 0` and then `!`",
            ));
        }
        let data = data_lines(lines);
        if data.first().is_some_and(|line| apgcode::is_code(line)) {
            return Ok(Self::Apgcode);
        }
        if !trim(lines[0]).starts_with(b"!") && is_rle_body(&data) {
            return Ok(Self::Rle);
        }
        if has_life1_keywords(lines, &data) {
            return Ok(Self::Life1);
        }
        let starts_as_list = data.first().is_some_and(|line| life1::is_pair(line));
        match picture::infer(lines) {
            Ok(_) if is_list(&data) && !data.iter().all(|line| has_only(line, b"01,; \t")) => {
                Ok(Self::Life1)
            }
            Ok(symbols) => Ok(Self::Picture(symbols)),
            Err(_) if starts_as_list => Ok(Self::Life1),
            Err(at) => {
                Err(not_a_pattern(trim(lines[at]), data.is_empty()).at_line(first_line + at as u64))
            }
        }
    }

    /// Whether this is a picture whose rows could be the coordinates of different cells.
    pub fn could_be_list(&self, lines: &[&[u8]]) -> bool {
        let data = data_lines(lines);
        matches!(self, Self::Picture(_)) && data.len() <= 4 && is_list(&data)
    }
}

pub(super) fn is_remark(line: &[u8]) -> bool {
    is_fence(line) || matches!(undecorated(line), [] | [b'#' | b'!', ..])
}

fn data_lines<'a>(lines: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let data = lines.iter().filter(|line| !is_remark(line) || trim(line) == b"!");
    data.map(|line| trim(undecorated(line))).collect()
}

fn is_list(data: &[&[u8]]) -> bool {
    !data.is_empty() && data.iter().all(|line| life1::is_pair(line))
}

/// Whether the text has Xlife's blocks, or keywords of Life 1.0x with the cells that they place.
fn has_life1_keywords(lines: &[&[u8]], data: &[&[u8]]) -> bool {
    let has = |wanted| lines.iter().any(|line| XlifeBlock::of(line) == Some(wanted));
    if has(XlifeBlock::Include) || has(XlifeBlock::Begin) && has(XlifeBlock::End) {
        return true;
    }
    let has_pairs = data.iter().any(|line| life1::is_pair(line));
    let is_keyword = |line: &&[u8]| match trim(line) {
        [b'#', b'P'] | [b'#', b'P' | b'R', b' ' | b'\t' | b'-' | b'0'..=b'9', ..] => true,
        [b'#', b'r', rule @ ..] => is_rule_value(rule),
        [b'#', b'A' | b'R'] => has_pairs,
        _ => false,
    };
    lines.iter().any(is_keyword)
        && !data.is_empty()
        && data.iter().all(|line| has_only(line, b".*") || life1::is_pair(line))
}

fn not_a_pattern(line: &[u8], has_only_comments: bool) -> Error {
    Error::invalid(match line {
        [b'<', ..] => "this is a web page, not a pattern; a download may have failed".into(),
        _ if line.contains(&0) => "this is binary data, not a pattern".into(),
        [b'#', ..] if has_only_comments => {
            "there are comments but no pattern; the file may be cut short".into()
        }
        _ => format!("{} is not part of a pattern in any known format", quoted(line)),
    })
}

/// Whether these lines start with runs of cells, and could not be a picture or prose instead.
pub(super) fn is_rle_body(lines: &[&[u8]]) -> bool {
    let text = || lines.iter().flat_map(|line| line.iter().copied());
    let body = || text().take_while(|&byte| byte != b'!');
    let only = |symbols: &[u8]| {
        body()
            .all(|byte| byte.is_ascii_digit() || b" \t$".contains(&byte) || symbols.contains(&byte))
    };
    let (has_rows, has_end) = (body().any(|byte| byte == b'$'), text().any(|byte| byte == b'!'));
    let has_runs = (lines.len() == 1 || body().any(|byte| byte == b'b'))
        && body().any(|byte| matches!(byte, b'1'..=b'9'));
    body().any(|byte| b"oOA".contains(&byte))
        && (only(b"bo") && (has_rows || has_end || has_runs)
            || has_rows && (only(b"BO") || only(b".A")))
}
