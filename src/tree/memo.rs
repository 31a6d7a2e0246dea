//! What one walk over a tree remembers about the squares that it has seen.

use crate::geometry::Quad;
use crate::hash::HashMap;
use crate::store::{Full, Id, Store, prefetch};
use bytemuck::Zeroable;

/// A map is used while it holds fewer than one in this many of the store's nodes.
const SPARSE_DIVISOR: usize = 64;

/// A value of up to a word for some nodes, or for some leaves: a map while they are few, then an array.
///
/// The store keeps memory on standby for one memo, so a walk need not reserve any.
#[derive(Default)]
pub(crate) struct Memo<T> {
    few: HashMap<Id, T>,
    many: Vec<T>,
    /// A bit for each of `many` that has been written.
    known: Vec<u64>,
}

impl<T: Copy + Zeroable> Memo<T> {
    #[inline]
    pub fn get(&self, id: Id) -> Option<T> {
        if self.many.is_empty() {
            return self.few.get(&id).copied();
        }
        let at = id.position();
        (self.known.get(at / 64)? >> (at % 64) & 1 != 0).then(|| self.many[at])
    }

    /// `store` is the one that `id` is in.
    #[inline]
    pub fn insert(&mut self, store: &Store, id: Id, value: T) {
        let at = id.position();
        if at >= self.many.len() {
            let len = if id.is_leaf() { store.lens().leaves } else { store.lens().nodes };
            if self.many.is_empty() && self.few.len() < len / SPARSE_DIVISOR {
                self.few.insert(id, value);
                return;
            }
            self.cover(store, len);
        }
        self.many[at] = value;
        self.known[at / 64] |= 1 << (at % 64);
    }

    #[cold]
    fn cover(&mut self, store: &Store, len: usize) {
        if self.many.is_empty() {
            // Pages that the walk does not touch then cost nothing.
            self.many = bytemuck::zeroed_vec(len);
        }
        self.many.resize(len, T::zeroed());
        self.known.resize(len.div_ceil(64), 0);
        for (id, value) in std::mem::take(&mut self.few) {
            self.insert(store, id, value);
        }
    }

    #[inline]
    pub fn prefetch(&self, id: Id) {
        prefetch(&self.many, id.position());
    }

    pub fn bytes(&self) -> usize {
        self.few.allocation_size() + size_of_val(&*self.many) + size_of_val(&*self.known)
    }
}

impl Memo<Id> {
    /// Joins `children`, and remembers the node as what a transformation made of `id`.
    pub fn join_image(
        &mut self,
        store: &mut Store,
        id: Id,
        children: Quad<Id>,
    ) -> Result<Id, Full> {
        let image = store.join(children)?;
        self.insert(store, id, image);
        Ok(image)
    }
}
