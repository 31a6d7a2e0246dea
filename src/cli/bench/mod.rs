//! `farlife bench`

mod plot;
mod table;

use super::args::{Distance, Printing, Reading, Threads, engine_parser, parse_duration};
use super::chart::ChartFile;
use super::failure::{Failure, Outcome, Status};
use super::input::{PATTERN_HELP, load};
use super::paths::label;
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::Deadline;
use clap::Args;
use farlife::{BigUint, Engine, ErrorKind, Format, Loader, Rule, Universe};
use std::fs::{self, File};
use std::io::Seek;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const DEFAULT_BUDGET: Duration = Duration::from_secs(5);

/// Time the engines side by side, and check that they agree cell for cell
#[derive(Args)]
#[command(mut_group("distance", |group| group.required(true)), after_help = "\
Examples:
  farlife bench gosper-gun -g 1e6
  farlife bench acorn -g 5206 --engine hashlife,naive --json
  farlife bench gosper-gun -g 1e12 --engine hashlife,naive --plot times.svg")]
pub struct Bench {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    pattern: PathBuf,
    #[command(flatten)]
    distance: Distance,
    /// The engines to run [default: all that take the rule]
    #[arg(long = "engine", value_name = "ENGINE", value_delimiter = ',', value_parser = engine_parser())]
    engines: Vec<Engine>,
    /// Each engine's time budget [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// Also draw time against generations, as .svg or .png; each engine gets a second budget for it
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    printing: Printing,
}

/// A pattern put away in a temporary file, where it does not count in the next engine's memory.
struct Stored {
    file: File,
    /// Its name alone may not find it again.
    rule: Rule,
}

impl Stored {
    fn new(universe: &Universe) -> Outcome<Self> {
        let file =
            tempfile::tempfile().map_err(|error| Failure::from(error).about("a temporary file"))?;
        universe.write(&file, Format::Macrocell)?;
        Ok(Self { file, rule: universe.rule().clone() })
    }

    fn load(&self, loader: Loader) -> Outcome<Universe> {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        load(&loader.rule(self.rule.clone()), file, Deadline::NEVER)
    }
}

/// How one engine did.
struct Trial {
    engine: Engine,
    time: Duration,
    reached: BigUint,
    peak_memory: Option<usize>,
    /// Why it did not finish.
    stop: Option<ErrorKind>,
    cells: Stored,
    /// The generation at which it was compared with the engine that went furthest, and the verdict.
    agreement: Option<(BigUint, bool)>,
}

impl Bench {
    pub fn execute(self) -> Outcome {
        self.compare().map_err(|failure| self.printing.show_stop(&self.pattern, failure, false))
    }

    fn compare(&self) -> Outcome {
        let plot = self.plot.as_deref().map(ChartFile::new).transpose()?;
        if plot.as_ref().is_some_and(ChartFile::is_standard_output) {
            return Err(Failure::new("the table takes standard output, so --plot needs a file"));
        }
        // A budget is for stepping, and may be less than a large file takes to read.
        // A pipe or a move may never end.
        let deadline = Deadline::after(self.timeout.filter(|_| !self.pattern.is_file()));
        let universe =
            self.reading.with_threads(self.threads.count()).open(&self.pattern, deadline)?;
        let (first, target) = (universe.generation().clone(), self.distance.target(&universe)?);
        if target == first {
            return Err(Failure::new("there is nothing to time in 0 generations"));
        }
        let (mut report, start) =
            (Report::about(&self.pattern, &universe), Stored::new(&universe)?);
        let title = universe.name().map_or_else(|| label(&self.pattern), String::from);
        drop(universe);

        let mut trials = Vec::new();
        for &engine in if self.engines.is_empty() { Engine::ALL } else { &self.engines } {
            match self.time(engine, &start, &target, self.budget()) {
                Ok(trial)
                    if trial.stop == Some(ErrorKind::Unsupported) && self.engines.is_empty() => {}
                trial => trials.push(trial?),
            }
        }
        self.cross_check(&mut trials, &start)?;
        let agree =
            trials.iter().all(|trial| trial.agreement.as_ref().is_none_or(|&(_, same)| same));
        report.number("generations", &target - &first);
        let mut saved = Ok(());
        if let Some(file) = &plot {
            let timings = trials.iter().map(|trial| self.timings(trial, &start, &first));
            let timings = timings.collect::<Outcome<Vec<_>>>()?;
            saved = plot::save(file, &title, &(&target - &first), &timings);
        }
        // Neither a full disk nor a closed pipe loses the other result.
        saved.and(table::print(report, &trials, &first, &target, agree, self.printing.json))?;
        Ok(if agree { Status::Done } else { Status::No })
    }

