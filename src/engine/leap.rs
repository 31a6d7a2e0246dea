//! Notices that a long run is periodic, proves it, and finishes by arithmetic and a shift.

use super::period::{Cycle, PeriodSearch, Scope};
use super::{Evolver, State, Watch};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::tree::Root;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use std::time::{Duration, Instant};

/// Looking may take this share of the time spent stepping.
const SHARE: f64 = 0.03;

/// Its share where the whole box is on the move, which hardly anything but a ship does.
const TRAVELLING_SHARE: f64 = 3.0;

/// A run is long if this many times the generations watched so far are still to come.
const LONG_RUN: u8 = 4;

/// The search starts afresh when the run has taken this many times as long, in case it began too early.
const RESTART_FACTOR: u32 = 8;

/// The pattern as it was when it was last seen to have grown.
struct Baseline {
    state: State,
    bounds: Rect,
    spent: Duration,
    search: Option<PeriodSearch>,
}

/// Valid for one line of generations: an edit must replace it.
#[derive(Default)]
pub(crate) struct Lookout {
    baseline: Option<Baseline>,
    proven: Option<Cycle>,
    spent: Duration,
}

impl Lookout {
    /// Lets go of the earlier generations that it holds, and says whether there were any.
    pub(super) fn release(&mut self) -> bool {
        self.baseline.take().is_some()
    }

    /// Looks for as long as it may, and moves `state` on by whole periods if it can.
    pub(super) fn consider(
        &mut self,
        evolver: &mut Evolver,
        state: &mut State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        if self.proven.is_none() {
            let started = Instant::now();
            let looked = self.look(evolver, state, target, watch);
            self.spent += started.elapsed();
            match looked {
                Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Limit) => {
                    self.baseline = None
                }
                other => other?,
            }
        }
        let Some(cycle) = self.proven.as_ref().filter(|cycle| cycle.start <= state.generation)
        else {
            return Ok(());
        };
        let periods = (target - &state.generation) / &cycle.period;
        if !periods.is_zero() {
            evolver.flatten(state)?;
            let times = BigInt::from(periods.clone());
            let (shift, grid) =
                (Point::new(&cycle.shift.x * &times, &cycle.shift.y * &times), evolver.rule.grid());
            let root = Root::make(&mut evolver.store, |store| {
                state.tree().shifted_on(store, grid, &shift)
            })?;
            state.set(root, &state.generation + periods * &cycle.period);
            evolver.statistics.leap_period = Some(cycle.period.clone());
        }
        Ok(())
    }

    fn look(
        &mut self,
        evolver: &mut Evolver,
        state: &State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        let Some(bounds) = state.bounding_box(&evolver.store) else { return Ok(()) };
        let spent = state.course.spent;
        let is_finite = evolver.rule.grid_area().is_some();
        let is_current = |baseline: &Baseline| {
            let is_stale = baseline.search.is_some() && spent > baseline.spent * RESTART_FACTOR;
            !is_stale && (is_finite || !has_grown(&baseline.bounds, &bounds))
        };
        let Some(baseline) = self.baseline.as_mut().filter(|baseline| is_current(baseline)) else {
            self.baseline = Some(Baseline { state: state.clone(), bounds, spent, search: None });
            return Ok(());
        };
        let (watched, remaining) =
            (&state.generation - &baseline.state.generation, target - &state.generation);
        if watched.is_zero() || remaining < &watched * LONG_RUN {
            return Ok(());
        }
        let share =
            if evolver.allows_shifts() && is_travelling(&baseline.bounds, &bounds) && !is_finite {
                TRAVELLING_SHARE
            } else if is_finite {
                // Edges cost the same every generation, so the whole run's length can be foreseen.
                (SHARE * (remaining / watched).to_f64().unwrap_or(f64::MAX)).min(1.0)
            } else {
                SHARE
            };
        let Some(allowed) = spent.mul_f64(share).checked_sub(self.spent) else { return Ok(()) };

        if baseline.search.is_none() {
            evolver.flatten(&mut baseline.state)?;
            baseline.spent = spent;
        }
        let scope = if evolver.allows_shifts() { Scope::Anywhere } else { Scope::InPlace };
        let search =
            baseline.search.get_or_insert_with(|| PeriodSearch::new(&baseline.state, scope));
        let (deadline, aside) = (watch.deadline, watch.aside);
        let end = Instant::now() + allowed;
        (watch.deadline, watch.aside) =
            (Some(deadline.map_or(end, |deadline| deadline.min(end))), true);
        let found = loop {
            match watch.check().and_then(|()| search.sample(evolver, watch)) {
                Ok(None) => {}
                other => break other,
            }
        };
        (watch.deadline, watch.aside) = (deadline, aside);
        match found {
            Ok(cycle) => (self.proven, self.baseline) = (cycle, None),
            Err(error) if error.kind() == ErrorKind::TimedOut => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Whether a side has grown by more than the phases of one ship or oscillator are likely to differ.
fn has_grown(before: &Rect, now: &Rect) -> bool {
    let slack = before.longer_side() / 16u8 + 64u8;
    now.width() > before.width() + &slack || now.height() > before.height() + slack
}

/// Whether both ends of the box have moved the same way, by about as much.
fn is_travelling(before: &Rect, now: &Rect) -> bool {
    let together = |low: BigInt, high: BigInt| {
        let least = low.magnitude().min(high.magnitude());
        low.sign() == high.sign() && *least >= 8u8.into() && (&low - &high).magnitude() <= least
    };
    together(now.min_x() - before.min_x(), now.max_x() - before.max_x())
        || together(now.min_y() - before.min_y(), now.max_y() - before.max_y())
}
