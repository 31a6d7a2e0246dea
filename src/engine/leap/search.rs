//! Between steps, looks for a period in whichever ways the planner has time for.

use super::tape::Tape;
use super::tips;
use crate::engine::advance::distance;
use crate::engine::period::{Cycle, PeriodSearch, Scope};
use crate::engine::planner::{LeapPlanner, Outlook, Planner, Prospect};
use crate::engine::run::Run;
use crate::engine::state::{Cells, Evolution, State};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::time::{Duration, Instant};

/// The most generations of the run that are kept to go on from.
const MAX_HISTORY: usize = 16;

pub(super) enum Finding {
    Proven(Cycle),
    /// The pattern may repeat from this state, with this period.
    Guess(Box<State>, BigUint),
}

/// All that has been learnt since the pattern was last seen to have grown.
struct Baseline {
    generation: BigUint,
    bounds: Rect,
    sampling: Option<PeriodSearch>,
    /// False for the first, before which nothing was seen.
    follows_growth: bool,
    has_followed_tips: bool,
    tape: Option<Tape>,
    guesses: Vec<BigUint>,
}

#[derive(Default)]
pub(super) struct Search {
    baseline: Option<Baseline>,
    /// The generation that was seen last, with its box.
    latest: Option<(BigUint, Rect)>,
    /// Generations that StreamLife has reached, in order. Going on from one meets its results again.
    pub history: Vec<Evolution>,
    planner: LeapPlanner,
}

impl Search {
    /// Lets go of the earlier generations that it holds, and says whether there were any.
    pub fn release(&mut self) -> bool {
        let has_held = self.baseline.take().is_some_and(|baseline| baseline.sampling.is_some());
        has_held | !std::mem::take(&mut self.history).is_empty()
    }

    pub fn look(
        &mut self,
        run: &mut Run,
        evolution: &Evolution,
        target: &BigUint,
    ) -> Result<Option<Finding>> {
        let has_moved = self.latest.as_ref().is_none_or(|(seen, _)| *seen != evolution.generation);
        if has_moved {
            self.see(run, evolution);
        }
        let outlook = evolution.planner.outlook(distance(&evolution.generation, target));
        if run.rule().grid().is_none() {
            let started = Instant::now();
            let guess = run.aside(Duration::MAX, &evolution.generation, |run| {
                self.guess(run, evolution, outlook, has_moved)
            });
            self.planner.record_guess(started.elapsed().as_secs_f64());
            if let Some(guess) = guess?.flatten() {
                return Ok(Some(guess));
            }
        }
        if !has_moved {
            return Ok(None);
        }
        let started = Instant::now();
        let cycle = self.sample(run, evolution, outlook);
        self.planner.record_search(started.elapsed().as_secs_f64());
        Ok(cycle?.map(Finding::Proven))
    }

    fn see(&mut self, run: &Run, evolution: &Evolution) {
        let Some(bounds) = evolution.cells.bounding_box(|| &run.contents.store) else { return };
        let (generation, is_finite) =
            (evolution.generation.clone(), run.rule().grid_area().is_some());
        if self
            .baseline
            .as_ref()
            .is_none_or(|baseline| !is_finite && has_grown(&baseline.bounds, &bounds))
        {
            let (generation, bounds) = (generation.clone(), bounds.clone());
            let guesses = Vec::new();
            self.baseline = Some(Baseline {
                generation,
                bounds,
                sampling: None,
                follows_growth: self.baseline.is_some(),
                has_followed_tips: false,
                tape: None,
                guesses,
            });
            self.history.clear();
            self.planner.restart();
        }
        if matches!(evolution.cells, Cells::Layers(..)) {
            if self.history.len() == MAX_HISTORY {
                self.history.remove(1);
            }
            self.history.push(evolution.clone());
        }
        self.latest = Some((generation, bounds));
    }

