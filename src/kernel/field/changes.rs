//! Counts what a pass has done, for the searcher to find ships and periods by.

use super::{Plane, Stack, TileSet};
use crate::kernel::circuit::VectorTask;
use crate::kernel::vector::Vector;

/// How a stack differs from what it was a pass before.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub stack: Stack,
    pub births: u32,
    pub deaths: u32,
}

/// Appends the [`Change`] of each stack of `tiles`.
pub(crate) struct CountChanges<'a> {
    pub now: &'a Plane,
    pub before: &'a Plane,
    pub tiles: &'a TileSet,
    pub changes: &'a mut Vec<Change>,
}

impl VectorTask for CountChanges<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, _: V::Cpu) {
        self.tiles.for_each_stack(
            #[inline(always)]
            |stack| {
                let (mut births, mut deaths) = (0, 0);
                for (now, before) in self.now.stack(stack).iter().zip(self.before.stack(stack)) {
                    births += (now & !before).count_ones();
                    deaths += (before & !now).count_ones();
                }
                self.changes.push(Change { stack, births, deaths });
            },
        );
    }
}
