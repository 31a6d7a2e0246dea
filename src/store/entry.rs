//! What the two tables hold.
//!
//! Every word of an entry is atomic. So an id that is stale, or is another store's, may give wrong
//! cells or a panic, but can never race with a thread that is filling its position.

use super::id::Id;
use super::region::prefetch_whole;
use crate::geometry::{Quad, SE};
use crate::leaf::Leaf;
use bytemuck::{Pod, Zeroable};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// An entry that starts with its key. The zeroed one is the empty square, or an unused position.
///
/// # Safety
///
/// The entry's first bytes must be those of its key, and only `write` and `&mut self` change them.
pub(super) unsafe trait Entry: Zeroable + Send + Sync {
    type Key: Pod;
    /// Set in the ids of this kind.
    const KIND: u32;

    fn write(&self, key: &Self::Key);
    fn key(&self) -> Self::Key;
    fn hash(key: &Self::Key) -> u64;
    fn same(a: &Self::Key, b: &Self::Key) -> bool;

    /// Starts loading the entries that a key names.
    #[inline(always)]
    fn prefetch_parts(_: &Self::Key, _: &[Self]) {}

    #[inline(always)]
    fn is_blank(key: &Self::Key) -> bool {
        Self::same(key, &Zeroable::zeroed())
    }
}

#[derive(Zeroable)]
#[repr(C)]
pub(crate) struct Node {
    children: Quad<AtomicU32>,
    /// For a square, its centre as far ahead as it can see. For a job, the answer.
    result: AtomicU32,
}

impl Node {
    #[inline(always)]
    pub fn children(&self) -> Quad<Id> {
        let [nw, ne, sw, se] = &self.children;
        [Id(nw.load(Relaxed)), Id(ne.load(Relaxed)), Id(sw.load(Relaxed)), Id(se.load(Relaxed))]
    }

    #[inline(always)]
    pub fn child(&self, quadrant: usize) -> Id {
        Id(self.children[quadrant].load(Relaxed))
    }

    #[inline(always)]
    pub fn result(&self) -> Id {
        Id(self.result.load(Acquire))
    }

    #[inline(always)]
    pub fn set_result(&self, result: Id) {
        self.result.store(result.0, Release);
    }

    /// Undertakes to compute the result; false if it is known or undertaken already.
    #[inline(always)]
    pub(super) fn claim(&self) -> bool {
        self.replace_result(Id::UNKNOWN, Id::PENDING)
    }

    /// Withdraws a claim, unless it was met.
    pub(super) fn release(&self) {
        self.replace_result(Id::PENDING, Id::UNKNOWN);
    }

    #[inline(always)]
    fn replace_result(&self, old: Id, new: Id) -> bool {
        self.result() == old && self.result.compare_exchange(old.0, new.0, Relaxed, Relaxed).is_ok()
    }

    /// How many of the children are ids: a job has two.
    #[inline(always)]
    pub(super) fn arity(&self) -> usize {
        if self.child(SE) == Id::JOB { 2 } else { 4 }
    }

    #[inline(always)]
    pub(super) fn set_child(&mut self, quadrant: usize, child: Id) {
        *self.children[quadrant].get_mut() = child.0;
    }
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Digits of pi.
const SALT: [u64; 4] =
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d0, 0x082e_fa98_ec4e_6c89];

/// The first 32 bits of the fractions of the square roots of 3, 7, 11 and 19.
pub(super) const NODE_SALT: Quad<u32> = [0xbb67_ae85, 0xa54f_f53a, 0x510e_527f, 0x5be0_cd19];

// SAFETY: the struct is `repr(C)` with the children first, and only `write` stores to them through `&self`.
unsafe impl Entry for Node {
    type Key = Quad<Id>;
    const KIND: u32 = 0;

    #[inline(always)]
    fn write(&self, key: &Quad<Id>) {
        for (child, id) in self.children.iter().zip(key) {
            child.store(id.0, Relaxed);
        }
        self.result.store(Id::UNKNOWN.0, Relaxed);
    }

    #[inline(always)]
    fn key(&self) -> Quad<Id> {
        self.children()
    }

    #[inline(always)]
    fn prefetch_parts(key: &Quad<Id>, nodes: &[Self]) {
        // A leaf or a job's question is no position here, and a fetch from far outside would be slow.
        key.iter().for_each(|child| prefetch_whole(nodes, (child.0 as usize).min(nodes.len() - 1)));
    }

    #[inline(always)]
    fn hash(key: &Quad<Id>) -> u64 {
        // Vectors have no wider product than this.
        let salted = |at: usize| u64::from(key[at].0 ^ NODE_SALT[at]);
        (salted(0) * salted(1)).wrapping_add(salted(2) * salted(3))
    }

    #[inline(always)]
    fn same(a: &Quad<Id>, b: &Quad<Id>) -> bool {
        bytemuck::cast::<_, u128>(*a) == bytemuck::cast::<_, u128>(*b)
    }
}

#[derive(Zeroable)]
#[repr(C, align(32))]
pub(super) struct StoredLeaf([AtomicU64; 4]);

// SAFETY: the words are the key, and only `write` changes them.
unsafe impl Entry for StoredLeaf {
    type Key = Leaf;
    const KIND: u32 = Id::LEAF_BIT;

    #[inline(always)]
    fn write(&self, key: &Leaf) {
        for (stored, word) in self.0.iter().zip(bytemuck::cast::<_, [u64; 4]>(*key)) {
            stored.store(word, Relaxed);
        }
    }

    #[inline(always)]
    fn key(&self) -> Leaf {
        let [a, b, c, d] = &self.0;
        bytemuck::cast([a.load(Relaxed), b.load(Relaxed), c.load(Relaxed), d.load(Relaxed)])
    }

    #[inline(always)]
    fn hash(key: &Leaf) -> u64 {
        let [a, b, c, d]: [u64; 4] = bytemuck::cast(*key);
        let mixed =
            folded_product(a ^ SALT[0], b ^ SALT[1]) ^ folded_product(c ^ SALT[2], d ^ SALT[3]);
        folded_product(mixed, SALT[0])
    }

    #[inline(always)]
    fn same(a: &Leaf, b: &Leaf) -> bool {
        let (a, b): (&[u64; 4], &[u64; 4]) = (bytemuck::cast_ref(a), bytemuck::cast_ref(b));
        a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b)) == 0
    }
}
