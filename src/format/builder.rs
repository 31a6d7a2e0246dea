//! Where every reader hands its cells: the one place that decides what a state means.

use crate::error::{Error, Result};
use crate::geometry::{Cell, Point, Rect};
use crate::rule::{Rule, States};
use crate::store::{Full, Store};
use crate::tree::{LeafMap, RowBuilder, Tree};
use num_bigint::BigUint;
use std::mem;

/// Builds a tree from runs in reading order, or from single cells in any order.
pub(super) struct Builder<'a> {
    store: &'a mut Store,
    states: States,
    /// The rule that the states are of, for messages.
    rule: Rule,
    has_ages: bool,
    runs: RowBuilder,
    cells: LeafMap,
}

impl<'a> Builder<'a> {
    pub fn new(store: &'a mut Store) -> Self {
        Self {
            states: States::Two,
            rule: Rule::default(),
            has_ages: false,
            runs: RowBuilder::new(store, &Point::default()),
            cells: LeafMap::new(store),
            store,
        }
    }

    pub fn states(&self) -> States {
        self.states
    }

    pub fn set_states(&mut self, rule: &Rule, states: States) {
        (self.rule, self.states) = (rule.clone(), states);
    }

    /// In MCell, the higher states of a two-state rule are the ages of live cells.
    pub fn take_higher_states_as_ages(&mut self) {
        self.has_ages = true;
    }

    /// Whether a cell in this state is alive.
    #[inline]
    pub fn is_live(&self, state: u64) -> Result<bool> {
        if state < 2 { Ok(state == 1) } else { self.is_higher_state_live(state) }
    }

    fn is_higher_state_live(&self, state: u64) -> Result<bool> {
        match (self.states, state) {
            (States::Two, _) if self.has_ages => Ok(true),
            (States::History | States::Super, 6) => Err(Error::unsupported(
                "state 6 of a History or Super rule kills its neighbours, so this is not a two-state pattern",
            )),
            (States::History, ..7) | (States::Super, ..26) => Ok(state % 2 == 1),
            _ => Err(Error::invalid(format!(
                "a cell has state {state}, which the rule {} lacks",
                self.rule
            ))),
        }
    }

    /// Counts the coordinates of runs from `corner`. It must come before the first of them.
    pub fn start_runs_at(&mut self, corner: &Point) {
        self.runs = RowBuilder::new(self.store, corner);
    }

    /// Adds a run. Rows come from the top, and the runs of a row do not overlap.
    #[inline(always)]
    pub fn run(&mut self, x: u64, y: u64, length: u64, state: u64) -> Result<()> {
        if self.is_live(state)? {
            self.runs.run(self.store, x, y, length).map_err(|Full| self.store.exhausted())?;
        }
        Ok(())
    }

    /// Adds runs of one row and one state, each given as its x and its length.
    #[inline]
    pub fn runs(&mut self, y: u64, runs: &[(u64, u64)], state: u64) -> Result<()> {
        if self.is_live(state)? {
            add_runs(&mut self.runs, self.store, y, runs).map_err(|Full| self.store.exhausted())?;
        }
        Ok(())
    }

    pub fn finish_runs(&mut self) -> Result<Tree> {
        let runs = mem::replace(&mut self.runs, RowBuilder::new(self.store, &Point::default()));
        self.with_store(|store| runs.finish(store))
    }

    /// Adds a cell anywhere, even one that was added before.
    #[inline]
    pub fn cell(&mut self, cell: Cell, state: u64) -> Result<()> {
        if self.is_live(state)? {
            self.cells.set(self.store, cell).map_err(|Full| self.store.exhausted())?;
        }
        Ok(())
    }

    pub fn finish_cells(&mut self) -> Result<Tree> {
        let cells = mem::replace(&mut self.cells, LeafMap::new(self.store));
        self.with_store(|store| cells.into_tree(store, &Point::default()))
    }

    pub fn bounding_box(&self, tree: Tree) -> Option<Rect> {
        tree.bounding_box(self.store)
    }

    pub fn population(&self, tree: Tree) -> BigUint {
        tree.population(self.store)
    }

    pub fn shifted(&mut self, tree: Tree, by: &Point) -> Result<Tree> {
        self.with_store(|store| tree.shifted(store, by))
    }

    pub fn store(&self) -> &Store {
        self.store
    }

    /// Does something with the store, and words its being full.
    pub fn with_store<T>(&mut self, work: impl FnOnce(&mut Store) -> Result<T, Full>) -> Result<T> {
        work(self.store).map_err(|Full| self.store.exhausted())
    }
}

/// Out of line, this loop and the decoder's each keep their values in registers.
#[inline(never)]
fn add_runs(
    rows: &mut RowBuilder,
    store: &mut Store,
    y: u64,
    runs: &[(u64, u64)],
) -> Result<(), Full> {
    runs.iter().try_for_each(|&(x, length)| rows.run(store, x, y, length))
}
