//! What `combine` and `metafy` share: one pattern is made of several, saved and reported.

use super::args::{Crop, Printing, Reading, Threads, parse_duration};
use super::failure::{Outcome, Status};
use super::input::read_standard_input_once;
use super::progress::ProgressLine;
use super::report::Report;
use super::saving::{Destination, Saving};
use super::stop::{self, Deadline};
use clap::Args;
use farlife::Universe;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Args)]
pub struct Building {
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    crop: Crop,
    /// Stop after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    printing: Printing,
}

impl Building {
    pub fn reading(&self) -> Reading {
        self.reading.with_threads(self.threads.count())
    }

    /// Reads `first` and hands it to `make`, which reads the `others`.
    pub fn build(
        &self,
        first: &Path,
        others: &[PathBuf],
        make: impl FnOnce(Universe, &ProgressLine, Deadline) -> Outcome<Universe>,
    ) -> Outcome {
        read_standard_input_once(others.iter().chain([&first.to_path_buf()]))?;
        let output = self.saving.output.as_deref().unwrap_or(Path::new("-"));
        let destination = Destination::new(output, self.saving.format)?;
        let is_output_taken = destination.is_standard_output();
        let line = ProgressLine::new(self.printing);
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let made =
            self.reading().open(first, deadline).and_then(|first| make(first, &line, deadline));
        line.erase();
        let mut universe =
            made.map_err(|failure| self.printing.show_stop(first, failure, is_output_taken))?;
        self.crop.apply(&mut universe)?;
        destination.save_unless_stopped(&universe)?;
        self.printing.show_statistics(&universe);
        if self.printing.json {
            let mut report = Report::about(first, &universe);
            report.state(&universe);
            report.print(true, is_output_taken)?;
        }
        Ok(Status::Done)
    }
}
