//! Reading and changing cells.

use super::Universe;
use crate::engine::{Evolution, Leap};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::store::{Full, Store};
use crate::tree::{CellCursor, Root, SetOperation, Tree, check_level};
use num_bigint::{BigInt, BigUint};

impl Universe {
    /// Counts the live cells, in time that follows the tree's size, not the population.
    pub fn population(&self) -> BigUint {
        self.evolution.cells.population(|| self.cache.read())
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.evolution.cells.is_empty()
    }

    /// Each state other than 0 that some cell has, lowest first, with the count of those cells.
    ///
    /// ```
    /// let wire = farlife::Universe::parse("x = 5, y = 1, rule = WireWorld\nA4C!")?;
    /// assert_eq!(wire.state_counts(), [(1, 1u8.into()), (3, 4u8.into())]);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn state_counts(&self) -> Vec<(u8, BigUint)> {
        self.read(|store, tree| tree.state_counts(store))
    }

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.evolution.cells.bounding_box(|| self.cache.read())
    }

    /// A hash of the live cells, their states and their positions, the same in every release and on every
    /// platform. It guards against accidents, not forgery.
    pub fn digest(&self) -> u64 {
        self.read(|store, tree| tree.digest(store))
    }

    /// Whether a cell is alive, which is to be in any state but 0.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        self.state(x, y) != 0
    }

    /// The state of a cell.
    pub fn state(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        let cell = Point::new(x, y);
        self.read(|store, tree| tree.state(store, &cell))
    }

    /// Makes a cell alive, in state 1, or dead. Fails for a cell outside a bounded grid.
    ///
    /// For many cells, [`set_states`](Self::set_states) is much faster.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        self.set_state(x, y, alive.into())
    }

    /// Gives a cell a state. Fails for one that the rule lacks, and for a cell outside a bounded grid.
    ///
    /// For many cells, [`set_states`](Self::set_states) is much faster.
    pub fn set_state(
        &mut self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        state: u8,
    ) -> Result<()> {
        self.check_state(state)?;
        let cell = Rect::new(x, y, 1, 1).expect("it has an area");
        self.check_on_grid(&cell)?;
        check_level(Tree::level_around(&cell))?;
        let how = if state == 0 { SetOperation::Difference } else { SetOperation::Union };
        self.edit(|store, tree| {
            let single = Tree::from_states(store, [((0, 0), state.max(1))], &cell.corner())?;
            tree.combined(store, how, single)
        })
    }

    /// Clears every cell outside `rect`.
    pub fn crop(&mut self, rect: &Rect) -> Result<()> {
        self.edit(|store, tree| tree.cropped(store, rect))
    }

    /// The live cells in `rect`, in no particular order.
    ///
    /// ```
    /// use farlife::{Rect, Universe};
    ///
    /// let gun = Universe::builtin("gosper-gun")?;
    /// assert_eq!(gun.cells_in(&Rect::new(0, 0, 2, 9).unwrap()).count(), 4);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn cells_in(&self, rect: &Rect) -> impl Iterator<Item = (BigInt, BigInt)> + use<'_> {
        self.states_in(rect).map(|(x, y, _)| (x, y))
    }

    /// The same cells, each as (x, y, state).
    pub fn states_in(&self, rect: &Rect) -> impl Iterator<Item = (BigInt, BigInt, u8)> + use<'_> {
        let mut cursor = self.read(|store, tree| CellCursor::new(store, tree, rect.clone()));
        // The cache is locked for one leaf at a time, and never while the caller's code runs.
        std::iter::from_fn(move || self.read(|store, tree| cursor.next_cells(store, tree)))
            .flatten()
    }

    pub(super) fn check_on_grid(&self, rect: &Rect) -> Result<()> {
        match self.rule().grid() {
            Some(grid) if !grid.covers(rect) => {
                Err(Error::invalid(format!("a cell lies outside the grid :{grid}")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_cells_on_grid(&self) -> Result<()> {
        let bounds = self.rule().grid().and_then(|_| self.bounding_box());
        bounds.map_or(Ok(()), |bounds| self.check_on_grid(&bounds))
    }

    pub(super) fn edit(
        &mut self,
        change: impl Fn(&mut Store, Tree) -> Result<Tree, Full>,
    ) -> Result<()> {
        let root = self.cache.edit(|store| {
            store.count_value();
            let before = self.evolution.cells.pack(store)?;
            Root::make(store, |store| change(store, before.tree()))
        })?;
        self.evolution = Evolution::new(root, self.evolution.generation.clone());
        self.leap = Leap::default();
        Ok(())
    }
}
