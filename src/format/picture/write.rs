//! Writes plaintext.

use crate::error::{Error, Result};
use crate::format::saved::Saved;
use crate::geometry::Point;
use std::io::{self, Read, Write};

/// The most cells, live or dead, that are drawn.
const MAX_AREA: u32 = 1 << 28;

/// Golly reads the rest of a longer line as another row.
const GOLLY_MAX_WIDTH: u64 = 19_999;

pub(in crate::format) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    saved.check_two_states("plaintext")?;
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
        return Ok(saved.lost("plaintext", true, false));
    };

    let width = u64::try_from(width).expect("the box is flat");
    let (mut column, mut row) = (0, 0);
    let mut draw =
        |symbol: u8, count: u64| io::copy(&mut io::repeat(symbol).take(count), &mut out).map(drop);
    saved.for_each_run(&bounds, |x, y, len, _| {
        while row < y {
            draw(b'.', width - column).and_then(|()| draw(b'\n', 1))?;
            (column, row) = (0, row + 1);
        }
        draw(b'.', x - std::mem::replace(&mut column, x + len)).and_then(|()| draw(b'O', len))
    })?;
    draw(b'.', width - column).and_then(|()| draw(b'\n', 1))?;
    let mut warnings = saved.lost("plaintext", true, bounds.corner() != Point::default());
    if width > GOLLY_MAX_WIDTH {
        warnings.push("Golly breaks plaintext rows of 20,000 cells or more; for Golly, save this pattern as RLE".into());
    }
    Ok(warnings)
}
