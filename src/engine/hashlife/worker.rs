//! One thread's part in a step: finds which results are missing, and sees that they get computed.

use super::lanes::Lanes;
use super::progress::{Position, Reach};
use super::sampler::Sampler;
use super::stride::{Layers, Stride};
use super::team::{Batch, Rank, Team};
use super::traffic::Traffic;
use crate::geometry::{Level, Quad};
use crate::kernel::Kernel;
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::light_cone::LightCone;
use crate::store::{Full, Id, Interner, PerEpoch, Store};
use crate::tree::deeper;

/// Squares computed between polls: a few hundred microseconds' worth.
const POLL_EVERY: u64 = 1024;

/// How many times as long as usual the base case takes, which is more than once only at long range.
pub(super) fn slowness(cone: LightCone) -> usize {
    1 << (2 * cone.base_level().saturating_sub(6))
}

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
    pub layout: Layout,
    pub cone: LightCone,
    pub stride: Stride,
    /// The level of the squares that go to the kernel whole.
    pub base_level: Level,
    /// How many squares advance together.
    pub chunk: usize,
}

/// What a thread keeps from one step to the next.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Scratch {
    pub interner: Interner,
    pub keys: Vec<Quad<Id>>,
    pub leaves: Vec<Leaf>,
    pub squares: Vec<Quad<Quad<Leaf>>>,
    pub gathered: Vec<Leaf>,
    pub lanes: PerEpoch<Lanes>,
    spare_lists: Vec<Vec<Id>>,
    /// The places in the unfinished lists that are waiting for a result.
    unanswered: Vec<u32>,
    pub spare_places: Vec<[Vec<usize>; 2]>,
    /// The jobs that the unfinished chunks have asked for. After a halt the collector keeps them
    /// with their results, so that the step quickly finds its way back to where it was.
    pub frontier: Vec<Id>,
    pub sampler: PerEpoch<Sampler>,
    pub asked: u64,
    pub computed: u64,
}

impl Scratch {
    /// An empty one that goes on with the counts of `old`.
    pub fn after(old: &Self) -> Self {
        Self { asked: old.asked, computed: old.computed, ..Self::default() }
    }
}

/// Told now and then how far the step has come; true halts it.
pub(super) type Poll<'a> = &'a mut dyn FnMut(Reach) -> bool;

pub(super) struct Worker<'a> {
    pub step: Step<'a>,
    pub scratch: &'a mut Scratch,
    /// That of the work in hand.
    pub position: Position,
    /// This thread's place in the team. The caller's own thread is 0.
    index: usize,
    /// The thread that was last offered work.
    neighbour: usize,
    poll: Poll<'a>,
    next_poll: u64,
}

impl<'a> Worker<'a> {
    pub fn new(step: Step<'a>, scratch: &'a mut Scratch, index: usize, poll: Poll<'a>) -> Self {
        scratch.unanswered.clear();
        Self {
            next_poll: scratch.computed + POLL_EVERY / slowness(step.cone) as u64,
            step,
            scratch,
            position: Position::default(),
            index,
            neighbour: index,
            poll,
        }
    }

