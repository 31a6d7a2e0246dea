//! An arena of distinct entries with an index, shared by threads without locks.
//!
//! A thread writes an entry at a position from its own [`Cursor`], then publishes the position in
//! the index. Published keys never change, and all that moves memory needs `&mut self`.

use super::Full;
use super::entry::{Entry, Id};
use super::index::{Spread, place, slots_for};
use super::probe::{Search, Slot, find_or_insert, home};
use super::region::{Region, prefetch, prefetch_whole};
use bytemuck::Zeroable;
use std::cell::UnsafeCell;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// The slots of a grown index that are moved between chances to stop.
const SLOTS_AT_A_TIME: usize = 1 << 16;

#[derive(Zeroable)]
#[repr(transparent)]
struct Place<E>(UnsafeCell<E>);

// SAFETY: a place is written through `&self` only by the thread whose cursor holds its position,
// and before that position is published; see `Seeker`.
unsafe impl<E: Sync> Sync for Place<E> {}

/// On a cache line of its own, since threads write it.
#[repr(align(128))]
struct Counter(AtomicUsize);

pub(super) struct Table<E> {
    entries: Region<Place<E>>,
    index: Region<AtomicU64>,
    /// Positions below this have been handed to cursors.
    handed_out: Counter,
    /// Entries missing from the index, and words not yet at home. Nothing is added while there are any.
    unindexed: Range<usize>,
    spread: Spread,
    /// Changes whenever cursors must forget their positions.
    epoch: u64,
}

/// Positions that one thread may fill, taken many at a time so that threads rarely meet.
#[derive(Default)]
pub(super) struct Cursor {
    free: Range<u32>,
    epoch: u64,
}

/// Working space for [`Table::intern_all`].
#[derive(Default)]
pub(super) struct Scratch {
    hashes: Vec<u32>,
    misses: Vec<u32>,
}

impl<E: Entry> Table<E> {
    pub fn new(capacity: usize) -> Result<Self, Full> {
        Ok(Self {
            entries: Region::new(capacity)?,
            index: Region::new(slots_for(capacity))?,
            handed_out: Counter(AtomicUsize::new(1)),
            unindexed: 0..0,
            spread: Spread::default(),
            epoch: 0,
        })
    }

    pub fn bytes_for(capacity: usize) -> usize {
        capacity * size_of::<E>() + slots_for(capacity) * size_of::<u64>()
    }

    pub fn len(&self) -> usize {
        self.handed_out.0.load(Ordering::Relaxed)
    }

    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> &E {
        // SAFETY: while threads share the table, a position is learnt only from the index, a
        // result or another entry, each of which is acquired after the entry's last write.
        unsafe { &*self.entries[position].0.get() }
    }

    #[inline(always)]
    pub fn prefetch(&self, position: usize) {
        prefetch_whole(&self.entries, position);
    }

    #[inline(always)]
    fn id_at(position: u32) -> Id {
        Id(position | select_unpredictable(position == 0, 0, E::KIND))
    }

    #[inline]
    pub fn intern(&self, cursor: &mut Cursor, key: &E::Key) -> Result<Id, Full> {
        self.refresh(cursor);
        self.intern_hashed(cursor, key, E::hash(key))
    }

    #[inline(always)]
    fn intern_hashed(&self, cursor: &mut Cursor, key: &E::Key, hash: u32) -> Result<Id, Full> {
        if E::is_blank(key) {
            return Ok(Id::EMPTY);
        }
        let position = find_or_insert(&self.index, hash, &mut Seeker { table: self, cursor, key })?;
        Ok(Id(position | E::KIND))
    }

