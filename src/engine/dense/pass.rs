//! One pass over the awake tiles, across the cores.

use super::slots::{Slot, Slots};
use crate::kernel::{Border, Kernel, Pass, Tile};
use std::array;

/// The tiles that one thread advances without offering any to another.
const BATCH: usize = 24;

/// What a pass reads.
pub(super) struct Sources<'a> {
    pub kernel: &'a Kernel,
    pub slots: &'a Slots,
    pub tiles: &'a [Tile],
    pub pass: Pass,
    pub reach: usize,
}

impl Sources<'_> {
    /// `next` starts at the slot `first`, and reaches all of `active`, which is in order.
    pub fn advance(
        &self,
        active: &mut [(u32, u16)],
        next: &mut [Tile],
        first: usize,
        is_parallel: bool,
    ) {
        if is_parallel && active.len() > BATCH {
            let (early, late) = active.split_at_mut(active.len() / 2);
            let middle = late[0].0 as usize;
            let (next_early, next_late) = next.split_at_mut(middle - first);
            rayon::join(
                || self.advance(early, next_early, first, true),
                || self.advance(late, next_late, middle, true),
            );
            return;
        }
        for (slot, changes) in active {
            *changes = self
                .advance_tile(&self.slots.list[*slot as usize], &mut next[*slot as usize - first]);
        }
    }

    #[inline]
    fn advance_tile(&self, slot: &Slot, next: &mut Tile) -> u16 {
        let around = array::from_fn(|direction| &self.tiles[slot.around[direction] as usize]);
        let Some(seams) = &slot.seams else {
            return self.kernel.advance_tile(around, None, self.pass, self.reach, next);
        };
        let images = seams.images(|at| &self.tiles[self.slots.find(at)]);
        let border = Border { inside: &seams.view.inside, images: images.as_ref() };
        self.kernel.advance_tile(around, Some(border), self.pass, self.reach, next)
    }
}
