//! The engine for chaos and for the edges of grids: flat tiles, eight generations a pass.
//!
//! A tile whose window is as it was a pass ago would come out as it is, so it sleeps. That skips
//! still lifes and the periods 2, 4 and 8.

mod seams;

use crate::geometry::{Cell, LEAF_LEVEL, Point};
use crate::hash::HashMap;
use crate::kernel::{Border, Kernel, Pass, TILE_SIDE, Tile};
use crate::leaf::{Leaf, set_bits};
use crate::rule::Grid;
use crate::store::{Full, Store};
use crate::tree::Tree;
use rayon::prelude::*;
use seams::Seams;
use std::{array, mem};

const SIDE: i64 = TILE_SIDE as i64;
const LEAVES_ACROSS: i64 = SIDE / 16;

/// Two buffers and the bookkeeping, then the leaves and nodes that the tile goes back into.
const BYTES_PER_TILE: usize = 1100;
const BYTES_PER_STORED_TILE: usize = 1100;

/// The tiles that a thread takes at a time.
const BATCH: usize = 8;

/// Tiles line up with leaves, which start at the rows 1, 17, 33, ….
fn corner_of((x, y): Cell) -> Cell {
    (x * SIDE, y * SIDE + 1)
}

fn tile_of((x, y): Cell) -> Cell {
    (x.div_euclid(SIDE), (y - 1).div_euclid(SIDE))
}

fn beside((x, y): Cell, direction: usize) -> Cell {
    (x + direction as i64 % 3 - 1, y + direction as i64 / 3 - 1)
}

struct Slot {
    cells: Box<Tile>,
    at: Cell,
    /// The nine slots round this one, by rows; slot 0 is empty and stands for those not made.
    around: [u32; 9],
    /// Which of the nine could be made but are not.
    unmade: u16,
    seams: Option<Box<Seams>>,
}

/// A tile's next state, and [`Tile::changes_since`] the present one.
type Draft = (Box<Tile>, u16);

pub(crate) struct Dense {
    grid: Option<Grid>,
    slots: Vec<Slot>,
    index: HashMap<Cell, u32>,
    awake: Vec<u8>,
    active: Vec<u32>,
    drafts: Vec<Draft>,
    /// The sleeping tiles are known to survive only this kind of pass unchanged.
    last_pass: Option<Pass>,
    /// Empty tiles are dropped when there are this many slots.
    prune_at: usize,
    max_tiles: usize,
    /// The work done so far.
    pub cell_updates: u128,
}

impl Dense {
    /// Unpacks `tree`, with coordinates relative to `anchor`, into at most `room` bytes.
    pub fn new(
        store: &Store,
        tree: Tree,
        anchor: &Point,
        grid: Option<Grid>,
        room: usize,
    ) -> Result<Self, Full> {
        let nothing = Slot {
            cells: Box::new(Tile::EMPTY),
            at: (0, 0),
            around: [0; 9],
            unmade: 0,
            seams: None,
        };
        let mut dense = Self {
            grid,
            slots: vec![nothing],
            index: HashMap::default(),
            awake: vec![0],
            active: Vec::new(),
            drafts: Vec::new(),
            last_pass: None,
            prune_at: 0,
            max_tiles: (room / (BYTES_PER_TILE + BYTES_PER_STORED_TILE)).min(u32::MAX as usize / 2),
            cell_updates: 0,
        };
        // Listing the leaves holds a whole row of them, which a small tree can make endless.
        // Counting them is a pass over the tree, so it is skipped where any row would be small.
        let max_leaves = dense.max_tiles as u64 * (LEAVES_ACROSS * LEAVES_ACROSS) as u64;
        let is_wide =
            1u64.checked_shl(tree.level - LEAF_LEVEL).is_none_or(|row| row > max_leaves / 16);
        if is_wide && tree.occupied(store, LEAF_LEVEL) > max_leaves {
            return Err(Full);
        }
        for (corner, leaf) in tree.leaves(store, anchor) {
            let slot = dense.slot_at(tile_of(corner));
            dense.check_room()?;
            let (left, top) = corner_of(tile_of(corner));
            let tile = &mut dense.slots[slot].cells;
            for (y, cells) in ((corner.1 - top) as usize..).zip(store.leaf(leaf).0) {
                tile.set_row(y, tile.row(y) | u64::from(cells) << (corner.0 - left));
            }
        }
        dense.prune_at = 2 * dense.slots.len() + 64;
        Ok(dense)
    }

