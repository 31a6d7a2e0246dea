//! Decodes the commonest items of RLE many bytes at a time.
//!
//! Which byte comes next cannot be predicted, so each loop here treats every byte alike, and the
//! compiler turns it into vector code.

use crate::bits::{low_bits_of_bytes, set_bits};
use std::array;

const BYTES: usize = 64;

/// A longer count than this ends a block.
const MAX_DIGITS: usize = 4;

/// More than a block's items can add to either coordinate.
pub(super) const MAX_TRAVEL: u64 = BYTES as u64 * 10u64.pow(MAX_DIGITS as u32);

/// The items at the start of a text that are `b`, `o`, `$` or a blank, with short counts.
pub(super) struct Block {
    /// The bytes that they take.
    pub len: usize,
    /// A bit for the last byte of each `o` and `$`.
    marked: u64,
    /// The count of the item that ends at each byte, or 0.
    counts: [u16; BYTES],
    /// The sum of the counts before each byte.
    sums: [u32; BYTES + 1],
}

/// An `o` or a `$`.
pub(super) struct Item {
    /// Where its symbol is in the text.
    pub at: usize,
    pub count: u64,
    /// The sum of the counts of all earlier items in the block.
    pub sum: u64,
}

impl Block {
    /// A shorter block than this was ended by something that it cannot take.
    pub const LEAST_WHOLE: usize = BYTES - MAX_DIGITS;

    /// `text` must not start inside a count.
    #[inline(always)]
    pub fn new(text: &[u8]) -> Self {
        let mut padded = [0; MAX_DIGITS + BYTES];
        match text.first_chunk::<BYTES>() {
            Some(whole) => padded[MAX_DIGITS..].copy_from_slice(whole),
            None => padded[MAX_DIGITS..][..text.len()].copy_from_slice(text),
        }
        // A count is kept as its last two digits and its hundreds, since bytes make the widest vectors.
        let [mut low, mut high, mut is_marked, mut is_plain] = [[0; BYTES]; 4];
        for at in 0..BYTES {
            let byte = padded[MAX_DIGITS + at];
            let (mut digits, mut in_count) = ([0; MAX_DIGITS], u8::MAX);
            for (back, digit) in digits.iter_mut().enumerate() {
                let value = padded[MAX_DIGITS - 1 + at - back].wrapping_sub(b'0');
                in_count &= mask(value < 10);
                *digit = value & in_count;
            }
            let uncounted = mask(!padded[MAX_DIGITS - 1 + at].is_ascii_digit());
            let marked = mask(byte == b'o') | mask(byte == b'$');
            let symbol = marked | mask(byte == b'b');
            let blank = (mask(byte == b'\n') | mask(byte == b' ')) & uncounted;
            let digit = mask(byte.is_ascii_digit()) & !in_count & !(uncounted & mask(byte == b'0'));
            low[at] = (digits[0] + 10 * digits[1] + (uncounted & 1)) & symbol;
            high[at] = (digits[2] + 10 * digits[3]) & symbol;
            (is_marked[at], is_plain[at]) = (marked, symbol | blank | digit);
        }
        let (plain, marked) = (bits(&is_plain).trailing_ones() as usize, bits(&is_marked));
        // A count that is cut off is left for the next block.
        let len =
            text[..plain].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
        let counts: [u16; BYTES] =
            array::from_fn(|at| u16::from(low[at]) + 100 * u16::from(high[at]));
        let mut sums = [0; BYTES + 1];
        for at in 0..BYTES {
            sums[at + 1] = sums[at] + u32::from(counts[at]);
        }
        let taken = u64::MAX.unbounded_shr((BYTES - len) as u32);
        Self { len, marked: marked & taken, counts, sums }
    }

    #[inline(always)]
    pub fn items(&self) -> impl Iterator<Item = Item> {
        set_bits(self.marked).map(|at| at as usize).map(|at| Item {
            at,
            count: self.counts[at].into(),
            sum: self.sums[at].into(),
        })
    }

    /// The sum of the counts of all its items.
    #[inline(always)]
    pub fn sum(&self) -> u64 {
        self.sums[self.len].into()
    }
}

#[inline(always)]
fn mask(flag: bool) -> u8 {
    u8::from(flag).wrapping_neg()
}

#[inline(always)]
fn bits(masks: &[u8; BYTES]) -> u64 {
    let mut bits = 0;
    for (at, &word) in masks.as_chunks().0.iter().enumerate() {
        bits |= low_bits_of_bytes(u64::from_le_bytes(word)) << (8 * at);
    }
    bits
}
