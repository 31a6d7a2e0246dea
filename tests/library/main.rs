//! The library through its public API.

mod analysis;
mod brute_force;
mod builtin;
mod compare;
mod engines;
mod facts;
mod limits;
mod streams;
mod support;
