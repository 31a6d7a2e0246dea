//! The native half of the Python package. It converts arguments and results, and the library does the work.
//!
//! The doc comments of what Python sees are its docstrings, and `farlife/_farlife.pyi` has the types.

// Python's keyword arguments are a function's parameters.
#![allow(clippy::too_many_arguments)]

mod arguments;
mod arrays;
mod buffer;
mod building;
mod call;
mod cells;
mod errors;
mod fork;
mod loading;
mod making;
mod pattern;
mod picture;
mod questions;
mod results;
mod rule_choice;
mod running;
mod saving;
mod search;
mod settings;

use pyo3::prelude::*;

#[pymodule]
mod _farlife {
    #[pymodule_export]
    use crate::{
        fork::{_after_fork_in_child, _after_fork_in_parent, _before_fork},
        loading::{builtin_patterns, load, load_all},
        pattern::Pattern,
        search::{Search, search},
        settings::configure,
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