    /// Replaces `ids` by the ids of `keys`.
    ///
    /// Each pass starts the loads that the next one needs, so that their waits overlap, and only
    /// the last pass, over the keys that were not where expected, has branches to mispredict.
    pub fn intern_all(
        &self,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
        keys: &[E::Key],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        let (slots, entries) = (&*self.index, &*self.entries);
        let Scratch { hashes, misses } = scratch;
        if hashes.len() < keys.len() {
            hashes.resize(keys.len(), 0);
            misses.resize(keys.len(), 0);
        }
        let (hashes, misses) = (&mut hashes[..keys.len()], &mut misses[..keys.len()]);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = E::hash(key);
            // A probe often runs on into the next cache line.
            prefetch(slots, home(*hash, slots.len()));
            prefetch(slots, home(*hash, slots.len()) + 4);
        }
        ids.clear();
        ids.extend(hashes.iter().map(|&hash| {
            let at = home(hash, slots.len());
            let if_hash_matches = |word: u64, otherwise| {
                select_unpredictable((word >> 32) as u32 == hash, word as u32, otherwise)
            };
            // SAFETY: `home` is below the last slot.
            let (first, second) = unsafe { (slots.get_unchecked(at), slots.get_unchecked(at + 1)) };
            let guess = if_hash_matches(first.read(), if_hash_matches(second.read(), 0));
            prefetch_whole(entries, guess as usize);
            Self::id_at(guess)
        }));
        let mut missed = 0;
        for (i, (id, key)) in ids.iter().zip(keys).enumerate() {
            // SAFETY: `missed` is at most `i`, and the index holds only published positions.
            let entry = unsafe {
                *misses.get_unchecked_mut(missed) = i as u32;
                &*entries.get_unchecked((id.0 & !E::KIND) as usize).0.get()
            };
            missed += usize::from(!E::same(entry.key(), key));
        }
        self.refresh(cursor);
        for &i in &misses[..missed] {
            let i = i as usize;
            ids[i] = self.intern_hashed(cursor, &keys[i], hashes[i])?;
        }
        Ok(())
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
        let start = self
            .handed_out
            .0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, take)
            .map_err(|_| Full)?;
        cursor.free = start as u32..(start + count) as u32;
        Ok(())
    }

    /// Keeps every id. `capacity` must be at least `len`.
    pub fn resize(&mut self, capacity: usize) -> Result<(), Full> {
        assert!((self.len()..=Id::POSITIONS).contains(&capacity));
        let (old_capacity, old_slots) = (self.capacity(), self.index.len());
        self.entries.resize(capacity, self.len())?;
        if slots_for(capacity) < old_slots || !self.is_indexed() {
            Region::new(slots_for(capacity))
                .map(|index| self.index = index)
                .map(|()| self.forget_index())
        } else {
            self.index.resize(slots_for(capacity), old_slots).map(|()| {
                self.spread = Spread::new(old_slots);
                self.epoch += 1;
            })
        }
        // The arena's size is the capacity, which must never pass what the index can hold.
        .inspect_err(|_| self.entries.truncate(old_capacity))
    }

    fn forget_index(&mut self) {
        (self.unindexed, self.spread) = (1..self.len(), Spread::default());
        self.epoch += 1;
    }

    /// Slides an entry down to a free position.
    #[inline]
    pub fn slide(&mut self, from: usize, to: usize) -> &mut E {
        self.entries.swap(to, from);
        self.entries[to].0.get_mut()
    }

    /// Drops the entries from `len` on, after those to keep have slid below it.
    pub fn cut_to(&mut self, len: usize) {
        self.entries.clear(len..self.len());
        self.index.clear(0..self.index.len());
        *self.handed_out.0.get_mut() = len;
        self.forget_index();
    }

    /// Indexes some of the entries that await it, and says whether any remain.
    pub fn index_some(&mut self) -> bool {
        const BATCH: usize = 64;
        if !self.spread.is_done() {
            self.spread.advance(&mut self.index, SLOTS_AT_A_TIME);
            return !self.spread.is_done();
        }
        for _ in 0..1024 {
            let mut words = [0; BATCH];
            for (word, position) in words.iter_mut().zip(&mut self.unindexed) {
                let key = self.entries[position].0.get_mut().key();
                if !E::is_blank(key) {
                    *word = u64::from(E::hash(key)) << 32 | position as u64;
                    prefetch(&self.index, home(E::hash(key), self.index.len()));
                }
            }
            words
                .into_iter()
                .filter(|&word| word != 0)
                .for_each(|word| place(&mut self.index, word));
            if self.unindexed.is_empty() {
                return false;
            }
        }
        true
    }

    pub fn is_indexed(&self) -> bool {
        self.unindexed.is_empty() && self.spread.is_done()
    }
}

struct Seeker<'a, E: Entry> {
    table: &'a Table<E>,
    cursor: &'a mut Cursor,
    key: &'a E::Key,
}

impl<E: Entry> Seeker<'_, E> {
    #[inline(always)]
    fn write(&mut self, entry: E) {
        // SAFETY: `refill` gave this position to this cursor alone, and it is not yet published.
        unsafe { self.table.entries[self.cursor.free.start as usize].0.get().write(entry) }
    }
}

impl<E: Entry> Search for Seeker<'_, E> {
    type Error = Full;

    #[inline(always)]
    fn matches(&self, position: u32) -> bool {
        E::same(self.table.get(position as usize).key(), self.key)
    }

    #[inline(always)]
    fn draft(&mut self) -> Result<u32, Full> {
        if self.cursor.free.is_empty() {
            self.table.refill(self.cursor)?;
        }
        self.write(E::new(self.key));
        Ok(self.cursor.free.start)
    }

    #[inline(always)]
    fn settle(&mut self, published: bool) {
        if published {
            self.cursor.free.start += 1;
        } else {
            // Left in place, it would be indexed as a duplicate by the next rebuild.
            self.write(E::zeroed());
        }
    }
}
