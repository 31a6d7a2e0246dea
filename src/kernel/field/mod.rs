//! The base case of a soup search: a 32×32 block gives its central 24×24 cells, four generations later.
//!
//! A soup's activity is a few patches about twenty cells across, which tiles of the dense engine's
//! size would cover mostly with ash. Here a tile is 24×8, and a block advances a stack of three,
//! which may start at any tile. All tiles lie in one fixed array, so none is ever looked up.

mod changes;
mod pass;
mod plane;
#[cfg(test)]
mod tests;
mod tile_set;

pub(crate) use changes::{Change, CountChanges};
pub(crate) use pass::FieldPass;
pub(crate) use plane::Plane;
pub(crate) use tile_set::TileSet;

/// The columns of tiles in the field, which is square.
pub(crate) const COLUMNS: usize = 64;

/// The cells along a side of a stack.
pub(crate) const SIDE: usize = 24;

/// The rows of cells in a tile.
pub(crate) const TILE_ROWS: usize = 8;

/// The generations of a pass, and so the width of a stack's halo.
pub(crate) const PASS: usize = 4;

/// Where a stack is: the column and the row of its top tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stack {
    pub column: usize,
    pub row: usize,
}

impl Stack {
    const TILES: usize = SIDE / TILE_ROWS;

    /// Its first row of cells.
    #[inline(always)]
    pub fn top(self) -> usize {
        self.row * TILE_ROWS
    }
}
