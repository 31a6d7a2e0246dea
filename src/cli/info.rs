//! `farlife info`

use super::args::{Crop, Printing, Reading, Threads};
use super::batch::{Answer, Batch, Share};
use super::failure::Outcome;
use super::inputs::Inputs;
use super::report::Report;
use super::stop::Deadline;
use clap::Args;
use farlife::Input;
use std::time::Instant;

/// For people, more comment lines than this are left to `--json`.
const COMMENTS_SHOWN: usize = 20;

/// Say what files hold, without running them
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife info huge.rle
  farlife info collection.zip --json-errors
  farlife info thread.txt --each
  find . -name '*.rle' | farlife info --files-from - --json")]
pub struct Info {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    crop: Crop,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    printing: Printing,
}

impl Info {
    pub fn execute(self) -> Outcome {
        let whole = Share {
            reading: self.reading.clone(),
            threads: self.threads.count(),
            printing: self.printing,
        };
        Batch { whole, is_output_taken: false, time_limit: None }
            .run(self.inputs.list(&self.reading)?, |input, share| self.describe(input, share))
    }

    fn describe(&self, input: &Input, share: &Share) -> Outcome<Answer> {
        let started = Instant::now();
        let mut universe = share.open(input, Deadline::NEVER)?;
        self.crop.apply(&mut universe)?;
        share.printing.show_statistics(&universe);
        let mut report = Report::about(&input.name(), &universe);
        report.state_on(&universe, share.threads);
        for (key, value) in [
            ("format", universe.source_format()),
            ("name", universe.name()),
            ("author", universe.author()),
        ] {
            if let Some(value) = value {
                report.text(key, value);
            }
        }
        let comments = universe.comments();
        report.key("comments", comments);
        for (at, comment) in comments.iter().take(COMMENTS_SHOWN).enumerate() {
            report.line(if at == 0 { "comments" } else { "" }, comment);
        }
        if comments.len() > COMMENTS_SHOWN {
            report.line("", format!("… and {} more lines", comments.len() - COMMENTS_SHOWN));
        }
        report.time(started.elapsed());
        Ok(Answer { report, shortfall: None })
    }
}
