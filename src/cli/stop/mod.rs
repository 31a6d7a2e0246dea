//! How every command stops after a signal or its time limit.
//!
//! Engines, readers and writers look for a stop as they work, and fail, so that the command can save
//! and report. What cannot look, such as a write to a full pipe, is ended by the watchdog.

mod deadline;
pub mod signals;
pub mod stream;
pub mod watchdog;

pub use deadline::{Cause, Deadline};
pub use stream::Stoppable;
pub use watchdog::{CANCEL, enforce, free, hold};
