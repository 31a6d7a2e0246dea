//! The `farlife` program, from outside.
#![cfg(feature = "cli")]

mod commands;
mod long_runs;
mod many;
mod support;
