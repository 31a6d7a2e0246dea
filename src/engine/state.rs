//! A pattern at one generation, as a value. Cloning is cheap, and the clone evolves on its own.

use super::dense::Dense;
use super::planner::Planner;
use crate::geometry::Rect;
use crate::store::Store;
use crate::tree::{Root, Tree};
use num_bigint::BigUint;
use std::ops::Deref;
use std::sync::Arc;

/// The cells, in the form that the last engine left them in, which its next step starts from.
#[derive(Clone)]
pub(crate) enum Cells {
    Tree(Root),
    /// The same, with the two layers that StreamLife has sorted the cells into.
    Layers(Root, [Root; 2]),
    Tiles(Arc<Dense>),
}

/// The reads take the cache's store through a function, since tiles do not need it.
impl Cells {
    /// Shows the cells as a tree.
    pub fn read<S: Deref<Target = Store>, T>(
        &self,
        store: impl FnOnce() -> S,
        work: impl FnOnce(&Store, Tree) -> T,
    ) -> T {
        match self {
            Self::Tree(root) | Self::Layers(root, _) => work(&store(), root.tree()),
            Self::Tiles(dense) => {
                let (store, tree) = dense.as_tree();
                work(store, tree)
            }
        }
    }

    pub fn population<S: Deref<Target = Store>>(&self, store: impl FnOnce() -> S) -> BigUint {
        match self {
            Self::Tiles(dense) => dense.population().into(),
            _ => self.read(store, |store, tree| tree.population(store)),
        }
    }

    pub fn bounding_box<S: Deref<Target = Store>>(
        &self,
        store: impl FnOnce() -> S,
    ) -> Option<Rect> {
        match self {
            Self::Tiles(dense) => dense.bounding_box(),
            _ => self.read(store, |store, tree| tree.bounding_box(store)),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Tree(root) | Self::Layers(root, _) => root.tree().is_empty(),
            Self::Tiles(dense) => dense.population() == 0,
        }
    }

    /// The cells as a tree of the cache's store. Tiles are packed, and stay as they are.
    pub fn to_root(&self, store: &mut Store) -> crate::error::Result<Root> {
        match self {
            Self::Tree(root) | Self::Layers(root, _) => Ok(root.clone()),
            Self::Tiles(dense) => Root::make(store, |store| dense.pack(store)),
        }
    }

    /// [`Self::to_root`], after which any tiles are dropped.
    pub fn pack(&mut self, store: &mut Store) -> crate::error::Result<Root> {
        let Self::Tiles(tiles) = self else { return self.to_root(store) };
        let root = match Arc::get_mut(tiles) {
            Some(dense) => {
                dense.lending_standby(|dense| Root::make(store, |store| dense.pack(store)))
            }
            None => self.to_root(store),
        }?;
        *self = Self::Tree(root.clone());
        Ok(root)
    }
}

/// Cells in any form, with what has been learnt about how to advance them.
#[derive(Clone)]
pub(crate) struct Evolution {
    pub cells: Cells,
    pub generation: BigUint,
    pub(super) planner: Planner,
}

impl Evolution {
    pub fn new(root: Root, generation: BigUint) -> Self {
        Self { cells: Cells::Tree(root), generation, planner: Planner::default() }
    }
}

/// An [`Evolution`] whose cells are a tree, to ask questions of.
#[derive(Clone)]
pub(crate) struct State {
    pub root: Root,
    pub generation: BigUint,
    pub(super) planner: Planner,
}

impl State {
    pub fn new(root: Root, generation: BigUint) -> Self {
        Self { root, generation, planner: Planner::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.root.tree().is_empty()
    }
}

impl From<State> for Evolution {
    fn from(State { root, generation, planner }: State) -> Self {
        Self { cells: Cells::Tree(root), generation, planner }
    }
}
