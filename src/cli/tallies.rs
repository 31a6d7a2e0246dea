//! Counts of objects, and the notes on them, in a report.

use super::numbers::exact;
use super::report::Report;
use farlife::Tally;
use serde_json::{Value, json};

pub fn notes(report: &mut Report, notes: &[String]) {
    if !notes.is_empty() {
        report.extend("notes", notes);
    }
    for note in notes {
        report.line("note", note);
    }
}

pub fn tally_json(tally: &Tally) -> Value {
    let mut entry =
        json!({"apgcode": tally.apgcode, "name": tally.name, "count": tally.count.to_string()});
    if let (None, Value::Object(keys)) = (tally.name, &mut entry) {
        keys.shift_remove("name");
    }
    entry
}

pub fn tallies(report: &mut Report, key: &str, tallies: &[Tally]) {
    let Some(commonest) = tallies.first() else { return };
    report.key(key, tallies.iter().map(tally_json).collect::<Vec<_>>());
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
