//! Shares the time between the two searches, and estimates growth when neither ends.

use super::analyser::{Analyser, Effort, is_exhaustion, limits};
use super::estimate::Estimate;
use super::verdict::{Analysis, Kind};
use crate::engine::{Cycle, PeriodSearch, Scope, State};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::{Duration, Instant};

/// Each round looks 2^round generations ahead.
const FIRST_ROUND: u32 = 4;
const LAST_ROUND: u32 = 56;

/// After this round, a bounded effort seeks a head only where the growth is plainly linear. The search
/// would otherwise take thirty times as long as the stepping on a replicator, which has none.
const COSTLY_ROUND: u32 = 13;

/// Above this population, a pattern that is plainly still growing is not taken apart.
const SMALL_POPULATION: f64 = 20_000.0;

/// What the rounds have seen.
struct Log {
    round: u32,
    reached: BigUint,
    /// The first population, then that of each round.
    populations: Vec<f64>,
    bounds: Rect,
    /// The rounds in a row in which the box has grown by half.
    spreading: u32,
    estimate: Estimate,
}

impl Log {
    fn undecided(self, searched: &BigUint, is_finite: bool, notes: Vec<String>) -> Analysis {
        let checked_until = Some(self.reached.max(searched.clone()));
        let mut analysis = Analysis { checked_until, notes, ..Analysis::default() };
        self.estimate.add_to(is_finite, &mut analysis);
        analysis
    }
}

/// At least 1, so that growth is a ratio even on a grid that is empty for now.
fn roughly(population: &BigUint) -> f64 {
    population.to_f64().unwrap_or(f64::MAX).clamp(1.0, f64::MAX)
}

impl Analyser<'_, '_> {
    pub(super) fn classify_with(&mut self, effort: Effort) -> Result<Analysis> {
        self.effort = Some(effort);
        self.classify()
    }

    pub(super) fn classify(&mut self) -> Result<Analysis> {
        match self.classify_small() {
            Ok(Some(analysis)) => return Ok(analysis),
            Err(error) if !is_exhaustion(&error) => return Err(error),
            // A stop is for good, so the search below reports it.
            _ => {}
        }
        let origin = self.origin().clone();
        let Some(bounds) = self.bounds(&origin) else {
            return Ok(Analysis { kind: Kind::Empty, ..Analysis::default() });
        };
        let mut log = Log {
            round: FIRST_ROUND,
            reached: origin.generation.clone(),
            populations: vec![roughly(&self.run.population(&origin.root))],
            bounds,
            spreading: 0,
            estimate: Estimate::default(),
        };
        let mut search = PeriodSearch::new(&origin, self.scope());
        let outcome = self.alternate(&mut search, &mut log);
        let stop = match outcome {
            Ok(Some(analysis)) => return Ok(analysis),
            Err(error) if !is_exhaustion(&error) => return Err(error),
            _ if self.lacked_room => Some(self.run.refusal("a list of the cells")),
            other => other.err(),
        };
        let why = stop.iter().map(|error| format!("the search stopped because {error}"));
        let notes = why.chain(limits(self.run.rule())).collect();
        let is_finite = self.run.rule().grid_area().is_some();
        Ok(Analysis {
            stopped_by: stop.as_ref().map(Error::kind).filter(|&kind| kind != ErrorKind::Limit),
            ..log.undecided(&(origin.generation + search.covered()), is_finite, notes)
        })
    }

    fn scope(&self) -> Scope {
        if self.run.rule().grid().is_some() { Scope::InPlace } else { Scope::Anywhere }
    }

    /// A box that holds the cells, or `None` if there will never be any again.
    fn bounds(&self, state: &State) -> Option<Rect> {
        let rule = self.run.rule();
        self.run
            .bounding_box(&state.root)
            .or_else(|| rule.grid_area().filter(|_| rule.fills_space()))
    }

