//! Numbers that are folded up from the leaves: population, states, digest.

use super::planes::Planes;
use super::{Memo, Tree, deeper};
use crate::bits::set_bits;
use crate::geometry::{Level, Quad};
use crate::hash::HashMap;
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::store::{Id, Store};
use num_bigint::BigUint;
use xxhash_rust::xxh3::xxh3_64;

/// A number for each square, which is 0 for the empty one.
pub(super) trait Measure {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64;
    fn node(&self, level: Level, children: Quad<u64>) -> u64;

    /// The number for a node, if it does not come from those of its children.
    fn whole(&self, _: &Store, _: Id, _: Level) -> Option<u64> {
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
    if let Some(value) = memo.get(id) {
        return value;
    }
    if let Some(value) = measure.whole(store, id, level) {
        memo.insert(store, id, value);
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

/// Counts the cells in one live state, given a leaf that is filled with it.
struct InState(Leaf);

impl Measure for InState {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        (layout.leaf_side().pow(2) as u32 - layout.population(&layout.unmatched(&self.0, leaf)))
            .into()
    }

    fn node(&self, level: Level, children: Quad<u64>) -> u64 {
        Population.node(level, children)
    }
}

/// The set of the live states that occur, among the 64 from this one on.
struct StatesFrom(u8);

impl Measure for StatesFrom {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        let bit = |state: u8| 1u64.checked_shl(state.wrapping_sub(self.0).into()).unwrap_or(0);
        layout.states(*leaf).fold(0, |states, (_, state)| states | bit(state))
    }

    fn node(&self, _: Level, children: Quad<u64>) -> u64 {
        children.into_iter().fold(0, |all, states| all | states)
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

    fn whole(&self, _: &Store, _: Id, level: Level) -> Option<u64> {
        (level <= self.0).then_some(1)
    }
}

/// For a square of 16×16, XXH3 of its bit planes up to the last that has a cell, each as 16 rows of
/// 16 bits. For a larger one, XXH3 of its level and its children's digests. All are little-endian.
/// Digests are stored and compared by users: this must never change.
struct Digest;

impl Digest {
    #[inline]
    fn of(planes: &[[u16; 16]]) -> u64 {
        #[cfg(target_endian = "big")]
        let planes = &planes.iter().map(|rows| rows.map(u16::to_le)).collect::<Vec<_>>();
        xxh3_64(bytemuck::cast_slice(planes))
    }
}

impl Measure for Digest {
    fn leaf(&self, _: Layout, leaf: &Leaf) -> u64 {
        // Only in this layout is a leaf as large as 16×16.
        Self::of(&[std::array::from_fn(|y| Layout::Bits.row(leaf, 0, y) as u16)])
    }

    fn whole(&self, store: &Store, id: Id, level: Level) -> Option<u64> {
        (level == Planes::LEVEL).then(|| {
            let Planes(planes) = Planes::of(store, id);
            Self::of(&planes[..=planes.iter().rposition(|rows| *rows != [0; 16]).unwrap_or(0)])
        })
    }

    fn node(&self, level: Level, [nw, ne, sw, se]: Quad<u64>) -> u64 {
        xxh3_64(bytemuck::bytes_of(&[level.into(), nw, ne, sw, se].map(u64::to_le)))
    }
}

impl Tree {
    fn measure(self, store: &Store, measure: &impl Measure) -> u64 {
        fold(store, &mut Memo::default(), measure, self.id(store), self.level)
    }

    pub fn population(self, store: &Store) -> BigUint {
        self.count(store, &Population)
    }

    /// The live states that some cell has, lowest first.
    pub fn states(self, store: &Store) -> Vec<u8> {
        let from = |first: u8| {
            set_bits(self.measure(store, &StatesFrom(first))).map(move |bit| first + bit as u8)
        };
        (0..=u8::MAX >> (8 - store.layout().planes())).step_by(64).flat_map(from).collect()
    }

    /// How many cells are in a live state, which the layout must be able to hold.
    pub fn population_in(self, store: &Store, state: u8) -> BigUint {
        self.count(store, &InState(store.layout().filled(state)))
    }

    /// Squares with too many cells for a word are taken apart a level at a time, with a count of
    /// the copies of each, so that only one level's large numbers are held.
    fn count(self, store: &Store, measure: &impl Measure) -> BigUint {
        let (mut memo, mut total) = (Memo::default(), BigUint::ZERO);
        let mut squares = HashMap::<Id, BigUint>::from_iter([(self.id(store), 1u8.into())]);
        let mut level = self.level;
        while !squares.is_empty() {
            for (id, copies) in std::mem::take(&mut squares) {
                match fold(store, &mut memo, measure, id, level) {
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
