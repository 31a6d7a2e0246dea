//! Which old nodes have lately been asked for their results.
//!
//! Nearly every node is used again just after it is made, and most never again after that. One that
//! is still in use when it is old is likely to stay so, and is what a collection should keep.

use super::id::Id;
use super::marks::Marks;
use crate::bits::set_bits;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A bit for each node. It is empty, and costs no time, until a collection is in sight.
#[derive(Default)]
pub(super) struct Reuse {
    /// Since the last collection, and between that and the one before.
    now: Vec<AtomicU64>,
    earlier: Vec<u64>,
}

impl Reuse {
    pub fn is_on(&self) -> bool {
        !self.now.is_empty()
    }

    /// Without the memory, it goes on noting only what it did.
    pub fn cover(&mut self, nodes: usize) {
        let words = nodes.div_ceil(64);
        if self.now.try_reserve_exact(words.saturating_sub(self.now.len())).is_ok() {
            self.now.resize_with(words, AtomicU64::default);
        }
    }

    /// Notes those of `ids` that are below the position `young`.
    #[inline]
    pub fn note(&self, ids: &[Id], young: usize) {
        let (words, young) = (&*self.now, young.min(64 * self.now.len()));
        for id in ids {
            let position = if id.position() < young { id.position() } else { 0 };
            let (word, bit) = (&words[position / 64], 1 << (position % 64));
            let bits = word.load(Relaxed);
            // A race can lose a bit, which costs only a result.
            if bits & bit == 0 {
                word.store(bits | bit, Relaxed);
            }
        }
    }

    pub fn add_to(&self, marks: &mut Marks) {
        marks.add_words(self.now.iter().map(|word| word.load(Relaxed)));
        marks.add_words(self.earlier.iter().copied());
    }

    /// Starts the next period, in which the nodes are numbered by their ranks among `survivors`.
    pub fn age(&mut self, survivors: &Marks) {
        self.earlier = vec![0; if self.is_on() { survivors.count().div_ceil(64) } else { 0 }];
        for (at, (used, kept)) in self.now.iter_mut().zip(survivors.words()).enumerate() {
            for bit in set_bits(std::mem::take(used.get_mut()) & kept) {
                let position = survivors.rank(at * 64 + bit as usize) as usize;
                self.earlier[position / 64] |= 1 << (position % 64);
            }
        }
    }
}
