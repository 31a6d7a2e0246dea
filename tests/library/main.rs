//! The library through its public API.

mod analysis;
mod auto;
mod brute_force;
mod builtin;
mod checkpoints;
mod compare;
mod engines;
mod facts;
mod limits;
#[cfg(feature = "pictures")]
mod pictures;
mod sharing;
mod soups;
mod streams;
mod support;
