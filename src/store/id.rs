//! Ids, and how long they are valid.

use bytemuck::{Pod, Zeroable};
use std::sync::atomic::{AtomicU64, Ordering};

/// A leaf, a node or a job. Equal squares have equal ids, throughout one [`Epoch`] of one store.
///
/// Leaves have the top bit set, so the children of a node imply its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    /// The empty square of every level, in every store and epoch.
    pub const EMPTY: Self = Self(0);
    /// A result that nobody has asked for.
    pub(super) const UNKNOWN: Self = Self(u32::MAX);
    /// A result that some thread has undertaken to compute.
    pub(super) const PENDING: Self = Self(u32::MAX - 1);
    /// In place of a fourth child, marks a job.
    pub(super) const JOB: Self = Self(u32::MAX - 2);

    pub(super) const LEAF_BIT: u32 = 1 << 31;
    /// Each table holds fewer entries than this, which leaves the marks above free.
    pub(super) const POSITIONS: usize = (1 << 31) - 4;

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        self < Self::PENDING
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    /// The place in its own table.
    #[inline(always)]
    pub fn position(self) -> usize {
        (self.0 & !Self::LEAF_BIT) as usize
    }
}

/// The time between two renumberings of one store's ids. No two epochs in a process are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Epoch(pub(super) u64);

impl Epoch {
    /// The default, which no store has.
    pub const NONE: Self = Self(0);

    pub(super) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Something remembered by id from one use of a store to the next.
#[derive(Default)]
pub(crate) struct PerEpoch<T> {
    value: T,
    epoch: Epoch,
}

impl<T: Default> PerEpoch<T> {
    /// The value, or a new one if its ids are those of another epoch.
    #[inline]
    pub fn of(&mut self, epoch: Epoch) -> &mut T {
        if self.epoch != epoch {
            *self = Self { value: T::default(), epoch };
        }
        &mut self.value
    }
}
