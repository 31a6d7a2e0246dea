//! One generation of any rule with AVX2, by looking each cell up in the rule's 512 bits.
//!
//! A byte shuffle reads a table of 16 bytes for 32 cells at once: one cell of each byte, so a vector
//! takes eight rounds. The row above and the cell below-left index four such tables, the other two
//! cells below choose among the four, and the middle row picks a bit of the byte.

use super::avx2::Avx2;
use super::general::{Transition, fates_by_outer_rows};
use super::vector::{Vector, unrolled};
use crate::rule::Table;
use bytemuck::cast;

/// Four tables, each twice over.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub(super) struct Shuffle([[u64; 4]; 4]);

/// The bits of each byte that are set in `mask`.
#[inline(always)]
fn masked(cells: Avx2, mask: u8) -> Avx2 {
    cells.and(Avx2::splat(cells.cpu(), u64::from_ne_bytes([mask; 8])))
}

/// The table indices of the cells at the bits `bit` and `bit` + 4 of each byte.
#[inline(always)]
fn indices(above: Avx2, below: Avx2, bit: i32) -> [Avx2; 2] {
    let both = masked(above.shift(1 - bit), 0x77).or(masked(below.shift(4 - bit), 0x88));
    [masked(both, 15), masked(both.shift(-4), 15)]
}

/// The bit that the middle row picks for the cells at the bits `bit` and `bit` + 1 of each byte.
#[inline(always)]
fn picks(here: Avx2, bit: i32) -> [Avx2; 2] {
    const FIRST: [u64; 4] = [0x8040_2010_0804_0201; 4];
    const LOW_HALF: u64 = 0x0808_0404_0202_0101;
    const SECOND: [u64; 4] = [LOW_HALF, LOW_HALF << 4, LOW_HALF, LOW_HALF << 4];
    let (four, cpu) = (masked(here.shift(1 - bit), 15), here.cpu());
    [four.look_up(Avx2::load(cpu, &FIRST)), four.look_up(Avx2::load(cpu, &SECOND))]
}

impl Transition<Avx2> for Shuffle {
    fn operations(_: &Table) -> Option<usize> {
        Some(140)
    }

    fn new(table: &Table) -> Self {
        let quarters: [[u8; 16]; 4] = cast(fates_by_outer_rows(table));
        Self(quarters.map(|quarter| cast([quarter; 2])))
    }

    #[inline(always)]
    fn next(&self, [above, here, below]: [Avx2; 3]) -> Avx2 {
        let (cpu, [a, b, c, d]) = (here.cpu(), &self.0);
        let [a, b] = [Avx2::load(cpu, a), Avx2::load(cpu, b)];
        let [c, d] = [Avx2::load(cpu, c), Avx2::load(cpu, d)];
        let mut fates = Avx2::splat(cpu, 0);
        unrolled!(for round in 0..8 {
            let bit = round as i32;
            let index = indices(above, below, bit % 4)[round / 4];
            let (south, south_east) = (below.shift(7 - bit), below.shift(6 - bit));
            let low = south.select_bytes(index.look_up(b), index.look_up(a));
            let high = south.select_bytes(index.look_up(d), index.look_up(c));
            let pick = picks(here, bit & 6)[round % 2];
            fates = fates.push_bit(south_east.select_bytes(high, low), pick);
        });
        fates
    }
}
