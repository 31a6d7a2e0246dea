//! Patterns that repeat as a whole, at once or in the end.

use super::analyser::Analyser;
use super::ash::Ash;
use super::census::is_one_object;
use super::code::{TOO_MANY_PHASES, code, code_prefix, is_far_too_large};
use super::orbit::{Cluster, Orbit, normalise};
use super::symmetry::symmetries;
use super::verdict::{Analysis, Kind, Tally};
use crate::engine::{Cycle, State};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

/// Factors are sought up to this, which finds all those of a number below its square.
const MAX_TRIAL_FACTOR: u32 = 1 << 20;

/// Cells times generations that a census or an apgcode of a repeating pattern may cost.
const MAX_LISTING_WORK: u64 = 1 << 22;

/// The distinct prime factors, the last of which may be composite if it is very large.
pub(super) fn factors(number: &BigUint) -> Vec<BigUint> {
    let (mut rest, mut found) = (number.clone(), Vec::new());
    for factor in 2..MAX_TRIAL_FACTOR {
        if rest.to_u64().is_some_and(|rest| rest < u64::from(factor).pow(2)) {
            break;
        }
        if (&rest % factor).is_zero() {
            found.push(factor.into());
        }
        while (&rest % factor).is_zero() {
            rest /= factor;
        }
    }
    found.extend((!rest.is_one()).then_some(rest));
    found
}

fn displacement(Cycle { shift, .. }: &Cycle) -> Option<(BigInt, BigInt)> {
    (*shift != Point::default()).then(|| (shift.x.clone(), shift.y.clone()))
}

impl Analyser<'_, '_> {
    /// The shift by which `state` has repeated after `period` generations, if it has.
    pub(super) fn repeats(&mut self, state: &State, period: &BigUint) -> Result<Option<Point>> {
        if self.run.is_odd(period) {
            return Ok(None);
        }
        let later = self.after(state, period.clone())?;
        self.run.shift_between(&state.root, &later.root, self.run.rule().grid().is_none())
    }

    /// The same cycle with its least period, and whether that is certain.
    pub(super) fn shortest(&mut self, mut cycle: Cycle) -> Result<(Cycle, bool)> {
        let state = self.state_at(&cycle.start)?;
        let mut is_certain = true;
        for factor in factors(&cycle.period) {
            // The powers of the factor that are tried double, so a high one takes few tests.
            let mut powers = vec![factor.clone()];
            let mut is_rising = true;
            while let Some(power) = powers.last().cloned() {
                let (shorter, rest) = cycle.period.div_rem(&power);
                let shift = if rest.is_zero() { self.repeats(&state, &shorter)? } else { None };
                is_rising &= shift.is_some();
                if let Some(shift) = shift {
                    (cycle.period, cycle.shift) = (shorter, shift);
                }
                if is_rising { powers.push(&power * &power) } else { _ = powers.pop() }
            }
            is_certain &= factor < BigUint::from(MAX_TRIAL_FACTOR).pow(2)
                || !cycle.period.is_multiple_of(&factor);
        }
        Ok((cycle, is_certain))
    }

    /// Says what a pattern is that has been seen to enter `cycle`, whose period may be a multiple.
    pub(super) fn cyclic(&mut self, cycle: Cycle) -> Result<Analysis> {
        let first = self.origin().generation.clone();
        let state = self.state_at(&cycle.start)?;
        if self.is_dead(&state) {
            let lifespan = self.earliest(first, cycle.start, |_, state| Ok(state.is_empty()))?;
            return Ok(Analysis {
                kind: Kind::Dies,
                lifespan: Some(lifespan),
                ..Analysis::default()
            });
        }
        let (cycle, _) = self.shortest(cycle)?;
        let start = self.earliest(first.clone(), cycle.start, |analyser, state| {
            Ok(analyser.repeats(state, &cycle.period)?.is_some())
        })?;
        let cycle = Cycle { start, ..cycle };
        if cycle.start == first {
            return self.periodic(cycle, None);
        }
        let mut analysis = Analysis {
            kind: Kind::Settles,
            lifespan: Some(cycle.start.clone()),
            // With no census, this and the code say what it has become.
            displacement: displacement(&cycle).filter(|_| !self.run.rule().has_census()),
            period: Some(cycle.period.clone()),
            ..Analysis::default()
        };
        self.add_objects(&mut analysis, |analyser, analysis| {
            if analyser.run.rule().has_census() {
                return analyser.count_objects(&cycle, analysis);
            }
            analyser.encode_states(&cycle, analysis)
        })?;
        Ok(analysis)
    }

