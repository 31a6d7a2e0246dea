//! Notices that a long run is periodic, proves it, and finishes by arithmetic and a shift.

use super::advance::distance;
use super::names::Engine;
use super::period::{Cycle, PeriodSearch, Scope};
use super::planner::{LeapPlanner, Prospect};
use super::run::Run;
use super::state::{Cells, Evolution};
use crate::error::{ErrorKind, Result};
use crate::geometry::{Point, Rect};
use crate::tree::Root;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::time::{Duration, Instant};

/// A call of fewer generations than this is over before a leap could be made.
const LEAST_LEAP: f64 = 64.0;

/// The pattern as it was when it was last seen to have grown.
struct Baseline {
    generation: BigUint,
    bounds: Rect,
    search: Option<PeriodSearch>,
}

/// Valid for one line of generations: an edit must replace it.
#[derive(Default)]
pub(crate) struct Leap {
    baseline: Option<Baseline>,
    proven: Option<Cycle>,
    planner: LeapPlanner,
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
        let may_leap =
            engine == Engine::Auto || engine == Engine::Dense && run.rule().grid().is_some();
        run.begin(evolution, target)?;
        let mut seen = None;
        while evolution.generation < *target {
            if may_leap && distance(&evolution.generation, target) >= LEAST_LEAP {
                let has_moved = seen.as_ref() != Some(&evolution.generation);
                if self.proven.is_none() && has_moved {
                    self.search(run, evolution, target)?;
                    seen = Some(evolution.generation.clone());
                }
                self.leap(run, evolution, target)?;
            }
            if evolution.generation < *target {
                match run.follow_plan(evolution, target) {
                    // The earlier generations that the search holds may be what does not fit.
                    Err(error) if error.kind() == ErrorKind::Memory && self.is_searching() => {
                        self.baseline = None;
                        return run.advance_without_leap(evolution, target);
                    }
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    fn is_searching(&self) -> bool {
        self.baseline.as_ref().is_some_and(|baseline| baseline.search.is_some())
    }

    /// Moves `evolution` on by whole periods, if one is known.
    fn leap(&mut self, run: &mut Run, evolution: &mut Evolution, target: &BigUint) -> Result<()> {
        let Some(cycle) = self.proven.as_ref().filter(|cycle| cycle.start <= evolution.generation)
        else {
            return Ok(());
        };
        let periods = (target - &evolution.generation) / &cycle.period;
        if periods.is_zero() {
            return Ok(());
        }
        if cycle.shift != Point::default() {
            let (times, grid, store) =
                (BigInt::from(periods.clone()), run.rule().grid(), &mut run.contents.store);
            let shift = Point::new(&cycle.shift.x * &times, &cycle.shift.y * &times);
            let root = evolution.cells.pack(store)?;
            evolution.cells = Cells::Tree(Root::make(store, |store| {
                root.tree().shifted_on(store, grid, &shift)
            })?);
        }
        evolution.generation += periods * &cycle.period;
        run.statistics.leap_period = Some(cycle.period.clone());
        Ok(())
    }

    /// Looks for a period for as long as the planner allows.
    fn search(&mut self, run: &mut Run, evolution: &Evolution, target: &BigUint) -> Result<()> {
        let started = Instant::now();
        let outcome = self.search_if_due(run, evolution, target);
        self.planner.record(started.elapsed().as_secs_f64());
        match outcome {
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Limit) => {
                self.baseline = None
            }
            outcome => outcome?,
        }
        Ok(())
    }

    fn search_if_due(
        &mut self,
        run: &mut Run,
        evolution: &Evolution,
        target: &BigUint,
    ) -> Result<()> {
        let Some(bounds) = evolution.cells.bounding_box(|| &run.contents.store) else {
            return Ok(());
        };
        let (stepping, is_finite) = (evolution.planner.spent(), run.rule().grid_area().is_some());
        let is_current = |baseline: &&mut Baseline| {
            !self.planner.is_stale(stepping) && (is_finite || !has_grown(&baseline.bounds, &bounds))
        };
        let Some(baseline) = self.baseline.as_mut().filter(is_current) else {
            self.baseline =
                Some(Baseline { generation: evolution.generation.clone(), bounds, search: None });
            self.planner.restart();
            return Ok(());
        };
        let prospect = if is_finite {
            Prospect::Finite
        } else if run.allows_shifts() && is_travelling(&baseline.bounds, &bounds) {
            Prospect::Travelling
        } else {
            Prospect::Unknown
        };
        let watched = distance(&baseline.generation, &evolution.generation);
        let remaining = distance(&evolution.generation, target);
        let Some(seconds) = self.planner.seconds(prospect, stepping, watched, remaining) else {
            return Ok(());
        };

        let search = match &mut baseline.search {
            Some(search) => search,
            none => {
                let scope = if run.allows_shifts() { Scope::Anywhere } else { Scope::InPlace };
                none.insert(PeriodSearch::new(&run.state_of(&mut evolution.clone())?, scope))
            }
        };
        self.proven =
            run.aside(Duration::from_secs_f64(seconds), &evolution.generation, |run| {
                loop {
                    if let Some(cycle) = search.sample(run)? {
                        return Ok(cycle);
                    }
                }
            })?;
        if self.proven.is_some() {
            self.baseline = None;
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
