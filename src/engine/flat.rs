//! Runs the engines that unpack the tree into 64-bit coordinates, and packs their cells back.

use super::dense::Dense;
use super::naive::Naive;
use super::{Evolver, State, Watch};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::kernel::{Kernel, Pass};
use crate::store::{Full, Store};
use crate::tree::{Root, Tree};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use std::time::{Duration, Instant};

/// How long the dense engine runs between polls.
const SHORTEST_SLICE: Duration = Duration::from_micros(200);
const LONGEST_SLICE: Duration = Duration::from_millis(20);

/// With fewer tiles a pass, threads cost more than they save.
const PARALLEL_TILES: usize = 96;

/// The generations of a dense run.
struct Odometer {
    remaining: BigUint,
    done: u64,
    /// Whether the generation is odd under a rule that alternates.
    odd: bool,
    alternates: bool,
    longest_pass: u8,
}

impl Odometer {
    /// The odd generations come first, which leaves a count that Hashlife takes in few steps.
    fn next_pass(&self) -> Pass {
        let uneven = (self.remaining.iter_u32_digits().next().unwrap_or(0) % 8) as u8;
        Pass {
            generations: if uneven == 0 { 8 } else { uneven }.min(self.longest_pass),
            odd: self.odd,
        }
    }

    fn count(&mut self, pass: Pass) {
        self.remaining -= pass.generations;
        self.done += u64::from(pass.generations);
        self.odd ^= self.alternates && pass.generations % 2 == 1;
    }

    /// Whether what remains is a multiple of a power of two that is not small beside what is done.
    fn is_round(&self) -> bool {
        self.remaining
            .trailing_zeros()
            .is_none_or(|zeros| zeros >= (self.done / 4).max(1).ilog2().into())
    }
}

/// How a dense run is going.
#[derive(Clone, Copy, Default)]
pub(super) struct DenseCost {
    pub spent: Duration,
    /// At the latest rate.
    pub seconds_per_generation: f64,
    pub seconds_left: f64,
    pub tiles: usize,
    pub awake: usize,
}

impl Evolver {
    /// A point near the pattern that is a multiple of a large power of two, and 0 across a grid.
    fn anchor(&self, state: &State, engine: &str) -> Result<Point> {
        let Some(bounds) = state.tree().bounding_box(&self.store) else {
            return Ok(Point::default());
        };
        if !bounds.is_flat() {
            return Err(Error::limit(format!(
                "the {engine} engine holds patterns up to 2^62 cells across; use hashlife"
            )));
        }
        let coarse = |at: &num_bigint::BigInt| at / (1u64 << 32) * (1u64 << 32);
        Ok(Point::new(coarse(bounds.min_x()), coarse(bounds.min_y())))
    }

    /// The bytes left beside the store, which first gives up its cache if that takes the larger part.
    fn room_beside_store(&mut self) -> usize {
        if self.store.reserved_bytes() > self.store.limit() / 2 {
            self.store.shrink();
        }
        self.store.limit().saturating_sub(self.store.reserved_bytes())
    }

    fn pack(
        &mut self,
        held: usize,
        pack: impl FnMut(&mut Store) -> Result<Tree, Full>,
    ) -> Result<Root> {
        self.store.lend(held);
        let root = Root::make(&mut self.store, pack);
        self.store.lend(0);
        root
    }

    pub(super) fn run_naive(
        &mut self,
        state: &mut State,
        target: &BigUint,
        watch: &mut Watch,
    ) -> Result<()> {
        let (anchor, room, limit) =
            (self.anchor(state, "naive")?, self.room_beside_store(), self.store.limit());
        Naive::check_room(
            state.tree().population(&self.store).to_usize().unwrap_or(usize::MAX),
            room,
            limit,
        )?;
        let mut naive = Naive::new(&self.rule, state.tree().flat_cells(&self.store, &anchor));
        let (mut generation, mut outcome) = (state.generation.clone(), Ok(()));
        while generation < *target && outcome.is_ok() {
            outcome = naive.step(generation.bit(0), |bytes| {
                watch.poll(self.store.bytes() + bytes, |progress| {
                    progress.generation.clone_from(&generation)
                })?;
                if bytes > room { Err(Naive::too_large(limit)) } else { Ok(()) }
            });
            if naive.cells.is_empty() {
                generation.clone_from(target);
            } else if outcome.is_ok() {
                generation += 1u8;
            }
        }
        if generation != state.generation {
            let Naive { cells, .. } = naive;
            let root =
                self.pack(0, |store| Tree::from_cells(store, cells.iter().copied(), &anchor))?;
            state.set(root, generation);
        }
        outcome
    }

