//! `farlife when`

use super::args::{Distance, Printing, Reading, Stepping, parse_duration, parse_rect};
use super::failure::{Failure, Outcome, Status};
use super::input::PATTERN_HELP;
use super::numbers::exact;
use super::paths::label;
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline};
use clap::Args;
use farlife::Rect;
use std::path::PathBuf;
use std::time::Duration;

/// Say when something first enters a rectangle; the status is 1 if nothing does
#[derive(Args)]
#[command(mut_group("distance", |group| group.required(true)))]
#[command(after_help = "\
Examples:
  farlife when circuit.rle --enters 80,60,10,10 -g 1e12
  farlife when gosper-gun --enters 1e12,0,1,2e12 -g 1e13")]
pub struct When {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// Wait until a cell of this rectangle that is dead at the start is alive
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_rect, allow_hyphen_values = true)]
    enters: Rect,
    #[command(flatten)]
    distance: Distance,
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

impl When {
    pub fn execute(self) -> Outcome {
        self.wait().map_err(|failure| self.printing.show_stop(&self.pattern, failure, false))
    }

    fn wait(&self) -> Outcome {
        let (line, name) = (ProgressLine::new(self.printing), label(&self.pattern));
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let reading = self.reading.with_threads(self.stepping.threads.count());
        let mut universe = reading.open(&self.pattern, deadline)?;
        self.stepping.apply(&mut universe);
        let last = self.distance.target(&universe).map_err(|failure| failure.about(&name))?;
        let mut control = line.control(Some(&last), deadline.time_left());
        let entered = universe.when(&self.enters, &last - universe.generation(), &mut control);
        line.erase();
        let entered = entered.map_err(|error| Failure::stop(error).about(&name))?;
        self.printing.show_statistics(&universe);

        let mut report = Report::about(&self.pattern, &universe);
        report.key("entered", entered.as_ref().map(ToString::to_string));
        let never = || format!("not by generation {}", exact(&last));
        report.line("entered", entered.as_ref().map_or_else(never, exact));
        report.completion(None);
        report.time(line.elapsed());
        report.print(self.printing.json, false)?;
        Ok(if entered.is_some() { Status::Done } else { Status::No })
    }
}