    /// Lends `work` an empty list.
    #[inline(always)]
    pub fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<Id>) -> T) -> T {
        let mut list = self.scratch.spare_lists.pop().unwrap_or_default();
        list.clear();
        let outcome = work(self, &mut list);
        self.scratch.spare_lists.push(list);
        outcome
    }

    /// Replaces `ids` by the nodes whose children are in the scratch's keys.
    #[inline]
    pub fn intern(&mut self, ids: &mut Vec<Id>) -> Result<(), Full> {
        self.scratch.interner.nodes(self.step.store, &self.scratch.keys, ids)
    }

    #[inline]
    pub fn intern_leaves(&mut self, ids: &mut Vec<Id>) -> Result<(), Full> {
        self.scratch.interner.leaves(self.step.store, &self.scratch.leaves, ids)
    }

    /// Whether a square is its own job, with the result in its own node.
    #[inline]
    pub fn is_direct(&self, rank: Rank) -> bool {
        rank.layers == Layers::One && self.step.stride.is_full_at(self.step.cone, rank.level)
    }

    /// Replaces each of `squares` by its centre, a stride later or as far as it can see.
    ///
    /// With two layers, the first half of the list is one layer and the second half the other.
    pub fn advance(&mut self, rank: Rank, squares: &mut Vec<Id>) -> Result<(), Halt> {
        if rank.layers == Layers::Two {
            return self.advance_pairs(rank.level, squares);
        }
        if !self.is_direct(rank) {
            let question = self.step.stride.question(self.step.cone, Layers::One, rank.level);
            self.scratch.keys.clear();
            self.scratch
                .keys
                .extend(squares.iter().map(|&square| question.about(square, Id::EMPTY)));
            self.intern(squares)?;
        }
        self.answer(rank, squares)
    }

    /// Replaces each job by its result.
    pub fn answer(&mut self, rank: Rank, jobs: &mut [Id]) -> Result<(), Halt> {
        let nodes = self.step.store.nodes();
        self.scratch.frontier.extend_from_slice(jobs);
        self.step.store.note_use(jobs);
        self.scratch.asked += jobs.len() as u64;
        let first = self.scratch.unanswered.len();
        self.with_list(|worker, missing| {
            nodes.results(jobs, missing, &mut worker.scratch.unanswered);
            if missing.is_empty() {
                return Ok(());
            }
            let held = worker.scratch.frontier.len() - jobs.len();
            deeper(rank.level, || worker.resolve(rank, missing))?;
            let asked = &worker.scratch.frontier[held..][..jobs.len()];
            for &at in &worker.scratch.unanswered[first..] {
                jobs[at as usize] = nodes.get(asked[at as usize]).result();
            }
            worker.scratch.unanswered.truncate(first);
            Ok(())
        })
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
        let (claims, missing, claimed) = store.claim(missing);
        let done = self.compute(rank, &missing[..claimed])?;
        let mut awaited = &missing[done..];
        self.help_until(rank, || {
            while awaited.first().is_some_and(|&job| store.node(job).result().is_known()) {
                awaited = &awaited[1..];
            }
            awaited.is_empty()
        })?;
        claims.met();
        Ok(())
    }

    /// Computes the first of `jobs`, hands the rest to idle threads, and says how many it computed.
    fn compute(&mut self, rank: Rank, mut jobs: &[Id]) -> Result<usize, Halt> {
        let Step { chunk, team, .. } = self.step;
        let (list, mut done) = (self.position, 0);
        while done < jobs.len() {
            let rest = list.of_chunk(done, jobs.len() - done, jobs.len());
            jobs = &jobs[..done + self.share(rank, rest, &jobs[done..])];
            let batch = &jobs[done..jobs.len().min(done + chunk)];
            self.position = list.of_chunk(done, batch.len(), jobs.len());
            if self.scratch.computed >= self.next_poll {
                self.next_poll =
                    self.scratch.computed + POLL_EVERY / slowness(self.step.cone) as u64;
                self.check(self.position.before)?;
            }
            let held = self.scratch.frontier.len();
            self.compute_chunk(rank, batch).inspect_err(|_| team.halt())?;
            self.scratch.frontier.truncate(held);
            self.scratch.computed += batch.len() as u64;
            let (store, is_direct) = (self.step.store, self.is_direct(rank));
            let square = |job| if is_direct { job } else { store.children(job)[0] };
            self.scratch.sampler.of(store.epoch()).see(batch, square);
            done += batch.len();
        }
        self.position = list;
        Ok(done)
    }

    fn check(&mut self, own: Reach) -> Result<(), Halt> {
        self.step.team.publish(self.index, own);
        if self.index == 0 && (self.poll)(self.step.team.reach()) {
            self.step.team.halt();
        }
        if self.step.team.is_halted() { Err(Halt) } else { Ok(()) }
    }

    /// Offers the later half of `jobs` to other threads while they take it, and says how many are left.
    #[inline]
    fn share(&mut self, rank: Rank, position: Position, mut jobs: &[Id]) -> usize {
        let team = self.step.team;
        // A shorter list than this is computed before a handover to another core would pay.
        let worthwhile = match rank.level - self.step.layout.block_level() {
            0 => 128,
            1 => 24,
            2 => 16,
            _ => 8,
        };
        while jobs.len() >= worthwhile && team.size() > 1 {
            let (kept, given) = jobs.split_at(jobs.len() / 2);
            let index = self.index;
            let taken = (0..team.size().min(5) - 1).any(|_| {
                self.neighbour = (self.neighbour + 1) % team.size();
                if self.neighbour == index {
                    self.neighbour = (index + 1) % team.size();
                }
                team.offer(self.neighbour, rank, position, given)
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
            if let Some(Batch { rank, position, jobs }) =
                self.step.team.wait(self.index, rank, &mut is_done)
            {
                let own = std::mem::replace(&mut self.position, position);
                self.compute(rank, &jobs)?;
                self.position = own;
                self.step.team.publish(self.index, Reach::IDLE);
                fruitless = 0;
            } else if !is_done() {
                self.check(Reach::IDLE)?;
                if !self.step.store.touch_ahead() {
                    Team::rest(fruitless);
                }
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
