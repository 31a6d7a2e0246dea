//! Patterns drawn one row a line: plaintext (`.cells`), dblife, and bare pictures.

mod symbols;

pub(super) use symbols::Symbols;

use super::sniff::is_fence;
use super::source::{Source, trim, trim_start};
use super::{Reader, Saved, lost};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::tree::{RowBuilder, Tree};
use std::io::{self, Read, Write};

/// The most cells, live or dead, that are drawn.
const MAX_AREA: u32 = 1 << 28;

/// Golly reads the rest of a longer line as another row.
const GOLLY_MAX_WIDTH: u64 = 19_999;

pub(super) fn read(source: &mut Source, reader: &mut Reader, symbols: &Symbols) -> Result<Tree> {
    let mut builder = RowBuilder::new(&Point::default());
    let (mut y, mut width, mut height) = (0, 0, 0);
    let (mut first_stray_blank, mut last_inner_comment, mut interruption) = (None, None, None);
    while let Some((number, line)) = source.next_line()? {
        if symbols.is_comment(line) {
            let text = &trim_start(line)[1..];
            if height > 0 && trim_start(text).starts_with(b"Name:") {
                reader.warn_of_second_pattern(number);
                break;
            }
            last_inner_comment = (height > 0).then_some(number);
            reader.notes.labelled_line(text);
        } else if trim(line).is_empty() {
            y += 1;
        } else if !is_fence(line) {
            let row = symbols
                .runs(line, |x, len| reader.build(|store| builder.run(store, x, y, len)))
                .map_err(|error| error.at_line(number))?;
            y += 1;
            (width, height) = (width.max(row.width), y);
            first_stray_blank = first_stray_blank.or(row.has_stray_blank.then_some(number));
            interruption = interruption.or(last_inner_comment);
        }
    }
    if let Some(number) = first_stray_blank {
        reader.warn(format!(
            "blanks among the cells, first on line {number}, were read as dead cells"
        ));
    }
    if let Some(number) = interruption {
        reader.warn(format!("rows go on after the comment on line {number}; if they are a second pattern, both were read as one"));
    }
    if height == 0 {
        reader.warn("the file may be cut short: it has comments but no rows");
    }
    reader.frame = Rect::new(0, 0, width, height);
    reader.build(|store| builder.finish(store))
}

pub(super) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    let bounds = saved.flat_bounds("plaintext")?;
    let (width, height) =
        bounds.as_ref().map(|bounds| (bounds.width(), bounds.height())).unwrap_or_default();
    if &width * &height > MAX_AREA.into() {
        return Err(Error::limit(
            "as plaintext, the pattern would pass the limit of 256 megapixels; save it as RLE or macrocell (.mc), or crop it",
        ));
    }
    saved.check_size("plaintext", &width * height)?;
    // Golly knows the format only by a first line that starts with `!`.
    if saved.notes.name.is_none() && saved.notes.author.is_none() && saved.notes.comments.is_empty()
    {
        writeln!(out, "!")?;
    }
    saved.notes.write(&mut out, ["!Name: ", "!Author: ", "! "])?;
    let Some(bounds) = bounds else {
        writeln!(out, ".")?;
        return Ok(lost(saved, "plaintext", true, false));
    };

    let width = u64::try_from(width).expect("the box is flat");
    let (mut column, mut row) = (0, 0);
    let mut draw =
        |symbol: u8, count: u64| io::copy(&mut io::repeat(symbol).take(count), &mut out).map(drop);
    saved.for_each_run(&bounds, |x, y, len| {
        while row < y {
            draw(b'.', width - column).and_then(|()| draw(b'\n', 1))?;
            (column, row) = (0, row + 1);
        }
        draw(b'.', x - std::mem::replace(&mut column, x + len)).and_then(|()| draw(b'O', len))
    })?;
    draw(b'.', width - column).and_then(|()| draw(b'\n', 1))?;
    let mut warnings = lost(saved, "plaintext", true, bounds.corner() != Point::default());
    if width > GOLLY_MAX_WIDTH {
        warnings.push("Golly breaks plaintext rows of 20,000 cells or more; for Golly, save this pattern as RLE".into());
    }
    Ok(warnings)
}
