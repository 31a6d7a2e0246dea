//! One thread of a search: it claims some soups at a time, and sends back what they gave.

use super::findings::{Count, Findings, KEPT};
use super::job::Job;
use super::searcher::Searcher;
use crate::analysis::census::tangle_note;
use crate::analysis::verdict::{Analysis, Kind};
use crate::engine::{Cancel, Run};
use crate::error::Result;
use crate::geometry::Cell;
use num_traits::ToPrimitive;
use std::fmt::Write;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use std::{mem, thread};

/// The soups in one claim.
const CLAIM: u64 = 256;

/// Slow soups are sent after this long, before their claim is done.
const SEND_EVERY: Duration = Duration::from_millis(50);

/// Results wait for those of all earlier soups, so each thread may add only this many claims to the wait.
const MAX_CLAIMS_AHEAD: u64 = 256;

/// The soups that are to be run, and how far the threads have come.
pub(super) struct Queue {
    pub unclaimed: AtomicU64,
    pub uncounted: AtomicU64,
    pub end: u64,
    pub stop: Cancel,
}

impl Queue {
    fn claim(&self, threads: usize) -> Option<Range<u64>> {
        let most_ahead = threads as u64 * MAX_CLAIMS_AHEAD * CLAIM;
        let ahead = || self.unclaimed.load(Relaxed).saturating_sub(self.uncounted.load(Relaxed));
        while ahead() > most_ahead && !self.stop.is_cancelled() {
            thread::sleep(SEND_EVERY / 10);
        }
        let end_from = |start: u64| start.saturating_add(CLAIM).min(self.end);
        let claim = |start| (start < self.end).then(|| end_from(start));
        self.unclaimed
            .fetch_update(Relaxed, Relaxed, claim)
            .ok()
            .map(|start| start..end_from(start))
    }
}

/// What some soups in a row gave.
#[derive(Default)]
pub(super) struct Batch {
    pub numbers: Range<u64>,
    pub findings: Findings,
    /// For each soup whose lifespan is not known, a generation that it does not exceed, and its number.
    pub settled_by: Vec<(u32, u64)>,
}

struct Worker<'a> {
    job: &'a Job,
    searcher: Searcher,
    batch: Batch,
    /// The batch's copies and samples of each of the searcher's objects.
    counts: Vec<(u64, Vec<u64>)>,
    id: String,
    cells: Vec<Cell>,
}

/// Works until there is nothing left to claim, or fails once the queue is stopped.
pub(super) fn work(job: &Job, queue: &Queue, results: &Sender<Result<Batch>>) -> Result<()> {
    job.with_searcher(&queue.stop, |searcher, run| {
        let (batch, counts, id, cells) = Default::default();
        let mut worker = Worker { job, searcher, batch, counts, id, cells };
        while let Some(claim) = queue.claim(job.threads) {
            let (mut first, mut since) = (claim.start, Instant::now());
            for number in claim.clone() {
                worker.run_soup(number, run, &queue.stop)?;
                let is_full = worker.searcher.is_full();
                if number + 1 == claim.end || is_full || since.elapsed() >= SEND_EVERY {
                    // The receiver goes only after the queue is stopped, which the next soup will see.
                    let _ = results.send(Ok(worker.take_batch(first..number + 1)));
                    (first, since) = (number + 1, Instant::now());
                }
                if is_full {
                    worker.searcher.forget(run);
                }
            }
        }
        Ok(())
    })
}

impl Worker<'_> {
    fn run_soup(&mut self, number: u64, run: &mut Run, stop: &Cancel) -> Result<()> {
        self.id.clear();
        write!(self.id, "{}{number}", self.job.prefix).expect("a string takes any text");
        self.job.symmetry.lay_out(&self.id, &mut self.cells);
        let Some(settled) = self.searcher.settle(&self.cells, run)? else {
            let analysis = self.job.analyse(&self.job.id(number), stop)?;
            self.add_analysis(number, analysis);
            return Ok(());
        };
        for &object in settled.objects {
            if object >= self.counts.len() {
                self.counts.resize_with(object + 1, Default::default);
            }
            let (copies, samples) = &mut self.counts[object];
            *copies += 1;
            if samples.len() < KEPT && samples.last() != Some(&number) {
                samples.push(number);
            }
        }
        self.batch.settled_by.push((settled.by, number));
        if !settled.is_thorough {
            self.batch.findings.notes.insert(tangle_note());
        }
        Ok(())
    }

    fn add_analysis(&mut self, number: u64, analysis: Analysis) {
        let (id, findings) = (self.job.id(number), &mut self.batch.findings);
        let mut census: Vec<_> = analysis
            .census
            .iter()
            .map(|tally| (tally.apgcode.clone(), tally.count.clone()))
            .collect();
        if census.is_empty() {
            // A pattern that is one object from the start has only its own code.
            census.extend(analysis.apgcode.clone().map(|apgcode| (apgcode, 1u8.into())));
        }
        let is_counted = match analysis.kind {
            Kind::Empty | Kind::Dies => true,
            Kind::StillLife | Kind::Oscillator | Kind::Spaceship | Kind::Settles => {
                !census.is_empty()
            }
            _ => false,
        };
        if !is_counted {
            findings.unsettled.insert(id, super::saved::kept_of(analysis));
            return;
        }
        for (apgcode, copies) in census {
            let count = Count { copies, samples: vec![id.clone()] };
            findings.census.entry(apgcode).or_default().add(count);
        }
        findings.notes.extend(analysis.notes.into_iter().filter(|note| *note == tangle_note()));
        findings.add_lifespan(analysis.lifespan.and_then(|span| span.to_u64()).unwrap_or(0), id);
    }

    fn take_batch(&mut self, numbers: Range<u64>) -> Batch {
        let mut batch = Batch { numbers, ..mem::take(&mut self.batch) };
        let seen = self.counts.iter_mut().enumerate().filter(|(_, (copies, _))| *copies > 0);
        for (object, (copies, samples)) in seen {
            let samples = samples.drain(..).map(|number| self.job.id(number)).collect();
            let count = Count { copies: mem::take(copies).into(), samples };
            batch
                .findings
                .census
                .entry(self.searcher.apgcode(object).into())
                .or_default()
                .add(count);
        }
        batch
    }
}
