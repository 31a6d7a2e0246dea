//! Evolution: the engines, the planner that chooses among them, and the cache that they share.

mod advance;
mod cache;
mod control;
mod dense;
mod flat;
mod hashlife;
mod leap;
mod naive;
mod names;
mod period;
mod planner;
mod run;
mod state;
mod statistics;
mod step;
mod survey;
mod watch;

pub(crate) use cache::Cache;
pub use control::{Cancel, Control, Progress};
pub(crate) use leap::Leap;
pub(crate) use naive::Naive;
pub use names::Engine;
pub(crate) use period::{Cycle, PeriodSearch, Scope};
pub(crate) use run::{Run, Settings};
pub(crate) use state::{Cells, Evolution, State};
pub use statistics::Statistics;
