use crate::support::{Folder, finish, wait_for};
use serde_json::Value;

const SEARCH: &str = "search --rule B36/S125 --prefix p";

/// All that does not depend on the machine.
fn findings(mut result: Value) -> Value {
    result.as_object_mut().unwrap().retain(|key, _| !key.contains("second"));
    result
}

#[test]
fn a_sample_is_given_back_and_holds_its_object() {
    let folder = Folder::new();
    let result = folder.json(&format!("{SEARCH} --soups 100 --symmetry D4_+2"));
    let rarest = result["census"].as_array().unwrap().last().unwrap();
    let id = rarest["samples"][0].as_str().unwrap();
    folder.run(&format!("soup --id {id} --symmetry D4_+2 --rule B36/S125 -o soup.rle"));
    let census = folder.json("analyze soup.rle")["census"].take();
    assert!(census.as_array().unwrap().iter().any(|item| item["apgcode"] == rarest["apgcode"]));
}

#[test]
fn results_are_merged_from_files_and_pipes() {
    let folder = Folder::new();
    folder.write("a.json", &folder.run(&format!("{SEARCH} --soups 30 --json")).stdout);
    let second = folder.run(&format!("{SEARCH} --from 30 --soups 2e1 --json")).stdout;
    let merged = folder.pipe("search --json --merge - a.json", &second).lines().remove(0);
    assert_eq!(findings(merged), findings(folder.json(&format!("{SEARCH} --soups 50"))));

    let table = folder.run("search --merge a.json").stdout;
    assert!(table.contains("frequency") && table.contains("p0 to p29"), "{table}");
    folder.refuses("search --merge a.json a.json", "a.json: the ranges overlap");
    folder.refuses("search --merge a.json b.json", "b.json");
}

#[test]
fn a_note_is_printed_once() {
    let folder = Folder::new();
    let mut result = folder.json(&format!("{SEARCH} --soups 3"));
    result["notes"] = serde_json::json!(["mind this"]);
    folder.write("a.json", &result.to_string());
    assert_eq!(folder.json("search --merge a.json")["notes"], result["notes"]);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let folder = Folder::new();
    folder.write("notes.json", "{}");
    for (words, cause) in [
        ("search", "--soups"),
        ("search --soups 1e30", "below 2^64"),
        ("search --soups 1e19 --from 1e19", "less than 2^64"),
        ("search --soups 1e9 --symmetry D3", "D8_4"),
        ("search --soups 1e9 --rule B3/S23:T30,30", "bounded grid"),
        ("search --soups 1e9 --rule WireWorld", "two states"),
        ("search --soups 1e9 --checkpoint notes.json", "left alone"),
        ("search --soups 1e9 --checkpoint run.mc", ".json"),
        ("search --soups 1e9 --checkpoint no/folder.json", "cannot write"),
        ("search --soups 1e9 --merge notes.json", "cannot be used with"),
        ("soup 16x16 --id a", "cannot be used with"),
        ("soup --symmetry C1", "required"),
    ] {
        folder.refuses(words, cause);
    }
    assert_eq!(
        (folder.names(), folder.read("notes.json")),
        (vec!["notes.json".into()], "{}".into())
    );
}

#[cfg(unix)]
#[test]
fn a_search_that_is_killed_interrupted_and_timed_out_counts_each_soup_once() {
    let folder = Folder::new();
    let endless =
        format!("{SEARCH} --soups 1e15 --json --checkpoint run.json --checkpoint-every 1ms");
    let saved = || std::fs::read(folder.path("run.json")).ok();
    for signal in [libc::SIGKILL, libc::SIGINT] {
        let (before, child) = (saved(), folder.start(&endless));
        wait_for(|| saved() != before);
        crate::support::send(signal, &child);
        let done = finish(child);
        if signal == libc::SIGINT {
            assert_eq!((done.status, &done.lines()[0]["stopped_by"]), (130, &"signal".into()));
        }
    }
    let done = folder.run(&format!("{endless} --timeout 20ms"));
    let stopped = done.lines().remove(0);
    assert_eq!((done.status, &stopped["stopped_by"]), (3, &"time".into()));

    let goal = stopped["soups"].as_str().unwrap().parse::<u64>().unwrap() + 10;
    let resumed = folder.json(&format!("{SEARCH} --soups {goal} --checkpoint run.json"));
    assert_eq!(findings(resumed), findings(folder.json(&format!("{SEARCH} --soups {goal}"))));
}
