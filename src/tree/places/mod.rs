//! Where things were found in a tree, held as a quadtree whose equal squares are shared.
//!
//! A stream of 10^12 gliders has a few hundred distinct squares, and so do the places of its gliders.

mod read;
mod scan;
mod stamp;

pub(crate) use scan::{Block, Scanner};

use super::combine::cuts;
use super::{Tree, deeper};
use crate::error::Result;
use crate::geometry::{Axis, Level, Point, Quad, Rect, low_word};
use crate::hash::HashMap;
use crate::store::{Budget, Full, Reservation};
use num_bigint::BigInt;
use std::sync::Arc;

/// Fails if the work must stop.
pub(crate) type Poll<'a> = &'a mut dyn FnMut() -> Result<()>;

/// What an entry takes in a list and in a map, when both have just grown.
const BYTES_PER_ENTRY: usize = 128;

/// A thing of some kind, counted from the corner of a smallest square. They sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub y: u16,
    pub x: u16,
    pub kind: u32,
}

/// The places in one square of a [`Places`]. The default is the empty set of every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// Any number of sets of places within one large square. It holds no ids, so it outlives the store.
pub(crate) struct Places {
    /// That of the smallest squares, which list their places.
    leaf_level: Level,
    level: Level,
    /// How far its squares lie to the right of and below those of the trees that are scanned.
    inset: i64,
    nodes: Vec<Quad<Set>>,
    node_sets: HashMap<(Level, Quad<Set>), Set>,
    leaves: Vec<Arc<[Place]>>,
    leaf_sets: HashMap<Arc<[Place]>, Set>,
    /// What those four take.
    bytes: usize,
    reservation: Reservation,
}

impl Places {
    /// For scans of trees whose cells are all in `bounds`, for things that reach up to `margin` from there.
    pub fn new(budget: &Budget, bounds: &Rect, margin: u64, leaf_level: Level, inset: i64) -> Self {
        Self {
            leaf_level,
            level: Tree::level_around(&bounds.grown(margin + (1 << leaf_level))) + 1,
            inset,
            nodes: vec![[Set::EMPTY; 4]],
            node_sets: HashMap::default(),
            leaves: vec![Arc::default()],
            leaf_sets: HashMap::default(),
            bytes: 0,
            reservation: budget.reservation(),
        }
    }

    /// The top-left place.
    fn corner(&self) -> Point {
        Tree { level: self.level, ..Tree::EMPTY }
            .corner()
            .minus(&Point::new(-self.inset, -self.inset))
    }

    fn children(&self, set: Set) -> Quad<Set> {
        self.nodes[set.0 as usize]
    }

    fn listed(&self, set: Set) -> &[Place] {
        &self.leaves[set.0 as usize]
    }

    /// Counts one more entry, and gives it the number `len`.
    fn add(&mut self, len: usize, bytes: usize) -> Result<Set> {
        self.bytes += BYTES_PER_ENTRY + bytes;
        hold(&mut self.reservation, self.bytes)?;
        u32::try_from(len).map(Set).map_err(|_| self.reservation.budget().refusal(WHAT))
    }

    fn join(&mut self, level: Level, children: Quad<Set>) -> Result<Set> {
        if children == [Set::EMPTY; 4] {
            return Ok(Set::EMPTY);
        }
        if let Some(&known) = self.node_sets.get(&(level, children)) {
            return Ok(known);
        }
        let set = self.add(self.nodes.len(), 0)?;
        self.nodes.push(children);
        self.node_sets.insert((level, children), set);
        Ok(set)
    }

    fn leaf(&mut self, places: &mut [Place]) -> Result<Set> {
        if places.is_empty() {
            return Ok(Set::EMPTY);
        }
        places.sort_unstable();
        if let Some(&known) = self.leaf_sets.get(&*places) {
            return Ok(known);
        }
        let (set, places) = (self.add(self.leaves.len(), size_of_val(places))?, Arc::from(places));
        self.leaves.push(Arc::clone(&places));
        self.leaf_sets.insert(places, set);
        Ok(set)
    }

    fn table<K, V>(&self) -> Table<K, V> {
        Table { map: HashMap::default(), reservation: self.reservation.budget().reservation() }
    }

    /// The places of two sets that have none in common.
    pub fn union(&mut self, a: Set, b: Set, poll: Poll) -> Result<Set> {
        self.merge([a, b], self.level, &mut self.table(), poll)
    }

    fn merge(
        &mut self,
        [a, b]: [Set; 2],
        level: Level,
        known: &mut Table<[Set; 2], Set>,
        poll: Poll,
    ) -> Result<Set> {
        if a.is_empty() || b.is_empty() {
            return Ok(if a.is_empty() { b } else { a });
        }
        if level == self.leaf_level {
            return self.leaf(&mut [self.listed(a), self.listed(b)].concat());
        }
        if let Some(&set) = known.map.get(&[a, b]) {
            return Ok(set);
        }
        poll()?;
        let mut quad = self.children(a);
        for (child, other) in quad.iter_mut().zip(self.children(b)) {
            *child = deeper(level, || self.merge([*child, other], level - 1, known, poll))?;
        }
        known.insert([a, b], self.join(level, quad)?)
    }

    /// The places of `set` that lie in `rect`.
    pub fn cropped(&mut self, mut set: Set, rect: &Rect) -> Result<Set> {
        let Some(cuts) = cuts(rect, &self.corner(), self.level) else { return Ok(Set::EMPTY) };
        for (axis, at, keep_far) in cuts {
            set = self.cut(set, self.level, (axis, &at, keep_far), &mut self.table())?;
        }
        Ok(set)
    }

    /// Keeps one side of a line, which is given by the first coordinate of the far side.
    fn cut(
        &mut self,
        set: Set,
        level: Level,
        line @ (axis, at, keep_far): (Axis, &BigInt, bool),
        known: &mut Table<Set, Set>,
    ) -> Result<Set> {
        if level == self.leaf_level {
            let at = (low_word(at) & ((1 << level) - 1)) as u16;
            let is_kept =
                |place: &Place| (if axis == Axis::X { place.x } else { place.y } >= at) == keep_far;
            let mut kept: Vec<_> = self.listed(set).iter().copied().filter(is_kept).collect();
            return self.leaf(&mut kept);
        }
        if let Some(&kept) = known.map.get(&set).or(set.is_empty().then_some(&set)) {
            return Ok(kept);
        }
        let (crosses_far, mut quad) = (at.bit((level - 1).into()), self.children(set));
        for q in axis.halves()[usize::from(crosses_far)] {
            quad[q] = deeper(level, || self.cut(quad[q], level - 1, line, known))?;
        }
        if crosses_far == keep_far {
            axis.halves()[usize::from(!crosses_far)].into_iter().for_each(|q| quad[q] = Set::EMPTY);
        }
        known.insert(set, self.join(level, quad)?)
    }
}

const WHAT: &str = "the search";

fn hold(reservation: &mut Reservation, bytes: usize) -> Result<()> {
    reservation.resize_or_reclaim(bytes).map_err(|Full| reservation.budget().refusal(WHAT))
}

/// What one walk remembers, counted against the budget.
struct Table<K, V> {
    map: HashMap<K, V>,
    reservation: Reservation,
}

impl<K: Eq + std::hash::Hash, V: Copy> Table<K, V> {
    /// Gives `value` back.
    fn insert(&mut self, key: K, value: V) -> Result<V> {
        if self.map.len() == self.map.capacity() {
            // While it doubles, the old table and the new one are both there.
            hold(&mut self.reservation, 3 * self.map.allocation_size())?;
        }
        self.map.insert(key, value);
        Ok(value)
    }
}
