//! Animated GIF, in which each frame holds only what changed.

use super::bitmap::each_indexed_line;
use super::frame::Source;
use super::indexed::Indexed;
use super::page::Page;
use crate::error::{Error, Result};
use std::io::{self, Write};
use std::ops::Range;
use std::time::Duration;

/// Viewers show anything quicker than this many hundredths of a second slowly instead.
const MIN_DELAY: u16 = 2;

/// The format's smallest size for the number of a colour.
const MIN_CODE_BITS: u8 = 2;

pub struct Gif<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    size: (u16, u16),
    delay: u16,
    indexed: Indexed,
    /// The pixels that a viewer shows after the last frame. There are none before the first.
    shown: Vec<u8>,
}

impl<'a> Gif<'a> {
    /// The bytes for each pixel: in two frames, and compressed.
    pub const PIXEL_BYTES: u64 = 3;

    pub fn size((width, height): (u32, u32)) -> Result<(u16, u16)> {
        (width.try_into().ok().zip(height.try_into().ok()))
            .ok_or_else(|| Error::limit("a GIF is at most 65,535 pixels a side"))
    }

    pub fn new(
        out: &'a mut dyn Write,
        size: (u32, u32),
        delay: Duration,
        indexed: Indexed,
    ) -> Result<Self> {
        let size = Self::size(size)?;
        let mut encoder = gif::Encoder::new(out, size.0, size.1, indexed.table.as_flattened())
            .map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        let delay = u16::try_from((delay.as_millis() + 5) / 10).unwrap_or(u16::MAX);
        Ok(Self { encoder, size, delay: delay.max(MIN_DELAY), indexed, shown: Vec::new() })
    }

    pub fn add(&mut self, page: &Page, source: &mut Source) -> Result<()> {
        let (width, height) = (usize::from(self.size.0), usize::from(self.size.1));
        let mut pixels = Vec::with_capacity(width * height);
        each_indexed_line(page, source, &mut self.indexed, &mut pixels)?;
        let change = Change::between(&self.shown, &pixels, width);
        // Transparency saves most where little changes, but in a boiling soup it is one more colour.
        let (mut buffer, mut transparent) = (change.compressed(None)?, None);
        if let Some(spare) = change.spare_number(self.indexed.table.len()) {
            let sparse = change.compressed(Some(spare))?;
            if sparse.len() < buffer.len() {
                (buffer, transparent) = (sparse, Some(spare));
            }
        }
        let frame = gif::Frame {
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent,
            left: change.columns.start as u16,
            top: change.rows.start as u16,
            width: change.columns.len() as u16,
            height: change.rows.len() as u16,
            buffer: buffer.into(),
            ..gif::Frame::default()
        };
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)?;
        self.shown = pixels;
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(gif_error)
    }
}

/// The smallest rectangle outside which two frames are the same.
struct Change<'a> {
    /// Empty for the first frame.
    old: &'a [u8],
    new: &'a [u8],
    width: usize,
    columns: Range<usize>,
    rows: Range<usize>,
}

impl<'a> Change<'a> {
    fn between(old: &'a [u8], new: &'a [u8], width: usize) -> Self {
        if old.is_empty() {
            return Self { old, new, width, columns: 0..width, rows: 0..new.len() / width };
        }
        let lines = old.chunks(width).zip(new.chunks(width)).enumerate();
        let changed = lines.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
            let differs = |&x: &usize| old[x] != new[x];
            Some(((0..width).find(differs)?..(0..width).rfind(differs)? + 1, y..y + 1))
        });
        let union = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let bounds = changed.reduce(|all, line| (union(all.0, line.0), union(all.1, line.1)));
        // A frame that changes nothing still takes its time, and needs a pixel to do so.
        let (columns, rows) = bounds.unwrap_or((0..1, 0..1));
        Self { old, new, width, columns, rows }
    }

    /// The rows of the rectangle in `pixels`.
    fn lines(&self, pixels: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        let lines = pixels.chunks(self.width).skip(self.rows.start).take(self.rows.len());
        lines.map(|line| &line[self.columns.clone()])
    }

    /// A number among the table's `colours` that no changed pixel has, and so can mean "as before".
    fn spare_number(&self, colours: usize) -> Option<u8> {
        if self.old.is_empty() {
            return None;
        }
        let mut is_used = [false; 256];
        for (old, new) in self.lines(self.old).zip(self.lines(self.new)) {
            let changed = old.iter().zip(new).filter(|(old, new)| old != new);
            changed.for_each(|(_, &new)| is_used[usize::from(new)] = true);
        }
        is_used[..colours].iter().position(|is_used| !is_used).map(|number| number as u8)
    }

    /// The rectangle as a GIF holds it, with `transparent` for each pixel that stays.
    fn compressed(&self, transparent: Option<u8>) -> io::Result<Vec<u8>> {
        let highest = self.lines(self.new).filter_map(|line| line.iter().copied().max()).max();
        let highest = highest.max(transparent).unwrap_or(0);
        let bits = ((u8::BITS - highest.leading_zeros()) as u8).max(MIN_CODE_BITS);
        let mut bytes = vec![bits];
        let mut encoder = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, bits);
        let mut stream = encoder.into_stream(&mut bytes);
        let (mut old_lines, mut line) = (self.lines(self.old), Vec::new());
        for new in self.lines(self.new) {
            line.clear();
            match transparent.zip(old_lines.next()) {
                Some((transparent, old)) => line.extend(
                    old.iter()
                        .zip(new)
                        .map(|(&old, &new)| if old == new { transparent } else { new }),
                ),
                None => line.extend(new),
            }
            stream.encode(&line[..]).status?;
        }
        stream.encode_all(io::empty()).status?;
        Ok(bytes)
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        error => io::Error::other(error).into(),
    }
}
