//! Square neighbourhoods of a short range, which most rules have, in one pass with no taps.
//!
//! Each word of a vector walks down its own band of rows. As in [`super::sums`], a word's cells
//! are counted a phase at a time, so sliding east moves no bit between lanes.

use super::lane::Lane;
use super::plan::Plan;
use super::{Part, inside};
use crate::kernel::bitmap::Bitmap;
use crate::kernel::vector::{Vector, unrolled};
use crate::rule::LargerThanLife;
use bytemuck::{cast_slice, cast_slice_mut};

/// The neighbours of a word's cells must lie in it and the next.
const MAX_REACH: usize = 31;

#[derive(Clone, Debug)]
pub(super) struct Moore {
    reach: usize,
    /// The one entry of [`Plan::runs`].
    runs: [(i64, i64); 2],
}

#[inline(always)]
fn lanewise<V: Vector, L: Lane>(left: V, right: V, combine: impl Fn(L, L) -> L) -> V {
    let (mut words, mut others) = ([0; 8], [0; 8]);
    left.store(&mut words);
    right.store(&mut others);
    let (lanes, others): (&mut [L], &[L]) = (cast_slice_mut(&mut words), cast_slice(&others));
    for i in 0..V::LANES * 64 / L::BITS {
        lanes[i] = combine(lanes[i], others[i]);
    }
    V::load(left.cpu(), &words)
}

#[inline(always)]
fn add<V: Vector, L: Lane>(left: V, right: V) -> V {
    lanewise::<V, L>(left, right, |left, right| left + right)
}

#[inline(always)]
fn sub<V: Vector, L: Lane>(left: V, right: V) -> V {
    lanewise::<V, L>(left, right, |left, right| left - right)
}

/// All ones in the lanes where `left` is less.
#[inline(always)]
fn less<V: Vector, L: Lane>(left: V, right: V) -> V {
    lanewise::<V, L>(left, right, |left, right| L::wrap(-i64::from(left < right)))
}

/// `value` in every lane.
#[inline(always)]
fn splat<V: Vector, L: Lane>(cpu: V::Cpu, value: i64) -> V {
    let whole = u64::MAX >> (64 - L::BITS);
    V::splat(cpu, (value as u64 & whole) * (u64::MAX / whole))
}

/// The 64 cells from `x`, which is 1 to 63.
#[inline(always)]
fn cells_from<V: Vector>([near, far]: [V; 2], x: usize) -> V {
    near.shift(-(x as i32 & 63)).or(far.shift((64 - x as i32) & 63))
}

/// The number of bits that are set in each byte.
#[inline(always)]
fn count_bytes<V: Vector, L: Lane>(bits: V) -> V {
    let cpu = bits.cpu();
    let (twos, fours) = (splat::<V, L>(cpu, 0x3333), splat::<V, L>(cpu, 0x0f0f));
    let pairs = sub::<V, L>(bits, bits.shift(-1).and(splat::<V, L>(cpu, 0x5555)));
    let nibbles = add::<V, L>(pairs.and(twos), pairs.shift(-2).and(twos));
    add::<V, L>(nibbles, nibbles.shift(-4)).and(fours)
}

/// The sums along one row, for each phase in turn. That of phase n is too large by n.
struct RowSums<V> {
    sum: V,
    /// For even and odd phases, two bits that hold 1, plus the cell that enters, less the one that leaves.
    changes: [V; 2],
}

impl<V: Vector> RowSums<V> {
    #[inline(always)]
    fn new<L: Lane>(cells: [V; 2], width: usize) -> Self {
        let (near, cpu) = (cells[0], cells[0].cpu());
        let (mut sum, mut piece) = (V::splat(cpu, 0), near);
        for whole_lanes in 1..width / L::BITS + 1 {
            sum = add::<V, L>(sum, count_bytes::<V, L>(piece));
            piece = cells_from(cells, whole_lanes * L::BITS);
        }
        let rest = piece.and(splat::<V, L>(cpu, (1 << (width % L::BITS)) - 1));
        sum = add::<V, L>(sum, count_bytes::<V, L>(rest));
        if L::BITS == 16 {
            sum = add::<V, L>(sum, sum.shift(-8)).and(splat::<V, L>(cpu, 0xff));
        }
        let (entering, evens) = (cells_from(cells, width), splat::<V, L>(cpu, 0x5555));
        let even = add::<V, L>(entering.and(evens), evens.and_not(near));
        let odd = add::<V, L>(entering.shift(-1).and(evens), evens.and_not(near.shift(-1)));
        Self { sum, changes: [even, odd] }
    }

    #[inline(always)]
    fn next<L: Lane>(&mut self, phase: usize) -> V {
        let (sum, change) = (self.sum, self.changes[phase % 2].shift(-(phase as i32 & !1)));
        self.sum = add::<V, L>(sum, change.and(splat::<V, L>(sum.cpu(), 3)));
        sum
    }
}

/// The cells in state 1, in two words of each band.
#[inline(always)]
fn live<V: Vector>(cpu: V::Cpu, planes: &[&[u64]], at: usize, stride: usize) -> [V; 2] {
    let [mut near, mut far] = V::load_pair(cpu, &planes[0][at..], stride);
    for plane in &planes[1..] {
        let dying = V::load_pair(cpu, &plane[at..], stride);
        (near, far) = (near.and_not(dying[0]), far.and_not(dying[1]));
    }
    [near, far]
}

