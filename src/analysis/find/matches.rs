//! What is asked of a search, and what it gives.

use crate::geometry::{Point, Rect};
use crate::tree::{Places, Set};
use crate::universe::Symmetry;
use num_bigint::{BigInt, BigUint};
use std::fmt;

/// What counts as a match for [`Universe::find`](crate::Universe::find).
#[derive(Clone, Debug, Default)]
pub struct FindOptions {
    pub(super) loose: bool,
    pub(super) as_is: bool,
    pub(super) within: Option<Rect>,
}

impl FindOptions {
    /// Any orientation and phase, anywhere, with only dead cells touching it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to ignore the cells that touch the needle's.
    #[must_use]
    pub fn loose(self, loose: bool) -> Self {
        Self { loose, ..self }
    }

    /// Whether to try only the orientation and phase that the needle has.
    #[must_use]
    pub fn as_is(self, as_is: bool) -> Self {
        Self { as_is, ..self }
    }

    /// Keeps only the matches whose ([`x`](Match::x), [`y`](Match::y)) is in `rect`.
    #[must_use]
    pub fn within(self, rect: Rect) -> Self {
        Self { within: Some(rect), ..self }
    }
}

/// One place where a needle was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The leftmost column of its cells.
    pub x: BigInt,
    /// The top row of its cells.
    pub y: BigInt,
    /// How the needle is turned there.
    pub symmetry: Symmetry,
    /// By how many generations it is advanced. Of several ways to the same cells, this is the least.
    pub phase: u64,
}

/// All the places where a needle was found. They count against the memory limit until this is dropped.
pub struct Matches {
    /// How many there are.
    pub count: BigUint,
    /// The needle's period, if its phases were tried.
    pub period: Option<u64>,
    /// Which orientations or phases were not tried, and why.
    pub notes: Vec<String>,
    /// The symmetry and the phase of each form that was found.
    pub(super) kinds: Vec<Option<(Symmetry, u64)>>,
    pub(super) places: Places,
    pub(super) set: Set,
}

impl Matches {
    /// Each of them, in a fixed order. They are made as they are asked for, however many there are.
    pub fn iter(&self) -> impl Iterator<Item = Match> + use<'_> {
        self.places.iter(self.set).filter_map(|(Point { x, y }, kind)| {
            self.kinds[kind].map(|(symmetry, phase)| Match { x, y, symmetry, phase })
        })
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Matches").field("count", &self.count).finish_non_exhaustive()
    }
}
