//! Chooses the engine for the next stretch of a run, from what the last stretches cost.

use super::flat::DenseCost;
use super::pace::{Pace, StepCost};
use super::{Engine, Evolver, State, Watch, survey};
use crate::error::{ErrorKind, Result};
use crate::geometry::Axis;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::time::{Duration, Instant};

/// What one thread of the dense engine takes for a generation of a 64×64 square, if all of it is
/// awake, as a share of what Hashlife takes to compute one result. The ratio varies less from one
/// machine or rule to another than either time does.
const DENSE_COST_OF_SQUARE: f64 = 0.3;

/// The time that Hashlife needs, for each awake tile, to show what it can do.
const WARM_UP_PER_TILE: Duration = Duration::from_micros(30);

/// A dense stretch lasts this long for each tile, which makes unpacking and packing a small part of it.
const REPACKING_PER_TILE: Duration = Duration::from_micros(20);

const FIRST_ALLOWANCE: Duration = Duration::from_millis(8);

/// Hashlife is worth using on a grid while the cells are this far from its edges.
const MIN_CLEARANCE_EXPONENT: u32 = 8;

/// What has been learnt about how best to step one line of generations.
#[derive(Clone, Debug, Default)]
pub(crate) struct Course {
    pub(super) pace: Pace,
    /// The time spent stepping.
    pub(super) spent: Duration,
    /// What `auto` is using, once it has chosen.
    engine: Option<Engine>,
    /// The base-2 logarithm of the seconds a generation took in the last finished tree step.
    last_tree_cost: Option<f64>,
    /// The time that went into trying Hashlife while the dense engine was chosen.
    trials: Duration,
    /// Neither of the other engines is considered before this much time is spent.
    next_review: Duration,
    dense_failed: bool,
}

impl Course {
    pub(super) fn switch_to(&mut self, engine: Engine) {
        (self.engine, self.last_tree_cost) = (Some(engine), None);
    }

    /// The time that Hashlife may be tried for after this dense stretch, if that is enough to tell.
    fn trial_budget(&self, dense: &DenseCost) -> Option<Duration> {
        let spent = self.spent + dense.spent;
        let budget = spent
            .mul_f64((0.05 * dense.seconds_left / spent.as_secs_f64()).min(0.5))
            .saturating_sub(self.trials);
        (budget >= WARM_UP_PER_TILE * dense.awake as u32 + REPACKING_PER_TILE * dense.tiles as u32)
            .then_some(budget)
    }
}

impl StepCost {
    /// The base-2 logarithm of the seconds for a generation.
    fn per_generation(&self) -> f64 {
        self.seconds.max(1e-9).log2() - self.reached
    }
}

impl Evolver {
    /// Advances `state` towards `target` by one stretch, which may be no generations at all.
    pub(super) fn stretch(
        &mut self,
        state: &mut State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        let started = Instant::now();
        let cap = self.clearance_exponent(state);
        let engine = match self.engine {
            Engine::Naive => Engine::Naive,
            _ if cap < MIN_CLEARANCE_EXPONENT => Engine::Dense,
            Engine::Auto => *state
                .course
                .engine
                .get_or_insert_with(|| survey::first_engine(&self.store, state.layers[0].tree())),
            fixed => fixed,
        };
        let outcome = self.stretch_with(engine, cap, state, target, watch);
        state.course.spent += started.elapsed();
        self.statistics.add_time(engine, started.elapsed());
        outcome
    }

