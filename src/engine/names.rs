//! The engines that a caller can name.

use crate::error::{Error, Result, quoted};
use std::{fmt, str::FromStr};

/// A way of stepping. Every engine gives the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Picks among the three fast engines as the run goes, and leaps once a pattern repeats.
    #[default]
    Auto,
    /// Memoised results on a quadtree: for patterns with structure.
    Hashlife,
    /// Hashlife with opposite streams of ships kept apart. Only for B3/S23 on the unbounded plane.
    Streamlife,
    /// Flat vector tiles: for chaos.
    Dense,
    /// A set of live cells, one generation at a time: the baseline.
    Naive,
}

const ENGINE_NAMES: [(Engine, &str); 5] = [
    (Engine::Auto, "auto"),
    (Engine::Hashlife, "hashlife"),
    (Engine::Streamlife, "streamlife"),
    (Engine::Dense, "dense"),
    (Engine::Naive, "naive"),
];

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(ENGINE_NAMES[*self as usize].1)
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = ENGINE_NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        let unknown = || {
            Error::invalid(format!(
                "{} is not auto, hashlife, streamlife, dense or naive",
                quoted(text)
            ))
        };
        known.map(|&(engine, _)| engine).ok_or_else(unknown)
    }
}
