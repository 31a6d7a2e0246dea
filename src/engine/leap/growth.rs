//! Between steps, tries to prove that the pattern grows from one head, and then builds a far generation.

use crate::engine::advance::distance;
use crate::engine::growth::{Model, Proof, Trend, guess};
use crate::engine::planner::{GrowthPlanner, Promise};
use crate::engine::run::Run;
use crate::engine::state::{Cells, Evolution, State};
use crate::error::Result;
use crate::geometry::Rect;
use num_bigint::BigUint;
use std::time::{Duration, Instant};

/// Each round looks 2^round generations ahead. By the last, Hashlife has run away or never will.
const FIRST_ROUND: u32 = 6;
const LAST_ROUND: u32 = 32;

/// Fewer laps than this are stepped about as fast as they are built.
const LEAST_LAPS: u64 = 64;

/// The search goes twice as far each round, from a generation that the run has reached. The run's own
/// long steps from there have left most of the results that it needs.
struct Rounds {
    first: BigUint,
    home: Rect,
    state: State,
    trend: Trend,
    task: Task,
}

enum Task {
    Advance(u32),
    Guess,
    Prove(Box<Model>),
}

#[derive(Default)]
enum Stage {
    #[default]
    Waiting,
    Searching(Box<Rounds>),
    Proved(Box<Proof>),
    Over,
}

#[derive(Default)]
pub(super) struct GrowthSearch {
    stage: Stage,
    planner: GrowthPlanner,
}

impl GrowthSearch {
    /// Gives up for good the generations that it holds, and says whether there were any.
    pub fn release(&mut self) -> bool {
        let has_held = matches!(self.stage, Stage::Searching(_) | Stage::Proved(_));
        if has_held {
            self.stage = Stage::Over;
        }
        has_held
    }

    /// Searches for as long as the planner allows, and with a proof moves `evolution` on by whole laps.
    pub fn try_leap(
        &mut self,
        run: &mut Run,
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<()> {
        self.search(run, evolution, target)?;
        let Stage::Proved(proof) = &self.stage else { return Ok(()) };
        let model = &proof.model;
        if (&evolution.generation).max(&model.start.generation) + LEAST_LAPS * model.lap > *target {
            return Ok(());
        }
        let laps = (target - &model.start.generation) / model.lap;
        let cells = model.cells_after(run, &laps.clone().into())?;
        // What the planner had learnt was of a far smaller pattern.
        *evolution = Evolution::new(cells, model.generation_after(&laps));
        run.statistics.leap_period = Some(model.lap.into());
        run.begin(evolution, target)
    }

    fn search(&mut self, run: &mut Run, evolution: &Evolution, target: &BigUint) -> Result<()> {
        let outlook = evolution.planner.outlook(distance(&evolution.generation, target));
        if let (Stage::Waiting, Cells::Tree(root)) = (&self.stage, &evolution.cells)
            && self.planner.seconds(Promise::Unknown, outlook).is_some()
            && run.rule().has_census()
            && !run.rule().has_grid()
            && let Some(home) = run.bounding_box(root)
        {
            let (first, state) =
                (evolution.generation.clone(), run.state_of(&mut evolution.clone())?);
            let (trend, task) = (Trend::default(), Task::Advance(FIRST_ROUND));
            self.stage = Stage::Searching(Box::new(Rounds { first, home, state, trend, task }));
        }
        while let Stage::Searching(rounds) = &mut self.stage
            && rounds.is_worthwhile(run, target)
            && let Some(seconds) = self.planner.seconds(rounds.promise(), outlook)
        {
            let (started, time) = (Instant::now(), Duration::from_secs_f64(seconds));
            let outcome = run.aside(time, &evolution.generation, |run| rounds.work(run));
            self.planner.record(started.elapsed().as_secs_f64(), matches!(outcome, Ok(Some(_))));
            match outcome? {
                Some(Some(stage)) => self.stage = stage,
                Some(None) => {}
                None => break,
            }
        }
        Ok(())
    }
}

impl Rounds {
    fn promise(&self) -> Promise {
        match self.task {
            Task::Prove(_) => Promise::Guessed,
            _ if self.trend.follows(2, 2) => Promise::Unknown,
            _ if self.trend.follows(1, 1) || self.trend.may_have_head() => Promise::Growing,
            _ => Promise::Unknown,
        }
    }

    /// Whether the task in hand ends well before the run does.
    fn is_worthwhile(&self, run: &Run, target: &BigUint) -> bool {
        let end = match &self.task {
            Task::Advance(round) => Some(&self.first + (LEAST_LAPS << round)),
            Task::Guess => None,
            Task::Prove(model) => model.proving_generation(run),
        };
        end.is_none_or(|end| end < *target)
    }

    /// Does the task in hand, and gives the next stage if that ends the search. It can be stopped and
    /// called again, and then finds in the cache what it had stepped.
    fn work(&mut self, run: &mut Run) -> Result<Option<Stage>> {
        let next = match &self.task {
            &Task::Advance(round) => {
                run.advance(&mut self.state, &(&self.first + (1u64 << round)))?;
                let Some(bounds) = run.bounding_box(&self.state.root) else {
                    return Ok(Some(Stage::Over));
                };
                self.trend.record(round, run.population(&self.state.root), bounds);
                self.trend.may_have_head().then_some(Task::Guess)
            }
            Task::Guess => {
                let models = guess(run, &self.state, &self.home, 1 << self.trend.round)?;
                models.into_iter().next().map(|model| Task::Prove(Box::new(model)))
            }
            Task::Prove(model) => match model.prove(run)? {
                Some(proof) => return Ok(Some(Stage::Proved(Box::new(proof)))),
                None => None,
            },
        };
        let is_over = next.is_none() && self.trend.round == LAST_ROUND;
        self.task = next.unwrap_or(Task::Advance(self.trend.round + 1));
        Ok(is_over.then_some(Stage::Over))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Universe;
    use crate::engine::Control;

    /// The planner gives so small a pattern no time, so the search is driven here.
    #[test]
    fn a_leap_lands_on_the_cells_that_stepping_gives() {
        for (name, lap) in [("gosper-gun", 60u64), ("switch-engine", 288)] {
            let test = |run: &mut Run, start: State| {
                let home = run.bounding_box(&start.root).unwrap();
                let (trend, task) = (Trend::default(), Task::Advance(FIRST_ROUND));
                let mut rounds =
                    Rounds { first: 0u8.into(), home, state: start.clone(), trend, task };
                let stage = std::iter::repeat_with(|| rounds.work(run).unwrap()).flatten().next();
                let mut search = GrowthSearch { stage: stage.unwrap(), ..GrowthSearch::default() };
                for target in [10u128.pow(7) + 1, 10u128.pow(21) + 77].map(BigUint::from) {
                    let mut evolution = Evolution::from(start.clone());
                    search.try_leap(run, &mut evolution, &target)?;
                    assert!(&target - &evolution.generation < lap.into(), "{name}");
                    let stepped = run.after(&start, evolution.generation.clone())?;
                    assert_eq!(run.state_of(&mut evolution)?.root.tree(), stepped.root.tree());
                }
                Ok(())
            };
            Universe::builtin(name).unwrap().examine(&mut Control::new(), test).unwrap();
        }
    }
}