    fn budget(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_BUDGET)
    }

    /// The pattern as it was read, with an empty cache.
    fn fresh(&self, engine: Engine, start: &Stored) -> Outcome<Universe> {
        let mut universe = start.load(self.reading.plain_loader())?;
        universe.set_engine(engine);
        universe.set_threads(self.threads.count());
        Ok(universe)
    }

    /// The time that a run took, and why it did not finish.
    fn advance(
        &self,
        universe: &mut Universe,
        target: &BigUint,
        budget: Duration,
        line: &ProgressLine,
    ) -> Outcome<(Duration, Option<ErrorKind>)> {
        let (mut control, started) = (line.control(Some(target), budget), Instant::now());
        let outcome = universe.advance_with(target - universe.generation(), &mut control);
        let time = started.elapsed();
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(Failure::stop(error)),
            Err(error) if error.kind() == ErrorKind::Unsupported && !self.engines.is_empty() => {
                Err(error.into())
            }
            outcome => Ok((time, outcome.err().map(|error| error.kind()))),
        }
    }

    fn time(
        &self,
        engine: Engine,
        start: &Stored,
        target: &BigUint,
        budget: Duration,
    ) -> Outcome<Trial> {
        let is_peak_reset = fs::write("/proc/self/clear_refs", "5").is_ok();
        let mut universe = self.fresh(engine, start)?;
        let line = ProgressLine::new(self.printing);
        let (time, stop) = self.advance(&mut universe, target, budget, &line)?;
        let peak_memory = peak_memory().filter(|_| is_peak_reset);
        line.erase();
        self.printing.show_statistics(&universe);
        let (reached, cells) = (universe.generation().clone(), Stored::new(&universe)?);
        Ok(Trial { engine, time, reached, peak_memory, stop, cells, agreement: None })
    }

    /// Compares each engine with the one that went furthest, at the last generation that both reached.
    fn cross_check(&self, trials: &mut [Trial], start: &Stored) -> Outcome<()> {
        // `auto` is made of the others, so Hashlife is the better witness when they tie.
        let furthest = (0..trials.len())
            .max_by_key(|&at| (&trials[at].reached, trials[at].engine == Engine::Hashlife));
        let Some(furthest) = furthest else { return Ok(()) };
        for at in (0..trials.len()).filter(|&at| at != furthest) {
            let (trial, witness) = (&trials[at], &trials[furthest]);
            let again = (trial.reached < witness.reached)
                .then(|| self.time(witness.engine, start, &trial.reached, Duration::MAX))
                .transpose()?;
            let witness = again.as_ref().unwrap_or(witness);
            if witness.reached == trial.reached {
                let cells = trial.cells.load(self.reading.plain_loader())?;
                let others = witness.cells.load(Loader::new().memory_shared_with(&cells))?;
                let comparison = cells.compare(&others)?;
                let same = comparison.only_in_first + comparison.only_in_second == BigUint::ZERO;
                trials[at].agreement = Some((trials[at].reached.clone(), same));
            }
        }
        Ok(())
    }
}

/// The most memory that the process has held since the peak was reset, where the system tells.
fn peak_memory() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<usize>().ok()? << 10)
}