    fn guess(
        &mut self,
        run: &mut Run,
        evolution: &Evolution,
        outlook: Outlook,
        has_moved: bool,
    ) -> Result<Option<Finding>> {
        let (Some(baseline), Some((_, bounds))) = (&mut self.baseline, &self.latest) else {
            return Ok(None);
        };
        let mut guess = None;
        let is_growing = baseline.follows_growth && baseline.generation == evolution.generation;
        if !baseline.has_followed_tips
            && !is_growing
            && self.planner.may_follow_tips(outlook, tips::GENERATIONS as f64)
            && tips::is_long(run, bounds)
        {
            baseline.has_followed_tips = true;
            let state = run.state_of(&mut evolution.clone())?;
            guess = tips::guess(run, &state, bounds)?.map(|period| (state, period));
        } else if let ([first, .., _], Cells::Layers(root, _)) =
            (&self.history[..], &evolution.cells)
            && has_moved
        {
            let watched = distance(&first.generation, &evolution.generation);
            // Its first reading takes all four phases.
            let readings = if baseline.tape.is_some() { 1.0 } else { 5.0 };
            let cells = || readings * run.population(root).to_f64().unwrap_or(f64::MAX);
            if self.planner.may_read_tape(outlook, watched, 0.0)
                && self.planner.may_read_tape(outlook, watched, cells())
            {
                let tape = match &mut baseline.tape {
                    Some(tape) => tape,
                    none => {
                        let start = run.state_of(&mut first.clone())?;
                        none.insert(Tape::read(run, start)?)
                    }
                };
                let later = State::new(root.clone(), evolution.generation.clone());
                guess = tape.guess(run, &later)?.map(|period| (tape.start.clone(), period));
            }
        }
        let guess = guess.filter(|(_, period)| !baseline.guesses.contains(period));
        baseline.guesses.extend(guess.iter().map(|(_, period)| period.clone()));
        Ok(guess.map(|(start, period)| Finding::Guess(Box::new(start), period)))
    }

    /// Samples the whole pattern, which finds any period in the end.
    fn sample(
        &mut self,
        run: &mut Run,
        evolution: &Evolution,
        outlook: Outlook,
    ) -> Result<Option<Cycle>> {
        let (Some(baseline), Some((_, bounds))) = (&mut self.baseline, &self.latest) else {
            return Ok(None);
        };
        // A ship that is mostly streams passing each other has a tape, and far too long a period for samples.
        let has_tape = matches!(evolution.cells, Cells::Layers(..));
        let prospect = if run.rule().grid_area().is_some() {
            Prospect::Finite
        } else if run.allows_shifts() && !has_tape && is_travelling(&baseline.bounds, bounds) {
            Prospect::Travelling
        } else {
            Prospect::Unknown
        };
        if self.planner.is_stale(prospect, outlook.spent) {
            baseline.sampling = None;
            self.planner.restart();
        }
        let watched = distance(&baseline.generation, &evolution.generation);
        let Some(seconds) = self.planner.seconds(prospect, outlook, watched) else {
            return Ok(None);
        };
        let sampling = match &mut baseline.sampling {
            Some(sampling) => sampling,
            none => {
                let scope = if run.allows_shifts() { Scope::Anywhere } else { Scope::InPlace };
                // Each sample needs a tree, so tiles that lead the run would mostly be repacked here.
                let origin =
                    State { planner: Planner::default(), ..run.state_of(&mut evolution.clone())? };
                none.insert(PeriodSearch::new(&origin, scope))
            }
        };
        run.aside(Duration::from_secs_f64(seconds), &evolution.generation, |run| {
            loop {
                if let Some(cycle) = sampling.sample(run)? {
                    return Ok(cycle);
                }
            }
        })
    }
}

/// Whether a side has grown by more than the phases of one ship or oscillator are likely to differ.
fn has_grown(before: &Rect, now: &Rect) -> bool {
    let slack = before.longer_side() / 16u8 + 64u8;
    now.width() > before.width() + &slack || now.height() > before.height() + slack
}

/// Whether the box has moved by much more than its size has changed. A rake's does both alike.
fn is_travelling(before: &Rect, now: &Rect) -> bool {
    let (low, high) = (
        now.corner().minus(&before.corner()),
        Point::new(now.max_x() - before.max_x(), now.max_y() - before.max_y()),
    );
    let moved = |low: &BigInt, high: &BigInt| low.magnitude().min(high.magnitude()).clone();
    let (moved, resized) = (moved(&low.x, &high.x).max(moved(&low.y, &high.y)), high.minus(&low));
    moved >= 8u8.into() && resized.x.magnitude().max(resized.y.magnitude()) * 2u8 <= moved
}
