//! One step of Hashlife or StreamLife, across the threads and under the memory ceiling.
//!
//! When the store fills or the caller wants a pause, every thread unwinds. The step later starts
//! again from the top, where the results that were kept lead it straight back.

mod lanes;
mod progress;
mod recursion;
mod sampler;
mod streamlife;
mod stride;
mod team;
#[cfg(test)]
mod tests;
mod traffic;
mod worker;

pub(crate) use progress::Reach;
pub(crate) use stride::Stride;
pub(crate) use traffic::{HEADINGS, block_headings};

use crate::geometry::Level;
use crate::kernel::Kernel;
use crate::light_cone::LightCone;
use crate::store::{Full, Id, Kept, PerEpoch, Reservation, Store};
use crate::tree::{Root, SHALLOW_LEVELS, Tree};
use progress::{Meter, Position};
use std::time::{Duration, Instant};
use std::{mem, thread};
use stride::Layers;
use team::{Rank, Team};
use traffic::Traffic;
use worker::{Halt, Scratch, Step, Worker, slowness};

/// The most squares that advance together. More would not overlap more waits for memory.
const MAX_CHUNK: usize = 128;

/// What the lists of one level take for each square of a chunk.
const LIST_BYTES: usize = 256;

/// The lists of all levels and threads take at most one part in this many of the memory limit.
const LISTS_DIVISOR: usize = 32;

/// The stack that the recursion takes for each level.
const FRAME_BYTES: usize = 1024;
const HELPER_STACK_BYTES: usize = 512 << 10;

/// The memos of lanes take this much for each node of the store, and at least this much in all.
const LANE_BYTES_PER_NODE: usize = 2;
const LEAST_LANE_BYTES: usize = 4 << 20;

/// Other threads are started only for a step that has lasted this long.
const SOLO_TIME: Duration = Duration::from_micros(500);

pub(crate) enum Outcome {
    /// The layers, a stride later.
    Done(Vec<Root>),
    /// The poll asked for it.
    Paused,
    /// The store was full, and this is what was kept of it.
    Collected(Kept),
}

/// The answer to a poll, by rising urgency.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Continue,
    /// The run will go on, so the store's upkeep is worth finishing first.
    Pause,
    Stop,
}

/// Is told how far the step has come, and the bytes in use.
type Poll<'a, Answer> = &'a mut dyn FnMut(Reach, usize) -> Answer;

/// What lasts from step to step, beside the store.
pub(crate) struct Hashlife {
    scratches: Vec<Scratch>,
    traffic: PerEpoch<Traffic>,
    /// Those of the last step.
    layers: Layers,
    reservation: Reservation,
}

/// A step to take.
pub(crate) struct Request<'a> {
    pub kernel: &'a Kernel,
    pub cone: LightCone,
    pub threads: usize,
    pub stride: Stride,
    /// One tree for Hashlife, or two for StreamLife.
    pub layers: &'a [Root],
    /// The generations that earlier work on the step amounts to.
    pub done: f64,
    /// Whether squares of four blocks go to the kernel whole. The results are the same either way.
    pub is_fused: bool,
}

impl Request<'_> {
    /// The level of a square that the cells cannot leave, however fast they move.
    fn level(&self) -> Level {
        let highest = self.layers.iter().map(|root| root.tree().level).fold(0, Level::max);
        (highest + 2).max(self.cone.level_to_contain(self.stride.exponent()))
    }
}

impl Hashlife {
    pub fn new(store: &Store) -> Self {
        let reservation = store.budget().reservation();
        Self {
            scratches: Vec::new(),
            traffic: PerEpoch::default(),
            layers: Layers::One,
            reservation,
        }
    }

    /// Gives back the memory that it holds between steps.
    pub fn release(&mut self) {
        for scratch in &mut self.scratches {
            *scratch = Scratch::after(scratch);
        }
        self.traffic = PerEpoch::default();
        self.reservation.force(0);
    }

    /// How many results were asked for, and how many of them had to be computed.
    pub fn counts(&self) -> (u64, u64) {
        let sum = |count: fn(&Scratch) -> u64| self.scratches.iter().map(count).sum();
        (sum(|scratch| scratch.asked), sum(|scratch| scratch.computed))
    }

    /// An even sample of the squares that Hashlife has computed since it was last asked.
    pub fn samples(&mut self, store: &Store) -> Vec<Id> {
        let first = self.scratches.first_mut();
        first.map_or_else(Vec::new, |scratch| mem::take(scratch.sampler.of(store.epoch())).squares)
    }

