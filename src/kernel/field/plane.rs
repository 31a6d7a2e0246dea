//! The cells of a soup's field.

use super::{COLUMNS, PASS, SIDE, Stack};
use std::ops::RangeInclusive;

pub(super) const STACK_WORDS: usize = SIDE / 2;
pub(super) const HALO_WORDS: usize = PASS / 2;
pub(super) const BLOCK_WORDS: usize = STACK_WORDS + 2 * HALO_WORDS;

/// The spare words keep tiles that stand side by side in different sets of the CPU's cache.
const COLUMN_WORDS: usize = COLUMNS * STACK_WORDS + 44;

/// One bit for each cell of the field, by columns of tiles.
///
/// A word holds two rows of a column, the upper in its low half. The leftmost cell is bit [`PASS`]
/// of a half, where it stands in the block.
pub(crate) struct Plane(Box<[[u64; COLUMN_WORDS]; COLUMNS]>);

impl Plane {
    pub const BYTES: usize = COLUMNS * COLUMN_WORDS * size_of::<u64>();

    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// The leftmost cell is bit 0.
    #[inline(always)]
    pub fn row(&self, column: usize, y: usize) -> u32 {
        (self.0[column][y / 2] >> (y % 2 * 32)) as u32 >> PASS
    }

    #[inline(always)]
    pub fn set(&mut self, x: usize, y: usize) {
        self.0[x / SIDE][y / 2] |= 1 << (y % 2 * 32 + PASS + x % SIDE);
    }

    #[inline(always)]
    pub fn flip(&mut self, column: usize, y: usize, cells: u32) {
        self.0[column][y / 2] ^= u64::from(cells) << (y % 2 * 32 + PASS);
    }

    /// The cells that live in any of `rows`, or in a row that shares a word with the first or the last.
    #[inline(always)]
    pub fn union_of_rows(&self, column: usize, rows: RangeInclusive<usize>) -> u32 {
        let words = &self.0[column][rows.start() / 2..rows.end() / 2 + 1];
        let both = words.iter().fold(0, |any, word| any | word);
        (both | both >> 32) as u32 >> PASS
    }

    /// The first of `rows` with a live cell, given that the row above them has none.
    #[inline(always)]
    pub fn first_row(&self, column: usize, rows: RangeInclusive<usize>) -> Option<usize> {
        let first = rows.start() / 2;
        let words = &self.0[column][first..rows.end() / 2 + 1];
        let at = words.iter().position(|&word| word != 0)?;
        Some(2 * (first + at) + words[at].trailing_zeros() as usize / 32)
    }

    /// The first row of a stack that has a cell which `other` lacks.
    #[inline(always)]
    pub fn first_row_beyond(&self, other: &Self, stack: Stack) -> Option<usize> {
        let words = self.stack(stack).iter().zip(other.stack(stack));
        let (at, cells) =
            words.map(|(own, other)| own & !other).enumerate().find(|&(_, cells)| cells != 0)?;
        Some(stack.top() + 2 * at + cells.trailing_zeros() as usize / 32)
    }

    #[inline(always)]
    pub fn stack(&self, stack: Stack) -> &[u64] {
        &self.0[stack.column][stack.top() / 2..][..STACK_WORDS]
    }

    #[inline(always)]
    pub fn stack_mut(&mut self, stack: Stack) -> &mut [u64] {
        &mut self.0[stack.column][stack.top() / 2..][..STACK_WORDS]
    }

    /// The rows of a stack's block, in its own column and those to the west and the east.
    #[inline(always)]
    pub(super) fn block_rows(&self, stack: Stack) -> [&[u64]; 3] {
        let (columns, first) = (&self.0[stack.column - 1..][..3], stack.top() / 2 - HALO_WORDS);
        let rows = |at: usize| &columns[at][first..][..BLOCK_WORDS];
        [rows(1), rows(0), rows(2)]
    }
}
