//! What the planner is told, and what it answers. Times are in seconds.

use crate::engine::hashlife::Reach;
use crate::engine::names::Engine;
use crate::geometry::Level;

/// How a run stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    /// The engine that the caller named.
    pub engine: Engine,
    /// The generations to go.
    pub remaining: f64,
    /// Until the caller's time limit.
    pub seconds_left: f64,
    /// The exponent of the longest step in which nothing can cross an edge of the grid.
    pub clearance: u32,
    /// The exponent of one pass of the kernel. A shorter step is no quicker.
    pub pass_exponent: u32,
    /// Whether StreamLife can run the rule.
    pub has_streams: bool,
    /// Whether the kernel advances a square of four blocks in about the time that looking up its parts takes.
    pub has_cheap_kernel: bool,
    pub threads: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Plan {
    SurveyShape,
    /// The ships are counted only if at least this share is passing.
    SurveyStreams {
        least_passing: f64,
    },
    Step(StepPlan),
    Dense(DensePlan),
    Naive,
    /// Not even one generation fits in memory.
    GiveUp,
}

/// Work on one step of Hashlife or StreamLife, and pause if it is not done in time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StepPlan {
    pub engine: Engine,
    pub max_exponent: u32,
    /// The generations that earlier work on it amounts to.
    pub done: f64,
    pub is_fused: bool,
    pub seconds: f64,
}

/// Run passes for this long, and then on to a round count of generations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DensePlan {
    pub seconds: f64,
    pub least_generations: u64,
    /// Unpacking is given up beyond this many.
    pub max_tiles: usize,
    /// Whether another engine can take over if the tiles do not fit.
    pub is_optional: bool,
}

/// What following a plan took, and what came of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Outcome {
    Shape(Shape),
    Streams(Streams),
    /// `generations` is the whole step's, however far it came.
    Step {
        exponent: u32,
        generations: f64,
        reach: Reach,
        end: StepEnd,
    },
    /// `speed` is the latest, in generations a second.
    Dense {
        generations: f64,
        speed: f64,
        tiles: usize,
        awake: usize,
    },
    DenseRefused,
    Naive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepEnd {
    Done,
    Paused,
    /// The store was full, and some results were dropped.
    Collected,
    /// The store was full, and nothing but the patterns could be kept.
    Emptied,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    /// An estimate of how many squares of [`Self::LEVEL`] have a live cell.
    pub squares: f64,
    /// How many leaves were sampled, and how many distinct ones among them are an eighth alive.
    pub leaves: usize,
    pub crowded_leaves: usize,
    /// The engine that the rule suits, whatever the leaves look like.
    pub suited: Option<Engine>,
}

impl Shape {
    /// The level that is nearest to a tile's size.
    pub const LEVEL: Level = 6;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Streams {
    /// The share of Hashlife's latest squares that are all ships, flying opposite ways.
    pub passing: f64,
    /// The share of the pattern's cells that are among ships alone.
    pub ships: f64,
}
