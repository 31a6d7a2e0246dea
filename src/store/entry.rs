//! Ids, and what they name.

use crate::geometry::Quad;
use crate::leaf::Leaf;
use bytemuck::{Pod, Zeroable};
use std::sync::atomic::{AtomicU32, Ordering};

/// A leaf, a node or a job. Equal squares have equal ids, until a collection renumbers them.
///
/// Leaves have the top bit set, so the children of a node imply its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    /// The empty square of every level.
    pub const EMPTY: Self = Self(0);
    /// A result that nobody has asked for.
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// A result that some thread has undertaken to compute.
    pub const PENDING: Self = Self(u32::MAX - 1);
    /// In place of a fourth child, marks a [`job`].
    const JOB: Self = Self(u32::MAX - 2);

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

    pub fn to_bits(self) -> u32 {
        self.0
    }

    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// The key of a question about one or two squares, such as "after 2^k generations".
///
/// A job is interned like a node, and its answer goes in the node's result. So answers for every
/// step size are kept side by side, under the one ceiling and the one collector.
/// A job on nothing but empty squares is the empty node, whose result is empty.
#[inline(always)]
pub(crate) fn job(first: Id, second: Id, question: u32) -> Quad<Id> {
    let any = u32::from(first.0 | second.0 != 0).wrapping_neg();
    [first, second, Id(question & any), Id(Id::JOB.0 & any)]
}

#[derive(Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    pub children: Quad<Id>,
    /// For a square of level k, its centre 2^(k-2) generations later.
    result: AtomicU32,
}

impl Node {
    #[inline(always)]
    pub fn result(&self) -> Id {
        Id(self.result.load(Ordering::Acquire))
    }

    #[inline(always)]
    pub fn set_result(&self, result: Id) {
        self.result.store(result.0, Ordering::Release);
    }

    /// Undertakes to compute the result; false if it is known or undertaken already.
    #[inline(always)]
    pub fn claim(&self) -> bool {
        self.replace_result(Id::UNKNOWN, Id::PENDING)
    }

    /// Withdraws a claim that was not met.
    pub fn release(&self) {
        self.replace_result(Id::PENDING, Id::UNKNOWN);
    }

    #[inline(always)]
    fn replace_result(&self, old: Id, new: Id) -> bool {
        self.result.compare_exchange(old.0, new.0, Ordering::Relaxed, Ordering::Relaxed).is_ok()
    }

    /// How many of `children` are ids.
    #[inline(always)]
    pub(super) fn arity(&self) -> usize {
        if self.children[3] == Id::JOB { 2 } else { 4 }
    }
}

/// What a table holds. The zeroed entry is the empty square, and also marks an unused position.
pub(super) trait Entry: Zeroable + Send + Sync {
    type Key: Copy;
    /// Set in the ids of this kind.
    const KIND: u32;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u32;
    fn same(a: &Self::Key, b: &Self::Key) -> bool;
    fn is_blank(key: &Self::Key) -> bool;
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Digits of pi.
const SALT: [u64; 4] =
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d0, 0x082e_fa98_ec4e_6c89];

#[inline(always)]
fn finish(mixed: u64) -> u32 {
    (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Entry for Node {
    type Key = Quad<Id>;
    const KIND: u32 = 0;

    #[inline(always)]
    fn new(key: &Quad<Id>) -> Self {
        Self { children: *key, result: AtomicU32::new(Id::UNKNOWN.0) }
    }

    #[inline(always)]
    fn key(&self) -> &Quad<Id> {
        &self.children
    }

    #[inline(always)]
    fn hash(key: &Quad<Id>) -> u32 {
        let [north, south]: [u64; 2] = bytemuck::cast(*key);
        finish(fold(north ^ SALT[0], south ^ SALT[1]))
    }

    #[inline(always)]
    fn same(a: &Quad<Id>, b: &Quad<Id>) -> bool {
        bytemuck::cast::<_, u128>(*a) == bytemuck::cast::<_, u128>(*b)
    }

    #[inline(always)]
    fn is_blank(key: &Quad<Id>) -> bool {
        bytemuck::cast::<_, u128>(*key) == 0
    }
}

impl Entry for Leaf {
    type Key = Self;
    const KIND: u32 = Id::LEAF_BIT;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(key: &Self) -> u32 {
        let [a, b, c, d] = *key.words();
        finish(fold(a ^ SALT[0], b ^ SALT[1]) ^ fold(c ^ SALT[2], d ^ SALT[3]))
    }

    #[inline(always)]
    fn same(a: &Self, b: &Self) -> bool {
        a.zip(b, |a, b| a ^ b).is_empty()
    }

    #[inline(always)]
    fn is_blank(key: &Self) -> bool {
        key.is_empty()
    }
}
