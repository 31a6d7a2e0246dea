//! Advances a pattern by asking the planner what to do, doing it, and telling it the cost.

use super::names::Engine;
use super::planner::{Cost, Facts, Outcome, Plan};
use super::run::Run;
use super::state::{Evolution, State};
use super::survey;
use crate::error::{Error, Result};
use crate::geometry::Axis;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::time::Instant;

/// The generations from one to a later one, as far as an `f64` can say.
pub(super) fn distance(from: &BigUint, to: &BigUint) -> f64 {
    match (from.to_u64(), to.to_u64()) {
        (Some(from), Some(to)) => (to - from) as f64,
        _ => (to - from).to_f64().unwrap_or(f64::MAX).min(f64::MAX),
    }
}

impl Run<'_> {
    /// Steps `state` to the generation `target`, without a leap. After an error it is valid, at a
    /// generation on the way.
    pub fn advance(&mut self, state: &mut State, target: &BigUint) -> Result<()> {
        let mut evolution = Evolution::from(state.clone());
        let outcome = self
            .begin(&mut evolution, target)
            .and_then(|()| self.continue_to(&mut evolution, target));
        let started = Instant::now();
        let root = evolution.cells.pack(&mut self.contents.store)?;
        evolution.planner.record_packing(started.elapsed().as_secs_f64());
        *state = State { root, generation: evolution.generation, planner: evolution.planner };
        outcome
    }

    /// A copy of `state`, some generations later.
    pub fn after(&mut self, state: &State, generations: impl Into<BigUint>) -> Result<State> {
        let mut later = state.clone();
        self.advance(&mut later, &(&state.generation + generations.into()))?;
        Ok(later)
    }

    /// Goes on with a call that has begun, as far as `target`.
    pub(super) fn continue_to(
        &mut self,
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<()> {
        while evolution.generation < *target {
            self.follow_plan(evolution, target)?;
        }
        Ok(())
    }

    /// `evolution` as a tree, which it is itself afterwards.
    pub fn state_of(&mut self, evolution: &mut Evolution) -> Result<State> {
        let root = evolution.cells.pack(&mut self.contents.store)?;
        Ok(State {
            root,
            generation: evolution.generation.clone(),
            planner: evolution.planner.clone(),
        })
    }

    /// Must come before the first [`Self::follow_plan`] towards a target.
    pub(super) fn begin(&mut self, evolution: &mut Evolution, target: &BigUint) -> Result<()> {
        if self.settings.engine == Engine::Streamlife && !self.has_streams() {
            let rule = self.rule();
            let message = format!("streamlife runs only B3/S23 on the unbounded plane, not {rule}");
            return Err(Error::unsupported(message));
        }
        evolution.planner.begin(distance(&evolution.generation, target));
        Ok(())
    }

    /// Does the next thing on the way to `target`, which may advance no generation at all.
    pub(super) fn follow_plan(
        &mut self,
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<()> {
        self.poll_with(0, |progress| progress.generation.clone_from(&evolution.generation))?;
        if evolution.cells.is_empty() && !self.fills_space {
            evolution.generation.clone_from(target);
            return Ok(());
        }
        let started = Instant::now();
        let plan = evolution.planner.next(&self.facts(evolution, target));
        let (engine, outcome) = match plan {
            Plan::SurveyShape => (None, self.survey_shape(evolution)),
            Plan::SurveyStreams { least_passing } => {
                (None, self.survey_streams(evolution, least_passing))
            }
            Plan::Step(step) => (Some(step.engine), self.step(evolution, target, step)),
            Plan::Dense(passes) => (Some(Engine::Dense), self.run_dense(evolution, target, passes)),
            Plan::Naive => (Some(Engine::Naive), self.run_naive(evolution, target)),
            Plan::GiveUp => return Err(self.contents.store.exhausted()),
        };
        let time = started.elapsed();
        if let Some(engine) = engine {
            self.statistics.add_time(engine, time);
        }
        let outcome = outcome?;
        evolution.planner.record(Cost { seconds: time.as_secs_f64(), outcome });
        Ok(())
    }

    fn has_streams(&self) -> bool {
        self.kernel.is_life() && self.rule().grid().is_none()
    }

    fn facts(&self, evolution: &Evolution, target: &BigUint) -> Facts {
        Facts {
            engine: self.settings.engine,
            remaining: distance(&evolution.generation, target),
            seconds_left: self.watch.time_left().map_or(f64::INFINITY, |left| left.as_secs_f64()),
            clearance: self
                .clearance(evolution)
                .map_or(u32::MAX, |cells| self.cone.exponent_within(cells)),
            pass_exponent: self.cone.pass_exponent(),
            has_streams: self.has_streams(),
            has_cheap_kernel: self.kernel.is_cheap(),
            threads: self.settings.threads(),
        }
    }

    /// The cells between the pattern and the nearest edge of its grid.
    fn clearance(&self, evolution: &Evolution) -> Option<u64> {
        let grid = self.rule().grid()?;
        if self.fills_space {
            return Some(0);
        }
        let bounds = evolution.cells.bounding_box(|| &self.contents.store)?;
        let gap = |axis, length, min: &BigInt, max: &BigInt| {
            let span = grid.span(axis);
            (length > 0).then(|| (min - span.start).min(span.end - 1 - max).to_u64().unwrap_or(0))
        };
        let across = gap(Axis::X, grid.width, bounds.min_x(), bounds.max_x());
        let down = gap(Axis::Y, grid.height, bounds.min_y(), bounds.max_y());
        across.into_iter().chain(down).min()
    }

    fn survey_shape(&mut self, evolution: &mut Evolution) -> Result<Outcome> {
        let root = evolution.cells.pack(&mut self.contents.store)?;
        Ok(Outcome::Shape(survey::shape(&self.contents.store, self.rule().family(), root.tree())))
    }

    fn survey_streams(&mut self, evolution: &mut Evolution, least_passing: f64) -> Result<Outcome> {
        let root = evolution.cells.pack(&mut self.contents.store)?;
        let contents = &mut *self.contents;
        let samples = contents.hashlife.samples(&contents.store);
        Ok(Outcome::Streams(survey::streams(
            &contents.store,
            self.kernel,
            root.tree(),
            &samples,
            least_passing,
        )))
    }
}
