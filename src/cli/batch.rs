//! Many patterns in one call: across the cores, under one memory ceiling, reported in order.

use super::args::{Printing, Reading};
use super::console;
use super::failure::{Failure, Outcome, Status};
use super::input::PATTERN_HELP;
use super::paths::{is_standard_stream, is_stream};
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline, signals};
use clap::Args;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{RwLock, mpsc};
use std::time::Duration;
use std::{fs, thread};

/// What the system must allow for each worker. Its stack and its buffers are in no budget, and
/// under a tight `ulimit` a failure to allocate them would abort the program.
const WORKER_BYTES: usize = 16 << 20;

#[derive(Args)]
pub struct Inputs {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP, required_unless_present = "files_from")]
    patterns: Vec<PathBuf>,
    /// Read more patterns' names from a file, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
}

impl Inputs {
    pub fn list(&self) -> Outcome<Vec<PathBuf>> {
        let mut patterns = self.patterns.clone();
        if let Some(list) = &self.files_from {
            patterns.extend(
                read_list(list)
                    .map_err(|error| Failure::from(error).about(&list.to_string_lossy()))?,
            );
        }
        if patterns.iter().chain(&self.files_from).filter(|path| is_standard_stream(path)).count()
            > 1
        {
            return Err(Failure::new("standard input (-) can be read only once"));
        }
        Ok(patterns)
    }
}

fn read_list(list: &Path) -> io::Result<Vec<PathBuf>> {
    let input: Box<dyn BufRead> = if is_standard_stream(list) {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(fs::File::open(list)?))
    };
    let lines = input.split(b'\n').collect::<io::Result<Vec<_>>>()?;
    let names = lines
        .iter()
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .map(|line| line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line));
    #[cfg(unix)]
    let path = |name: &[u8]| {
        PathBuf::from(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name))
    };
    #[cfg(not(unix))]
    let path = |name: &[u8]| PathBuf::from(&*String::from_utf8_lossy(name));
    Ok(names.filter(|name| !name.is_empty()).map(path).collect())
}

/// One pattern's part of the machine.
pub struct Share {
    pub reading: Reading,
    pub threads: usize,
    pub printing: Printing,
}

/// A result, and what there is to say if it is not the whole of what was asked.
pub struct Answer {
    pub report: Report,
    pub shortfall: Option<Failure>,
}

pub struct Batch<'a> {
    pub patterns: &'a [PathBuf],
    pub whole: Share,
    /// Whether a pattern is being written to standard output.
    pub is_output_taken: bool,
    /// The `--timeout` of each pattern. Their sum is the limit of the whole command.
    pub time_limit: Option<Duration>,
}

impl Batch<'_> {
    /// Prints every answer, and returns the worst status.
    pub fn run(&self, work: impl Fn(&Path, &Share) -> Outcome<Answer> + Sync) -> Outcome {
        let count = u32::try_from(self.patterns.len()).unwrap_or(u32::MAX);
        let deadline = Deadline::after(self.time_limit.map(|limit| limit.saturating_mul(count)));
        if let [pattern] = self.patterns {
            stop::enforce(deadline);
            return Ok(self.print(pattern, work(pattern, &self.whole), true).status);
        }
        let most_workers = farlife::default_memory_limit() / WORKER_BYTES;
        let workers = self.whole.threads.min(self.patterns.len()).min(most_workers).max(1);
        let memory = self.whole.reading.memory.unwrap_or_else(farlife::default_memory_limit);
        let share = |parts: usize| Share {
            reading: Reading { memory: Some(memory / parts), ..self.whole.reading.clone() },
            threads: self.whole.threads / parts,
            printing: Printing { quiet: true, ..self.whole.printing },
        };
        let (part, whole, machine) = (share(workers), share(1), RwLock::new(()));
        let answer = |pattern: &Path| {
            let answer =
                machine.read().map(|_shared| work(pattern, &part)).expect("no worker panics");
            let failure = answer.as_ref().map_or_else(Some, |answer| answer.shortfall.as_ref());
            // What does not fit in its part gets the whole ceiling, once the others have paused.
            if workers > 1
                && failure.is_some_and(|failure| failure.lacks_memory)
                && !is_stream(pattern)
            {
                return machine
                    .write()
                    .map(|_alone| work(pattern, &whole))
                    .expect("no worker panics");
            }
            answer
        };
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let take_patterns = |sender: mpsc::Sender<_>| {
            while signals::received().is_none() {
                let at = next.fetch_add(1, Ordering::Relaxed);
                let Some(pattern) = self.patterns.get(at) else { break };
                if sender.send((at, answer(pattern))).is_err() {
                    break;
                }
                // The whole command's deadline holds only once every pattern is done, so that one
                // slow pattern cannot cost the others their turn.
                if done.fetch_add(1, Ordering::Relaxed) + 1 == self.patterns.len() {
                    stop::enforce(deadline);
                }
            }
        };
        let (sender, answers) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; workers] {
                scope.spawn(|| take_patterns(sender));
            }
            let worst = self.print_in_order(answers);
            // If the output has closed, the workers are still busy.
            stop::CANCEL.cancel();
            Ok(signals::received().map_or(worst, Status::Signal))
        })
    }

    fn print_in_order(&self, answers: mpsc::Receiver<(usize, Outcome<Answer>)>) -> Status {
        let line = ProgressLine::new(self.whole.printing);
        let (mut early, mut printed, mut worst) = (BTreeMap::new(), 0, Status::Done);
        loop {
            match answers.recv_timeout(Duration::from_millis(100)) {
                Ok((at, answer)) => drop(early.insert(at, answer)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return worst,
            }
            while let Some(answer) = early.remove(&printed) {
                line.erase();
                let Printed { status, is_output_open } =
                    self.print(&self.patterns[printed], answer, printed == 0);
                worst = worst.max(status);
                if !is_output_open {
                    return worst;
                }
                printed += 1;
            }
            line.show(|| format!("{} of {} patterns", printed + early.len(), self.patterns.len()));
        }
    }

    fn print(&self, pattern: &Path, answer: Outcome<Answer>, is_first: bool) -> Printed {
        let (report, shortfall) = match answer {
            Ok(Answer { report, shortfall }) => (Some(report), shortfall),
            Err(failure) => (Report::of_stop(pattern, &failure), Some(failure)),
        };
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