    /// Fails if there is no room even to start.
    pub fn step(
        &mut self,
        store: &mut Store,
        request: &Request,
        poll: Poll<Signal>,
    ) -> Result<Outcome, Full> {
        if self.scratches.len() < request.threads {
            self.scratches.resize_with(request.threads, Scratch::default);
        }
        store.set_threads(request.threads);
        let (started, mut signal) = (Instant::now(), Signal::Continue);
        let mut meter = Meter::new(request.done, request.stride.length());
        let mut ask = |reach: Reach, bytes: usize| {
            signal = signal.max(poll(reach, bytes));
            signal
        };
        loop {
            let chunk = self.reserve(store, request)?;
            let bytes = store.bytes();
            if !store.finish_index(&mut || ask(meter.reach, bytes) == Signal::Stop) {
                return Ok(Outcome::Paused);
            }
            meter.restart();
            let mut is_asked_to_end = false;
            let mut must_end = |reading: Reach, bytes| {
                if reading != Reach::IDLE {
                    meter.read(reading);
                }
                is_asked_to_end = ask(meter.reach, bytes) != Signal::Continue;
                is_asked_to_end
            };
            if let Ok(trees) = self.attempt(store, request, chunk, started, &mut must_end) {
                return Ok(Outcome::Done(
                    trees.into_iter().map(|tree| Root::new(store, tree)).collect(),
                ));
            }
            if is_asked_to_end {
                return Ok(Outcome::Paused);
            }
            if !store.grow() {
                let bytes = store.bytes();
                let frontiers =
                    self.scratches.iter_mut().map(|scratch| mem::take(&mut scratch.frontier));
                let frontier: Vec<Id> = frontiers.flatten().collect();
                self.traffic = PerEpoch::default();
                let stop = &mut || ask(meter.reach, bytes) == Signal::Stop;
                let kept = store.collect(Kept::Reused, &frontier, stop);
                return Ok(kept.map_or(Outcome::Paused, Outcome::Collected));
            }
        }
    }

    /// Reserves what the threads will hold beside the store, and returns the chunk that it allows.
    fn reserve(&mut self, store: &mut Store, request: &Request) -> Result<usize, Full> {
        let (level, limit) = (request.level(), store.budget().limit());
        let lists = level as usize * request.threads * LIST_BYTES;
        let chunk = (limit / LISTS_DIVISOR / lists).min(MAX_CHUNK / slowness(request.cone)).max(1);
        let stacks = level.saturating_sub(SHALLOW_LEVELS) as usize * request.threads * FRAME_BYTES;
        let mut bytes = lists * chunk + stacks;
        if request.layers.len() == 2 {
            bytes += store.capacities().nodes * Traffic::BYTES_PER_NODE + lane_bytes(store);
        }
        // The lists keep their size from step to step, unless the limit has fallen since.
        if self.reservation.bytes() > 2 * bytes.max(limit / LISTS_DIVISOR) {
            self.release();
        }
        if bytes > self.reservation.bytes() {
            store.make_room(&mut self.reservation, bytes)?;
        }
        Ok(chunk)
    }

    fn attempt(
        &mut self,
        store: &mut Store,
        request: &Request,
        chunk: usize,
        started: Instant,
        poll: Poll<bool>,
    ) -> Result<Vec<Tree>, Halt> {
        let &Request { kernel, cone, threads, stride, layers, .. } = request;
        self.scratches.iter_mut().for_each(|scratch| scratch.frontier.clear());
        let level = request.level();
        let padded = layers.iter().map(|root| Ok(root.tree().expanded(store, level)?.id(store)));
        let mut squares = padded.collect::<Result<Vec<Id>, Full>>()?;
        let layers = if squares.len() == 2 { Layers::Two } else { Layers::One };
        let traffic = self.traffic.of(store.epoch());
        if layers == Layers::Two {
            traffic.cover(store)?;
            for scratch in &mut self.scratches {
                scratch.lanes.of(store.epoch()).max_bytes = lane_bytes(store) / threads;
            }
        }

        if mem::replace(&mut self.layers, layers) != layers {
            self.scratches[0].sampler = PerEpoch::default();
        }

        let (team, layout) = (&Team::new(threads), store.layout());
        let base_level = cone.base_level() + Level::from(request.is_fused);
        let step = Step { store, kernel, traffic, team, layout, cone, stride, base_level, chunk };
        let (own, helpers) =
            self.scratches[..threads].split_first_mut().expect("there is a thread");
        thread::scope(|scope| {
            let _halt = HaltOnDrop(team);
            let mut helpers = helpers.iter_mut().zip(1..);
            let mut poll = |reading: Reach| {
                if started.elapsed() >= SOLO_TIME {
                    for (scratch, index) in helpers.by_ref() {
                        let builder = thread::Builder::new().stack_size(HELPER_STACK_BYTES);
                        // If the system refuses a thread, the others do its share.
                        let _ = builder.spawn_scoped(scope, move || help(step, scratch, index));
                    }
                }
                poll(reading, step.store.bytes())
            };
            let mut worker = Worker::new(step, own, 0, &mut poll);
            worker.position = Position::of_step(stride.length());
            worker.advance(Rank { level, layers }, &mut squares)
        })?;
        squares.into_iter().map(|id| Ok(Tree::new(store, id, level - 1).trimmed(store)?)).collect()
    }
}

fn lane_bytes(store: &Store) -> usize {
    let least = LEAST_LANE_BYTES.min(store.budget().limit() / LISTS_DIVISOR);
    (store.capacities().nodes * LANE_BYTES_PER_NODE).max(least)
}

fn help(step: Step, scratch: &mut Scratch, index: usize) {
    let _halt = HaltOnDrop(step.team);
    let _ = Worker::new(step, scratch, index, &mut |_| false).help_until(Rank::ANY, || false);
}

/// However a thread leaves, even by a panic, no other waits for it.
struct HaltOnDrop<'a>(&'a Team);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
