//! Finds a file's format: by its signature if it has one, and otherwise by its content.

use super::joined::{self, InnerHeader};
use super::quoting::{Unquoted, is_quoted};
use super::reader::Reader;
use super::signature::{Signature, is_rle_header};
use super::source::Source;
use super::text::{
    has_only, is_blank_or_fence, strip_prefix_ignoring_case, trim, undecorated, without_closing_tag,
};
use super::unsigned::{Unsigned, is_remark, is_rle_body};
use crate::error::Result;

/// How much text, comments apart, is searched for a signature or a header.
const WINDOW: usize = 1 << 20;

/// The most lines, comments included, that a format is inferred from.
const MAX_LINES: usize = 1 << 18;

pub(super) enum Kind {
    Signed(Signature),
    Unsigned(Unsigned),
}

/// Finds the format. For one with a signature line, all up to the end of that line is consumed.
pub(super) fn sniff(source: &mut Source, reader: &mut Reader) -> Result<Kind> {
    let mut opening = Opening::find(source)?;
    if opening.is_quoted(source)? {
        source.adapt(Unquoted::new);
        opening = Opening::find(source)?;
    }
    if opening.restore_line_ends(source, reader)? {
        opening = Opening::find(source)?;
    }
    let Some(signature) = opening.signature else {
        let first_line = source.line_number();
        let lines = opening.lines(source)?;
        let kind = Unsigned::infer(&lines, first_line)?;
        if kind.could_be_list(&lines) {
            reader.warn("the zeros and ones were read as a picture; if they are coordinates, put `#Life 1.06` above them");
        }
        return Ok(Kind::Unsigned(kind));
    };
    if signature == Signature::Life1 && has_rle_header_next(source, opening.length)? {
        return Ok(Kind::Signed(Signature::Rle));
    }
    if opening.has_cells {
        reader.warn(
            "lines that look like cells stand before the pattern's header, and were not read",
        );
    }
    if signature != Signature::Rle {
        keep_titles(source, reader)?;
    }
    Ok(Kind::Signed(signature))
}

/// The lines above the signature or, if there is none, those that were searched for one.
struct Opening {
    signature: Option<Signature>,
    /// Their bytes, line ends included.
    length: usize,
    /// Whether some of them look like cells.
    has_cells: bool,
}

impl Opening {
    /// Consumes only leading blank lines, and a tag that is written against the first line.
    fn find(source: &mut Source) -> Result<Self> {
        while source
            .peek_line(0, WINDOW)?
            .is_some_and(|line| line.len() < WINDOW && is_blank_or_fence(line))
        {
            source.next_line()?;
        }
        let first = source.peek_line(0, WINDOW)?.unwrap_or_default();
        if let Some(rest) = strip_prefix_ignoring_case(first, "[code]") {
            let length = first.len() - rest.len();
            source.consume(length);
        }
        let mut opening = Self { signature: None, length: 0, has_cells: false };
        let mut searched = 0;
        while searched < WINDOW {
            let is_comment = source
                .peek_line(opening.length, WINDOW)?
                .is_some_and(|line| is_remark(line) && line.iter().any(u8::is_ascii_alphabetic));
            let most = if is_comment { usize::MAX } else { WINDOW };
            let Some(line) = source.peek_line(opening.length, most)? else { break };
            opening.signature = Signature::of(line);
            if opening.signature.is_some() {
                break;
            }
            opening.has_cells |= !is_remark(line)
                && line.len() > 2
                && (is_rle_body(&[trim(line)]) || has_only(line, b".O*"));
            opening.length += line.len() + 1;
            searched += if is_comment { 0 } else { line.len() + 1 };
        }
        Ok(opening)
    }

