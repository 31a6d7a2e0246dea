//! Where tiles lie. They line up with leaves, and are numbered like cells.

use crate::geometry::{Cell, FIRST_ROW};
use crate::kernel::TILE_SIDE;

pub(super) const SIDE: i64 = TILE_SIDE as i64;

pub(super) fn corner_of((x, y): Cell) -> Cell {
    (x * SIDE, y * SIDE + FIRST_ROW)
}

pub(super) fn tile_of((x, y): Cell) -> Cell {
    (x.div_euclid(SIDE), (y - FIRST_ROW).div_euclid(SIDE))
}

/// One of the nine tiles round a tile, by rows. Direction 8 − d is the opposite of direction d.
pub(super) fn beside((x, y): Cell, direction: usize) -> Cell {
    (x + direction as i64 % 3 - 1, y + direction as i64 / 3 - 1)
}
