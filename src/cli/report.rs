//! A result, for people and as JSON.

use super::args::Printing;
use super::console;
use super::failure::{Failure, Outcome, Status};
use super::numbers::{self, exact};
use super::outputs;
use crate::printable::is_printable;
use farlife::{BigUint, Rect, Universe};
use serde_json::{Map, Value, json};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

/// A smaller tree is counted before another thread could start.
const NODES_FOR_ONE_THREAD: usize = 50_000;

/// Each fact is added once, with its JSON key and its line for people.
#[derive(Default)]
pub struct Report {
    json: Map<String, Value>,
    lines: Vec<Vec<String>>,
}

pub fn box_json(bounds: Option<&Rect>) -> Value {
    bounds.map_or(Value::Null, |rect| {
        json!({
            "min_x": rect.min_x().to_string(),
            "min_y": rect.min_y().to_string(),
            "max_x": rect.max_x().to_string(),
            "max_y": rect.max_y().to_string(),
            "width": rect.width().to_string(),
            "height": rect.height().to_string(),
        })
    })
}

/// The count of each live state, if the rule has more than one.
pub fn state_counts(universe: &Universe) -> Option<Vec<(u8, BigUint)>> {
    (universe.rule().states() > 2).then(|| universe.state_counts())
}

pub fn states_json(counts: &[(u8, BigUint)]) -> Value {
    counts.iter().map(|(state, count)| (state.to_string(), count.to_string())).collect()
}

/// One line of JSON, in which whatever could steer a terminal is an escape.
fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for character in value.to_string().chars() {
        if is_printable(character) {
            line.push(character);
        } else {
            line += &format!("\\u{:04x}", u32::from(character));
        }
    }
    line
}

impl Report {
    /// The report for a pattern of which only the name is known.
    pub fn named(pattern: &Path) -> Self {
        let mut report = Self::default();
        report.text("pattern", pattern.to_string_lossy());
        report
    }

    /// The report of a stop that left no state to show, if `failure` is a stop.
    pub fn of_stop(pattern: &Path, failure: &Failure) -> Option<Self> {
        failure.stopped_by()?;
        let mut report = Self::named(pattern);
        report.completion(Some(failure));
        report.line("complete", "no");
        Some(report)
    }

    /// A report that starts with the pattern's name and rule.
    pub fn about(pattern: &Path, universe: &Universe) -> Self {
        let mut report = Self::named(pattern);
        report.text("rule", universe.rule());
        report
    }

    /// A fact for programs only.
    pub fn key(&mut self, key: &str, value: impl Into<Value>) {
        self.json.insert(key.into(), value.into());
    }

    /// Adds to a list for programs only.
    pub fn extend(&mut self, key: &str, items: &[String]) {
        if let Value::Array(list) = self.json.entry(key).or_insert(json!([])) {
            list.extend(items.iter().map(|item| json!(item)));
        }
    }

    /// A line for people only.
    pub fn line(&mut self, label: &str, text: impl Into<String>) {
        self.lines.push(vec![label.replace('_', " "), text.into()]);
    }

    pub fn text(&mut self, key: &str, text: impl Display) {
        self.key(key, text.to_string());
        self.line(key, text.to_string());
    }

    pub fn number(&mut self, key: &str, number: impl Display) {
        self.key(key, number.to_string());
        self.line(key, exact(number));
    }

    /// The keys `complete` and, if `shortfall` is a stop, `stopped_by`.
    pub fn completion(&mut self, shortfall: Option<&Failure>) {
        let stopped_by = shortfall.and_then(Failure::stopped_by);
        self.key("complete", stopped_by.is_none());
        if let Some(cause) = stopped_by {
            self.key("stopped_by", cause);
        }
    }

    /// The keys `error` and `status`, unless the failure is only an answer of no or a closed pipe.
    pub fn error(&mut self, failure: &Failure) {
        if failure.status >= Status::BadInput {
            self.key("error", &*failure.message);
            self.key("status", failure.status.code());
        }
    }

    pub fn time(&mut self, time: Duration) {
        self.key("seconds", (time.as_secs_f64() * 1e6).round() / 1e6);
        self.line("time", numbers::duration(time));
    }

    /// The generation, population, states, bounding box and digest.
    pub fn state(&mut self, universe: &Universe) {
        self.state_on(universe, 1);
    }

