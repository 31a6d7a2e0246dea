//! Universes that come from no file.

use super::Universe;
use crate::error::{Error, Result, quoted};
use crate::geometry::Point;
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Budget, Full, Store, default_memory_limit};
use crate::tree::Tree;
use num_bigint::BigUint;

macro_rules! patterns {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../patterns/", $name, ".rle")))),*]
    };
}

/// The name and the RLE text of each classic pattern that is built in.
pub fn builtin_patterns() -> impl Iterator<Item = (&'static str, &'static str)> {
    patterns![
        "block" "beehive" "eater" "blinker" "toad" "beacon" "pulsar" "figure-eight" "pentadecathlon"
        "queen-bee-shuttle" "glider" "lwss" "mwss" "hwss" "copperhead" "r-pentomino" "acorn" "diehard"
        "rabbits" "lidka" "gosper-gun" "simkin-gun" "switch-engine" "max"
    ]
    .into_iter()
}

fn default_store() -> Result<Store> {
    Store::new(&Budget::new(default_memory_limit()), Layout::Bits)
}

impl Universe {
    /// An empty universe at generation 0.
    pub fn new(rule: Rule) -> Self {
        let store = default_store().expect("the system has room for a few pages");
        Self::assemble(store, Tree::EMPTY, rule, BigUint::ZERO)
    }

    /// A universe with these live cells, as (x, y). Fails for a cell outside a bounded grid.
    pub fn from_cells(rule: Rule, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        let mut store = default_store()?;
        let tree = Tree::from_cells(&mut store, cells, &Point::default())
            .map_err(|Full| store.exhausted())?;
        let universe = Self::assemble(store, tree, rule, BigUint::ZERO);
        universe.bounding_box().map_or(Ok(()), |bounds| universe.check_on_grid(&bounds))?;
        Ok(universe)
    }

    /// One of the [`builtin_patterns`].
    pub fn builtin(name: &str) -> Result<Self> {
        let unknown = || Error::invalid(format!("no pattern named {} is built in", quoted(name)));
        Self::parse(builtin_patterns().find(|&(known, _)| known == name).ok_or_else(unknown)?.1)
    }
}
