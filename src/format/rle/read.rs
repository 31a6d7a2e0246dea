//! Reads an RLE file from end to end, and holds its body against its header.

use super::body::{self, Body};
use super::header::Header;
use super::preamble::{Preamble, comment_line};
use crate::error::{Error, Result};
use crate::format::reader::Reader;
use crate::format::source::Source;
use crate::format::text::{has_only, is_fence, trim, without_closing_tag};
use crate::geometry::Rect;
use crate::tree::Tree;

const UNCLOSED: &str = "the file may be cut short: it has no `!`";

pub(in crate::format) fn read(
    source: &mut Source,
    reader: &mut Reader,
    has_header: bool,
) -> Result<Tree> {
    let preamble = Preamble::read(source, reader, has_header)?;
    let corner = preamble.corner(reader);
    reader.expect_states(false)?;
    let body = body::read(source, reader, &corner)?;
    let from_corner =
        |width: u64, height: u64| Rect::new(corner.x.clone(), corner.y.clone(), width, height);
    let stated = preamble.header.and_then(|header| from_corner(header.width, header.height));
    reader.frame = stated.or_else(|| from_corner(body.width, body.height));
    match &preamble.header {
        Some(header) => compare(header, &body, reader)?,
        None if !body.is_closed => reader.warn(UNCLOSED),
        None => {}
    }
    read_trailer(source, reader)?;
    Ok(body.tree)
}

fn compare(header: &Header, body: &Body, reader: &mut Reader) -> Result<()> {
    let Header { width, height, .. } = *header;
    let is_larger = body.width > width || body.height > height;
    if header.touches_body && body.height != height {
        return Err(Error::invalid(
            "the header's size runs into the cells; put back the line end between them",
        ));
    }
    if body.is_closed {
        if is_larger && width > 0 && height > 0 {
            reader.warn("the pattern is larger than its header says; stray text may have been read as cells");
        }
    } else if body.width == 0 && (header.has_words || width > 0 && height == 0) {
        return Err(Error::invalid(
            "there is half an RLE header and no cells; the file is cut short, or is not a pattern",
        ));
    } else if body.height < height {
        reader.warn(format!(
            "the file looks cut short: it has no `!`, and {} of the {height} rows in its header",
            body.height
        ));
    } else if is_larger {
        reader.warn("the file has no `!` and is larger than its header says; text after the cells may have been read as cells");
    } else if body.width < width || body.ends_in_count {
        reader.warn(UNCLOSED);
    }
    Ok(())
}

/// Keeps what follows the body as comments, up to any rule file that the pattern may need.
fn read_trailer(source: &mut Source, reader: &mut Reader) -> Result<()> {
    let mut is_defined = false;
    while let Some((number, line)) = source.next_line()? {
        if reader.rules.may_be_embedded() && reader.embedded.takes(line) {
            // The text above a definition may have blocks of code, but below it one ends the paste.
            if is_fence(line) && is_defined {
                break;
            }
            is_defined |= matches!(trim(line), b"@TABLE" | b"@TREE");
            reader.embedded.add_line(number, without_closing_tag(line))?;
            continue;
        }
        if reader.meets_second_pattern(number, line) {
            break;
        }
        match trim(line) {
            text @ [b'#', ..] => comment_line(text, reader),
            text if has_only(text, b"\0`\"") || is_fence(text) => {}
            text => {
                if text.ends_with(b"!") && text.contains(&b'$') && !text.contains(&b' ') {
                    reader.warn("what looks like more cells stands after the `!`, and was read as a comment");
                }
                reader.notes.comment(text);
            }
        }
    }
    Ok(())
}
