//! One pass over the awake tiles, across the cores.

use super::slots::{Slot, Slots};
use crate::kernel::{Bitmap, Border, Edge, Kernel, Pass, Tile, TilePass, WINDOW_SIDE};
use std::{array, slice};

/// The tiles of Life that one thread advances without offering any to another.
const BATCH: usize = 24;

/// Tiles that cost more than this take so long that a pass must be able to stop between them.
const COSTLY: usize = 8;

/// In place of a tile's changes, says that the pass stopped before it.
pub(super) const SKIPPED: u16 = u16::MAX;

/// Says whether to stop.
pub(crate) type Alarm<'a> = &'a (dyn Fn() -> bool + Sync);

/// What a pass reads.
pub(super) struct Sources<'a> {
    pub kernel: &'a Kernel,
    pub slots: &'a Slots,
    /// Those of every slot, one after the other.
    pub units: &'a [Tile],
    pub pass: Pass,
    pub reach: usize,
    pub alarm: Alarm<'a>,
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
        let (units, cost) = (self.slots.shape.units(), self.slots.shape.cost);
        if is_parallel && active.len() > BATCH.div_ceil(cost) {
            let (early, late) = active.split_at_mut(active.len() / 2);
            let middle = late[0].0 as usize;
            let (next_early, next_late) = next.split_at_mut((middle - first) * units);
            rayon::join(
                || self.advance(early, next_early, first, true),
                || self.advance(late, next_late, middle, true),
            );
            return;
        }
        for (slot, changes) in active {
            let (slot, at) = (&self.slots.list[*slot as usize], *slot as usize - first);
            *changes = if self.kernel.is_two_state() {
                self.advance_tile(slot, &mut next[at])
            } else if cost > COSTLY && (self.alarm)() {
                SKIPPED
            } else {
                self.advance_units(slot, &mut next[at * units..][..units])
            };
        }
    }

    #[inline]
    fn advance_tile(&self, slot: &Slot, next: &mut Tile) -> u16 {
        let around = array::from_fn(|direction| &self.units[slot.around[direction] as usize]);
        let Some(seams) = &slot.seams else {
            return self.kernel.advance_tile(around, None, self.pass, self.reach, next);
        };
        let mut images = [0; WINDOW_SIDE];
        let tile_at = |at| slice::from_ref(&self.units[self.slots.find(at)]);
        seams.images(tile_at, |x, y, cells| images[y] |= cells << x);
        let inside = &seams.view.inside.windows()[0];
        let border = Border { inside, images: seams.has_images().then_some(&images) };
        self.kernel.advance_tile(around, Some(border), self.pass, self.reach, next)
    }

    fn advance_units(&self, slot: &Slot, next: &mut [Tile]) -> u16 {
        let shape = self.slots.shape;
        let tile = |slot: usize| &self.units[slot * shape.units()..][..shape.units()];
        let seams = slot.seams.as_deref();
        let add_images = |window: &mut Bitmap| {
            let Some(seams) = seams else { return };
            for plane in 0..window.planes() {
                let plane_at = |at| &tile(self.slots.find(at))[plane * shape.units_in_plane()..];
                seams.images(plane_at, |x, y, cells| window.set_bits(plane, x, y, cells));
            }
        };
        let edge = seams.map(|seams| Edge {
            inside: &seams.view.inside,
            add_images: seams.has_images().then_some(&add_images),
        });
        self.kernel.advance_units(TilePass {
            around: slot.around.map(|slot| tile(slot as usize)),
            edge,
            generations: self.pass.generations,
            reach: self.reach,
            next,
        })
    }
}
