//! The vector for any CPU: plain words, which compilers turn into SSE2 or NEON.

use super::vector::Vector;
use crate::geometry::Quad;
use crate::leaf::Leaf;
use std::array;

#[derive(Clone, Copy)]
pub(super) struct Portable([u64; 4]);

impl Portable {
    #[inline(always)]
    fn each(lane: impl Fn(usize) -> u64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

impl Vector for Portable {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([word; 4])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::each(|i| self.0[i] & other.0[i])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::each(|i| self.0[i] | other.0[i])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self::each(|i| self.0[i] ^ other.0[i])
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self::each(|i| self.0[i] << 1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self::each(|i| self.0[i] >> 1)
    }

    #[inline(always)]
    fn previous_rows<const N: usize>(self) -> Self {
        let before = |i: usize| self.0[(i + 3) % 4];
        Self::each(|i| if N == 4 { self.0[i] << 32 | before(i) >> 32 } else { before(i) })
    }

    #[inline(always)]
    fn next_rows<const N: usize>(self) -> Self {
        let after = |i: usize| self.0[(i + 1) % 4];
        Self::each(|i| if N == 4 { self.0[i] >> 32 | after(i) << 32 } else { after(i) })
    }

    #[inline(always)]
    fn load_block(leaves: Quad<&Leaf>) -> [Self; 4] {
        let leaves = leaves.map(bytemuck::cast_ref::<Leaf, [u16; 16]>);
        let half = |y: usize, x: usize| u64::from(leaves[y / 16 * 2 + x][y % 16]) << (16 * x);
        let rows: [u64; 32] = array::from_fn(|y| half(y, 0) | half(y, 1));
        array::from_fn(|v| Self::each(|i| rows[8 * i + v] | rows[8 * i + v + 4] << 32))
    }

    #[inline(always)]
    fn block_centre(block: [Self; 4]) -> Leaf {
        bytemuck::cast::<[u16; 16], _>(array::from_fn(|y| {
            (block[y % 4].0[y / 8 + 1] >> (8 + y / 4 % 2 * 32)) as u16
        }))
    }

    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn occupied_words(self) -> u64 {
        (0..4).map(|i| u64::from(self.0[i] != 0) << i).sum()
    }

    #[inline(always)]
    fn transpose(vectors: [Self; 4]) -> [Self; 4] {
        array::from_fn(|v| Self::each(|i| vectors[i].0[v]))
    }
}
