//! Interns squares, holds their results, and keeps to the memory ceiling.
//!
//! Through `&Store`, any number of threads intern and compute until the store is [`Full`].
//! Through `&mut Store`, one thread grows it or collects its garbage.
//!
//! A collection renumbers every id, and so starts a new [`Epoch`]. Only a [`Handle`] lasts from one
//! epoch to the next. A tree checks its epoch when it is used, and a [`PerEpoch`] forgets itself.
#![allow(unsafe_code)]

mod bucket;
mod budget;
mod collect;
mod entry;
mod garbage;
mod id;
mod job;
mod machine;
mod marks;
mod region;
mod reuse;
mod roots;
mod shared;
mod table;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use budget::{Budget, Elastic, Full, Reservation};
pub(crate) use collect::{Kept, Stop};
pub(crate) use entry::Node;
pub(crate) use id::{Epoch, Id, PerEpoch};
pub(crate) use job::Question;
pub use machine::default_memory_limit;
pub(crate) use region::{Region, prefetch};
pub(crate) use roots::Handle;
pub(crate) use shared::Interner;
pub(crate) use tables::Sizes;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Quad;
use crate::layout::Layout;
use crate::leaf::Leaf;
use collect::Collector;
use entry::Entry;
use garbage::Turnover;
use roots::Roots;
use std::mem;
use tables::Tables;

/// A pass over a store of more bytes than this takes longer than a stop should wait.
const LARGE: usize = 1 << 29;

pub(crate) struct Store {
    tables: Tables,
    layout: Layout,
    roots: Roots,
    interner: Interner,
    epoch: Epoch,
    collections: u64,
    /// Whether the last collection was stopped before it had moved anything.
    gave_up_marking: bool,
    /// How many threads may work on it.
    threads: usize,
    /// How many more times one thread may add to it, before its work is interrupted.
    allowance: usize,
    turnover: Turnover,
}

/// Reading.
impl Store {
    pub fn new(budget: &Budget, layout: Layout) -> Result<Self> {
        Ok(Self {
            tables: Tables::new(budget).map_err(|Full| budget.refusal("an empty pattern"))?,
            layout,
            roots: Roots::default(),
            interner: Interner::default(),
            epoch: Epoch::next(),
            collections: 0,
            gave_up_marking: false,
            threads: 1,
            allowance: usize::MAX,
            turnover: Turnover::default(),
        })
    }

    #[inline(always)]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    #[inline(always)]
    pub fn epoch(&self) -> Epoch {
        self.epoch
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        self.tables.nodes.get(id.0 as usize)
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad<Id> {
        self.node(id).children()
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> Leaf {
        self.tables.leaves.get(id.position()).key()
    }

    /// The leaves of a node whose children are leaves.
    #[inline(always)]
    pub fn block(&self, id: Id) -> Quad<Leaf> {
        let [nw, ne, sw, se] = self.children(id);
        [self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)]
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        self.tables.nodes.prefetch(id.0 as usize);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        self.tables.leaves.prefetch(id.position());
    }

    /// The entries held, garbage included.
    pub fn lens(&self) -> Sizes {
        self.tables.lens()
    }

    pub fn capacities(&self) -> Sizes {
        self.tables.capacities()
    }

    /// The memory in use, which is less than what is reserved.
    pub fn bytes(&self) -> usize {
        self.tables.nodes.bytes() + self.tables.leaves.bytes()
    }

    pub fn budget(&self) -> &Budget {
        self.tables.budget()
    }

    pub fn collections(&self) -> u64 {
        self.collections
    }

    /// The error for a store that stays full.
    pub fn exhausted(&self) -> Error {
        let (Sizes { nodes, leaves }, most) = (self.capacities(), self.tables.max_entries);
        if nodes.max(leaves) as f64 >= 0.9 * most as f64 {
            let message = format!("the pattern needs more than the {most} node ids that exist");
            return Error::new(ErrorKind::Memory, message);
        }
        self.budget().refusal("the pattern")
    }
}

/// Adding. The store grows if it must, but does not collect, so ids stay valid.
impl Store {
    /// The node with these children.
    #[inline]
    pub fn join(&mut self, children: Quad<Id>) -> Result<Id, Full> {
        self.growing(|tables, interner| tables.nodes.intern(&mut interner.nodes, &children))
    }

    #[inline]
    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id, Full> {
        self.growing(|tables, interner| tables.leaves.intern(&mut interner.leaves, leaf))
    }

    /// [`Self::join`] for many nodes at once, which is faster.
    pub fn join_all(&mut self, keys: &[Quad<Id>], ids: &mut Vec<Id>) -> Result<(), Full> {
        self.growing(|tables, Interner { nodes, scratch, .. }| {
            tables.nodes.intern_all(nodes, scratch, keys, ids)
        })
    }

    pub fn add_leaves(&mut self, keys: &[Leaf], ids: &mut Vec<Id>) -> Result<(), Full> {
        self.growing(|tables, Interner { leaves, scratch, .. }| {
            tables.leaves.intern_portably(leaves, scratch, keys, ids)
        })
    }

    #[inline(always)]
    fn growing<T>(
        &mut self,
        mut attempt: impl FnMut(&Tables, &mut Interner) -> Result<T, Full>,
    ) -> Result<T, Full> {
        self.allowance = self.allowance.checked_sub(1).ok_or(Full)?;
        loop {
            match attempt(&self.tables, &mut self.interner) {
                Err(Full) if self.grow() => _ = self.finish_index(&mut || false),
                outcome => return outcome,
            }
        }
    }

