//! Snapshots, which stay in a universe's cache, and leaving that cache.

use super::Universe;
use crate::engine::{Cells, Evolution, Leap};
use crate::error::{Error, Result};
use crate::store::{Budget, Full, Store};
use num_bigint::BigUint;
use std::fmt;

/// A universe's cells and generation, to [`restore`](Universe::restore) later.
///
/// It shares the universe's tree, and its cells count against the memory limit until it is dropped.
#[derive(Clone)]
pub struct Snapshot {
    evolution: Evolution,
    /// The number of the cache that its cells are in.
    cache: u64,
}

impl Snapshot {
    /// The generation at which it was taken.
    pub fn generation(&self) -> &BigUint {
        &self.evolution.generation
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Snapshot").field("generation", self.generation()).finish_non_exhaustive()
    }
}

impl Universe {
    /// Remembers the present cells and generation.
    pub fn snapshot(&self) -> Snapshot {
        let mut evolution = self.evolution.clone();
        if matches!(evolution.cells, Cells::Tiles(_)) {
            // Trees share their squares, so many snapshots take far less as trees. Tiles will do if there is no room.
            self.cache.try_edit(|store| evolution.cells.pack(store));
        }
        Snapshot { evolution, cache: self.cache.number() }
    }

    /// Goes back, or forward, to a snapshot of this universe or of a clone. Fails for one of another universe.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.cache != self.cache.number() {
            return Err(Error::invalid("the snapshot was taken of another universe"));
        }
        (self.evolution, self.leap) = (snapshot.evolution.clone(), Leap::default());
        Ok(())
    }

    /// Copies the cells into a cache of their own, so that they can run on another thread at the
    /// same time as the universe's clones.
    ///
    /// The new cache starts with no results, and has a memory limit of its own, of the same size.
    /// Earlier snapshots can no longer be restored. After an error nothing has changed.
    ///
    /// ```
    /// let mut gun = farlife::Universe::builtin("gosper-gun")?;
    /// let mut other = gun.clone();
    /// other.detach()?;
    /// let thread = std::thread::spawn(move || other.advance(3000).map(|()| other.population()));
    /// gun.advance(3000)?;
    /// assert_eq!(thread.join().unwrap()?, gun.population());
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn detach(&mut self) -> Result<()> {
        let budget = Budget::new(self.budget().limit());
        let (store, tree) = self.read(|source, tree| {
            let mut store = Store::new(&budget, source.layout())?;
            let copy = tree.copied(source, &mut store).map_err(|Full| store.exhausted())?;
            Ok::<_, Error>((store, copy))
        })?;
        let Self { cache, evolution, .. } =
            Self::assemble(store, tree, self.rule().clone(), self.generation().clone());
        (self.cache, self.evolution, self.leap) = (cache, evolution, self.leap.clone());
        self.density = Default::default();
        Ok(())
    }
}
