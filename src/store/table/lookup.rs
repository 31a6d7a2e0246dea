//! Looking many keys up at once.

use super::stages::{Portable, Stages};
use super::{Cursor, Table};
use crate::bits::set_bits;
use crate::geometry::Quad;
use crate::store::bucket::Home;
use crate::store::budget::Full;
use crate::store::entry::{Entry, Node};
use crate::store::id::Id;

/// The keys that go through one stage of a lookup together. Their waits for memory about fill the
/// processor's queue, and the other stages then take about as long as one wait.
const GROUP: usize = 32;

/// A list of up to this many keys is one group, since so short a pipeline would be mostly empty.
const LONE_GROUP: usize = 2 * GROUP;

/// The homes of the groups that are on their way.
pub(crate) struct Scratch {
    homes: [[Home; GROUP]; 4],
    #[cfg(target_arch = "x86_64")]
    avx2: Option<super::avx2::Avx2>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            homes: Default::default(),
            #[cfg(target_arch = "x86_64")]
            avx2: crate::kernel::Avx2Cpu::detect().map(super::avx2::Avx2),
        }
    }
}

#[cfg(test)]
impl Scratch {
    pub fn portable() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: None,
            ..Self::default()
        }
    }
}

impl Table<Node> {
    /// Replaces `ids` by the ids of `keys`.
    #[inline]
    pub fn intern_all(
        &self,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
        keys: &[Quad<Id>],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = scratch.avx2 {
            return avx2.0.enable(
                #[inline(always)]
                || self.intern_by(avx2, cursor, scratch, keys, ids),
            );
        }
        self.intern_portably(cursor, scratch, keys, ids)
    }
}

impl<E: Entry> Table<E> {
    /// Replaces `ids` by the ids of `keys`, on any CPU. Leaves are few, and have only this form.
    #[inline(never)]
    pub fn intern_portably(
        &self,
        cursor: &mut Cursor,
        scratch: &mut Scratch,
        keys: &[E::Key],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        self.intern_by(Portable, cursor, scratch, keys, ids)
    }

    /// Groups of keys go through the stages as through a pipeline, so that waiting overlaps with work.
    /// Only the keys that were not where expected meet a branch that can be mispredicted.
    #[inline(always)]
    fn intern_by(
        &self,
        stages: impl Stages<E>,
        cursor: &mut Cursor,
        Scratch { homes, .. }: &mut Scratch,
        keys: &[E::Key],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        self.refresh(cursor);
        ids.resize(keys.len(), Id::EMPTY);
        let ids = &mut ids[..keys.len()];
        if keys.len() <= LONE_GROUP {
            let homes = &mut homes.as_flattened_mut()[..keys.len()];
            stages.find_homes(self, keys, homes);
            // SAFETY: the homes were just found.
            unsafe { stages.guess(self, homes, ids) };
            // A lone group has no other to overlap its waits with. So its new keys are added while
            // the guesses are on their way, and what a new node needs next is fetched.
            let new = stages.unmatched(keys, ids);
            set_bits(new).for_each(|at| E::prefetch_parts(&keys[at as usize], &self.entries));
            self.correct(cursor, new, keys, homes, ids)?;
            // SAFETY: each id was guessed or corrected.
            return self.correct(
                cursor,
                unsafe { stages.wrong(self, keys, ids) },
                keys,
                homes,
                ids,
            );
        }
        let groups = keys.len().div_ceil(GROUP);
        let group = |number: usize| number * GROUP..((number + 1) * GROUP).min(keys.len());
        for step in 0..groups + 2 {
            if step < groups {
                stages.find_homes(self, &keys[group(step)], &mut homes[step % 4]);
            }
            if let Some(number) = step.checked_sub(1).filter(|&number| number < groups) {
                let ids = &mut ids[group(number)];
                // SAFETY: the last step found these homes.
                unsafe { stages.guess(self, &homes[number % 4][..ids.len()], ids) };
            }
            if let Some(number) = step.checked_sub(2) {
                let (keys, ids) = (&keys[group(number)], &mut ids[group(number)]);
                // SAFETY: the last step guessed these ids.
                let wrong = unsafe { stages.wrong(self, keys, ids) };
                self.correct(cursor, wrong, keys, &homes[number % 4], ids)?;
            }
        }
        Ok(())
    }

    /// Looks the keys with a bit in `wrong` up one by one, and adds those that are new.
    #[inline(always)]
    fn correct(
        &self,
        cursor: &mut Cursor,
        wrong: u64,
        keys: &[E::Key],
        homes: &[Home],
        ids: &mut [Id],
    ) -> Result<(), Full> {
        let (homes, ids) = (&homes[..keys.len()], &mut ids[..keys.len()]);
        for at in set_bits(wrong).map(|at| at as usize) {
            ids[at] = self.intern_at(cursor, &keys[at], homes[at])?;
        }
        Ok(())
    }
}