    /// Describes a pattern that repeats from its first generation, with the least period.
    pub(super) fn periodic(&mut self, cycle: Cycle, ash: Option<&Ash>) -> Result<Analysis> {
        let moves = cycle.shift != Point::default();
        let mut analysis = Analysis {
            kind: if moves {
                Kind::Spaceship
            } else if cycle.period.is_one() {
                Kind::StillLife
            } else {
                Kind::Oscillator
            },
            period: Some(cycle.period.clone()),
            displacement: displacement(&cycle),
            ..Analysis::default()
        };
        self.add_objects(&mut analysis, |analyser, analysis| {
            if !analyser.run.rule().has_census() {
                return analyser.encode_states(&cycle, analysis);
            }
            match (analyser.encode(&cycle, analysis)?, ash) {
                (Some(orbit), _) if is_one_object(&orbit, analyser.run)? => {}
                (_, Some(ash)) => {
                    analysis.census = analyser.census(&ash.clusters, &mut analysis.notes)?
                }
                (Some(orbit), None) => {
                    let whole = Cluster { orbit: orbit.into(), origin: (0, 0) };
                    analysis.census = analyser.census(&[whole], &mut analysis.notes)?
                }
                (None, None) => analyser.count_objects(&cycle, analysis)?,
            }
            if matches!(&analysis.census[..], [Tally { count, .. }] if count.is_one()) {
                analysis.census.clear();
            }
            Ok(())
        })?;
        Ok(analysis)
    }

    /// The period, if listing the cells of every phase is affordable.
    pub(super) fn listable_period(&self, state: &State, period: &BigUint) -> Option<u64> {
        let work = self.run.population(&state.root) * period;
        period.to_u64().filter(|&period| period <= 64 || work <= MAX_LISTING_WORK.into())
    }

    fn count_objects(&mut self, cycle: &Cycle, analysis: &mut Analysis) -> Result<()> {
        let state = self.state_at(&cycle.start)?;
        let ash = self
            .listable_period(&state, &cycle.period)
            .map(|period| self.separate(&state, period, None))
            .transpose()?;
        match ash.flatten().filter(|ash| ash.restless.is_empty()) {
            Some(ash) => analysis.census = self.census(&ash.clusters, &mut analysis.notes)?,
            None => analysis.notes.push(
                "there is no census: the pattern has too many cells or phases to list".into(),
            ),
        }
        Ok(())
    }

    /// Gives the code and the name, and returns the phases if that took listing them.
    fn encode(&mut self, cycle: &Cycle, analysis: &mut Analysis) -> Result<Option<Orbit>> {
        let origin = self.origin().clone();
        let bounds = self.run.bounding_box(&origin.root).expect("it is not empty");
        if is_far_too_large(&bounds) {
            let prefix = code_prefix(analysis.displacement.is_some(), &cycle.period, || {
                self.run.population(&origin.root)
            });
            analysis.apgcode = Some(code(&prefix, None));
            return Ok(None);
        }
        let mut cells: Vec<Cell> = self.run.cells(&origin.root, &bounds.corner()).collect();
        normalise(&mut cells);
        let (odd, period) =
            (self.run.is_odd(&origin.generation), self.listable_period(&origin, &cycle.period));
        let orbit =
            period.map(|period| Orbit::find(&cells, odd, period, self.run)).transpose()?.flatten();
        match &orbit {
            Some(orbit) => {
                analysis.apgcode = Some(orbit.apgcode(&symmetries(self.run.rule()), self.run)?)
            }
            None => analysis.notes.push(TOO_MANY_PHASES.into()),
        }
        analysis.name = analysis.apgcode.as_ref().and_then(|apgcode| self.name_of(apgcode));
        Ok(orbit)
    }
}
