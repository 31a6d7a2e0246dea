//! Patterns that repeat as a whole, at once or in the end.

use super::analyser::Analyser;
use super::ash::Ash;
use super::orbit::{MAX_CODE_AREA, Orbit, code_prefix, normalise};
use super::symmetry::symmetries;
use super::verdict::{Analysis, Kind, Tally};
use crate::engine::{Cycle, State};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// Factors are sought up to this, which finds all those of a number below its square.
const MAX_TRIAL_FACTOR: u32 = 1 << 20;

/// Cells times generations that a census or an apgcode of a repeating pattern may cost.
const MAX_LISTING_WORK: u64 = 1 << 22;

/// The distinct prime factors, the last of which may be composite if it is very large.
pub(super) fn factors(number: &BigUint) -> Vec<BigUint> {
    let (mut rest, mut found) = (number.clone(), Vec::new());
    for factor in 2..MAX_TRIAL_FACTOR {
        if rest < BigUint::from(factor).pow(2) {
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
            while (&cycle.period % &factor).is_zero() {
                let shorter = &cycle.period / &factor;
                let Some(shift) = self.repeats(&state, &shorter)? else {
                    is_certain &= factor < BigUint::from(MAX_TRIAL_FACTOR).pow(2);
                    break;
                };
                (cycle.period, cycle.shift) = (shorter, shift);
            }
        }
        Ok((cycle, is_certain))
    }

    /// Says what a pattern is that has been seen to enter `cycle`, whose period may be a multiple.
    pub(super) fn cyclic(&mut self, cycle: Cycle) -> Result<Analysis> {
        let first = self.origin().generation.clone();
        if self.state_at(&cycle.start)?.is_empty() {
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
            period: Some(cycle.period.clone()),
            ..Analysis::default()
        };
        self.add_objects(&mut analysis, |analyser, analysis| {
            analyser.count_objects(&cycle, analysis)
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
            displacement: moves.then(|| (cycle.shift.x.clone(), cycle.shift.y.clone())),
            ..Analysis::default()
        };
        self.add_objects(&mut analysis, |analyser, analysis| {
            analyser.encode(&cycle, analysis)?;
            match ash {
                _ if moves => {}
                Some(ash) => {
                    analysis.census = analyser.census(&ash.clusters, &mut analysis.notes)?
                }
                None => analyser.count_objects(&cycle, analysis)?,
            }
            if matches!(&analysis.census[..], [Tally { count, .. }] if count.is_one()) {
                analysis.census.clear();
            }
            Ok(())
        })?;
        Ok(analysis)
    }

    /// The period, if listing the cells of every phase is affordable.
    fn listable_period(&self, state: &State, period: &BigUint) -> Option<u64> {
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

    fn encode(&mut self, cycle: &Cycle, analysis: &mut Analysis) -> Result<()> {
        let origin = self.origin().clone();
        let bounds = self.run.bounding_box(&origin.root).expect("it is not empty");
        // The phases of a pattern this far past the limit are taken to be past it too.
        if bounds.width() * bounds.height() > (16 * MAX_CODE_AREA as u64).into() {
            let prefix = code_prefix(analysis.displacement.is_some(), &cycle.period, || {
                self.run.population(&origin.root)
            });
            analysis.apgcode = Some(format!("ov_{prefix}"));
            return Ok(());
        }
        let mut cells: Vec<Cell> = self.run.cells(&origin.root, &bounds.corner()).collect();
        normalise(&mut cells);
        let (odd, period) =
            (self.run.is_odd(&origin.generation), self.listable_period(&origin, &cycle.period));
        match period.map(|period| Orbit::find(&cells, odd, period, self.run)).transpose()?.flatten()
        {
            Some(orbit) => {
                analysis.apgcode = Some(orbit.apgcode(&symmetries(self.run.rule()), self.run)?)
            }
            None => analysis
                .notes
                .push("there is no apgcode: the pattern has too many phases to compare".into()),
        }
        analysis.name = analysis.apgcode.as_ref().and_then(|apgcode| self.name_of(apgcode));
        Ok(())
    }
}
