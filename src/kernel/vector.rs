//! What the kernel needs from a CPU.

use crate::geometry::Quad;
use crate::leaf::Leaf;

/// 256 cells, as eight rows of a block or four rows of a window.
///
/// A square is held in N vectors, vector v with rows v, v + N, v + 2N, …, so that the rows above
/// and below are the adjacent vectors, and only the first and last need their lanes moved.
/// Whatever enters at the square's rim may be wrong: it never reaches the part that is kept.
pub(super) trait Vector: Copy {
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;

    /// Each cell's western neighbour.
    fn west(self) -> Self;
    /// Each cell's eastern neighbour.
    fn east(self) -> Self;

    /// Each row replaced by the one N rows above it.
    fn previous_rows<const N: usize>(self) -> Self;
    /// Each row replaced by the one N rows below it.
    fn next_rows<const N: usize>(self) -> Self;

    fn load_block(leaves: Quad<&Leaf>) -> [Self; 4];
    fn block_centre(block: [Self; 4]) -> Leaf;

    fn from_words(words: [u64; 4]) -> Self;
    fn to_words(self) -> [u64; 4];
    /// A bit for each word that is not zero.
    fn occupied_words(self) -> u64;
    /// Transposes a 4×4 matrix of words.
    fn transpose(vectors: [Self; 4]) -> [Self; 4];

    /// `when_set` where `self` is set, and `when_clear` elsewhere.
    #[inline(always)]
    fn select(self, when_set: Self, when_clear: Self) -> Self {
        when_clear.xor(self.and(when_set.xor(when_clear)))
    }
}
