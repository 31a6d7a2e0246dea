//! All that has been computed under one rule, shared by a universe and its clones.
//!
//! Readers share the lock, and whatever adds to the store takes it alone. A caller's code runs under
//! the lock only as the sink of a write, where it may read again but is refused a change.

use super::hashlife::Hashlife;
use super::pool::Pool;
use super::statistics::Statistics;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::store::{Budget, Elastic, Store};
use parking_lot::{MappedRwLockReadGuard, Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{self, ThreadId};

pub(crate) struct Cache {
    rule: Rule,
    budget: Budget,
    /// No other cache in the process ever has this number.
    number: u64,
    kernel: OnceLock<Arc<Kernel>>,
    contents: RwLock<Contents>,
    /// The threads that are running a caller's code under the lock.
    lenders: Mutex<Vec<ThreadId>>,
}

/// What the lock guards.
pub(super) struct Contents {
    pub store: Store,
    pub hashlife: Hashlife,
    pub pool: Pool,
}

impl Cache {
    /// The store must be new, or hold only what a reader has built.
    pub fn new(store: Store, rule: Rule) -> Arc<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let cache = Arc::new(Self {
            rule,
            budget: store.budget().clone(),
            number: NEXT.fetch_add(1, Relaxed),
            kernel: OnceLock::new(),
            contents: RwLock::new(Contents {
                hashlife: Hashlife::new(&store),
                store,
                pool: Pool::default(),
            }),
            lenders: Mutex::default(),
        });
        cache.budget.add_elastic(Arc::downgrade(&cache) as Weak<dyn Elastic>);
        cache
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    pub(super) fn kernel(&self) -> Result<&Arc<Kernel>> {
        if let Some(kernel) = self.kernel.get() {
            return Ok(kernel);
        }
        let kernel = Kernel::new(&self.rule)?;
        Ok(self.kernel.get_or_init(|| Arc::new(kernel)))
    }

    /// The store, for a walk that runs none of the caller's code.
    pub fn read(&self) -> MappedRwLockReadGuard<'_, Store> {
        RwLockReadGuard::map(self.contents.read_recursive(), |contents| &contents.store)
    }

    /// The store, for a walk that runs the caller's code.
    pub fn lend(&self) -> Loan<'_> {
        let store = self.read();
        self.lenders.lock().push(thread::current().id());
        Loan { cache: self, store }
    }

    /// Waits for the cache's other users, unless this thread is one of them.
    pub(super) fn lock(&self) -> Result<RwLockWriteGuard<'_, Contents>> {
        if let Some(contents) = self.contents.try_write() {
            return Ok(contents);
        }
        if self.lenders.lock().contains(&thread::current().id()) {
            return Err(Error::invalid(
                "a universe cannot change while this thread is writing a clone of it",
            ));
        }
        Ok(self.contents.write())
    }

    /// Changes the store, for as long as no time passes in it.
    pub fn edit<T>(&self, work: impl FnOnce(&mut Store) -> Result<T>) -> Result<T> {
        work(&mut self.lock()?.store)
    }

    /// [`Self::edit`], unless the cache is in use.
    pub fn try_edit<T>(&self, work: impl FnOnce(&mut Store) -> T) -> Option<T> {
        self.contents.try_write().map(|mut contents| work(&mut contents.store))
    }

    /// Adds the cache's figures to those of one universe.
    pub fn statistics(&self, own: &Statistics) -> Statistics {
        let Contents { store, hashlife, .. } = &*self.contents.read_recursive();
        let (asked, computed) = hashlife.counts();
        Statistics {
            kernel: self.kernel().map_or("none", |kernel| kernel.name()),
            nodes: store.lens().nodes + store.lens().leaves,
            memory: store.bytes(),
            hit_rate: asked.saturating_sub(computed) as f64 / asked.max(1) as f64,
            collections: store.collections(),
            ..own.clone()
        }
    }
}

pub(crate) struct Loan<'a> {
    cache: &'a Cache,
    store: MappedRwLockReadGuard<'a, Store>,
}

impl Deref for Loan<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut lenders = self.cache.lenders.lock();
        if let Some(at) = lenders.iter().position(|&id| id == thread::current().id()) {
            lenders.swap_remove(at);
        }
    }
}

impl Elastic for Cache {
    fn give_back(&self) {
        if let Some(mut contents) = self.contents.try_write() {
            contents.hashlife.release();
            contents.store.shrink();
        }
    }
}
