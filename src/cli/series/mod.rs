//! `farlife series`

mod plot;

use super::args::{Crop, Distance, Printing, Reading, Stepping, parse_duration};
use super::console;
use super::failure::{Failure, Outcome, Status};
use super::input::{PATTERN_HELP, label};
use super::progress::ProgressLine;
use super::report::box_json;
use clap::Args;
use farlife::{BigUint, Universe, parse_count};
use num_integer::Integer;
use num_traits::{One, Zero};
use plot::Plot;
use serde_json::json;
use std::{path::PathBuf, time::Duration};

const DEFAULT_ROWS: u8 = 100;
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
        let mut universe = self.reading.open(&self.pattern)?;
        self.stepping.apply(&mut universe);
        let (first, last) = (universe.generation().clone(), self.distance.target(&universe)?);
        let mut plot = self
            .plot
            .as_deref()
            .map(|path| Plot::new(path, self.log, &first, &last))
            .transpose()?;
        let every =
            self.every.clone().unwrap_or_else(|| (&last - &first).div_ceil(&DEFAULT_ROWS.into()));

        if !self.printing.json {
            self.say(&format!("generation,population,{}", BOX_COLUMNS.join(",")))?;
        }
        let mut stop = None;
        loop {
            line.erase();
            let population = self.print_row(&mut universe, stop.is_none())?;
            plot.iter_mut().for_each(|plot| plot.add(universe.generation(), &population));
            if let Some(stop) = stop {
                return Err(stop);
            }
            if *universe.generation() == last {
                break;
            }
            let step = if self.log {
                (universe.generation() - &first).max(BigUint::one())
            } else {
                every.clone()
            };
            let (before, mut control) = (
                universe.generation().clone(),
                line.control(Some(&last), line.time_left(self.timeout)),
            );
            stop = universe
                .advance_with(step.min(&last - &before), &mut control)
                .err()
                .map(|error| self.stopped(error).about(&name));
            // JSON marks the state that a stop reached; in CSV it would pass for a regular row.
            if let Some(failure) =
                stop.take_if(|stop| !self.printing.json || stop.status == Status::BadInput)
            {
                return Err(failure);
            }
        }
        self.printing.show_statistics(&universe);
        plot.map_or(Ok(()), |plot| plot.save(universe.name().unwrap_or(&name)))?;
        Ok(Status::Done)
    }

    /// A closed pipe ends the series, unless there is a plot still to make.
    fn say(&self, row: &str) -> Outcome<()> {
        match console::say(row) {
            Err(closed) if closed.status == Status::Done && self.plot.is_some() => Ok(()),
            outcome => outcome,
        }
    }

    fn stopped(&self, error: farlife::Error) -> Failure {
        let mut failure = Failure::stop(error);
        failure.message.extend(self.plot.as_ref().map(|_| "; the plot was not saved"));
        failure
    }

    /// Returns the population that it printed.
    fn print_row(&self, universe: &mut Universe, is_regular: bool) -> Outcome<BigUint> {
        let whole = self.crop.crop.as_ref().map(|_| universe.snapshot());
        self.crop.apply(universe)?;
        let (population, bounds) =
            (universe.population(), box_json(universe.bounding_box().as_ref()));
        whole.map_or(Ok(()), |whole| universe.restore(&whole))?;
        let generation = universe.generation().to_string();
        self.say(&if self.printing.json {
            json!({"generation": generation, "population": population.to_string(), "bounding_box": bounds, "complete": is_regular}).to_string()
        } else {
            format!(
                "{generation},{population},{}",
                BOX_COLUMNS.map(|column| bounds[column].as_str().unwrap_or_default()).join(",")
            )
        })?;
        Ok(population)
    }
}
