//! The running sums of a block, and the counts that are read from them.
//!
//! A block is one long row of bits. With lanes of n bits, cell t has lane t / n of *phase* t % n,
//! and each phase is an array of its own. So a cell's sum lies in the same lane as its bit, and
//! no bit has to move between lanes: every step is a plain loop that compilers vectorise.

use super::lane::{Lane, order_lanes};
use super::loops::{count_before, mark, sum_south};
use super::plan::{Offset, Plan, SOUTH};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

/// Counts are made this many bytes at a time, so that they stay in the first cache.
const PIECE: usize = 4096;

/// Rows past the end, which the taps of cells that are not kept may reach.
const SPARE_ROWS: usize = 2;

/// A rectangle of cells, and the memory to count them in.
#[derive(Default)]
pub(super) struct Block {
    /// The words in a row, an even number.
    pub pitch: usize,
    /// The empty rows at the top, for taps that lie above the neighbourhood.
    margin: usize,
    /// The rows that have sums, with the margin.
    rows: usize,
    /// The cells in state 1.
    live: Vec<u64>,
    /// The phases, one after another.
    sums: Vec<u64>,
    /// The live cells before each lane.
    before: Vec<u64>,
    counts: Vec<u64>,
    /// The cells whose counts let them live, in rows of the same pitch.
    pub lives: Vec<u64>,
}

/// The first `len` words, which hold anything.
#[inline(always)]
fn room(words: &mut Vec<u64>, len: usize) -> &mut [u64] {
    if words.len() < len {
        words.resize(len, 0);
    }
    &mut words[..len]
}

impl Block {
    /// Shapes it for `rows` rows of `words` words, and returns those rows for the live cells.
    #[inline(always)]
    pub fn prepare(&mut self, plan: &Plan, words: usize, rows: usize) -> &mut [u64] {
        (self.pitch, self.margin) = (words.next_multiple_of(2), plan.directions.len() + 1);
        self.rows = self.margin + rows;
        let len = self.phase_len();
        let (margin, live) = room(&mut self.live, len).split_at_mut(self.margin * self.pitch);
        margin.fill(0);
        &mut live[..rows * self.pitch]
    }

    /// The words in a phase. The last term keeps the phases from all sharing sets of the cache.
    #[inline(always)]
    fn phase_len(&self) -> usize {
        ((self.rows + SPARE_ROWS) * self.pitch).next_multiple_of(16) + 8
    }

    /// Makes the running sums of the live cells.
    #[inline(always)]
    pub fn sum_live<L: Lane>(&mut self, plan: &Plan) {
        let (len, used) = (self.phase_len(), self.rows * self.pitch);
        let (live, before) = (&mut self.live[..used], room(&mut self.before, used));
        count_before::<L>(live, before);
        order_lanes::<L>(live);
        order_lanes::<L>(before);
        let further = plan.directions.strip_prefix(&[SOUTH]);
        let (mut previous, totals) = (&*before, room(&mut self.counts, self.pitch));
        for (phase, sums) in room(&mut self.sums, L::BITS * len).chunks_exact_mut(len).enumerate() {
            let (sums, bit) = (&mut sums[..used], L::bit(phase));
            match (further, phase) {
                (Some(_), 0) => sum_south::<L, true>((live, bit), previous, sums, totals),
                (Some(_), _) => sum_south::<L, false>((live, bit), previous, sums, totals),
                (None, _) => {
                    let lanes = cast_slice::<_, L>(live).iter().zip(cast_slice::<_, L>(previous));
                    for (sum, (&cells, &previous)) in cast_slice_mut(sums).iter_mut().zip(lanes) {
                        *sum = previous + L::wrap((cells & bit == bit).into());
                    }
                }
            }
            previous = sums;
        }
        self.sum_along::<L>(further.unwrap_or(&plan.directions));
    }

