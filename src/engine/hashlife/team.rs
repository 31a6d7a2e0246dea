//! How threads pass work to each other.
//!
//! A thread with nothing to do opens its mailbox, and a thread that has just claimed a list of jobs
//! leaves half of them there. Nobody is told when work is done: results appear in the store.
//!
//! A thread waits only for jobs of a lower rank than any that it holds, and meanwhile accepts no
//! work above that rank, so waits cannot form a cycle.

use super::progress::{Position, Reach};
use super::stride::Layers;
use crate::geometry::Level;
use crate::store::Id;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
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

pub(super) struct Batch {
    pub rank: Rank,
    pub position: Position,
    pub jobs: Vec<Id>,
}

#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    /// The highest rank that its thread would take now, or 0.
    wants: AtomicU32,
    batch: Mutex<Option<Batch>>,
    /// Its thread's last [`Reach`]: the bits of the generations, and one more than the exponent.
    generations: AtomicU64,
    complete: AtomicU32,
}

pub(super) struct Team {
    mailboxes: Vec<Mailbox>,
    halted: AtomicBool,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let mailboxes = (0..threads).map(|_| Mailbox::default()).collect();
        let team = Self { mailboxes, halted: AtomicBool::new(false) };
        (0..threads).for_each(|index| team.publish(index, Reach::IDLE));
        team
    }

    #[inline]
    pub fn publish(&self, index: usize, reach: Reach) {
        self.mailboxes[index].generations.store(reach.generations.to_bits(), Relaxed);
        self.mailboxes[index]
            .complete
            .store(reach.complete.map_or(0, |exponent| exponent + 1), Relaxed);
    }

    /// That of the thread that is furthest behind.
    pub fn reach(&self) -> Reach {
        let published = |mailbox: &Mailbox| Reach {
            generations: f64::from_bits(mailbox.generations.load(Relaxed)),
            complete: mailbox.complete.load(Relaxed).checked_sub(1),
        };
        self.mailboxes.iter().map(published).fold(Reach::IDLE, Reach::min)
    }

    pub fn size(&self) -> usize {
        self.mailboxes.len()
    }

    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    #[inline]
    pub fn is_halted(&self) -> bool {
        self.halted.load(Relaxed)
    }

    /// Leaves `jobs` in the mailbox of thread `index`, if it is open to them.
    #[inline]
    pub fn offer(&self, index: usize, rank: Rank, position: Position, jobs: &[Id]) -> bool {
        let mailbox = &self.mailboxes[index];
        let is_open = || mailbox.wants.load(Relaxed) >= rank.number();
        if is_open()
            && let Ok(mut batch) = mailbox.batch.try_lock()
            && is_open()
        {
            *batch = Some(Batch { rank, position, jobs: jobs.to_vec() });
            self.publish(index, position.before);
            mailbox.wants.store(0, Relaxed);
            return true;
        }
        false
    }

    /// Spins briefly at the mailbox of thread `index`, until work comes, the team halts, or `enough` says so.
    ///
    /// The mailbox is open only meanwhile: work left with a thread that is off its core would stall.
    pub fn wait(
        &self,
        index: usize,
        rank: Rank,
        mut enough: impl FnMut() -> bool,
    ) -> Option<Batch> {
        let mailbox = &self.mailboxes[index];
        mailbox.wants.store(rank.number(), Relaxed);
        let started = Instant::now();
        while mailbox.wants.load(Relaxed) != 0
            && !self.is_halted()
            && !enough()
            && started.elapsed() < SPIN
        {
            (0..4).for_each(|_| hint::spin_loop());
        }
        self.close(index)
    }

    /// Gives up the core after a wait that brought nothing, since the awaited thread may need it.
    pub fn rest(fruitless_waits: u32) {
        if fruitless_waits < WAITS_BEFORE_SLEEP {
            thread::yield_now()
        } else {
            thread::sleep(4 * SPIN)
        }
    }

    fn close(&self, index: usize) -> Option<Batch> {
        let mailbox = &self.mailboxes[index];
        let mut batch = mailbox.batch.lock().unwrap_or_else(PoisonError::into_inner);
        mailbox.wants.store(0, Relaxed);
        batch.take()
    }
}
