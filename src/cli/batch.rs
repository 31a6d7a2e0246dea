//! Many patterns in one call: across the cores, under one memory ceiling, reported in order.

use super::args::{Printing, Reading};
use super::console;
use super::failure::{Failure, Outcome, Status};
use super::inputs::{Entry, Patterns};
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline, signals};
use super::words::Quiet;
use farlife::{Input, Universe};
use parking_lot::{Mutex, RwLock};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// What the system must allow for each worker. Its stack and its buffers are in no budget, and
/// under a tight `ulimit` a failure to allocate them would abort the program.
const WORKER_BYTES: usize = 16 << 20;

/// A stream may never end, so only this many answers wait for an earlier one or for the reader.
const MOST_WAITING: usize = 4096;

/// One pattern's part of the machine.
pub struct Share {
    pub reading: Reading,
    pub threads: usize,
    pub printing: Printing,
}

impl Share {
    pub fn open(&self, input: &Input, deadline: Deadline) -> Outcome<Universe> {
        self.reading.with_threads(self.threads).open_input(input, deadline)
    }
}

/// A result, and what there is to say if it is not the whole of what was asked.
pub struct Answer {
    pub report: Report,
    pub shortfall: Option<Failure>,
}

/// The place, the name and the answer of a pattern.
type Finished = (usize, PathBuf, Outcome<Answer>);

pub struct Batch {
    pub whole: Share,
    /// Whether a pattern is being written to standard output.
    pub is_output_taken: bool,
    /// The `--timeout` of each pattern. Their sum is the limit of the whole command.
    pub time_limit: Option<Duration>,
}

