//! Rectangles of the field, and cells as runs of bits.

use crate::bits::set_bits;
use crate::geometry::Cell;
use crate::kernel::field::{COLUMNS, SIDE};
use std::ops::RangeInclusive;

/// The cells from `min` to `max`, which need not be on the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub min: Cell,
    pub max: Cell,
}

impl Area {
    /// It adds nothing to a union.
    pub const NONE: Self = Self { min: (i64::MAX, i64::MAX), max: (i64::MIN, i64::MIN) };

    /// The cells that are at least `rim` columns' widths in from each edge of the field.
    pub const fn inside(rim: usize) -> Self {
        let (first, last) = ((rim * SIDE) as i64, ((COLUMNS - rim) * SIDE - 1) as i64);
        Self { min: (first, first), max: (last, last) }
    }

    pub fn of_cell(cell: Cell) -> Self {
        Self { min: cell, max: cell }
    }

    pub fn around(cells: impl Iterator<Item = Cell>) -> Self {
        cells.map(Self::of_cell).fold(Self::NONE, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    pub fn moved(self, (dx, dy): Cell) -> Self {
        Self { min: (self.min.0 + dx, self.min.1 + dy), max: (self.max.0 + dx, self.max.1 + dy) }
    }

    pub fn grown(self, by: i64) -> Self {
        Self { min: (self.min.0 - by, self.min.1 - by), max: (self.max.0 + by, self.max.1 + by) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn longer_side(self) -> i64 {
        (self.max.0 - self.min.0).max(self.max.1 - self.min.1) + 1
    }

    /// How far this is past `other` to the east, west, south and north. All are below 1 if they overlap.
    pub fn leads(self, other: Self) -> [i64; 4] {
        [
            self.min.0 - other.max.0,
            other.min.0 - self.max.0,
            self.min.1 - other.max.1,
            other.min.1 - self.max.1,
        ]
    }

    /// Whether it is more than `margin` past `other` on some side, and stays so if it moves by (`dx`, `dy`).
    pub fn recedes_from(self, other: Self, margin: i64, (dx, dy): Cell) -> bool {
        let [east, west, south, north] = self.leads(other).map(|lead| lead > margin);
        east && dx >= 0 || west && dx <= 0 || south && dy >= 0 || north && dy <= 0
    }

    /// Those of its rows that are on the field, or else the nearest.
    pub fn rows(self) -> RangeInclusive<usize> {
        on_field(self.min.1)..=on_field(self.max.1)
    }

    /// The same for the columns of tiles, each with its cells in that column.
    pub fn columns(self) -> impl Iterator<Item = (usize, u32)> {
        let (left, right) = (on_field(self.min.0), on_field(self.max.0));
        (left / SIDE..right / SIDE + 1).map(move |column| {
            let (first, last) = (left.saturating_sub(column * SIDE), right - column * SIDE);
            (column, (2 << last.min(SIDE - 1)) - (1 << first))
        })
    }
}

fn on_field(coordinate: i64) -> usize {
    coordinate.clamp(0, (COLUMNS * SIDE - 1) as i64) as usize
}

/// Some cells of one row of one tile.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub column: usize,
    pub y: usize,
    /// Bit 0 is the tile's leftmost.
    pub cells: u32,
}

impl Strip {
    pub fn each_cell(self) -> impl Iterator<Item = Cell> {
        set_bits(self.cells.into())
            .map(move |x| ((self.column * SIDE) as i64 + i64::from(x), self.y as i64))
    }

    /// There must be a cell.
    pub fn area(self) -> Area {
        let (left, y) = ((self.column * SIDE) as i64, self.y as i64);
        let (first, last) = (self.cells.trailing_zeros(), self.cells.ilog2());
        Area { min: (left + i64::from(first), y), max: (left + i64::from(last), y) }
    }
}

/// Cells apart from their place: the number of words in a row, and then the rows of their box.
#[derive(Default)]
pub(super) struct Shape(pub Vec<u64>);

impl Shape {
    /// Becomes the shape of `strips`, none of which is empty, and returns the corner of their box.
    pub fn set(&mut self, strips: &[Strip]) -> Cell {
        let Area { min, max } =
            strips.iter().map(|strip| strip.area()).fold(Area::NONE, Area::union);
        let (words, height) = ((max.0 - min.0) as usize / 64 + 1, (max.1 - min.1) as usize + 1);
        self.0.clear();
        self.0.resize(1 + words * height, 0);
        self.0[0] = words as u64;
        for strip in strips {
            let skipped = strip.cells.trailing_zeros();
            let x = strip.column * SIDE + skipped as usize - min.0 as usize;
            let at = 1 + (strip.y - min.1 as usize) * words + x / 64;
            let cells = u128::from(strip.cells >> skipped) << (x % 64);
            self.0[at] |= cells as u64;
            if cells >> 64 != 0 {
                self.0[at + 1] |= (cells >> 64) as u64;
            }
        }
        min
    }

    /// Sorted, and counted from the corner of their box.
    pub fn cells(&self) -> Vec<Cell> {
        let words = self.0[0] as i64;
        let of_word = |(at, &word): (i64, &u64)| {
            set_bits(word).map(move |x| (at % words * 64 + i64::from(x), at / words))
        };
        let mut cells: Vec<Cell> = (0..).zip(&self.0[1..]).flat_map(of_word).collect();
        cells.sort_unstable();
        cells
    }
}
