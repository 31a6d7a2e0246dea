//! StreamLife, after Adam P. Goucher: Hashlife on two layers that hold ships flying opposite ways.
//!
//! Where two streams pass each other, Hashlife meets every pairing of their parts as a new square.
//! Here a pair of squares that provably cannot touch is advanced one layer at a time.
//!
//! The proof. If four generations move all of a square, but for a rim of 4, by a ship's step, they
//! go on doing so throughout its light cone. So at every fourth generation its cells keep to the
//! lanes, along that heading, of the cells that it has now. In between they stray by at most 3,
//! since in Life no cell is born more than one lane from all others, even on a diagonal. Cells
//! more than 4 lanes apart share no neighbour. So layers 11 lanes apart never interact.

use super::stride::{Layers, PAIR};
use super::team::Rank;
use super::worker::{Halt, Worker, pairs};
use crate::geometry::{BLOCK_LEVEL, Cell, LEAF_LEVEL, Level};
use crate::kernel::{HALO, Kernel, Pass, Tile};
use crate::leaf::Leaf;
use crate::store::{Full, Id, Store, job};
use crate::tree::deeper;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far a ship moves in four generations. Heading i + 4 is the opposite of heading i.
const HEADINGS: [Cell; 8] = [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)];

/// The headings whose ships go in the second layer.
const SECOND_LAYER: u8 = 0xf0;

/// Lanes are recorded in bands of this many, counted modulo [`BANDS`].
const BAND_WIDTH: i64 = 4;
const BANDS: u32 = 52;
/// Bands further apart than this have 12 empty lanes between them.
const CLEARANCE: u32 = 3;

/// What is known of each node's ships: from the top bit, a flag and its 8 headings, then a flag,
/// 2 bits for an axis, and its bands along that axis. A lost race only loses knowledge.
#[derive(Default)]
pub(super) struct Traffic {
    notes: Vec<AtomicU64>,
    collections: u64,
}

const HEADINGS_KNOWN: u64 = 1 << 63;
const HEADINGS_SHIFT: u32 = 55;
const BAND_MASK: u64 = (1 << BANDS) - 1;

impl Traffic {
    /// Makes room for every node that the store can hold, and forgets notes on renumbered ones.
    pub fn cover(&mut self, store: &Store) {
        if self.collections != store.collections() || self.notes.len() != store.capacities()[0] {
            let kept = std::mem::take(&mut self.notes);
            self.notes = bytemuck::zeroed_vec(store.capacities()[0]);
            if self.collections == store.collections() {
                self.notes.iter_mut().zip(kept).for_each(|(note, kept)| *note = kept);
            }
            self.collections = store.collections();
            *self.notes[0].get_mut() = HEADINGS_KNOWN | 0xff << HEADINGS_SHIFT;
        }
    }

    #[inline]
    fn note(&self, id: Id) -> &AtomicU64 {
        &self.notes[id.position()]
    }

    #[inline]
    fn knows(&self, id: Id) -> bool {
        self.note(id).load(Relaxed) & HEADINGS_KNOWN != 0
    }

    /// The ways in which the whole square moves: all for an empty one, none for most.
    #[inline]
    fn headings(&self, id: Id) -> u8 {
        (self.note(id).load(Relaxed) >> HEADINGS_SHIFT) as u8
    }

    fn record(&self, id: Id, headings: u8) {
        self.note(id).store(HEADINGS_KNOWN | u64::from(headings) << HEADINGS_SHIFT, Relaxed);
    }

    /// The bands, along the axis of a heading below 4, that hold a live cell.
    fn bands(&self, store: &Store, id: Id, level: Level, axis: usize) -> u64 {
        if id.is_empty() {
            return 0;
        }
        let (dx, dy) = HEADINGS[axis];
        let lane = |(x, y): Cell| x * dy.signum() - y * dx.signum();
        let band = |band: i64| band.rem_euclid(BANDS.into()) as u32;
        if level == LEAF_LEVEL {
            return store
                .leaf(id)
                .cells()
                .fold(0, |bands, cell| bands | 1 << band(lane(cell).div_euclid(BAND_WIDTH)));
        }
        let (note, label) = (self.note(id).load(Relaxed), 4 | axis as u64);
        if note >> BANDS & 7 == label {
            return note & BAND_MASK;
        }
        let half = (2..level - 1).fold(1, |bands, _| bands * 2 % i64::from(BANDS));
        let bands = store.children(id).into_iter().zip(0..).fold(0, |bands, (child, q)| {
            let below = deeper(level, || self.bands(store, child, level - 1, axis));
            bands | rotated(below, band(lane((q % 2 * half, q / 2 * half))))
        });
        self.note(id)
            .store(note >> HEADINGS_SHIFT << HEADINGS_SHIFT | label << BANDS | bands, Relaxed);
        bands
    }

    /// Whether two layers, whose headings are known, are all ships that cannot meet.
    fn are_apart(&self, store: &Store, a: Id, b: Id, level: Level) -> bool {
        let axes = |id| (self.headings(id) | self.headings(id) >> 4) & 15;
        let shared = axes(a) & axes(b);
        if shared == 0 || a.is_empty() || b.is_empty() {
            return shared != 0;
        }
        let [a, b] =
            [a, b].map(|id| self.bands(store, id, level, shared.trailing_zeros() as usize));
        (0..=CLEARANCE).all(|by| rotated(a, by) & b == 0 && rotated(b, by) & a == 0)
    }

