//! The lock-free protocol of the index, apart from its memory so that `loom` can check it.

use std::sync::atomic::{AtomicU64, Ordering};

/// A word of the index: 0, or 32 bits of hash above an entry's position. It is written once.
pub(super) trait Slot {
    fn read(&self) -> u64;
    /// Publishes `word` and all that was written before it, or returns the word that came first.
    fn fill(&self, word: u64) -> Result<u64, u64>;
}

macro_rules! slot_for {
    ($atomic:ty) => {
        impl Slot for $atomic {
            #[inline(always)]
            fn read(&self) -> u64 {
                self.load(Ordering::Acquire)
            }

            #[inline(always)]
            fn fill(&self, word: u64) -> Result<u64, u64> {
                self.compare_exchange(0, word, Ordering::Release, Ordering::Acquire)
            }
        }
    };
}

slot_for!(AtomicU64);

/// The entries, as seen by one thread that wants one key.
pub(super) trait Search {
    type Error;
    fn matches(&self, position: u32) -> bool;
    /// Writes the key at a position that no other thread knows.
    fn draft(&mut self) -> Result<u32, Self::Error>;
    /// The draft was published, or another thread took the slot first.
    fn settle(&mut self, published: bool);
}

/// Where probing starts. It rises with the hash, so that resizing is one sequential pass,
/// and is never the last slot, so that the next one can be read unchecked.
#[inline(always)]
pub(super) fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * (slots as u64 - 1)) >> 32) as usize
}

/// The position of the key, which is added if it is new. A search that finds it writes nothing.
#[inline(always)]
pub(super) fn find_or_insert<S: Search>(
    slots: &[impl Slot],
    hash: u32,
    search: &mut S,
) -> Result<u32, S::Error> {
    let mut at = home(hash, slots.len());
    loop {
        let mut word = slots[at].read();
        if word == 0 {
            let position = search.draft()?;
            let filled = slots[at].fill(u64::from(hash) << 32 | u64::from(position));
            search.settle(filled.is_ok());
            match filled {
                Ok(_) => return Ok(position),
                Err(first) => word = first,
            }
        }
        if (word >> 32) as u32 == hash && search.matches(word as u32) {
            return Ok(word as u32);
        }
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use loom::{cell::UnsafeCell, sync::Arc, thread};

    slot_for!(loom::sync::atomic::AtomicU64);

    /// Loom fails the test if an entry is read without its write having been published.
    struct Model {
        slots: [loom::sync::atomic::AtomicU64; 4],
        entries: [UnsafeCell<u8>; 7],
    }

    struct Seeker<'a> {
        model: &'a Model,
        key: u8,
        next: u32,
    }

    impl Seeker<'_> {
        fn write(&self, key: u8) {
            // SAFETY: loom checks that the access is exclusive.
            self.model.entries[self.next as usize].with_mut(|entry| unsafe { *entry = key });
        }
    }

    impl Search for Seeker<'_> {
        type Error = ();

        fn matches(&self, position: u32) -> bool {
            // SAFETY: loom checks that no write races with this.
            self.model.entries[position as usize].with(|entry| unsafe { *entry }) == self.key
        }

        fn draft(&mut self) -> Result<u32, ()> {
            self.write(self.key);
            Ok(self.next)
        }

        fn settle(&mut self, published: bool) {
            if published { self.next += 1 } else { self.write(0) }
        }
    }

    #[test]
    fn racing_threads_agree_on_one_position_for_each_key() {
        let mut checker = loom::model::Builder::new();
        checker.preemption_bound = Some(3);
        checker.check(|| {
            let model = Arc::new(Model { slots: Default::default(), entries: Default::default() });
            let threads = [(1, &[1, 2][..]), (3, &[2, 1]), (5, &[1])].map(|(next, keys)| {
                let model = Arc::clone(&model);
                thread::spawn(move || {
                    let mut seeker = Seeker { model: &model, key: 0, next };
                    let mut positions = [0; 3];
                    for &key in keys {
                        seeker.key = key;
                        // The same hash for every key is the hardest case.
                        positions[usize::from(key)] =
                            find_or_insert(&model.slots, 7, &mut seeker).unwrap();
                    }
                    positions
                })
            });
            let [first, second, third] = threads.map(|thread| thread.join().unwrap());
            assert_eq!((first, first[1]), (second, third[1]));
            assert_ne!(first[1], first[2]);
        });
    }
}
