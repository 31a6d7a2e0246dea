//! Run-length encoding, with Golly's `#CXRLE` line for position and generation.

mod body;
mod header;
mod write;

pub(super) use header::is_header;
pub(super) use write::write;

use super::reader::{Reader, big_number, words};
use super::sniff::{is_fence, undecorated};
use super::source::{Source, strip_prefix_ignoring_case, trim};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Point, Rect};
use crate::tree::Tree;
use header::Header;

/// Enough of a line to tell what it is.
const LINE_START: usize = 1 << 16;

/// What stands before the body.
#[derive(Default)]
struct Preamble {
    header: Option<Header>,
    position: Option<Point>,
    /// Golly obeys `#CXRLE` lines only before all others.
    past_opening: bool,
}

impl Preamble {
    fn read(source: &mut Source, reader: &mut Reader, has_header: bool) -> Result<Self> {
        let mut preamble = Self::default();
        loop {
            let number = source.line_number();
            let Some(line) = source.peek_line(0, LINE_START)? else { return Ok(preamble) };
            let text = undecorated(line);
            if preamble.header.is_none() && is_header(text) {
                let (header, body) =
                    Header::parse(text, reader).map_err(|error| error.at_line(number))?;
                let length = line.len() - body.len();
                (preamble.header, preamble.past_opening) = (Some(header), true);
                source.consume(length);
            } else if text.starts_with(b"#") {
                let (_, line) = source.next_line()?.expect("it was peeked");
                preamble
                    .hash_line(trim(undecorated(line)), reader)
                    .map_err(|error| error.at_line(number))?;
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
        let is_offset = |rest: &[u8]| {
            words(rest).count() == 2 && words(rest).all(|word| big_number(word).is_ok())
        };
        if let Some(keys) = strip_prefix_ignoring_case(line, "#CXRLE") {
            if !self.past_opening {
                return words(keys).try_for_each(|word| self.extended_key(word, reader));
            }
            reader.warn("a #CXRLE line that does not open the file was ignored, as in Golly; move it to the top");
            return Ok(());
        }
        self.past_opening = true;
        match line {
            [b'#', b'r', b' ' | b'\t', rule @ ..] => return reader.set_rule(rule),
            [b'#', b'P' | b'R', rest @ ..] if is_offset(rest) => {}
            _ => reader.notes.hash_line(&line[1..]),
        }
        Ok(())
    }

    fn extended_key(&mut self, word: &[u8], reader: &mut Reader) -> Result<()> {
        let malformed = || {
            Error::invalid(format!("expected Pos=X,Y or Gen=N after #CXRLE, not {}", quoted(word)))
        };
        if let Some(position) = strip_prefix_ignoring_case(word, "pos=") {
            let comma = position.iter().position(|&byte| byte == b',');
            let comma =
                comma.filter(|&at| at > 0 && at + 1 < position.len()).ok_or_else(malformed)?;
            self.position = Some(Point {
                x: big_number(&position[..comma])?,
                y: big_number(&position[comma + 1..])?,
            });
            return Ok(());
        }
        reader.set_generation(strip_prefix_ignoring_case(word, "gen=").ok_or_else(malformed)?)
    }

    /// Where the body's top-left corner goes.
    fn corner(&self, reader: &Reader) -> Point {
        let (None, Some(grid)) = (&self.position, reader.rule.grid()) else {
            return self.position.clone().unwrap_or_default();
        };
        let fits = |size: i64, side: i64| size > 0 && (side == 0 || size <= side);
        match self.header {
            Some(Header { width, height })
                if fits(width, grid.width) && fits(height, grid.height) =>
            {
                Point::new(-(width / 2), -(height / 2))
            }
            _ => Point::new(-(grid.width / 2), -(grid.height / 2)),
        }
    }
}

pub(super) fn read(source: &mut Source, reader: &mut Reader, has_header: bool) -> Result<Tree> {
    let preamble = Preamble::read(source, reader, has_header)?;
    let corner = preamble.corner(reader);
    let body = body::read(source, reader, &corner)?;
    let stated = preamble.header.and_then(|Header { width, height }| {
        Rect::new(corner.x.clone(), corner.y.clone(), width, height)
    });
    reader.frame = stated.or_else(|| Rect::new(corner.x, corner.y, body.width, body.height));
    match preamble.header {
        Some(Header { width: width @ 1.., height: height @ 1.. })
            if body.is_closed && (body.width > width as u64 || body.height > height as u64) =>
        {
            reader.warn("the pattern is larger than its header says; stray text may have been read as cells");
        }
        _ if body.is_closed => {}
        Some(Header { height, .. }) if body.height < height as u64 => {
            reader.warn(format!("the file looks cut short: it has no `!`, and {} of the {height} rows in its header", body.height));
        }
        Some(Header { width, height }) if body.width == 0 && (width == 0) != (height == 0) => {
            return Err(Error::invalid(
                "there is half an RLE header and no cells; the file is cut short, or is not a pattern",
            ));
        }
        Some(Header { width, height })
            if body.width > width as u64 || body.height > height as u64 =>
        {
            reader.warn("the file has no `!` and is larger than its header says; text after the cells may have been read as cells");
        }
        Some(Header { width, .. }) if body.width == width as u64 && !body.ends_in_count => {}
        _ => reader.warn("the file may be cut short: it has no `!`"),
    }
    while let Some((number, line)) = source.next_line()? {
        if reader.meets_second_pattern(number, line) {
            break;
        }
        match trim(line) {
            [b'#', rest @ ..] => reader.notes.hash_line(rest),
            text if text.iter().all(|byte| b"\0`\"".contains(byte)) || is_fence(text) => {}
            text => {
                if text.ends_with(b"!") && text.contains(&b'$') && !text.contains(&b' ') {
                    reader.warn("what looks like more cells stands after the `!`, and was read as a comment");
                }
                reader.notes.comment(text);
            }
        }
    }
    Ok(body.tree)
}
