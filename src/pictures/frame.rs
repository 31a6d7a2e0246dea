//! Which dots a picture shows, and how large.

use crate::error::Result;
use crate::geometry::{FIRST_ROW, Rect};
use crate::render::{Dots, Tint};
use crate::rule::Rule;
use crate::universe::Universe;
use num_bigint::{BigInt, BigUint};
use std::ops::Range;

/// On a board with a longer side, the pattern is of more interest than the board.
const MAX_BOARD_SIDE: u32 = 1024;

/// Rows are drawn about this many dots at a time, so that a large picture takes little memory.
const BAND_DOTS: u32 = 1 << 16;

/// The cells of the rule's grid, if pictures show it whole: up to 1,024 cells a side.
pub fn small_board(rule: &Rule) -> Option<Rect> {
    rule.grid_area().filter(|board| board.longer_side() <= MAX_BOARD_SIDE.into())
}

pub type Advance<'a> = dyn FnMut(&mut Universe, BigUint) -> Result<()> + 'a;

/// The universe that is drawn, and the caller's way to move it on or to stop.
pub struct Source<'a> {
    pub universe: &'a mut Universe,
    pub advance: &'a mut Advance<'a>,
}

/// The cells that a picture must hold.
pub struct Subject {
    pub cells: Rect,
    /// A crop or a board has edges of its own, and gets no margin.
    pub has_edges: bool,
}

impl Subject {
    /// The cells in `bounds`, or the origin for an empty pattern.
    pub fn around(bounds: Option<Rect>) -> Self {
        Self { cells: bounds.unwrap_or_else(|| rect(0, 0, (1, 1))), has_edges: false }
    }
}

/// The room that a picture has, in pixels.
#[derive(Clone, Copy)]
pub enum Room {
    Exactly((u32, u32)),
    AtMost { size: (u32, u32), cell_pixels: u32 },
}

#[derive(Clone)]
pub struct Frame {
    /// A dot is 2^zoom cells a side.
    pub zoom: u32,
    /// A dot is this many pixels a side.
    pub dot_pixels: u32,
    /// The size in pixels.
    pub size: (u32, u32),
    /// The pixels of the first column and row of dots that are cut off.
    pub cut: (u32, u32),
    dots: Rect,
    /// The dots of the crop or the board.
    edges: Option<Rect>,
}

impl Frame {
    /// The closest view that holds all of `subject`, centred.
    pub fn fit(subject: &Subject, room: Room) -> Self {
        let (most, max_pixels) = match room {
            Room::Exactly(size) => (size, u32::MAX),
            Room::AtMost { size, cell_pixels } => (size, cell_pixels),
        };
        let zoom = subject.cells.zoom_to_fit(most);
        let held = subject.cells.to_dots(zoom);
        let (across, down) = sides(&held);
        let margin = if subject.has_edges { 0 } else { (across.max(down) / 40).max(2) };
        let wanted = (across + 2 * margin, down + 2 * margin);
        let dot_pixels = match zoom {
            0 => (most.0 / wanted.0).min(most.1 / wanted.1).clamp(1, max_pixels),
            _ => 1,
        };
        let size = match room {
            Room::Exactly(size) => size,
            _ => (most.0.min(wanted.0 * dot_pixels), most.1.min(wanted.1 * dot_pixels)),
        };
        let centred = |first: &BigInt, dots: u32, pixels: u32| {
            let before = pixels.saturating_sub(dots * dot_pixels) / 2;
            let cut = before.next_multiple_of(dot_pixels) - before;
            (first - before.div_ceil(dot_pixels), (cut + pixels).div_ceil(dot_pixels), cut)
        };
        let (x, columns, cut_x) = centred(held.min_x(), across, size.0);
        let (y, rows, cut_y) = centred(held.min_y(), down, size.1);
        let (dots, edges) = (rect(x, y, (columns, rows)), subject.has_edges.then_some(held));
        Self { zoom, dot_pixels, size, cut: (cut_x, cut_y), dots, edges }
    }

    /// A pixel for each dot and no margin, as text wants.
    pub fn tight(cells: Rect, size: (u32, u32)) -> Self {
        let subject = Subject { cells, has_edges: true };
        Self::fit(&subject, Room::AtMost { size, cell_pixels: 1 })
    }