impl Batch {
    /// Prints every answer, and returns the worst status.
    pub fn run(
        &self,
        Patterns { count, mut entries }: Patterns,
        work: impl Fn(&Input, &Share) -> Outcome<Answer> + Sync,
    ) -> Outcome {
        let started = Instant::now();
        let enforce_deadline = |count: usize| {
            let sum = |limit: Duration| limit.saturating_mul(count.try_into().unwrap_or(u32::MAX));
            let left = self.time_limit.map(|limit| sum(limit).saturating_sub(started.elapsed()));
            stop::enforce(Deadline::after(left));
        };
        if count == Some(1)
            && let Some(Entry { name, input }) = entries.next()
        {
            enforce_deadline(1);
            let answer = input.and_then(|input| work(&input, &self.whole));
            return Ok(self.print(&name, answer, true).status);
        }
        let most_workers = farlife::default_memory_limit() / WORKER_BYTES;
        let workers = self.whole.threads.min(count.unwrap_or(usize::MAX)).min(most_workers).max(1);
        let (part, whole, machine) = (self.share(workers), self.share(1), RwLock::new(()));
        let answer = |input: Input| {
            let shared = machine.read();
            let answer = work(&input, &part);
            drop(shared);
            let failure = answer.as_ref().map_or_else(Some, |answer| answer.shortfall.as_ref());
            // What does not fit in its part gets the whole ceiling, once the others have paused.
            if workers > 1
                && failure.is_some_and(|failure| failure.lacks_memory)
                && !input.is_stream()
            {
                let _alone = machine.write();
                return work(&input, &whole);
            }
            answer
        };
        let entries = Mutex::new(entries.enumerate());
        let (printed, done, busy) =
            (AtomicUsize::new(0), AtomicUsize::new(0), AtomicUsize::new(workers));
        let next = || {
            let mut entries = entries.lock();
            // No more text is taken in while one pattern has the whole ceiling.
            drop(machine.read());
            let is_over = || signals::received().is_some() || stop::CANCEL.is_cancelled();
            let is_far_ahead =
                || done.load(Ordering::Relaxed) > printed.load(Ordering::Relaxed) + MOST_WAITING;
            while count.is_none() && is_far_ahead() && !is_over() {
                thread::sleep(Duration::from_millis(1));
            }
            if is_over() { None } else { entries.next() }
        };
        let take_patterns = |sender: mpsc::Sender<Finished>| {
            while let Some((at, Entry { name, input })) = next() {
                // If the output has closed, the next pattern is not taken.
                let _ = sender.send((at, name, input.and_then(answer)));
                done.fetch_add(1, Ordering::Relaxed);
            }
            // The whole command's deadline holds only once every pattern is done, so that one
            // slow pattern cannot cost the others their turn.
            if busy.fetch_sub(1, Ordering::AcqRel) == 1 {
                enforce_deadline(done.load(Ordering::Relaxed));
            }
        };
        let (sender, answers) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; workers] {
                scope.spawn(|| take_patterns(sender));
            }
            let worst = self.print_in_order(answers, count, &printed);
            // If the output has closed, the workers are still busy.
            stop::CANCEL.cancel();
            Ok(signals::received().map_or(worst, Status::Signal))
        })
    }

    /// One of so many equal parts of the machine.
    fn share(&self, parts: usize) -> Share {
        let Share { reading, threads, printing } = &self.whole;
        let memory = reading.memory.unwrap_or_else(farlife::default_memory_limit);
        Share {
            reading: Reading {
                memory: Some(memory / parts),
                quiet: Quiet(true),
                ..reading.clone()
            },
            threads: threads / parts,
            printing: Printing { quiet: true, ..*printing },
        }
    }

    fn print_in_order(
        &self,
        answers: mpsc::Receiver<Finished>,
        count: Option<usize>,
        printed: &AtomicUsize,
    ) -> Status {
        let line = ProgressLine::new(self.whole.printing);
        let (mut early, mut next, mut worst) = (BTreeMap::new(), 0, Status::Done);
        let of_all = count.map(|count| format!(" of {count}")).unwrap_or_default();
        loop {
            match answers.recv_timeout(Duration::from_millis(100)) {
                Ok((at, name, answer)) => drop(early.insert(at, (name, answer))),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return worst,
            }
            while let Some((name, answer)) = early.remove(&next) {
                line.erase();
                let Printed { status, is_output_open } = self.print(&name, answer, next == 0);
                worst = worst.max(status);
                if !is_output_open {
                    return worst;
                }
                next += 1;
                printed.store(next, Ordering::Relaxed);
            }
            line.show(|| format!("{}{of_all} patterns", next + early.len()));
        }
    }

    fn print(&self, pattern: &Path, answer: Outcome<Answer>, is_first: bool) -> Printed {
        let (mut report, shortfall) = match answer {
            Ok(Answer { report, shortfall }) => (Some(report), shortfall),
            Err(failure) => (Report::of_stop(pattern, &failure), Some(failure)),
        };
        if let Some(failure) = shortfall.as_ref().filter(|_| self.whole.printing.json_errors) {
            report.get_or_insert_with(|| Report::named(pattern)).error(failure);
        }
        let as_json = self.whole.printing.json;
        let printed = match report {
            None => Ok(()),
            Some(report) if self.is_output_taken => report.print(as_json, true),
            Some(report) if is_first || as_json => console::say(&report.render(as_json)),
            Some(report) => console::say(&format!("\n{}", report.render(as_json))),
        };
        let is_output_open = printed.is_ok();
        let status = match (shortfall, printed) {
            (None, Ok(())) => Status::Done,
            (Some(failure), Ok(())) | (None, Err(failure)) => console::announce(failure),
            // A closed pipe or terminal must not hide that a file was not saved.
            (Some(failure), Err(unprinted)) if unprinted.status != Status::BadInput => {
                console::announce(failure)
            }
            (Some(failure), Err(unprinted)) => {
                console::announce(failure);
                console::announce(unprinted)
            }
        };
        Printed { status, is_output_open }
    }
}

struct Printed {
    status: Status,
    is_output_open: bool,
}
