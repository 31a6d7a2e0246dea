//! Numbers that are folded up from the leaves: population, density, digest.

use super::{Memo, Tree, deeper};
use crate::geometry::{Level, Quad};
use crate::hash::HashMap;
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::store::{Budget, Id, PerEpoch, Reservation, Store};
use num_bigint::BigUint;
use xxhash_rust::xxh3::xxh3_64;

/// A number for each square, which is 0 for the empty one.
pub(super) trait Measure {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64;
    fn node(&self, level: Level, children: Quad<u64>) -> u64;

    /// The number for every square of this level that is not empty, if they all have the same.
    fn uniform(&self, _: Level) -> Option<u64> {
        None
    }
}

pub(super) fn fold(
    store: &Store,
    memo: &mut Memo<u64>,
    measure: &impl Measure,
    id: Id,
    level: Level,
) -> u64 {
    if id.is_empty() {
        return 0;
    }
    let layout = store.layout();
    let of_leaf = |id: Id| if id.is_empty() { 0 } else { measure.leaf(layout, &store.leaf(id)) };
    if level == layout.leaf_level() {
        return of_leaf(id);
    }
    if let Some(value) = measure.uniform(level).or_else(|| memo.get(id)) {
        return value;
    }
    let children = store.children(id);
    let values = if level == layout.block_level() {
        children.map(of_leaf)
    } else {
        for child in children {
            store.prefetch_node(child);
            memo.prefetch(child);
        }
        deeper(level, || children.map(|child| fold(store, memo, measure, child, level - 1)))
    };
    let value = measure.node(level, values);
    memo.insert(store, id, value);
    value
}

struct Population;

impl Measure for Population {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        layout.population(leaf).into()
    }

    fn node(&self, _: Level, children: Quad<u64>) -> u64 {
        children.into_iter().fold(0, u64::saturating_add)
    }
}

/// Counts the squares of one level that are not empty.
struct Occupied(Level);

impl Measure for Occupied {
    fn leaf(&self, _: Layout, _: &Leaf) -> u64 {
        1
    }

    fn node(&self, level: Level, children: Quad<u64>) -> u64 {
        Population.node(level, children)
    }

    fn uniform(&self, level: Level) -> Option<u64> {
        (level <= self.0).then_some(1)
    }
}

/// For a node, XXH3 of its level and its children's digests, all little-endian.
/// Digests are stored and compared by users: this must never change.
struct Digest;

impl Measure for Digest {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        layout.digest(leaf)
    }

    fn node(&self, level: Level, [nw, ne, sw, se]: Quad<u64>) -> u64 {
        xxh3_64(bytemuck::bytes_of(&[level.into(), nw, ne, sw, se].map(u64::to_le)))
    }
}

/// The live share of each square, remembered from one picture to the next.
#[derive(Default)]
pub(crate) struct Density {
    memo: PerEpoch<Memo<u64>>,
    /// It outlasts its walk, so the store's standby for one memo does not cover it.
    reservation: Option<Reservation>,
}

/// A clone starts with nothing remembered.
impl Clone for Density {
    fn clone(&self) -> Self {
        Self::default()
    }
}

struct LiveShare;

impl Measure for LiveShare {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        (f64::from(layout.population(leaf)) / layout.leaf_side().pow(2) as f64).to_bits()
    }

    fn node(&self, _: Level, children: Quad<u64>) -> u64 {
        (children.into_iter().map(f64::from_bits).sum::<f64>() / 4.0)
            .max(f64::MIN_POSITIVE)
            .to_bits()
    }
}

impl Density {
    /// Above 0 for any square that has a live cell.
    pub fn of(&mut self, store: &Store, id: Id, level: Level) -> f64 {
        f64::from_bits(fold(store, self.memo.of(store.epoch()), &LiveShare, id, level))
    }

    /// Keeps the shares for the next picture only if the budget has room for them.
    pub fn keep_if_room(&mut self, store: &Store, budget: &Budget) {
        let reservation = self.reservation.get_or_insert_with(|| budget.reservation());
        if reservation.resize(self.memo.of(store.epoch()).bytes()).is_err() {
            *self = Self::default();
        }
    }
}

impl Tree {
    fn measure(self, store: &Store, measure: &impl Measure) -> u64 {
        fold(store, &mut Memo::default(), measure, self.id(store), self.level)
    }

    /// Squares with too many cells for a word are taken apart a level at a time, with a count of
    /// the copies of each, so that only one level's large numbers are held.
    pub fn population(self, store: &Store) -> BigUint {
        let (mut memo, mut total) = (Memo::default(), BigUint::ZERO);
        let mut squares = HashMap::<Id, BigUint>::from_iter([(self.id(store), 1u8.into())]);
        let mut level = self.level;
        while !squares.is_empty() {
            for (id, copies) in std::mem::take(&mut squares) {
                match fold(store, &mut memo, &Population, id, level) {
                    u64::MAX => {
                        for child in store.children(id) {
                            *squares.entry(child).or_default() += &copies;
                        }
                    }
                    cells => total += copies * cells,
                }
            }
            level -= 1;
        }
        total
    }

    /// How many squares of `level` hold a live cell, saturating.
    pub fn occupied(self, store: &Store, level: Level) -> u64 {
        self.measure(store, &Occupied(level))
    }

    pub fn digest(self, store: &Store) -> u64 {
        self.measure(store, &Digest)
    }
}