    fn lines<'s>(&self, source: &'s mut Source) -> Result<Vec<&'s [u8]>> {
        let held = source.peek(0)?;
        let sample = &held[..self.length.min(held.len())];
        let mut lines: Vec<_> =
            sample.split(|&byte| byte == b'\n').take(MAX_LINES).map(without_closing_tag).collect();
        // The last line may have been cut in the middle of a run.
        if let Some(long) = lines.last_mut().filter(|line| line.len() >= WINDOW) {
            let end =
                long.iter().rposition(u8::is_ascii_punctuation).map_or(long.len(), |at| at + 1);
            *long = &long[..end];
        }
        Ok(lines)
    }

    /// Whether the pattern is in a quotation. One that stands outside it comes first.
    fn is_quoted(&self, source: &mut Source) -> Result<bool> {
        if self.signature.is_some() {
            // A selection often starts after the mark of its first line.
            return Ok(line_after(source, self.length)?.is_some_and(is_quoted));
        }
        let lines = self.lines(source)?;
        let is_whole_outside =
            || matches!(Unsigned::infer(&lines, 1), Ok(Unsigned::Rle | Unsigned::Apgcode));
        Ok(lines.iter().any(|line| is_quoted(line)) && !is_whole_outside())
    }

    /// Splits a line that holds what should be several, and returns whether there was one.
    fn restore_line_ends(&self, source: &mut Source, reader: &mut Reader) -> Result<bool> {
        let (range, restored) = match self.signature {
            Some(Signature::Rle) => return Ok(false),
            Some(signature) => {
                let is_last = line_after(source, self.length)?.is_none();
                let line = source.peek_line(self.length, usize::MAX)?.unwrap_or_default();
                (
                    self.length..self.length + line.len(),
                    joined::restore_signed(line, signature, is_last)?,
                )
            }
            None => {
                let lines = self.lines(source)?;
                if let Some((index, length)) = text_before_inner_header(&lines) {
                    let above = source.peek(0)?.split(|&byte| byte == b'\n').take(index);
                    let start: usize = above.map(|line| line.len() + 1).sum();
                    let range = start..start + length;
                    let restored = joined::restore_comments(&source.peek(0)?[range.clone()]);
                    source.splice(range, restored);
                    return Ok(true);
                }
                let is_lone_comment = lines[0].starts_with(b"!")
                    && lines[1..].iter().all(|line| is_blank_or_fence(line));
                (
                    0..lines[0].len(),
                    is_lone_comment.then(|| joined::restore_plaintext(lines[0])).flatten(),
                )
            }
        };
        let Some(mut restored) = restored else { return Ok(false) };
        // The line's own end is still there.
        restored.pop();
        source.splice(range, restored);
        reader.warn(
            "the file had lost its line ends, which were put back; an empty row may be missing",
        );
        Ok(true)
    }
}

/// The line and the length of the title or comments that hide the header of a text with no other
/// pattern in it.
fn text_before_inner_header(lines: &[&[u8]]) -> Option<(usize, usize)> {
    let (index, header) = lines.iter().enumerate().rev().find_map(|(index, line)| {
        Some((index, InnerHeader::find(line, lines.get(index + 1).unwrap_or(&&[][..]))?))
    })?;
    let is_last = lines[index + 1..].iter().all(|line| is_blank_or_fence(line));
    let is_pattern = match Unsigned::infer(lines, 1) {
        // The rest of a body that was wrapped reads as a pattern by itself.
        Ok(Unsigned::Rle) => header.has_cells && !header.is_closed && !is_last,
        Ok(_) => false,
        Err(_) => !header.is_closed || is_last,
    };
    is_pattern.then_some((index, header.offset))
}

/// The first line with something on it after the one at `offset`, if it is near.
fn line_after<'s>(source: &'s mut Source, offset: usize) -> Result<Option<&'s [u8]>> {
    let mut next = offset;
    while let Some(line) = source.peek_line(next, WINDOW)? {
        let (is_found, length) = (next > offset && !is_blank_or_fence(line), line.len());
        if is_found {
            return source.peek_line(next, WINDOW);
        }
        next += length + 1;
        if next - offset > WINDOW {
            break;
        }
    }
    Ok(None)
}

/// Whether only comments stand between `offset` and an RLE header, which outranks a stale `#Life`.
fn has_rle_header_next(source: &mut Source, mut offset: usize) -> Result<bool> {
    while let Some(line) = source.peek_line(offset, WINDOW)?.filter(|_| offset < WINDOW) {
        if !is_remark(line) {
            return Ok(is_rle_header(undecorated(line)));
        }
        offset += line.len() + 1;
    }
    Ok(false)
}

/// Consumes the signature line, and keeps those above it as comments.
fn keep_titles(source: &mut Source, reader: &mut Reader) -> Result<()> {
    while let Some((_, line)) =
        source.next_line()?.filter(|(_, line)| Signature::of(line).is_none())
    {
        match trim(line) {
            [b'#', rest @ ..] => reader.notes.hash_line(rest),
            title if is_blank_or_fence(title) => {}
            title => reader.notes.comment(title),
        }
    }
    Ok(())
}
