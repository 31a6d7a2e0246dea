//! What is asked of a census, and what it gives.

use crate::analysis::verdict::Tally;
use crate::geometry::{Point, Rect};
use crate::tree::{Places, Set};
use num_bigint::{BigInt, BigUint};
use std::fmt;

/// What [`Universe::census`](crate::Universe::census) looks for.
#[derive(Clone, Debug)]
pub struct CensusOptions {
    pub(super) max_period: u64,
    pub(super) within: Option<Rect>,
}

impl Default for CensusOptions {
    fn default() -> Self {
        Self { max_period: 256, within: None }
    }
}

impl CensusOptions {
    /// Objects anywhere, with periods up to 256.
    pub fn new() -> Self {
        Self::default()
    }

    /// The longest period to look for, from 1 to 65,536. The pattern is run for that many generations.
    #[must_use]
    pub fn max_period(self, max_period: u64) -> Self {
        Self { max_period, ..self }
    }

    /// Counts only the objects whose ([`x`](Object::x), [`y`](Object::y)) is in `rect`, and the active cells in it.
    #[must_use]
    pub fn within(self, rect: Rect) -> Self {
        Self { within: Some(rect), ..self }
    }
}

/// One object of a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object<'a> {
    /// The leftmost column of its cells.
    pub x: BigInt,
    /// The top row of its cells.
    pub y: BigInt,
    /// Its canonical apgcode.
    pub apgcode: &'a str,
    /// Its name in Life, if it is a common one.
    pub name: Option<&'static str>,
}

/// The objects of one generation. Their places count against the memory limit until this is dropped.
pub struct Census {
    /// How many there are of each, commonest first.
    pub tallies: Vec<Tally>,
    /// How many live cells belong to none of them.
    pub active: BigUint,
    /// What was left out, and why.
    pub notes: Vec<String>,
    /// The apgcode and the name of each kind of place.
    pub(super) kinds: Vec<(String, Option<&'static str>)>,
    pub(super) places: Places,
    pub(super) set: Set,
}

impl Census {
    /// Each object, in a fixed order. They are made as they are asked for, however many there are.
    pub fn iter(&self) -> impl Iterator<Item = Object<'_>> {
        self.places.iter(self.set).map(|(Point { x, y }, kind)| {
            let (apgcode, name) = &self.kinds[kind];
            Object { x, y, apgcode, name: *name }
        })
    }
}

impl fmt::Debug for Census {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Census")
            .field("tallies", &self.tallies)
            .field("active", &self.active)
            .finish_non_exhaustive()
    }
}
