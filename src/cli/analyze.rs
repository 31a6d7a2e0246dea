//! `farlife analyze`

use super::args::{Crop, Printing, Reading, Stepping, parse_duration};
use super::batch::{Answer, Batch, Share};
use super::details;
use super::failure::{Failure, Outcome, Status};
use super::growth;
use super::inputs::Inputs;
use super::numbers::exact;
use super::paths::label;
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline};
use super::tallies::{notes, tallies};
use clap::Args;
use farlife::{Analysis, BigUint, ErrorKind, Input, parse_count};
use serde_json::json;
use std::{path::Path, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

const WHOLE_PATTERN_NOTE: &str = "--period tests the whole pattern, and a gun never repeats as a \
    whole, since its stream grows; leave out --period to find a gun's period";

const NO_GUNS_NOTE: &str = "--period tests the whole pattern, and a gun never repeats as a whole; \
    under this rule a gun's period cannot be found";

/// Say what patterns are: period, speed, lifespan, census
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife analyze lidka
  farlife analyze pulsar --details
  farlife analyze ship.rle --period 270
  farlife analyze soups/*.rle --json
  farlife soup 256x256 --seed 7 | farlife analyze -")]
pub struct Analyze {
    #[command(flatten)]
    inputs: Inputs,
    /// Only test this period; the status is 1 if the pattern does not repeat after it
    #[arg(long, value_name = "N", value_parser = parse_count)]
    period: Option<BigUint>,
    /// Add mod, heat, rotor, stator, populations and the range of rules, or a methuselah's peak
    #[arg(long)]
    details: bool,
    /// The time for each pattern, after which it is undecided [default: 60s]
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

impl Analyze {
    pub fn execute(self) -> Outcome {
        let whole = Share {
            reading: self.reading.clone(),
            threads: self.stepping.threads.count(),
            printing: self.printing,
        };
        // The default limit is on the analysis alone, so that results can wait in a pager.
        Batch { whole, is_output_taken: false, time_limit: self.timeout }
            .run(self.inputs.list(&self.reading)?, |input, share| self.analyze(input, share))
    }

    fn analyze(&self, input: &Input, share: &Share) -> Outcome<Answer> {
        let pattern = &input.name();
        let line = ProgressLine::new(share.printing);
        let deadline = Deadline::after(self.timeout.or(Some(DEFAULT_TIMEOUT)));
        let mut universe = match share.open(input, deadline) {
            Err(stop) if stop.stopped_by().is_some() => {
                return Ok(self.unread(pattern, stop, &line));
            }
            universe => universe?,
        };
        let _hold = stop::hold();
        self.crop.apply(&mut universe)?;
        universe.set_engine(self.stepping.engine);
        universe.set_threads(share.threads);
        let mut control = line.control(None, deadline.time_left());
        let outcome = match &self.period {
            Some(period) => universe.test_period(period.clone(), &mut control),
            None => universe.analyze(&mut control).map(Some),
        };
        let figures = match &outcome {
            Ok(Some(analysis)) if self.details => {
                Some(universe.details(analysis, &mut line.control(None, deadline.time_left())))
            }
            _ => None,
        };
        line.erase();
        share.printing.show_statistics(&universe);

        let mut report = Report::about(pattern, &universe);
        if let Some(period) = &self.period {
            report.number("claimed_period", period);
        }
        let shortfall = match outcome {
            Ok(analysis) => {
                if self.period.is_some() {
                    report.key("claim_holds", analysis.is_some());
                    report.line(
                        "claim",
                        if analysis.is_some() { "it repeats" } else { "it does not repeat" },
                    );
                }
                match &analysis {
                    Some(analysis) => describe(&mut report, analysis),
                    None if universe.rule().has_census() => {
                        notes(&mut report, &[WHOLE_PATTERN_NOTE.into()])
                    }
                    None => notes(&mut report, &[NO_GUNS_NOTE.into()]),
                }
                match analysis.map(|analysis| analysis.stopped_by) {
                    None => Some(Failure { status: Status::No, ..Failure::new("") }),
                    Some(Some(ErrorKind::Memory)) => Some(Failure {
                        status: Status::Stopped,
                        lacks_memory: true,
                        ..Failure::new("more memory might decide it; raise --memory")
                    }),
                    Some(_) => None,
                }
            }
            Err(error) if Status::of_stop(&error).is_some() => {
                describe(&mut report, &Analysis::default());
                Some(Failure::stop(error))
            }
            Err(error) => return Err(Failure::from(error).about(&label(pattern))),
        };
        let missing = figures.map(|figures| details::add(&mut report, figures)).transpose();
        let shortfall =
            shortfall.or(missing.map_err(|failure| failure.about(&label(pattern)))?.flatten());
        report.completion(shortfall.as_ref());
        report.time(line.elapsed());
        stop::free(universe);
        Ok(Answer { report, shortfall: shortfall.map(|failure| failure.about(&label(pattern))) })
    }

    /// The answer when `stop` came before the pattern was read to its end.
    fn unread(&self, pattern: &Path, stop: Failure, line: &ProgressLine) -> Answer {
        let mut report = Report::named(pattern);
        if let Some(period) = &self.period {
            report.number("claimed_period", period);
        }
        describe(&mut report, &Analysis::default());
        notes(&mut report, &["the pattern was not read to its end".into()]);
        report.key("stopped_by", stop.stopped_by());
        // As after any analysis that runs out of time, `undecided` is a whole answer.
        let shortfall =
            (stop.stopped_by() != Some("time") || self.period.is_some()).then_some(stop);
        report.completion(shortfall.as_ref());
        report.time(line.elapsed());
        Answer { report, shortfall }
    }
}

fn describe(report: &mut Report, analysis: &Analysis) {
    report.key("kind", analysis.kind.to_string());
    report.line("kind", analysis.kind.to_string().replace('_', " "));
    if let Some(period) = &analysis.period {
        report.number("period", period);
    }
    if let Some((x, y)) = &analysis.displacement {
        report.key("displacement", json!({"x": x.to_string(), "y": y.to_string()}));
        report.line("displacement", format!("x {}, y {}", exact(x), exact(y)));
    }
    for (key, text) in [
        ("speed", analysis.speed().as_deref()),
        ("apgcode", analysis.apgcode.as_deref()),
        ("name", analysis.name),
    ] {
        if let Some(text) = text {
            report.text(key, text);
        }
    }
    if let Some(lifespan) = &analysis.lifespan {
        report.number("lifespan", lifespan);
    }
    tallies(report, "census", &analysis.census);
    growth::output(report, analysis);
    if let Some(generation) = &analysis.checked_until {
        report.number("checked_until", generation);
    }
    growth::rate(report, analysis);
    if let Some(kind) = analysis.stopped_by {
        report.key("stopped_by", if kind == ErrorKind::Memory { "memory" } else { "time" });
    }
    notes(report, &analysis.notes);
}
