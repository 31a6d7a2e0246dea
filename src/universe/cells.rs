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

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.evolution.cells.bounding_box(|| self.cache.read())
    }

    /// A hash of the live cells and their positions, the same in every release and on every
    /// platform. It guards against accidents, not forgery.
    pub fn digest(&self) -> u64 {
        self.read(|store, tree| tree.digest(store))
    }

    /// Whether a cell is alive.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        let cell = Point::new(x, y);
        self.read(|store, tree| tree.get(store, &cell))
    }

    /// Makes a cell alive or dead. Fails for a cell outside a bounded grid.
    ///
    /// For many cells, [`from_cells`](Self::from_cells) is much faster.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        let cell = Rect::new(x, y, 1, 1).expect("it has an area");
        self.check_on_grid(&cell)?;
        check_level(Tree::level_around(&cell))?;
        self.edit(|store, tree| {
            let single = Tree::from_cells(store, [(0, 0)], &cell.corner())?;
            tree.combined(
                store,
                if alive { SetOperation::Union } else { SetOperation::Difference },
                single,
            )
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

    fn edit(&mut self, change: impl Fn(&mut Store, Tree) -> Result<Tree, Full>) -> Result<()> {
        let root = self.cache.edit(|store| {
            let before = self.evolution.cells.pack(store)?;
            Root::make(store, |store| change(store, before.tree()))
        })?;
        self.evolution = Evolution::new(root, self.evolution.generation.clone());
        self.leap = Leap::default();
        Ok(())
    }
}
