//! Proves that a model holds for all time.
//!
//! Look from the head, and write M(k) for the model after k laps of q generations. M(k) and M(k + 1)
//! differ only in the cells of each tail, k steps out. A cell's fate over a lap depends only on the
//! cells within q of it. So what a lap makes of those two states differs only within q of a tail, and
//! there depends only on the cells within 2q of it: call that box the tail's *window*.
//!
//! Windows recede in straight lines. So there is a lap K from which each is for ever clear of all that
//! M(0) had, of every other window, and of every trail but two kinds: its own, and those of faster
//! tails on the same heading. Both look the same from the window again after m laps, for some m that
//! follows from the steps, and is 1 if there is no faster tail. So all that the windows ever hold, they
//! hold at the laps K to K + m − 1.
//!
//! Now let the real pattern equal the model at the laps K to K + m + 1. Then a lap turns the difference
//! between M(k) and M(k + 1) into that between M(k + 1) and M(k + 2), for those k and so for all later
//! ones. By induction the pattern always equals the model. This needs only two states, a range of 1,
//! and an unbounded plane; under a rule that alternates, q is even.

use super::model::{Model, Tail};
use crate::engine::run::Run;
use crate::engine::state::State;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// The largest m that is tried.
const MAX_CYCLE: u64 = 4096;

/// A model that holds for all time.
pub(crate) struct Proof {
    /// It starts from the real pattern, at a lap from which the windows are clear.
    pub model: Model,
    /// Holds the head at that lap, with more than a step of each trail, and nothing of any window.
    pub head: Rect,
    /// The laps after which every window holds the same cells again.
    pub cycle: u64,
}

fn dot(a: &Point, b: &Point) -> BigInt {
    &a.x * &b.x + &a.y * &b.y
}

/// How far a box reaches in a direction.
fn reach(bounds: &Rect, direction: &Point) -> BigInt {
    let further =
        |along: &BigInt, min, max| if along.is_positive() { along * max } else { along * min };
    further(&direction.x, bounds.min_x(), bounds.max_x())
        + further(&direction.y, bounds.min_y(), bounds.max_y())
}

/// The lap from which `leader` is wholly beyond `other` in a direction in which it gains each lap.
fn lap_beyond(leader: &Rect, other: &Rect, direction: &Point, gain: &BigInt) -> BigInt {
    (reach(other, direction) + reach(leader, &direction.times(-1))).div_floor(gain) + 1
}

/// K and m, for tails with these steps and windows, and a box that holds M(0) and the windows.
fn clear_from(tails: &[(&Point, Rect)], base: &Rect) -> Option<(BigUint, u64)> {
    let (mut first, mut longest) = (BigInt::ZERO, 1);
    for (at, (step, window)) in tails.iter().enumerate() {
        let length = Some(dot(step, step)).filter(BigInt::is_positive)?;
        // Beyond the base, it is also beyond where its own trail, or one on its heading, begins.
        first = first.max(lap_beyond(window, base, step, &length));
        let mut cycle = BigInt::from(1);
        for (_, (other_step, other)) in tails.iter().enumerate().filter(|(other, _)| *other != at) {
            let across = Point::new(-&other_step.y, other_step.x.clone());
            let (drift, along) = (dot(step, &across), dot(step, other_step));
            if !drift.is_zero() {
                // It leaves the strip in which the other's trail and window lie.
                let away = across.times(drift.signum());
                first = first.max(lap_beyond(window, other, &away, &drift.abs()));
            } else if along < length {
                // The other is slower or goes the other way, so its trail is left behind too.
                first = first.max(lap_beyond(window, other, step, &(&length - along)));
            } else if along > length {
                // So many of its steps are a whole number of the other's.
                cycle = cycle.lcm(&(&along / along.gcd(&length)));
            } else {
                return None;
            }
        }
        longest = longest.max(cycle.to_u64().filter(|&cycle| cycle <= MAX_CYCLE)?);
    }
    Some((first.to_biguint()?, longest))
}

impl Model {
    /// The box that holds M(0) and the windows, then K and m.
    fn terms(&self, run: &Run) -> Option<(Rect, BigUint, u64)> {
        let rule = run.rule();
        // A tail's next change must lie within what its last one can affect.
        let is_within_light = |tail: &Tail| {
            let Point { x, y } = self.shift_of(tail);
            x.abs().max(y.abs()) <= self.lap.into()
        };
        let applies = rule.has_census() && !rule.has_grid() && !run.is_odd(&self.lap.into());
        if !applies || !self.tails.iter().all(is_within_light) {
            return None;
        }
        let windows: Vec<(&Point, Rect)> = (self.tails.iter())
            .map(|tail| (&tail.step, tail.bounds(run).grown(2 * self.lap)))
            .collect();
        let cells = run.bounding_box(&self.start.root)?;
        let base = windows.iter().fold(cells, |base, (_, window)| base.union(window));
        let (first, cycle) = clear_from(&windows, &base)?;
        Some((base, first, cycle))
    }

