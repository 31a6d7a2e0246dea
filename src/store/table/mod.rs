//! An arena of distinct entries with an index, shared by threads without locks.
//!
//! A thread writes an entry at a position from its own [`Cursor`], then publishes the position in
//! the index. Published keys never change, and all that moves memory needs `&mut self`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lookup;
mod stages;

pub(super) use lookup::Scratch;

use super::bucket::{Bucket, Home, Search, find_or_insert, insert_distinct};
use super::budget::Full;
use super::entry::Entry;
use super::id::{Epoch, Id};
use super::region::{HUGE_PAGE, Region, prefetch, prefetch_whole};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// In a full table, two thirds of the slots are taken, and one key in sixty has overflowed.
const ENTRIES_PER_BUCKET: usize = 8;

/// The entries that one thread indexes between chances to stop.
const INDEXED_AT_A_TIME: usize = 1 << 19;

/// With fewer entries than this, the index is made before another thread could start.
const INDEXED_ALONE: usize = 1 << 15;

/// The arena is fetched this many positions before it is filled, since the next insert waits for the write.
const WRITTEN_AHEAD: usize = 16;

/// On a cache line of its own, since threads write it.
#[repr(align(128))]
struct Counter(AtomicUsize);

pub(super) struct Table<E> {
    entries: Region<E>,
    index: Region<Bucket>,
    /// Positions below this have been handed to cursors.
    handed_out: Counter,
    /// The system has provided the pages of the positions below this.
    touched: AtomicUsize,
    /// The entries that are missing from the index. Nothing is added while there are any.
    unindexed: Range<usize>,
    /// Changes whenever cursors must forget their positions.
    epoch: Epoch,
}

/// Positions that one thread may fill, taken many at a time so that threads rarely meet.
#[derive(Default)]
pub(super) struct Cursor {
    free: Range<u32>,
    /// No other table ever has this epoch, so a cursor cannot be misused on one.
    epoch: Epoch,
}

fn buckets_for(capacity: usize) -> usize {
    capacity / ENTRIES_PER_BUCKET + 1
}

impl<E: Entry> Table<E> {
    /// What each position takes, in the arena and in the index.
    pub const BYTES_PER_ENTRY: usize = size_of::<E>() + size_of::<Bucket>() / ENTRIES_PER_BUCKET;

    pub fn new(capacity: usize) -> Result<Self, Full> {
        Ok(Self {
            entries: Region::new(capacity)?,
            index: Region::new(buckets_for(capacity))?,
            handed_out: Counter(AtomicUsize::new(1)),
            touched: AtomicUsize::new(0),
            unindexed: 0..0,
            epoch: Epoch::next(),
        })
    }

