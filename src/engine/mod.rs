//! Evolution: the engines, and the choice among them.

mod choice;
mod control;
mod dense;
mod flat;
mod hashlife;
mod leap;
mod naive;
mod names;
mod pace;
mod period;
mod statistics;
mod survey;

pub(crate) use control::Watch;
pub use control::{Cancel, Control, Progress};
pub(crate) use leap::Lookout;
pub(crate) use naive::Naive;
pub use names::Engine;
pub(crate) use period::{Cycle, PeriodSearch, Scope};
pub use statistics::Statistics;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::{Merge, Root, Tree};
use choice::Course;
use hashlife::Hashlife;
use num_bigint::BigUint;
use std::time::Duration;

/// StreamLife's layers are merged into a state to fall back on no more often than this.
const MERGE_EVERY: Duration = Duration::from_secs(2);

/// A pattern at one generation. Cloning it is cheap, and the clone evolves on its own.
#[derive(Clone, Debug)]
pub(crate) struct State {
    /// The pattern is their union. There are two only in the middle of a run of StreamLife.
    layers: Vec<Root>,
    pub generation: BigUint,
    course: Course,
}

impl State {
    pub fn new(root: Root, generation: BigUint) -> Self {
        Self { layers: vec![root], generation, course: Course::default() }
    }

    pub fn root(&self) -> &Root {
        assert_eq!(self.layers.len(), 1, "a run ends by merging its layers");
        &self.layers[0]
    }

    pub fn tree(&self) -> Tree {
        self.root().tree()
    }

    fn set(&mut self, root: Root, generation: BigUint) {
        (self.layers, self.generation) = (vec![root], generation);
    }

    fn bounding_box(&self, store: &Store) -> Option<Rect> {
        self.layers
            .iter()
            .filter_map(|root| root.tree().bounding_box(store))
            .reduce(|a, b| a.union(&b))
    }
}

/// Advances any number of states under one rule, with one cache.
pub(crate) struct Evolver {
    pub store: Store,
    pub rule: Rule,
    pub engine: Engine,
    threads: usize,
    kernel: Kernel,
    hashlife: Hashlife,
    pool: Option<rayon::ThreadPool>,
    statistics: Statistics,
}

impl Evolver {
    /// The store must hold no results of another rule.
    pub fn new(store: Store, rule: Rule, engine: Engine, threads: usize) -> Self {
        let (kernel, hashlife, statistics) = (
            Kernel::new(&rule).expect("FARLIFE_KERNEL names a form"),
            Hashlife::default(),
            Statistics::default(),
        );
        Self { store, rule, engine, threads, kernel, hashlife, pool: None, statistics }
    }

    pub fn set_threads(&mut self, threads: usize) {
        (self.threads, self.pool) = (threads, None);
    }

    pub fn statistics(&self) -> Statistics {
        let (asked, computed) = self.hashlife.counts();
        Statistics {
            nodes: self.store.lens().iter().sum(),
            memory: self.store.bytes(),
            hit_rate: asked.saturating_sub(computed) as f64 / asked.max(1) as f64,
            collections: self.store.collections(),
            ..self.statistics.clone()
        }
    }

    /// Whether the next generation uses the second table of a rule that alternates.
    pub fn is_odd(&self, generation: &BigUint) -> bool {
        self.rule.alternates() && generation.bit(0)
    }

    /// Steps `state` to the generation `target`. After an error it is valid, at a generation on the way.
    pub fn advance(
        &mut self,
        state: &mut State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        self.run(state, target, None, watch)
    }

    /// [`Self::advance`], leaping if there is a `lookout` and the engine allows.
    pub fn run(
        &mut self,
        state: &mut State,
        target: &BigUint,
        mut lookout: Option<&mut Lookout>,
        watch: &mut Watch,
    ) -> Result<()> {
        if self.engine == Engine::Streamlife && !self.supports_streamlife() {
            let message = format!(
                "streamlife runs only B3/S23 on the unbounded plane, not {}; use auto",
                self.rule
            );
            return Err(Error::unsupported(message));
        }
        let may_leap = self.engine == Engine::Auto
            || self.engine == Engine::Dense && self.rule.grid().is_some();
        // Kept in case there is no room to merge the layers at the end.
        let mut merged = None;
        let outcome = self.run_layered(
            state,
            target,
            lookout.as_deref_mut().filter(|_| may_leap),
            &mut merged,
            watch,
        );
        if state.layers.len() > 1 && !self.store.is_indexed() && self.store.is_large() {
            // A stop came while the index was being made, and must not wait for it.
            self.store.keep_only_pinned();
        }
        let flattened = self.flatten(state);
        if flattened.is_err() {
            *state = merged.expect("a state with two layers had one before");
            lookout.map(Lookout::release);
        }
        flattened.and(outcome)
    }

    fn run_layered(
        &mut self,
        state: &mut State,
        target: &BigUint,
        mut lookout: Option<&mut Lookout>,
        merged: &mut Option<State>,
        watch: &mut Watch,
    ) -> Result<()> {
        while state.generation < *target {
            let is_old = |merged: &State| {
                state.course.spent > merged.course.spent.mul_f64(1.2) + MERGE_EVERY
            };
            if state.layers.len() == 1 || merged.as_ref().is_some_and(is_old) {
                let mut copy = state.clone();
                self.flatten(&mut copy)?;
                *merged = Some(copy);
            }
            if !watch.aside {
                watch.reached(&state.generation);
            }
            watch.poll(self.store.bytes(), |_| {})?;
            if state.layers.iter().all(|root| root.tree().is_empty()) {
                state.generation.clone_from(target);
                break;
            }
            if let Some(lookout) = &mut lookout {
                lookout.consider(self, state, target, watch)?;
            }
            if state.generation < *target {
                match self.stretch(state, target, watch) {
                    // The earlier generations that the lookout holds may be what does not fit.
                    Err(error)
                        if error.kind() == ErrorKind::Memory
                            && lookout.take().is_some_and(Lookout::release) => {}
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    fn supports_streamlife(&self) -> bool {
        self.kernel.is_life() && self.rule.grid().is_none()
    }

    /// Gives `state` the second layer that StreamLife needs.
    fn split(&mut self, state: &mut State) {
        state.layers.resize_with(2, || Root::new(&mut self.store, Tree::EMPTY));
    }

    fn flatten(&mut self, state: &mut State) -> Result<()> {
        if let [first, second] = &state.layers[..] {
            state.layers = vec![Root::make(&mut self.store, |store| {
                first.tree().merged(store, Merge::Union, second.tree())
            })?];
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Universe;

    #[test]
    fn running_out_of_node_ids_is_an_error_that_leaves_the_pattern_whole() {
        let [mut short, mut ample] = [Engine::Hashlife, Engine::Naive].map(|engine| {
            let mut universe = Universe::parse("x = 4, y = 3, rule = B2/S\n2obo$o$b3o!").unwrap();
            universe.set_engine(engine);
            universe
        });
        short.evolver.store.set_max_entries(1024);
        let error = short.advance(1_000_000).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Memory && error.to_string().contains("node ids"),
            "{error}"
        );
        ample.advance(short.generation().clone()).unwrap();
        assert_eq!(short.digest(), ample.digest());
    }
}
