//! The `farlife` program, from outside.
#![cfg(feature = "cli")]

#[cfg(target_os = "linux")]
mod blocked;
mod commands;
mod long_runs;
mod many;
mod memory;
#[cfg(unix)]
mod saving;
mod support;
mod usable_output;
