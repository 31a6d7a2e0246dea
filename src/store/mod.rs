//! Interns squares, holds their results, and keeps to the memory ceiling.
//!
//! Through `&Store`, any number of threads intern and compute until the store is [`Full`].
//! Through `&mut Store`, one thread grows it or collects its garbage.
#![allow(unsafe_code)]

mod budget;
mod collect;
mod entry;
mod index;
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
    /// Whether the last collection was stopped before it had moved anything.
    gave_up_marking: bool,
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
            gave_up_marking: false,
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
        self.keep_only_pinned();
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

    /// The nodes and the leaves held, garbage included.
    pub fn lens(&self) -> [usize; 2] {
        [self.nodes.len(), self.leaves.len()]
    }

    pub fn capacities(&self) -> [usize; 2] {
        [self.nodes.capacity(), self.leaves.capacity()]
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
