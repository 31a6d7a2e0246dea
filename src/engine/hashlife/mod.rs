//! One step of Hashlife or StreamLife, across the threads and under the memory ceiling.
//!
//! When the store fills, every thread unwinds, the store grows or is collected, and the step
//! starts again from the top, where the results that were kept lead it straight back.

mod recursion;
mod streamlife;
mod stride;
mod team;
mod traffic;
mod worker;

pub(crate) use stride::Stride;
pub(crate) use traffic::block_headings;

use crate::kernel::Kernel;
use crate::store::{Full, Id, Kept, Store};
use crate::tree::{Root, Tree};
use std::time::{Duration, Instant};
use std::{mem, thread};
use stride::Layers;
use team::{Rank, Team};
use traffic::Traffic;
use worker::{Halt, Kit, Position, Step, Worker};

const MAX_CHUNK: usize = 128;

/// Other threads are started only for a step that has lasted this long.
const SOLO_TIME: Duration = Duration::from_micros(500);

/// A step that needs more collections than this is thrashing.
const MAX_COLLECTIONS: u32 = 64;

pub(crate) enum Outcome {
    /// The layers, a stride later.
    Done(Vec<Root>),
    /// The poll asked for a stop.
    Stopped,
    /// A smaller stride may fit where this one did not.
    Crowded,
}

/// The answer to a poll, by rising urgency.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Demand {
    GoOn,
    /// The run will go on, so the store's upkeep is worth finishing.
    GiveUp,
    Stop,
}

/// Told the base-2 logarithm of the generations covered so far and the bytes in use.
type Poll<'a, Answer> = &'a mut dyn FnMut(f64, usize) -> Answer;

#[derive(Default)]
pub(crate) struct Hashlife {
    kits: Vec<Kit>,
    traffic: Traffic,
}

/// What stays the same while a step is tried again and again.
pub(crate) struct Order<'a> {
    pub kernel: &'a Kernel,
    pub threads: usize,
    pub stride: Stride,
    /// One tree for Hashlife, or two for StreamLife.
    pub layers: &'a [Root],
    /// Shown the store each time that it fills; true stops the step.
    pub inspect: &'a dyn Fn(&Store) -> bool,
}

impl Hashlife {
    /// How many results were asked for, and how many of them had to be computed.
    pub fn counts(&self) -> (u64, u64) {
        self.kits
            .iter()
            .fold((0, 0), |(asked, computed), kit| (asked + kit.asked, computed + kit.computed))
    }

    pub fn step(&mut self, store: &mut Store, order: &Order, poll: Poll<Demand>) -> Outcome {
        if self.kits.len() < order.threads {
            self.kits.resize_with(order.threads, Kit::default);
        }
        if order.layers.len() == 2 {
            store.budget_per_node(Traffic::BYTES_PER_NODE);
        }
        let (started, mut reached, mut collections, mut emptied) =
            (Instant::now(), f64::NEG_INFINITY, 0, false);
        loop {
            let mut demand = Demand::GoOn;
            let mut ask = |further: f64, bytes: usize| {
                reached = reached.max(further);
                demand = demand.max(poll(reached, bytes));
                demand
            };
            let bytes = store.bytes();
            if !store.finish_index(&mut || ask(f64::NEG_INFINITY, bytes) == Demand::Stop) {
                return Outcome::Stopped;
            }
            let mut must_end = |further, bytes| ask(further, bytes) != Demand::GoOn;
            if let Ok(trees) = self.attempt(store, order, started, &mut must_end) {
                return Outcome::Done(
                    trees.into_iter().map(|tree| Root::new(store, tree)).collect(),
                );
            }
            let bytes = store.bytes();
            let frontier: Vec<Id> =
                self.kits.iter_mut().flat_map(|kit| mem::take(&mut kit.frontier)).collect();
            if must_end(f64::NEG_INFINITY, bytes) || (order.inspect)(store) {
                return Outcome::Stopped;
            }
            let mut stop = || ask(f64::NEG_INFINITY, bytes) == Demand::Stop;
            if store.grow(&mut stop) {
                continue;
            }
            self.traffic = Traffic::default();
            collections += 1;
            match store.collect(Kept::Recent, &frontier, &mut stop) {
                None => return Outcome::Stopped,
                // With nothing but the pattern kept, a second try would end as the first did.
                Some(Kept::Pinned) if mem::replace(&mut emptied, true) => return Outcome::Crowded,
                Some(_) if collections > MAX_COLLECTIONS && order.stride.exponent() > 0 => {
                    return Outcome::Crowded;
                }
                Some(_) if collections > MAX_COLLECTIONS * 16 => return Outcome::Crowded,
                Some(_) => {}
            }
        }
    }

    fn attempt(
        &mut self,
        store: &mut Store,
        order: &Order,
        started: Instant,
        poll: Poll<bool>,
    ) -> Result<Vec<Tree>, Halt> {
        self.kits.iter_mut().for_each(|kit| kit.frontier.clear());
        // Nothing can leave the result if the cells start within its central half, however fast they move.
        let highest = order.layers.iter().map(|root| root.tree().level).fold(0, u32::max);
        let level = (highest + 2).max(order.stride.exponent() + 3);
        let padded = order.layers.iter().map(|root| Ok(root.tree().expanded(store, level)?.id));
        let mut squares = padded.collect::<Result<Vec<Id>, Full>>()?;
        let layers = if squares.len() == 2 { Layers::Two } else { Layers::One };
        if layers == Layers::Two {
            self.traffic.cover(store);
            self.kits.iter_mut().for_each(|kit| kit.lanes.prepare(store, order.threads));
        }

        let team = Team::new(order.threads);
        // A chunk's frontier at every level must be small beside the store.
        let chunk = (store.limit() >> 16).clamp(1, MAX_CHUNK);
        let step = Step {
            store,
            kernel: order.kernel,
            traffic: &self.traffic,
            team: &team,
            stride: order.stride,
            chunk,
        };
        let (lead, helpers) =
            self.kits[..order.threads].split_first_mut().expect("there is a thread");
        thread::scope(|scope| {
            let _dismiss = HaltOnDrop(&team);
            let mut helpers = helpers.iter_mut().zip(1..);
            let mut poll = |trail: &[Position]| {
                if started.elapsed() >= SOLO_TIME {
                    for (kit, seat) in helpers.by_ref() {
                        // If the system refuses a thread, the others do its share.
                        let _ = thread::Builder::new()
                            .spawn_scoped(scope, move || help(step, kit, seat));
                    }
                }
                poll(worker::reached(trail, step.stride), step.store.bytes())
            };
            Worker::new(step, lead, 0, &mut poll).advance(Rank { level, layers }, &mut squares)
        })?;
        squares.into_iter().map(|id| Ok(Tree { id, level: level - 1 }.trimmed(store)?)).collect()
    }
}

fn help(step: Step, kit: &mut Kit, seat: usize) {
    let _dismiss = HaltOnDrop(step.team);
    let _ = Worker::new(step, kit, seat, &mut |_| false).help_until(Rank::ANY, || false);
}

/// However a thread leaves, even by a panic, no other waits for it.
struct HaltOnDrop<'a>(&'a Team);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