impl Moore {
    /// Whether [`lanewise`] is known to compile to one instruction. If it does not, taps are faster.
    pub const fn suits<V: Vector, L: Lane>() -> bool {
        cfg!(target_arch = "x86_64") && V::IS_NATIVE && L::BITS <= 16
    }

    /// `None` unless the rule suits this pass.
    pub fn new(rule: &LargerThanLife, plan: &Plan) -> Option<Self> {
        let (reach, r) = (rule.reach(), rule.reach() as i64);
        let mut offsets = (-r..=r).flat_map(|y| (-r..=r).map(move |x| (x, y)));
        let suits = reach <= MAX_REACH
            && offsets.all(|at| at == (0, 0) || rule.weight(false, at) == 1)
            && plan.runs.len() == 1;
        suits.then(|| Self { reach, runs: plan.runs[0] })
    }

    /// Writes the cells of `part` whose counts let them live to plane 0 of `next`.
    #[inline(always)]
    pub fn decide<V: Vector, L: Lane>(
        &self,
        cpu: V::Cpu,
        (window, planes): (&Bitmap, usize),
        part: &Part,
        next: &mut Bitmap,
        ring: &mut Vec<u64>,
    ) {
        // The limit is repeated so that the compiler knows it.
        let reach = self.reach.min(MAX_REACH);
        let width = 2 * reach + 1;
        // The ring holds the sums of each row until it leaves the neighbourhood, and then its cells.
        let slot_len = (L::BITS + 1) * V::LANES;
        ring.resize(ring.len().max(2 * reach * slot_len + 8), 0);
        let aligned = ring.as_ptr().align_offset(64).min(8);
        let (ring, own_at) = (&mut ring[aligned..], L::BITS * V::LANES);

        // Bands overlap if the rows do not divide evenly.
        let apart = part.rows.len() / V::LANES;
        let height = part.rows.len() - (V::LANES - 1) * apart;
        let (pitch, next_pitch) = (window.words_in_row(), next.words_in_row());
        let mut rows: [&[u64]; 8] = [&[]; 8];
        for (plane, rows) in rows.iter_mut().enumerate().take(planes) {
            *rows = window.words_from(plane, part.rows.start);
        }
        let rows = &rows[..planes];

        // Totals are kept with the run for births at the bottom of the signed range.
        let (bottom, [born, kept]) = (1 << (L::BITS - 1), self.runs);
        let born_end = splat::<V, L>(cpu, bottom + born.1 + 1);
        let kept_end = splat::<V, L>(cpu, bottom + kept.1 + 1);
        let to_kept = splat::<V, L>(cpu, born.0 - kept.0);

        for word in part.words.clone() {
            let inside = V::splat(cpu, inside(next, word));
            let out = &mut next.words_from_mut(0, part.rows.start)[word..];
            let mut totals = [inside; 16];
            unrolled!(for phase in 0..(L::BITS) {
                totals[phase] = splat::<V, L>(cpu, bottom - born.0 - (phase * width) as i64);
            });
            for y in 0..2 * reach {
                let cells = live::<V>(cpu, rows, y * pitch + word, apart * pitch);
                let slot = &mut ring[y * slot_len..][..slot_len];
                let mut sums = RowSums::new::<L>(cells, width);
                unrolled!(for phase in 0..(L::BITS) {
                    let sum = sums.next::<L>(phase);
                    sum.store(&mut slot[phase * V::LANES..]);
                    totals[phase] = add::<V, L>(totals[phase], sum);
                });
                cells_from(cells, reach).store(&mut slot[own_at..]);
            }
            let (mut oldest, mut middle) = (0, reach);
            for y in 0..height {
                let cells = live::<V>(cpu, rows, (y + 2 * reach) * pitch + word, apart * pitch);
                let slot = &mut ring[oldest * slot_len..][..slot_len];
                let mut sums = RowSums::new::<L>(cells, width);
                let [mut is_born, mut is_kept] = [V::splat(cpu, 0); 2];
                unrolled!(for phase in 0..(L::BITS) {
                    let (sum, slot) = (sums.next::<L>(phase), &mut slot[phase * V::LANES..]);
                    let total = add::<V, L>(totals[phase], sum);
                    totals[phase] = sub::<V, L>(total, V::load(cpu, slot));
                    sum.store(slot);
                    let bit = splat::<V, L>(cpu, 1 << phase);
                    is_born = is_born.or(less::<V, L>(total, born_end).and(bit));
                    is_kept =
                        is_kept.or(less::<V, L>(add::<V, L>(total, to_kept), kept_end).and(bit));
                });
                cells_from(cells, reach).store(&mut slot[own_at..]);
                let own = V::load(cpu, &ring[middle * slot_len + own_at..]);
                let mut lives = [0; 8];
                own.select(is_kept, is_born).and(inside).store(&mut lives);
                for band in 0..V::LANES {
                    out[(y + band * apart) * next_pitch] = lives[band];
                }
                let after = |slot: usize| if slot + 1 == 2 * reach { 0 } else { slot + 1 };
                (oldest, middle) = (after(oldest), after(middle));
            }
        }
    }
}
