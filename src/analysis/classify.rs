//! Shares the time between the two searches, and estimates growth when neither ends.

use super::analyser::{Analyser, is_exhaustion};
use super::verdict::{Analysis, Growth, Kind};
use crate::engine::{Cycle, PeriodSearch, Scope, State};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::{Duration, Instant};

/// Each round looks 2^round generations ahead.
const FIRST_ROUND: u32 = 4;
const LAST_ROUND: u32 = 56;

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
}

impl Log {
    /// The power of time that the population has lately followed.
    fn growth_exponent(&self) -> Option<f64> {
        let rounds =
            (self.populations.len() - 1).checked_sub(1).filter(|&rounds| rounds > 0)?.min(3);
        let last = self.populations.len() - 1;
        Some((self.populations[last] / self.populations[last - rounds]).log2() / rounds as f64)
    }

    fn undecided(self, searched: &BigUint) -> Analysis {
        let growth = self.growth_exponent().map(|exponent| match exponent {
            ..0.4 => Growth::Bounded,
            ..1.5 => Growth::Linear,
            _ => Growth::Quadratic,
        });
        Analysis {
            kind: Kind::Undecided,
            checked_until: Some(self.reached.max(searched.clone())),
            growth,
            ..Analysis::default()
        }
    }
}

impl Analyser<'_, '_> {
    pub(super) fn classify(&mut self) -> Result<Analysis> {
        let origin = self.origin().clone();
        let Some(bounds) = self.run.bounding_box(&origin.root) else {
            return Ok(Analysis { kind: Kind::Empty, ..Analysis::default() });
        };
        let mut log = Log {
            round: FIRST_ROUND,
            reached: origin.generation.clone(),
            populations: vec![self.population(&origin)],
            bounds,
            spreading: 0,
        };
        let mut search = PeriodSearch::new(&origin, self.scope());
        let outcome = self.alternate(&mut search, &mut log);
        let stop = match outcome {
            Ok(Some(analysis)) => return Ok(analysis),
            Err(error) if !is_exhaustion(&error) => return Err(error),
            _ if self.lacked_room => Some(self.run.refusal("a list of the cells")),
            other => other.err(),
        };
        Ok(Analysis {
            stopped_by: stop.as_ref().map(Error::kind).filter(|&kind| kind != ErrorKind::Limit),
            notes: stop.iter().map(|error| format!("the search stopped because {error}")).collect(),
            ..log.undecided(&(origin.generation + search.covered()))
        })
    }

    fn scope(&self) -> Scope {
        if self.run.rule().grid().is_some() { Scope::InPlace } else { Scope::Anywhere }
    }

    fn population(&self, state: &State) -> f64 {
        self.run.population(&state.root).to_f64().unwrap_or(f64::MAX).min(f64::MAX)
    }

    fn alternate(&mut self, search: &mut PeriodSearch, log: &mut Log) -> Result<Option<Analysis>> {
        let (mut searching, mut looking_ahead) = (Duration::ZERO, Duration::ZERO);
        loop {
            // A large pattern that keeps its size is most likely to repeat; one that spreads, least.
            let (is_large, is_spent) =
                (log.populations[0] > SMALL_POPULATION, log.round > LAST_ROUND);
            let share = if log.spreading >= 2 {
                0.05
            } else if is_large {
                8.0
            } else {
                0.3
            };
            let started = Instant::now();
            if is_spent && log.spreading >= 8 {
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
        let state = self.state_at(&(&self.origin().generation + (1u64 << log.round)))?;
        // Later rounds watch longer, for longer periods.
        let window = 8 << ((log.round - FIRST_ROUND) / 4);
        let Some(bounds) = self.run.bounding_box(&state.root) else {
            return self
                .cyclic(Cycle {
                    start: state.generation,
                    period: 2u8.into(),
                    shift: Point::default(),
                })
                .map(Some);
        };
        let (population, before) =
            (self.population(&state), log.populations[log.populations.len() - 1]);
        log.spreading = if bounds.longer_side() * 2u8 > log.bounds.longer_side() * 3u8 {
            log.spreading + 1
        } else {
            0
        };
        let is_steady =
            bounds.longer_side() <= log.bounds.longer_side() + 16u8 && population < 1.5 * before;
        (log.round, log.bounds) = (log.round + 1, bounds);
        log.populations.push(population);
        log.reached.clone_from(&state.generation);
        self.run.show_only(&state.generation);

        let on_grid = self.run.rule().grid().is_some();
        // Before this round, a large pattern is more cheaply told by its period, if it has one.
        let is_small = population <= SMALL_POPULATION;
        if !on_grid
            && (is_small || population < 1.25 * before && log.round > 10)
            && let Some(analysis) = self.take_apart(&state, window)?
        {
            return Ok(Some(analysis));
        }
        if (on_grid || is_steady && !is_small && log.round > 10)
            && let Some(cycle) = self.search(PeriodSearch::new(&state, self.scope()), 2 * window)?
        {
            return self.cyclic(cycle).map(Some);
        }
        Ok(None)
    }

    fn take_apart(&mut self, state: &State, window: u64) -> Result<Option<Analysis>> {
        let Some(ash) = self.separate(state, window, None)? else { return Ok(None) };
        if ash.is_settled(self.run)? {
            return self.settled(&ash, &state.generation).map(Some);
        }
        if ash.restless.is_empty() {
            return Ok(None);
        }
        if let Some(analysis) = self.gun(state, &ash, window)? {
            return Ok(Some(analysis));
        }
        // A long look joins a stream to its gun, along with any stray ship ahead in the same lane.
        let brief = if window >= 32 { self.separate(state, 4, None)? } else { None };
        brief
            .filter(|ash| !ash.restless.is_empty())
            .map_or(Ok(None), |ash| self.gun(state, &ash, window))
    }
}
