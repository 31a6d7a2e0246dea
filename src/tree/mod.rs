//! What can be done with quadtrees without time passing.
//!
//! Operations that make nodes fail with [`Full`] rather than collect, so their ids stay valid.

mod bounds;
mod build;
mod cells;
mod combine;
mod density;
mod equality;
mod fingerprint;
mod joiner;
mod measure;
mod memo;
mod pipeline;
mod places;
mod planes;
mod squares;
mod state_counts;
#[cfg(test)]
mod tests;
mod transform;
mod unroll;

pub(crate) use build::{LeafMap, RowBuilder};
pub(crate) use cells::CellCursor;
pub(crate) use combine::SetOperation;
pub(crate) use density::{Density, Rgb, mean_colour};
pub(crate) use fingerprint::Fingerprints;
pub(crate) use memo::Memo;
pub(crate) use pipeline::{Pipeline, Stage};
pub(crate) use places::{Block, Place, Places, Scanner, Set};
pub(crate) use squares::quadrants;
pub(crate) use transform::Copying;

use crate::error::{Error, Result};
use crate::geometry::{FIRST_ROW, Level, MAX_LEVEL, Point, QUADRANTS, Rect, opposite, side};
use crate::store::{Epoch, Full, Handle, Id, Store};
use num_bigint::{BigInt, Sign};

/// No tree is smaller than this, whatever the size of a leaf. Digests depend on it.
pub(crate) const MIN_LEVEL: Level = 5;

/// A square centred as in a macrocell file: its south-east quadrant starts at (0, 1).
///
/// Operations return it trimmed, so two trees hold the same cells exactly if they are equal. It is
/// valid only until its store's next collection, and using it later is a panic, never a wrong answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tree {
    id: Id,
    pub level: Level,
    epoch: Epoch,
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        let is_comparable = self.epoch == other.epoch || self.is_empty() || other.is_empty();
        assert!(is_comparable, "trees of different stores or epochs were compared");
        (self.id, self.level) == (other.id, other.level)
    }
}

/// A tree that survives collections.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    handle: Handle,
    level: Level,
}

impl Root {
    pub fn new(store: &mut Store, tree: Tree) -> Self {
        Self { handle: store.hold(tree.id(store)), level: tree.level }
    }

    /// Holds what `make` returns, collecting if it needs room. So `make` must take its trees from roots.
    pub fn make(
        store: &mut Store,
        make: impl FnMut(&mut Store) -> Result<Tree, Full>,
    ) -> Result<Self> {
        let tree = store.with_room(make)?;
        check_level(tree.level)?;
        Ok(Self::new(store, tree))
    }

    pub fn tree(&self) -> Tree {
        Tree { id: self.handle.id(), level: self.level, epoch: self.handle.epoch() }
    }
}

pub(crate) fn check_level(level: Level) -> Result<()> {
    if level > MAX_LEVEL {
        return Err(Error::limit(format!(
            "the pattern would pass the limit of {MAX_LEVEL} tree levels"
        )));
    }
    Ok(())
}

/// Recursions over fewer levels than this fit on any thread's own stack.
pub(crate) const SHALLOW_LEVELS: Level = 64;

/// Wraps a recursive call, so that thousands of levels do not overflow a small stack.
#[inline(always)]
pub(crate) fn deeper<T>(level: Level, call: impl FnOnce() -> T) -> T {
    if level >= SHALLOW_LEVELS && level.is_multiple_of(32) {
        stacker::maybe_grow(256 << 10, 1 << 20, call)
    } else {
        call()
    }
}

impl Tree {
    pub const EMPTY: Self = Self { id: Id::EMPTY, level: MIN_LEVEL, epoch: Epoch::NONE };

    /// `id` must be a square of `level` in `store` as it is now.
    pub fn new(store: &Store, id: Id, level: Level) -> Self {
        Self { id, level, epoch: store.epoch() }
    }

    /// The whole square, for a walk through `store`.
    pub fn id(self, store: &Store) -> Id {
        assert!(self.epoch == store.epoch() || self.is_empty(), "a tree outlived its epoch");
        self.id
    }

    pub fn is_empty(self) -> bool {
        self.id.is_empty()
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        let half = side(self.level - 1);
        Point { x: -&half, y: FIRST_ROW - half }
    }

    /// The lowest level whose tree reaches all of `rect`.
    pub fn level_around(rect: &Rect) -> Level {
        let bits = |at: BigInt| if at.sign() == Sign::Minus { !at } else { at }.bits();
        let (top, bottom) = (&rect.min_y - FIRST_ROW, &rect.max_y - FIRST_ROW);
        let ends = [rect.min_x.clone(), rect.max_x.clone(), top, bottom];
        let most = ends.into_iter().map(bits).fold(0, u64::max);
        Level::try_from(most + 1).unwrap_or(Level::MAX).max(MIN_LEVEL)
    }

    /// The same cells in a tree of at least `level`.
    pub fn expanded(self, store: &mut Store, level: Level) -> Result<Self, Full> {
        if level <= self.level {
            return Ok(self);
        }
        if self.is_empty() {
            return Ok(Self::new(store, Id::EMPTY, level));
        }
        let mut quad = store.children(self.id(store));
        for _ in self.level..level {
            for (quadrant, child) in quad.iter_mut().enumerate() {
                let mut padded = [Id::EMPTY; 4];
                padded[opposite(quadrant)] = *child;
                *child = store.join(padded)?;
            }
        }
        let id = store.join(quad)?;
        Ok(Self::new(store, id, level))
    }

    /// The same cells in the smallest tree.
    pub fn trimmed(self, store: &mut Store) -> Result<Self, Full> {
        if self.is_empty() {
            return Ok(Self::EMPTY);
        }
        let (mut quad, mut level) = (store.children(self.id(store)), self.level);
        while level > MIN_LEVEL {
            let below = quad.map(|id| store.children(id));
            let has_outer_cells = |quadrant: usize| {
                let is_outer = |inner: usize| inner != opposite(quadrant);
                QUADRANTS.into_iter().any(|q| is_outer(q) && !below[quadrant][q].is_empty())
            };
            if QUADRANTS.into_iter().any(has_outer_cells) {
                break;
            }
            (quad, level) = (QUADRANTS.map(|q| below[q][opposite(q)]), level - 1);
        }
        let id = if level == self.level { self.id } else { store.join(quad)? };
        Ok(Self { id, level, ..self })
    }
}
