//! The exact lifespan of a pattern that has been seen to settle.
//!
//! The settled bodies are run backwards as if nothing disturbed them. The lifespan is the first
//! generation from which the real pattern is always equal to that.

use super::Inquiry;
use super::ash::{Ash, by_velocity};
use super::orbit::Body;
use super::verdict::{Analysis, Kind};
use crate::engine::{Cycle, State};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::tree::{Root, Tree};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

impl Inquiry<'_, '_> {
    /// Whether `state` has exactly these cells.
    pub(super) fn has_cells<I: Iterator<Item = Cell>>(
        &mut self,
        state: &State,
        anchor: &Point,
        cells: impl Fn() -> I,
    ) -> Result<bool> {
        let wanted =
            Root::make(&mut self.evolver.store, |store| Tree::from_cells(store, cells(), anchor))?;
        Ok(wanted.tree() == state.tree())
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
            -(now - generation).to_i64().expect("the scout stays within 64 bits")
        };
        let is_undisturbed = |inquiry: &mut Self, state: &State| {
            let time = time_of(&state.generation);
            inquiry.has_cells(state, &ash.anchor, || {
                ash.bodies.iter().flat_map(|body| body.cells_at(time))
            })
        };
        let mut first = self.origin().generation.clone();
        let lifespan = loop {
            let candidate = self.earliest(first, now.clone(), is_undisturbed)?;
            // Between near misses, equality carries on by itself; across each, it must be seen to.
            let mut misses = Vec::new();
            ash.encounters(time_of(&candidate).into()..=-1, |span| {
                misses.push(span);
                true
            });
            misses.sort_unstable_by_key(|span| *span.start());
            let (mut state, mut last_upset) = (self.state_at(&candidate)?, None);
            for time in misses.into_iter().flatten() {
                let generation = now - (-1 - time) as u64;
                if generation > state.generation {
                    self.evolver.advance(&mut state, &generation, self.watch)?;
                    if !is_undisturbed(self, &state)? {
                        last_upset = Some(generation);
                    }
                }
            }
            match last_upset {
                Some(upset) => first = upset + 1u8,
                None => break candidate,
            }
        };

        let common = |period: BigUint, body: &Body| period.lcm(&body.orbit.period().into());
        let period = (by_velocity(&ash.bodies).len() == 1)
            .then(|| ash.bodies.iter().fold(1u8.into(), common));
        if let Some(period) = period.clone().filter(|_| lifespan == self.origin().generation) {
            let (orbit, laps) =
                (&ash.bodies[0].orbit, BigInt::from(&period / ash.bodies[0].orbit.period()));
            let shift = Point::new(&laps * orbit.shift.0, &laps * orbit.shift.1);
            return self.periodic(Cycle { start: lifespan, period, shift }, Some(ash));
        }
        let mut analysis = Analysis {
            kind: Kind::Settles,
            lifespan: Some(lifespan),
            period,
            ..Analysis::default()
        };
        self.embellish(&mut analysis, |inquiry, analysis| {
            inquiry.census(&ash.bodies, &mut analysis.notes).map(|census| analysis.census = census)
        })?;
        Ok(analysis)
    }
}
