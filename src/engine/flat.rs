//! Carries out the planner's runs of the engines that unpack the tree into 64-bit coordinates.

use super::cache::Contents;
use super::dense::{Alarm, Dense};
use super::naive::{Naive, Stepper};
use super::naive_states::NaiveStates;
use super::names::Engine;
use super::planner::{DensePlan, Outcome};
use super::run::Run;
use super::state::{Cells, Evolution};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::kernel::Pass;
use crate::store::{Full, Reservation, Store};
use crate::tree::{Root, Tree};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long the dense engine runs between polls.
const SHORTEST_SLICE: Duration = Duration::from_micros(200);
const LONGEST_SLICE: Duration = Duration::from_millis(20);

/// With fewer passes over tiles of Life than this to do, waking other threads costs more than they save.
const PARALLEL_WORK: u64 = 1024;

/// With fewer of them awake than this, waiting for the end of each pass costs more than they save.
const PARALLEL_TILES: usize = 96;

const DENSE_COPY: &str = "the dense engine's copy of the pattern";
const NAIVE_COPY: &str = "the naive engine's set of cells";

/// The generations of a dense run.
struct Odometer {
    remaining: BigUint,
    done: u64,
    /// Whether the generation is odd under a rule that alternates.
    odd: bool,
    alternates: bool,
    longest_pass: u8,
    cell_updates: u64,
}

impl Odometer {
    /// The uneven generations come first, which leaves a count that Hashlife takes in few steps.
    fn next_pass(&self) -> Pass {
        let low_word = self.remaining.iter_u32_digits().next().unwrap_or(0);
        let uneven = (low_word % u32::from(self.longest_pass)) as u8;
        Pass { generations: if uneven == 0 { self.longest_pass } else { uneven }, odd: self.odd }
    }

    /// Whether what remains is a multiple of a power of two that is not small beside what is done.
    fn is_round(&self) -> bool {
        self.remaining
            .trailing_zeros()
            .is_none_or(|zeros| zeros >= (self.done / 4).max(1).ilog2().into())
    }

    /// Runs until `end`, or if `is_ending`, until a round count of generations remains.
    fn run(
        &mut self,
        dense: &mut Dense,
        store: &mut Store,
        is_parallel: bool,
        (end, alarm): (Instant, Alarm),
        is_ending: bool,
    ) -> Result<(), Full> {
        while !self.remaining.is_zero() {
            let mut pass = self.next_pass();
            if dense.is_asleep(pass) {
                self.remaining %= 2 * pass.generations;
                pass = self.next_pass();
            }
            if !self.remaining.is_zero() && dense.prepare(store, pass)? {
                let Some(cell_updates) = dense.advance(pass, is_parallel, alarm) else { break };
                self.cell_updates += cell_updates;
                self.remaining -= pass.generations;
                self.done += u64::from(pass.generations);
                self.odd ^= self.alternates && pass.generations % 2 == 1;
            }
            if self.remaining.is_zero() || is_ending && self.is_round() || Instant::now() >= end {
                break;
            }
        }
        Ok(())
    }
}

