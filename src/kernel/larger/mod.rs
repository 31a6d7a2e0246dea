//! Larger than Life, by running sums in vectors.

mod ageing;
mod lane;
mod loops;
mod moore;
mod plan;
mod sums;
#[cfg(test)]
mod tests;

use super::bitmap::Bitmap;
use super::vector::Vector;
use crate::rule::LargerThanLife;
use lane::Lane;
use moore::Moore;
use plan::Plan;
use std::{num::Wrapping, ops::Range};
use sums::Block;

/// A large square is cut into blocks of about this many words and rows, or more for a long reach.
const BLOCK_WORDS: usize = 8;
const BLOCK_ROWS: usize = 96;

#[derive(Clone, Debug)]
pub(super) struct RunningSums {
    reach: usize,
    states: usize,
    /// One for all cells, or one for even and one for odd cells.
    plans: Vec<Plan>,
    moore: Option<Moore>,
    /// What each state counts for, unless only state 1 counts, and once.
    values: Option<Vec<u8>>,
    /// How many different sums there can be.
    span: i64,
    fills_space: bool,
}

/// What one thread keeps from one square to the next.
#[derive(Default)]
pub(super) struct Scratch {
    block: Block,
    ring: Vec<u64>,
}

/// A rectangle of the result. In the window it reaches twice the reach further right and down.
struct Part {
    words: Range<usize>,
    rows: Range<usize>,
}

impl RunningSums {
    pub fn new(rule: &LargerThanLife) -> Self {
        let parities = [false, true].into_iter().take(1 + usize::from(rule.is_triangular()));
        let is_plain = rule.values().iter().zip(0..).all(|(&value, n)| value == u8::from(n == 1));
        let plans: Vec<_> = parities.map(|is_odd| Plan::new(rule, is_odd)).collect();
        Self {
            reach: rule.reach(),
            states: rule.states(),
            moore: Moore::new(rule, &plans[0]).filter(|_| is_plain),
            plans,
            values: (!is_plain).then(|| rule.values().to_vec()),
            span: rule.sums().end() - rule.sums().start() + 1,
            fills_space: rule.next_state(false, |_| 0) != 0,
        }
    }

    /// Makes `next` the cells of `window` a generation later, less the rule's reach on every side.
    ///
    /// `is_corner_odd` is the parity of the window's top-left cell, for a triangular rule.
    #[inline(always)]
    pub fn advance<V: Vector>(
        &self,
        cpu: V::Cpu,
        window: &Bitmap,
        is_corner_odd: bool,
        next: &mut Bitmap,
        scratch: &mut Scratch,
    ) {
        next.reset(window.side() - 2 * self.reach, window.planes());
        macro_rules! in_lanes {
            ($integer:ty) => {
                V::enable(
                    cpu,
                    #[inline(always)]
                    || {
                        self.advance_in::<V, Wrapping<$integer>>(
                            cpu,
                            window,
                            is_corner_odd,
                            next,
                            scratch,
                        )
                    },
                )
            };
        }
        // A lane must also have room for one sum that cannot occur.
        match self.span {
            ..0x100 => in_lanes!(i8),
            0x100..0x1_0000 => in_lanes!(i16),
            _ => in_lanes!(i32),
        }
    }

    #[inline(always)]
    fn advance_in<V: Vector, L: Lane>(
        &self,
        cpu: V::Cpu,
        window: &Bitmap,
        is_corner_odd: bool,
        next: &mut Bitmap,
        Scratch { block, ring }: &mut Scratch,
    ) {
        let (side, words) = (next.side(), next.words_in_row());
        let halo = self.reach.div_ceil(32);
        let across = if window.words_in_row() <= BLOCK_WORDS.max(3 * halo) {
            words
        } else {
            BLOCK_WORDS.max(2 * halo) - halo
        };
        // Each band of the Moore pass pays for its own rows above and below.
        let bands = if Moore::suits::<V, L>() && self.moore.is_some() { V::LANES } else { 1 };
        let down = side.div_ceil((side / (bands * BLOCK_ROWS.max(4 * self.reach))).max(1));
        for top in (0..side).step_by(down) {
            for left in (0..words).step_by(across) {
                let words = left..words.min(left + across);
                let Some(part) = self.cropped(window, words, top..side.min(top + down)) else {
                    continue;
                };
                if const { Moore::suits::<V, L>() }
                    && let Some(moore) = &self.moore
                {
                    moore.decide::<V, L>(cpu, (window, self.planes()), &part, next, ring);
                } else {
                    for (plan, is_odd) in self.plans.iter().zip([false, true]) {
                        self.decide::<L>(plan, window, &part, block);
                        // The result starts the same distance right and down, so it has the same parity.
                        let even_row = 0x5555_5555_5555_5555 << u8::from(is_odd != is_corner_odd);
                        let masks =
                            if self.plans.len() == 1 { [!0; 2] } else { [even_row, !even_row] };
                        copy_out(block, &part, masks, next);
                    }
                }
                ageing::age(self.states, window, &part, next);
            }
        }
    }

