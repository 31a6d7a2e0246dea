//! The results of `farlife bench`.

use super::Trial;
use crate::cli::console;
use crate::cli::failure::Outcome;
use crate::cli::numbers::{self, brief, measured};
use crate::cli::report::Report;
use farlife::{BigUint, Engine, ErrorKind};
use num_traits::ToPrimitive;
use serde_json::json;

/// Generations a second, if any were done and a float can hold the rate.
fn rate(trial: &Trial, first: &BigUint) -> Option<f64> {
    Some((&trial.reached - first).to_f64()? / trial.time.as_secs_f64())
        .filter(|rate| rate.is_normal())
}

pub(super) fn stop_reason(trial: &Trial) -> Option<&'static str> {
    trial.stop.map(|kind| match kind {
        ErrorKind::TimedOut => "out of time",
        ErrorKind::Memory => "out of memory",
        _ => "beyond its limits",
    })
}

pub(super) fn print(
    mut report: Report,
    trials: &[Trial],
    first: &BigUint,
    target: &BigUint,
    agree: bool,
    as_json: bool,
) -> Outcome<()> {
    let naive = trials.iter().find(|trial| trial.engine == Engine::Naive);
    let header = ["engine", "time", "reached", "generations/s", "peak memory", "speed-up", "cells"];
    let (mut rows, mut entries) = (vec![header.map(String::from).to_vec()], Vec::new());
    let mut any_extrapolated = false;
    for trial in trials {
        let speed_up = naive
            .and_then(|naive| Some(rate(trial, first)? / rate(naive, first)?))
            .filter(|ratio| ratio.is_finite());
        let is_extrapolated =
            speed_up.is_some() && naive.is_some_and(|naive| naive.reached != trial.reached);
        any_extrapolated |= is_extrapolated;
        let mut entry = json!({
            "engine": trial.engine.to_string(),
            "seconds": trial.time.as_secs_f64(),
            "generation": trial.reached.to_string(),
            "complete": trial.reached == *target,
            "generations_per_second": rate(trial, first),
            "peak_memory": trial.peak_memory.map(|bytes| bytes.to_string()),
            "speed_up": speed_up,
            "extrapolated": is_extrapolated,
            "compared_at": trial.agreement.as_ref().map(|(generation, _)| generation.to_string()),
            "agrees": trial.agreement.as_ref().map(|&(_, same)| same),
        });
        match trial.stop {
            Some(ErrorKind::TimedOut) => entry["stopped_by"] = "time".into(),
            Some(ErrorKind::Memory) => entry["stopped_by"] = "memory".into(),
            _ => {}
        }
        entries.push(entry);
        let verdict =
            trial.agreement.as_ref().map(|&(_, same)| if same { "agree" } else { "DIFFER" });
        rows.push(vec![
            trial.engine.to_string(),
            numbers::duration(trial.time),
            brief(&trial.reached),
            rate(trial, first).map_or("-".into(), measured),
            trial.peak_memory.map_or("-".into(), numbers::bytes),
            speed_up.map_or("-".into(), |ratio| {
                format!("{}×{}", measured(ratio), if is_extrapolated { '*' } else { ' ' })
            }),
            [verdict.or(Some("reference")), stop_reason(trial)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; "),
        ]);
    }
    report.key("engines", entries);
    report.key("agree", agree);
    report.print(as_json, false)?;
    if !as_json {
        console::say_if_open(&format!("\n{}", console::table(&rows, &[1, 2, 3, 4, 5])))?;
        if any_extrapolated {
            console::say_if_open(
                "\n* An extrapolation from average rates, since the two reached different generations.",
            )?;
        }
    }
    Ok(())
}
