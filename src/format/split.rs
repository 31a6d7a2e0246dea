//! Cuts a text of several patterns into a text for each, without reading their cells.
//!
//! So the patterns can be read side by side, and a mistake in one does not hide the rest.

use super::apgcode::is_code;
use super::bytes::open;
use super::joined::InnerHeader;
use super::quoting::{is_quoted, without_marks};
use super::rle::body_on_header_line;
use super::signature::Signature;
use super::text::{
    has_any, has_only, is_fence, split_word, trim, undecorated, without_closing_tag,
};
use super::unsigned::{is_remark, is_rle_body};
use crate::error::{Error, Result};
use std::io::{BufRead, BufReader, Read};

/// A pattern's text may take this part of the memory limit, which leaves room for its cells.
const SHARE: usize = 4;

/// The text of one pattern.
pub(crate) struct Piece {
    pub text: Vec<u8>,
    pub lines_above: u64,
}

/// What the lines so far have been part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// The text above the first pattern.
    Opening,
    /// A pattern that has declared its format, and for RLE has not come to its `!`.
    Cells(Signature),
    Picture,
    /// The text after a `!` or an apgcode.
    Trailer,
    /// A rule file after the `!`. Above its definition it may quote patterns.
    RuleFile {
        is_defined: bool,
    },
}

/// Comments that go with the next pattern, if it starts below them.
#[derive(Clone, Copy)]
struct Heading {
    start: usize,
    /// `#` for RLE, or `!` for plaintext.
    mark: u8,
    /// Whether it has a line that only a heading has, such as a name.
    is_certain: bool,
    follows_blank: bool,
}

pub(crate) struct Pieces<'a> {
    /// `None` after the end or an error.
    input: Option<BufReader<Box<dyn Read + 'a>>>,
    text: Vec<u8>,
    /// The bytes of `text` that have been looked at.
    seen: usize,
    lines_above: u64,
    part: Part,
    heading: Option<Heading>,
    /// Whether more than comments has followed the line that started the pattern.
    has_cells: bool,
    limit: usize,
}

impl<'a> Pieces<'a> {
    /// `limit` is the memory limit.
    pub fn new(input: impl Read + 'a, packed_size: Option<u64>, limit: usize) -> Result<Self> {
        Ok(Self {
            input: Some(BufReader::new(open(input, packed_size, limit)?)),
            text: Vec::new(),
            seen: 0,
            lines_above: 0,
            part: Part::Opening,
            heading: None,
            has_cells: false,
            limit,
        })
    }

    /// Adds a line to the text. Returns false at the end of the input.
    fn read_line(&mut self) -> Result<bool> {
        let Some(input) = &mut self.input else { return Ok(false) };
        let before = self.text.len();
        while self.text.len() == before || !self.text.ends_with(b"\n") {
            let held = input.fill_buf().map_err(Error::from_reader)?;
            let length = memchr::memchr(b'\n', held).map_or(held.len(), |end| end + 1);
            if length == 0 {
                self.input = None;
                break;
            }
            if self.text.len() + length > self.limit / SHARE
                || self.text.try_reserve(length).is_err()
            {
                let what = "a pattern's text, which is held to tell it from the next,";
                return Err(Error::memory(what, self.limit).at_line(self.lines_above + 1));
            }
            self.text.extend_from_slice(&held[..length]);
            input.consume(length);
        }
        Ok(self.text.len() > before)
    }

    /// Looks at the last line, up to any `!` that ends RLE, since a file need not end its last line.
    /// Returns where the next pattern's text starts, if this line shows that there is one.
    fn look(&mut self) -> Option<usize> {
        let (start, whole) = (self.seen, &self.text[self.seen..]);
        let line = if is_quoted(whole) { without_marks(whole) } else { whole };
        let (is_fence, line) = (is_fence(line), trim(undecorated(without_closing_tag(line))));
        let (before, next) = (self.part, part_started_by(line, self.part, self.heading));
        let mut length = whole.len();
        self.part = match (next.unwrap_or(before), line) {
            (Part::Cells(Signature::Rle) | Part::RuleFile { is_defined: true }, _) if is_fence => {
                Part::Trailer
            }
            (Part::Cells(Signature::Rle), _) if ends_rle(line, next.is_some()) => {
                // On a pattern's first line, a comment with a `!` may stand before the cells.
                let mut ends = memchr::memchr_iter(b'!', whole);
                let end = if next.is_some() { ends.next_back() } else { ends.next() };
                length = end.map_or(length, |end| end + 1);
                Part::Trailer
            }
            (Part::Trailer, _) if split_word(line).0 == b"@RULE" => {
                Part::RuleFile { is_defined: false }
            }
            (Part::RuleFile { .. }, b"@TABLE" | b"@TREE") => Part::RuleFile { is_defined: true },
            (part, _) => part,
        };
        let own_mark = match next {
            Some(Part::Picture) => Some(b'!'),
            Some(Part::Cells(Signature::Rle) | Part::Trailer) => Some(b'#'),
            _ => None,
        };
        let heading = self.heading.filter(|heading| Some(heading.mark) == own_mark);
        self.heading = match before {
            _ if next.is_some() || is_fence || self.part != before => None,
            _ => heading_after(line, start, self.heading, before),
        };
        // An RLE header outranks a stale `#Life` above it.
        let is_same = (before, next, self.has_cells)
            == (Part::Cells(Signature::Life1), Some(Part::Cells(Signature::Rle)), false);
        self.has_cells = next.is_none() && (self.has_cells || !is_remark(line));
        self.seen += length;
        next.filter(|_| before != Part::Opening && !is_same)?;
        Some(heading.map_or(start, |heading| heading.start))
    }