    pub fn len(&self) -> usize {
        self.handed_out.0.load(Relaxed)
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// The memory in use: the index, and the arena as far as it is filled.
    pub fn bytes(&self) -> usize {
        self.len() * size_of::<E>() + size_of_val(&*self.index)
    }

    /// The memory that a change of capacity takes for a moment, beside the new size.
    pub fn bytes_to_resize(&self) -> usize {
        self.entries.bytes_to_resize()
    }

    #[inline(always)]
    pub fn entries(&self) -> &[E] {
        &self.entries
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> &E {
        &self.entries[position]
    }

    #[inline(always)]
    pub fn prefetch(&self, position: usize) {
        prefetch_whole(&self.entries, position);
    }

    #[inline(always)]
    fn home(&self, key: &E::Key) -> Home {
        Home::new(E::hash(key), self.index.len())
    }

    #[inline]
    pub fn intern(&self, cursor: &mut Cursor, key: &E::Key) -> Result<Id, Full> {
        self.refresh(cursor);
        self.intern_at(cursor, key, self.home(key))
    }

    #[inline(always)]
    fn intern_at(&self, cursor: &mut Cursor, key: &E::Key, home: Home) -> Result<Id, Full> {
        if E::is_blank(key) {
            return Ok(Id::EMPTY);
        }
        let position = find_or_insert(&self.index, home, &mut Seeker { table: self, cursor, key })?;
        Ok(Id(position | E::KIND))
    }

    #[inline(always)]
    fn refresh(&self, cursor: &mut Cursor) {
        if cursor.epoch != self.epoch {
            *cursor = Cursor { free: 0..0, epoch: self.epoch };
        }
    }

    #[cold]
    fn refill(&self, cursor: &mut Cursor) -> Result<(), Full> {
        let count = (self.capacity() / 128).clamp(1, 4096);
        let take = |start: usize| {
            (self.is_indexed() && start + count <= self.capacity()).then_some(start + count)
        };
        let start = self.handed_out.0.fetch_update(Relaxed, Relaxed, take).map_err(|_| Full)?;
        cursor.free = start as u32..(start + count) as u32;
        Ok(())
    }

    /// Has the system provide a page that will soon be filled, if there is one, and says whether it did.
    ///
    /// Zeroing fresh pages is a quarter of a lone thread's time, and an idle thread can do it instead.
    pub fn touch_ahead(&self) -> bool {
        let (page, touched) = (HUGE_PAGE / size_of::<E>(), self.touched.load(Relaxed));
        let (len, next) = (self.len(), touched.max(self.len()) + page);
        let is_due = len > page / 2 && touched < len + page && touched + 1 < self.capacity();
        if is_due && self.touched.compare_exchange(touched, next, Relaxed, Relaxed).is_ok() {
            self.entries.populate(next.min(self.capacity() - 1));
        }
        is_due
    }

    /// Keeps every id, but leaves the index to be made again. `capacity` must be at least `len`.
    pub fn resize(&mut self, capacity: usize) -> Result<(), Full> {
        assert!((self.len()..=Id::POSITIONS).contains(&capacity));
        let old_capacity = self.capacity();
        self.entries.resize(capacity, self.len())?;
        self.touched = self.len().into();
        self.forget_index();
        // The arena's size is the capacity, which must never pass what the index can hold.
        self.index
            .resize(buckets_for(capacity), 0)
            .inspect_err(|_| self.entries.truncate(old_capacity))
    }

    fn forget_index(&mut self) {
        // An index that is yet to be started is clear already.
        if self.unindexed.start != 1 {
            self.index.clear(0..self.index.len());
        }
        (self.unindexed, self.epoch) = (1..self.len(), Epoch::next());
        if self.unindexed.is_empty() {
            self.unindexed = 0..0;
        }
    }

    /// Slides an entry down to a free position.
    #[inline]
    pub fn slide(&mut self, from: usize, to: usize) -> &mut E {
        self.entries.swap(to, from);
        &mut self.entries[to]
    }

    /// Drops the entries from `len` on, after those to keep have slid below it.
    pub fn cut_to(&mut self, len: usize) {
        self.entries.clear(len..self.len());
        *self.handed_out.0.get_mut() = len;
        self.forget_index();
    }

    /// Indexes some of the entries that await it, and says whether any remain.
    pub fn index_some(&mut self, threads: usize) -> bool {
        let Range { start, end } = self.unindexed;
        let end = end.min(start + threads * INDEXED_AT_A_TIME);
        let next = AtomicUsize::new(start);
        let work = || {
            while let first = next.fetch_add(INDEXED_ALONE / 8, Relaxed)
                && first < end
            {
                self.index_range(first..end.min(first + INDEXED_ALONE / 8));
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads.min((end - start) / INDEXED_ALONE + 1) {
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, work);
            }
            work();
        });
        self.unindexed.start = end;
        !self.is_indexed()
    }

    fn index_range(&self, positions: Range<usize>) {
        /// Each bucket is fetched this many entries before it is written.
        const AHEAD: usize = 32;
        let buckets = &*self.index;
        let mut waiting = [(Home::default(), 0); AHEAD];
        let insert = |(home, position): (Home, u32)| {
            if position != 0 {
                insert_distinct(buckets, home, position);
            }
        };
        for (entry, position) in self.entries[positions.clone()].iter().zip(positions) {
            let key = entry.key();
            let home = Home::new(E::hash(&key), buckets.len());
            home.prefetch(buckets);
            let next = (home, if E::is_blank(&key) { 0 } else { position as u32 });
            insert(std::mem::replace(&mut waiting[position % AHEAD], next));
        }
        waiting.into_iter().for_each(insert);
    }

    pub fn is_indexed(&self) -> bool {
        self.unindexed.is_empty()
    }
}

struct Seeker<'a, E: Entry> {
    table: &'a Table<E>,
    cursor: &'a mut Cursor,
    key: &'a E::Key,
}

impl<E: Entry> Search for Seeker<'_, E> {
    type Error = Full;

    #[inline(always)]
    fn matches(&self, position: u32) -> bool {
        E::same(&self.table.get(position as usize).key(), self.key)
    }

    #[inline(always)]
    fn prepare(&mut self) -> Result<(), Full> {
        if self.cursor.free.is_empty() { self.table.refill(self.cursor) } else { Ok(()) }
    }

    #[inline(always)]
    fn add(&mut self) -> u32 {
        let position = self.cursor.free.start;
        self.cursor.free.start += 1;
        prefetch(&self.table.entries, position as usize + WRITTEN_AHEAD);
        self.table.get(position as usize).write(self.key);
        position
    }
}