    fn alternate(&mut self, search: &mut PeriodSearch, log: &mut Log) -> Result<Option<Analysis>> {
        let (mut searching, mut looking_ahead) = (Duration::ZERO, Duration::ZERO);
        loop {
            // A large pattern that keeps its size is most likely to repeat; one that spreads, least.
            let (is_large, is_spent) =
                (log.populations[0] > SMALL_POPULATION, log.round > LAST_ROUND);
            let trend = &log.estimate.trend;
            let share = if log.spreading >= 2 || trend.is_widening() || trend.follows(1, 2) {
                0.05
            } else if is_large {
                8.0
            } else {
                0.3
            };
            let started = Instant::now();
            let is_past = |Effort { generations_log2, population }| {
                log.round > generations_log2 || log.populations.last() > Some(&population.into())
            };
            if is_spent && log.spreading >= 8 || self.effort.is_some_and(is_past) {
                return Ok(None);
            } else if is_spent || searching <= looking_ahead.mul_f64(share) {
                if let Some(cycle) = search.sample(self.run)? {
                    // A repeat of the first generation is the first to be found, so its period is the least.
                    let origin = self.origin().clone();
                    let is_from_origin = cycle.start == origin.generation
                        || self.repeats(&origin, &cycle.period)?.is_some();
                    return if is_from_origin {
                        self.periodic(Cycle { start: origin.generation, ..cycle }, None)
                    } else {
                        self.cyclic(cycle)
                    }
                    .map(Some);
                }
                searching += started.elapsed();
            } else {
                if let Some(analysis) = self.look_ahead(log)? {
                    return Ok(Some(analysis));
                }
                looking_ahead += started.elapsed();
            }
        }
    }

    fn look_ahead(&mut self, log: &mut Log) -> Result<Option<Analysis>> {
        let age = 1u64 << log.round;
        let state = self.state_at(&(&self.origin().generation + age))?;
        // Later rounds watch longer, for longer periods.
        let window = 8 << ((log.round - FIRST_ROUND) / 4);
        let Some(bounds) = self.bounds(&state) else {
            return self
                .cyclic(Cycle {
                    start: state.generation,
                    period: 2u8.into(),
                    shift: Point::default(),
                })
                .map(Some);
        };
        let cells = self.run.population(&state.root);
        let (population, before) = (roughly(&cells), log.populations[log.populations.len() - 1]);
        log.spreading = if bounds.longer_side() * 2u8 > log.bounds.longer_side() * 3u8 {
            log.spreading + 1
        } else {
            0
        };
        let slack = 16 * self.run.rule().family().reach();
        let is_steady =
            bounds.longer_side() <= log.bounds.longer_side() + slack && population < 1.5 * before;
        log.estimate.record(log.round, cells, bounds.clone());
        (log.round, log.bounds) = (log.round + 1, bounds);
        log.populations.push(population);
        log.reached.clone_from(&state.generation);
        self.run.show_only(&state.generation);

        let on_grid = self.run.rule().grid().is_some();
        // Before this round, a large pattern is more cheaply told by its period, if it has one.
        let is_small = population <= SMALL_POPULATION;
        let has_census = self.run.rule().has_census();
        if !on_grid
            && has_census
            && !log.estimate.trend.is_rising()
            && (is_small || population < 1.25 * before && log.round > 10)
            && let Some(analysis) = self.take_apart(&state, window)?
        {
            return Ok(Some(analysis));
        }
        let is_sparing = self.effort.is_some() && log.round > COSTLY_ROUND;
        if !on_grid
            && has_census
            && log.estimate.trend.may_have_head()
            && (!is_sparing || log.estimate.trend.follows(1, 2))
            && let Some(analysis) = self.growing(&state, age)?
        {
            return Ok(Some(analysis));
        }
        self.refit(&mut log.estimate)?;
        let may_cycle = if is_small { !has_census } else { log.round > 10 };
        if (on_grid || is_steady && may_cycle)
            && let Some(cycle) = self.search(PeriodSearch::new(&state, self.scope()), 2 * window)?
        {
            return self.cyclic(cycle).map(Some);
        }
        Ok(None)
    }

    pub(super) fn take_apart(&mut self, state: &State, window: u64) -> Result<Option<Analysis>> {
        let Some(ash) = self.separate(state, window, None)? else { return Ok(None) };
        if ash.is_settled(self.run)? {
            return self.settled(&ash, &state.generation).map(Some);
        }
        Ok(None)
    }
}
