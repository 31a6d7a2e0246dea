//! The engine for chaos, for short steps and for the edges of grids: flat tiles, a pass at a time.
//!
//! There are two buffers, and a pass overwrites the state before the present one. A tile whose
//! window is as it was two passes ago would come out as it stands there, so it sleeps. That skips
//! every period that divides 16 in whole passes, and still lifes and blinkers in single generations.

mod buffer;
mod lattice;
mod packing;
mod pass;
mod seams;
mod slots;

use crate::bits::set_bits;
use crate::geometry::{Cell, Point, Rect};
use crate::kernel::{Kernel, Pass, TileShape};
use crate::layout::Layout;
use crate::rule::Grid;
use crate::store::{Budget, Full, Reservation, Store};
use crate::tree::Tree;
use buffer::Buffer;
use lattice::{beside, covering};
pub(super) use pass::Alarm;
use pass::{SKIPPED, Sources};
use slots::{Slot, Slots};
use std::mem;
use std::sync::{Arc, OnceLock};

/// The leaves and nodes that nine leaves' worth of cells are packed into.
const BYTES_PER_NINE_LEAVES: usize = 700;

/// Seams are reserved this many bytes at a time.
const SEAM_BYTES_AHEAD: usize = 64 << 10;

/// The units that are made between chances to stop. One with seams takes some 50 µs.
const MADE_AT_A_TIME: usize = 1024;

pub(crate) struct Dense {
    kernel: Arc<Kernel>,
    layout: Layout,
    /// Whether cells come alive in empty tiles, so that all those of the grid are needed.
    fills_space: bool,
    /// Cells are counted from here.
    anchor: Point,
    slots: Slots,
    now: Buffer,
    before: Buffer,
    /// The passes that led to `before` and to `now`, if every tile has seen them.
    passes: [Option<Pass>; 2],
    is_all_awake: bool,
    /// A flag for each slot.
    awake: Vec<u8>,
    /// Tiles that are awake but have no slot yet.
    wanted: Vec<Cell>,
    /// The slots of the last pass, each with the tiles round it that see a change since two passes ago.
    active: Vec<(u32, u16)>,
    /// Empty tiles are dropped when there are this many slots.
    prune_at: usize,
    capacity: usize,
    reservation: Reservation,
    /// The present cells as a tree of a store of their own, once a reader has needed one.
    packed: OnceLock<(Store, Tree)>,
}

/// Resizes a reservation, making room in whatever way the caller can.
type Resize<'a> = &'a mut dyn FnMut(&mut Reservation, usize) -> Result<(), Full>;

/// Making room.
impl Dense {
    fn empty(
        kernel: &Arc<Kernel>,
        (layout, fills_space): (Layout, bool),
        grid: Option<Grid>,
        anchor: Point,
        budget: &Budget,
    ) -> Result<Self, Full> {
        let shape = kernel.tile_shape();
        Ok(Self {
            kernel: Arc::clone(kernel),
            layout,
            fills_space,
            anchor,
            slots: Slots::new(shape, grid),
            now: Buffer::new(shape)?,
            before: Buffer::new(shape)?,
            passes: [None; 2],
            is_all_awake: false,
            awake: Vec::new(),
            wanted: Vec::new(),
            active: Vec::new(),
            prune_at: 0,
            capacity: 0,
            reservation: budget.reservation(),
            packed: OnceLock::new(),
        })
    }

    fn shape(&self) -> TileShape {
        self.slots.shape
    }

    /// Both buffers and the lists.
    fn bytes_per_tile(&self) -> usize {
        2 * Buffer::bytes_per_slot(self.shape()) + Slots::BYTES_PER_SLOT + 16
    }

    fn leaves_per_tile(&self) -> usize {
        (self.shape().side() / self.layout.leaf_side()).pow(2)
    }

    /// What a tile is packed into. That is kept on standby, so that reading the cells cannot fail.
    fn bytes_per_packed_tile(&self) -> usize {
        self.leaves_per_tile() / 9 * BYTES_PER_NINE_LEAVES
    }

