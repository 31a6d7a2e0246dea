//! `farlife census`

use super::args::{Printing, Reading, Stepping, parse_duration};
use super::failure::{Failure, Outcome, Status};
use super::input::PATTERN_HELP;
use super::listing::Listing;
use super::paths::label;
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline};
use super::tallies::{notes, tallies};
use clap::Args;
use farlife::{BigUint, CensusOptions, Object, parse_count};
use std::path::PathBuf;
use std::time::Duration;

/// Count the still lifes, oscillators and ships of one generation, settled or not
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife census acorn@+2000
  farlife census gosper-gun@+3e13 --list --limit 10
  farlife census computer.mc.gz --crop 0,0,1000,1000 --list --json")]
pub struct Census {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    #[command(flatten)]
    listing: Listing,
    /// The longest period to look for [default: 256]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_period: Option<BigUint>,
    /// Stop after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    stepping: Stepping,
    #[command(flatten)]
    printing: Printing,
}

impl Census {
    pub fn execute(self) -> Outcome {
        self.count().map_err(|failure| self.printing.show_stop(&self.pattern, failure, false))
    }

    fn count(&self) -> Outcome {
        let line = ProgressLine::new(self.printing);
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let reading = self.reading.with_threads(self.stepping.threads.count());
        let mut universe = reading.open(&self.pattern, deadline)?;
        self.stepping.apply(&mut universe);
        let mut options = CensusOptions::new();
        if let Some(period) = &self.max_period {
            options = options.max_period(period.try_into().unwrap_or(u64::MAX));
        }
        let options = self.listing.crop.iter().cloned().fold(options, CensusOptions::within);
        let census = universe.census(&options, &mut line.control(None, deadline.time_left()));
        line.erase();
        let census = census.map_err(|error| Failure::stop(error).about(&label(&self.pattern)))?;
        self.printing.show_statistics(&universe);

        let mut report = Report::about(&self.pattern, &universe);
        report.number("generation", universe.generation());
        if census.tallies.is_empty() {
            report.key("census", Vec::<String>::new());
            report.line("census", "no objects");
        }
        tallies(&mut report, "census", &census.tallies);
        report.number("active", &census.active);
        notes(&mut report, &census.notes);
        report.completion(None);
        report.time(line.elapsed());
        report.print(self.printing.json, false)?;
        let row = |Object { x, y, apgcode, name, .. }| {
            [Some(x.to_string()), Some(y.to_string()), Some(apgcode.into()), name.map(String::from)]
        };
        let keys = ["x", "y", "apgcode", "name"];
        self.listing.print(keys, census.iter().map(row), self.printing.json, deadline)?;
        Ok(Status::Done)
    }
}
