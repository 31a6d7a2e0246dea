//! The vector for any CPU: plain words, which compilers turn into what vectors they may.

use super::vector::Vector;
use crate::geometry::Quad;
use crate::leaf::Leaf;
use bytemuck::{cast, cast_ref};
use std::array;

#[derive(Clone, Copy, Debug)]
pub(super) struct Portable([u64; 4]);

impl Portable {
    #[inline(always)]
    fn each(lane: impl Fn(usize) -> u64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3)])
    }
}

impl Vector for Portable {
    type Cpu = ();
    const LANES: usize = 4;
    const IS_NATIVE: bool = false;

    #[inline(never)]
    fn enable<T>((): (), work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn cpu(self) {}

    #[inline(always)]
    fn load((): (), words: &[u64]) -> Self {
        Self::each(|i| words[i])
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..4].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn load_pair((): (), words: &[u64], stride: usize) -> [Self; 2] {
        [Self::each(|i| words[i * stride]), Self::each(|i| words[i * stride + 1])]
    }

    #[inline(always)]
    fn store_pair([first, second]: [Self; 2], words: &mut [u64], stride: usize) {
        for i in 0..4 {
            (words[i * stride], words[i * stride + 1]) = (first.0[i], second.0[i]);
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::each(|i| self.0[i] & other.0[i])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self::each(|i| self.0[i] & !other.0[i])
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
    fn shift(self, by: i32) -> Self {
        Self::each(|i| if by < 0 { self.0[i] >> -by } else { self.0[i] << by })
    }

    #[inline(always)]
    fn next_words(self) -> Self {
        Self::each(|i| self.0[(i + 1) % 4])
    }

    #[inline(always)]
    fn occupied_words(self) -> u64 {
        (0..4).map(|i| u64::from(self.0[i] != 0) << i).sum()
    }

    #[inline(always)]
    fn load_block((): (), block: &Quad<Leaf>, vectors: &mut [Self]) {
        let leaves: &Quad<[u16; 16]> = cast_ref(block);
        let half = |y: usize, x: usize| u64::from(leaves[y / 16 * 2 + x][y % 16]) << (16 * x);
        let rows: [u64; 32] = array::from_fn(|y| half(y, 0) | half(y, 1));
        for (v, vector) in vectors.iter_mut().enumerate() {
            *vector = Self::each(|i| rows[8 * i + v] | rows[8 * i + v + 4] << 32);
        }
    }

    #[inline(always)]
    fn block_centre(rows: &[Self]) -> Leaf {
        cast::<[u16; 16], _>(array::from_fn(|y| {
            (rows[y % 4].0[y / 8 + 1] >> (8 + y / 4 % 2 * 32)) as u16
        }))
    }

    #[inline(always)]
    fn previous_block_rows<const BLOCKS: usize>(self) -> Self {
        Self::each(|i| self.0[i] << 32 | self.0[(i + 3) % 4] >> 32)
    }

    #[inline(always)]
    fn next_block_rows<const BLOCKS: usize>(self) -> Self {
        Self::each(|i| self.0[i] >> 32 | self.0[(i + 1) % 4] << 32)
    }

    #[inline(always)]
    fn join_leaves((): (), leaves: [&Leaf; 4], rows: &mut [u64; 16]) {
        let leaves = leaves.map(cast_ref::<Leaf, [u16; 16]>);
        *rows = array::from_fn(|y| (0..4).map(|x| u64::from(leaves[x][y]) << (16 * x)).sum());
    }

    #[inline(always)]
    fn middle_leaves((): (), rows: &[u64; 16]) -> [Leaf; 2] {
        [16, 32].map(|x| cast(rows.map(|row| (row >> x) as u16)))
    }
}
