//! `farlife analyze`

use super::args::{Crop, Printing, Reading, Stepping, parse_duration};
use super::batch::{Answer, Batch, Inputs, Share};
use super::failure::{Failure, Outcome, Status};
use super::input::label;
use super::numbers::exact;
use super::progress::ProgressLine;
use super::report::Report;
use super::stop::{self, Deadline};
use clap::Args;
use farlife::{Analysis, BigUint, ErrorKind, Tally, parse_count};
use serde_json::{Value, json};
use std::{path::Path, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

const WHOLE_PATTERN_NOTE: &str = "--period tests the whole pattern, and a gun never repeats as a \
    whole, since its stream grows; leave out --period to find a gun's period";

/// Say what patterns are: period, speed, lifespan, census
#[derive(Args)]
#[command(after_help = "\
Examples:
  farlife analyze lidka
  farlife analyze ship.rle --period 270
  farlife analyze soups/*.rle --json
  farlife soup 256x256 --seed 7 | farlife analyze -")]
pub struct Analyze {
    #[command(flatten)]
    inputs: Inputs,
    /// Only test this period; the status is 1 if the pattern does not repeat after it
    #[arg(long, value_name = "N", value_parser = parse_count)]
    period: Option<BigUint>,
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
        Batch {
            patterns: &self.inputs.list()?,
            whole,
            is_output_taken: false,
            time_limit: self.timeout,
        }
        .run(|pattern, share| self.analyze(pattern, share))
    }

    fn analyze(&self, pattern: &Path, share: &Share) -> Outcome<Answer> {
        let line = ProgressLine::new(share.printing);
        let deadline = Deadline::after(self.timeout.or(Some(DEFAULT_TIMEOUT)));
        let mut universe = match share.reading.with_threads(share.threads).open(pattern, deadline) {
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
                    None => notes(&mut report, &[WHOLE_PATTERN_NOTE.into()]),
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
    tallies(report, "emits", &analysis.emits);
    if let Some(generation) = &analysis.checked_until {
        report.number("checked_until", generation);
    }
    if let Some(growth) = analysis.growth {
        report.key("growth", growth.to_string());
        report.key("growth_is_estimate", true);
        report.line("growth", format!("{growth} (an estimate)"));
    }
    if let Some(kind) = analysis.stopped_by {
        report.key("stopped_by", if kind == ErrorKind::Memory { "memory" } else { "time" });
    }
    notes(report, &analysis.notes);
}

fn notes(report: &mut Report, notes: &[String]) {
    if !notes.is_empty() {
        report.key("notes", notes);
    }
    for note in notes {
        report.line("note", note);
    }
}

fn tallies(report: &mut Report, key: &str, tallies: &[Tally]) {
    let Some(commonest) = tallies.first() else { return };
    let entry = |tally: &Tally| {
        let mut entry =
            json!({"apgcode": tally.apgcode, "name": tally.name, "count": tally.count.to_string()});
        if let (None, Value::Object(keys)) = (tally.name, &mut entry) {
            keys.shift_remove("name");
        }
        entry
    };
    report.key(key, tallies.iter().map(entry).collect::<Vec<_>>());
    let width = exact(&commonest.count).len();
    for (at, tally) in tallies.iter().enumerate() {
        let name = tally
            .name
            .map_or_else(|| tally.apgcode.clone(), |name| format!("{name} ({})", tally.apgcode));
        report.line(
            if at == 0 { key } else { "" },
            format!("{:>width$} × {name}", exact(&tally.count)),
        );
    }
}
