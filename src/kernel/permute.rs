//! One generation of any rule, where one instruction can read a table of 64 bytes.

use super::general::{Transition, fates_by_outer_rows};
use super::vector::{ByteLookup, unrolled};
use crate::rule::Table;

#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Permute([u8; 64]);

impl<V: ByteLookup> Transition<V> for Permute {
    fn operations(_: &Table) -> Option<usize> {
        Some(V::LOOKUP_OPERATIONS)
    }

    fn new(table: &Table) -> Self {
        Self(fates_by_outer_rows(table))
    }

    /// Each round finds the fate of one cell in every byte.
    #[inline(always)]
    fn next(&self, [above, here, below]: [V; 3]) -> V {
        let low_three = V::splat(here.cpu(), u64::from_ne_bytes([7; 8]));
        let mut fates = V::splat(here.cpu(), 0);
        unrolled!(for round in 0..8 {
            let bit = round as i32;
            let bytes =
                low_three.select(above.shift(1 - bit), below.shift(4 - bit)).look_up(&self.0);
            let cell = V::splat(here.cpu(), u64::from_ne_bytes([1 << bit; 8]));
            fates = fates.or(cell.where_bit_is_set(bytes, here.shift(1 - bit)));
        });
        fates
    }
}
