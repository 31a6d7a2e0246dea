//! The result of a search, as tables or as JSON.

use crate::cli::console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::numbers::{exact, grouped, measured};
use crate::cli::report::Report;
use farlife::{BigUint, Search, SoupTally, Tally, UnsettledSoup};
use num_traits::ToPrimitive;
use serde_json::{Map, Value};
use std::time::Duration;

/// Prints all that `search` has found. This process ran `done` of its soups, in `time`.
pub fn print(
    search: &Search,
    stop: Option<&Failure>,
    done: u64,
    time: Duration,
    as_json: bool,
) -> Outcome<()> {
    let (mut report, census) = (Report::default(), search.census());
    let saved: Map<String, Value> =
        serde_json::from_str(&search.to_json()).expect("a search is one object");
    saved.into_iter().for_each(|(key, value)| report.key(&key, value));
    report.line("rule", search.rule().to_string());
    report.line("symmetry", search.symmetry().to_string());
    report.line("soups", exact(search.soups()));
    for (at, (prefix, numbers)) in search.ranges().into_iter().enumerate() {
        let ids = format!("{prefix}{} to {prefix}{}", numbers.start, numbers.end - 1);
        report.line(if at == 0 { "ids" } else { "" }, ids);
    }
    let objects: BigUint = census.iter().map(|tally| &tally.count).sum();
    report.line("objects", format!("{}, of {} kinds", exact(&objects), grouped(census.len())));
    report.line("unsettled", grouped(search.unsettled().len()));
    search.notes().into_iter().for_each(|note| report.line("note", note));
    report.completion(stop);
    if stop.is_some() {
        report.line("complete", "no");
    }
    report.time(time);
    if done > 0 {
        let rate = done as f64 / time.as_secs_f64();
        report.key("soups_per_second", (rate * 10.0).round() / 10.0);
        report.line("speed", format!("{} soups a second", measured(rate)));
    }
    if as_json {
        return report.print(true, false);
    }
    let long_lived =
        search.longest_lived().into_iter().map(|soup| vec![exact(soup.lifespan), soup.id]);
    let parts = [
        table(
            &["count", "frequency", "sample", "object"],
            &[0, 1],
            census.iter().map(|tally| row(tally, &objects)),
        ),
        table(&["lifespan", "longest-lived"], &[0], long_lived),
        table(&["unsettled", "analysis"], &[], search.unsettled().into_iter().map(unsettled)),
        Some(report.render(false)),
    ];
    console::say_if_open(&parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
}

/// `block (xs4_33)`
pub fn object(apgcode: &str, name: Option<&str>) -> String {
    name.map_or_else(|| apgcode.into(), |name| format!("{name} ({apgcode})"))
}

/// A table, unless it has no rows.
fn table(
    heads: &[&str],
    right: &[usize],
    rows: impl Iterator<Item = Vec<String>>,
) -> Option<String> {
    let heads = heads.iter().map(|&head| head.into()).collect();
    let rows: Vec<_> = std::iter::once(heads).chain(rows).collect();
    (rows.len() > 1).then(|| console::table(&rows, right))
}

fn row(tally: &SoupTally, objects: &BigUint) -> Vec<String> {
    let [count, objects] =
        [&tally.count, objects].map(|number| number.to_f64().unwrap_or(f64::MAX));
    let frequency = format!("1 in {}", measured(objects / count));
    vec![
        grouped(&tally.count),
        frequency,
        tally.samples[0].clone(),
        object(&tally.apgcode, tally.name),
    ]
}

fn unsettled(UnsettledSoup { id, analysis, .. }: UnsettledSoup) -> Vec<String> {
    let listed = |verb: &str, tallies: &[Tally]| {
        let item =
            |tally: &Tally| format!("{} × {}", tally.count, tally.name.unwrap_or(&tally.apgcode));
        let items: Vec<_> = tallies.iter().map(item).collect();
        (!items.is_empty()).then(|| format!("{verb} {}", items.join(", ")))
    };
    let facts = [
        Some(analysis.kind.to_string().replace('_', " ")),
        analysis.period.as_ref().map(|period| format!("period {}", exact(period))),
        analysis.speed(),
        listed("leaves", &analysis.leaves),
        listed("emits", &analysis.emits),
        analysis
            .growth
            .filter(|_| analysis.period.is_none())
            .map(|growth| format!("{growth} growth (an estimate)")),
    ];
    vec![id, facts.into_iter().flatten().collect::<Vec<_>>().join("; ")]
}
