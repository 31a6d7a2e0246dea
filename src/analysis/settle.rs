//! The exact lifespan of a pattern that has been seen to settle.
//!
//! The settled clusters are run backwards as if nothing disturbed them. The lifespan is the first
//! generation from which the real pattern is always equal to that.

use super::analyser::Analyser;
use super::ash::{Ash, by_velocity};
use super::orbit::Cluster;
use super::verdict::{Analysis, Kind};
use crate::engine::{Cycle, State};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

impl Analyser<'_, '_> {
    /// Whether `state` has exactly these cells.
    pub(super) fn has_cells<I: Iterator<Item = Cell>>(
        &mut self,
        state: &State,
        anchor: &Point,
        cells: impl Fn() -> I,
    ) -> Result<bool> {
        Ok(self.run.tree_of(cells, anchor)?.tree() == state.root.tree())
    }

    /// The first generation from `first` to `last` that passes `test`, which `last` does.
    /// Once it holds it must go on holding, or the answer is only one where it starts to.
    pub(super) fn earliest(
        &mut self,
        mut first: BigUint,
        mut last: BigUint,
        mut test: impl FnMut(&mut Self, &State) -> Result<bool>,
    ) -> Result<BigUint> {
        while first < last {
            let middle = (&first + &last) >> 1;
            let state = self.state_at(&middle)?;
            if test(self, &state)? { last = middle } else { first = middle + 1u8 }
        }
        Ok(last)
    }

    /// `ash` is the pattern at the generation `now`, and is settled.
    pub(super) fn settled(&mut self, ash: &Ash, now: &BigUint) -> Result<Analysis> {
        let time_of = |generation: &BigUint| {
            -(now - generation).to_i64().expect("the rounds stay within 64 bits")
        };
        let is_undisturbed = |analyser: &mut Self, state: &State| {
            let time = time_of(&state.generation);
            analyser.has_cells(state, &ash.anchor, || {
                ash.clusters.iter().flat_map(|cluster| cluster.cells_at(time))
            })
        };
        let mut first = self.origin().generation.clone();
        let lifespan = loop {
            let candidate = self.earliest(first, now.clone(), is_undisturbed)?;
            // Between near misses, equality carries on by itself; across each, it must be seen to.
            let mut misses = Vec::new();
            ash.encounters(time_of(&candidate).into()..=-1, self.run, |span| {
                misses.push(span);
                true
            })?;
            misses.sort_unstable_by_key(|span| *span.start());
            let (mut state, mut last_upset) = (self.state_at(&candidate)?, None);
            let mut unchecked = i128::MIN;
            for span in misses {
                for time in unchecked.max(*span.start())..=*span.end() {
                    let generation = now - (-1 - time) as u64;
                    self.run.advance(&mut state, &generation)?;
                    if !is_undisturbed(self, &state)? {
                        last_upset = Some(generation);
                    }
                    unchecked = time + 1;
                }
            }
            match last_upset {
                Some(upset) => first = upset + 1u8,
                None => break candidate,
            }
        };
        self.settled_at(ash, lifespan)
    }

    /// The verdict on a pattern that is the settled `ash`, undisturbed, from `lifespan` on.
    pub(super) fn settled_at(&mut self, ash: &Ash, lifespan: BigUint) -> Result<Analysis> {
        let common =
            |period: BigUint, cluster: &Cluster| period.lcm(&cluster.orbit.period().into());
        let period = (by_velocity(&ash.clusters).len() == 1)
            .then(|| ash.clusters.iter().fold(1u8.into(), common));
        if let Some(period) = period.clone().filter(|_| lifespan == self.origin().generation) {
            let (orbit, laps) =
                (&ash.clusters[0].orbit, BigInt::from(&period / ash.clusters[0].orbit.period()));
            let shift = Point::new(&laps * orbit.shift.0, &laps * orbit.shift.1);
            return self.periodic(Cycle { start: lifespan, period, shift }, Some(ash));
        }
        let mut analysis = Analysis {
            kind: Kind::Settles,
            lifespan: Some(lifespan),
            period,
            ..Analysis::default()
        };
        self.add_objects(&mut analysis, |analyser, analysis| {
            analyser
                .census(&ash.clusters, &mut analysis.notes)
                .map(|census| analysis.census = census)
        })?;
        Ok(analysis)
    }
}
