//! What can be done with quadtrees without time passing.
//!
//! Operations that make nodes fail with [`Full`] rather than collect, so their ids stay valid.

mod bounds;
mod build;
mod cells;
mod combine;
mod fingerprint;
mod joiner;
mod measure;
mod memo;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use build::{LeafMap, RowBuilder};
pub(crate) use combine::Merge;
pub(crate) use fingerprint::Fingerprints;
pub(crate) use measure::Density;
pub(crate) use memo::Memo;

use crate::error::{Error, Result};
use crate::geometry::{BLOCK_LEVEL, Level, MAX_LEVEL, Point, Rect, side};
use crate::store::{Full, Id, Pin, Store};
use num_bigint::{BigInt, Sign};

/// A square centred as in a macrocell file: its south-east quadrant starts at (0, 1).
///
/// Operations return it trimmed, so two trees hold the same cells exactly if they are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    pub id: Id,
    pub level: Level,
}

/// A tree that survives collections.
#[derive(Clone, Debug)]
pub(crate) struct Root {
    pin: Pin,
    level: Level,
}

impl Root {
    pub fn new(store: &mut Store, tree: Tree) -> Self {
        Self { pin: store.pin(tree.id), level: tree.level }
    }

    /// Pins what `make` returns, collecting if it needs room. It must take its trees from roots.
    pub fn make(
        store: &mut Store,
        make: impl FnMut(&mut Store) -> Result<Tree, Full>,
    ) -> Result<Self> {
        let tree = store.with_room(make)?;
        check_level(tree.level)?;
        Ok(Self::new(store, tree))
    }

    pub fn tree(&self) -> Tree {
        Tree { id: self.pin.id(), level: self.level }
    }

    pub fn is_in(&self, store: &Store) -> bool {
        store.owns(&self.pin)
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

/// Wraps a recursive call, so that thousands of levels do not overflow a small stack.
#[inline(always)]
pub(crate) fn deeper<T>(level: Level, call: impl FnOnce() -> T) -> T {
    if level >= 64 && level.is_multiple_of(32) {
        stacker::maybe_grow(512 << 10, 4 << 20, call)
    } else {
        call()
    }
}

impl Tree {
    pub const EMPTY: Self = Self { id: Id::EMPTY, level: BLOCK_LEVEL };

    pub fn is_empty(self) -> bool {
        self.id.is_empty()
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        let half = side(self.level - 1);
        Point { x: -&half, y: 1 - half }
    }

    /// The lowest level whose tree reaches all of `rect`.
    pub fn level_around(rect: &Rect) -> Level {
        let bits = |at: BigInt| if at.sign() == Sign::Minus { !at } else { at }.bits();
        let ends = [rect.min_x.clone(), rect.max_x.clone(), &rect.min_y - 1, &rect.max_y - 1];
        let most = ends.into_iter().map(bits).fold(0, u64::max);
        Level::try_from(most + 1).unwrap_or(Level::MAX).max(BLOCK_LEVEL)
    }

    /// The same cells in a tree of at least `level`.
    pub fn expanded(mut self, store: &mut Store, level: Level) -> Result<Self, Full> {
        while self.level < level {
            let mut quad = store.children(self.id);
            for (q, child) in quad.iter_mut().enumerate() {
                let mut padded = [Id::EMPTY; 4];
                padded[3 - q] = *child;
                *child = store.join(padded)?;
            }
            self = Self { id: store.join(quad)?, level: self.level + 1 };
        }
        Ok(self)
    }

    /// The same cells in the smallest tree.
    pub fn trimmed(self, store: &mut Store) -> Result<Self, Full> {
        if self.is_empty() {
            return Ok(Self::EMPTY);
        }
        let (mut quad, mut level) = (store.children(self.id), self.level);
        while level > BLOCK_LEVEL {
            let below = quad.map(|id| store.children(id));
            if (0..16).any(|n| n % 4 != 3 - n / 4 && !below[n / 4][n % 4].is_empty()) {
                break;
            }
            (quad, level) = ([0, 1, 2, 3].map(|q| below[q][3 - q]), level - 1);
        }
        Ok(Self { id: if level == self.level { self.id } else { store.join(quad)? }, level })
    }
}
