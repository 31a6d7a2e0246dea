//! One thread's part in a step: finds which results are missing, and sees that they get computed.

use super::stride::{Layers, Stride};
use super::team::{Rank, Team};
use super::traffic::{Lanes, Traffic};
use crate::geometry::{BLOCK_LEVEL, Level, Quad};
use crate::kernel::Kernel;
use crate::leaf::Leaf;
use crate::store::{Full, Id, Interner, Store, job};
use crate::tree::deeper;

/// The step must unwind: the store is full, or the caller wants it back.
pub(super) struct Halt;

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self
    }
}

/// What all the threads of a step share.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub store: &'a Store,
    pub kernel: &'a Kernel,
    pub traffic: &'a Traffic,
    pub team: &'a Team,
    pub stride: Stride,
    /// How many squares advance together.
    pub chunk: usize,
}

/// What a thread keeps from one step to the next.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Kit {
    pub interner: Interner,
    pub keys: Vec<Quad<Id>>,
    pub leaves: Vec<Leaf>,
    pub lanes: Lanes,
    spare_lists: Vec<Vec<Id>>,
    pub spare_places: Vec<[Vec<usize>; 2]>,
    /// The jobs that the unfinished chunks have asked for. After a halt the collector keeps them
    /// with their results, so that the step quickly finds its way back to where it was.
    pub frontier: Vec<Id>,
    pub trail: Vec<Position>,
    pub asked: u64,
    pub computed: u64,
}

/// How far the list of one level has come.
pub(super) struct Position {
    level: Level,
    done: usize,
    total: usize,
    pub second_stage: bool,
}

/// Estimates the base-2 logarithm of the generations that a step has covered.
pub(super) fn reached(trail: &[Position], stride: Stride) -> f64 {
    let started = trail.iter().position(|position| position.done > 0 || position.second_stage);
    let Some(rest) = started.map(|first| &trail[first..]) else { return f64::NEG_INFINITY };
    let fraction = rest.iter().rev().fold(0.0, |below: f64, position| {
        let halves = if stride.is_full_at(position.level) && position.level > BLOCK_LEVEL {
            2.0
        } else {
            1.0
        };
        (position.done as f64 + (f64::from(position.second_stage) + below) / halves)
            / position.total as f64
    });
    fraction.log2() + f64::from(stride.exponent().min(rest[0].level - 2))
}

/// Told now and then how far the step has come; true halts it.
pub(super) type Poll<'a> = &'a mut dyn FnMut(&[Position]) -> bool;

pub(super) struct Worker<'a> {
    pub step: Step<'a>,
    pub kit: &'a mut Kit,
    seat: usize,
    /// The desk that was last offered work.
    neighbour: usize,
    poll: Poll<'a>,
    next_poll: u64,
}

/// Squares computed between polls: a few hundred microseconds' worth.
const POLL_EVERY: u64 = 2048;

impl<'a> Worker<'a> {
    pub fn new(step: Step<'a>, kit: &'a mut Kit, seat: usize, poll: Poll<'a>) -> Self {
        kit.trail.clear();
        Self { next_poll: kit.computed + POLL_EVERY, step, kit, seat, neighbour: seat, poll }
    }

