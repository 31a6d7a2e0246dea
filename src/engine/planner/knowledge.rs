//! What the planner knows of a line of generations.

use super::pace::Pace;
use super::terms::{Facts, Shape};
use super::tuning::*;
use crate::engine::names::Engine::{self, Dense, Streamlife};

/// What is known of one engine.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// Generations a second in its last turn, or 0.
    pub speed: f64,
    /// The same for the turn before.
    pub earlier_speed: f64,
    pub is_gaining: bool,
    /// Whether that speed rests on whole steps, and not only on an estimate within one.
    pub is_certain: bool,
    /// The time of all its turns.
    pub seconds: f64,
    /// The time of its trials that it did not win.
    pub lost: f64,
    /// The generations that its unfinished step has covered, which the cache holds.
    pub ahead: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Leading,
    /// The first half of a tree engine's trial, which fills its cache and is not judged.
    WarmingUp,
    Challenging,
}

#[derive(Clone, Debug)]
pub(super) struct Turn {
    pub engine: Engine,
    pub role: Role,
    pub length: f64,
    pub seconds: f64,
    pub generations: f64,
    pub is_certain: bool,
    /// What the trial had cost before this turn.
    pub earlier: f64,
    /// What has been done since the turn ended, before the next one is chosen.
    pub review: Option<Review>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Review {
    pub has_shape: bool,
    pub has_streams: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Planner {
    pub(super) spent: f64,
    /// The generations that it has seen go by.
    pub(super) covered: f64,
    /// The generations that the last call asked for.
    pub(super) call: f64,
    pub(super) leader: Option<Engine>,
    pub(super) turn: Option<Turn>,
    pub(super) hashlife: Record,
    pub(super) streamlife: Record,
    pub(super) dense: Record,
    pub(super) pace: Pace,
    /// The exponent of a step that the unfinished one has done on its way, and that costs little to take.
    pub(super) complete: Option<u32>,
    /// The engine of the step that was planned last.
    pub(super) stepper: Engine,
    pub(super) shape: Shape,
    pub(super) first_squares: f64,
    pub(super) began_as_chaos: bool,
    /// How many tiles there were, and how many awake, after the last dense turn.
    pub(super) tiles: (usize, usize),
    /// The time that must be spent before tiles are tried again, after they did not fit.
    pub(super) dense_refused_until: f64,
    /// The share of Hashlife's latest work that StreamLife might save.
    pub(super) passing: f64,
    /// The time that had been spent when StreamLife last lost the lead.
    pub(super) streamlife_beaten: Option<f64>,
}

impl Planner {
    /// The generations a second that the dense engine might reach.
    pub(super) fn hoped_of_dense(&self, facts: &Facts) -> f64 {
        facts.threads as f64 / (self.shape.squares * DENSE_SQUARE_GENERATION)
    }

    /// The time that `engine` would need for the rest of the call.
    pub(super) fn foreseen(&self, engine: Engine, remaining: f64) -> f64 {
        let Record { speed, ahead, .. } = match engine {
            Dense => &self.dense,
            Streamlife => &self.streamlife,
            _ => &self.hashlife,
        };
        (remaining - ahead).max(0.0) / speed.max(f64::MIN_POSITIVE)
    }

    pub(super) fn turn_length(&self) -> f64 {
        FIRST_TURN.max(self.spent * TURN_SHARE)
    }

    pub(super) fn start_turn(&mut self, engine: Engine, role: Role, length: f64, earlier: f64) {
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

    pub(super) fn turn(&mut self) -> &mut Turn {
        self.turn.as_mut().expect("a turn is started before it is looked at")
    }

    pub(super) fn record_of(&mut self, engine: Engine) -> &mut Record {
        match engine {
            Dense => &mut self.dense,
            Streamlife => &mut self.streamlife,
            _ => &mut self.hashlife,
        }
    }
}