    pub fn to_tree(&self, store: &mut Store, anchor: &Point) -> Result<Tree, Full> {
        let leaves = self.slots.iter().flat_map(|slot| {
            (0..LEAVES_ACROSS * LEAVES_ACROSS).filter_map(move |n| {
                let (x, y) = (n % LEAVES_ACROSS, n / LEAVES_ACROSS);
                let leaf = Leaf(array::from_fn(|row| {
                    (slot.cells.row(16 * y as usize + row) >> (16 * x)) as u16
                }));
                (!leaf.is_empty()).then_some((
                    (slot.at.0 * LEAVES_ACROSS + x, slot.at.1 * LEAVES_ACROSS + y),
                    leaf,
                ))
            })
        });
        Tree::from_leaves(store, leaves.collect(), anchor)
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn bytes(&self) -> usize {
        self.slots.len() * BYTES_PER_TILE
    }

    fn check_room(&self) -> Result<(), Full> {
        if self.slots.len() > self.max_tiles { Err(Full) } else { Ok(()) }
    }

    /// The tiles that the last pass computed.
    pub fn width(&self) -> usize {
        if self.last_pass.is_some() { self.active.len() } else { self.slots.len() }
    }

    /// Whether more passes like the last would change nothing.
    pub fn is_asleep(&self, pass: Pass) -> bool {
        self.last_pass == Some(pass) && self.active.is_empty()
    }

    /// Advances by `pass`, on the current rayon pool if `parallel`. On failure the cells are as they were.
    pub fn advance(&mut self, kernel: &Kernel, pass: Pass, parallel: bool) -> Result<(), Full> {
        if self.slots.len() >= self.prune_at.min(self.max_tiles) {
            self.prune();
        }
        if self.last_pass.replace(pass) != Some(pass) {
            (1..self.slots.len()).for_each(|slot| {
                self.wake_around(slot, self.slots[slot].cells.changes_since(&Tile::EMPTY))
            });
        }
        self.check_room()?;
        self.list_active();

        let (mut drafts, active) = (mem::take(&mut self.drafts), mem::take(&mut self.active));
        if drafts.len() < active.len() {
            drafts.resize_with(active.len(), || (Box::new(Tile::EMPTY), 0));
        }
        let draw = |(slots, drafts): (&[u32], &mut [Draft])| {
            slots.iter().zip(drafts).for_each(|(&slot, draft)| {
                self.draw(kernel, pass, &self.slots[slot as usize], draft)
            });
        };
        if parallel && active.len() > 4 * BATCH {
            active.par_chunks(BATCH).zip(drafts.par_chunks_mut(BATCH)).for_each(draw);
        } else {
            draw((&active, &mut drafts));
        }
        for (&slot, (cells, changes)) in active.iter().zip(&mut drafts) {
            mem::swap(&mut self.slots[slot as usize].cells, cells);
            self.wake_around(slot as usize, *changes);
        }
        self.cell_updates +=
            (active.len() * TILE_SIDE * TILE_SIDE) as u128 * u128::from(pass.generations);
        (self.drafts, self.active) = (drafts, active);
        Ok(())
    }

    fn list_active(&mut self) {
        self.active.clear();
        self.awake[0] = 0;
        for (group, flags) in self.awake.chunks_mut(8).enumerate() {
            let word =
                flags.iter_mut().rev().fold(0, |word, flag| word << 8 | u64::from(mem::take(flag)));
            self.active.extend(set_bits(word).map(|bit| 8 * group as u32 + bit / 8));
        }
    }

    fn draw(&self, kernel: &Kernel, pass: Pass, slot: &Slot, (next, changes): &mut Draft) {
        let cells = |slot: u32| &*self.slots[slot as usize].cells;
        let around = array::from_fn(|direction| cells(slot.around[direction]));
        **next = *around[4];
        *changes = match &slot.seams {
            None => kernel.advance_tile(around, None, pass, next),
            Some(seams) => {
                let images = seams.images(|at| cells(self.index.get(&at).copied().unwrap_or(0)));
                kernel.advance_tile(
                    around,
                    Some(Border { inside: &seams.inside, images: images.as_ref() }),
                    pass,
                    next,
                )
            }
        };
    }

    #[inline]
    fn wake_around(&mut self, slot: usize, changes: u16) {
        for direction in set_bits((changes & self.slots[slot].unmade).into()) {
            self.slot_at(beside(self.slots[slot].at, direction as usize));
        }
        for (direction, &neighbour) in self.slots[slot].around.iter().enumerate() {
            self.awake[neighbour as usize * usize::from(changes >> direction & 1)] = 1;
        }
        if let Some(seams) = self.slots[slot].seams.take_if(|_| changes != 0) {
            for &source in &seams.sources {
                let source = self.slot_at(source);
                self.awake[source] = 1;
            }
            self.slots[slot].seams = Some(seams);
        }
    }

    fn slot_at(&mut self, at: Cell) -> usize {
        if let Some(&slot) = self.index.get(&at) {
            return slot as usize;
        }
        let seams = self.grid.as_ref().and_then(|grid| Seams::new(grid, at));
        self.insert(at, Box::new(Tile::EMPTY), seams)
    }

    fn insert(&mut self, at: Cell, cells: Box<Tile>, seams: Option<Box<Seams>>) -> usize {
        let slot = self.slots.len() as u32;
        self.index.insert(at, slot);
        self.slots.push(Slot { cells, at, around: [0; 9], unmade: 0, seams });
        self.awake.push(0);
        for direction in 0..9 {
            if let Some(&neighbour) = self.index.get(&beside(at, direction)) {
                self.slots[slot as usize].around[direction] = neighbour;
                self.slots[neighbour as usize].around[8 - direction] = slot;
                self.slots[neighbour as usize].unmade &= !(1 << (8 - direction));
            } else if self
                .grid
                .is_none_or(|grid| grid.meets(corner_of(beside(at, direction)), SIDE))
            {
                self.slots[slot as usize].unmade |= 1 << direction;
            }
        }
        slot as usize
    }

    /// Drops the empty tiles that ships leave behind, and puts the rest in the order of their rows.
    fn prune(&mut self) {
        let is_needed = |(slot, awake): &(Slot, u8)| *awake != 0 || *slot.cells != Tile::EMPTY;
        let mut kept: Vec<_> =
            self.slots.drain(1..).zip(self.awake.drain(1..)).filter(is_needed).collect();
        kept.sort_unstable_by_key(|(slot, _)| (slot.at.1, slot.at.0));
        self.index.clear();
        for (Slot { cells, at, seams, .. }, awake) in kept {
            let slot = self.insert(at, cells, seams);
            self.awake[slot] = awake;
        }
        self.prune_at = 2 * self.slots.len() + 64;
    }
}
