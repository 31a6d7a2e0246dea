//! What stands before the body of an RLE file: titles, comments, `#CXRLE` and the header.

use super::header::{Header, continues_header, is_broken_in_field};
use crate::error::{Error, Result, quoted};
use crate::format::fields::{is_rule_value, skip_separators, split_key, split_number};
use crate::format::numbers::{big_number, is_integer};
use crate::format::reader::Reader;
use crate::format::signature::{XlifeBlock, is_rle_header};
use crate::format::source::Source;
use crate::format::text::{
    is_blank_or_fence, is_fence, split_word, strip_prefix_ignoring_case, trim, trim_start,
    undecorated, words,
};
use crate::geometry::Point;

/// Enough of a line to tell what it is.
const LINE_START: usize = 1 << 16;

/// Lines are joined to a header only up to this length, which bounds the work.
const MAX_WRAPPED: usize = 256;

#[derive(Default)]
pub(super) struct Preamble {
    pub header: Option<Header>,
    position: Option<Point>,
    /// Golly obeys `#CXRLE` lines only before all others.
    past_opening: bool,
}

impl Preamble {
    pub fn read(source: &mut Source, reader: &mut Reader, has_header: bool) -> Result<Self> {
        let mut preamble = Self::default();
        loop {
            let number = source.line_number();
            reader.line = number;
            let at_line = |error: Error| error.at_line(number);
            let Some(line) = source.peek_line(0, LINE_START)? else { return Ok(preamble) };
            let line = &line[..line.len().min(LINE_START)];
            let text = undecorated(line);
            let is_header = if preamble.header.is_none() {
                is_rle_header(text)
            } else {
                continues_header(text)
            };
            if is_header {
                preamble.past_opening = true;
                read_header(preamble.header.get_or_insert_default(), source, reader)?;
            } else if text.starts_with(b"#") {
                let (_, line) = source.next_line()?.expect("it was peeked");
                preamble.hash_line(trim(undecorated(line)), reader).map_err(at_line)?;
            } else if text.is_empty() && line.len() < LINE_START || is_fence(line) {
                source.next_line()?;
            } else if has_header && preamble.header.is_none() {
                reader.notes.comment(source.next_line()?.map_or(&[], |(_, title)| trim(title)));
            } else {
                let length = line.len() - text.len();
                source.consume(length);
                return Ok(preamble);
            }
        }
    }

    fn hash_line(&mut self, line: &[u8], reader: &mut Reader) -> Result<()> {
        if let Some(keys) = strip_prefix_ignoring_case(line, "#CXRLE") {
            if !self.past_opening {
                return self.extended_keys(keys, reader);
            }
            reader.warn("a #CXRLE line that does not open the file was ignored, as in Golly; move it to the top");
            return Ok(());
        }
        self.past_opening = true;
        let is_offset = |rest: &[u8]| words(rest).count() == 2 && words(rest).all(is_integer);
        match line {
            [b'#', b'r', rule @ ..] if is_rule_value(rule) => return reader.rule_line(rule),
            [b'#', b'P' | b'R', rest @ ..] if is_offset(rest) => {}
            _ => comment_line(line, reader),
        }
        Ok(())
    }

    /// Reads `Pos=X,Y` and `Gen=N`, and ignores other keys. Golly too knows them by three letters.
    fn extended_keys(&mut self, mut text: &[u8], reader: &mut Reader) -> Result<()> {
        let mut passed = Vec::new();
        loop {
            text = skip_separators(text);
            let (word, after_word) = split_word(text);
            let malformed = || {
                Error::invalid(format!(
                    "expected Pos=X,Y or Gen=N after #CXRLE, not {}",
                    quoted(word)
                ))
            };
            let is = |key| strip_prefix_ignoring_case(text, key).is_some();
            text = match split_key(text) {
                Some((_, value)) if is("pos") => {
                    let (x, rest) = split_number(value);
                    let rest = trim_start(rest).strip_prefix(b",").ok_or_else(malformed)?;
                    let (y, rest) = split_number(trim_start(rest));
                    let is_whole =
                        !matches!(rest, [b'!'..=b'~', ..]) || skip_separators(rest) != rest;
                    if x.is_empty() || y.is_empty() || !is_whole {
                        return Err(malformed());
                    }
                    self.position = Some(Point { x: big_number(x)?, y: big_number(y)? });
                    rest
                }
                Some((_, value)) if is("gen") => reader.set_generation(value)?,
                Some((_, value)) => split_word(value).1,
                None if text.is_empty() => break,
                None if lacks_its_equals_sign(word, after_word) => return Err(malformed()),
                None => {
                    passed.push(word);
                    after_word
                }
            };
        }
        reader.pass_over(&passed.join(&b' '));
        Ok(())
    }

    /// Where the body's top-left corner goes.
    pub fn corner(&self, reader: &Reader) -> Point {
        let (None, Some(grid)) = (&self.position, reader.rules.own_grid()) else {
            return self.position.clone().unwrap_or_default();
        };
        let fits = |size: u64, side: i64| size > 0 && (side == 0 || size <= side as u64);
        match self.header {
            Some(Header { width, height, .. })
                if fits(width, grid.width) && fits(height, grid.height) =>
            {
                Point::default().minus(&Point::new(width / 2, height / 2))
            }
            _ => Point::new(-(grid.width / 2), -(grid.height / 2)),
        }
    }
}

/// Consumes a line of the header, up to any cells on it.
fn read_header(header: &mut Header, source: &mut Source, reader: &mut Reader) -> Result<()> {
    let number = source.line_number();
    loop {
        let held = source.peek(LINE_START)?;
        let mut lines = held[..held.len().min(LINE_START)].split(|&byte| byte == b'\n');
        let line = lines.next().unwrap_or_default();
        let is_broken =
            |next| line.len() < MAX_WRAPPED && is_broken_in_field(undecorated(line), next);
        if lines.clone().next().is_some_and(is_broken) {
            source.join_lines();
            continue;
        }
        let next = lines.find(|line| !is_blank_or_fence(line) && !trim(line).starts_with(b"#"));
        let body = header
            .read_line(undecorated(line), next.unwrap_or_default(), reader)
            .map_err(|error| error.at_line(number))?;
        if body.is_empty() && line.len() == LINE_START {
            return Err(Error::invalid("the header is too long").at_line(number));
        }
        let length = line.len() - body.len();
        source.consume(length);
        return Ok(());
    }
}

/// Whether this is `Pos 5,5` or `Gen:7`, and not a word such as `generations`.
fn lacks_its_equals_sign(word: &[u8], after_word: &[u8]) -> bool {
    let value = strip_prefix_ignoring_case(word, "pos").or(strip_prefix_ignoring_case(word, "gen"));
    match value {
        Some([]) => !split_number(after_word).0.is_empty(),
        Some([first, ..]) => !first.is_ascii_alphabetic(),
        None => false,
    }
}

/// Keeps a line that starts with `#`, before the body or after it.
pub(super) fn comment_line(line: &[u8], reader: &mut Reader) {
    if XlifeBlock::of(line) == Some(XlifeBlock::Include) {
        reader.warn(
            "an #I line was read as a comment; Xlife's blocks and includes are not supported",
        );
    }
    reader.notes.hash_line(&line[1..]);
}
