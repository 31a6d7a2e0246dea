//! Universes that come from no file.

use super::Universe;
use crate::error::{Error, Result, quoted};
use crate::format::lacks;
use crate::geometry::Point;
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Budget, Full, Store, default_memory_limit};
use crate::tree::{LeafMap, Tree};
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

fn default_store(rule: &Rule) -> Result<Store> {
    Store::new(&Budget::new(default_memory_limit()), Layout::of(rule))
}

impl Universe {
    /// An empty universe at generation 0.
    pub fn new(rule: Rule) -> Self {
        let store = default_store(&rule).expect("the system has room for a few pages");
        Self::assemble(store, Tree::EMPTY, rule, BigUint::ZERO)
    }

    /// A universe with these live cells, as (x, y). Fails for a cell outside a bounded grid.
    pub fn from_cells(rule: Rule, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        Self::from_states(rule, cells.into_iter().map(|(x, y)| (x, y, 1)))
    }

    /// A universe with these cells, as (x, y, state). Those in state 0 are passed over, and a cell
    /// that comes twice gets the later of its states.
    ///
    /// Fails for a state that the rule lacks, and for a cell outside a bounded grid.
    ///
    /// ```
    /// let mut wire = farlife::Universe::from_states("WireWorld".parse()?, [(0, 0, 1), (1, 0, 3)])?;
    /// wire.advance(1)?;
    /// assert_eq!([wire.state(0, 0), wire.state(1, 0)], [2, 1]);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn from_states(
        rule: Rule,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
    ) -> Result<Self> {
        let mut store = default_store(&rule)?;
        let (mut leaves, states) = (LeafMap::new(&store), rule.states());
        for (x, y, state) in cells.into_iter().filter(|&(.., state)| state != 0) {
            if usize::from(state) >= states {
                return Err(lacks(&rule, state.into()));
            }
            leaves.set(&mut store, (x, y), state).map_err(|Full| store.exhausted())?;
        }
        let tree =
            leaves.into_tree(&mut store, &Point::default()).map_err(|Full| store.exhausted())?;
        let universe = Self::assemble(store, tree, rule, BigUint::ZERO);
        universe.check_cells_on_grid()?;
        Ok(universe)
    }

    /// One of the [`builtin_patterns`].
    pub fn builtin(name: &str) -> Result<Self> {
        let unknown = || Error::invalid(format!("no pattern named {} is built in", quoted(name)));
        Self::parse(builtin_patterns().find(|&(known, _)| known == name).ok_or_else(unknown)?.1)
    }
}
