//! The `farlife` program, from outside.
#![cfg(feature = "cli")]

mod arguments;
mod asking;
mod bench_plot;
#[cfg(target_os = "linux")]
mod blocked;
mod building;
mod commands;
mod details;
mod long_runs;
#[cfg(unix)]
mod manual;
mod many;
mod memory;
#[cfg(unix)]
mod saving;
mod search;
mod states;
mod support;
mod usable_output;
