//! Tells formats apart by their content.

use super::picture::Symbols;
use super::rle::is_header;
use super::source::{Source, strip_prefix_ignoring_case, trim, trim_start};
use super::{Reader, apgcode};
use crate::error::{Error, Result, quoted};

/// How much text, comments apart, is searched for a signature or a header.
const WINDOW: usize = 1 << 20;

/// The most lines, comments included, that a format is inferred from.
const MAX_LINES: usize = 1 << 18;

pub(super) enum Kind {
    Rle { has_header: bool },
    Macrocell,
    Life1,
    MCell,
    Apgcode,
    Picture(Symbols),
}

/// `line` without blanks and without an opening tag for code.
pub(super) fn undecorated(line: &[u8]) -> &[u8] {
    let line = trim_start(line);
    let tagged = ["[code]", "<pre>", "<code>", "```", "`", "\""]
        .iter()
        .find_map(|tag| strip_prefix_ignoring_case(line, tag));
    tagged.map_or(line, trim_start)
}

/// Whether `line` only opens or closes a block of code.
pub(super) fn is_fence(line: &[u8]) -> bool {
    let line = trim(line);
    let is_tag = |tag: &&str| line.eq_ignore_ascii_case(tag.as_bytes());
    let language = line.strip_prefix(b"```").or(line.strip_prefix(b"~~~"));
    ["[code]", "[/code]", "<pre>", "</pre>", "<code>", "</code>"].iter().any(is_tag)
        || language.is_some_and(|name| name.iter().all(u8::is_ascii_alphabetic))
}

/// The format that a pattern starting with this line declares.
pub(super) fn signature(line: &[u8]) -> Option<Kind> {
    let line = undecorated(line);
    let after = |prefix| strip_prefix_ignoring_case(line, prefix);
    if after("[M2]").is_some() {
        Some(Kind::Macrocell)
    } else if after("#Life")
        .is_some_and(|rest| trim(rest).is_empty() || trim(rest).starts_with(b"1.0"))
    {
        Some(Kind::Life1)
    } else if after("#MCell").is_some() {
        Some(Kind::MCell)
    } else {
        is_header(line).then_some(Kind::Rle { has_header: true })
    }
}

fn is_remark(line: &[u8]) -> bool {
    is_fence(line) || matches!(undecorated(line), [] | [b'#' | b'!', ..])
}

/// Finds the format. For one with a signature line, all up to the end of that line is consumed.
pub(super) fn sniff(source: &mut Source, reader: &mut Reader) -> Result<Kind> {
    while source
        .peek_line(0, WINDOW)?
        .is_some_and(|line| line.len() < WINDOW && (trim(line).is_empty() || is_fence(line)))
    {
        source.next_line()?;
    }
    let (mut offset, mut searched, mut cells_skipped) = (0, 0, false);
    while searched < WINDOW {
        let is_comment = source
            .peek_line(offset, WINDOW)?
            .is_some_and(|line| is_remark(line) && line.iter().any(u8::is_ascii_alphabetic));
        let Some(line) = source.peek_line(offset, if is_comment { usize::MAX } else { WINDOW })?
        else {
            break;
        };
        let length = line.len() + 1;
        if let Some(kind) = signature(line) {
            if matches!(kind, Kind::Life1) && has_rle_header_next(source, offset + length)? {
                return Ok(Kind::Rle { has_header: true });
            }
            if cells_skipped {
                reader.warn("lines that look like cells stand before the pattern's header, and were not read");
            }
            if !matches!(kind, Kind::Rle { .. }) {
                keep_titles(source, reader)?;
            }
            return Ok(kind);
        }
        cells_skipped |= !is_remark(line)
            && line.len() > 2
            && (is_rle_body(&[trim(line)]) || line.iter().all(|byte| b".O*".contains(byte)));
        offset += length;
        searched += if is_comment { 0 } else { length };
    }
    let first_line = source.line_number();
    let held = source.peek(0)?;
    let sample = &held[..offset.min(held.len())];
    let mut lines: Vec<&[u8]> = sample.split(|&byte| byte == b'\n').take(MAX_LINES).collect();
    // The last line may have been cut in the middle of a run.
    if let Some(long) = lines.last_mut().filter(|line| line.len() >= WINDOW) {
        *long = &long
            [..long.iter().rposition(u8::is_ascii_punctuation).map_or(long.len(), |at| at + 1)];
    }
    unsigned_kind(&lines, first_line)
}

/// Whether only comments stand between `offset` and an RLE header, which outranks a stale `#Life`.
fn has_rle_header_next(source: &mut Source, mut offset: usize) -> Result<bool> {
    while let Some(line) = source.peek_line(offset, WINDOW)?.filter(|_| offset < WINDOW) {
        if !is_remark(line) {
            return Ok(is_header(undecorated(line)));
        }
        offset += line.len() + 1;
    }
    Ok(false)
}

/// Consumes the signature line, and keeps those above it as comments.
fn keep_titles(source: &mut Source, reader: &mut Reader) -> Result<()> {
    while let Some((_, line)) = source.next_line()?.filter(|(_, line)| signature(line).is_none()) {
        match trim(line) {
            [b'#', rest @ ..] => reader.notes.hash_line(rest),
            title if title.is_empty() || is_fence(title) => {}
            title => reader.notes.comment(title),
        }
    }
    Ok(())
}

/// The format of a text that does not declare one.
fn unsigned_kind(lines: &[&[u8]], first_line: u64) -> Result<Kind> {
    let data: Vec<&[u8]> = lines
        .iter()
        .filter(|line| !is_remark(line) || trim(line) == b"!")
        .map(|line| trim(undecorated(line)))
        .collect();
    if lines.iter().all(|line| trim(line).is_empty()) {
        return Err(Error::invalid(
            "there is nothing in it; an empty pattern is `x = 0, y = 0` and then `!`",
        ));
    }
    if data.first().is_some_and(|line| apgcode::is_code(line)) {
        return Ok(Kind::Apgcode);
    }
    if !trim(lines[0]).starts_with(b"!") && is_rle_body(&data) {
        return Ok(Kind::Rle { has_header: false });
    }
    let is_life1_keyword = |line: &&[u8]| {
        matches!(
            trim(line),
            [b'#', b'P'] | [b'#', b'P' | b'R', b' ' | b'\t' | b'-' | b'0'..=b'9', ..]
        )
    };
    if lines.iter().any(is_life1_keyword)
        && !data.is_empty()
        && data.iter().all(|line| line.iter().all(|byte| b".*".contains(byte)))
    {
        return Ok(Kind::Life1);
    }
    Symbols::infer(lines).map(Kind::Picture).map_err(|at| {
        let line = trim(lines[at]);
        let what = match line {
            [b'<', ..] => "this is a web page, not a pattern; a download may have failed".into(),
            _ if line.contains(&0) => "this is binary data, not a pattern".into(),
            [b'#', ..] if data.is_empty() => {
                "there are comments but no pattern; the file may be cut short".into()
            }
            _ => format!("{} is not part of a pattern in any known format", quoted(line)),
        };
        Error::invalid(what).at_line(first_line + at as u64)
    })
}

/// Whether these lines start with runs of cells, and could not be a picture or prose instead.
fn is_rle_body(lines: &[&[u8]]) -> bool {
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