    /// Lends `work` an empty list.
    #[inline(always)]
    pub fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Id>) -> T) -> T {
        let mut list = self.kit.spare_lists.pop().unwrap_or_default();
        list.clear();
        let outcome = work(self, &mut list);
        self.kit.spare_lists.push(list);
        outcome
    }

    /// Replaces `ids` by the nodes whose children are in the kit's keys.
    #[inline]
    pub fn intern(&mut self, ids: &mut Vec<Id>) -> Result<(), Full> {
        self.kit.interner.nodes(self.step.store, &self.kit.keys, ids)
    }

    #[inline]
    pub fn intern_leaves(&mut self, ids: &mut Vec<Id>) -> Result<(), Full> {
        self.kit.interner.leaves(self.step.store, &self.kit.leaves, ids)
    }

    /// Whether a square is its own job, with the result in its own node.
    #[inline]
    pub fn is_direct(&self, rank: Rank) -> bool {
        rank.layers == Layers::One && self.step.stride.is_full_at(rank.level)
    }

    /// Replaces each of `squares` by its centre, a stride later or as far as it can see.
    ///
    /// With two layers, the first half of the list is one layer and the second half the other.
    pub fn advance(&mut self, rank: Rank, squares: &mut Vec<Id>) -> Result<(), Halt> {
        if rank.layers == Layers::Two {
            return self.advance_pairs(rank.level, squares);
        }
        if !self.is_direct(rank) {
            let question = self.step.stride.question(Layers::One, rank.level);
            self.kit.keys.clear();
            self.kit.keys.extend(squares.iter().map(|&square| job(square, Id::EMPTY, question)));
            self.intern(squares)?;
        }
        self.answer(rank, squares)
    }

    /// Replaces each job by its result.
    pub fn answer(&mut self, rank: Rank, jobs: &mut [Id]) -> Result<(), Halt> {
        let store = self.step.store;
        self.kit.frontier.extend_from_slice(jobs);
        self.kit.asked += jobs.len() as u64;
        self.with_list(|worker, missing| {
            missing.extend_from_slice(jobs);
            let mut count = 0;
            for &job in jobs.iter() {
                missing[count] = job;
                count += usize::from(!store.node(job).result().is_known());
            }
            if count == 0 {
                Ok(())
            } else {
                deeper(rank.level, || worker.resolve(rank, &mut missing[..count]))
            }
        })?;
        jobs.iter_mut().for_each(|job| *job = store.node(*job).result());
        Ok(())
    }

    /// Replaces jobs by the squares that they hold, one layer after the other.
    pub fn unpack(&self, layers: Layers, list: &mut Vec<Id>) {
        let store = self.step.store;
        for i in 0..list.len() {
            let [first, second, ..] = store.children(list[i]);
            list[i] = first;
            store.prefetch_node(first);
            if layers == Layers::Two {
                list.push(second);
                store.prefetch_node(second);
            }
        }
    }

    /// Returns once all of `missing`, in which a job may stand more than once, have results.
    fn resolve(&mut self, rank: Rank, missing: &mut [Id]) -> Result<(), Halt> {
        let store = self.step.store;
        let mut claimed = 0;
        for i in 0..missing.len() {
            missing.swap(claimed, i);
            claimed += usize::from(store.node(missing[claimed]).claim());
        }
        let outcome = self.compute(rank, &missing[..claimed]).and_then(|done| {
            let mut awaited = &missing[done..];
            self.help_until(rank, || {
                while awaited.first().is_some_and(|&job| store.node(job).result().is_known()) {
                    awaited = &awaited[1..];
                }
                awaited.is_empty()
            })
        });
        if outcome.is_err() {
            missing[..claimed].iter().for_each(|&job| store.node(job).release());
        }
        outcome
    }

    /// Computes the first of `jobs`, hands the rest to idle threads, and says how many it computed.
    fn compute(&mut self, rank: Rank, mut jobs: &[Id]) -> Result<usize, Halt> {
        let Step { chunk, team, .. } = self.step;
        let depth = self.kit.trail.len();
        let mut done = 0;
        while done < jobs.len() {
            jobs = &jobs[..done + self.share(rank, &jobs[done..])];
            let batch = &jobs[done..jobs.len().min(done + chunk)];
            let total = jobs.len().div_ceil(chunk);
            self.kit.trail.push(Position {
                level: rank.level,
                done: done / chunk,
                total,
                second_stage: false,
            });
            if self.kit.computed >= self.next_poll {
                self.next_poll = self.kit.computed + POLL_EVERY;
                self.check()?;
            }
            let held = self.kit.frontier.len();
            self.compute_chunk(rank, batch).inspect_err(|_| team.halt())?;
            self.kit.frontier.truncate(held);
            self.kit.trail.truncate(depth);
            self.kit.computed += batch.len() as u64;
            done += batch.len();
        }
        Ok(done)
    }

    fn check(&mut self) -> Result<(), Halt> {
        if (self.poll)(&self.kit.trail) {
            self.step.team.halt();
        }
        if self.step.team.is_halted() { Err(Halt) } else { Ok(()) }
    }

    /// Offers the later half of `jobs` to other threads while they take it, and says how many are left.
    #[inline]
    fn share(&mut self, rank: Rank, mut jobs: &[Id]) -> usize {
        let team = self.step.team;
        // Less than this is done before another core could fetch it.
        let worthwhile = match rank.level {
            ..=5 => 64,
            6 => 16,
            7 => 8,
            8..=9 => 4,
            10..=11 => 3,
            _ => 2,
        };
        while jobs.len() >= worthwhile && team.size() > 1 {
            let (kept, given) = jobs.split_at(jobs.len() / 2);
            let seat = self.seat;
            let taken = (0..team.size().min(5) - 1).any(|_| {
                self.neighbour = (self.neighbour + 1) % team.size();
                if self.neighbour == seat {
                    self.neighbour = (seat + 1) % team.size();
                }
                team.offer(self.neighbour, rank, given)
            });
            if !taken {
                break;
            }
            jobs = kept;
        }
        jobs.len()
    }

    /// Does other threads' work, up to `rank`, until `is_done`.
    pub fn help_until(
        &mut self,
        rank: Rank,
        mut is_done: impl FnMut() -> bool,
    ) -> Result<(), Halt> {
        let mut fruitless = 0u32;
        while !is_done() {
            if let Some((rank, jobs)) = self.step.team.wait(self.seat, rank, &mut is_done) {
                self.compute(rank, &jobs)?;
                fruitless = 0;
            } else if !is_done() {
                self.check()?;
                Team::rest(fruitless);
                fruitless = fruitless.saturating_add(1);
            }
        }
        Ok(())
    }
}

/// The two halves of a list, side by side.
pub(super) fn pairs(list: &[Id]) -> impl Iterator<Item = (Id, Id)> {
    let (first, second) = list.split_at(list.len() / 2);
    first.iter().copied().zip(second.iter().copied())
}
