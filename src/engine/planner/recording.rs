//! Learning from what plans have cost.

use super::knowledge::{Planner, Review};
use super::terms::{Cost, Outcome, StepEnd, Streams};
use super::tuning::*;
use crate::engine::hashlife::Reach;
use crate::engine::names::Engine::{Dense, Hashlife, Streamlife};

impl Planner {
    pub fn record(&mut self, Cost { seconds, outcome }: Cost) {
        self.spent += seconds;
        let review = self.turn.as_mut().and_then(|turn| turn.review.as_mut());
        match outcome {
            Outcome::Shape(shape) => {
                if let Some(review) = review {
                    review.has_shape = true;
                }
                let is_crowded = shape.crowded_leaves >= CHAOS_LEAVES
                    && shape.crowded_leaves as f64 > shape.leaves as f64 * CHAOS_SHARE;
                let is_chaos = shape.suited.map_or(is_crowded, |engine| engine == Dense);
                self.began_as_chaos |= is_chaos && self.leader.is_none();
                self.leader.get_or_insert(if is_chaos { Dense } else { Hashlife });
                self.shape = shape;
                if self.first_squares == 0.0 {
                    self.first_squares = shape.squares;
                }
            }
            Outcome::Streams(Streams { passing, ships }) => {
                if let Some(review) = review {
                    review.has_streams = true;
                }
                let least =
                    if passing >= MUCH_PASSING { SHIPS_SHARE_WITH_MUCH } else { SHIPS_SHARE };
                self.passing = if ships >= least { passing } else { 0.0 };
                let is_forgiven =
                    |beaten| self.passing >= MUCH_PASSING && self.spent >= beaten * BACK_OFF;
                if self.passing >= PASSING_SHARE && self.streamlife_beaten.is_none_or(is_forgiven) {
                    // Sorting the ships into layers takes longer than a trial would.
                    self.leader = Some(Streamlife);
                }
            }
            Outcome::Step { exponent, generations, reach, end } => {
                self.pace.record(seconds, exponent, reach, end);
                let gained = self.progress(generations, reach, end == StepEnd::Done);
                if let Some(turn) = &mut self.turn {
                    turn.is_certain |= end == StepEnd::Done || reach.complete.is_some();
                }
                self.add_to_turn(seconds, gained, None);
            }
            Outcome::Dense { generations, speed, tiles, awake } => {
                self.tiles = (tiles, awake);
                self.pass(generations);
                self.add_to_turn(seconds, generations, Some(speed));
            }
            Outcome::DenseRefused => {
                self.dense_refused_until = self.spent * BACK_OFF;
                (self.leader, self.turn) =
                    (self.leader.filter(|&leader| leader != Dense).or(Some(Hashlife)), None);
            }
            Outcome::Naive => {}
        }
    }

    /// Counts the packing of tiles that a call had to end with.
    pub fn record_packing(&mut self, seconds: f64) {
        self.spent += seconds;
        self.add_to_turn(seconds, 0.0, None);
    }

    /// The generations that a step has gained since it was last heard of.
    fn progress(&mut self, generations: f64, reach: Reach, is_done: bool) -> f64 {
        let covered = if is_done { generations } else { reach.generations };
        let ahead = &mut self.record_of(self.stepper).ahead;
        let gained = (covered - *ahead).max(0.0);
        *ahead += gained;
        if is_done {
            self.pass(covered);
        } else if self.turn.as_ref().is_some_and(|turn| turn.review.is_none()) {
            self.complete = self.complete.max(reach.complete);
        } else if self.turn.is_some() {
            // A step that was taken to be in the cache was not, so the estimate was wrong too.
            self.record_of(self.stepper).ahead = 0.0;
        }
        gained
    }

    /// Notes that the pattern has moved on.
    fn pass(&mut self, generations: f64) {
        self.complete = None;
        self.covered += generations;
        for record in [&mut self.hashlife, &mut self.streamlife] {
            record.ahead = (record.ahead - generations).max(0.0);
        }
    }

    /// `latest_speed` is used where the whole turn was one run of passes, since it leaves out the unpacking.
    fn add_to_turn(&mut self, seconds: f64, generations: f64, latest_speed: Option<f64>) {
        let Some(turn) = self.turn.as_mut().filter(|turn| turn.review.is_none()) else { return };
        let is_first = turn.seconds == 0.0;
        turn.seconds += seconds;
        turn.generations += generations;
        let is_one_run = is_first && generations < self.call;
        if turn.seconds >= turn.length {
            turn.review = Some(Review::default());
            let (engine, is_certain, mean) =
                (turn.engine, turn.is_certain, turn.generations / turn.seconds);
            let seconds = turn.seconds;
            let speed = latest_speed.filter(|_| is_one_run).unwrap_or(mean);
            let record = self.record_of(engine);
            record.seconds += seconds;
            record.is_gaining = speed >= record.speed * GAINING_FACTOR;
            (record.earlier_speed, record.speed, record.is_certain) =
                (record.speed, speed, is_certain);
        }
    }
}
