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

    /// Waits at the desk of `seat` until work comes, the team halts, or `enough` says so.
    pub fn wait(
        &self,
        seat: usize,
        rank: Rank,
        mut enough: impl FnMut() -> bool,
    ) -> Option<Parcel> {
        let desk = &self.desks[seat];
        desk.wants.store(rank.number(), Relaxed);
        let started = Instant::now();
        while desk.wants.load(Relaxed) != 0 && !self.is_halted() && !enough() {
            // Spinning is quickest, but on a busy machine the awaited thread may need this core.
            match started.elapsed().as_micros() {
                ..20 => (0..4).for_each(|_| hint::spin_loop()),
                20..1000 => thread::yield_now(),
                _ => {
                    let parcel = self.close(seat);
                    if parcel.is_none() {
                        thread::sleep(Duration::from_micros(100));
                    }
                    return parcel;
                }
            }
        }
        self.close(seat)
    }

    fn close(&self, seat: usize) -> Option<Parcel> {
        let desk = &self.desks[seat];
        let mut parcel = desk.parcel.lock().unwrap_or_else(PoisonError::into_inner);
        desk.wants.store(0, Relaxed);
        parcel.take()
    }
}
