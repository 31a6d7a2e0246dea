//! The caller's thread of a search: it starts the workers, and counts their soups in order.
//!
//! So whenever it stops, the soups that are counted are the first of their range, and no others.

use super::Search;
use super::job::Job;
use super::lifespans::measure;
use super::worker::{Batch, Queue, work};
use crate::analysis::census::name_of;
use crate::analysis::verdict::Kind;
use crate::engine::{Cancel, Sighting, Watch};
use crate::error::{Error, Result};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

/// The longest wait between looks at the watch.
const TICK: Duration = Duration::from_millis(10);

/// After a stop, lifespans are still measured for this long, which is enough for Life.
const GRACE: Duration = Duration::from_millis(400);

/// A rule is given up once this many soups are undecided, if they are more than half of all.
const MAX_UNDECIDED: u64 = 8;

/// Something to do with the search now and then, while it runs.
pub(super) struct Timer<'a> {
    pub every: Duration,
    pub ring: &'a mut dyn FnMut(&Search),
}

pub(super) struct Collector<'a, 'w> {
    search: &'a mut Search,
    job: &'a Job,
    watch: Watch<'w>,
    timer: Timer<'a>,
    last_rung: Instant,
    /// The soups of this run, and how many of them were undecided.
    soups: u64,
    undecided: u64,
    sightings: Vec<Sighting>,
}

/// Stops the workers however the collector ends, since their scope waits for them.
struct StopOnDrop<'a>(&'a Cancel);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Runs `worker` on new threads while this one listens to them, and then stops them.
///
/// The threads are the search's own, since a pool would be left without its threads by a fork.
fn with_threads<T: Send>(
    threads: usize,
    stop: &Cancel,
    worker: &(impl Fn(Sender<T>) + Sync),
    listen: impl FnOnce(&Receiver<T>) -> Result<()>,
) -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        let _stop = StopOnDrop(stop);
        for started in 0..threads {
            let sender = sender.clone();
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, move || worker(sender))
                && started == 0
            {
                return Err(Error::from(error).prefixed("no thread can be started: "));
            }
        }
        drop(sender);
        listen(&receiver)
    })
}

impl<'a, 'w> Collector<'a, 'w> {
    pub fn new(search: &'a mut Search, job: &'a Job, watch: Watch<'w>, timer: Timer<'a>) -> Self {
        let (soups, undecided, sightings) = Default::default();
        let last_rung = Instant::now();
        Self { search, job, watch, timer, last_rung, soups, undecided, sightings }
    }

    pub fn run(mut self, ranges: Vec<Range<u64>>) -> Result<()> {
        let outcome = ranges.into_iter().try_for_each(|numbers| self.run_range(numbers));
        let measured = self.measure_lifespans();
        outcome.and(measured)
    }

    fn run_range(&mut self, Range { start, end }: Range<u64>) -> Result<()> {
        let queue =
            Queue { unclaimed: start.into(), uncounted: start.into(), end, stop: Cancel::new() };
        let job = self.job;
        let worker = |sender: Sender<_>| {
            if let Err(error) = work(job, &queue, &sender) {
                // After a stop nobody is listening.
                let _ = sender.send(Err(error));
            }
        };
        with_threads(job.threads, &queue.stop, &worker, |results| self.collect(&queue, results))
    }

    /// Fails if a stop has left some soups unmeasured.
    fn measure_lifespans(&mut self) -> Result<()> {
        let (job, watch, soups) = (self.job, &mut self.watch, self.search.soups());
        let (findings, stop) = (Mutex::new(&mut self.search.findings), Cancel::new());
        let worker = |_until_done: Sender<()>| measure(job, &findings, &stop);
        let mut stopped = None;
        let outcome = with_threads(job.threads, &stop, &worker, |done| {
            while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                if watch.is_report_due() {
                    watch.report(0, |progress| {
                        (progress.soups, progress.sightings) = (soups, Vec::new())
                    });
                }
                if let Err(error) = watch.check()
                    && stopped.get_or_insert_with(Instant::now).elapsed() >= GRACE
                {
                    return Err(error);
                }
            }
            Ok(())
        });
        if self.search.findings.unmeasured.is_empty() { Ok(()) } else { outcome }
    }

    fn collect(&mut self, queue: &Queue, results: &Receiver<Result<Batch>>) -> Result<()> {
        let mut early = BTreeMap::new();
        while queue.uncounted.load(Relaxed) < queue.end {
            self.poll()?;
            let batch = match results.recv_timeout(TICK) {
                Ok(batch) => batch?,
                Err(RecvTimeoutError::Timeout) => continue,
                // A worker has panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => break,
            };
            early.insert(batch.numbers.start, batch);
            while let Some(batch) = early.remove(&queue.uncounted.load(Relaxed)) {
                queue.uncounted.store(batch.numbers.end, Relaxed);
                self.count(batch)?;
            }
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<()> {
        if self.watch.is_report_due() {
            let (soups, sightings) = (self.search.soups(), mem::take(&mut self.sightings));
            self.watch
                .report(0, |progress| (progress.soups, progress.sightings) = (soups, sightings));
        }
        if self.last_rung.elapsed() >= self.timer.every {
            self.measure_lifespans()?;
            (self.timer.ring)(self.search);
            self.last_rung = Instant::now();
        }
        self.watch.check()
    }

    /// Adds the next soups to the search, and then fails if they show that the rule explodes.
    fn count(&mut self, Batch { numbers, findings, settled_by }: Batch) -> Result<()> {
        let Search { rule, findings: known, ids, .. } = &mut *self.search;
        let new =
            findings.census.iter().filter(|(apgcode, _)| !known.census.contains_key(*apgcode));
        self.sightings.extend(new.map(|(apgcode, count)| Sighting {
            apgcode: apgcode.clone(),
            name: name_of(rule, apgcode),
            soup: count.samples[0].to_string(),
        }));
        let mut outcome = Ok(());
        for (id, _) in
            findings.unsettled.iter().filter(|(_, analysis)| analysis.kind == Kind::Undecided)
        {
            self.undecided += 1;
            let (undecided, soups) = (self.undecided, self.soups + id.number + 1 - numbers.start);
            if undecided >= MAX_UNDECIDED && 2 * undecided > soups {
                outcome = outcome.and(Err(Error::unsupported(format!(
                    "soups explode under {rule}, or never settle: {undecided} of the first {soups} were still undecided after a full analysis"
                ))));
            }
        }
        self.soups += numbers.end - numbers.start;
        settled_by
            .into_iter()
            .for_each(|(bound, number)| known.add_bound(bound, self.job.id(number)));
        ids.add(&self.job.prefix, numbers);
        known.add(findings);
        outcome
    }
}
