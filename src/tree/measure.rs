//! Numbers that are folded up from the leaves: population, density, digest.

use super::{Memo, Tree, deeper};
use crate::geometry::{BLOCK_LEVEL, LEAF_LEVEL, Level, Quad};
use crate::hash::HashMap;
use crate::leaf::Leaf;
use crate::store::{Id, Store};
use num_bigint::BigUint;
use xxhash_rust::xxh3::xxh3_64;

/// A number for each square, which is 0 for the empty one.
pub(super) trait Measure {
    fn leaf(&self, leaf: &Leaf) -> u64;
    fn node(&self, level: Level, children: Quad<u64>) -> u64;

    /// The number for every square of this level that is not empty, if they all have the same.
    fn uniform(&self, _: Level) -> Option<u64> {
        None
    }
}

pub(super) fn fold(
    store: &Store,
    memo: &mut Memo,
    measure: &impl Measure,
    id: Id,
    level: Level,
) -> u64 {
    if id.is_empty() {
        return 0;
    }
    if level == LEAF_LEVEL {
        return measure.leaf(store.leaf(id));
    }
    if let Some(value) = measure.uniform(level).or_else(|| memo.get(id)) {
        return value;
    }
    let children = store.children(id);
    let values = if level == BLOCK_LEVEL {
        children.map(|leaf| if leaf.is_empty() { 0 } else { measure.leaf(store.leaf(leaf)) })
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
    fn leaf(&self, leaf: &Leaf) -> u64 {
        leaf.population().into()
    }

    fn node(&self, _: Level, children: Quad<u64>) -> u64 {
        children.into_iter().fold(0, u64::saturating_add)
    }
}

/// Counts the squares of one level that are not empty.
struct Occupied(Level);

impl Measure for Occupied {
    fn leaf(&self, _: &Leaf) -> u64 {
        1
    }

    fn node(&self, level: Level, children: Quad<u64>) -> u64 {
        Population.node(level, children)
    }

    fn uniform(&self, level: Level) -> Option<u64> {
        (level <= self.0).then_some(1)
    }
}

/// XXH3 of a leaf's rows, or of a node's level and its children's digests, all little-endian.
/// Digests are stored and compared by users: this must never change.
struct Digest;

impl Measure for Digest {
    fn leaf(&self, leaf: &Leaf) -> u64 {
        xxh3_64(bytemuck::bytes_of(&leaf.0.map(u16::to_le)))
    }

    fn node(&self, level: Level, [nw, ne, sw, se]: Quad<u64>) -> u64 {
        xxh3_64(bytemuck::bytes_of(&[level.into(), nw, ne, sw, se].map(u64::to_le)))
    }
}

/// The live share of each square, remembered from one picture to the next.
#[derive(Default)]
pub(crate) struct Density(Memo);

struct Share;

impl Measure for Share {
    fn leaf(&self, leaf: &Leaf) -> u64 {
        (f64::from(leaf.population()) / 256.0).to_bits()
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
        self.0.refresh(store);
        f64::from_bits(fold(store, &mut self.0, &Share, id, level))
    }
}

impl Tree {
    fn measure(self, store: &Store, measure: &impl Measure) -> u64 {
        fold(store, &mut Memo::default(), measure, self.id, self.level)
    }

    pub fn population(self, store: &Store) -> BigUint {
        fn count(
            store: &Store,
            small: &mut Memo,
            large: &mut HashMap<Id, BigUint>,
            id: Id,
            level: Level,
        ) -> BigUint {
            let saturating = fold(store, small, &Population, id, level);
            if saturating < u64::MAX {
                return saturating.into();
            }
            if let Some(known) = large.get(&id) {
                return known.clone();
            }
            let below = |child| count(store, small, large, child, level - 1);
            let sum: BigUint = deeper(level, || store.children(id).into_iter().map(below).sum());
            large.insert(id, sum.clone());
            sum
        }
        count(store, &mut Memo::default(), &mut HashMap::default(), self.id, self.level)
    }

    /// How many squares of `level` hold a live cell, saturating.
    pub fn occupied(self, store: &Store, level: Level) -> u64 {
        self.measure(store, &Occupied(level))
    }

    pub fn digest(self, store: &Store) -> u64 {
        self.measure(store, &Digest)
    }
}
