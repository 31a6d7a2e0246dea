//! The index's lock-free protocol, apart from its memory so that `loom` can check it.
//!
//! A bucket is one cache line: twelve positions, each with a byte of its key's hash as a tag. Slots
//! fill in order and never change. A thread takes a slot by swapping its tag in, and then writes
//! the entry and publishes its position. A full bucket overflows into the next.

use super::region::prefetch_byte;
use bytemuck::{Pod, Zeroable};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

pub(super) const SLOTS: usize = 12;

/// Where the search for a key starts, and the tag that it has there.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Home {
    /// The tag, in each byte.
    tags: u32,
    /// The bucket's place in words of eight bytes, which is the largest scale that an address can have.
    word: u32,
}

const WORDS_PER_BUCKET: u32 = 8;

impl Home {
    #[inline(always)]
    pub fn new(hash: u64, buckets: usize) -> Self {
        let high = (hash >> 32) as u32;
        let word = (u64::from(hash as u32 ^ high) * u64::from(Self::words(buckets))) >> 32;
        Self::at(word as u32 / WORDS_PER_BUCKET, (high as u8).max(1))
    }

    /// The size of an index. The limit on ids keeps it within the type.
    #[inline(always)]
    pub fn words(buckets: usize) -> u32 {
        buckets as u32 * WORDS_PER_BUCKET
    }

    #[inline(always)]
    fn at(bucket: u32, tag: u8) -> Self {
        Self { word: bucket * WORDS_PER_BUCKET, tags: u32::from(tag) * 0x0101_0101 }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn tags(self) -> u32 {
        self.tags
    }

    #[inline(always)]
    fn bucket(self) -> usize {
        (self.word / WORDS_PER_BUCKET) as usize
    }

    #[inline(always)]
    pub fn prefetch(self, buckets: &[Bucket]) {
        prefetch_byte(buckets.as_ptr().cast::<u64>().wrapping_add(self.word as usize).cast());
    }

    /// # Safety
    ///
    /// The home must have been made for this many buckets.
    #[inline(always)]
    pub unsafe fn bucket_in(self, buckets: &[Bucket]) -> &Bucket {
        const { assert!(size_of::<Bucket>() == size_of::<[u64; WORDS_PER_BUCKET as usize]>()) };
        // SAFETY: the word is the first of one of the buckets.
        unsafe { &*buckets.as_ptr().cast::<u64>().add(self.word as usize).cast() }
    }
}

/// The tags of a bucket at one moment, from the lowest byte on. A free slot has 0.
#[derive(Clone, Copy)]
pub(super) struct Tags {
    first_eight: u64,
    last_four: u32,
}

impl Tags {
    /// A bit for each slot whose tag is the byte that fills `tags`. Higher bits mean nothing.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[inline(always)]
    fn equal_to(self, tags: u32) -> u32 {
        use std::arch::x86_64::{
            _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set_epi64x, _mm_set1_epi32,
        };
        // SAFETY: the target has SSE2.
        unsafe {
            let all = _mm_set_epi64x(self.last_four.into(), self.first_eight as i64);
            _mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi32(tags as i32))) as u32
        }
    }

    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    #[inline(always)]
    fn equal_to(self, tags: u32) -> u32 {
        self.equal_by_words(tags)
    }

    #[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
    #[inline(always)]
    fn equal_by_words(self, tags: u32) -> u32 {
        const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
        let equal = |word: u64| {
            let difference = word ^ (u64::from(tags) * 0x1_0000_0001);
            let top_bits = !(((difference & LOW_SEVEN) + LOW_SEVEN) | difference | LOW_SEVEN);
            // The product gathers the top bit of each byte into the highest byte.
            (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32
        };
        equal(self.first_eight) | equal(self.last_four.into()) << 8
    }

    /// The first slot with this tag, or [`SLOTS`].
    #[inline(always)]
    fn find(self, tags: u32) -> usize {
        (self.equal_to(tags) | 1 << SLOTS).trailing_zeros() as usize
    }
}

