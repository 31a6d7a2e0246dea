//! What `farlife analyze --details` adds to a report.

use super::failure::{Failure, Outcome, Status};
use super::report::Report;
use super::tallies::notes;
use farlife::{BigUint, Details, ErrorKind};
use serde_json::json;

/// Adds the figures, and returns the stop that left some or all of them out, if there was one.
pub fn add(report: &mut Report, outcome: farlife::Result<Details>) -> Outcome<Option<Failure>> {
    match outcome {
        Ok(details) => {
            describe(report, &details);
            notes(report, &details.notes);
            Ok(shortfall(&details))
        }
        Err(error) if Status::of_stop(&error).is_some() => Ok(Some(Failure::stop(error))),
        Err(error) => Err(error.into()),
    }
}

fn describe(report: &mut Report, details: &Details) {
    counts(report, &[("mod", &details.modulus)]);
    for (key, value) in [("heat", details.heat), ("volatility", details.volatility)] {
        if let Some(value) = value {
            report.key(key, value);
            report.line(key, format!("{value:.2}"));
        }
    }
    counts(
        report,
        &[
            ("rotor", &details.rotor),
            ("stator", &details.stator),
            ("final_population", &details.final_population),
            ("min_population", &details.min_population),
            ("max_population", &details.max_population),
            ("max_population_at", &details.max_population_at),
        ],
    );
    for (key, range) in [
        ("rule_range", &details.rule_range),
        ("isotropic_rule_range", &details.isotropic_rule_range),
    ] {
        if let Some(range) = range {
            report.key(key, json!({"min": range.min.to_string(), "max": range.max.to_string()}));
            report.line(key, format!("{} to {}", range.min, range.max));
        }
    }
}

fn counts(report: &mut Report, counts: &[(&str, &Option<BigUint>)]) {
    for (key, count) in counts {
        if let Some(count) = count {
            report.number(key, count);
        }
    }
}

fn shortfall(details: &Details) -> Option<Failure> {
    let lacks_memory = details.stopped_by? == ErrorKind::Memory;
    let flag = if lacks_memory { "--memory" } else { "--timeout" };
    let message = format!("some details were left out; raise {flag}");
    Some(Failure { status: Status::Stopped, lacks_memory, ..Failure::new(message) })
}
