//! Patterns that grow in straight lines from one head: guns, puffers and rakes.
//!
//! Seen from the head, such a pattern changes only at the far ends of its trails, which recede at
//! steady speeds. A gun is a head that stands still. `motions` and `guess` find a [`Model`] of that
//! by trial, and nothing rests on them: `proof` alone decides whether it holds for all time.

mod guess;
mod model;
mod motions;
mod proof;
mod trend;

pub(crate) use guess::guess;
pub(crate) use model::{Model, Tail};
pub(crate) use proof::Proof;
pub(crate) use trend::Trend;
