//! `farlife series`

mod plot;

use super::args::{Crop, Distance, Printing, Reading, Stepping, parse_duration};
use super::console;
use super::failure::{Failure, Outcome, Status};
use super::input::PATTERN_HELP;
use super::paths::{is_standard_output, label};
use super::progress::ProgressLine;
use super::report::{Report, box_json, state_counts, states_json};
use super::stop::{self, Deadline};
use clap::Args;
use farlife::{BigInt, BigUint, Rect, Spacing, Universe, parse_count};
use num_traits::{ToPrimitive, Zero};
use plot::Plot;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Rows that come quicker than this are printed together, since a write would take as long as a step.
const QUICK_ROW: Duration = Duration::from_micros(100);

/// A pipe takes this much whole, so a stop never cuts a row in two.
const HELD_BYTES: usize = 3 << 10;

const BOX_COLUMNS: [&str; 6] = ["min_x", "min_y", "max_x", "max_y", "width", "height"];

/// Print the population and bounding box at many generations, as CSV or JSON lines
#[derive(Args)]
#[command(mut_group("distance", |group| group.required(true)), after_help = "\
Examples:
  farlife series r-pentomino -g 1200 --every 10
  farlife series max -g 1e12 --log --plot growth.svg")]
pub struct Series {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP)]
    pattern: PathBuf,
    #[command(flatten)]
    distance: Distance,
    /// The generations between rows [default: a hundredth of the run]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    every: Option<BigUint>,
    /// A row after 0, 1, 2, 4, 8, … generations, and logarithmic axes
    #[arg(long, conflicts_with = "every")]
    log: bool,
    /// Also draw population against generation, as .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Stop after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    crop: Crop,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    stepping: Stepping,
    #[command(flatten)]
    printing: Printing,
}

impl Series {
    pub fn execute(self) -> Outcome {
        if self.every.as_ref().is_some_and(BigUint::is_zero) {
            return Err(Failure::new("--every must be at least 1"));
        }
        let (line, name) = (ProgressLine::new(self.printing), label(&self.pattern));
        let deadline = stop::enforce(Deadline::after(self.timeout));
        let is_output_taken = self.plot.as_deref().is_some_and(is_standard_output);
        let mut universe = (self
            .reading
            .with_threads(self.stepping.threads.count())
            .open(&self.pattern, deadline))
        .map_err(|failure| self.printing.show_stop(&self.pattern, failure, is_output_taken))?;
        self.stepping.apply(&mut universe);
        let (first, last) = (universe.generation().clone(), self.distance.target(&universe)?);
        let mut plot = self
            .plot
            .as_deref()
            .map(|path| Plot::new(path, self.log, &first, &last))
            .transpose()?;
        let spacing = match self.every.clone() {
            _ if self.log => Spacing::Doubling,
            every => every.map(Spacing::Every).unwrap_or_default(),
        };
        let mut steps = spacing.steps(&last - &first)?;

        let mut rows = String::new();
        if !self.printing.json {
            rows = format!("generation,population,{}\n", BOX_COLUMNS.join(","));
        }
        let (mut stop, mut last_row) = (None, None);
        loop {
            let (row, population) = self.row(&mut universe, stop.as_ref()).inspect_err(|_| {
                // The failure matters more than one to print what came before it.
                let _ = self.say(&mut rows, plot.as_ref());
            })?;
            rows.extend([&row, "\n"]);
            let now = Instant::now();
            let is_quick =
                last_row.replace(now).is_some_and(|last| now - last < QUICK_ROW) && !self.log;
            let mut printed = Ok(());
            if !is_quick
                || rows.len() >= HELD_BYTES
                || stop.is_some()
                || *universe.generation() == last
            {
                line.erase();
                printed = self.say(&mut rows, plot.as_ref());
            }
            if let Some(stop) = stop {
                return Err(stop);
            }
            printed?;
            if let Some(plot) = &mut plot {
                plot.add(universe.generation(), &population);
            }
            let Some(step) = steps.next() else { break };
            let mut control = line.control(Some(&last), deadline.time_left());
            let hold = stop::hold();
            stop = universe
                .advance_with(step, &mut control)
                .err()
                .map(|error| self.stopped(error).about(&name));
            drop(hold);
            // JSON marks the state that a stop reached; in CSV it would pass for a regular row.
            if let Some(failure) =
                stop.take_if(|stop| !self.printing.json || stop.status == Status::BadInput)
            {
                line.erase();
                let _ = self.say(&mut rows, plot.as_ref());
                return Err(failure);
            }
        }
        self.printing.show_statistics(&universe);
        plot.map_or(Ok(()), |plot| plot.save(universe.name().unwrap_or(&name)))?;
        Ok(Status::Done)
    }

    /// Prints `rows` and clears them. A closed pipe ends the series, unless there is a plot still to make.
    fn say(&self, rows: &mut String, plot: Option<&Plot>) -> Outcome<()> {
        let rows = std::mem::take(rows);
        let Some(row) = rows.strip_suffix('\n') else { return Ok(()) };
        match plot {
            None => console::say(row),
            Some(plot) if plot.is_standard_output() => {
                console::aside(&rows);
                Ok(())
            }
            Some(_) => console::say_if_open(row),
        }
    }

    fn stopped(&self, error: farlife::Error) -> Failure {
        let mut failure = Failure::stop(error);
        if self.plot.is_some() {
            failure.message += "; the plot was not saved";
        }
        failure
    }

    /// A row and its population. After `stop`, it is the state that was reached.
    fn row(&self, universe: &mut Universe, stop: Option<&Failure>) -> Outcome<(String, BigUint)> {
        let _hold = stop.map(|_| stop::hold());
        let whole = self.crop.crop.as_ref().map(|_| universe.snapshot());
        self.crop.apply(universe)?;
        let (population, bounds) = (universe.population(), universe.bounding_box());
        let states = self.printing.json.then(|| state_counts(universe)).flatten();
        whole.map_or(Ok(()), |whole| universe.restore(&whole))?;
        let generation = universe.generation();
        let row = if self.printing.json {
            let mut report = Report::default();
            report.key("generation", generation.to_string());
            report.key("population", population.to_string());
            if let Some(counts) = states {
                report.key("states", states_json(&counts));
            }
            report.key("bounding_box", box_json(bounds.as_ref()));
            report.completion(stop);
            report.render(true)
        } else {
            csv_row(generation, &population, bounds.as_ref())
        };
        Ok((row, population))
    }
}

/// The columns of the box are blank for an empty pattern.
fn csv_row(generation: &BigUint, population: &BigUint, bounds: Option<&Rect>) -> String {
    // A single step takes a few microseconds, and so would the formatting of eight big numbers.
    fn push(row: &mut String, number: &(impl ToPrimitive + ToString)) {
        match number.to_i64() {
            Some(small) => row.push_str(itoa::Buffer::new().format(small)),
            None => row.push_str(&number.to_string()),
        }
        row.push(',');
    }
    let mut row = String::with_capacity(128);
    [generation, population].into_iter().for_each(|number| push(&mut row, number));
    match bounds {
        Some(rect) => {
            let corners: [&BigInt; 4] = [rect.min_x(), rect.min_y(), rect.max_x(), rect.max_y()];
            corners.into_iter().for_each(|number| push(&mut row, number));
            [rect.width(), rect.height()].iter().for_each(|number| push(&mut row, number));
        }
        None => row.push_str(&",".repeat(BOX_COLUMNS.len())),
    }
    row.pop();
    row
}
