//! PNG and GIF.

use super::frame::{Frame, Source};
use super::palette::{self, GRID, OUTSIDE};
use crate::error::{Error, Result};
use std::io::{self, Write};
use std::time::Duration;

/// With smaller cells, a grid would be most of the picture.
pub const MIN_GRID_PIXELS: u32 = 5;

/// Viewers show anything quicker than this many hundredths of a second slowly instead.
const MIN_GIF_DELAY: u16 = 2;

/// Hands each row of pixels to `take`, as numbers in the palette.
fn each_line(
    frame: &Frame,
    source: &mut Source,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (pixels, has_grid) = (frame.dot_pixels, frame.dot_pixels >= MIN_GRID_PIXELS);
    let (columns, rows) = frame.inside();
    let shown_columns = frame.cut.0 as usize..(frame.cut.0 + frame.size.0) as usize;
    let shown_rows = frame.cut.1..frame.cut.1 + frame.size.1;
    let mut line = Vec::new();
    frame.each_row(source, |row, shares| {
        line.clear();
        for (column, &share) in (0..).zip(shares) {
            let is_inside = rows.contains(&row) && columns.contains(&column);
            let colour = if is_inside { palette::shade(share, frame.zoom) } else { OUTSIDE };
            line.extend(std::iter::repeat_n(colour, pixels as usize - 1));
            line.push(if has_grid && is_inside { GRID } else { colour });
        }
        for y in (row * pixels..(row + 1) * pixels).filter(|y| shown_rows.contains(y)) {
            if has_grid && y % pixels == pixels - 1 {
                line.iter_mut().filter(|pixel| **pixel != OUTSIDE).for_each(|pixel| *pixel = GRID);
            }
            take(&line[shown_columns.clone()])?;
        }
        Ok(())
    })
}

pub fn write_png(out: &mut dyn Write, frame: &Frame, source: &mut Source) -> Result<()> {
    let mut encoder = png::Encoder::new(out, frame.size.0, frame.size.1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette::table());
    // Differences between numbers in a palette mean nothing, and compress worse.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(png_error)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(png_error)?;
    each_line(frame, source, |line| Ok(stream.write_all(line)?))?;
    stream.finish().map_err(png_error)?;
    writer.finish().map_err(png_error)
}

pub struct Gif<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    size: (u16, u16),
    delay: u16,
}

impl<'a> Gif<'a> {
    pub fn size((width, height): (u32, u32)) -> Result<(u16, u16)> {
        (width.try_into().ok().zip(height.try_into().ok()))
            .ok_or_else(|| Error::limit("a GIF is at most 65,535 pixels a side"))
    }

    pub fn new(out: &'a mut dyn Write, size: (u32, u32), delay: Duration) -> Result<Self> {
        let size = Self::size(size)?;
        let mut encoder =
            gif::Encoder::new(out, size.0, size.1, &palette::table()).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        let delay = u16::try_from((delay.as_millis() + 5) / 10).unwrap_or(u16::MAX);
        Ok(Self { encoder, size, delay: delay.max(MIN_GIF_DELAY) })
    }

    pub fn add(&mut self, frame: &Frame, source: &mut Source) -> Result<()> {
        let (width, height) = self.size;
        let mut pixels = Vec::with_capacity(usize::from(width) * usize::from(height));
        each_line(frame, source, |line| Ok(pixels.write_all(line)?))?;
        let image = gif::Frame::from_indexed_pixels(width, height, pixels, None);
        self.encoder.write_frame(&gif::Frame { delay: self.delay, ..image }).map_err(gif_error)
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_error)
    }
}

fn png_error(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}