    /// The words of a row of the window on which these words of the result depend.
    #[inline(always)]
    fn words_read(&self, window: &Bitmap, words: &Range<usize>) -> Range<usize> {
        words.start..window.words_in_row().min(words.end + self.reach.div_ceil(32))
    }

    /// The part without the rows at its top and bottom that must stay empty.
    #[inline(always)]
    fn cropped(&self, window: &Bitmap, words: Range<usize>, rows: Range<usize>) -> Option<Part> {
        if self.fills_space {
            return Some(Part { words, rows });
        }
        let (read, pitch) = (self.words_read(window, &words), window.words_in_row());
        let (mut first, mut end) = (usize::MAX, 0);
        for plane in 0..window.planes() {
            let all =
                &window.words_from(plane, rows.start)[..(rows.len() + 2 * self.reach) * pitch];
            if all[read.start] == 0 && all.iter().fold(0, |any, word| any | word) == 0 {
                continue;
            }
            let is_occupied = |row: &[u64]| row[read.clone()].iter().any(|&word| word != 0);
            if let Some(y) = all.chunks_exact(pitch).position(is_occupied) {
                let last = all.chunks_exact(pitch).rposition(is_occupied).unwrap_or(y);
                (first, end) = (first.min(y), end.max(last + 1));
            }
        }
        (first < end).then(|| {
            let top = rows.start + first.saturating_sub(2 * self.reach);
            Part { words, rows: top..rows.end.min(rows.start + end) }
        })
    }

    /// Finds the cells of `part` whose counts let them live.
    #[inline(always)]
    fn decide<L: Lane>(&self, plan: &Plan, window: &Bitmap, part: &Part, block: &mut Block) {
        let (read, top) = (self.words_read(window, &part.words), part.rows.start);
        let (pitch, stride) = (read.len().next_multiple_of(2), window.words_in_row());
        let live = block.prepare(plan, read.len(), part.rows.len() + 2 * self.reach);
        for plane in 0..self.planes() {
            let cells = &window.words_from(plane, top)[read.start..];
            let merge = |live: &mut u64, &cells: &u64| {
                *live = if plane == 0 { cells } else { *live & !cells };
            };
            if read.len() == stride && pitch == stride {
                live.iter_mut().zip(cells).for_each(|(live, cells)| merge(live, cells));
                continue;
            }
            for (live, cells) in live.chunks_exact_mut(pitch).zip(cells.chunks(stride)) {
                live.iter_mut().zip(cells).for_each(|(live, cells)| merge(live, cells));
            }
        }
        match &self.values {
            None => block.sum_live::<L>(plan),
            Some(values) => block.sum_values::<L>(plan, |x, y| {
                let bit = |plane: usize| {
                    let word = window.row(plane, top + y).get(read.start + x / 64);
                    word.map_or(0, |word| (word >> (x % 64) & 1) << plane)
                };
                values.get((0..self.planes()).map(bit).sum::<u64>() as usize).map_or(0, |&n| n)
            }),
        }
        block.decide::<L>(plan, self.reach);
    }

    #[inline(always)]
    fn planes(&self) -> usize {
        (self.states - 1).ilog2() as usize + 1
    }
}

/// The bits of this word of a row that are within the side.
#[inline(always)]
fn inside(bitmap: &Bitmap, word: usize) -> u64 {
    !0 >> (64 * (word + 1)).saturating_sub(bitmap.side())
}

/// Adds the cells that live to plane 0, where the mask for an even or an odd row has them.
#[inline(always)]
fn copy_out(block: &Block, part: &Part, masks: [u64; 2], next: &mut Bitmap) {
    let (stride, top) = (next.words_in_row(), part.rows.start);
    for (column, word) in part.words.clone().enumerate() {
        let inside = inside(next, word);
        let [mut mask, mut other] = [masks[top % 2] & inside, masks[1 - top % 2] & inside];
        let (rows, lives, pitch) = (next.words_from_mut(0, top), &*block.lives, block.pitch);
        for y in 0..part.rows.len() {
            rows[y * stride + word] |= lives[y * pitch + column] & mask;
            (mask, other) = (other, mask);
        }
    }
}