    /// [`Self::state`], with the digest on a second thread if that pays.
    pub fn state_on(&mut self, universe: &Universe, threads: usize) {
        let nodes = if threads > 1 { universe.statistics().nodes } else { 0 };
        let second_memo = (nodes > NODES_FOR_ONE_THREAD)
            .then(|| universe.reserve_memory(nodes * size_of::<u64>()));
        let is_parallel = matches!(second_memo, Some(Ok(_)));
        let (states, population, bounds, digest) = thread::scope(|scope| {
            let spawn = || thread::Builder::new().spawn_scoped(scope, || universe.digest()).ok();
            let helper = is_parallel.then(spawn).flatten();
            let (states, bounds) = (state_counts(universe), universe.bounding_box());
            let sum = states.as_ref().map(|counts| counts.iter().map(|(_, count)| count).sum());
            let population = sum.unwrap_or_else(|| universe.population());
            let digest = helper.and_then(|helper| helper.join().ok());
            (states, population, bounds, digest.unwrap_or_else(|| universe.digest()))
        });
        self.number("generation", universe.generation());
        self.number("population", population);
        if let Some(counts) = states {
            self.key("states", states_json(&counts));
            for (state, count) in counts {
                let name = universe.rule().state_name(state).map(|name| format!(" ({name})"));
                self.line(&format!("  state {state}"), exact(count) + &name.unwrap_or_default());
            }
        }
        self.key("bounding_box", box_json(bounds.as_ref()));
        match bounds {
            Some(rect) => {
                self.line(
                    "bounding box",
                    format!("{} × {}", exact(rect.width()), exact(rect.height())),
                );
                self.line("  x", format!("{} to {}", exact(rect.min_x()), exact(rect.max_x())));
                self.line("  y", format!("{} to {}", exact(rect.min_y()), exact(rect.max_y())));
            }
            None => self.line("bounding box", "none"),
        }
        self.text("digest", format!("{digest:016x}"));
    }

    pub fn render(self, as_json: bool) -> String {
        if as_json {
            json_line(&Value::Object(self.json))
        } else {
            console::table(&self.lines, &[])
        }
    }

    /// Prints to standard output, or to standard error if a pattern has gone there.
    pub fn print(self, as_json: bool, is_output_taken: bool) -> Outcome<()> {
        if !is_output_taken {
            return console::say_if_open(&self.render(as_json));
        }
        console::aside(&(self.render(as_json) + "\n"));
        Ok(())
    }
}

/// Prints the line of `--json-errors` for a failure that ends a command, whose pattern is `pattern`.
pub fn show_failure(failure: &Failure, pattern: Option<&PathBuf>) {
    if failure.is_closed_pipe() {
        return;
    }
    let mut report = Report::default();
    report.key("pattern", failure.pattern.as_ref().or(pattern).map(|name| name.to_string_lossy()));
    if failure.stopped_by().is_some() {
        report.completion(Some(failure));
    }
    report.error(failure);
    // The failure matters more than one to print it.
    let _ = report.print(true, outputs::take_standard_output());
}

impl Printing {
    /// Under `--json`, prints the [report of a stop](Report::of_stop). Gives `failure` back.
    ///
    /// Under `--json-errors` that is left to [`show_failure`].
    pub fn show_stop(self, pattern: &Path, failure: Failure, is_output_taken: bool) -> Failure {
        if self.json
            && !self.json_errors
            && let Some(report) = Report::of_stop(pattern, &failure)
        {
            // The stop matters more than a failure to print it.
            let _ = report.print(true, is_output_taken);
        }
        failure
    }

    pub fn show_statistics(self, universe: &Universe) {
        if !self.verbose {
            return;
        }
        let (statistics, mut report) = (universe.statistics(), Report::default());
        report.line("kernel", statistics.kernel);
        for (engine, time) in &statistics.engines {
            report.line("engine", format!("{engine} for {}", numbers::duration(*time)));
        }
        if let Some(period) = &statistics.leap_period {
            report.line("leap", format!("by multiples of {} generations", exact(period)));
        }
        report.line(
            "nodes",
            format!("{} in {}", exact(statistics.nodes), numbers::bytes(statistics.memory)),
        );
        report.line("hit rate", format!("{:.1}%", 100.0 * statistics.hit_rate));
        report.number("collections", statistics.collections);
        if statistics.cell_updates > 0 {
            report.number("cell_updates", statistics.cell_updates);
        }
        console::aside(&(report.render(false) + "\n"));
    }
}