    pub fn try_clone(&self, store: &mut Store) -> Result<Self, Full> {
        let mut copy = Self::empty(
            &self.kernel,
            (self.layout, self.fills_space),
            None,
            self.anchor.clone(),
            store.budget(),
        )?;
        let used = self.slots.len();
        copy.grow_to(used, self.slots.seam_bytes(), &mut |held, bytes| {
            store.make_room(held, bytes)
        })?;
        copy.slots.clone_from(&self.slots);
        copy.now.copy_from(&self.now, used);
        copy.before.copy_from(&self.before, used);
        copy.awake[..used].copy_from_slice(&self.awake[..used]);
        copy.active.extend_from_slice(&self.active);
        let Self { passes, is_all_awake, prune_at, .. } = *self;
        Ok(Self { passes, is_all_awake, prune_at, wanted: self.wanted.clone(), ..copy })
    }

    fn grow_to(&mut self, capacity: usize, seam_bytes: usize, resize: Resize) -> Result<(), Full> {
        if capacity > u32::MAX as usize {
            return Err(Full);
        }
        let seam_bytes = seam_bytes.next_multiple_of(SEAM_BYTES_AHEAD);
        let (held, standby) =
            (capacity * self.bytes_per_tile(), capacity * self.bytes_per_packed_tile());
        resize(&mut self.reservation, held + standby + seam_bytes)?;
        self.reservation.set_standby(standby);
        if capacity > self.capacity {
            self.slots.grow_to(capacity)?;
            self.now.grow_to(capacity, self.slots.len())?;
            self.before.grow_to(capacity, self.slots.len())?;
            self.active.try_reserve_exact(capacity.saturating_sub(self.active.len()))?;
            self.awake.resize(capacity.next_multiple_of(8), 0);
            self.capacity = capacity;
        }
        Ok(())
    }

    /// The slot of a tile, which is made if there is none.
    fn slot_at(&mut self, at: Cell, resize: Resize) -> Result<usize, Full> {
        if let slot @ 1.. = self.slots.find(at) {
            return Ok(slot);
        }
        let (len, seam_bytes) = (self.slots.len(), self.slots.seam_bytes());
        if len >= self.capacity {
            // Near the limit, a smaller growth may still fit.
            self.grow_to(
                len + len / 2 + 16usize.div_ceil(self.shape().units_in_plane()),
                seam_bytes,
                &mut Reservation::resize,
            )
            .or_else(|Full| self.grow_to(len + len / 16 + 1, seam_bytes, resize))?;
        } else if seam_bytes > 0 {
            self.grow_to(self.capacity, seam_bytes, resize)?;
        }
        Ok(self.slots.add(at))
    }

    /// Drops the empty tiles that ships leave behind.
    fn prune(&mut self) {
        let is_needed = |&slot: &usize| {
            let has_cells = |buffer: &Buffer| !buffer.is_empty(slot);
            slot == 0 || self.awake[slot] != 0 || has_cells(&self.now) || has_cells(&self.before)
        };
        let used = self.slots.len();
        let kept: Vec<usize> = (0..used).filter(is_needed).collect();
        self.slots.keep(&kept);
        self.now.keep(&kept, used);
        self.before.keep(&kept, used);
        kept.iter().enumerate().for_each(|(to, &from)| self.awake.swap(to, from));
        self.prune_at = (kept.len() + self.wanted.len()) * 3 / 2 + 32;
    }
}

/// Advancing.
impl Dense {
    /// Whether more passes like this one would only swap the buffers.
    pub fn is_asleep(&self, pass: Pass) -> bool {
        self.passes[0] == Some(pass)
            && self.passes[1].is_some_and(|last| last.generations == pass.generations)
            && self.active.is_empty()
    }

    /// Makes some of the tiles that `pass` needs, and says whether it has them all. The cells stay as they are.
    pub fn prepare(&mut self, store: &mut Store, pass: Pass) -> Result<bool, Full> {
        if self.passes[0] != Some(pass) && !mem::replace(&mut self.is_all_awake, true) {
            for slot in 1..self.slots.len() {
                if self.passes == [None; 2] {
                    self.before.mark_changed(slot);
                }
                self.awake[slot] |= u8::from(!self.before.is_empty(slot));
                self.wake_around(slot, self.shape().watchers(self.now.tile(slot)));
            }
            if let Some(grid) = self.slots.grid.filter(|_| self.fills_space) {
                self.wanted.extend(covering(self.shape(), &grid));
            }
        }
        if self.slots.len() >= self.prune_at {
            self.prune();
        }
        for _ in 0..MADE_AT_A_TIME / self.shape().units_in_plane() {
            let Some(&at) = self.wanted.last() else { break };
            let resize = &mut |held: &mut Reservation, bytes| store.make_room(held, bytes);
            let slot = self.slot_at(at, resize).or_else(|Full| {
                self.prune();
                self.slot_at(at, resize)
            })?;
            self.awake[slot] = 1;
            self.wanted.pop();
        }
        Ok(self.wanted.is_empty())
    }

