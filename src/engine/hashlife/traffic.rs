//! Which squares are all ships, and whether two such squares can ever touch.
//!
//! A square has a *heading* if four generations move all its cells, but for a rim of 4, by the step
//! of a glider or of an orthogonal ship of speed c/2. A *lane* is a line of cells along a heading.
//! Two squares whose headings share an axis, and whose lanes are more than 10 apart, never interact:
//!
//! 1. A cell's state four generations on depends only on the cells within 4 of it. So in the light
//!    cone of a square that has a heading, each later four generations repeat the same shift.
//! 2. At every fourth generation, then, its cells are on the lanes that its cells are on now.
//! 3. In Life a birth needs three neighbours, so no cell is born more than one lane from all older
//!    cells, even on a diagonal. In the three generations between, cells stray by at most 3 lanes.
//! 4. Cells more than 4 lanes apart share no neighbour, and 3 + 4 + 3 is 10.

use super::lanes::Lanes;
use crate::geometry::{Cell, Level, NE, NW, SE, SW};
use crate::kernel::{Kernel, Pass, Tile};
use crate::store::{Full, Id, Store};
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// How far a ship moves in four generations. Heading i + 4 is the opposite of heading i.
pub(crate) const HEADINGS: [Cell; 8] =
    [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)];

/// The headings whose ships go in the second layer.
const SECOND_LAYER: u8 = 0xf0;

/// Above this level, lanes would not fit in 64 bits.
const MAX_LANE_LEVEL: Level = 60;

/// Up to this level, a lone layer with machinery in it is left to plain Hashlife. Ships that it
/// sends out are sorted once they are clear of it.
const MAX_UNSORTED_LEVEL: Level = 10;

/// The headings of each node, once they are known.
#[derive(Default)]
pub(super) struct Traffic {
    notes: Vec<AtomicU16>,
}

const KNOWN: u16 = 1 << 8;
/// Set if some block of the square holds anything but ships of one heading.
const CLUTTERED: u16 = 1 << 9;

impl Traffic {
    pub const BYTES_PER_NODE: usize = size_of::<AtomicU16>();

    /// Makes room for every node that the store can hold.
    pub fn cover(&mut self, store: &Store) -> Result<(), Full> {
        let nodes = store.capacities().nodes;
        self.notes.try_reserve_exact(nodes.saturating_sub(self.notes.len()))?;
        self.notes.resize_with(nodes, AtomicU16::default);
        self.record(Id::EMPTY, 0xff, false);
        Ok(())
    }

    #[inline]
    pub fn knows(&self, id: Id) -> bool {
        self.notes[id.position()].load(Relaxed) & KNOWN != 0
    }

    /// The ways in which the whole square moves: all for an empty one, none for most.
    #[inline]
    pub fn headings(&self, id: Id) -> u8 {
        self.notes[id.position()].load(Relaxed) as u8
    }

    #[inline]
    pub fn is_cluttered(&self, id: Id) -> bool {
        self.notes[id.position()].load(Relaxed) & CLUTTERED != 0
    }

    pub fn record(&self, id: Id, headings: u8, is_cluttered: bool) {
        let clutter = if is_cluttered { CLUTTERED } else { 0 };
        self.notes[id.position()].store(KNOWN | clutter | u16::from(headings), Relaxed);
    }

    /// Whether two layers, whose headings are known, can be advanced one at a time.
    #[inline]
    pub fn are_apart(
        &self,
        store: &Store,
        lanes: &mut Lanes,
        (a, b): (Id, Id),
        level: Level,
    ) -> bool {
        if b.is_empty() && level <= MAX_UNSORTED_LEVEL && self.is_cluttered(a) {
            return true;
        }
        let axes = |id| (self.headings(id) | self.headings(id) >> 4) & 15;
        let shared = axes(a) & axes(b);
        if shared == 0 || a.is_empty() || b.is_empty() {
            return shared != 0;
        }
        level <= MAX_LANE_LEVEL
            && lanes.are_clear(store, a, b, level, HEADINGS[shared.trailing_zeros() as usize])
    }

    /// The layers of the result of a square that had only one.
    #[inline]
    pub fn sorted(&self, square: Id, result: Id) -> (Id, Id) {
        if self.headings(square) & SECOND_LAYER == 0 {
            (result, Id::EMPTY)
        } else {
            (Id::EMPTY, result)
        }
    }
}

/// The headings of a block, found by running it.
pub(crate) fn block_headings(store: &Store, kernel: &Kernel, block: Id) -> u8 {
    const RIM: usize = 4;
    let (layout, leaves) = (store.layout(), store.block(block));
    let side = layout.leaf_side();
    let (mut now, mut later) = (Tile::EMPTY, Tile::EMPTY);
    for (top, west, east) in [(0, NW, NE), (side, SW, SE)] {
        for y in 0..side {
            let row = |quadrant: usize| layout.live_row(&leaves[quadrant], y);
            now.set_row(top + y, row(west) | row(east) << side);
        }
    }
    let around = std::array::from_fn(|n| if n == 4 { &now } else { &Tile::EMPTY });
    kernel.advance_tile(around, None, Pass { generations: RIM as u8, odd: false }, 0, &mut later);
    let inner_columns = (1 << (2 * side - RIM)) - (1 << RIM);
    let moves = |(dx, dy): Cell| {
        let moved = |y: usize| now.row((y as i64 - dy) as usize) << (dx + 2) >> 2;
        (RIM..2 * side - RIM).all(|y| (later.row(y) ^ moved(y)) & inner_columns == 0)
    };
    HEADINGS.into_iter().rev().fold(0, |headings, heading| headings << 1 | u8::from(moves(heading)))
}
