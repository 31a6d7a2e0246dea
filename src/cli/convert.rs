//! `farlife convert`

use super::args::{Crop, Printing, Reading, Threads};
use super::failure::{Outcome, Status};
use super::input::PATTERN_HELP;
use super::report::Report;
use super::saving::{Destination, FormatChoice};
use super::stop::Deadline;
use clap::Args;
use std::path::PathBuf;

/// Save a pattern in another format
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife convert in.lif out.rle
  farlife convert huge.mc.gz part.rle --crop -100,-100,200,200
  farlife convert xq4_6frc - --format plaintext")]
pub struct Convert {
    #[arg(value_name = "IN", help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The file to write: .rle, .mc, .mcl, .cells or .lif, with .gz if wanted; - is standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    format: FormatChoice,
    #[command(flatten)]
    crop: Crop,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    printing: Printing,
}

impl Convert {
    pub fn execute(self) -> Outcome {
        let destination = Destination::new(&self.output, self.format)?;
        let reading = self.reading.with_threads(self.threads.count());
        let mut universe = reading.open(&self.pattern, Deadline::NEVER)?;
        self.crop.apply(&mut universe)?;
        destination.save_unless_stopped(&universe)?;
        self.printing.show_statistics(&universe);
        if self.printing.json {
            let mut report = Report::about(&self.pattern, &universe);
            report.state(&universe);
            report.print(true, destination.is_standard_output())?;
        }
        Ok(Status::Done)
    }
}