pub(super) trait Slots {
    fn tags(&self) -> Tags;
    /// Gives `slot` a tag, unless the bucket has changed since it had `tags`.
    fn take(&self, tags: Tags, slot: usize, tag: u8) -> bool;
    /// 0 until it is published, and always for the slot [`SLOTS`].
    fn position(&self, slot: usize) -> u32;
    fn publish(&self, slot: usize, position: u32);
    fn wait();

    /// The position of the first entry with this key's tag, or 0. It is usually the key's own.
    #[inline(always)]
    fn guess(&self, home: Home) -> u32 {
        self.position(self.tags().find(home.tags))
    }
}

macro_rules! bucket {
    ($(#[$attribute:meta])* $name:ident, $u64:ty, $u32:ty, $wait:path) => {
        $(#[$attribute])*
        #[repr(C, align(64))]
        pub(super) struct $name {
            first_eight: $u64,
            last_four: $u32,
            positions: [$u32; SLOTS + 1],
        }

        impl Slots for $name {
            #[inline(always)]
            fn tags(&self) -> Tags {
                let first_eight = self.first_eight.load(Relaxed);
                Tags { first_eight, last_four: self.last_four.load(Relaxed) }
            }

            #[inline(always)]
            fn take(&self, Tags { first_eight, last_four }: Tags, slot: usize, tag: u8) -> bool {
                if slot < 8 {
                    let tagged = first_eight | u64::from(tag) << (8 * slot);
                    self.first_eight.compare_exchange(first_eight, tagged, Relaxed, Relaxed).is_ok()
                } else {
                    let tagged = last_four | u32::from(tag) << (8 * (slot - 8));
                    self.last_four.compare_exchange(last_four, tagged, Relaxed, Relaxed).is_ok()
                }
            }

            #[inline(always)]
            fn position(&self, slot: usize) -> u32 {
                self.positions[slot].load(Acquire)
            }

            #[inline(always)]
            fn publish(&self, slot: usize, position: u32) {
                self.positions[slot].store(position, Release);
            }

            #[cold]
            fn wait() {
                $wait();
            }
        }
    };
}

bucket!(
    #[derive(Zeroable)]
    Bucket,
    AtomicU64,
    AtomicU32,
    std::thread::yield_now
);

/// The entries, as seen by one thread that wants one key.
pub(super) trait Search {
    type Error;
    fn matches(&self, position: u32) -> bool;
    /// Makes sure that the next `add` has a position.
    fn prepare(&mut self) -> Result<(), Self::Error>;
    /// Writes the key at a position that no other thread knows. Others wait meanwhile, so it must not fail.
    fn add(&mut self) -> u32;
}

/// The position of the key, which is added if it is new. A search that finds it writes nothing.
#[inline(always)]
pub(super) fn find_or_insert<B: Slots, S: Search>(
    buckets: &[B],
    home: Home,
    search: &mut S,
) -> Result<u32, S::Error> {
    let mut at = home.bucket();
    loop {
        let (bucket, tags) = (&buckets[at], buckets[at].tags());
        let (mut candidates, free) = (tags.equal_to(home.tags) & ((1 << SLOTS) - 1), tags.find(0));
        while candidates != 0 {
            let slot = candidates.trailing_zeros() as usize;
            match bucket.position(slot) {
                0 => B::wait(),
                position if search.matches(position) => return Ok(position),
                _ => candidates &= candidates - 1,
            }
        }
        if free == SLOTS {
            at = if at + 1 == buckets.len() { 0 } else { at + 1 };
            continue;
        }
        search.prepare()?;
        if bucket.take(tags, free, home.tags as u8) {
            let position = search.add();
            bucket.publish(free, position);
            return Ok(position);
        }
    }
}

/// Adds the position of a key that is known not to be there yet.
#[inline(always)]
pub(super) fn insert_distinct(buckets: &[Bucket], home: Home, position: u32) {
    let mut at = home.bucket();
    loop {
        let tags = buckets[at].tags();
        let free = tags.find(0);
        if free == SLOTS {
            at = if at + 1 == buckets.len() { 0 } else { at + 1 };
        } else if buckets[at].take(tags, free, home.tags as u8) {
            return buckets[at].publish(free, position);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use loom::sync::{Arc, atomic};
    use loom::{cell::UnsafeCell, thread};

    bucket!(
        #[derive(Default)]
        ModelBucket,
        atomic::AtomicU64,
        atomic::AtomicU32,
        thread::yield_now
    );

    /// Loom fails the test if an entry is read without its write having been published.
    #[derive(Default)]
    struct Model {
        buckets: [ModelBucket; 2],
        entries: [UnsafeCell<u8>; 20],
    }

    struct Seeker<'a> {
        model: &'a Model,
        key: u8,
        next: u32,
    }

    impl Search for Seeker<'_> {
        type Error = ();

        fn matches(&self, position: u32) -> bool {
            // SAFETY: loom checks that no write races with this.
            self.model.entries[position as usize].with(|entry| unsafe { *entry }) == self.key
        }

        fn prepare(&mut self) -> Result<(), ()> {
            Ok(())
        }

        fn add(&mut self) -> u32 {
            // SAFETY: loom checks that the access is exclusive.
            self.model.entries[self.next as usize].with_mut(|entry| unsafe { *entry = self.key });
            self.next += 1;
            self.next - 1
        }
    }

    #[test]
    fn words_find_the_slots_that_have_a_tag() {
        let bytes: [u8; SLOTS] = [1, 0x80, 0x81, 1, 0, 0xff, 0x7f, 2, 0x80, 0, 1, 0xfe];
        let (first, last) = bytes.split_at(8);
        let first_eight = u64::from_le_bytes(first.try_into().unwrap());
        let tags = Tags { first_eight, last_four: u32::from_le_bytes(last.try_into().unwrap()) };
        for tag in 0..=u8::MAX {
            let wanted =
                bytes.iter().rev().fold(0, |slots, &byte| slots << 1 | u32::from(byte == tag));
            for found in
                [Tags::equal_to, Tags::equal_by_words].map(|find| find(tags, Home::at(0, tag).tags))
            {
                assert_eq!(found % (1 << SLOTS), wanted, "{tag}");
            }
        }
    }

    /// The keys race for an empty bucket, for the last slot of the first word of tags, and for the
    /// last slot of all. The same tag for both is the hardest case.
    #[test]
    fn racing_threads_agree_on_one_position_for_each_key() {
        for taken in [0, 7, 11] {
            let mut checker = loom::model::Builder::new();
            checker.preemption_bound = Some(3);
            checker.check(move || {
                let model = Arc::new(Model::default());
                let mut filler = Seeker { model: &model, key: 0, next: 5 };
                for tag in (100..).step_by(2).take(taken) {
                    filler.key = tag;
                    find_or_insert(&model.buckets, Home::at(1, tag), &mut filler).unwrap();
                }
                let threads = [(1, [1, 2]), (3, [2, 1])].map(|(next, keys)| {
                    let model = Arc::clone(&model);
                    thread::spawn(move || {
                        let (mut seeker, mut positions) =
                            (Seeker { model: &model, key: 0, next }, [0; 3]);
                        for key in keys {
                            seeker.key = key;
                            let home = Home::at(1, 7);
                            positions[usize::from(key)] =
                                find_or_insert(&model.buckets, home, &mut seeker).unwrap();
                        }
                        positions
                    })
                });
                let [first, second] = threads.map(|thread| thread.join().unwrap());
                assert_eq!(first, second);
                assert_ne!(first[1], first[2]);
            });
        }
    }
}
