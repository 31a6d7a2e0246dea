//! One memory limit, and one cache for each rule, for any number of universes.

use super::Universe;
use crate::engine::Evolution;
use crate::error::Result;
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Budget, Store, default_memory_limit};
use crate::tree::{Root, Tree};
use num_bigint::BigUint;
use parking_lot::{Mutex, MutexGuard};
use std::fmt;
use std::sync::Arc;

/// The caches of this many of the latest rules are kept even when no universe is in them.
const RECENT_RULES: usize = 8;

/// One cache for each rule and one memory limit for all, shared by any number of universes.
///
/// Universes in one cache reuse each other's results, are combined without copying and compared in
/// constant time, and take turns to run. All that is made from one of them stays in the workspace,
/// and [`Loader::workspace`](crate::Loader::workspace) reads into it. Clones are the same workspace.
///
/// ```
/// use farlife::{Loader, Rule, Workspace};
///
/// let workspace = Workspace::new();
/// workspace.set_memory_limit(64 << 20);
/// let read = Loader::new().workspace(&workspace).read("3o!".as_bytes())?;
/// let mut made = workspace.empty(&Rule::default())?;
/// made.set_states([(1, -1, 1), (1, 0, 1), (1, 1, 1)])?;
/// assert_eq!(read.advanced(1)?, made);
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Workspace {
    budget: Budget,
    /// An empty universe in each cache, the one that was used last at the end.
    hosts: Arc<Mutex<Vec<Universe>>>,
}

// No panic can leave the list half changed, and a `Loader`, which may hold one, is unwind safe.
impl std::panic::UnwindSafe for Workspace {}
impl std::panic::RefUnwindSafe for Workspace {}

impl Workspace {
    /// One with no universes, and the [default memory limit](default_memory_limit).
    pub fn new() -> Self {
        Self { budget: Budget::new(default_memory_limit()), hosts: Arc::default() }
    }

    /// The ceiling in bytes, for all its universes together.
    pub fn memory_limit(&self) -> usize {
        self.budget.limit()
    }

    /// Sets that ceiling, as [`Universe::set_memory_limit`] does on any of them.
    pub fn set_memory_limit(&self, bytes: usize) {
        self.budget.set_limit(bytes);
        if self.budget.reserved() > bytes {
            self.budget.reclaim();
        }
    }

    /// A universe with no cells, at generation 0.
    ///
    /// # Errors
    ///
    /// If the system has no memory for the cache of a new rule.
    pub fn empty(&self, rule: &Rule) -> Result<Universe> {
        self.host(rule, || self.new_host(rule))
    }

    /// The same pattern in this workspace. Its cells are copied, unless they are there already.
    ///
    /// # Errors
    ///
    /// If they do not fit under the memory limit.
    pub fn adopt(&self, universe: &Universe) -> Result<Universe> {
        let rule = universe.rule();
        let host = self.host(rule, || match universe.budget().is(&self.budget) {
            // A large pattern that has just been read need not be held twice.
            true => universe.empty_beside(),
            false => self.new_host(rule),
        })?;
        if Arc::ptr_eq(&host.cache, &universe.cache) {
            return Ok(universe.clone());
        }
        host.cache.try_edit(Store::count_value);
        Ok(Universe {
            evolution: Evolution::new(universe.root_beside(&host)?, universe.generation().clone()),
            settings: universe.settings,
            origin: universe.origin.clone(),
            ..host
        })
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.budget
    }

    fn new_host(&self, rule: &Rule) -> Result<Universe> {
        let store = Store::new(&self.budget, Layout::of(rule))?;
        Ok(Universe::assemble(store, Tree::EMPTY, rule.clone(), BigUint::ZERO))
    }

    /// The empty universe of `rule`, which comes from `make` if there is none yet.
    fn host(&self, rule: &Rule, make: impl FnOnce() -> Result<Universe>) -> Result<Universe> {
        let position =
            |hosts: &[Universe]| hosts.iter().rposition(|host| host.rule().is_spelt_like(rule));
        let mut hosts = self.hosts.lock();
        if position(&hosts).is_none() {
            // Making one may wait for a cache, whose user may be waiting for this list.
            let host = MutexGuard::unlocked(&mut hosts, make)?;
            let old = hosts.len().saturating_sub(RECENT_RULES);
            hosts.extract_if(..old, |host| Arc::strong_count(&host.cache) == 1).for_each(drop);
            if position(&hosts).is_none() {
                hosts.push(host);
            }
        }
        let at = position(&hosts).expect("it was found or added");
        hosts[at..].rotate_left(1);
        Ok(hosts[hosts.len() - 1].clone())
    }
}

impl Default for Workspace {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Workspace")
            .field("memory_limit", &self.memory_limit())
            .finish_non_exhaustive()
    }
}

impl Universe {
    /// A new universe with no cells, in the same cache.
    fn empty_beside(&self) -> Result<Self> {
        let root = self.cache.edit(|store| Ok(Root::new(store, Tree::EMPTY)))?;
        Ok(Self::in_cache(self.cache.clone(), Evolution::new(root, BigUint::ZERO)))
    }
}
