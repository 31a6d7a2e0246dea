//! Ids that outlive a collection.

use super::Id;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

/// Keeps a square alive until the last clone is dropped, and follows it when it is renumbered.
#[derive(Clone, Debug)]
pub(crate) struct Pin(Arc<AtomicU32>);

impl Pin {
    pub fn id(&self) -> Id {
        Id(self.0.load(Ordering::Relaxed))
    }

    pub(super) fn renumber(&self, id: Id) {
        self.0.store(id.0, Ordering::Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Roots(Vec<Weak<AtomicU32>>);

impl Roots {
    pub fn pin(&mut self, id: Id) -> Pin {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|root| root.strong_count() > 0);
            self.0.reserve(self.0.len().max(16));
        }
        let pin = Pin(Arc::new(AtomicU32::new(id.0)));
        self.0.push(Arc::downgrade(&pin.0));
        pin
    }

    pub fn holds(&self, pin: &Pin) -> bool {
        self.0.iter().any(|root| root.as_ptr() == Arc::as_ptr(&pin.0))
    }

    pub fn live(&self) -> Vec<Pin> {
        self.0.iter().filter_map(Weak::upgrade).map(Pin).collect()
    }
}
