//! A square of cells of any size, as bit planes.

use super::circuit::{WINDOW_SIDE, Window};

/// Plane p holds bit p of each state. Rows run from the top, and bit 0 of a row is its leftmost cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    side: usize,
    planes: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// Makes it an empty square of this size, and keeps its memory.
    pub fn reset(&mut self, side: usize, planes: usize) {
        self.words.clear();
        self.resize(side, planes);
    }

    /// The same, but its cells may be any.
    #[inline(always)]
    pub fn resize(&mut self, side: usize, planes: usize) {
        (self.side, self.planes) = (side, planes);
        // The spare word lets any cell start a load of two.
        self.words.resize(planes * side * self.words_in_row() + 1, 0);
    }

    #[inline(always)]
    pub fn side(&self) -> usize {
        self.side
    }

    #[inline(always)]
    pub fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub fn words_in_row(&self) -> usize {
        self.side.div_ceil(64)
    }

    /// The planes of a bitmap of 64×64 cells.
    #[inline(always)]
    pub fn windows(&self) -> &[Window] {
        assert_eq!(self.side, WINDOW_SIDE);
        self.words.as_chunks().0
    }

    #[inline(always)]
    pub fn windows_mut(&mut self) -> &mut [Window] {
        assert_eq!(self.side, WINDOW_SIDE);
        self.words.as_chunks_mut().0
    }

    #[inline(always)]
    fn start(&self, plane: usize, y: usize) -> usize {
        (plane * self.side + y) * self.words_in_row()
    }

    /// Bits past the side mean nothing.
    #[inline(always)]
    pub fn row(&self, plane: usize, y: usize) -> &[u64] {
        &self.words[self.start(plane, y)..][..self.words_in_row()]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, plane: usize, y: usize) -> &mut [u64] {
        let (start, len) = (self.start(plane, y), self.words_in_row());
        &mut self.words[start..][..len]
    }

    /// The words from the start of row `y` on, through any later planes and a spare word.
    #[inline(always)]
    pub fn words_from(&self, plane: usize, y: usize) -> &[u64] {
        &self.words[self.start(plane, y)..]
    }

    #[inline(always)]
    pub fn words_from_mut(&mut self, plane: usize, y: usize) -> &mut [u64] {
        let start = self.start(plane, y);
        &mut self.words[start..]
    }

    /// The 64 cells from (`x`, `y`) eastward. Those past the side mean nothing.
    #[inline(always)]
    pub fn bits(&self, plane: usize, x: usize, y: usize) -> u64 {
        let at = self.start(plane, y) + x / 64;
        ((u128::from(self.words[at + 1]) << 64 | u128::from(self.words[at])) >> (x % 64)) as u64
    }

    /// Sets the bits of `cells` from (`x`, `y`) eastward. None may lie past the side.
    #[inline(always)]
    pub fn set_bits(&mut self, plane: usize, x: usize, y: usize, cells: u64) {
        let (at, cells) = (self.start(plane, y) + x / 64, u128::from(cells) << (x % 64));
        self.words[at] |= cells as u64;
        self.words[at + 1] |= (cells >> 64) as u64;
    }
}
