//! Interns squares, holds their results, and keeps to the memory ceiling.
//!
//! Through `&Store`, any number of threads intern and compute until the store is [`Full`].
//! Through `&mut Store`, one thread grows it or collects its garbage.
#![allow(unsafe_code)]

mod collect;
mod entry;
mod machine;
mod probe;
mod region;
mod roots;
mod table;

pub(crate) use collect::Kept;
pub(crate) use entry::{Id, Node, job};
pub use machine::default_memory_limit;
pub(crate) use region::prefetch;
pub(crate) use roots::Pin;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Quad;
use crate::leaf::Leaf;
use roots::Roots;
use table::{Cursor, Scratch, Table};

/// The tables' share of the limit; the rest is for the memos of counting and bounding.
const TABLE_SHARE: f64 = 0.85;

const MIN_CAPACITY: usize = 128;

/// There is no room for another entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Full;

pub(crate) struct Store {
    nodes: Table<Node>,
    leaves: Table<Leaf>,
    roots: Roots,
    interner: Interner,
    limit: usize,
    /// The part of the limit that something else is using.
    lent: usize,
    /// What an engine keeps elsewhere for each node.
    extra_per_node: usize,
    max_entries: usize,
    collections: u64,
}

/// One thread's means of adding to one store.
#[derive(Default)]
pub(crate) struct Interner {
    nodes: Cursor,
    leaves: Cursor,
    scratch: Scratch,
}

impl Interner {
    #[inline]
    pub fn nodes(
        &mut self,
        store: &Store,
        keys: &[Quad<Id>],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        store.nodes.intern_all(&mut self.nodes, &mut self.scratch, keys, ids)
    }

    #[inline]
    pub fn leaves(&mut self, store: &Store, keys: &[Leaf], ids: &mut Vec<Id>) -> Result<(), Full> {
        store.leaves.intern_all(&mut self.leaves, &mut self.scratch, keys, ids)
    }
}

impl Store {
    pub fn new(limit: usize) -> Self {
        let capacity = (limit / 512).clamp(MIN_CAPACITY, 1024);
        let refused = "the system refused a few pages of memory";
        Self {
            nodes: Table::new(capacity).expect(refused),
            leaves: Table::new(capacity).expect(refused),
            roots: Roots::default(),
            interner: Interner::default(),
            limit,
            lent: 0,
            extra_per_node: 0,
            max_entries: Id::POSITIONS,
            collections: 0,
        }
    }

    #[cfg(test)]
    pub fn set_max_entries(&mut self, max_entries: usize) {
        self.max_entries = max_entries;
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        self.nodes.get(id.0 as usize)
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad<Id> {
        self.node(id).children
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        self.leaves.get(id.position())
    }

    /// The leaves of a level-5 node.
    #[inline(always)]
    pub fn block(&self, id: Id) -> Quad<&Leaf> {
        let [nw, ne, sw, se] = self.children(id);
        [self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)]
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        self.nodes.prefetch(id.0 as usize);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        self.leaves.prefetch(id.position());
    }

    /// The node with these children. The store grows if it must, but does not collect.
    #[inline]
    pub fn join(&mut self, children: Quad<Id>) -> Result<Id, Full> {
        self.growing(|store| store.nodes.intern(&mut store.interner.nodes, &children))
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id, Full> {
        self.growing(|store| store.leaves.intern(&mut store.interner.leaves, leaf))
    }

    /// [`Self::join`] for many nodes at once, which is faster.
    pub fn join_all(&mut self, keys: &[Quad<Id>], ids: &mut Vec<Id>) -> Result<(), Full> {
        self.growing(|Self { nodes, interner, .. }| {
            nodes.intern_all(&mut interner.nodes, &mut interner.scratch, keys, ids)
        })
    }

    pub fn add_leaves(&mut self, keys: &[Leaf], ids: &mut Vec<Id>) -> Result<(), Full> {
        self.growing(|Self { leaves, interner, .. }| {
            leaves.intern_all(&mut interner.leaves, &mut interner.scratch, keys, ids)
        })
    }

    #[inline(always)]
    fn growing<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Full>,
    ) -> Result<T, Full> {
        loop {
            match attempt(self) {
                Err(Full) if self.grow(&mut || false) => {}
                outcome => return outcome,
            }
        }
    }

