//! What one walk over a tree remembers about the nodes it has seen.

use crate::geometry::Quad;
use crate::hash::HashMap;
use crate::store::{Full, Id, Store, prefetch};

/// A word for some of a store's nodes, with 0 for "none": a map while they are few, then an array.
#[derive(Default)]
pub(crate) struct Memo {
    few: HashMap<Id, u64>,
    many: Vec<u64>,
    collections: u64,
}

impl Memo {
    /// Forgets everything if ids have changed since the last call.
    pub fn refresh(&mut self, store: &Store) {
        if self.collections != store.collections() {
            *self = Self { collections: store.collections(), ..Self::default() };
        }
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<u64> {
        if self.many.is_empty() {
            return self.few.get(&id).copied();
        }
        self.many.get(id.position()).copied().filter(|&value| value != 0)
    }

    #[inline]
    pub fn insert(&mut self, store: &Store, id: Id, value: u64) {
        let nodes = store.lens()[0];
        if self.many.is_empty() {
            if self.few.len() < nodes / 64 {
                self.few.insert(id, value);
                return;
            }
            // The ids may be those of another store.
            self.many =
                vec![0; self.few.keys().map(|id| id.position() + 1).fold(nodes, usize::max)];
            std::mem::take(&mut self.few)
                .into_iter()
                .for_each(|(id, value)| self.many[id.position()] = value);
        }
        if id.position() >= self.many.len() {
            self.many.resize(nodes.max(id.position() + 1), 0);
        }
        self.many[id.position()] = value;
    }

    #[inline]
    pub fn prefetch(&self, id: Id) {
        prefetch(&self.many, id.position());
    }

    /// What a transformation made of `id`.
    pub fn image(&self, id: Id) -> Option<Id> {
        self.get(id).map(|value| Id::from_bits(!value as u32))
    }

    /// Joins `children`, and remembers the node as the image of `id`.
    pub fn join_image(
        &mut self,
        store: &mut Store,
        id: Id,
        children: Quad<Id>,
    ) -> Result<Id, Full> {
        let image = store.join(children)?;
        self.insert(store, id, !u64::from(image.to_bits()));
        Ok(image)
    }
}