    /// Advances by a pass that is prepared, on the current rayon pool if `is_parallel`, and returns
    /// the cell updates that it took. `None` if it stopped, which leaves the cells as they were.
    pub fn advance(&mut self, pass: Pass, is_parallel: bool, alarm: Alarm) -> Option<u64> {
        // If a stop or a panic cuts the pass short, `now` is still whole, and the next pass wakes every tile.
        let [_, last] = mem::take(&mut self.passes);
        (self.is_all_awake, self.packed) = (false, OnceLock::new());
        self.list_active();
        let mut active = mem::take(&mut self.active);
        // Tiles sleep through the next pass only if it is like the last, so it will see no further than that.
        let reach = last.map_or(self.shape().halo, |last| self.shape().reach(last.generations));
        let sources = Sources {
            kernel: &self.kernel,
            slots: &self.slots,
            units: &self.now.units,
            pass,
            reach,
            alarm,
        };
        sources.advance(&mut active, &mut self.before.units, 0, is_parallel);
        if !self.kernel.is_two_state() && active.iter().any(|&(_, changes)| changes == SKIPPED) {
            return None;
        }
        mem::swap(&mut self.now, &mut self.before);
        for &(slot, changes) in active.iter().filter(|(_, changes)| *changes != 0) {
            self.now.mark_changed(slot as usize);
            self.wake_around(slot as usize, changes);
        }
        (self.active, self.passes) = (active, [last, Some(pass)]);
        Some((self.active.len() * self.shape().side().pow(2)) as u64 * u64::from(pass.generations))
    }

    fn list_active(&mut self) {
        self.active.clear();
        self.awake[0] = 0;
        let groups = &mut self.awake.as_chunks_mut().0[..self.slots.len().div_ceil(8)];
        for (flags, first) in groups.iter_mut().zip((0..).step_by(8)) {
            let word = u64::from_le_bytes(mem::take(flags));
            self.active.extend(set_bits(word).map(|bit| (first + bit / 8, 0)));
        }
    }

    #[inline]
    fn wake_around(&mut self, slot: usize, changes: u16) {
        let Slot { at, around, unmade, seams } = &self.slots.list[slot];
        for (direction, &neighbour) in around.iter().enumerate() {
            self.awake[neighbour as usize * usize::from(changes >> direction & 1)] = 1;
        }
        for direction in set_bits((changes & unmade).into()) {
            self.wanted.push(beside(*at, direction as usize));
        }
        for &source in seams.iter().filter(|_| changes != 0).flat_map(|seams| &seams.sources) {
            match self.slots.find(source) {
                0 => self.wanted.push(source),
                slot => self.awake[slot] = 1,
            }
        }
    }

    /// Must follow the last of some passes, before the cells are read.
    pub fn summarise(&mut self) {
        self.now.summarise(&self.kernel, &self.slots);
    }
}

/// Reading.
impl Dense {
    pub fn tiles(&self) -> usize {
        self.slots.len()
    }

    /// The tiles that the last pass computed.
    pub fn awake(&self) -> usize {
        if self.passes[1].is_some() { self.active.len() } else { self.slots.len() }
    }

    pub fn bytes(&self) -> usize {
        self.slots.len() * self.bytes_per_tile() + self.slots.seam_bytes()
    }

    pub fn population(&self) -> u64 {
        self.now.population()
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        let (min, max) = self.now.corners(self.slots.len())?;
        let Point { x, y } = &self.anchor;
        Some(Rect { min_x: x + min.0, min_y: y + min.1, max_x: x + max.0, max_y: y + max.1 })
    }
}
