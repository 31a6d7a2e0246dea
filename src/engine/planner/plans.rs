//! What to do next.

use super::knowledge::{Planner, Role, Turn};
use super::leap::Outlook;
use super::pace::Pace;
use super::terms::{DensePlan, Facts, Plan, StepPlan};
use super::tuning::*;
use crate::engine::names::Engine::{self, Auto, Dense, Hashlife, Naive};

impl Planner {
    /// Starts a call for this many generations.
    pub fn begin(&mut self, generations: f64) {
        let ratio = generations / self.call;
        if self.call > 0.0 && !(1.0 / OTHER_CALL_FACTOR..=OTHER_CALL_FACTOR).contains(&ratio) {
            let Self { leader, shape, began_as_chaos, tiles, .. } = *self;
            *self = Self { leader, shape, began_as_chaos, tiles, ..Self::default() };
        }
        self.call = generations;
        self.pace.restart();
    }

    /// What the search for a period goes by, with this many generations to go.
    pub fn outlook(&self, remaining: f64) -> Outlook {
        let foreseen = self.foreseen(self.leader.unwrap_or_default(), remaining);
        let tiles = if self.leader == Some(Hashlife) { 0 } else { self.tiles.0 };
        Outlook {
            spent: self.spent,
            foreseen,
            covered: self.covered + self.hashlife.ahead,
            remaining,
            repacking: tiles as f64 * REPACKING_OF_TILE,
        }
    }

    pub fn next(&mut self, facts: &Facts) -> Plan {
        match facts.engine {
            Naive => Plan::Naive,
            engine if engine == Dense || facts.clearance < MIN_CLEARANCE => {
                // Each pause is a chance to find that the cells repeat, or have left the edges.
                let seconds = self.turn_length().max(self.tiles.0 as f64 * REPACKING_OF_TILE);
                self.turn = None;
                Plan::Dense(DensePlan {
                    seconds,
                    least_generations: 1,
                    max_tiles: usize::MAX,
                    is_optional: false,
                })
            }
            Auto => self.choose(facts),
            engine => {
                self.turn = None;
                self.step(engine, u32::MAX, f64::INFINITY, facts)
            }
        }
    }

    fn choose(&mut self, facts: &Facts) -> Plan {
        let Some(leader) = self.leader else { return Plan::SurveyShape };
        if self.turn.is_none() {
            self.start_turn(leader, Role::Leading, self.turn_length(), 0.0);
        }
        if let Some(plan) = self.review(facts) {
            return plan;
        }
        let Turn { engine, role, length, seconds, .. } = *self.turn();
        if engine != Dense {
            let plan = self.step(engine, u32::MAX, length - seconds, facts);
            if plan != Plan::GiveUp || (engine, leader) == (Hashlife, Hashlife) {
                return plan;
            }
            // Hashlife needs less memory than StreamLife, and tiles that fit need not give way to either.
            self.record_of(engine).lost += self.spent * BACK_OFF;
            self.streamlife_beaten = Some(self.spent);
            self.leader = Some(if leader == Dense { Dense } else { Hashlife });
            (self.turn, self.pace) = (None, Pace::default());
            return self.choose(facts);
        }
        let is_trial = role != Role::Leading;
        Plan::Dense(DensePlan {
            seconds: length - seconds,
            least_generations: if is_trial { DENSE_TRIAL_PASSES << facts.pass_exponent } else { 1 },
            max_tiles: if is_trial {
                (self.shape.squares * MAX_TILES_OF_SQUARE) as usize
            } else {
                usize::MAX
            },
            is_optional: true,
        })
    }

    fn step(&mut self, engine: Engine, max_exponent: u32, seconds: f64, facts: &Facts) -> Plan {
        self.stepper = engine;
        let done = self.record_of(engine).ahead;
        // StreamLife makes the blocks of every square anyway, to learn their headings.
        let is_fused = facts.has_cheap_kernel && engine == Hashlife;
        self.pace.next(facts, self.spent).map_or(Plan::GiveUp, |(cap, allowed)| {
            Plan::Step(StepPlan {
                engine,
                max_exponent: max_exponent.min(cap),
                done,
                is_fused,
                seconds: seconds.min(allowed),
            })
        })
    }

    /// If the turn is over, plans the next thing that the choice of another needs, or else makes that choice.
    fn review(&mut self, facts: &Facts) -> Option<Plan> {
        let Turn { engine, role, length, .. } = *self.turn();
        let review = self.turn().review.clone()?;
        if engine != Dense && role != Role::WarmingUp {
            // The generations that are in the cache already are taken, so that all engines gain by them.
            if let Some(exponent) = self.complete.take().filter(|_| !self.is_running_away(facts)) {
                return Some(self.step(engine, exponent, length, facts));
            }
            if role == Role::Leading && !review.has_shape {
                return Some(Plan::SurveyShape);
            }
            let may_have_streams =
                engine == Hashlife && facts.has_streams && self.spent >= BEFORE_STREAMS;
            if role == Role::Leading && may_have_streams && !review.has_streams {
                return Some(Plan::SurveyStreams { least_passing: PASSING_SHARE });
            }
        }
        self.choose_turn(facts);
        None
    }

    /// Whether Hashlife is so far ahead on a growing pattern that no rival and no leap needs its state.
    fn is_running_away(&self, facts: &Facts) -> bool {
        self.leader == Some(Hashlife)
            && self.passing < PASSING_SHARE
            && self.shape.squares > self.first_squares * GROWN_FACTOR
            && self.hashlife.speed > self.hoped_of_dense(facts) * RUNAWAY_FACTOR
    }
}
