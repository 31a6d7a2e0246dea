//! Copies of the cells from one store to another. Those for a question's own use count against a
//! universe's memory limit, and no clone can disturb them.

use super::Universe;
use crate::engine::{Control, Engine, Watch};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Budget, Store};
use crate::tree::{Copying, Root, Tree};
use std::time::Instant;

impl Universe {
    /// The cells as a tree of `store`.
    pub(crate) fn copy_into(&self, store: &mut Store) -> Result<Root> {
        let budget = store.budget().clone();
        let mut attempt =
            || Root::make(store, |store| self.read(|source, tree| tree.copied(source, store)));
        // A cache cannot give up its results while it is being read.
        attempt().or_else(|error| if budget.reclaim() { attempt() } else { Err(error) })
    }

    /// [`Self::copy_into`], as part of a call under `control` that began at `started`.
    pub(crate) fn copy_into_with(
        &self,
        store: &mut Store,
        control: &mut Control,
        started: Instant,
    ) -> Result<Root> {
        let copy = control.after(started.elapsed(), |control| {
            let (mut watch, mut copying) = (Watch::new(control), Copying::default());
            loop {
                match self.read(|source, tree| copying.go_on(tree, source, store)) {
                    Ok(None) => {}
                    outcome => return Ok::<_, Error>(outcome.ok().flatten()),
                }
                if watch.is_report_due() {
                    watch.report(store.bytes(), |progress| {
                        progress.generation.clone_from(self.generation())
                    });
                }
                watch.check()?;
            }
        })?;
        // If the store is full, a plain copy makes room in it.
        copy.map_or_else(|| self.copy_into(store), Ok)
    }

    /// Whoever holds two caches at once takes them in this order, so that no two threads can wait
    /// for each other.
    pub(super) fn locks_before(&self, other: &Self) -> bool {
        self.cache.number() < other.cache.number()
    }

    /// The cells as a root of the cache of `host`. They are copied only if they are not there yet.
    pub(super) fn root_beside(&self, host: &Self) -> Result<Root> {
        let cache = &host.cache;
        if self.cache.number() == cache.number() {
            return cache.edit(|store| self.evolution.cells.to_root(store));
        }
        if host.locks_before(self) {
            return cache.edit(|store| self.copy_into(store));
        }
        let attempt = || {
            self.read(|source, tree| {
                cache.edit(|store| Root::make(store, |store| tree.copied(source, store)))
            })
        };
        attempt().or_else(|error| if host.budget().reclaim() { attempt() } else { Err(error) })
    }

    /// The same cells and generation under `rule`, which must have their states, in a new cache.
    pub(crate) fn copy_under(&self, rule: Rule, budget: &Budget) -> Result<Self> {
        self.copy_under_with(rule, budget, &mut Control::new(), Instant::now())
    }

    /// [`Self::copy_under`], as part of a call under `control` that began at `started`.
    pub(crate) fn copy_under_with(
        &self,
        rule: Rule,
        budget: &Budget,
        control: &mut Control,
        started: Instant,
    ) -> Result<Self> {
        let mut store = Store::new(budget, Layout::of(&rule))?;
        let tree = self.copy_into_with(&mut store, control, started)?.tree();
        let mut copy = Self::assemble(store, tree, rule, self.generation().clone());
        copy.settings = self.settings;
        if copy.settings.engine == Engine::Streamlife {
            copy.set_engine(Engine::Auto);
        }
        Ok(copy)
    }

    /// A universe with no cells, at the same generation, under `rule`.
    pub(crate) fn empty_under(&self, rule: Rule) -> Result<Self> {
        let store = Store::new(self.budget(), Layout::of(&rule))?;
        Ok(Self::assemble(store, Tree::EMPTY, rule, self.generation().clone()))
    }

    /// Takes the cells of `root`, which is in `source`. After an error nothing has changed.
    pub(crate) fn take_cells(&mut self, source: &Store, root: &Root) -> Result<()> {
        self.edit(|store, _| root.tree().copied(source, store))
    }
}