    /// Runs the dense engine towards `target`, or until `is_enough` says so.
    pub(super) fn run_dense(
        &mut self,
        state: &mut State,
        target: &BigUint,
        is_enough: &dyn Fn(&DenseCost) -> bool,
        watch: &mut Watch,
    ) -> Result<DenseCost> {
        let (anchor, room, limit) =
            (self.anchor(state, "dense")?, self.room_beside_store(), self.store.limit());
        let too_large = |Full| Error::memory("the dense engine's copy of the pattern", limit);
        let grid = self.rule.grid().copied();
        let mut dense =
            Dense::new(&self.store, state.tree(), &anchor, grid, room).map_err(too_large)?;
        let turns_matter =
            grid.is_some_and(|grid| grid.is_twisted()) && self.rule.symmetries().len() < 8;
        let mut odometer = Odometer {
            remaining: target - &state.generation,
            done: 0,
            odd: self.is_odd(&state.generation),
            alternates: self.rule.alternates(),
            longest_pass: if turns_matter { 1 } else { 8 },
        };
        let (began, mut cost, mut outcome) = (Instant::now(), DenseCost::default(), Ok(()));
        let mut is_ending = false;
        while outcome.is_ok()
            && !odometer.remaining.is_zero()
            && !(is_ending && odometer.is_round())
        {
            let (started, done) = (Instant::now(), odometer.done);
            let end = started + (began.elapsed() / 2).clamp(SHORTEST_SLICE, LONGEST_SLICE);
            let parallel = dense.width() >= PARALLEL_TILES && self.start_pool();
            let mut slice =
                || run_slice(&mut dense, &self.kernel, &mut odometer, parallel, end, is_ending);
            outcome = match self.pool.as_ref().filter(|_| parallel) {
                Some(pool) => pool.install(slice),
                None => slice(),
            }
            .map_err(too_large);
            if !is_ending {
                let seconds_per_generation =
                    started.elapsed().as_secs_f64() / (odometer.done - done).max(1) as f64;
                let seconds_left =
                    seconds_per_generation * odometer.remaining.to_f64().unwrap_or(f64::MAX);
                cost = DenseCost {
                    spent: began.elapsed(),
                    seconds_per_generation,
                    seconds_left,
                    awake: dense.width(),
                    tiles: dense.len(),
                };
                is_ending = is_enough(&cost);
            }
            if outcome.is_ok() && !odometer.remaining.is_zero() {
                let memory = self.store.bytes() + dense.bytes();
                outcome = watch
                    .poll(memory, |progress| progress.generation = target - &odometer.remaining);
            }
        }
        self.statistics.cell_updates += dense.cell_updates;
        let root = self.pack(dense.bytes(), |store| dense.to_tree(store, &anchor))?;
        state.set(root, target - odometer.remaining);
        outcome.map(|()| cost)
    }

    /// Whether there are other threads to use.
    fn start_pool(&mut self) -> bool {
        if self.threads > 1 && self.pool.is_none() {
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        }
        self.pool.is_some()
    }
}

/// Runs until `end`, or if `is_ending`, until a round count of generations remains.
fn run_slice(
    dense: &mut Dense,
    kernel: &Kernel,
    odometer: &mut Odometer,
    parallel: bool,
    end: Instant,
    is_ending: bool,
) -> Result<(), Full> {
    while !odometer.remaining.is_zero() {
        let pass = odometer.next_pass();
        if dense.is_asleep(pass) {
            odometer.remaining %= pass.generations;
            continue;
        }
        dense.advance(kernel, pass, parallel)?;
        odometer.count(pass);
        if is_ending && odometer.is_round() || Instant::now() >= end {
            break;
        }
    }
    Ok(())
}
