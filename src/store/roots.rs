//! Ids that outlive a collection.

use super::id::{Epoch, Id};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// Keeps a square alive until the last clone is dropped, and follows it when it is renumbered.
#[derive(Clone, Debug)]
pub(crate) struct Handle(Arc<Slot>);

#[derive(Debug)]
struct Slot {
    id: AtomicU32,
    epoch: AtomicU64,
}

impl Handle {
    pub fn id(&self) -> Id {
        Id(self.0.id.load(Relaxed))
    }

    /// The present epoch of the store that gave it out.
    pub fn epoch(&self) -> Epoch {
        Epoch(self.0.epoch.load(Relaxed))
    }

    pub(super) fn renumber(&self, id: Id, epoch: Epoch) {
        self.0.id.store(id.0, Relaxed);
        self.0.epoch.store(epoch.0, Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Roots(Vec<Weak<Slot>>);

impl Roots {
    pub fn add(&mut self, id: Id, epoch: Epoch) -> Handle {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|root| root.strong_count() > 0);
            self.0.reserve(self.0.len().max(16));
        }
        let handle = Handle(Arc::new(Slot { id: id.0.into(), epoch: epoch.0.into() }));
        self.0.push(Arc::downgrade(&handle.0));
        handle
    }

    pub fn live(&self) -> Vec<Handle> {
        self.0.iter().filter_map(Weak::upgrade).map(Handle).collect()
    }
}
