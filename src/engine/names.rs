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

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Hashlife, Self::Streamlife, Self::Dense, Self::Naive];

    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Hashlife => "hashlife",
            Self::Streamlife => "streamlife",
            Self::Dense => "dense",
            Self::Naive => "naive",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = Self::ALL.iter().find(|engine| engine.name().eq_ignore_ascii_case(text));
        let unknown = || {
            Error::invalid(format!(
                "{} is not auto, hashlife, streamlife, dense or naive",
                quoted(text)
            ))
        };
        known.copied().ok_or_else(unknown)
    }
}
