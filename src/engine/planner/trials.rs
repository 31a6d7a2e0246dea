//! Who has the next turn.

use super::knowledge::{Planner, Record, Role, Turn};
use super::terms::Facts;
use super::tuning::*;
use crate::engine::names::Engine::{self, Dense, Hashlife, Streamlife};

impl Planner {
    /// Judges the turn that is over, and starts the next.
    pub(super) fn choose_turn(&mut self, facts: &Facts) {
        let Turn { engine, role, length, seconds, earlier, .. } = *self.turn();
        let mut leader = self.leader.unwrap_or(engine);
        let Record { speed, is_gaining, is_certain, .. } = *self.record_of(engine);
        let (trial, to_beat) = (earlier + seconds, self.record_of(leader).speed);
        let has_won = match (engine, leader) {
            (Hashlife, Streamlife) => {
                is_certain
                    && speed > to_beat.max(self.streamlife.earlier_speed) * MARGIN_OVER_STREAMLIFE
            }
            (Dense, _) => speed > to_beat * WINNING_MARGIN * self.handicap(speed, facts),
            (_, Dense) => speed * self.handicap(to_beat, facts) > to_beat * WINNING_MARGIN,
            _ => speed > to_beat * WINNING_MARGIN,
        };
        match role {
            Role::WarmingUp => return self.start_turn(engine, Role::Challenging, length, trial),
            Role::Challenging if has_won => {
                if leader == Streamlife {
                    self.streamlife_beaten = Some(self.spent);
                }
                leader = engine;
            }
            Role::Challenging
                if engine != Dense
                    && is_gaining
                    && self.foreseen(leader, facts.remaining) > trial * WORTH_EXTENDING
                    && (leader != Streamlife
                        || trial < self.streamlife.seconds * EXTENSION_OF_STREAMLIFE) =>
            {
                return self.start_turn(engine, Role::Challenging, trial, trial);
            }
            Role::Challenging => self.record_of(engine).lost += trial,
            Role::Leading if engine == leader => {
                for challenger in
                    [Dense, Hashlife, Streamlife].into_iter().filter(|&other| other != leader)
                {
                    if let Some(length) = self.trial_length(challenger, leader, facts) {
                        let role =
                            if challenger == Dense { Role::Challenging } else { Role::WarmingUp };
                        return self.start_turn(challenger, role, length / 2.0, 0.0);
                    }
                }
            }
            Role::Leading => {}
        }
        self.leader = Some(leader);
        self.start_turn(leader, Role::Leading, self.turn_length(), 0.0);
    }

    /// The time that the trees may still have to fill their cache, beside tiles of this speed.
    fn investment_left(&self, dense_speed: f64, facts: &Facts) -> f64 {
        let share = if self.began_as_chaos { 0.0 } else { INVESTMENT_OF_DENSE };
        share * facts.remaining / dense_speed - self.hashlife.seconds - self.streamlife.seconds
    }

    /// The factor by which tiles of this speed must be ahead, since the trees may yet run away.
    fn handicap(&self, dense_speed: f64, facts: &Facts) -> f64 {
        if self.investment_left(dense_speed, facts) > 0.0 { DENSE_HANDICAP } else { 1.0 }
    }

    /// The time for a trial of `challenger`, if one is due and would be long enough to tell.
    fn trial_length(&mut self, challenger: Engine, leader: Engine, facts: &Facts) -> Option<f64> {
        let Record { speed, is_gaining, is_certain, .. } = *self.record_of(leader);
        let foreseen = self.foreseen(leader, facts.remaining);
        // A challenger that was far behind can matter only if much is still to come.
        let last = self.record_of(challenger).speed;
        let closeness = if last > 0.0 { (last * CLOSE_FACTOR / speed).min(1.0) } else { 1.0 };
        let share = ((self.spent * closeness + foreseen) * TRIALS_OF_FORESEEN)
            .min(self.spent * TRIALS_OF_SPENT);
        let (allowed, least) = match (challenger, leader) {
            (Dense, _) => {
                let hoped = self.hoped_of_dense(facts);
                let is_worthwhile = hoped > speed * WINNING_MARGIN * self.handicap(hoped, facts)
                    && self.spent >= self.dense_refused_until;
                let may_be_overtaken = is_gaining && facts.remaining / hoped > self.spent;
                let least = (self.shape.squares * DENSE_TRIAL_OF_SQUARE).max(FIRST_TURN / 8.0);
                let is_due = is_worthwhile && !may_be_overtaken && share - self.dense.lost >= least;
                return is_due.then_some(least);
            }
            (Hashlife, Dense) => {
                let investment =
                    self.investment_left(speed, facts).min(self.spent * TRIALS_OF_SPENT);
                let (tiles, awake) = (self.tiles.0 as f64, self.tiles.1 as f64);
                (share.max(investment), tiles * REPACKING_OF_TILE + awake * WARM_UP_OF_TILE)
            }
            (Hashlife, _) if is_certain => {
                let lag = (self.hashlife.speed / speed).min(1.0);
                let share = (TREE_TRIALS_OF_SPENT * lag * lag).max(LEAST_TREE_TRIALS_OF_SPENT);
                (self.spent * share, self.spent * share / 2.0)
            }
            (Streamlife, Hashlife) if self.passing >= PASSING_SHARE => {
                (self.spent * self.passing, self.spent * self.passing / 2.0)
            }
            _ => return None,
        };
        let length = allowed - self.record_of(challenger).lost;
        (length >= least.max(FIRST_TURN / 2.0)).then_some(length)
    }
}