    /// Makes the running sums of what the cell in each column and row counts for.
    #[inline(always)]
    pub fn sum_values<L: Lane>(&mut self, plan: &Plan, value: impl Fn(usize, usize) -> u8) {
        let (len, width) = (self.phase_len(), self.pitch * 64);
        order_lanes::<L>(&mut self.live[..len]);
        let sums: &mut [L] = cast_slice_mut(room(&mut self.sums, L::BITS * len));
        let mut total = L::zeroed();
        for y in 0..self.rows {
            for x in 0..width {
                total += L::wrap(y.checked_sub(self.margin).map_or(0, |y| value(x, y)).into());
                sums[x % L::BITS * (len * 64 / L::BITS) + (y * width + x) / L::BITS] = total;
            }
        }
        self.sum_along::<L>(&plan.directions);
    }

    #[inline(always)]
    fn sum_along<L: Lane>(&mut self, directions: &[Offset]) {
        let (len, pitch) = (self.phase_len() * 64 / L::BITS, self.pitch * 64 / L::BITS);
        let sums: &mut [L] = cast_slice_mut(&mut self.sums);
        let chunk = 128 / L::BITS;
        for &(_, across) in directions {
            for y in self.margin..self.rows {
                // Phase 0 comes first, as a row's last cell may follow that row's first.
                for phase in 0..L::BITS {
                    let source = (y - 1) * pitch * L::BITS + phase;
                    let source = source.wrapping_add_signed(-across as isize);
                    let from = source % L::BITS * len + source / L::BITS;
                    let to = phase * len + y * pitch;
                    for at in (0..pitch / chunk).map(|column| column * chunk) {
                        let mut above = L::Chunk::zeroed();
                        above.as_mut().copy_from_slice(&sums[from + at..][..chunk]);
                        let mut here = L::Chunk::zeroed();
                        here.as_mut().copy_from_slice(&sums[to + at..][..chunk]);
                        for lane in 0..chunk {
                            here.as_mut()[lane] += above.as_ref()[lane];
                        }
                        sums[to + at..][..chunk].copy_from_slice(here.as_ref());
                    }
                }
            }
        }
    }

    /// Fills [`Self::lives`] for the cells that are `reach` from the top, the bottom and the left.
    #[inline(always)]
    pub fn decide<L: Lane>(&mut self, plan: &Plan, reach: usize) {
        let (len, width) = (self.phase_len() * 64 / L::BITS, self.pitch * 64);
        let words = room(&mut self.lives, (self.rows - self.margin - 2 * reach) * self.pitch);
        words.fill(0);
        let (live, sums): (&[L], &[L]) = (cast_slice(&self.live), cast_slice(&self.sums));
        let counts: &mut [L] = cast_slice_mut(room(&mut self.counts, PIECE / 8));
        let mut first = (self.margin + reach) * width + reach;
        for lives in cast_slice_mut::<_, L>(words).chunks_mut(counts.len()) {
            let lanes = lives.len();
            let counts = &mut counts[..lanes];
            for phase in 0..L::BITS {
                let cell = first + phase;
                let tap = |(y, x): Offset| {
                    let cell = cell.wrapping_add_signed(y as isize * width as isize + x as isize);
                    &sums[cell % L::BITS * len + cell / L::BITS..][..lanes]
                };
                let own = (&live[cell / L::BITS..][..lanes], L::bit(cell % L::BITS));
                if let ([[a, b, c, d]], [], [runs]) = (&*plan.fours, &*plan.weighted, &*plan.runs) {
                    let [a, b, c, d] = [tap(*a), tap(*b), tap(*c), tap(*d)];
                    mark(lives, L::bit(phase), own, runs, |i| a[i] + b[i] - c[i] - d[i]);
                    continue;
                }
                counts.fill(L::zeroed());
                for &[a, b, c, d] in &plan.fours {
                    let [a, b, c, d] = [tap(a), tap(b), tap(c), tap(d)];
                    for i in 0..lanes {
                        counts[i] += a[i] + b[i] - c[i] - d[i];
                    }
                }
                for &(offset, weight) in &plan.weighted {
                    for (count, &sum) in counts.iter_mut().zip(tap(offset)) {
                        *count += sum * L::wrap(weight.into());
                    }
                }
                for runs in &plan.runs {
                    mark(lives, L::bit(phase), own, runs, |i| counts[i]);
                }
            }
            first += lanes * L::BITS;
        }
        order_lanes::<L>(words);
    }
}
