//! The public type: cells, a rule and a generation.

mod bulk;
mod cells;
mod checkpoint;
mod combine;
mod compare;
mod copies;
mod files;
mod hashed_soup;
mod make;
mod metafy;
mod moves;
mod sharing;
mod soup;
mod symmetry;
#[cfg(test)]
mod tests;
mod when;
mod workspace;

pub use checkpoint::Checkpoint;
pub use combine::Combination;
pub use compare::Comparison;
pub use files::Loader;
pub use hashed_soup::SoupSymmetry;
pub use make::builtin_patterns;
pub use sharing::Snapshot;
pub(crate) use symmetry::SYMMETRIES;
pub use symmetry::Symmetry;
pub use workspace::Workspace;

use crate::count::is_within_limit;
use crate::engine::{Cache, Control, Engine, Evolution, Leap, Run, Settings, State, Statistics};
use crate::error::{Error, Result};
use crate::format::{Notes, lacks};
use crate::rule::Rule;
use crate::store::{Budget, Elastic, Full, Store};
use crate::tree::{Density, Root, Tree};
use num_bigint::{BigInt, BigUint};
use std::fmt;
use std::sync::Arc;

/// A pattern that can be advanced, with all that has been learnt about its future.
///
/// Positions are Golly's: x grows rightward and y downward. After any error the universe is
/// valid, and [`generation`](Self::generation) says where it is.
///
/// Under a B0 rule the empty background may come alive. "Live" then means unlike the background, as
/// in Golly.
///
/// A clone takes constant time, and evolves on its own. Clones share one cache and one memory
/// limit, so each reuses what the others have computed, and they take turns to run.
/// [`detach`](Self::detach) gives one a cache of its own, and a [`Workspace`] lets unrelated
/// universes share one.
///
/// ```
/// use farlife::{Rule, Universe};
///
/// let mut glider = Universe::from_cells(Rule::default(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// glider.advance(4_000_000)?;
/// assert!(glider.get(1_000_001, 1_000_000));
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    cache: Arc<Cache>,
    evolution: Evolution,
    leap: Leap,
    settings: Settings,
    statistics: Statistics,
    density: Density,
    origin: Arc<Origin>,
}

/// What came with the cells from a file.
#[derive(Clone, Default)]
struct Origin {
    notes: Notes,
    warnings: Vec<String>,
    format: Option<&'static str>,
}

impl Universe {
    fn assemble(mut store: Store, tree: Tree, rule: Rule, generation: BigUint) -> Self {
        let evolution = Evolution::new(Root::new(&mut store, tree), generation);
        Self::in_cache(Cache::new(store, rule), evolution)
    }

    fn in_cache(cache: Arc<Cache>, evolution: Evolution) -> Self {
        Self {
            cache,
            evolution,
            leap: Leap::default(),
            settings: Settings::default(),
            statistics: Statistics::default(),
            density: Density::default(),
            origin: Arc::default(),
        }
    }

    /// Shows the cells as a tree, to work that runs none of the caller's code.
    fn read<T>(&self, work: impl FnOnce(&Store, Tree) -> T) -> T {
        self.evolution.cells.read(|| self.cache.read(), work)
    }

    /// [`Self::read`], with the live shares that earlier pictures have found.
    pub(crate) fn read_with_density<T>(
        &mut self,
        work: impl FnOnce(&Store, Tree, &mut Density) -> T,
    ) -> T {
        self.evolution.cells.read(
            || self.cache.read(),
            |store, tree| {
                let outcome = work(store, tree, &mut self.density);
                self.density.keep_if_room(store, self.cache.budget());
                outcome
            },
        )
    }

    /// Lets `ask` evolve copies of the pattern. The cells and generation stay as they are.
    pub(crate) fn examine<T>(
        &mut self,
        control: &mut Control,
        ask: impl FnOnce(&mut Run, State) -> Result<T>,
    ) -> Result<T> {
        let mut run = Run::new(&self.cache, self.settings, &mut self.statistics, control)?;
        run.show_only(&self.evolution.generation);
        let state = run.state_of(&mut self.evolution)?;
        ask(&mut run, state)
    }

    /// A universe in the same cache and at the same generation, with the cells that `make` builds
    /// from these. Fails if they are off the grid.
    fn derive(
        &self,
        control: &mut Control,
        make: impl FnOnce(&mut Run, Root) -> Result<Root>,
    ) -> Result<Self> {
        self.cache.try_edit(Store::count_value);
        let mut derived = self.clone();
        let root = derived.examine(control, |run, state| make(run, state.root))?;
        derived.evolution = Evolution::new(root, self.generation().clone());
        derived.leap = Leap::default();
        derived.check_cells_on_grid().map(|()| derived)
    }

