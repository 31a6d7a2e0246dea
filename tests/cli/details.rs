//! `analyze --details`.

use crate::support::*;
use serde_json::json;

#[test]
fn details_are_added_to_a_verdict_or_a_claim() {
    let folder = Folder::new();
    for command in ["analyze beacon --details", "analyze beacon --details --period 6"] {
        let beacon = folder.json(command);
        let keys =
            ["mod", "heat", "volatility", "rotor", "stator", "min_population", "max_population"];
        assert_eq!(
            json!(keys.map(|key| &beacon[key])),
            json!(["2", 2.0, 0.25, "2", "6", "6", "8"])
        );
        assert_eq!(beacon["rule_range"]["min"], "B3/S23");
    }
    assert!(folder.json("analyze beacon").get("heat").is_none());
}

#[test]
fn notes_on_details_follow_those_on_the_verdict() {
    let notes = &Folder::new().json("analyze blinker --details --rule B3/S23:T9,9")["notes"];
    let has = |at: usize, words| notes[at].as_str().unwrap().contains(words);
    assert!(has(0, "no apgcodes") && has(1, "no mod"), "{notes}");
}

#[test]
fn a_stop_leaves_the_verdict_and_the_figures_so_far() {
    // The glider reaches the block after 80 million generations.
    let late = "x = 0, y = 0\nbo$2bo$3o20000000$20000002b2o$20000002b2o!";
    let within = |seconds| {
        Folder::new().pipe(&format!("analyze - --details --timeout {seconds}s --json"), late)
    };
    // A busy machine needs longer for the verdict.
    let mut tries = [2, 6, 18].into_iter().map(within);
    let done = tries.find(|done| done.lines()[0]["kind"] != "undecided").unwrap();
    let report = &done.lines()[0];
    assert_eq!((done.status, &report["stopped_by"]), (3, &json!("time")));
    assert_eq!((&report["kind"], &report["final_population"]), (&json!("dies"), &json!("0")));
    assert!(report.get("max_population").is_none());
}
