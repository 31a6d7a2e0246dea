//! Looking many keys up at once.

use super::{Cursor, Table};
use crate::bits::{from_flags, set_bits};
use crate::store::bucket::{Home, Slots};
use crate::store::budget::Full;
use crate::store::entry::Entry;
use crate::store::id::Id;
use crate::store::region::{prefetch, prefetch_whole};
use std::hint::select_unpredictable;

/// The keys that go through one stage of a lookup together. Their waits for memory about fill the
/// processor's queue, and the other stages then take about as long as one wait.
const GROUP: usize = 32;

/// Working space for [`Table::intern_all`].
#[derive(Default)]
pub(in crate::store) struct Scratch {
    homes: Vec<Home>,
}

impl<E: Entry> Table<E> {
    /// Replaces `ids` by the ids of `keys`.
    ///
    /// A lookup has three stages, each of which starts the loads that the next one needs. Groups of
    /// keys go through them as through a pipeline, so that waiting overlaps with work. Only the keys
    /// that were not where expected meet a branch that can be mispredicted.
    pub fn intern_all(
        &self,
        cursor: &mut Cursor,
        Scratch { homes }: &mut Scratch,
        keys: &[E::Key],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        self.refresh(cursor);
        homes.clear();
        ids.clear();
        let group = |number: usize| {
            (number * GROUP).min(keys.len())..((number + 1) * GROUP).min(keys.len())
        };
        self.find_homes(&keys[group(0)], homes);
        if keys.len() <= GROUP {
            self.guess(homes, ids);
            self.add_unmatched(cursor, keys, homes, ids)?;
            return self.confirm(cursor, keys, homes, ids);
        }
        self.find_homes(&keys[group(1)], homes);
        self.guess(&homes[group(0)], ids);
        for number in 0..keys.len().div_ceil(GROUP) {
            self.find_homes(&keys[group(number + 2)], homes);
            self.guess(&homes[group(number + 1)], ids);
            self.confirm(
                cursor,
                &keys[group(number)],
                &homes[group(number)],
                &mut ids[group(number)],
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn find_homes(&self, keys: &[E::Key], homes: &mut Vec<Home>) {
        let buckets = &*self.index;
        homes.extend(keys.iter().map(|key| {
            let home = Home::new(E::hash(key), buckets.len());
            prefetch(buckets, home.bucket as usize);
            home
        }));
    }

    /// Appends the first entry with each key's tag, or the empty square.
    #[inline(always)]
    fn guess(&self, homes: &[Home], ids: &mut Vec<Id>) {
        let (buckets, entries) = (&*self.index, &*self.entries);
        ids.extend(homes.iter().map(|&home| {
            // SAFETY: the home was made for this many buckets.
            let guess = unsafe { buckets.get_unchecked(home.bucket as usize) }.guess(home);
            prefetch_whole(entries, guess as usize);
            Id(guess | select_unpredictable(guess == 0, 0, E::KIND))
        }));
    }

    /// Adds the keys whose tags matched nothing. A lone group has no other to overlap its waits with,
    /// so this is done while its guesses are on their way, and fetches what a new node needs next.
    #[inline(always)]
    fn add_unmatched(
        &self,
        cursor: &mut Cursor,
        keys: &[E::Key],
        homes: &[Home],
        ids: &mut [Id],
    ) -> Result<(), Full> {
        let is_unmatched = |(id, key): (&Id, &E::Key)| id.is_empty() & !E::is_blank(key);
        let unmatched = from_flags(ids.iter().zip(keys).map(is_unmatched));
        set_bits(unmatched).for_each(|at| E::prefetch_parts(&keys[at as usize], &self.entries));
        if unmatched == 0 { Ok(()) } else { self.correct(cursor, unmatched, keys, homes, ids) }
    }

    /// Corrects the guesses that were wrong, and adds the keys that are new.
    #[inline(always)]
    fn confirm(
        &self,
        cursor: &mut Cursor,
        keys: &[E::Key],
        homes: &[Home],
        ids: &mut [Id],
    ) -> Result<(), Full> {
        let entries = self.entries.as_ptr();
        let wrong = from_flags(ids.iter().zip(keys).map(|(id, key)| {
            // SAFETY: the position is 0 or was acquired from the index, so it is in the arena, and its
            // key, with which the entry starts, is not written again.
            let stored = unsafe { entries.add((id.0 & !E::KIND) as usize).cast::<E::Key>().read() };
            !E::same(&stored, key)
        }));
        if wrong == 0 { Ok(()) } else { self.correct(cursor, wrong, keys, homes, ids) }
    }

    #[inline(never)]
    fn correct(
        &self,
        cursor: &mut Cursor,
        wrong: u64,
        keys: &[E::Key],
        homes: &[Home],
        ids: &mut [Id],
    ) -> Result<(), Full> {
        for at in set_bits(wrong).map(|at| at as usize) {
            ids[at] = self.intern_at(cursor, &keys[at], homes[at])?;
        }
        Ok(())
    }
}
