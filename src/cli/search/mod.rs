//! `farlife search`

mod report;

use super::args::{Printing, Rules, Threads, parse_duration, parse_rule, parse_size};
use super::failure::{Failure, Outcome, Status};
use super::paths::{is_standard_error, is_standard_output, is_standard_stream, is_stream, label};
use super::progress::ProgressLine;
use super::stop::{self, Deadline};
use super::{console, numbers};
use clap::Args;
use farlife::{Control, Progress, Search, SearchCheckpoint, SoupSymmetry, parse_count};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An object is shown as rare if it was not in this many soups before.
const RARE_AFTER: u64 = 10_000;

/// Take the census of many random soups, which are Catagolue's
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife search --soups 1e6
  farlife search --soups 1e5 --symmetry D8_1 --rule B36/S23 --prefix mine_
  farlife search --soups 1e9 --checkpoint search.json --timeout 8h
  farlife search --from 1e9 --soups 1e9 --json > second.json
  farlife search --merge search.json second.json")]
pub struct SearchSoups {
    /// How many soups to run: 1000, 1e6, 2^30
    #[arg(long, value_name = "N", value_parser = parse_number, required_unless_present = "merge", allow_negative_numbers = true)]
    soups: Option<u64>,
    /// A soup's id is this text, and then its number
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    prefix: String,
    /// The number of the first soup
    #[arg(long, value_name = "K", value_parser = parse_number, default_value = "0", allow_negative_numbers = true)]
    from: u64,
    #[arg(long, value_name = "NAME", default_value = "C1", help = symmetry_help())]
    symmetry: SoupSymmetry,
    /// Any rule of two states and range 1 whose soups settle
    #[arg(long, default_value = "B3/S23", value_parser = parse_rule)]
    rule: String,
    /// Add up the JSON results or checkpoints in these files instead; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["soups", "prefix", "from", "symmetry", "rule", "checkpoint"])]
    merge: Vec<PathBuf>,
    /// Stop after this long, such as 30s or 2h, and report the soups done
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Save the soups done here, on a timer and on any stop, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "10m", requires = "checkpoint")]
    checkpoint_every: Duration,
    /// A ceiling such as 512M or 8G [default: half of what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object, with large numbers as strings
    #[arg(long)]
    json: bool,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

pub fn symmetry_help() -> String {
    let names: Vec<_> = SoupSymmetry::ALL.iter().map(SoupSymmetry::to_string).collect();
    format!("How a soup is laid out: {}", names.join(", "))
}

fn parse_number(text: &str) -> Result<u64, String> {
    let number = parse_count(text).map_err(|error| error.to_string())?;
    number.try_into().map_err(|_| "soups are numbered below 2^64".into())
}

impl SearchSoups {
    pub fn execute(self) -> Outcome {
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let line = ProgressLine::new(Printing { quiet: self.quiet, ..Printing::default() });
        match self.soups {
            Some(soups) => self.search(soups, &line, deadline),
            None => {
                let search = merged(&self.merge)?;
                report::print(&search, None, 0, line.elapsed(), self.json).map(|()| Status::Done)
            }
        }
    }

    fn search(&self, soups: u64, line: &ProgressLine, deadline: Deadline) -> Outcome {
        let end = self.from.checked_add(soups);
        let numbers = self.from
            ..end
                .ok_or_else(|| Failure::new("--from and --soups must add up to less than 2^64"))?;
        // With all its states, a History rule is refused rather than taken for its base.
        let mut rules = Rules::default();
        rules.all_states = true;
        let mut search = Search::new(rules.named(&self.rule, "search")?, self.symmetry)?;
        search.set_threads(self.threads.count());
        self.memory.inspect(|&bytes| search.set_memory_limit(bytes));
        let resume = |path| resume(path, &mut search, &self.prefix, numbers.clone());
        let checkpoint = self.checkpoint.as_deref().map(resume).transpose()?;

        let (hold, before) = (stop::hold(), search.soups());
        let mut control = Control::new()
            .cancelled_by(&stop::CANCEL)
            .time_limit(deadline.time_left())
            .on_progress(show_progress(line, before, soups));
        let outcome = match &checkpoint {
            Some(checkpoint) => {
                checkpoint.run(&mut search, &mut control, self.checkpoint_every, |error| {
                    console::note(
                        "error",
                        &format!("{error}; the search goes on, and will try again"),
                    );
                })
            }
            None => search.run(&self.prefix, numbers, &mut control),
        };
        line.erase();
        let stop = outcome.err().map(Failure::stop);
        let is_refused = stop.as_ref().is_some_and(|stop| stop.stopped_by().is_none());
        let done = search.soups() - before;
        let unsaved = checkpoint
            .filter(|_| !is_refused)
            .and_then(|checkpoint| checkpoint.save(&search).err());
        drop(hold);

        if !is_refused {
            report::print(&search, stop.as_ref(), done, line.elapsed(), self.json)?;
        }
        // The report is as good as the checkpoint, so it comes even if that could not be saved.
        unsaved.map(Failure::from).or(stop).map_or(Ok(Status::Done), Err)
    }
}

fn resume(
    path: &Path,
    search: &mut Search,
    prefix: &str,
    numbers: Range<u64>,
) -> Outcome<SearchCheckpoint> {
    if is_stream(path) || is_standard_output(path) || is_standard_error(path) {
        return Err(
            Failure::new("a checkpoint needs a file of its own").about(&path.to_string_lossy())
        );
    }
    SearchCheckpoint::resume(path, search, prefix, numbers).map_err(|error| match path.is_file() {
        true => Failure::new(format!(
            "{error}; it was left alone, so remove it or name another checkpoint"
        )),
        false => error.into(),
    })
}

/// An observer for a search that had `before` of its `goal` soups when it began.
fn show_progress(line: &ProgressLine, before: u64, goal: u64) -> impl FnMut(&Progress) {
    let mut shown = before;
    move |progress| {
        if std::mem::replace(&mut shown, progress.soups) >= RARE_AFTER && line.is_enabled() {
            for sighting in &progress.sightings {
                let object = report::object(&sighting.apgcode, sighting.name);
                console::note("new", &format!("{object} in soup {}", sighting.soup));
            }
        }
        let rate = (progress.soups - before) as f64 / progress.elapsed.as_secs_f64();
        let (done, goal) = (numbers::grouped(progress.soups), numbers::brief(goal));
        line.show(|| format!("{done} of {goal} soups, {} a second", numbers::measured(rate)));
    }
}

/// There is nothing to save after a stop, so that is left to the watchdog.
fn merged(paths: &[PathBuf]) -> Outcome<Search> {
    let mut sum: Option<Search> = None;
    for path in paths {
        let mut add = || {
            let search = match is_standard_stream(path) {
                true => Search::read(io::stdin())?,
                false => Search::read(File::open(path)?)?,
            };
            match &mut sum {
                Some(sum) => sum.merge(&search)?,
                None => sum = Some(search),
            }
            Ok(())
        };
        add().map_err(|failure: Failure| failure.about(&label(path)))?;
    }
    Ok(sum.expect("clap requires --soups or a file"))
}
