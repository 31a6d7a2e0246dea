use farlife::{BigUint, Cancel, Control, ErrorKind, Kind, Search, SearchCheckpoint, Universe};
use serde_json::Value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

/// Its soups settle soon, and have ships and oscillators of several periods.
const QUICK: &str = "B36/S125";

fn new(rule: &str, symmetry: &str) -> Search {
    Search::new(rule.parse().unwrap(), symmetry.parse().unwrap()).unwrap()
}

fn searched(rule: &str, prefix: &str, numbers: Range<u64>, threads: usize) -> Search {
    let mut search = new(rule, "C1");
    search.set_threads(threads);
    search.run(prefix, numbers, &mut Control::new()).unwrap();
    search
}

#[test]
fn a_search_finds_what_the_analyses_of_its_soups_do() {
    for (rule, numbers) in [("B3/S23", 90..130), (QUICK, 0..300)] {
        let search = searched(rule, "s", numbers.clone(), 2);
        let mut census = BTreeMap::<String, (BigUint, Vec<String>)>::new();
        let mut lifespans = Vec::new();
        for id in numbers.map(|number| format!("s{number}")) {
            let mut soup =
                Universe::soup_with_id(search.rule().clone(), search.symmetry(), &id).unwrap();
            let analysis = soup.analyze(&mut Control::new()).unwrap();
            for tally in analysis.census {
                let (count, samples) = census.entry(tally.apgcode).or_default();
                *count += tally.count;
                samples.extend((samples.len() < 10).then(|| id.clone()));
            }
            lifespans.push((u64::try_from(analysis.lifespan.unwrap()).unwrap(), id));
        }
        lifespans.sort_by_key(|&(lifespan, _)| std::cmp::Reverse(lifespan));
        let found =
            search.census().into_iter().map(|tally| (tally.apgcode, (tally.count, tally.samples)));
        assert_eq!(found.collect::<BTreeMap<_, _>>(), census, "{rule}");
        let longest = search.longest_lived().into_iter().map(|soup| (soup.lifespan, soup.id));
        assert_eq!(longest.collect::<Vec<_>>(), lifespans[..10], "{rule}");
    }
}

#[test]
fn the_result_is_the_same_however_the_work_is_split() {
    let whole = searched(QUICK, "s", 5..1500, 1).to_json();
    assert_eq!(searched(QUICK, "s", 5..1500, 4).to_json(), whole);

    let parts = [700..1500, 5..9, 9..700].map(|numbers| searched(QUICK, "s", numbers, 2).to_json());
    assert_eq!(Search::read(parts.join("\n").as_bytes()).unwrap().to_json(), whole);

    let mut with_gaps = searched(QUICK, "s", 300..400, 2);
    with_gaps.run("s", 5..1500, &mut Control::new()).unwrap();
    assert_eq!(with_gaps.to_json(), whole);
}

#[test]
fn a_stopped_search_holds_its_first_soups_and_has_reported_each_object_once() {
    let (mut search, cancel, mut sighted) = (new(QUICK, "C1"), Cancel::new(), Vec::new());
    search.set_threads(3);
    let mut control = Control::new().cancelled_by(&cancel).on_progress(|progress| {
        sighted
            .extend(progress.sightings.iter().map(|new| (new.apgcode.clone(), new.soup.clone())));
        if progress.soups > 0 {
            cancel.cancel();
        }
    });
    let stop = search.run("s", 7..u64::MAX, &mut control).unwrap_err();
    drop(control);
    assert_eq!(stop.kind(), ErrorKind::Cancelled);
    // A slow machine may have left some lifespans for the next run.
    search.run("s", 0..0, &mut Control::new()).unwrap();
    assert_eq!(search.to_json(), searched(QUICK, "s", 7..7 + search.soups(), 2).to_json());
    let first = search.census().into_iter().map(|tally| (tally.apgcode, tally.samples[0].clone()));
    let mut first: Vec<_> = first.collect();
    first.sort();
    sighted.sort();
    assert_eq!(sighted, first);
}

#[test]
fn soups_that_a_stop_left_unmeasured_are_saved_and_measured_by_the_next_run() {
    let whole = searched(QUICK, "s", 0..30, 1);
    let mut saved: Value = serde_json::from_str(&whole.to_json()).unwrap();
    let bounded = |soup: &farlife::LongLivedSoup| serde_json::json!({ "id": soup.id, "settled_by": (soup.lifespan + 9).to_string() });
    saved["unmeasured"] = whole.longest_lived().iter().map(bounded).collect();
    saved["longest_lived"] = Value::Array(Vec::new());
    let stopped = Search::read(saved.to_string().as_bytes()).unwrap();
    assert!(stopped.notes()[0].contains("not measured"));
    let mut resumed = Search::read(stopped.to_json().as_bytes()).unwrap();
    resumed.run("s", 0..30, &mut Control::new()).unwrap();
    assert_eq!(resumed.to_json(), whole.to_json());
}

#[test]
fn a_lack_of_memory_names_the_whole_limit() {
    let mut search = new(QUICK, "C1");
    search.set_memory_limit(1 << 20);
    let refusal = search.run("s", 0..5, &mut Control::new()).unwrap_err();
    assert!(refusal.to_string().ends_with("limit of 1 MiB"), "{refusal}");
}