    /// Runs `work`, or gives `None` if it tries to add to the store more than `times`.
    pub fn allowing<T>(
        &mut self,
        times: usize,
        work: impl FnOnce(&mut Self) -> Result<T, Full>,
    ) -> Result<Option<T>, Full> {
        self.allowance = times;
        match (work(self), mem::replace(&mut self.allowance, usize::MAX)) {
            (Err(Full), 0) => Ok(None),
            (outcome, _) => outcome.map(Some),
        }
    }

    /// Makes room without renumbering anything, if the budget allows. The index is then unfinished.
    #[cold]
    pub fn grow(&mut self) -> bool {
        !self.tables.is_indexed()
            || self.tables.grow()
            || self.budget().reclaim() && self.tables.grow()
    }

    /// Makes room at once for this many entries, if the budget allows, to save growing by stages.
    pub fn expect(&mut self, entries: Sizes) {
        self.tables.grow_to(entries);
    }

    /// Nothing can be added until this has returned true. It returns false if `stop` said so first.
    pub fn finish_index(&mut self, stop: Stop) -> bool {
        while !self.tables.is_indexed() {
            let Tables { nodes, leaves, .. } = &mut self.tables;
            if (nodes.index_some(self.threads) || leaves.index_some(self.threads)) && stop() {
                return false;
            }
        }
        true
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Resizes a reservation under this store's budget, giving up empty positions if it must.
    pub fn reserve(&mut self, reservation: &mut Reservation, bytes: usize) -> Result<(), Full> {
        reservation.resize(bytes).or_else(|Full| {
            self.tables.trim(bytes - reservation.bytes());
            reservation.resize_or_reclaim(bytes)
        })
    }
}

/// Collecting. Afterwards, every id but those in handles is stale.
impl Store {
    pub fn hold(&mut self, id: Id) -> Handle {
        self.roots.add(id, self.epoch)
    }

    /// Runs `work`, and once more after a collection if the store fills.
    pub fn with_room<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Full>,
    ) -> Result<T> {
        if let Ok(done) = work(self) {
            return Ok(done);
        }
        self.keep_only_roots();
        work(self).map_err(|Full| self.exhausted())
    }

    /// Frees memory, keeping as much of `most` as leaves room to work, and says what it kept.
    ///
    /// `frontier` lists the nodes and jobs of an interrupted step. Gives up, with `None` and a valid
    /// store, once `stop` says so; the store may then have lost its results.
    pub fn collect(&mut self, most: Kept, frontier: &[Id], stop: Stop) -> Option<Kept> {
        let is_large = self.is_large();
        let roots = self.roots.live();
        let mut collector = Collector { tables: &mut self.tables, roots, frontier, stop };
        let marked = collector.choose(most).and_then(|(kept, survivors)| {
            let can_stop = is_large && kept != Kept::Roots;
            let rooted = if can_stop { Some(collector.mark(Kept::Roots)?) } else { None };
            Some((kept, survivors, rooted))
        });
        let Some((kept, survivors, rooted)) = marked else {
            // A caller who always stops this soon would otherwise never get room.
            if mem::replace(&mut self.gave_up_marking, true) {
                self.keep_only_roots();
            }
            return None;
        };
        (self.epoch, self.collections) = (Epoch::next(), self.collections + 1);
        self.gave_up_marking = false;
        if !collector.sweep(survivors, rooted.as_ref(), self.epoch) {
            self.keep_only_roots();
            return None;
        }
        if self.is_over_budget() {
            self.tables.fit();
        }
        Some(kept)
    }

    /// Drops every result and all garbage. It cannot be stopped.
    pub fn keep_only_roots(&mut self) {
        self.collect(Kept::Roots, &[], &mut || false);
    }

    /// Gives up all but the patterns that have roots, for the sake of others under the same budget.
    pub fn shrink(&mut self) {
        self.keep_only_roots();
        self.tables.trim(usize::MAX);
    }

    /// [`Self::reserve`], which drops the results too if it must.
    pub fn make_room(&mut self, reservation: &mut Reservation, bytes: usize) -> Result<(), Full> {
        self.reserve(reservation, bytes).or_else(|Full| {
            if bytes > self.budget().limit() {
                return Err(Full);
            }
            self.keep_only_roots();
            self.reserve(reservation, bytes)
        })
    }

    /// Gives back what the budget lacks, after its limit was lowered.
    pub fn keep_to_budget(&mut self) {
        if self.is_over_budget() {
            self.tables.fit();
        }
        if self.is_over_budget() {
            self.keep_only_roots();
        }
    }

    /// Whether it holds more of the budget than is free.
    pub fn is_most_of_budget(&self) -> bool {
        self.budget().is_refused_by_system() || 2 * self.tables.reserved() > self.tables.ceiling()
    }

    fn is_over_budget(&self) -> bool {
        self.budget().reserved() > self.budget().limit()
    }

    fn is_large(&self) -> bool {
        self.bytes() > LARGE
    }

    #[cfg(test)]
    pub fn set_max_entries(&mut self, max_entries: usize) {
        self.tables.max_entries = max_entries;
    }
}
