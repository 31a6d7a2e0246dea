//! What each of the threads that share a store does with it: intern, read results and claim jobs.

use super::budget::Full;
use super::entry::Node;
use super::id::Id;
use super::table::{Cursor, Scratch};
use super::{Store, region};
use crate::geometry::Quad;
use crate::leaf::Leaf;

/// A node is old once this part of the capacity has been filled after it.
const YOUNG_DIVISOR: usize = 8;

/// One thread's means of adding to a store.
#[derive(Default)]
pub(crate) struct Interner {
    pub(super) nodes: Cursor,
    pub(super) leaves: Cursor,
    pub(super) scratch: Scratch,
}

impl Interner {
    /// Replaces `ids` by those of the nodes with these children.
    #[inline]
    pub fn nodes(
        &mut self,
        store: &Store,
        keys: &[Quad<Id>],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        store.tables.nodes.intern_all(&mut self.nodes, &mut self.scratch, keys, ids)
    }

    #[inline]
    pub fn leaves(&mut self, store: &Store, keys: &[Leaf], ids: &mut Vec<Id>) -> Result<(), Full> {
        store.tables.leaves.intern_portably(&mut self.leaves, &mut self.scratch, keys, ids)
    }
}

/// Jobs whose results one thread has undertaken to compute, while others wait for them.
///
/// However that thread leaves, even by a panic, the claims that it has not met are withdrawn.
pub(crate) struct Claims<'a> {
    store: &'a Store,
    jobs: &'a [Id],
}

impl Claims<'_> {
    /// Ends the claims, every one of which has its result now.
    #[inline]
    pub fn met(mut self) {
        self.jobs = &[];
    }
}

impl Drop for Claims<'_> {
    #[inline]
    fn drop(&mut self) {
        self.jobs.iter().for_each(|&job| self.store.node(job).release());
    }
}

/// A store's nodes, for a hot loop. Unlike the store, it is not read again after each atomic load.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a>(&'a [Node]);

impl<'a> Nodes<'a> {
    #[inline(always)]
    pub fn get(self, id: Id) -> &'a Node {
        &self.0[id.0 as usize]
    }

    #[inline(always)]
    pub fn children(self, id: Id) -> Quad<Id> {
        self.get(id).children()
    }

    /// Replaces each job by its result. One that has none is appended to `missing`, and its place to `places`.
    #[inline(always)]
    pub fn results(self, jobs: &mut [Id], missing: &mut Vec<Id>, places: &mut Vec<u32>) {
        missing.reserve(jobs.len());
        places.reserve(jobs.len());
        let (to_missing, to_places) = (missing.spare_capacity_mut(), places.spare_capacity_mut());
        let mut count = 0;
        // Which are missing cannot be predicted, so each is written, and kept only by counting it.
        for (job, place) in jobs.iter_mut().zip(0..u32::MAX) {
            // SAFETY: `count` is less than the number of jobs, for which there is room.
            unsafe {
                to_missing.get_unchecked_mut(count).write(*job);
                to_places.get_unchecked_mut(count).write(place);
            }
            *job = self.get(*job).result();
            count += usize::from(!job.is_known());
        }
        // SAFETY: so many have been written.
        unsafe {
            missing.set_len(missing.len() + count);
            places.set_len(places.len() + count);
        }
    }

    #[inline(always)]
    pub fn prefetch(self, id: Id) {
        region::prefetch_whole(self.0, id.0 as usize);
    }
}

impl Store {
    #[inline(always)]
    pub fn nodes(&self) -> Nodes<'_> {
        Nodes(self.tables.nodes.entries())
    }

    /// Moves the jobs that this thread can claim to the front of `jobs`, and says how many they are.
    #[inline]
    pub fn claim<'a>(&'a self, jobs: &'a mut [Id]) -> (Claims<'a>, &'a [Id], usize) {
        let (nodes, mut claimed) = (self.nodes(), 0);
        for i in 0..jobs.len() {
            jobs.swap(claimed, i);
            claimed += usize::from(nodes.get(jobs[claimed]).claim());
        }
        (Claims { store: self, jobs: &jobs[..claimed] }, jobs, claimed)
    }

    /// Tells the collector that the results of these jobs are wanted.
    #[inline]
    pub fn note_use(&self, jobs: &[Id]) {
        if self.tables.reuse.is_on() {
            let young = self
                .tables
                .nodes
                .len()
                .saturating_sub(self.tables.nodes.capacity() / YOUNG_DIVISOR);
            self.tables.reuse.note(jobs, young);
        }
    }

    /// Work for an idle thread: has the system provide pages that will soon be filled. False if there was none.
    pub fn touch_ahead(&self) -> bool {
        self.tables.nodes.touch_ahead() || self.tables.leaves.touch_ahead()
    }
}
