//! `farlife find`

use super::args::{Printing, Reading, Threads, parse_duration};
use super::failure::{Failure, Outcome, Status};
use super::input::{PATTERN_HELP, read_standard_input_once};
use super::listing::Listing;
use super::progress::ProgressLine;
use super::report::Report;
use super::saving::{Destination, Saving};
use super::stop::{self, Deadline};
use super::tallies::notes;
use clap::Args;
use farlife::{BigUint, FindOptions, Match};
use std::path::PathBuf;
use std::time::Duration;

/// Count, list or replace the copies of one pattern in another; the status is 1 if there is none
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife find eater computer.mc.gz
  farlife find glider gosper-gun@+3e13 --list --limit 10
  farlife find eater circuit.rle --replace block@1,1 -o changed.rle")]
pub struct Find {
    /// The pattern to look for, in any orientation and phase, with no other cell touching it
    needle: PathBuf,
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Ignore the cells that touch it
    #[arg(long)]
    loose: bool,
    /// Try only the orientation and phase that it has
    #[arg(long)]
    as_is: bool,
    #[command(flatten)]
    listing: Listing,
    /// Put this pattern in each place, advanced, turned and shifted as the needle was
    #[arg(long, value_name = "OTHER", requires = "output")]
    replace: Option<PathBuf>,
    #[command(flatten)]
    saving: Saving,
    /// Stop after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    printing: Printing,
}

impl Find {
    pub fn execute(self) -> Outcome {
        read_standard_input_once([&self.needle, &self.pattern].into_iter().chain(&self.replace))?;
        if self.saving.output.is_some() && self.replace.is_none() {
            return Err(Failure::new("-o saves the result of --replace OTHER, which is missing"));
        }
        let destination = self.saving.destination()?;
        let is_output_taken = destination.as_ref().is_some_and(Destination::is_standard_output);
        if is_output_taken && self.listing.list {
            return Err(Failure::new("--list needs standard output, so give -o a file"));
        }
        self.find(destination.as_ref(), is_output_taken)
            .map_err(|failure| self.printing.show_stop(&self.pattern, failure, is_output_taken))
    }

    fn find(&self, destination: Option<&Destination>, is_output_taken: bool) -> Outcome {
        let (line, threads) = (ProgressLine::new(self.printing), self.threads.count());
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let reading = self.reading.with_threads(threads);
        let mut needle = reading.open(&self.needle, deadline)?;
        let open = |pattern: &PathBuf| reading.open_beside(&needle, pattern, deadline);
        let other = self.replace.as_ref().map(open).transpose()?;
        let mut universe = open(&self.pattern)?;
        needle.set_threads(threads);
        let options = FindOptions::new().loose(self.loose).as_is(self.as_is);
        let options = self.listing.crop.iter().cloned().fold(options, FindOptions::within);

        let control = &mut line.control(None, deadline.time_left());
        let matches = match &other {
            Some(other) => universe.replace(&needle, other, &options, control),
            None => universe.find(&needle, &options, control),
        };
        line.erase();
        let matches = matches.map_err(Failure::stop)?;
        if let Some(destination) = destination {
            destination.save_unless_stopped(&universe)?;
        }
        self.printing.show_statistics(&universe);

        let mut report = Report::about(&self.pattern, &universe);
        report.number("generation", universe.generation());
        report.text("needle", self.needle.to_string_lossy());
        if let Some(period) = matches.period {
            report.number("period", period);
        }
        report.number("count", &matches.count);
        notes(&mut report, &matches.notes);
        report.completion(None);
        report.time(line.elapsed());
        report.print(self.printing.json, is_output_taken)?;
        let row = |Match { x, y, symmetry, phase, .. }| {
            [x.to_string(), y.to_string(), symmetry.to_string(), phase.to_string()].map(Some)
        };
        let keys = ["x", "y", "symmetry", "phase"];
        self.listing.print(keys, matches.iter().map(row), self.printing.json, deadline)?;
        Ok(if matches.count == BigUint::ZERO { Status::No } else { Status::Done })
    }
}
