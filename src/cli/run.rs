//! `farlife run`

use super::args::{Crop, Distance, Printing, Reading, Stepping, parse_duration};
use super::batch::{Answer, Batch, Share};
use super::failure::{Failure, Outcome};
use super::inputs::Inputs;
use super::paths::label;
use super::progress::ProgressLine;
use super::report::Report;
use super::saving::{Destination, Saving, rescue};
use super::stop::{self, Deadline};
use super::{checkpoint, console, numbers};
use clap::Args;
use farlife::{BigUint, Checkpoint, Input, Universe};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A result that took this long is worth keeping somewhere, even if not where it was asked for.
const WORTH_RESCUING: Duration = Duration::from_secs(1);

/// Advance patterns, and print the generation, population and bounding box
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife run acorn -g 1e9
  farlife run gosper-gun -g 1e100 --json
  farlife run big.mc.gz -g 2^40 -o later.mc.gz
  farlife run glider -g 1e30 --crop 25e28,25e28,3,3 -o -
  farlife run big.mc.gz --until 1e12 --checkpoint big-run.mc --timeout 2h")]
pub struct Run {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    distance: Distance,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    crop: Crop,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    stepping: Stepping,
    /// Stop each pattern after this long, such as 30s or 2h, and report how far it came
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Save the state reached here, on a timer and on any stop, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "10m", requires = "checkpoint")]
    checkpoint_every: Duration,
    #[command(flatten)]
    printing: Printing,
}

impl Run {
    pub fn execute(self) -> Outcome {
        let patterns = self.inputs.list(&self.reading)?;
        if patterns.is_many() && (self.saving.output.is_some() || self.checkpoint.is_some()) {
            return Err(Failure::new(
                "-o and --checkpoint name one file, so they take one pattern",
            ));
        }
        if let (Some(checkpoint), Some(output)) = (&self.checkpoint, &self.saving.output)
            && resolved(checkpoint) == resolved(output)
        {
            return Err(Failure::new("-o and --checkpoint must name different files"));
        }
        let destination = self.saving.destination()?;
        let checkpoint = self.checkpoint.as_deref().map(checkpoint::open).transpose()?;
        let whole = Share {
            reading: self.reading.clone(),
            threads: self.stepping.threads.count(),
            printing: self.printing,
        };
        let is_output_taken = destination.as_ref().is_some_and(Destination::is_standard_output);
        Batch { whole, is_output_taken, time_limit: self.timeout }.run(patterns, |input, share| {
            self.run_one(input, share, destination.as_ref(), checkpoint.clone())
        })
    }

    fn run_one(
        &self,
        input: &Input,
        share: &Share,
        destination: Option<&Destination>,
        mut checkpoint: Option<Checkpoint>,
    ) -> Outcome<Answer> {
        let pattern = &input.name();
        let (line, name) = (ProgressLine::new(share.printing), label(pattern));
        let deadline = Deadline::after(self.timeout);
        let mut universe = share.open(input, deadline)?;
        let target = self.distance.target(&universe).map_err(|failure| failure.about(&name))?;
        Checkpoint::unmark(&mut universe);
        if let (Some(checkpoint), Some(path)) = (&mut checkpoint, &self.checkpoint) {
            universe = checkpoint::resume(checkpoint, path, universe, &target, deadline)?;
        }
        universe.set_engine(self.stepping.engine);
        universe.set_threads(share.threads);

        let hold = stop::hold();
        let start = universe.generation().clone();
        let stop = self
            .advance(&mut universe, &target, &line, deadline, checkpoint.as_ref())
            .err()
            .map(|error| Failure::stop(error).about(&name));
        line.erase();
        let is_refused = stop.as_ref().is_some_and(|stop| stop.stopped_by().is_none());
        let has_state = !is_refused || *universe.generation() > start;
        let mut is_checkpoint_lost = false;
        if has_state
            && let Some(checkpoint) = &checkpoint
            && let Err(error) = checkpoint.save(&universe)
        {
            let failure = rescue(error.into(), &universe);
            if stop.is_some() {
                return Err(failure);
            }
            // The run is finished, so `-o` and the report are still worth having.
            console::announce(failure);
            is_checkpoint_lost = true;
        }
        let stop = match stop {
            Some(failure) if is_refused => return Err(failure),
            stop => stop,
        };
        share.printing.show_statistics(&universe);
        self.crop.apply(&mut universe)?;
        let mut report = Report::about(pattern, &universe);
        report.state_on(&universe, share.threads);
        report.completion(stop.as_ref());
        if stop.is_some() {
            report.line(
                "complete",
                format!("no: the goal was generation {}", numbers::exact(&target)),
            );
        }
        drop(hold);

        if let Some(destination) = destination.filter(|_| stop.is_none()) {
            match destination.save(&universe) {
                Ok(()) => {}
                Err(failure) if is_checkpoint_lost => {
                    console::announce(failure);
                }
                Err(failure) if line.elapsed() < WORTH_RESCUING => return Err(failure),
                Err(failure) => return Err(rescue(failure, &universe)),
            }
        }
        report.time(line.elapsed());
        stop::free(universe);
        Ok(Answer { report, shortfall: stop.or(is_checkpoint_lost.then(|| Failure::new(""))) })
    }

    /// Runs to `target`, pausing for each checkpoint that falls due.
    fn advance(
        &self,
        universe: &mut Universe,
        target: &BigUint,
        line: &ProgressLine,
        deadline: Deadline,
        checkpoint: Option<&Checkpoint>,
    ) -> farlife::Result<()> {
        let mut control = line.control(Some(target), deadline.time_left());
        match checkpoint {
            Some(checkpoint) => {
                checkpoint.run(universe, target, &mut control, self.checkpoint_every, |error| {
                    console::note(
                        "error",
                        &format!("{error}; the run goes on, and will try again"),
                    );
                })
            }
            None if universe.generation() == target => Ok(()),
            None => universe.advance_with(target - universe.generation(), &mut control),
        }
    }
}

/// One spelling for a file that may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let by_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(by_folder).unwrap_or(absolute.clone())
}
