//! Makes every choice of a run, from facts and recorded costs. It has no clock and no store.
//!
//! Under `auto` the engines take turns, which grow with the time spent and carry on from call to
//! call. One engine leads. Between its turns another may get a trial, out of a share of the time,
//! and takes the lead if it is faster. All of them advance the same pattern, so a trial is not all
//! loss, and no choice is final.

mod growth;
mod knowledge;
mod leap;
mod pace;
mod plans;
mod recording;
mod terms;
#[cfg(test)]
mod tests;
mod trials;
mod tuning;

pub(crate) use growth::{GrowthPlanner, Promise};
pub(crate) use knowledge::Planner;
pub(crate) use leap::{LeapPlanner, Outlook, Prospect};
pub(crate) use terms::*;
