//! Notices that a long run is periodic, proves it, and finishes by arithmetic and a shift.
//!
//! A period is proved in one way only: two generations hold exactly the same cells, but for a shift.
//! A gun, puffer or rake has no such period, and `growth` leaps it instead.

mod growth;
mod search;
mod tape;
#[cfg(test)]
mod tests;
mod tips;

use super::advance::distance;
use super::names::Engine;
use super::period::Cycle;
use super::run::Run;
use super::state::{Cells, Evolution, State};
use crate::error::{ErrorKind, Result};
use crate::geometry::Point;
use crate::tree::Root;
use growth::GrowthSearch;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use search::{Finding, Search};
use std::time::Duration;

/// A call of fewer generations than this is over before a leap could be made.
const LEAST_LEAP: f64 = 64.0;

/// Valid for one line of generations: an edit must replace it.
#[derive(Default)]
pub(crate) struct Leap {
    search: Search,
    /// A state and a period that it may have, until that is tested.
    guess: Option<(State, BigUint)>,
    proven: Option<Cycle>,
    growth: GrowthSearch,
}

/// A clone knows what has been proved, but does not go on with the search.
impl Clone for Leap {
    fn clone(&self) -> Self {
        Self { proven: self.proven.clone(), ..Self::default() }
    }
}

impl Leap {
    /// Takes `evolution` to the generation `target`, leaping if it can and the engine allows. After an
    /// error it is valid, at a generation on the way.
    pub fn advance(
        &mut self,
        run: &mut Run,
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<()> {
        let engine = run.settings.engine;
        let mut may_leap =
            engine == Engine::Auto || engine == Engine::Dense && run.rule().grid().is_some();
        run.begin(evolution, target)?;
        while evolution.generation < *target {
            if may_leap && distance(&evolution.generation, target) >= LEAST_LEAP {
                match self.try_leap(run, evolution, target) {
                    Err(error)
                        if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Limit)
                            && self.proven.is_none() =>
                    {
                        self.release();
                        run.begin(evolution, target)?;
                    }
                    outcome => outcome?,
                }
            }
            if evolution.generation < *target {
                match run.follow_plan(evolution, target) {
                    // The earlier generations that the search holds may be what does not fit.
                    Err(error) if error.kind() == ErrorKind::Memory && self.release() => {
                        may_leap = false;
                        run.begin(evolution, target)?;
                    }
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    /// Lets go of the earlier generations that it holds, and says whether there were any.
    fn release(&mut self) -> bool {
        self.search.release() | self.growth.release() | self.guess.take().is_some()
    }

    fn try_leap(
        &mut self,
        run: &mut Run,
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<()> {
        if self.proven.is_none() && self.guess.is_none() {
            match self.search.look(run, evolution, target)? {
                Some(Finding::Proven(cycle)) => self.proven = Some(cycle),
                Some(Finding::Guess(start, period)) => self.guess = Some((*start, period)),
                None => return self.growth.try_leap(run, evolution, target),
            }
        }
        if let Some((start, period)) = self.guess.clone() {
            self.test(run, evolution, target, &start, &period)?;
            self.guess = None;
            run.begin(evolution, target)?;
        }
        if let Some(cycle) =
            self.proven.as_ref().filter(|cycle| cycle.start <= evolution.generation)
        {
            (self.search, self.growth) = Default::default();
            leap(run, evolution, target, cycle)?;
        }
        Ok(())
    }

    /// Runs one period from `start`. If it repeats, the phase that `target` has was met on the way.
    fn test(
        &mut self,
        run: &mut Run,
        evolution: &mut Evolution,
        target: &BigUint,
        start: &State,
        period: &BigUint,
    ) -> Result<()> {
        let end = &start.generation + period;
        if end > *target {
            return Ok(());
        }
        let in_phase = &start.generation + (target - &start.generation) % period;
        let mut early = self.reach(run, evolution, start, &in_phase)?;
        let early = run.state_of(&mut early)?;
        let mut last = self.reach(run, evolution, start, &end)?;
        let last = run.state_of(&mut last)?;
        if !run.is_odd(period)
            && let Some(shift) = run.shift_between(&start.root, &last.root, true)?
        {
            let cycle = Cycle { start: start.generation.clone(), period: period.clone(), shift };
            let mut leaping = Evolution::from(early);
            leap(run, &mut leaping, target, self.proven.insert(cycle))?;
            *evolution = leaping;
        }
        Ok(())
    }

    /// The pattern at a generation from `start` on. The run itself goes there if that lies ahead, so
    /// that a wrong guess or a stop wastes nothing.
    fn reach(
        &self,
        run: &mut Run,
        evolution: &mut Evolution,
        start: &State,
        generation: &BigUint,
    ) -> Result<Evolution> {
        if evolution.generation <= *generation {
            advance_longest_first(run, evolution, generation)?;
            return Ok(evolution.clone());
        }
        let earlier = self.search.history.iter().rfind(|earlier| earlier.generation <= *generation);
        let mut copy = earlier.cloned().unwrap_or_else(|| start.clone().into());
        copy.planner = evolution.planner.clone();
        run.aside(Duration::MAX, &evolution.generation, |run| {
            advance_longest_first(run, &mut copy, generation)
        })?;
        run.check()?;
        Ok(copy)
    }
}

/// Long steps from the same generation meet the same squares, whatever short ones follow them.
fn advance_longest_first(run: &mut Run, evolution: &mut Evolution, target: &BigUint) -> Result<()> {
    while evolution.generation < *target {
        let step = BigUint::one() << ((target - &evolution.generation).bits() - 1);
        run.continue_to(evolution, &(step + &evolution.generation))?;
    }
    Ok(())
}

/// Moves `evolution` on by whole periods.
fn leap(run: &mut Run, evolution: &mut Evolution, target: &BigUint, cycle: &Cycle) -> Result<()> {
    let periods = (target - &evolution.generation) / &cycle.period;
    if periods.is_zero() {
        return Ok(());
    }
    if cycle.shift != Point::default() {
        let (times, grid, store) =
            (BigInt::from(periods.clone()), run.rule().grid(), &mut run.contents.store);
        let shift = Point::new(&cycle.shift.x * &times, &cycle.shift.y * &times);
        let root = evolution.cells.pack(store)?;
        evolution.cells =
            Cells::Tree(Root::make(store, |store| root.tree().shifted_on(store, grid, &shift))?);
    }
    evolution.generation += periods * &cycle.period;
    run.statistics.leap_period = Some(cycle.period.clone());
    Ok(())
}
