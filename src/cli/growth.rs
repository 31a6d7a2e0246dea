//! What `analyze` reports of a pattern that grows.

use super::numbers::exact;
use super::report::Report;
use super::tallies::{tallies, tally_json};
use farlife::{Analysis, Growth, Kind, Stream, Tally};
use serde_json::{Value, json};

/// What a gun, puffer or rake puts out, and what its start left over.
pub fn output(report: &mut Report, analysis: &Analysis) {
    tallies(report, "leaves", &analysis.leaves);
    tallies(report, "emits", &analysis.emits);
    if !analysis.streams.is_empty() {
        streams(report, analysis);
    }
    if let Some(since) = &analysis.since {
        report.number("since", since);
    }
    match analysis.debris.as_deref() {
        Some([]) => {
            report.key("debris", json!([]));
            report.line("debris", "none");
        }
        Some(debris) => tallies(report, "debris", debris),
        None => {}
    }
}

fn streams(report: &mut Report, analysis: &Analysis) {
    let streams_of = |tally: &Tally| -> Vec<&Stream> {
        analysis.streams.iter().filter(|stream| stream.apgcode == tally.apgcode).collect()
    };
    let stream_json = |Stream { heading, lane, lane_step, .. }: &Stream| json!({"heading": heading.to_string(), "lane": lane.to_string(), "lane_step": lane_step.to_string()});
    let with_streams = |tally: &Tally| {
        let mut entry = tally_json(tally);
        entry["streams"] = streams_of(tally).into_iter().map(stream_json).collect();
        entry
    };
    report.key("emits", analysis.emits.iter().map(with_streams).collect::<Value>());
    let mut label = "streams";
    for tally in &analysis.emits {
        for Stream { heading, lane, lane_step, .. } in streams_of(tally) {
            let (ship, lane) = (tally.name.unwrap_or(&tally.apgcode), exact(lane));
            let text = match lane_step.magnitude() {
                step if step.bits() == 0 => format!("{ship} heading {heading} in lane {lane}"),
                step => format!("{ship} heading {heading} in lanes {lane} + {}n", exact(step)),
            };
            report.line(std::mem::take(&mut label), text);
        }
    }
}

/// How fast the population grows, and whether that is proved.
pub fn rate(report: &mut Report, analysis: &Analysis) {
    let Some(growth) = analysis.growth else { return };
    let is_estimate = analysis.kind == Kind::Undecided;
    report.key("growth", growth.to_string());
    let mut text = growth.to_string();
    if let Some(rate) = &analysis.growth_rate {
        report.key("growth_rate", rate.to_string());
        text += &format!(", {rate} × {}", if growth == Growth::Quadratic { "t²" } else { "t" });
    }
    report.key("growth_is_estimate", is_estimate);
    report.line("growth", text + if is_estimate { " (an estimate)" } else { " (proved)" });
}