    /// The last generation that a proof would have to reach.
    pub fn proving_generation(&self, run: &Run) -> Option<BigUint> {
        self.terms(run).map(|(_, first, cycle)| self.generation_after(&(first + cycle + 1u8)))
    }

    pub fn prove(&self, run: &mut Run) -> Result<Option<Proof>> {
        let Some((base, first, cycle)) = self.terms(run) else { return Ok(None) };
        let mut real = self.start.clone();
        // Looks on the way end a wrong guess soon after it fails.
        for laps in (2..first.bits().saturating_sub(1)).map(|bit| BigUint::from(1u8) << bit) {
            if !self.holds_after(run, &mut real, &laps)? {
                return Ok(None);
            }
        }
        for more in 0..=cycle + 1 {
            if !self.holds_after(run, &mut real, &(&first + more))? {
                return Ok(None);
            }
        }
        let laps = BigInt::from(first + cycle + 1u8);
        let moved = |tail: &Tail| {
            let change = run.shifted(&tail.change, &self.shift_of(tail).times(laps.clone()))?;
            Ok(Tail { change, step: tail.step.clone() })
        };
        let tails = self.tails.iter().map(moved).collect::<Result<_>>()?;
        let model = Self { start: real, lap: self.lap, shift: self.shift.clone(), tails };
        Ok(Some(Proof { model, head: base.moved(&self.shift.times(laps)), cycle }))
    }

    /// Takes `real` on to a lap, and compares it with the model there.
    fn holds_after(&self, run: &mut Run, real: &mut State, laps: &BigUint) -> Result<bool> {
        run.advance(real, &self.generation_after(laps))?;
        Ok(self.cells_after(run, &laps.clone().into())?.tree() == real.root.tree())
    }
}

impl Proof {
    /// The model whose laps start at the first of two real states, a lap apart and in this one's first lap.
    pub fn in_phase(&self, run: &mut Run, [start, next]: &[State; 2]) -> Result<Model> {
        let Model { lap, shift, tails, .. } = &self.model;
        let phase = &start.generation - &self.model.start.generation;
        let (change, start) = (run.change(start, next, shift)?, start.clone());
        let part = |tail: &Tail| {
            let near = tail.bounds(run).grown(phase.clone());
            Ok(Tail { change: run.cropped(&change, &near)?, step: tail.step.clone() })
        };
        let tails = tails.iter().map(part).collect::<Result<_>>()?;
        Ok(Model { start, lap: *lap, shift: shift.clone(), tails })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn overlap(a: &Rect, b: &Rect) -> bool {
        let both = a.union(b);
        both.width() < a.width() + b.width() && both.height() < a.height() + b.height()
    }

    proptest! {
        #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn from_its_lap_on_a_window_meets_only_what_repeats_with_it(
            tails in prop::collection::vec(([-3..4, -3..4], [-9..9, -9..9], [1..6, 1..6]), 1..4),
        ) {
            let steps: Vec<Point> = tails.iter().map(|([x, y], ..)| Point::new(*x, *y)).collect();
            let boxes = tails.iter().map(|&(_, [x, y], [w, h])| Rect::new(x, y, w, h).unwrap());
            let tails: Vec<(&Point, Rect)> = steps.iter().zip(boxes).collect();
            let base = tails.iter().fold(Rect::origin(), |base, (_, window)| base.union(window));
            let Some((first, cycle)) = clear_from(&tails, &base) else { return Ok(()) };
            let first = first.to_i64().unwrap();
            // The copies of other windows that one meets, as seen from it.
            let view = |at: usize, lap: i64| {
                let window = tails[at].1.moved(&steps[at].times(lap));
                assert!(!overlap(&window, &base));
                let mut met = Vec::new();
                for (other, (step, bounds)) in tails.iter().enumerate() {
                    assert!(other == at || !overlap(&window, &bounds.moved(&step.times(lap))));
                    let copies = (0..lap).map(|copy| bounds.moved(&step.times(copy)));
                    let near = copies.filter(|copy| overlap(&window, copy));
                    met.extend(near.map(|copy| (other, copy.corner().minus(&window.corner()))));
                }
                met
            };
            for (at, lap) in (0..tails.len()).flat_map(|at| [0, 1, 7].map(|more| (at, first + more))) {
                let repeats = |laps| (1..3).all(|times| view(at, lap) == view(at, lap + times * laps));
                prop_assert!((1..=cycle as i64).any(repeats));
            }
        }
    }
}