    /// The same frame, this many cells further on.
    pub fn moved(&self, x: &BigInt, y: &BigInt) -> Self {
        let moved = |dots: &Rect| dots.translated(x >> self.zoom, y >> self.zoom);
        let edges = self.edges.as_ref().map(moved);
        Self { dots: moved(&self.dots), edges, ..*self }
    }

    /// The frame along x, and along y.
    pub fn spans(&self) -> [Span; 2] {
        let Self { zoom, dot_pixels, .. } = *self;
        let span = |first_cell, cut, pixels| Span { first_cell, zoom, dot_pixels, cut, pixels };
        [
            span(self.dots.min_x() << zoom, self.cut.0, self.size.0),
            span(((self.dots.min_y() - FIRST_ROW) << zoom) + FIRST_ROW, self.cut.1, self.size.1),
        ]
    }

    /// The columns and the rows of dots that lie within the edges.
    pub fn inside(&self) -> (Range<u32>, Range<u32>) {
        let edges = self.edges.as_ref().unwrap_or(&self.dots);
        let span = |start: BigInt, length: u32| {
            let start = u32::try_from(start).unwrap_or(0);
            start..start + length
        };
        let (across, down) = sides(edges);
        (
            span(edges.min_x() - self.dots.min_x(), across),
            span(edges.min_y() - self.dots.min_y(), down),
        )
    }

    /// Hands each row of dots to `take`: its number, its shares, and its tints if the rule has colours.
    pub fn each_row(
        &self,
        source: &mut Source,
        mut take: impl FnMut(u32, &[f32], &[Tint]) -> Result<()>,
    ) -> Result<()> {
        let (columns, rows) = sides(&self.dots);
        let band_rows = (BAND_DOTS / columns).max(1);
        for top in (0..rows).step_by(band_rows as usize) {
            let size = (columns, band_rows.min(rows - top));
            let band = rect(self.dots.min_x().clone(), self.dots.min_y() + top, size);
            (source.advance)(source.universe, BigUint::ZERO)?;
            let Dots { shares, tints } = source.universe.draw_in_colour(&band, self.zoom)?;
            let mut tints = tints.chunks(columns as usize);
            for (y, shares) in (top..).zip(shares.chunks(columns as usize)) {
                take(y, shares, tints.next().unwrap_or_default())?;
            }
        }
        Ok(())
    }
}

/// Where cells lie along one side of a frame.
pub struct Span {
    /// The first cell of the first dot.
    pub first_cell: BigInt,
    zoom: u32,
    dot_pixels: u32,
    cut: u32,
    pixels: u32,
}

impl Span {
    /// The last cell of the last dot.
    pub fn last_cell(&self) -> BigInt {
        let dots = (self.cut + self.pixels).div_ceil(self.dot_pixels);
        &self.first_cell + (BigInt::from(dots) << self.zoom) - 1
    }

    /// The whole cells in a length of `pixels`.
    pub fn cells_in(&self, pixels: u32) -> BigInt {
        BigInt::from(pixels / self.dot_pixels) << self.zoom
    }

    /// The length of so many cells, to the nearest pixel.
    pub fn pixels_in(&self, cells: &BigInt) -> u32 {
        let halves = (cells * self.dot_pixels * 2u8) >> self.zoom;
        u32::try_from((halves + 1u8) / 2u8).unwrap_or(u32::MAX)
    }

    /// The pixel in the middle of a cell's dot, if the frame shows it.
    pub fn pixel_of(&self, cell: &BigInt) -> Option<u32> {
        let start = ((cell - &self.first_cell) >> self.zoom) * self.dot_pixels;
        let pixel = u32::try_from(start + (self.dot_pixels - 1) / 2 - self.cut);
        pixel.ok().filter(|&pixel| pixel < self.pixels)
    }
}

fn rect(x: impl Into<BigInt>, y: impl Into<BigInt>, (width, height): (u32, u32)) -> Rect {
    Rect::new(x, y, width.max(1), height.max(1)).expect("both sides are positive")
}

/// The width and height of a rectangle of dots, which is never as large as the cap.
fn sides(dots: &Rect) -> (u32, u32) {
    let capped = |side: BigUint| u32::try_from(side).unwrap_or(u32::MAX).min(1 << 30);
    (capped(dots.width()), capped(dots.height()))
}
