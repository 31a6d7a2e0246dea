//! Evolution: the engines, the planner that chooses among them, and the cache that they share.

mod advance;
mod cache;
mod cells;
mod control;
mod dense;
mod flat;
mod growth;
mod hashlife;
mod leap;
mod naive;
mod naive_states;
mod names;
mod patch;
mod period;
mod planner;
mod pool;
mod run;
mod state;
mod statistics;
mod step;
mod survey;
mod watch;

pub(crate) use cache::Cache;
pub(crate) use control::Limits;
pub use control::{Cancel, Control, Progress, Sighting};
pub(crate) use growth::{Model, Proof, Tail, Trend, guess};
pub(crate) use leap::Leap;
pub(crate) use naive::Naive;
pub use names::Engine;
pub(crate) use patch::Patch;
pub(crate) use period::{Cycle, PeriodSearch, Scope};
pub(crate) use run::{Run, Settings};
pub(crate) use state::{Cells, Evolution, State};
pub use statistics::Statistics;
pub(crate) use watch::Watch;