    /// The layers of the result of a square that had only one.
    fn sorted(&self, square: Id, result: Id) -> (Id, Id) {
        if self.headings(square) & SECOND_LAYER == 0 {
            (result, Id::EMPTY)
        } else {
            (Id::EMPTY, result)
        }
    }
}

fn rotated(bands: u64, by: u32) -> u64 {
    (bands << by | bands >> (BANDS - by)) & BAND_MASK
}

/// The headings of a block, found by running it.
pub(crate) fn block_headings(store: &Store, kernel: &Kernel, block: Id) -> u8 {
    const INNER_COLUMNS: u64 = 0x0fff_fff0 << HALO;
    let (mut now, mut later) = (Tile::EMPTY, Tile::EMPTY);
    now.0
        .iter_mut()
        .zip(Leaf::block_rows(store.block(block)))
        .for_each(|(row, cells)| *row = u64::from(cells) << HALO);
    let around = std::array::from_fn(|n| if n == 4 { &now } else { &Tile::EMPTY });
    kernel.advance_tile(around, None, Pass { generations: 4, odd: false }, &mut later);
    let moves = |(dx, dy): Cell| {
        let differences =
            (4..28).map(|y| later.0[y] ^ now.0[(y as i64 - dy) as usize] << (dx + 2) >> 2);
        differences.fold(0, |any, row| any | row) & INNER_COLUMNS == 0
    };
    HEADINGS.into_iter().rev().fold(0, |headings, heading| headings << 1 | u8::from(moves(heading)))
}

impl Worker<'_> {
    /// Replaces two layers of squares by one list of the pairs that they become.
    pub(super) fn evolve_pairs(&mut self, level: Level, squares: &mut Vec<Id>) -> Result<(), Halt> {
        if level == BLOCK_LEVEL {
            // Ships are sorted into their layers here, where the two are always merged.
            let store = self.step.store;
            self.kit.leaves.clear();
            self.kit.leaves.extend(pairs(squares).flat_map(|(a, b)| {
                let (a, b) = (store.block(a), store.block(b));
                [0, 1, 2, 3].map(|q| a[q].zip(b[q], |a, b| a | b))
            }));
            self.intern_leaves(squares)?;
            self.kit.keys.clear();
            self.kit.keys.extend_from_slice(squares.as_chunks().0);
            self.intern(squares)?;
            squares.resize(2 * squares.len(), Id::EMPTY);
        }
        self.learn_headings(level, squares)?;
        let (store, traffic) = (self.step.store, self.step.traffic);
        let apart: Vec<bool> = pairs(squares)
            .map(|(a, b)| level == BLOCK_LEVEL || traffic.are_apart(store, a, b, level))
            .collect();
        self.with_list(|worker, alone| {
            worker.with_list(|worker, together| {
                for (&square, &is_apart) in squares.iter().zip(apart.iter().chain(&apart)) {
                    if is_apart { alone.push(square) } else { together.push(square) }
                }
                if !alone.is_empty() {
                    worker.advance(Rank { level, layers: Layers::One }, alone)?;
                }
                if !together.is_empty() {
                    worker.evolve(Rank { level, layers: Layers::Two }, together)?;
                }
                let mut results = [pairs(together), pairs(alone)];
                worker.kit.keys.clear();
                worker.kit.keys.extend(pairs(squares).zip(apart).map(|((a, b), is_apart)| {
                    let later =
                        results[usize::from(is_apart)].next().expect("each pair has a result");
                    let (first, second) = match is_apart {
                        true if b.is_empty() => traffic.sorted(a, later.0),
                        true if a.is_empty() => traffic.sorted(b, later.1),
                        _ => later,
                    };
                    job(first, second, PAIR)
                }));
                Ok(worker.intern(squares)?)
            })
        })
    }

    /// A square moves as all nine of its parts do. Its children alone dismiss most.
    fn learn_headings(&mut self, level: Level, squares: &[Id]) -> Result<(), Full> {
        let (store, traffic) = (self.step.store, self.step.traffic);
        let common =
            |parts: &[Id]| parts.iter().fold(0xff, |common, &part| common & traffic.headings(part));
        for chunk in squares.chunks(4 * self.step.chunk) {
            self.with_list(|worker, unknown| {
                unknown.extend(chunk.iter().filter(|&&square| !traffic.knows(square)));
                unknown.sort_unstable();
                unknown.dedup();
                if level == BLOCK_LEVEL || unknown.is_empty() {
                    unknown.iter().for_each(|&block| {
                        traffic.record(block, block_headings(store, worker.step.kernel, block))
                    });
                    return Ok(());
                }
                worker.with_list(|worker, parts| {
                    parts.extend(unknown.iter().flat_map(|&square| store.children(square)));
                    deeper(level, || worker.learn_headings(level - 1, parts))?;
                    unknown.retain(|&square| {
                        let moves = common(&store.children(square)) != 0;
                        if !moves {
                            traffic.record(square, 0);
                        }
                        moves
                    });
                    worker.split_in_nine(unknown, parts)?;
                    deeper(level, || worker.learn_headings(level - 1, parts))?;
                    unknown
                        .iter()
                        .zip(parts.chunks(9))
                        .for_each(|(&square, nine)| traffic.record(square, common(nine)));
                    Ok(())
                })
            })?;
        }
        Ok(())
    }
}
