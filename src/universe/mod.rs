//! The public type: cells, a rule and a generation.

mod compare;
mod files;
mod make;

pub use compare::{Comparison, Symmetry};
pub use files::Loader;
pub use make::builtin_patterns;

use crate::count::is_within_limit;
use crate::engine::{Control, Engine, Evolver, Lookout, State, Statistics, Watch};
use crate::error::{Error, Result};
use crate::format::Notes;
use crate::geometry::{Point, Rect};
use crate::rule::Rule;
use crate::store::{Full, Store};
use crate::tree::{Density, Merge, Root, Tree, check_level};
use num_bigint::{BigInt, BigUint};
use std::{fmt, num::NonZero};

/// More threads than this only wait for each other.
const MAX_THREADS: usize = 64;

/// A pattern that can be advanced, with all that has been learnt about its future.
///
/// Positions are Golly's: x grows rightward and y downward. After any error the universe is
/// valid, and [`generation`](Self::generation) says where it is.
///
/// Under a B0 rule the empty background may come alive. "Live" then means unlike the background, as
/// in Golly.
///
/// ```
/// use farlife::{Rule, Universe};
///
/// let mut glider = Universe::from_cells(Rule::default(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// glider.advance(4_000_000)?;
/// assert!(glider.get(1_000_001, 1_000_000));
/// # Ok::<(), farlife::Error>(())
/// ```
pub struct Universe {
    pub(crate) evolver: Evolver,
    pub(crate) state: State,
    pub(crate) density: Density,
    lookout: Lookout,
    notes: Notes,
    warnings: Vec<String>,
    source_format: Option<&'static str>,
}

/// A universe's cells and generation, to [`restore`](Universe::restore) later.
///
/// Taking one copies nothing, but its cells count against the memory limit until it is dropped.
#[derive(Clone, Debug)]
pub struct Snapshot(State);

impl Snapshot {
    /// The generation at which it was taken.
    pub fn generation(&self) -> &BigUint {
        &self.0.generation
    }
}

impl Universe {
    fn assemble(mut store: Store, tree: Tree, rule: Rule, generation: BigUint) -> Self {
        let state = State::new(Root::new(&mut store, tree), generation);
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        let evolver = Evolver::new(store, rule, Engine::Auto, threads);
        Self {
            evolver,
            state,
            density: Density::default(),
            lookout: Lookout::default(),
            notes: Notes::default(),
            warnings: Vec::new(),
            source_format: None,
        }
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.evolver.rule
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> &BigUint {
        &self.state.generation
    }

    /// Counts the live cells, in time that follows the tree's size, not the population.
    pub fn population(&self) -> BigUint {
        self.state.tree().population(&self.evolver.store)
    }

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.state.tree().bounding_box(&self.evolver.store)
    }

    /// A hash of the live cells and their positions, the same in every release and on every
    /// platform. It guards against accidents, not forgery.
    pub fn digest(&self) -> u64 {
        self.state.tree().digest(&self.evolver.store)
    }

    /// Whether a cell is alive.
    pub fn get(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        self.state.tree().get(&self.evolver.store, &Point::new(x, y))
    }

    /// Makes a cell alive or dead. Fails for a cell outside a bounded grid.
    ///
    /// For many cells, [`from_cells`](Self::from_cells) is much faster.
    pub fn set(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, alive: bool) -> Result<()> {
        let cell = Rect::new(x, y, 1, 1).expect("it has an area");
        self.check_on_grid(&cell)?;
        check_level(Tree::level_around(&cell))?;
        self.edit(|store, tree| {
            let single = Tree::from_cells(store, [(0, 0)], &cell.corner())?;
            tree.merged(store, if alive { Merge::Union } else { Merge::Difference }, single)
        })
    }

    /// Clears every cell outside `rect`.
    pub fn crop(&mut self, rect: &Rect) -> Result<()> {
        self.edit(|store, tree| tree.cropped(store, rect))
    }

    /// The live cells in `rect`, in no particular order.
    ///
    /// ```
    /// use farlife::{Rect, Universe};
    ///
    /// let gun = Universe::builtin("gosper-gun")?;
    /// assert_eq!(gun.cells_in(&Rect::new(0, 0, 2, 9).unwrap()).count(), 4);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn cells_in(&self, rect: &Rect) -> impl Iterator<Item = (BigInt, BigInt)> + use<'_> {
        self.state.tree().cells_in(&self.evolver.store, rect.clone())
    }

    fn check_on_grid(&self, rect: &Rect) -> Result<()> {
        match self.rule().grid() {
            Some(grid) if !grid.covers(rect) => {
                Err(Error::invalid(format!("a cell lies outside the grid :{grid}")))
            }
            _ => Ok(()),
        }
    }

    fn edit(&mut self, change: impl Fn(&mut Store, Tree) -> Result<Tree, Full>) -> Result<()> {
        self.lookout = Lookout::default();
        let root = Root::make(&mut self.evolver.store, |store| change(store, self.state.tree()))?;
        self.state = State::new(root, self.state.generation.clone());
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
        let target = steps + &self.state.generation;
        if !is_within_limit(&target) {
            return Err(Error::limit("the run would pass the limit of generation 10^1000"));
        }
        self.evolver.run(
            &mut self.state,
            &target,
            Some(&mut self.lookout),
            &mut Watch::new(control),
        )
    }

    /// Remembers the present cells and generation.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.state.clone())
    }

    /// Goes back, or forward, to a snapshot. Fails for one of another universe.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if !snapshot.0.root().is_in(&self.evolver.store) {
            return Err(Error::invalid("the snapshot was taken of another universe"));
        }
        (self.state, self.lookout) = (snapshot.0.clone(), Lookout::default());
        Ok(())
    }

    /// Chooses the engine for later steps. The default is [`Engine::Auto`].
    pub fn set_engine(&mut self, engine: Engine) {
        self.evolver.engine = engine;
    }

    /// Sets how many threads a step may use. The default is the number of cores, and more do not help.
    pub fn set_threads(&mut self, threads: usize) {
        self.evolver.set_threads(threads.clamp(1, MAX_THREADS));
    }

    /// Sets the memory ceiling in bytes. The default is [`default_memory_limit`](crate::default_memory_limit).
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.evolver.store.set_limit(bytes);
    }

    /// What the engines have done so far.
    pub fn statistics(&self) -> Statistics {
        self.evolver.statistics()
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
