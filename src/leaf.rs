//! A 16×16 square of bits.

use crate::geometry::{Cell, Quad};
use std::array;

/// Rows from the top; bit 0 of a row is its leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Leaf(pub [u16; 16]);

impl Leaf {
    pub const EMPTY: Self = Self([0; 16]);

    #[inline]
    pub fn words(&self) -> &[u64; 4] {
        bytemuck::cast_ref(self)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    pub fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// Bit x is set if column x holds a live cell.
    pub fn columns(&self) -> u16 {
        self.0.iter().fold(0, |any, row| any | row)
    }

    /// Bit y is set if row y holds a live cell.
    pub fn rows(&self) -> u16 {
        self.0.iter().rev().fold(0, |any, &row| any << 1 | u16::from(row != 0))
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..16).flat_map(move |y| set_bits(self.0[y].into()).map(move |x| (x.into(), y as i64)))
    }

    /// The leaf whose corner is at (`x`, `y`), each from 0 to 16, in a block of four.
    #[inline]
    pub fn window(block: Quad<&Self>, x: usize, y: usize) -> Self {
        let rows = Self::block_rows(block);
        Self(array::from_fn(|row| (rows[y + row] >> x) as u16))
    }

    #[inline]
    pub fn centre([nw, ne, sw, se]: Quad<&Self>) -> Self {
        let middle = |west: &Self, east: &Self| west.zip(east, |west, east| west >> 8 | east << 8);
        let (north, south) = (*middle(nw, ne).words(), *middle(sw, se).words());
        bytemuck::cast([north[2], north[3], south[0], south[1]])
    }

    #[inline]
    pub fn block_rows([nw, ne, sw, se]: Quad<&Self>) -> [u32; 32] {
        let mut rows = [0; 32];
        for y in 0..16 {
            rows[y] = u32::from(nw.0[y]) | u32::from(ne.0[y]) << 16;
            rows[y + 16] = u32::from(sw.0[y]) | u32::from(se.0[y]) << 16;
        }
        rows
    }

    #[inline]
    pub fn zip(&self, other: &Self, merge: impl Fn(u16, u16) -> u16) -> Self {
        Self(array::from_fn(|y| merge(self.0[y], other.0[y])))
    }

    /// Joins 8×8 squares that hold one row in each byte, the top row lowest.
    pub fn from_quarters(quarters: Quad<u64>) -> Self {
        let bytes = quarters.map(u64::to_le_bytes);
        Self(array::from_fn(|y| {
            u16::from_le_bytes([bytes[y / 8 * 2][y % 8], bytes[y / 8 * 2 + 1][y % 8]])
        }))
    }

    pub fn quarters(&self) -> Quad<u64> {
        array::from_fn(|q| {
            u64::from_le_bytes(array::from_fn(|y| self.0[q / 2 * 8 + y].to_le_bytes()[q % 2]))
        })
    }

    pub fn mirrored(&self) -> Self {
        Self(self.0.map(u16::reverse_bits))
    }

    pub fn transposed(&self) -> Self {
        let mut turned = Self::EMPTY;
        for (x, y) in self.cells() {
            turned.0[x as usize] |= 1 << y;
        }
        turned
    }
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        position
    })
}