    fn stretch_with(
        &mut self,
        engine: Engine,
        cap: u32,
        state: &mut State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        let is_auto = self.engine == Engine::Auto;
        if engine == Engine::Streamlife {
            self.split(state);
        } else {
            self.flatten(state)?;
        }
        match engine {
            Engine::Naive => self.run_naive(state, target, watch),
            Engine::Dense => {
                let is_free = is_auto && cap >= MIN_CLEARANCE_EXPONENT;
                let (course, on_grid) = (state.course.clone(), self.rule.grid().is_some());
                let is_enough = |cost: &DenseCost| {
                    // On a grid, a pause is a chance to find that the state repeats or has left the edges.
                    let has_paid = cost.spent
                        >= (course.spent / 2).max(REPACKING_PER_TILE * cost.tiles as u32);
                    has_paid
                        && if is_free {
                            course.trial_budget(cost).is_some()
                        } else {
                            on_grid && cost.seconds_left > 8.0 * cost.spent.as_secs_f64()
                        }
                };
                match self.run_dense(state, target, &is_enough, watch) {
                    Ok(cost) if is_free => self.try_hashlife(cost, state, target, watch),
                    Err(error)
                        if is_free
                            && matches!(error.kind(), ErrorKind::Memory | ErrorKind::Limit) =>
                    {
                        (state.course.engine, state.course.dense_failed) =
                            (Some(Engine::Hashlife), true);
                        Ok(())
                    }
                    outcome => outcome.map(drop),
                }
            }
            _ => {
                let mut allowance = self.allowance(state, watch);
                if is_auto && engine == Engine::Hashlife {
                    // Early steps are kept short, since each one's end is a chance to choose again.
                    let size = Duration::from_micros(2) * self.store.lens()[0].min(1 << 22) as u32;
                    allowance = allowance.min((4 * state.course.spent).max(FIRST_ALLOWANCE + size));
                }
                let computed = self.hashlife.counts().1;
                let cost = self.step(state, target, cap, allowance, watch)?;
                if is_auto && state.generation < *target {
                    self.review(&cost, self.hashlife.counts().1 - computed, state);
                }
                Ok(())
            }
        }
    }

    /// The exponent of the largest step in which nothing can cross an edge of the grid.
    fn clearance_exponent(&self, state: &State) -> u32 {
        let Some((grid, bounds)) =
            self.rule.grid().and_then(|grid| Some((grid, state.bounding_box(&self.store)?)))
        else {
            return u32::MAX;
        };
        let gaps = |axis, length, min: &BigInt, max: &BigInt| {
            let span = grid.span(axis);
            (length > 0).then(|| (min - span.start).min(span.end - 1 - max).to_u64().unwrap_or(0))
        };
        let gaps = [
            gaps(Axis::X, grid.width, bounds.min_x(), bounds.max_x()),
            gaps(Axis::Y, grid.height, bounds.min_y(), bounds.max_y()),
        ];
        gaps.into_iter().flatten().min().and_then(u64::checked_ilog2).unwrap_or(0)
    }

    pub(super) fn looks_for_streams(&self, course: &Course) -> bool {
        let is_hashlife = self.engine == Engine::Auto && course.engine == Some(Engine::Hashlife);
        is_hashlife && self.supports_streamlife()
    }

    /// After a tree step that computed this many results, sees whether another engine would do better.
    fn review(&mut self, cost: &StepCost, computed: u64, state: &mut State) {
        let course = &mut state.course;
        let was_gaining = cost.finished
            && course
                .last_tree_cost
                .replace(cost.per_generation())
                .is_none_or(|last| cost.per_generation() < last - 0.7);
        if !cost.finished || was_gaining || cost.seconds < 1e-3 || course.spent < course.next_review
        {
            return;
        }
        let started = Instant::now();
        let squares: u64 = state
            .layers
            .iter()
            .map(|root| root.tree().occupied(&self.store, 6))
            .fold(0, u64::saturating_add);
        let results_per_generation = (computed as f64).log2() - cost.reached;
        if !course.dense_failed
            && (squares as f64 * DENSE_COST_OF_SQUARE).log2() < results_per_generation
        {
            course.switch_to(Engine::Dense);
        }
        course.next_review = course.spent + started.elapsed() * 50;
    }

    /// After a dense stretch, gives Hashlife its share of the time, and keeps it if it is faster.
    fn try_hashlife(
        &mut self,
        dense: DenseCost,
        state: &mut State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        let Some(budget) = state.course.trial_budget(&dense) else { return Ok(()) };
        let started = Instant::now();
        state.course.pace = Pace::default();
        while let Some(left) =
            budget.checked_sub(started.elapsed()).filter(|_| state.generation < *target)
        {
            let cap = self.clearance_exponent(state);
            if cap < MIN_CLEARANCE_EXPONENT {
                break;
            }
            let cost = self.step(state, target, cap, left, watch)?;
            if cost.per_generation() < dense.seconds_per_generation.log2() {
                state.course.switch_to(Engine::Hashlife);
                break;
            }
        }
        state.course.trials += started.elapsed();
        Ok(())
    }
}
