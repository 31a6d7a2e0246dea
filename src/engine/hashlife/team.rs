//! How threads pass work to each other.
//!
//! A thread with nothing to do opens its desk, and a thread that has just claimed a list of jobs
//! leaves half of them there. Nobody is told when work is done: results appear in the store.
//!
//! A thread waits only for jobs of a lower rank than any that it holds, and meanwhile accepts no
//! work above that rank, so waits cannot form a cycle.

use super::stride::Layers;
use crate::geometry::Level;
use crate::store::Id;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, thread};

const SPIN: Duration = Duration::from_micros(25);
const WAITS_BEFORE_SLEEP: u32 = 200;

/// The kind of job in a list. A job needs only jobs of lower rank.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub level: Level,
    pub layers: Layers,
}

impl Rank {
    pub const ANY: Self = Self { level: Level::MAX / 2, layers: Layers::One };

    fn number(self) -> u32 {
        2 * self.level + self.layers as u32
    }
}

pub(super) type Parcel = (Rank, Vec<Id>);

#[derive(Default)]
#[repr(align(128))]
struct Desk {
    /// The highest rank that its thread would take now, or 0.
    wants: AtomicU32,
    parcel: Mutex<Option<Parcel>>,
}

pub(super) struct Team {
    desks: Vec<Desk>,
    halted: AtomicBool,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        Self {
            desks: (0..threads).map(|_| Desk::default()).collect(),
            halted: AtomicBool::new(false),
        }
    }

    pub fn size(&self) -> usize {
        self.desks.len()
    }

    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    #[inline]
    pub fn is_halted(&self) -> bool {
        self.halted.load(Relaxed)
    }

    /// Leaves `jobs` at the desk of `seat`, if it is open to them.
    #[inline]
    pub fn offer(&self, seat: usize, rank: Rank, jobs: &[Id]) -> bool {
        let desk = &self.desks[seat];
        let is_open = || desk.wants.load(Relaxed) >= rank.number();
        if is_open()
            && let Ok(mut parcel) = desk.parcel.try_lock()
            && is_open()
        {
            *parcel = Some((rank, jobs.to_vec()));
            desk.wants.store(0, Relaxed);
            return true;
        }
        false
    }

    /// Spins briefly at the desk of `seat`, until work comes, the team halts, or `enough` says so.
    ///
    /// The desk is open only meanwhile: work left with a thread that is off its core would stall.
    pub fn wait(
        &self,
        seat: usize,
        rank: Rank,
        mut enough: impl FnMut() -> bool,
    ) -> Option<Parcel> {
        let desk = &self.desks[seat];
        desk.wants.store(rank.number(), Relaxed);
        let started = Instant::now();
        while desk.wants.load(Relaxed) != 0
            && !self.is_halted()
            && !enough()
            && started.elapsed() < SPIN
        {
            (0..4).for_each(|_| hint::spin_loop());
        }
        self.close(seat)
    }

    /// Gives up the core after a wait that brought nothing, since the awaited thread may need it.
    pub fn rest(fruitless_waits: u32) {
        if fruitless_waits < WAITS_BEFORE_SLEEP {
            thread::yield_now()
        } else {
            thread::sleep(4 * SPIN)
        }
    }

    fn close(&self, seat: usize) -> Option<Parcel> {
        let desk = &self.desks[seat];
        let mut parcel = desk.parcel.lock().unwrap_or_else(PoisonError::into_inner);
        desk.wants.store(0, Relaxed);
        parcel.take()
    }
}
