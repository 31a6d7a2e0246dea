//! Rows of pixels, and PNG.

use super::colours::{Colours, ink};
use super::frame::{Frame, Source};
use super::indexed::Indexed;
use super::marks::{INK_LEVELS, Raster};
use super::page::Page;
use crate::error::{Error, Result};
use crate::render::Tint;
use std::io::{self, Write};

/// With smaller cells, a grid would be most of the picture.
pub const MIN_GRID_PIXELS: u32 = 5;

/// Hands each row of pixels to `take`. `paint` gives the pixel for a dot's share and tint.
fn each_line<P: Copy>(
    page: &Page,
    source: &mut Source,
    (plain, ink): ([P; 2], [P; INK_LEVELS]),
    paint: impl FnMut(f32, Tint) -> P,
    mut take: impl FnMut(&[P]) -> Result<()>,
) -> Result<()> {
    if !page.margins.guides.any() {
        return each_line_of_cells(&page.frame, source, plain, paint, take);
    }
    let (raster, margins) = (Raster::new(&page.marks()), page.margins);
    let (mut line, mut y) = (vec![ink[0]; page.size().0 as usize], 0);
    let mut take_with_margins = |cells: &[P]| {
        line.fill(ink[0]);
        line[margins.left as usize..][..cells.len()].copy_from_slice(cells);
        raster.paint(y, &mut line, &ink);
        y += 1;
        take(&line)
    };
    (0..margins.top).try_for_each(|_| take_with_margins(&[]))?;
    each_line_of_cells(&page.frame, source, plain, paint, &mut take_with_margins)?;
    (0..margins.bottom).try_for_each(|_| take_with_margins(&[]))
}

/// [`each_line`], for the frame alone.
fn each_line_of_cells<P: Copy>(
    frame: &Frame,
    source: &mut Source,
    [grid, outside]: [P; 2],
    mut paint: impl FnMut(f32, Tint) -> P,
    mut take: impl FnMut(&[P]) -> Result<()>,
) -> Result<()> {
    let (pixels, has_grid) = (frame.dot_pixels, frame.dot_pixels >= MIN_GRID_PIXELS);
    let (columns, rows) = frame.inside();
    let shown_columns = frame.cut.0 as usize..(frame.cut.0 + frame.size.0) as usize;
    let shown_rows = frame.cut.1..frame.cut.1 + frame.size.1;
    let mut line = Vec::new();
    frame.each_row(source, |row, shares, tints| {
        line.clear();
        for (column, &share) in (0..).zip(shares) {
            let is_inside = rows.contains(&row) && columns.contains(&column);
            let tint = tints.get(column as usize).copied().unwrap_or_default();
            let colour = if is_inside { paint(share, tint) } else { outside };
            line.extend(std::iter::repeat_n(colour, pixels as usize - 1));
            line.push(if has_grid && is_inside { grid } else { colour });
        }
        for y in (row * pixels..(row + 1) * pixels).filter(|y| shown_rows.contains(y)) {
            if has_grid && y % pixels == pixels - 1 && rows.contains(&row) {
                let dots = line.chunks_mut(pixels as usize).skip(columns.start as usize);
                dots.take(columns.len()).for_each(|dot| dot.fill(grid));
            }
            take(&line[shown_columns.clone()])?;
        }
        Ok(())
    })
}

/// [`each_line`], as numbers in a table.
pub fn each_indexed_line(
    page: &Page,
    source: &mut Source,
    indexed: &mut Indexed,
    out: &mut impl Write,
) -> Result<()> {
    let fixed = ([indexed.grid, indexed.outside], indexed.ink);
    let paint = |share, tint| indexed.number(share, tint);
    each_line(page, source, fixed, paint, |line| Ok(out.write_all(line)?))
}

pub fn write_png(out: &mut dyn Write, page: &Page, source: &mut Source) -> Result<()> {
    let (rule, zoom, (width, height)) = (source.universe.rule(), page.frame.zoom, page.size());
    // Zoomed out, a rule's colours mix into more than a table holds.
    let mixed = Colours::of(rule, zoom, page.theme).filter(|_| zoom > 0);
    let mut indexed = Indexed::new(rule, page);
    let mut encoder = png::Encoder::new(out, width, height);
    if mixed.is_some() {
        encoder.set_color(png::ColorType::Rgb);
    } else {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(indexed.table.concat());
    }
    // Differences between numbers in a palette mean nothing, and compress worse.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(png_error)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(png_error)?;
    match mixed {
        Some(colours) => each_line(
            page,
            source,
            ([colours.grid(), colours.outside()], ink(colours.background())),
            |share, tint| colours.dot(share, tint),
            |line| Ok(stream.write_all(line.as_flattened())?),
        ),
        None => each_indexed_line(page, source, &mut indexed, &mut stream),
    }?;
    stream.finish().map_err(png_error)?;
    writer.finish().map_err(png_error)
}

fn png_error(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}
