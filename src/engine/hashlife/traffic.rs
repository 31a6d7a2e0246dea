//! Which squares are all ships, and whether two such squares can ever touch.
//!
//! The proof. If four generations move all of a square, but for a rim of 4, by a ship's step, they
//! go on doing so throughout its light cone. So at every fourth generation its cells keep to the
//! lanes, along that heading, of the cells that it has now. In between they stray by at most 3,
//! since in Life no cell is born more than one lane from all others, even on a diagonal. Cells
//! more than 4 lanes apart share no neighbour. So layers 11 lanes apart never interact.

use crate::geometry::{Cell, LEAF_LEVEL, Level};
use crate::hash::HashMap;
use crate::kernel::{Kernel, Pass, Tile};
use crate::leaf::Leaf;
use crate::store::{Id, Store};
use std::ops::Range;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// How far a ship moves in four generations. Heading i + 4 is the opposite of heading i.
const HEADINGS: [Cell; 8] = [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)];

/// The headings whose ships go in the second layer.
const SECOND_LAYER: u8 = 0xf0;

/// Ships on lanes further apart than this never touch.
const CLEARANCE: i64 = 10;

/// A square's lanes are kept as at most this many spans, by filling the narrowest gaps.
const MAX_SPANS: usize = 24;

/// Above this level, lanes would not fit in 64 bits.
const MAX_LANE_LEVEL: Level = 60;

/// Up to this level, a lone layer with machinery in it is left to plain Hashlife. Ships that it
/// sends out are sorted once they are clear of it.
const MAX_UNSORTED_LEVEL: Level = 10;

/// The headings of each node, once they are known.
#[derive(Default)]
pub(super) struct Traffic {
    notes: Vec<AtomicU16>,
    collections: u64,
}

const KNOWN: u16 = 1 << 8;
/// Set if some block of the square holds anything but ships of one heading.
const CLUTTERED: u16 = 1 << 9;

impl Traffic {
    /// With the threads' lanes, this is counted against the memory limit.
    pub const BYTES_PER_NODE: usize = size_of::<u16>() + Lanes::BYTES_PER_NODE;

    /// Makes room for every node that the store can hold, and forgets notes on renumbered ones.
    pub fn cover(&mut self, store: &Store) {
        if std::mem::replace(&mut self.collections, store.collections()) != store.collections() {
            self.notes.clear();
        }
        self.notes.resize_with(store.capacities()[0], AtomicU16::default);
        self.record(Id::EMPTY, 0xff, false);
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
            && lanes.are_clear(store, a, b, level, shared.trailing_zeros() as u8)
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

/// The first and the last of some adjacent lanes.
type Span = (i64, i64);

/// One thread's memo of which lanes, along the axis of a heading below 4, squares have cells on.
#[derive(Default)]
pub(super) struct Lanes {
    known: HashMap<(Id, u8), Range<u32>>,
    spans: Vec<Span>,
    collections: u64,
    max_bytes: usize,
}

impl Lanes {
    const BYTES_PER_NODE: usize = 2;

    /// Takes its part of the memory, and forgets renumbered nodes.
    pub fn prepare(&mut self, store: &Store, threads: usize) {
        if self.collections != store.collections() {
            *self = Self { collections: store.collections(), ..Self::default() };
        }
        self.max_bytes = (store.capacities()[0] * Self::BYTES_PER_NODE).max(4 << 20) / threads;
    }

    fn are_clear(&mut self, store: &Store, a: Id, b: Id, level: Level, axis: u8) -> bool {
        if (self.known.len() + self.spans.len()) * 2 * size_of::<Span>() > self.max_bytes {
            self.known.clear();
            self.spans.clear();
        }
        let (a, b) = (self.of(store, a, level, axis), self.of(store, b, level, axis));
        self.spans[a].iter().all(|a| {
            self.spans[b.clone()].iter().all(|b| a.0 > b.1 + CLEARANCE || b.0 > a.1 + CLEARANCE)
        })
    }

    /// Where in `spans` the lanes of a square are, counted from its corner.
    fn of(&mut self, store: &Store, id: Id, level: Level, axis: u8) -> Range<usize> {
        if let Some(known) = self.known.get(&(id, axis)) {
            return known.start as usize..known.end as usize;
        }
        let (dx, dy) = HEADINGS[usize::from(axis)];
        let lane = |(x, y): Cell| x * dy.signum() - y * dx.signum();
        let mut found: Vec<Span> = Vec::new();
        if level == LEAF_LEVEL {
            found.extend(store.leaf(id).cells().map(|cell| (lane(cell), lane(cell))));
        } else {
            for (child, q) in
                store.children(id).into_iter().zip(0..).filter(|(child, _)| !child.is_empty())
            {
                let (below, offset) =
                    (self.of(store, child, level - 1, axis), lane((q % 2, q / 2)) << (level - 1));
                found.extend(
                    self.spans[below].iter().map(|span| (span.0 + offset, span.1 + offset)),
                );
            }
        }
        found.sort_unstable();
        // No other layer could use a gap as narrow as the first of these.
        for gap in (1..).map(|doublings| CLEARANCE << doublings) {
            found.dedup_by(|next, span| {
                let is_near = next.0 - span.1 <= gap;
                span.1 = if is_near { span.1.max(next.1) } else { span.1 };
                is_near
            });
            if found.len() <= MAX_SPANS {
                break;
            }
        }
        let range = self.spans.len()..self.spans.len() + found.len();
        self.spans.append(&mut found);
        self.known.insert((id, axis), range.start as u32..range.end as u32);
        range
    }
}

/// The headings of a block, found by running it.
pub(crate) fn block_headings(store: &Store, kernel: &Kernel, block: Id) -> u8 {
    const INNER_COLUMNS: u64 = 0x0fff_fff0;
    let (mut now, mut later) = (Tile::EMPTY, Tile::EMPTY);
    for (y, cells) in Leaf::block_rows(store.block(block)).into_iter().enumerate() {
        now.set_row(y, cells.into());
    }
    let around = std::array::from_fn(|n| if n == 4 { &now } else { &Tile::EMPTY });
    kernel.advance_tile(around, None, Pass { generations: 4, odd: false }, &mut later);
    let moves = |(dx, dy): Cell| {
        let differences =
            (4..28).map(|y| later.row(y) ^ now.row((y as i64 - dy) as usize) << (dx + 2) >> 2);
        differences.fold(0, |any, row| any | row) & INNER_COLUMNS == 0
    };
    HEADINGS.into_iter().rev().fold(0, |headings, heading| headings << 1 | u8::from(moves(heading)))
}
