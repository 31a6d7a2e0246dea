//! Sets of the field's tiles, and the stacks that cover them.

use super::{COLUMNS, SIDE, Stack, TILE_ROWS};
use crate::bits::set_bits;
use std::ops::RangeInclusive;

/// The rows of tiles in a band. Nearly every soup stays in the middle one.
pub(super) const BAND_ROWS: usize = u64::BITS as usize;
pub(super) const BANDS: usize = COLUMNS * SIDE / TILE_ROWS / BAND_ROWS;

#[derive(Clone)]
pub(super) struct Band {
    /// Bit n is the tile in the band's row n.
    pub by_column: [u64; COLUMNS],
    /// Bit n is set if column n has any.
    pub columns: u64,
    /// Bit n is set if row n has any.
    pub rows: u64,
}

/// Takes the topmost stack out of a column's `tiles`, and gives its row.
#[inline(always)]
pub(super) fn take_stack(tiles: &mut u64) -> usize {
    let row = tiles.trailing_zeros();
    *tiles &= !(((1 << Stack::TILES) - 1) << row);
    row as usize
}

#[derive(Clone)]
pub(crate) struct TileSet(pub(super) [Band; BANDS]);

impl TileSet {
    pub const EMPTY: Self = Self([const { Band { by_column: [0; _], columns: 0, rows: 0 } }; _]);

    pub fn is_empty(&self) -> bool {
        self.columns() == 0
    }

    pub fn clear(&mut self) {
        for band in &mut self.0 {
            set_bits(band.columns).for_each(|column| band.by_column[column as usize] = 0);
            (band.columns, band.rows) = (0, 0);
        }
    }

    pub fn add(&mut self, column: usize, row: usize) {
        let (band, tile) = (&mut self.0[row / BAND_ROWS], 1 << (row % BAND_ROWS));
        band.by_column[column] |= tile;
        band.columns |= 1 << column;
        band.rows |= tile;
    }

    pub fn add_all(&mut self, other: &Self) {
        for (band, other) in self.0.iter_mut().zip(&other.0) {
            for column in set_bits(other.columns) {
                band.by_column[column as usize] |= other.by_column[column as usize];
            }
            band.columns |= other.columns;
            band.rows |= other.rows;
        }
    }

    /// Whether it has a tile within [`SIDE`] cells of the field's edge. Those are never advanced.
    pub fn touches_rim(&self) -> bool {
        let (top, bottom) = (self.0[0].rows, self.0[BANDS - 1].rows);
        self.columns() & (1 << (COLUMNS - 1) | 1) != 0
            || top << (BAND_ROWS - Stack::TILES) | bottom >> (BAND_ROWS - Stack::TILES) != 0
    }

    /// The first and the last of its columns, and of its rows, unless it is empty.
    pub fn extent(&self) -> Option<[RangeInclusive<usize>; 2]> {
        let ends = |first: usize, bits: u64| {
            Some((first + bits.trailing_zeros() as usize, first + bits.checked_ilog2()? as usize))
        };
        let mut bands = (0..BANDS).filter_map(|at| ends(at * BAND_ROWS, self.0[at].rows));
        let ((left, right), (top, bottom)) = (ends(0, self.columns())?, bands.next()?);
        Some([left..=right, top..=bands.next_back().map_or(bottom, |(_, bottom)| bottom)])
    }

    fn columns(&self) -> u64 {
        self.0.iter().fold(0, |columns, band| columns | band.columns)
    }

    /// Shows `visit` stacks that cover the set. They hold other tiles too, and may overlap.
    #[inline(always)]
    pub fn for_each_stack(&self, mut visit: impl FnMut(Stack)) {
        for (at, band) in self.0.iter().enumerate() {
            for column in set_bits(band.columns).map(|column| column as usize) {
                let mut tiles = band.by_column[column];
                while tiles != 0 {
                    visit(Stack { column, row: at * BAND_ROWS + take_stack(&mut tiles) });
                }
            }
        }
    }
}
