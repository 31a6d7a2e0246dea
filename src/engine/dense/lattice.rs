//! Where tiles lie. They line up with leaves, and are numbered like cells.

use crate::geometry::{Axis, Cell, FIRST_ROW};
use crate::kernel::TileShape;
use crate::rule::Grid;

pub(super) fn corner_of(shape: TileShape, (x, y): Cell) -> Cell {
    (x * shape.side() as i64, y * shape.side() as i64 + FIRST_ROW)
}

pub(super) fn tile_of(shape: TileShape, (x, y): Cell) -> Cell {
    (x.div_euclid(shape.side() as i64), (y - FIRST_ROW).div_euclid(shape.side() as i64))
}

/// One of the nine tiles round a tile, by rows. Direction 8 − d is the opposite of direction d.
pub(super) fn beside((x, y): Cell, direction: usize) -> Cell {
    (x + direction as i64 % 3 - 1, y + direction as i64 / 3 - 1)
}

/// The tiles of a finite grid.
pub(super) fn covering(shape: TileShape, grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let (across, down) = (grid.span(Axis::X), grid.span(Axis::Y));
    let first = tile_of(shape, (across.start, down.start));
    let last = tile_of(shape, (across.end - 1, down.end - 1));
    (first.1..=last.1).flat_map(move |y| (first.0..=last.0).map(move |x| (x, y)))
}
