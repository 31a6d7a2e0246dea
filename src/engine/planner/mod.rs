//! Makes every choice of a run, from facts and recorded costs. It has no clock and no store.
//!
//! Under `auto` the engines take turns, which grow with the time spent and carry on from call to
//! call. One engine leads. Between its turns another may get a trial, out of a share of the time,
//! and takes the lead if it is faster. All of them advance the same pattern, so a trial is not all
//! loss, and no choice is final.

mod leap;
mod pace;
mod terms;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use leap::{LeapPlanner, Outlook, Prospect};
pub(crate) use terms::*;

use super::hashlife::Reach;
use super::names::Engine::{self, Auto, Dense, Hashlife, Naive, Streamlife};
use pace::Pace;
use tuning::*;

/// What is known of one engine.
#[derive(Clone, Debug, Default)]
struct Record {
    /// Generations a second in its last turn, or 0.
    speed: f64,
    /// The same for the turn before.
    earlier_speed: f64,
    is_gaining: bool,
    /// Whether that speed rests on whole steps, and not only on an estimate within one.
    is_certain: bool,
    /// The time of its trials that it did not win.
    lost: f64,
    /// The generations that its unfinished step has covered, which the cache holds.
    ahead: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Leading,
    /// The first half of a tree engine's trial, which fills its cache and is not judged.
    WarmingUp,
    Challenging,
}

#[derive(Clone, Debug)]
struct Turn {
    engine: Engine,
    role: Role,
    length: f64,
    seconds: f64,
    generations: f64,
    is_certain: bool,
    /// What the trial had cost before this turn.
    earlier: f64,
    /// What has been done since the turn ended, before the next one is chosen.
    review: Option<Review>,
}

#[derive(Clone, Debug, Default)]
struct Review {
    has_shape: bool,
    has_streams: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Planner {
    spent: f64,
    /// The generations that the last call asked for.
    call: f64,
    leader: Option<Engine>,
    turn: Option<Turn>,
    hashlife: Record,
    streamlife: Record,
    dense: Record,
    pace: Pace,
    /// The exponent of a step that the unfinished one has done on its way, and that costs little to take.
    complete: Option<u32>,
    /// The engine of the step that was planned last.
    stepper: Engine,
    shape: Shape,
    first_squares: f64,
    /// How many tiles there were, and how many awake, after the last dense turn.
    tiles: (usize, usize),
    /// The time that must be spent before tiles are tried again, after they did not fit.
    dense_refused_until: f64,
    /// The share of Hashlife's latest work that StreamLife might save.
    passing: f64,
    /// The time that had been spent when StreamLife last lost the lead.
    streamlife_beaten: Option<f64>,
}

impl Planner {
    /// Starts a call for this many generations.
    pub fn begin(&mut self, generations: f64) {
        let ratio = generations / self.call;
        if self.call > 0.0 && !(1.0 / OTHER_CALL_FACTOR..=OTHER_CALL_FACTOR).contains(&ratio) {
            let Self { leader, shape, tiles, .. } = *self;
            *self = Self { leader, shape, tiles, ..Self::default() };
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
            return self.step(engine, u32::MAX, length - seconds, facts);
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

    /// The generations a second that the dense engine might reach.
    fn hoped_of_dense(&self, facts: &Facts) -> f64 {
        facts.threads as f64 / (self.shape.squares * DENSE_SQUARE_GENERATION)
    }

    fn choose_turn(&mut self, facts: &Facts) {
        let Turn { engine, role, length, seconds, earlier, .. } = *self.turn();
        let mut leader = self.leader.unwrap_or(engine);
        let Record { speed, is_gaining, is_certain, .. } = *self.record_of(engine);
        let (trial, to_beat) = (earlier + seconds, self.record_of(leader).speed);
        let has_won = match (engine, leader) {
            (Hashlife, Streamlife) => {
                is_certain
                    && speed > to_beat.max(self.streamlife.earlier_speed) * MARGIN_OVER_STREAMLIFE
            }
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
                    && self.foreseen(leader, facts.remaining) > trial * WORTH_EXTENDING =>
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
                let is_worthwhile =
                    hoped > speed * WINNING_MARGIN && self.spent >= self.dense_refused_until;
                let may_be_overtaken = is_gaining && facts.remaining / hoped > self.spent;
                let least = (self.shape.squares * DENSE_TRIAL_OF_SQUARE).max(FIRST_TURN / 8.0);
                let is_due = is_worthwhile && !may_be_overtaken && share - self.dense.lost >= least;
                return is_due.then_some(least);
            }
            (Hashlife, Dense) => (
                share,
                self.tiles.0 as f64 * REPACKING_OF_TILE + self.tiles.1 as f64 * WARM_UP_OF_TILE,
            ),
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

    /// The time that `engine` would need for the rest of the call.
    fn foreseen(&self, engine: Engine, remaining: f64) -> f64 {
        let Record { speed, ahead, .. } = match engine {
            Dense => &self.dense,
            Streamlife => &self.streamlife,
            _ => &self.hashlife,
        };
        (remaining - ahead).max(0.0) / speed.max(f64::MIN_POSITIVE)
    }

    fn turn_length(&self) -> f64 {
        FIRST_TURN.max(self.spent * TURN_SHARE)
    }

    fn start_turn(&mut self, engine: Engine, role: Role, length: f64, earlier: f64) {
        if self.turn.as_ref().is_none_or(|turn| turn.engine != engine) {
            self.complete = None;
            self.pace.restart();
        }
        self.turn = Some(Turn {
            engine,
            role,
            length,
            seconds: 0.0,
            generations: 0.0,
            is_certain: false,
            earlier,
            review: None,
        });
    }

    fn turn(&mut self) -> &mut Turn {
        self.turn.as_mut().expect("a turn is started before it is looked at")
    }

    fn record_of(&mut self, engine: Engine) -> &mut Record {
        match engine {
            Dense => &mut self.dense,
            Streamlife => &mut self.streamlife,
            _ => &mut self.hashlife,
        }
    }
}

/// Recording.
impl Planner {
    pub fn record(&mut self, Cost { seconds, outcome }: Cost) {
        self.spent += seconds;
        let review = self.turn.as_mut().and_then(|turn| turn.review.as_mut());
        match outcome {
            Outcome::Shape(shape) => {
                if let Some(review) = review {
                    review.has_shape = true;
                }
                let is_chaos = shape.crowded_leaves >= CHAOS_LEAVES
                    && shape.crowded_leaves as f64 > shape.leaves as f64 * CHAOS_SHARE;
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
                self.passing = if ships >= SHIPS_SHARE { passing } else { 0.0 };
                let is_forgiven =
                    |beaten| self.passing >= PASSING_FOR_RETURN && self.spent >= beaten * BACK_OFF;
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
            let speed = latest_speed.filter(|_| is_one_run).unwrap_or(mean);
            let record = self.record_of(engine);
            record.is_gaining = speed >= record.speed * GAINING_FACTOR;
            (record.earlier_speed, record.speed, record.is_certain) =
                (record.speed, speed, is_certain);
        }
    }
}
