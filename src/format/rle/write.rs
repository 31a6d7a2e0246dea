//! Writes RLE as Golly does: a tight box, and lines of at most 70 characters.

use crate::error::Result;
use crate::format::saved::Saved;
use crate::geometry::Point;
use num_traits::{ToPrimitive, Zero};
use std::io::{self, Write};

const LINE_WIDTH: usize = 70;

struct Lines<W> {
    out: W,
    column: usize,
}

impl<W: Write> Lines<W> {
    fn item(&mut self, count: u64, symbol: u8) -> io::Result<()> {
        if count == 0 {
            return Ok(());
        }
        let mut buffer = itoa::Buffer::new();
        let digits = if count == 1 { "" } else { buffer.format(count) };
        if self.column + digits.len() + 1 > LINE_WIDTH {
            self.out.write_all(b"\n")?;
            self.column = 0;
        }
        self.column += digits.len() + 1;
        self.out.write_all(digits.as_bytes())?;
        self.out.write_all(&[symbol])
    }
}

pub(in crate::format) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    let bounds = saved.flat_bounds("RLE")?;
    let corner = bounds.as_ref().map(|bounds| bounds.corner()).unwrap_or_default();
    // On a grid, a body without a position is centred.
    if corner != Point::default() || !saved.generation.is_zero() || saved.rule.grid().is_some() {
        let generation = if saved.generation.is_zero() {
            String::new()
        } else {
            format!(" Gen={}", saved.generation)
        };
        writeln!(out, "#CXRLE Pos={},{}{generation}", corner.x, corner.y)?;
    }
    saved.write_hash_lines(&mut out)?;
    let (width, height) =
        bounds.as_ref().map(|bounds| (bounds.width(), bounds.height())).unwrap_or_default();
    writeln!(out, "x = {width}, y = {height}, rule = {}", saved.rule)?;

    let (mut lines, mut at) = (Lines { out, column: 0 }, (0, 0));
    if let Some(bounds) = &bounds {
        saved.for_each_run(bounds, |x, y, len| {
            lines.item(y - at.1, b'$')?;
            lines.item(if y == at.1 { x - at.0 } else { x }, b'b')?;
            at = (x + len, y);
            lines.item(len, b'o')
        })?;
    }
    lines.item(1, b'!')?;
    writeln!(lines.out)?;

    let mut edges = bounds
        .iter()
        .flat_map(|bounds| [bounds.min_x(), bounds.min_y(), bounds.max_x(), bounds.max_y()]);
    let too_far = edges.any(|edge| edge.to_i32().is_none()) || width.max(height).to_i32().is_none();
    let warning = "Golly reads RLE positions of only 32 bits and will misplace this pattern; for Golly, save it as macrocell (.mc)";
    Ok(too_far.then(|| warning.into()).into_iter().collect())
}