    /// Runs `work`, and once more after a collection if the store fills. It must take its ids from pins.
    pub fn with_room<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Full>,
    ) -> Result<T> {
        if let Ok(done) = work(self) {
            return Ok(done);
        }
        self.collect(Kept::Pinned, &[], &mut || false);
        work(self).map_err(|Full| self.exhausted())
    }

    /// The error for a store that stays full.
    pub fn exhausted(&self) -> Error {
        if self.nodes.capacity().max(self.leaves.capacity()) >= self.max_entries {
            let message =
                format!("the pattern needs more than the {} node ids that exist", self.max_entries);
            return Error::new(ErrorKind::Memory, message);
        }
        Error::memory("the pattern", self.limit)
    }

    pub fn pin(&mut self, id: Id) -> Pin {
        self.roots.pin(id)
    }

    pub fn owns(&self, pin: &Pin) -> bool {
        self.roots.holds(pin)
    }

    /// Makes room without renumbering anything, if the limit allows.
    ///
    /// If `stop` says so meanwhile, the store stays full until the next call.
    #[cold]
    pub fn grow(&mut self, stop: &mut dyn FnMut() -> bool) -> bool {
        if self.nodes.is_indexed() && self.leaves.is_indexed() {
            let (lens, capacities) = (self.lens(), self.capacities());
            let doubled = [0, 1].map(|table| match capacities[table] {
                roomy if lens[table] < roomy / 8 * 7 => roomy,
                small @ ..0x1_0000 => small * 4,
                large => large * 2,
            });
            let wanted = if doubled != capacities && self.headroom(doubled) >= 1.0 {
                doubled
            } else {
                // Share out what the limit allows as the two tables are using it.
                let lens = lens.map(|len| len.max(MIN_CAPACITY / 2));
                let headroom = self.headroom(lens).min(2.0);
                if headroom < 1.2 {
                    return false;
                }
                lens.map(|len| (len as f64 * headroom) as usize)
            };
            if self.resize(wanted).is_err() {
                return false;
            }
        }
        self.finish_index(stop);
        true
    }

    /// Shrinks before it grows, so that the peak stays under the limit.
    fn resize(&mut self, [nodes, leaves]: [usize; 2]) -> Result<(), Full> {
        if leaves < self.leaves.capacity() {
            self.leaves.resize(leaves)?;
        }
        if nodes != self.nodes.capacity() {
            self.nodes.resize(nodes)?;
        }
        if leaves > self.leaves.capacity() {
            self.leaves.resize(leaves)?;
        }
        Ok(())
    }

    fn finish_index(&mut self, stop: &mut dyn FnMut() -> bool) -> bool {
        while self.nodes.index_some() || self.leaves.index_some() {
            if stop() {
                return false;
            }
        }
        true
    }

    /// Gives back all the memory that the pinned patterns do not need.
    pub fn shrink(&mut self) {
        self.collect(Kept::Pinned, &[], &mut || false);
        let (lens, capacities) = (self.lens(), self.capacities());
        // On failure the tables are as they were, which is only wasteful.
        let _ = self.resize(
            [0, 1].map(|table| (lens[table] / 8 * 9 + MIN_CAPACITY).min(capacities[table])),
        );
        self.finish_index(&mut || false);
    }

    /// The factor by which tables of these capacities could grow.
    fn headroom(&self, [nodes, leaves]: [usize; 2]) -> f64 {
        let budget = self.limit.saturating_sub(self.lent) as f64 * TABLE_SHARE;
        let by_ids = self.max_entries as f64 / nodes.max(leaves) as f64;
        (budget / (Self::bytes_for([nodes, leaves]) + nodes * self.extra_per_node) as f64)
            .min(by_ids)
    }

    fn bytes_for([nodes, leaves]: [usize; 2]) -> usize {
        Table::<Node>::bytes_for(nodes) + Table::<Leaf>::bytes_for(leaves)
    }

    /// The nodes and the leaves held, garbage included.
    pub fn lens(&self) -> [usize; 2] {
        [self.nodes.len(), self.leaves.len()]
    }

    pub fn capacities(&self) -> [usize; 2] {
        [self.nodes.capacity(), self.leaves.capacity()]
    }

    /// The memory in use: the indexes, and the arenas as far as they are filled.
    pub fn bytes(&self) -> usize {
        let (lens, capacities) = (self.lens(), self.capacities());
        Self::bytes_for(capacities)
            - (capacities[0] - lens[0]) * size_of::<Node>()
            - (capacities[1] - lens[1]) * size_of::<Leaf>()
    }

    /// The memory that the tables may come to use without growing.
    pub fn reserved_bytes(&self) -> usize {
        Self::bytes_for(self.capacities())
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        if self.headroom(self.capacities()) < 1.0 {
            self.shrink();
        }
    }

    /// Counts `bytes` held elsewhere against the limit, in place of the last such amount.
    pub fn lend(&mut self, bytes: usize) {
        self.lent = bytes;
    }

    /// Counts `bytes` held elsewhere for each node against the limit.
    pub fn budget_per_node(&mut self, bytes: usize) {
        if std::mem::replace(&mut self.extra_per_node, bytes) != bytes {
            self.set_limit(self.limit);
        }
    }

    /// Up to `count` of the nodes made lately that are squares, not jobs.
    pub fn recent_squares(&self, count: usize) -> impl Iterator<Item = Id> {
        let len = self.nodes.len();
        let positions = (len / 2..len).rev().step_by((len / 2 / count).max(1) | 1).take(count);
        positions
            .map(|position| Id(position as u32))
            .filter(|&id| self.node(id).arity() == 4 && self.children(id) != [Id::EMPTY; 4])
    }

    /// Ids, and whatever is remembered by id, are valid while this stays the same.
    pub fn collections(&self) -> u64 {
        self.collections
    }
}
