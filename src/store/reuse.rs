//! Which old nodes have been asked for their results since the last collection.
//!
//! Nearly every node is used again just after it is made, and most never again after that. One that
//! is still in use when it is old is likely to stay so, and is what a collection should keep.

use super::id::Id;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A bit for each node. It is empty, and costs no time, until a collection is in sight.
#[derive(Default)]
pub(super) struct Reuse(Vec<AtomicU64>);

impl Reuse {
    pub fn is_on(&self) -> bool {
        !self.0.is_empty()
    }

    /// Without the memory, it goes on noting only what it did.
    pub fn cover(&mut self, nodes: usize) {
        let words = nodes.div_ceil(64);
        if self.0.try_reserve_exact(words.saturating_sub(self.0.len())).is_ok() {
            self.0.resize_with(words, AtomicU64::default);
        }
    }

    pub fn clear(&mut self) {
        self.0.fill_with(AtomicU64::default);
    }

    /// Notes those of `ids` that are below the position `young`.
    #[inline]
    pub fn note(&self, ids: &[Id], young: usize) {
        let young = young.min(64 * self.0.len());
        for id in ids {
            let position = if id.position() < young { id.position() } else { 0 };
            let (word, bit) = (&self.0[position / 64], 1 << (position % 64));
            let bits = word.load(Relaxed);
            // A race can lose a bit, which costs only a result.
            if bits & bit == 0 {
                word.store(bits | bit, Relaxed);
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|word| word.load(Relaxed))
    }
}
