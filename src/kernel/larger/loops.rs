//! The inner loops of [`super::sums`], written so that compilers vectorise them.

use super::lane::Lane;
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

/// Rows of this many words are long enough to be loops of their own.
const WIDE: usize = 16;

/// Gives each lane of `before` the number of bits that are set in the earlier lanes of `live`.
#[inline(always)]
pub(super) fn count_before<L: Lane>(live: &[u64], before: &mut [u64]) {
    let whole = u64::MAX >> (64 - L::BITS);
    let ones = u64::MAX / whole;
    let mut total = 0;
    for (before, word) in before.iter_mut().zip(live) {
        *before = (total & whole) * ones;
        total += u64::from(word.count_ones());
    }
    let tops = ones << (L::BITS - 1);
    for (before, word) in before.iter_mut().zip(live) {
        let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let bytes = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
        let within_word = bytes.wrapping_mul(0x0101_0101_0101_0100) & (0xff * ones);
        // The top bits stay out of the addition, so that no lane carries into the next.
        *before = ((*before & !tops) + within_word) ^ (*before & tops);
    }
}

/// Makes a phase from the one before it, or the `IS_FIRST` from the counts before each lane, and
/// sums it southward. A row is `totals.len()` words.
#[inline(always)]
pub(super) fn sum_south<L: Lane, const IS_FIRST: bool>(
    (live, bit): (&[u64], L),
    previous: &[u64],
    sums: &mut [u64],
    totals: &mut [u64],
) {
    let step = |total: &mut L, cells: L, previous: L| {
        let cell = L::wrap((cells & bit == bit).into());
        *total += if IS_FIRST { previous + cell } else { cell };
        if IS_FIRST { *total } else { previous + *total }
    };
    if totals.len() >= WIDE {
        totals.fill(0);
        let totals: &mut [L] = cast_slice_mut(totals);
        let len = totals.len();
        let rows = cast_slice(live).chunks_exact(len).zip(cast_slice(previous).chunks_exact(len));
        for (sums, (live, previous)) in cast_slice_mut(sums).chunks_exact_mut(len).zip(rows) {
            for i in 0..len {
                sums[i] = step(&mut totals[i], live[i], previous[i]);
            }
        }
        return;
    }
    // Short rows would wait for the totals to pass through memory, so each column keeps its own.
    let (columns, sums): (_, &mut [L::Chunk]) = (totals.len() / 2, cast_slice_mut(sums));
    let live: &[L::Chunk] = &cast_slice(live)[..sums.len()];
    let previous: &[L::Chunk] = &cast_slice(previous)[..sums.len()];
    for mut at in 0..columns {
        let mut total = L::Chunk::zeroed();
        while at < sums.len() {
            let (cells, mut sum) = (live[at], previous[at]);
            for lane in 0..128 / L::BITS {
                let (total, sum) = (&mut total.as_mut()[lane], &mut sum.as_mut()[lane]);
                *sum = step(total, cells.as_ref()[lane], *sum);
            }
            sums[at] = sum;
            at += columns;
        }
    }
}

/// Sets `bit` in each lane whose count is in the run for the state of its `own` cell.
#[inline(always)]
pub(super) fn mark<L: Lane>(
    lives: &mut [L],
    bit: L,
    (own, own_bit): (&[L], L),
    runs: &[(i64, i64); 2],
    count: impl Fn(usize) -> L,
) {
    // Moving a run to the bottom of the signed range leaves one comparison.
    let bottom = L::bit(L::BITS - 1);
    let [born, kept] =
        runs.map(|(start, more)| (bottom - L::wrap(start), bottom + L::wrap(more + 1)));
    for i in 0..lives.len() {
        let count = count(i);
        let (is_born, is_kept) = (count + born.0 < born.1, count + kept.0 < kept.1);
        let is_alive = if own[i] & own_bit == L::zeroed() { is_born } else { is_kept };
        lives[i] |= if is_alive { bit } else { L::zeroed() };
    }
}
