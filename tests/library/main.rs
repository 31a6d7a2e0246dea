//! The library through its public API.

mod analysis;
mod auto;
mod brute_force;
mod building;
mod builtin;
mod census;
mod checkpoints;
#[cfg(feature = "pictures")]
mod colours;
mod compare;
mod details;
mod engines;
mod facts;
mod families;
mod family_analysis;
#[cfg(feature = "pictures")]
mod figures;
mod find;
mod growth;
mod inputs;
mod limits;
#[cfg(feature = "pictures")]
mod pictures;
mod search;
mod sharing;
mod small_patterns;
mod soups;
mod states;
mod streams;
mod support;
mod values;
#[cfg(feature = "pictures")]
mod viewer;
mod when;
mod workspace;
