//! Which tiles there are, and which are next to which.

use super::lattice::{beside, corner_of};
use super::seams::{Seams, Views};
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::kernel::TileShape;
use crate::rule::Grid;
use crate::store::Full;

#[derive(Clone, Default)]
pub(super) struct Slot {
    pub at: Cell,
    /// The nine slots round this one, by rows.
    pub around: [u32; 9],
    /// Which of the nine could be made but are not.
    pub unmade: u16,
    pub seams: Option<Box<Seams>>,
}

/// Slot 0 is always empty, and stands for every tile that is not made.
#[derive(Clone)]
pub(super) struct Slots {
    pub list: Vec<Slot>,
    index: HashMap<Cell, u32>,
    pub shape: TileShape,
    pub grid: Option<Grid>,
    views: Views,
    seam_bytes: usize,
}

impl Slots {
    /// A slot and its entry in the index, which may be half empty.
    pub const BYTES_PER_SLOT: usize = size_of::<Slot>() + 3 * size_of::<(Cell, u32)>();

    pub fn new(shape: TileShape, grid: Option<Grid>) -> Self {
        Self {
            list: vec![Slot::default()],
            index: HashMap::default(),
            shape,
            grid,
            views: Views::default(),
            seam_bytes: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// What all the seams take.
    pub fn seam_bytes(&self) -> usize {
        self.seam_bytes + self.views.bytes
    }

    pub fn grow_to(&mut self, capacity: usize) -> Result<(), Full> {
        self.list.try_reserve_exact(capacity - self.list.len())?;
        Ok(self.index.try_reserve(capacity - self.list.len())?)
    }

    /// The slot of a tile, or 0.
    #[inline]
    pub fn find(&self, at: Cell) -> usize {
        self.index.get(&at).map_or(0, |&slot| slot as usize)
    }

    /// The tile must not have a slot yet.
    pub fn add(&mut self, at: Cell) -> usize {
        let slot = self.list.len();
        let seams = self
            .grid
            .as_ref()
            .and_then(|grid| self.views.seams(self.shape, grid, at))
            .map(Box::new);
        self.seam_bytes += seams.as_ref().map_or(0, |seams| seams.bytes());
        self.index.insert(at, slot as u32);
        self.list.push(Slot { at, seams, ..Slot::default() });
        for direction in 0..9 {
            let position = beside(at, direction);
            let neighbour = self.find(position);
            if neighbour != 0 {
                self.list[slot].around[direction] = neighbour as u32;
                self.list[neighbour].around[8 - direction] = slot as u32;
                self.list[neighbour].unmade &= !(1 << (8 - direction));
            } else if self.grid.is_none_or(|grid| {
                grid.meets(corner_of(self.shape, position), self.shape.side() as i64)
            }) {
                self.list[slot].unmade |= 1 << direction;
            }
        }
        slot
    }

    /// Keeps only these slots, which are in order and start with 0, and numbers them afresh.
    pub fn keep(&mut self, kept: &[usize]) {
        let mut renumbered = vec![0; self.list.len()];
        for (to, &from) in kept.iter().enumerate() {
            renumbered[from] = to as u32;
            self.list.swap(to, from);
        }
        self.list.truncate(kept.len());
        self.index.clear();
        self.seam_bytes = 0;
        for (slot, number) in self.list.iter_mut().zip(0..).skip(1) {
            self.index.insert(slot.at, number);
            self.seam_bytes += slot.seams.as_ref().map_or(0, |seams| seams.bytes());
            for (direction, neighbour) in slot.around.iter_mut().enumerate() {
                let is_dropped = *neighbour != 0 && renumbered[*neighbour as usize] == 0;
                slot.unmade |= u16::from(is_dropped) << direction;
                *neighbour = renumbered[*neighbour as usize];
            }
        }
    }
}
