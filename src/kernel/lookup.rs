//! One generation of any rule with AVX2, by looking each cell up in the rule's 512 bits.
//!
//! A byte shuffle reads a table of 16 bytes for 32 cells at once: one cell of each byte, so a vector
//! takes eight rounds. The row above and the cell below-left index four such tables, the other two
//! cells below choose among the four, and the middle row picks a bit of the byte.

use super::avx2::{Avx2, avx2};
use super::general::Transition;
use super::vector::Vector;
use crate::rule::{Table, cell};
use bytemuck::cast;
use std::arch::x86_64::*;
use std::array;

#[derive(Clone, Debug)]
pub(super) struct Lookup([__m256i; 4]);

impl Lookup {
    pub fn new(table: &Table) -> Self {
        let row = |cells: usize, dy| -> usize {
            (0..3).filter(|x| cells >> x & 1 != 0).map(|x| cell::at(x - 1, dy)).sum()
        };
        Self(array::from_fn(|choice| {
            cast::<[u8; 32], _>(array::from_fn(|index| {
                let outer = row(index % 8, -1) | row(index / 8 % 2 + 2 * choice, 1);
                (0..8).map(|middle| u8::from(table.lives(outer | row(middle, 0))) << middle).sum()
            }))
        }))
    }

    /// Shifts the fate of the cell at bit `bit` of each byte into the top of `fates`.
    #[inline(always)]
    fn round(&self, fates: Avx2, bit: i32, index: Avx2, pick: Avx2, below: Avx2) -> Avx2 {
        let (south, south_east) = (moved(below, bit, 7).0, moved(below, bit + 1, 7).0);
        Avx2(avx2!({
            let [a, b, c, d] = self.0;
            let (a, b) = (_mm256_shuffle_epi8(a, index.0), _mm256_shuffle_epi8(b, index.0));
            let (c, d) = (_mm256_shuffle_epi8(c, index.0), _mm256_shuffle_epi8(d, index.0));
            let (low, high) = (_mm256_blendv_epi8(a, b, south), _mm256_blendv_epi8(c, d, south));
            let byte = _mm256_blendv_epi8(low, high, south_east);
            let lives = _mm256_cmpeq_epi8(_mm256_and_si256(byte, pick.0), pick.0);
            _mm256_avg_epu8(fates.0, lives)
        }))
    }
}

/// The cells shifted so that the one at bit `from` of each byte is at bit `to`.
#[inline(always)]
fn moved(cells: Avx2, from: i32, to: i32) -> Avx2 {
    Avx2(avx2!(if to >= from {
        _mm256_sll_epi64(cells.0, _mm_cvtsi32_si128(to - from))
    } else {
        _mm256_srl_epi64(cells.0, _mm_cvtsi32_si128(from - to))
    }))
}

#[inline(always)]
fn bytes(byte: u8) -> Avx2 {
    Avx2(cast([byte; 32]))
}

/// The table indices of the cells at the bits `bit` and `bit` + 4 of each byte.
#[inline(always)]
fn indices(above: Avx2, below: Avx2, bit: i32) -> [Avx2; 2] {
    let both = moved(above, bit - 1, 0).and(bytes(0x77));
    let both = both.or(moved(below, bit - 1, 3).and(bytes(0x88)));
    [both.and(bytes(15)), moved(both, 4, 0).and(bytes(15))]
}

/// The bit that the middle row picks for the cells at the bits `bit` and `bit` + 1 of each byte.
#[inline(always)]
fn picks(here: Avx2, bit: i32) -> [Avx2; 2] {
    const FIRST: [u64; 4] = [0x8040_2010_0804_0201; 4];
    const LOW_HALF: u64 = 0x0808_0404_0202_0101;
    const SECOND: [u64; 4] = [LOW_HALF, LOW_HALF << 4, LOW_HALF, LOW_HALF << 4];
    let four = moved(here, bit - 1, 0).and(bytes(15)).0;
    avx2!([
        Avx2(_mm256_shuffle_epi8(cast(FIRST), four)),
        Avx2(_mm256_shuffle_epi8(cast(SECOND), four)),
    ])
}

impl Transition<Avx2> for Lookup {
    #[inline(always)]
    fn next(&self, [above, here, below]: [Avx2; 3]) -> Avx2 {
        let mut fates = Avx2::splat(0);
        // Written out, since every shift must be by a constant.
        macro_rules! rounds {
            ($($bit:literal)*) => {$(
                let index = indices(above, below, $bit % 4)[$bit / 4];
                let pick = picks(here, $bit & 6)[$bit & 1];
                fates = self.round(fates, $bit, index, pick, below);
            )*};
        }
        rounds!(0 1 2 3 4 5 6 7);
        fates
    }
}
