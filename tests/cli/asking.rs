//! `find`, `census` and `when`.

use crate::support::*;
use serde_json::json;
use std::io::{BufRead, BufReader};

/// A folder with a gun and its 10^12 gliders in `stream.mc`.
fn with_stream() -> Folder {
    let folder = Folder::new();
    folder.json("run gosper-gun -g 3e13 -o stream.mc");
    folder
}

#[test]
fn a_list_follows_the_summary_and_keeps_to_its_limit_and_rectangle() {
    let folder = with_stream();
    let found = folder.run("find glider stream.mc --list --limit 3 --json").lines();
    let census = folder.run("census stream.mc --list --crop 100,0,30,200 --json").lines();
    assert_eq!((found.len(), &found[0]["count"]), (4, &json!("1000000000000")));
    assert_eq!(
        census[0]["census"],
        json!([{"apgcode": "xq4_153", "name": "glider", "count": "4"}])
    );
    let cropped = folder.run("find glider stream.mc --list --crop 100,0,30,200 --json").lines();
    let places = |lines: &[serde_json::Value]| -> Vec<_> {
        lines[1..].iter().map(|line| (line["x"].clone(), line["y"].clone())).collect()
    };
    assert_eq!((census.len(), places(&census)), (5, places(&cropped)));
}

#[test]
fn a_list_without_end_stops_at_a_closed_pipe_or_the_time_limit() {
    let folder = with_stream();
    for command in ["find glider stream.mc --list", "census stream.mc --list"] {
        let mut child = folder.start(command);
        assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(5000).count(), 5000);
        let done = finish(child);
        assert_eq!((done.status, done.stderr.as_str()), (0, ""));
    }
    let done = folder.run("find glider stream.mc --list --timeout 100ms --json");
    assert_eq!((done.status, &done.lines().pop().unwrap()["stopped_by"]), (3, &json!("time")));
}

#[test]
fn the_status_is_1_for_no_match_and_no_entry() {
    let folder = Folder::new();
    let none = folder.run("find eater gosper-gun --json");
    assert_eq!((none.status, &none.lines()[0]["count"]), (1, &json!("0")));
    let never = folder.run("when glider --enters -20,-20,5,5 -g 1e9 --json");
    assert_eq!((never.status, &never.lines()[0]["entered"]), (1, &json!(null)));
    assert_eq!(folder.json("when glider --enters 0,12,20,1 -g 1e9")["entered"], "37");
}

#[test]
fn a_replacement_is_saved_and_bad_input_writes_nothing() {
    let folder = with_stream();
    folder.json("find glider stream.mc --replace block -o blocks.mc");
    assert_eq!(folder.json("info blocks.mc")["population"], "4000000000036");
    folder.write("empty.rle", "x = 0, y = 0\n!");
    folder.write("wire.rle", "x = 2, y = 1, rule = WireWorld\nAC!");
    folder.refuses("find empty.rle acorn --replace block -o out.rle", "no live cell");
    folder.refuses("find block wire.rle --replace block -o out.rle", "2 and 4 states");
    folder.refuses("find block acorn -o out.rle", "--replace");
    folder.refuses("find block acorn --replace block", "--output");
    folder.refuses("census wire.rle", "two states");
    folder.refuses("when acorn --enters 0,0,1,1", "--generations");
    assert_eq!(folder.names(), ["blocks.mc", "empty.rle", "stream.mc", "wire.rle"]);
}
