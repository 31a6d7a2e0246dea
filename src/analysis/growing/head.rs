//! The least period of a head, and when the pattern became regular.

use super::bystanders::Bystanders;
use crate::analysis::analyser::Analyser;
use crate::analysis::repeat::factors;
use crate::engine::{Model, Proof, State};
use crate::error::Result;
use crate::geometry::Point;
use crate::tree::SetOperation;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

/// The most phases in which to look for one with no boat-bit in the making.
const BIT_PHASES: u64 = 64;

pub(super) struct Head {
    pub period: u64,
    pub shift: Point,
    /// The objects that a gun never touches, if they could be told from it.
    pub bystanders: Option<Bystanders>,
    /// Whether a gun has still lifes that are there only in every other period.
    pub has_bits: bool,
}

impl Analyser<'_, '_> {
    /// `early` is the model that `proof` is of, which starts when the trails were still short.
    pub(super) fn head(&mut self, early: &Model, proof: &Proof) -> Result<Head> {
        let Model { start, lap, shift, .. } = &proof.model;
        let period = self.least_period(proof, start, *lap)?;
        if *shift != Point::default() {
            let shift = shift.part(period, *lap).expect("it has repeated");
            return Ok(Head {
                period,
                shift,
                bystanders: Some(Bystanders::default()),
                has_bits: false,
            });
        }
        let (gun, bystanders) = match self.without_bystanders(early, proof, period)? {
            Some((gun, bystanders)) => (gun, Some(bystanders)),
            None => (start.clone(), None),
        };
        let stood_by = bystanders.as_ref().is_some_and(|found| !found.objects.is_empty());
        let period = if stood_by { self.least_period(proof, &gun, period)? } else { period };
        let has_bits = period.is_multiple_of(2) && self.differs_by_bits(proof, gun, period / 2)?;
        let period = if has_bits { period / 2 } else { period };
        Ok(Head { period, shift: Point::default(), bystanders, has_bits })
    }

    /// Whether at some phase a gun and its streams repeat after `half` their period, but for cells
    /// that keep still. A boat-bit is such: it stops gliders by turning one into a boat, which the next
    /// removes. Guns are named by their period without these.
    fn differs_by_bits(&mut self, proof: &Proof, gun: State, half: u64) -> Result<bool> {
        if self.run.is_odd(&half.into()) {
            return Ok(false);
        }
        let (mut pair, stride) = ([self.after(&gun, half)?, gun], half.div_ceil(BIT_PHASES));
        for _ in 0..half / stride {
            let next = [self.after(&pair[0], 1u8)?, self.after(&pair[1], 1u8)?];
            let mut is_still = true;
            for (one, other) in [(0, 1), (1, 0)] {
                let mut only_in = |states: &[State; 2]| {
                    let (one, other) = (&states[one].root, &states[other].root);
                    let cells = self.run.combined(one, SetOperation::Difference, other)?;
                    self.run.cropped(&cells, &proof.head)
                };
                let (now, then) = (only_in(&pair)?, only_in(&next)?);
                is_still &= now.tree() == then.tree();
            }
            if is_still {
                return Ok(true);
            }
            pair = [self.after(&next[0], stride - 1)?, self.after(&next[1], stride - 1)?];
        }
        Ok(false)
    }

    /// The least divisor of `period` after which the head in `state` and the trails near it repeat.
    fn least_period(&mut self, proof: &Proof, state: &State, mut period: u64) -> Result<u64> {
        for factor in factors(&period.into()).iter().filter_map(ToPrimitive::to_u64) {
            while period.is_multiple_of(factor)
                && !self.run.is_odd(&(period / factor).into())
                && let Some(shift) = proof.model.shift.part(period / factor, proof.model.lap)
            {
                let later = self.after(state, period / factor)?;
                let change = self.run.change(state, &later, &shift)?;
                if !self.run.cropped(&change, &proof.head)?.tree().is_empty() {
                    break;
                }
                period /= factor;
            }
        }
        Ok(period)
    }

    /// The generation from which the pattern equals its model run backwards, as it does at `seen`.
    pub(super) fn since(&mut self, proof: &Proof, seen: &BigUint) -> Result<BigUint> {
        let (lap, start) = (proof.model.lap, BigInt::from(proof.model.start.generation.clone()));
        // A bisection closes in on one phase, so each pair of states goes on from the nearest before it.
        let first = [proof.model.start.clone(), self.after(&proof.model.start, lap)?];
        let mut pairs = BTreeMap::from([(0, first)]);
        let mut is_regular = |analyser: &mut Self, state: &State| {
            let time = BigInt::from(state.generation.clone()) - &start;
            let (laps, phase) = time.div_mod_floor(&lap.into());
            let phase = phase.to_u64().expect("it is less than a lap");
            let (then, [now, next]) = pairs.range(..=phase).next_back().expect("phase 0 is kept");
            let pair = [analyser.after(now, phase - then)?, analyser.after(next, phase - then)?];
            let model = proof.in_phase(analyser.run, &pair)?;
            pairs.insert(phase, pair);
            Ok(model.cells_after(analyser.run, &laps)?.tree() == state.root.tree())
        };
        let origin = self.origin().clone();
        let mut since = origin.generation.clone();
        if !is_regular(self, &origin)? {
            since = self.earliest(since, seen.clone(), &mut is_regular)?;
        }
        // A bisection can land before an upset that later heals, so some later laps are looked at too.
        let mut ahead = BigUint::from(lap);
        while &since + &ahead < *seen {
            let later = self.state_at(&(&since + &ahead))?;
            if is_regular(self, &later)? {
                ahead <<= 1;
            } else {
                since = self.earliest(later.generation, seen.clone(), &mut is_regular)?;
                ahead = lap.into();
            }
        }
        Ok(since)
    }
}
