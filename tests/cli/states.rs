//! The commands under rules with more than two states.

use crate::support::Folder;
use serde_json::json;

/// An electron, which moves one cell east in each generation.
const WIRE: &str = "x = 6, y = 1, rule = WireWorld\nBA4C!\n";

const FADE: &str = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={a}\n1,a,b,2\n@NAMES\n2 faded\n";

#[test]
fn reports_count_each_state() {
    let folder = Folder::new();
    folder.write("wire.rle", WIRE);
    let report = folder.json("run wire.rle -g 2 -o later.mcl");
    assert_eq!(report["states"], json!({"1": "1", "2": "1", "3": "4"}));
    assert_eq!(report["population"], "6");
    assert_eq!(folder.read("later.mcl"), "#MCell 4.20\n#GOLLY WireWorld\n#L 2CBA2C\n");
    assert_eq!(folder.json("info wire.rle --crop 2,0,9,1")["states"], json!({"3": "4"}));
    assert!(folder.run("info wire.rle").stdout.contains("4 (wire)"));
    assert_eq!(folder.run("series wire.rle -g 6 --json").lines()[6]["states"], json!({"3": "6"}));
    assert!(folder.json("info glider").get("states").is_none());
}

#[test]
fn diff_tells_states_apart() {
    let folder = Folder::new();
    folder.write("wire.rle", WIRE);
    folder.json("run wire.rle -g 1 -o later.mc");
    let done = folder.run("diff wire.rle later.mc --json");
    assert_eq!((done.status, &done.lines()[0]["only_in_a"]), (1, &json!("3")));
}

#[test]
fn a_named_rule_is_found_in_a_given_folder_or_beside_the_pattern() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("rules")).unwrap();
    folder.write("rules/Fade.rule", FADE);
    folder.write("rules/dot.cells", "O\n");
    folder.refuses("run glider --rule Fade", "--rules");
    folder.refuses("run absent.rle --rule B9/S2", "not 9");
    folder.refuses("run glider --rules nowhere", "no such folder");
    folder.refuses("run glider --rules rules/Fade.rule", "it is a file");
    let faded = folder.json("run glider -g 1 --rule Fade --rules . --rules rules");
    assert_eq!(faded["states"], json!({"2": "5"}));
    assert!(folder.run("run rules/dot.cells -g 1 --rule Fade").stdout.contains("1 (faded)"));
    let soup = folder.json("soup 9x9 --rule Fade --rules rules -o soup.rle");
    assert_eq!(soup["states"].as_object().unwrap().len(), 2);
    assert_eq!(folder.json("bench soup.rle -g 3 --rules rules")["agree"], true);
}

#[test]
fn history_is_life_unless_all_states_are_asked_for() {
    let folder = Folder::new();
    let live = folder.run("run blinker -g 1 --rule LifeHistory --json");
    assert!(live.stderr.contains("--all-states") && live.lines()[0]["rule"] == "B3/S23");
    let marked = folder.json("run blinker -g 1 --rule LifeHistory --all-states -o marked.rle");
    assert_eq!(marked["states"], json!({"1": "3", "2": "2"}));
    assert_eq!(folder.json("info marked.rle")["digest"], live.lines()[0]["digest"]);
    assert_eq!(folder.json("bench marked.rle -g 9 --all-states")["agree"], true);
    folder.refuses("convert marked.rle a.cells --all-states", "state 2");
    assert_eq!(folder.names(), ["marked.rle"]);
}