#[test]
fn a_merge_that_would_be_wrong_is_refused_and_changes_nothing() {
    let mut search = searched(QUICK, "a", 10..20, 1);
    let before = search.to_json();
    for (other, cause) in [
        (searched(QUICK, "a", 19..21, 1), "`a19` would count twice"),
        (searched(QUICK, "a1", 5..6, 1), "`a15` would count twice"),
        (new("B3/S23", "C1"), "the rule B3/S23, not B36/S125"),
        (new(QUICK, "D2_x"), "the symmetry D2_x, not C1"),
    ] {
        let error = search.merge(&other).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(search.run("a1", 0..3, &mut Control::new()).is_err());
    assert_eq!(search.to_json(), before);

    search.merge(&searched("125/36", "b", 10..20, 1)).unwrap();
    assert_eq!(search.ranges(), [("a", 10..20), ("b", 10..20)]);
}

#[test]
fn what_cannot_be_searched_is_refused() {
    for rule in ["B3/S23:T40,40", "B2/S/C3", "WireWorld", "R2,C0,M1,S5..9,B6..8,NM"] {
        let error = Search::new(rule.parse().unwrap(), Default::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{rule}");
    }
}

#[test]
fn a_rule_that_explodes_is_given_up_and_its_soups_are_listed() {
    let mut search = new("B1/S012345678", "C1");
    search.set_threads(1);
    let error = search.run("", 0..1_000_000, &mut Control::new()).unwrap_err();
    assert!(error.to_string().contains("8 of the first 8"), "{error}");
    assert_eq!(search.unsettled().len() as u64, search.soups());
    assert!(search.unsettled().iter().all(|soup| soup.analysis.kind == Kind::Undecided));
}

const VERSION_1: &str = include_str!("search-1.json");

#[test]
fn the_first_format_is_read_and_written() {
    let search = Search::read(VERSION_1.as_bytes()).unwrap();
    let value = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(value(&search.to_json()), value(VERSION_1));

    let mut again = new("B3/S23", "C1");
    for (prefix, numbers) in search.ranges() {
        again.run(prefix, numbers, &mut Control::new()).unwrap();
    }
    assert_eq!(again.census(), search.census());
    assert_eq!(again.longest_lived(), search.longest_lived());
    assert_eq!(again.unsettled(), search.unsettled());
}

#[test]
fn a_result_is_read_as_shells_and_editors_save_it() {
    let clean = Search::read(VERSION_1.as_bytes()).unwrap().to_json();
    let marked = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let extended = VERSION_1.replacen('{', r#"{"host": ["a"],"#, 1);
    for text in [marked.as_bytes(), &wide, extended.as_bytes()] {
        assert_eq!(Search::read(text).unwrap().to_json(), clean);
    }
}

#[test]
fn a_damaged_result_is_refused() {
    let good = searched(QUICK, "a", 0..3, 1).to_json();
    for (text, cause) in [
        (String::new(), "empty"),
        ("rule  B3/S23".into(), "not the JSON result"),
        ("[1]".into(), "no `farlife_search`"),
        (good[..good.len() - 9].into(), "cut short"),
        (good.replace(r#"_search":1"#, r#"_search":2"#), "later release"),
        (good.replacen(r#""soups":"3""#, r#""soups":"4""#, 1), "do not add up"),
        (good.replace(r#""from":"0""#, r#""from":"1""#), "`a0` is not in"),
        (good.replace(r#""from":"0""#, r#""from":"18446744073709551615""#), "`ranges`"),
        (good.replace(r#""count":""#, r#""count":"-"#), "`count`"),
        (good.repeat(2), "result 2: the ranges overlap"),
    ] {
        let error = Search::read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_checkpoint_is_saved_on_its_timer_and_is_only_for_its_own_search() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search.json.gz");
    let resume = |search: &mut Search, prefix, numbers| {
        SearchCheckpoint::resume(&path, search, prefix, numbers)
    };
    let mut search = new(QUICK, "C1");
    let checkpoint = resume(&mut search, "a", 0..600).unwrap();
    assert!(resume(&mut new(QUICK, "C1"), "a", 0..600).is_err());
    checkpoint
        .run(&mut search, &mut Control::new(), Duration::ZERO, |error| panic!("{error}"))
        .unwrap();
    drop(checkpoint);

    let saved = std::fs::read(&path).unwrap();
    for (rule, prefix, numbers) in
        [("B3/S23", "a", 0..600), (QUICK, "b", 0..600), (QUICK, "a", 1..600)]
    {
        assert!(resume(&mut new(rule, "C1"), prefix, numbers).is_err());
    }
    let mut resumed = new(QUICK, "C1");
    let checkpoint = resume(&mut resumed, "a", 0..600).unwrap();
    assert!(resumed.soups() > 0 && checkpoint.save(&new(QUICK, "C1")).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), saved);
    checkpoint.run(&mut resumed, &mut Control::new(), Duration::MAX, drop).unwrap();
    assert_eq!(resumed.to_json(), search.to_json());
}
