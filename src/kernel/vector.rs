//! What the kernel needs from a CPU.

use crate::bits::low_bits_of_bytes;
use crate::geometry::Quad;
use crate::leaf::Leaf;
use std::fmt::Debug;

/// Some rows of cells: [`Self::LANES`] rows of a window, or twice as many of a block.
///
/// Every function that makes a vector takes a [`Self::Cpu`], so holding a vector proves that the
/// CPU has its instructions. Whatever enters at the rim of a window or block may be wrong: it never
/// reaches the part that is kept.
pub(super) trait Vector: Copy {
    /// Proof that this CPU has the instructions.
    type Cpu: Copy + Debug;

    /// The number of 64-bit words: four or eight.
    const LANES: usize;

    /// Whether an operation is an instruction or two, so that unrolled code stays small.
    const IS_NATIVE: bool = true;

    /// Calls `work` from a function compiled for these instructions. Only code that is inlined
    /// there gains by it, which is why so much of the kernel is `#[inline(always)]`.
    fn enable<T>(cpu: Self::Cpu, work: impl FnOnce() -> T) -> T;

    /// The proof that this vector stands for.
    fn cpu(self) -> Self::Cpu;

    /// The first [`Self::LANES`] words.
    fn load(cpu: Self::Cpu, words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);

    /// Two vectors: the words 0, `stride`, 2 × `stride`, …, and the word after each of those.
    fn load_pair(cpu: Self::Cpu, words: &[u64], stride: usize) -> [Self; 2];
    fn store_pair(pair: [Self; 2], words: &mut [u64], stride: usize);

    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;

    /// Moves the cells of each word east, or west if `by` is negative.
    fn shift(self, by: i32) -> Self;

    /// Each word replaced by the next.
    fn next_words(self) -> Self;
    /// A bit for each word that is not zero.
    fn occupied_words(self) -> u64;

    /// Fills the N = 16 / [`Self::LANES`] vectors of `rows`, vector v with the rows v, v + N, ….
    fn load_block(cpu: Self::Cpu, block: &Quad<Leaf>, rows: &mut [Self]);
    fn block_centre(rows: &[Self]) -> Leaf;
    /// Each row replaced by the one N rows above it, where N vectors hold one or two `BLOCKS`.
    fn previous_block_rows<const BLOCKS: usize>(self) -> Self;
    /// The same with the row N rows below.
    fn next_block_rows<const BLOCKS: usize>(self) -> Self;

    /// Writes the rows of four leaves that stand side by side.
    fn join_leaves(cpu: Self::Cpu, leaves: [&Leaf; 4], rows: &mut [u64; 16]);
    /// The second and third of the four leaves that `rows` hold.
    fn middle_leaves(cpu: Self::Cpu, rows: &[u64; 16]) -> [Leaf; 2];

    #[inline(always)]
    fn splat(cpu: Self::Cpu, word: u64) -> Self {
        Self::load(cpu, &[word; 8])
    }

    /// Each cell's western neighbour.
    #[inline(always)]
    fn west(self) -> Self {
        self.shift(1)
    }

    /// Each cell's eastern neighbour.
    #[inline(always)]
    fn east(self) -> Self {
        self.shift(-1)
    }

    /// A bit for each byte that is not zero, from the lowest byte of the first word.
    #[inline(always)]
    fn occupied_bytes(self) -> u64 {
        const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let mut words = [0; 8];
        self.store(&mut words);
        let of_word = |word: u64| low_bits_of_bytes((((word & LOW_BITS) + LOW_BITS) | word) >> 7);
        (0..Self::LANES).fold(0, |bytes, at| bytes | of_word(words[at]) << (8 * at))
    }

    /// Lays out two blocks, whose rows come in order and two to a word, as if they were one of twice
    /// the height. Of the N `vectors`, vector v then holds the rows v, v + N, ….
    #[inline(always)]
    fn rows_to_blocks(vectors: &mut [Self]) {
        transpose_rows(vectors);
    }

    /// The inverse of [`Self::rows_to_blocks`].
    #[inline(always)]
    fn blocks_to_rows(vectors: &mut [Self]) {
        transpose_rows(vectors);
    }

    /// `when_set` where `self` is set, and `when_clear` elsewhere.
    #[inline(always)]
    fn select(self, when_set: Self, when_clear: Self) -> Self {
        when_clear.xor(self.and(when_set.xor(when_clear)))
    }
}

/// Transposes the 8×8 halves of words in eight `vectors`.
#[inline(always)]
fn transpose_rows<V: Vector>(vectors: &mut [V]) {
    let mut words = [[0; 4]; 8];
    unrolled!(for v in 0..8 {
        vectors[v].store(&mut words[v]);
    });
    unrolled!(for v in 0..8 {
        let half = |source: usize| u64::from((words[source][v / 2] >> (v % 2 * 32)) as u32);
        let mut column = [0; 4];
        unrolled!(for at in 0..4 {
            column[at] = half(2 * at) | half(2 * at + 1) << 32;
        });
        vectors[v] = V::load(vectors[v].cpu(), &column);
    });
}

/// A vector whose bytes can index a table of 64.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) trait ByteLookup: Vector {
    /// About how many operations it takes to look up the fates of a vector of cells.
    const LOOKUP_OPERATIONS: usize;

    /// For each byte, the entry of `table` that its low six bits name.
    fn look_up(self, table: &[u8; 64]) -> Self;

    /// Keeps the bytes where `bytes` has the bit that the low three bits of `positions` name.
    fn where_bit_is_set(self, bytes: Self, positions: Self) -> Self;
}

/// Runs `$body` for each `$index` below `$count`, which is at most 16, with no loop. Compilers leave
/// large bodies rolled up, and then can neither share work between rounds nor fold the indices.
macro_rules! unrolled {
    (for $index:ident in 0..$count:tt $body:block) => {
        unrolled!($index $count $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident $count:tt $body:block $($each:literal)*) => {$(
        #[allow(unconditional_panic, arithmetic_overflow, unused_assignments, reason = "some rounds are never run")]
        if const { $each < $count } {
            let $index: usize = $each;
            $body
        }
    )*};
}
pub(super) use unrolled;
