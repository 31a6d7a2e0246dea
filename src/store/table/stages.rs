//! The stages of a lookup, for one group of keys.

use super::Table;
use crate::bits::from_flags;
use crate::store::bucket::{Home, Slots};
use crate::store::entry::Entry;
use crate::store::id::Id;
use crate::store::region::prefetch_whole;
use std::hint::select_unpredictable;

/// Each stage starts the loads that the next one needs. All the slices of a call are equally long.
pub(super) trait Stages<E: Entry>: Copy {
    fn find_homes(self, table: &Table<E>, keys: &[E::Key], homes: &mut [Home]);

    /// Gives the first entry with each key's tag, or the empty square.
    ///
    /// # Safety
    ///
    /// The homes must be from this table.
    unsafe fn guess(self, table: &Table<E>, homes: &[Home], ids: &mut [Id]);

    /// A bit for each key that is not blank, and whose guess was the empty square.
    fn unmatched(self, keys: &[E::Key], ids: &[Id]) -> u64;

    /// A bit for each id that is not its key's.
    ///
    /// # Safety
    ///
    /// Each id must be the empty square or from this table's index. Then it is in the arena, and its
    /// key, with which the entry starts, is not written again.
    unsafe fn wrong(self, table: &Table<E>, keys: &[E::Key], ids: &[Id]) -> u64;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl<E: Entry> Stages<E> for Portable {
    #[inline(always)]
    fn find_homes(self, table: &Table<E>, keys: &[E::Key], homes: &mut [Home]) {
        let buckets = &*table.index;
        for (key, home) in keys.iter().zip(homes) {
            *home = Home::new(E::hash(key), buckets.len());
            home.prefetch(buckets);
        }
    }

    #[inline(always)]
    unsafe fn guess(self, table: &Table<E>, homes: &[Home], ids: &mut [Id]) {
        let (buckets, entries) = (&*table.index, &*table.entries);
        for (&home, id) in homes.iter().zip(ids) {
            // SAFETY: the home was made for this many buckets.
            let guess = unsafe { home.bucket_in(buckets) }.guess(home);
            prefetch_whole(entries, guess as usize);
            *id = Id(guess | select_unpredictable(guess == 0, 0, E::KIND));
        }
    }

    #[inline(always)]
    fn unmatched(self, keys: &[E::Key], ids: &[Id]) -> u64 {
        from_flags(ids.iter().zip(keys).map(|(id, key)| id.is_empty() & !E::is_blank(key)))
    }

    #[inline(always)]
    unsafe fn wrong(self, table: &Table<E>, keys: &[E::Key], ids: &[Id]) -> u64 {
        let entries = table.entries.as_ptr();
        from_flags(ids.iter().zip(keys).map(|(id, key)| {
            // SAFETY: as the caller says.
            let stored = unsafe { entries.add((id.0 & !E::KIND) as usize).cast::<E::Key>().read() };
            !E::same(&stored, key)
        }))
    }
}