    fn cut(&mut self, end: usize) -> Piece {
        let rest = self.text.split_off(end);
        let (text, lines_above) = (std::mem::replace(&mut self.text, rest), self.lines_above);
        self.lines_above += memchr::memchr_iter(b'\n', &text).count() as u64;
        self.seen -= end;
        Piece { text, lines_above }
    }
}

impl Iterator for Pieces<'_> {
    type Item = Result<Piece>;

    /// A text with no pattern is one piece, whose reading says what is wrong.
    fn next(&mut self) -> Option<Result<Piece>> {
        if self.input.is_none() && self.text.is_empty() {
            return None;
        }
        loop {
            match if self.seen < self.text.len() { Ok(true) } else { self.read_line() } {
                Ok(true) => {}
                Ok(false) => return Some(Ok(self.cut(self.text.len()))),
                Err(error) => {
                    (self.input, self.text) = (None, Vec::new());
                    return Some(Err(error));
                }
            }
            if let Some(end) = self.look() {
                return Some(Ok(self.cut(end)));
            }
        }
    }
}

/// The first part of a new pattern, if `line` is its signature or its first cells.
fn part_started_by(line: &[u8], part: Part, heading: Option<Heading>) -> Option<Part> {
    if part == (Part::RuleFile { is_defined: false }) {
        return None;
    }
    if let Some(signature) = Signature::of(line) {
        return Some(Part::Cells(signature));
    }
    let is_row = has_only(line, b".Oo*xX0123456789") && has_any(line, b".Oo*xX");
    // Life 1.05 has such comments and rows of its own.
    let is_titled = |heading: Heading| {
        heading.mark == b'!' && (heading.is_certain || part != Part::Cells(Signature::Life1))
    };
    match part {
        _ if is_row && heading.is_some_and(is_titled) => Some(Part::Picture),
        Part::Cells(Signature::Rle) | Part::RuleFile { .. } => None,
        _ if is_code(line) => Some(Part::Trailer),
        Part::Cells(_) => None,
        _ if is_bare_rle(line) || is_pasted_as_one_line(line) => Some(Part::Cells(Signature::Rle)),
        _ => None,
    }
}

/// Whether `line` is runs that could not be a row of a picture.
fn is_bare_rle(line: &[u8]) -> bool {
    is_rle_body(&[line]) && has_any(line, b"b$!")
}

/// A comment of another kind than a name may quote a pattern.
fn is_pasted_as_one_line(line: &[u8]) -> bool {
    (line.starts_with(b"#N") || !matches!(line, [b'#' | b'!', ..]))
        && InnerHeader::find(line, b"").is_some_and(|header| header.is_closed)
}

fn ends_rle(line: &[u8], is_first: bool) -> bool {
    match line {
        _ if Signature::of(line).is_some() => {
            body_on_header_line(line).is_some_and(|body| body.contains(&b'!'))
        }
        _ if is_first => line.contains(&b'!'),
        _ => line.iter().find(|byte| b"!#".contains(byte)) == Some(&b'!'),
    }
}

/// The heading, after a line at `start` that starts no pattern.
fn heading_after(line: &[u8], start: usize, old: Option<Heading>, part: Part) -> Option<Heading> {
    let is_certain = match line {
        [] => return old.map(|old| Heading { follows_blank: true, ..old }),
        [b'!', text @ ..] => trim(text).starts_with(b"Name:"),
        [b'#', b'N' | b'O' | b'r', ..] => true,
        [b'#', b'C' | b'c' | b' ', ..] | [b'#'] => line.starts_with(b"#CXRLE"),
        // Among cells, any other line is more of them.
        _ if matches!(part, Part::Cells(_) | Part::Picture) => return None,
        [b'#', ..] => false,
        _ => return old.filter(|old| old.is_certain),
    };
    let mark = line[0];
    let goes_on = |old: &Heading| {
        old.mark == mark && (old.is_certain || mark == b'!' || !is_certain && !old.follows_blank)
    };
    Some(match old.filter(goes_on) {
        Some(old) => Heading { is_certain: old.is_certain || is_certain, ..old },
        None => Heading { start, mark, is_certain, follows_blank: false },
    })
}
