//! Where every reader hands its cells, and where their states are checked.

use crate::error::{Error, Result};
use crate::geometry::{Cell, Point, Rect};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Full, Store};
use crate::tree::{LeafMap, RowBuilder, Tree};
use num_bigint::BigUint;
use std::mem;

/// What the states above 1 in a file may be.
pub(super) enum HigherStates {
    Of(Rule),
    /// Any, until the rule is known.
    Unchecked,
    /// In MCell, the higher states of a two-state rule are the ages of live cells.
    Ages,
}

/// Builds a tree from runs in reading order, or from single cells in any order.
pub(super) struct Builder<'a> {
    store: &'a mut Store,
    higher: HigherStates,
    is_met: [bool; 256],
    /// The states above 1 in the order in which they were met, each with its line if that was given.
    met: Vec<(u8, Option<u64>)>,
    runs: RowBuilder,
    cells: LeafMap,
}

impl<'a> Builder<'a> {
    pub fn new(store: &'a mut Store) -> Self {
        Self {
            higher: HigherStates::Of(Rule::default()),
            is_met: [false; 256],
            met: Vec::new(),
            runs: RowBuilder::new(store, &Point::default()),
            cells: LeafMap::new(store),
            store,
        }
    }

    /// Makes room for these states. It must come before the first cell.
    pub fn expect(&mut self, higher: HigherStates) -> Result<()> {
        let layout = match &higher {
            HigherStates::Of(rule) => Layout::of(rule),
            HigherStates::Unchecked => Layout::Bytes,
            HigherStates::Ages => Layout::Bits,
        };
        self.higher = higher;
        self.in_layout(Tree::EMPTY, layout).map(drop)
    }

    pub fn has_two_states(&self) -> bool {
        matches!(&self.higher, HigherStates::Of(rule) if rule.states() == 2)
    }

    /// The state to store for one in the file.
    #[inline(always)]
    pub fn state(&mut self, state: u64) -> Result<u8> {
        if state < 2 || state < 256 && self.is_met[state as usize] {
            return Ok(state as u8);
        }
        self.new_state(state)
    }

    #[cold]
    fn new_state(&mut self, state: u64) -> Result<u8> {
        match (&self.higher, u8::try_from(state)) {
            (HigherStates::Ages, _) => Ok(1),
            (HigherStates::Of(rule), _) if state >= rule.states() as u64 => Err(lacks(rule, state)),
            (_, Ok(state)) => {
                self.is_met[usize::from(state)] = true;
                self.met.push((state, None));
                Ok(state)
            }
            _ => {
                Err(Error::invalid(format!("a cell has state {state}; no rule has more than 255")))
            }
        }
    }

    /// Whether a state has been met for the first time since [`Self::give_line`].
    #[inline]
    pub fn wants_line(&self) -> bool {
        matches!(self.met.last(), Some((_, None)))
    }

    /// Says where the newest state stands, in case the rule turns out to lack it.
    pub fn give_line(&mut self, number: u64) {
        if let Some((_, line)) = self.met.last_mut() {
            line.get_or_insert(number);
        }
    }

    pub fn has_met(&self, state: u8) -> bool {
        self.is_met[usize::from(state)]
    }

    /// Fails with the first state in the file that `refusal` has an error for.
    pub fn check_states(&self, refusal: impl Fn(u8) -> Option<Error>) -> Result<()> {
        let first = self.met.iter().find_map(|&(state, line)| Some((refusal(state)?, line)));
        first.map_or(Ok(()), |(error, line)| Err(error.met_at_line(line)))
    }

    /// Counts the coordinates of runs from `corner`. It must come before the first of them.
    pub fn start_runs_at(&mut self, corner: &Point) {
        self.runs = RowBuilder::new(self.store, corner);
    }

    /// Adds a run. Rows come from the top, and the runs of a row do not overlap.
    #[inline(always)]
    pub fn run(&mut self, x: u64, y: u64, length: u64, state: u64) -> Result<()> {
        if let state @ 1.. = self.state(state)? {
            let added = self.runs.run(self.store, (x, y), length, state);
            added.map_err(|Full| self.store.exhausted())?;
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
        if let state @ 1.. = self.state(state)? {
            self.cells.set(self.store, cell, state).map_err(|Full| self.store.exhausted())?;
        }
        Ok(())
    }

    pub fn finish_cells(&mut self) -> Result<Tree> {
        let cells = mem::replace(&mut self.cells, LeafMap::new(self.store));
        self.with_store(|store| cells.into_tree(store, &Point::default()))
    }

    /// Moves `tree`, and nothing else, to a store of this layout. With two states, the odd ones live.
    pub fn in_layout(&mut self, tree: Tree, layout: Layout) -> Result<Tree> {
        if layout == self.store.layout() {
            return Ok(tree);
        }
        let mut store = Store::new(self.store.budget(), layout)?;
        store.set_threads(self.store.threads());
        let source = mem::replace(self.store, store);
        self.start_runs_at(&Point::default());
        self.with_store(|store| tree.copied(&source, store)?.trimmed(store))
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

/// The refusal of a state beyond those of `rule`.
pub(crate) fn lacks(rule: &Rule, state: u64) -> Error {
    let last = rule.states() - 1;
    Error::invalid(format!(
        "a cell has state {state}, which the rule {rule} lacks: its last is {last}"
    ))
}