    /// Whether the rule's background blinks, and is alive in this generation.
    fn has_live_background(&self) -> bool {
        self.rule().alternates() && self.generation().bit(0)
    }

    pub(crate) fn budget(&self) -> &Budget {
        self.cache.budget()
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        self.cache.rule()
    }

    /// Runs the same cells under another rule from now on, in a new cache under the same memory limit.
    ///
    /// # Errors
    ///
    /// If a cell has a state that the rule lacks, or lies off its grid. Nothing has changed then.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let highest = self.read(|store, tree| tree.states(store)).pop();
        if let Some(state) = highest.filter(|&state| usize::from(state) >= rule.states()) {
            return Err(lacks(&rule, state.into()));
        }
        let copy = self.copy_under(rule, self.budget())?;
        copy.check_cells_on_grid()?;
        *self = Self { origin: self.origin.clone(), ..copy };
        Ok(())
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> &BigUint {
        &self.evolution.generation
    }

    /// Gives the same cells another generation. Under a rule whose background blinks, it is alive in
    /// the odd ones.
    ///
    /// # Errors
    ///
    /// For a generation that is negative or past 10^1000.
    pub fn set_generation(&mut self, generation: impl Into<BigInt>) -> Result<()> {
        let generation = generation.into().to_biguint().filter(is_within_limit);
        let generation =
            generation.ok_or_else(|| Error::invalid("a generation is from 0 to 10^1000"))?;
        let root = self.cache.edit(|store| self.evolution.cells.pack(store))?;
        (self.evolution, self.leap) = (Evolution::new(root, generation), Leap::default());
        Ok(())
    }

    /// Moves on by any number of generations, reusing what earlier calls found.
    ///
    /// Fails for a negative count, past generation 10^1000, if the pattern outgrows the memory limit,
    /// or if a fixed [`Engine`] cannot run it.
    pub fn advance(&mut self, generations: impl Into<BigInt>) -> Result<()> {
        self.advance_with(generations, &mut Control::new())
    }

    /// [`advance`](Self::advance) with limits and progress reports.
    ///
    /// A stop leaves the universe at the last whole generation that it reached, or at an earlier one
    /// if that does not fit in memory.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigInt>,
        control: &mut Control,
    ) -> Result<()> {
        let steps = generations
            .into()
            .to_biguint()
            .ok_or_else(|| Error::invalid("the count of generations is negative"))?;
        let target = steps + &self.evolution.generation;
        if !is_within_limit(&target) {
            return Err(Error::limit("the run would pass the limit of generation 10^1000"));
        }
        let mut run = Run::new(&self.cache, self.settings, &mut self.statistics, control)?;
        self.leap.advance(&mut run, &mut self.evolution, &target)
    }

    /// Chooses the engine for later steps. The default is [`Engine::Auto`].
    pub fn set_engine(&mut self, engine: Engine) {
        self.settings.engine = engine;
    }

    /// Sets how many threads a step may use. The default is the number of cores, and more do not help.
    pub fn set_threads(&mut self, threads: usize) {
        self.settings.set_threads(threads);
    }

    /// Sets the memory ceiling in bytes, for this universe and its clones together.
    ///
    /// The default is [`default_memory_limit`](crate::default_memory_limit).
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.budget().set_limit(bytes);
        self.cache.try_edit(Store::keep_to_budget);
    }

    /// The engine that was chosen.
    pub fn engine(&self) -> Engine {
        self.settings.engine
    }

    /// How many threads a step may use.
    pub fn threads(&self) -> usize {
        self.settings.threads()
    }

    /// The memory ceiling in bytes.
    pub fn memory_limit(&self) -> usize {
        self.budget().limit()
    }

    /// Gives back the memory of all that this universe and its clones have learnt, unless one of
    /// them is in use. Their cells stay.
    pub fn clear_cache(&self) {
        self.cache.give_back();
    }

    /// Counts `bytes` of the caller's own against the memory ceiling, until the result is dropped.
    ///
    /// The cache gives up results to make room. Fails if that is not enough.
    pub fn reserve_memory(&self, bytes: usize) -> Result<impl Send + Sync + use<>> {
        self.budget().reserve(bytes).map_err(|Full| self.budget().refusal("the result"))
    }

    /// What the engines have done so far.
    pub fn statistics(&self) -> Statistics {
        self.cache.statistics(&self.statistics)
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Universe")
            .field("rule", self.rule())
            .field("generation", self.generation())
            .finish_non_exhaustive()
    }
}