impl Run<'_> {
    /// The point that a flat engine counts cells from.
    fn anchor(&self, root: &Root, engine: Engine) -> Result<Point> {
        match self.bounding_box(root) {
            Some(bounds) if !bounds.is_flat() => Err(Error::limit(format!(
                "the {engine} engine holds patterns up to 2^62 cells across"
            ))),
            bounds => Ok(bounds.map(|bounds| bounds.anchor()).unwrap_or_default()),
        }
    }

    pub(super) fn run_naive(
        &mut self,
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<Outcome> {
        let root = evolution.cells.pack(&mut self.contents.store)?;
        let (anchor, mut reservation) = (self.anchor(&root, Engine::Naive)?, self.reservation());
        let population = self.population(&root).to_usize().unwrap_or(usize::MAX);
        self.reserve(&mut reservation, Naive::bytes_for(population), NAIVE_COPY)?;
        if self.kernel.is_two_state() {
            let naive = Naive::new(self.rule(), self.cells(&root, &anchor));
            return self.step_naively(naive, (&anchor, reservation), evolution, target);
        }
        let naive =
            NaiveStates::new(self.rule(), root.tree().flat_states(&self.contents.store, &anchor));
        self.step_naively(naive, (&anchor, reservation), evolution, target)
    }

    fn step_naively(
        &mut self,
        mut naive: impl Stepper,
        (anchor, mut reservation): (&Point, Reservation),
        evolution: &mut Evolution,
        target: &BigUint,
    ) -> Result<Outcome> {
        let (mut generation, mut outcome) = (evolution.generation.clone(), Ok(()));
        while generation < *target && outcome.is_ok() {
            outcome = naive.step(generation.bit(0), &mut |bytes| {
                self.poll_with(bytes, |progress| progress.generation.clone_from(&generation))?;
                self.reserve(&mut reservation, bytes, NAIVE_COPY)
            });
            if naive.has_ended() {
                generation.clone_from(target);
            } else if outcome.is_ok() {
                generation += 1u8;
            }
        }
        if generation != evolution.generation {
            reservation.force(naive.release());
            let pack = |store: &mut Store| Tree::from_states(store, naive.states(), anchor);
            evolution.cells = Cells::Tree(Root::make(&mut self.contents.store, pack)?);
            evolution.generation = generation;
        }
        outcome.map(|()| Outcome::Naive)
    }

    pub(super) fn run_dense(
        &mut self,
        evolution: &mut Evolution,
        target: &BigUint,
        plan: DensePlan,
    ) -> Result<Outcome> {
        let outcome = self.tiles(&mut evolution.cells, plan.max_tiles).and_then(|dense| {
            let outcome = self.run_passes(dense, &mut evolution.generation, target, plan);
            dense.summarise();
            outcome
        });
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
            // A tree leaves more room to count and save in. The tiles stay if it does not fit beside them.
            let _ = evolution.cells.pack(&mut self.contents.store);
        }
        match outcome {
            Err(error)
                if plan.is_optional
                    && matches!(error.kind(), ErrorKind::Memory | ErrorKind::Limit) =>
            {
                Ok(Outcome::DenseRefused)
            }
            outcome => outcome,
        }
    }

    /// Turns `cells` into tiles that no clone shares.
    fn tiles<'c>(&mut self, cells: &'c mut Cells, max_tiles: usize) -> Result<&'c mut Dense> {
        let made = match cells {
            Cells::Tiles(tiles) if Arc::strong_count(tiles) == 1 => None,
            Cells::Tiles(tiles) => Some(
                tiles
                    .try_clone(&mut self.contents.store)
                    .map_err(|Full| self.refusal(DENSE_COPY))?,
            ),
            Cells::Tree(root) | Cells::Layers(root, _) => Some(self.unpack(root, max_tiles)?),
        };
        if let Some(dense) = made {
            *cells = Cells::Tiles(Arc::new(dense));
        }
        let Cells::Tiles(tiles) = cells else { unreachable!("the cells were just unpacked") };
        Ok(Arc::get_mut(tiles).expect("no clone shares them"))
    }

    fn unpack(&mut self, root: &Root, max_tiles: usize) -> Result<Dense> {
        let (anchor, rule) = (self.anchor(root, Engine::Dense)?, self.rule());
        let (store, stop) = (&mut self.contents.store, &mut || self.watch.check().is_err());
        let mut unpack = |store: &Store| {
            Dense::unpack(self.kernel, rule, (store, root.tree()), &anchor, max_tiles, stop)
        };
        let mut unpacked = unpack(store);
        // The store's results are given up only if they can be what took the room.
        if unpacked.is_err() && store.is_most_of_budget() {
            store.shrink();
            unpacked = unpack(store);
        }
        match unpacked {
            Ok(Some(dense)) => Ok(dense),
            Ok(None) | Err(Full) => self.check().and(Err(self.refusal(DENSE_COPY))),
        }
    }

    fn run_passes(
        &mut self,
        dense: &mut Dense,
        generation: &mut BigUint,
        target: &BigUint,
        plan: DensePlan,
    ) -> Result<Outcome> {
        let (rule, shape) = (self.rule(), self.kernel.tile_shape());
        let turns_matter =
            rule.grid().is_some_and(|grid| grid.is_twisted()) && rule.symmetries().len() < 8;
        let mut odometer = Odometer {
            remaining: target - &*generation,
            done: 0,
            odd: self.is_odd(generation),
            alternates: rule.alternates(),
            longest_pass: if turns_matter { 1 } else { shape.generations },
            cell_updates: 0,
        };
        let began = Instant::now();
        let (mut started, mut speed) = (began, 0.0);
        loop {
            let is_ending = (started - began).as_secs_f64() >= plan.seconds
                && odometer.done >= plan.least_generations;
            if odometer.remaining.is_zero() || is_ending && odometer.is_round() {
                let (tiles, awake) = (dense.tiles(), dense.awake());
                return Ok(Outcome::Dense {
                    generations: odometer.done as f64,
                    speed,
                    tiles,
                    awake,
                });
            }
            if started > began {
                self.poll_with(dense.bytes(), |progress| {
                    progress.generation.clone_from(generation)
                })?;
            }
            let (done, end) = (
                odometer.done,
                started + ((started - began) / 2).clamp(SHORTEST_SLICE, LONGEST_SLICE),
            );
            let passes = odometer
                .remaining
                .to_u64()
                .unwrap_or(u64::MAX)
                .div_ceil(odometer.longest_pass.into());
            let is_parallel = dense.awake() * shape.cost >= PARALLEL_TILES
                && passes.saturating_mul((dense.awake() * shape.cost) as u64) >= PARALLEL_WORK
                && self.start_pool();
            let Contents { store, pool, .. } = &mut *self.contents;
            let alarm = self.watch.alarm();
            let mut slice = || odometer.run(dense, store, is_parallel, (end, &alarm), is_ending);
            let outcome = match pool.threads().filter(|_| is_parallel) {
                Some(pool) => pool.install(slice),
                None => slice(),
            };
            *generation = target - &odometer.remaining;
            self.statistics.cell_updates += u128::from(std::mem::take(&mut odometer.cell_updates));
            outcome.map_err(|Full| self.refusal(DENSE_COPY))?;
            let now = Instant::now();
            if !is_ending {
                speed = (odometer.done - done) as f64 / (now - started).as_secs_f64();
            }
            started = now;
        }
    }

    /// Whether there are other threads to use.
    fn start_pool(&mut self) -> bool {
        self.settings.threads() > 1 && self.contents.pool.start(self.settings.threads())
    }
}
