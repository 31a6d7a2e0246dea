//! The sections of a rule file, and its faults.

use super::{Cells, embedded, find};
use crate::error::ErrorKind;
use crate::rule::{Rule, Search};

/// Its lines are 2 to 5 of the file.
const HEAD: &str = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";

/// Each cell takes the state of its northern neighbour.
const FALL_TABLE: &str = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none
var a={0,1}\nvar b={a}\nvar c={a}\nvar d={a}\nvar e={a}\na,b,c,d,e,b\n";
const FALL_TREE: &str = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9
1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n";

fn table(lines: &str) -> Rule {
    embedded(&format!("{HEAD}{lines}")).unwrap()
}

#[test]
fn the_fingerprint_depends_only_on_what_the_rule_does() {
    let moore = FALL_TABLE
        .replace("vonNeumann", "Moore")
        .replace("a,b,c,d,e,b", "var f={a}\nvar g={a}\nvar h={a}\nvar i={a}\na,b,c,d,e,f,g,h,i,b");
    let fall = embedded(FALL_TABLE).unwrap();
    assert_eq!(Cells([0, 1, 0, 0, 0, 0, 0, 0, 0]).next(&fall), 1);
    for same in [FALL_TREE, &moore] {
        assert_eq!(embedded(same).unwrap(), fall);
        assert_eq!(embedded(same).unwrap().fingerprint(), fall.fingerprint());
    }
    let changed = embedded(&moore.replace("var a", "1,0,1,1,0,1,0,0,1,1\nvar a")).unwrap();
    assert_ne!(changed, fall);
    assert_ne!(changed.fingerprint(), fall.fingerprint());
    // Checkpoints hold this number.
    assert_eq!(fall.fingerprint(), Some(102_855_970_354_075_715));
    assert_eq!(find("LifeSuper").fingerprint(), None);
}

#[test]
fn the_ways_of_writing_a_transition_agree() {
    for lines in [
        "012001",
        "0 1 2 0 0 1 # a comment",
        "0, 1,\t2,0,0,1,2,2 surplus",
        "var 1={2}\n0,01,1,0,0,01",
        "var a={2}\nvar a = { 1 }\n0,a,2,0,0,a\nvar a={0}",
        "symmetries:permute\n012001\nSymmetries : none",
        "012001\n012002\n@TREE\nnonsense",
    ] {
        assert_eq!(table(lines), table("0,1,2,0,0,1"), "{lines}");
    }
}

#[test]
fn a_broken_file_names_its_line_and_cause() {
    let after_head = |lines| format!("{HEAD}{lines}");
    for (text, line, cause) in [
        (after_head("0,1,2,0,0"), 6, "has 6 entries"),
        (after_head("\n# note\n0,1,3,0,0,1"), 8, "no state 3"),
        (after_head("0,1,x,0,0,1"), 6, "`x` is neither"),
        (after_head("var a={}"), 6, "needs a name and states"),
        (after_head("var a={0,1}\n0,0,0,0,1,a"), 7, "no one value"),
        (after_head("n_states:4"), 6, "twice"),
        (HEAD.replace('3', "257"), 3, "2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), 4, "`Margolus` is not one of"),
        (HEAD.replace("none", "rotate8"), 5, "not `rotate8`"),
        (HEAD.replace("symmetries:none", "000001"), 5, "symmetries:none"),
        ("@TABLE".into(), 2, "n_states"),
        ("@TREE\n1 0 0".into(), 2, "must start with"),
        (FALL_TREE.replace("=4", "=6"), 4, "4 or 8"),
        (FALL_TREE.replace("=9", "=10"), 2, "has 9 nodes"),
        (FALL_TREE.replace("1 1 1", "1 1 2"), 7, "no state 2"),
        (FALL_TREE.replace("2 1 1", "2 1"), 9, "each of the 2 states"),
        (FALL_TREE.replace("3 2 2", "3 2 4"), 10, "not an earlier node of level 2"),
        (FALL_TREE.replace("5 6 7", "4 4 5"), 2, "root"),
    ] {
        let error = embedded(&text).unwrap_err();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Invalid, Some(line)), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_table_too_large_is_refused() {
    let all: Vec<_> = (0..256).map(|state| state.to_string()).collect();
    let variables = ["a", "b", "c", "d"].map(|name| format!("var {name}={{{}}}\n", all.join(",")));
    let head = format!(
        "@RULE Big\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n{}",
        variables.concat()
    );
    for (line, memory_limit, kind) in [
        ("1,a,b,c,d,a,b,c,d,2", None, ErrorKind::Limit),
        ("1,a,b,0,0,a,b,c,d,2", Some(1 << 20), ErrorKind::Memory),
    ] {
        let embedded = Some((format!("{head}{line}"), 1));
        let search = Search { embedded, memory_limit, ..Search::default() };
        let error = Rule::find("Big", &search).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().contains("too large to compile"), "{error}");
    }
}

#[test]
fn a_rule_that_fills_space_needs_a_finite_grid() {
    let rule = table("000001");
    assert!(rule.fills_space());
    let search =
        Search { embedded: Some((rule.embedded_text().unwrap().into(), 1)), ..Search::default() };
    assert!(Rule::find("Trial:P5,5", &search).is_ok());
    for refused in
        [Rule::find("Trial", &search), Rule::find("Trial:T0,5", &search), rule.try_on_grid(None)]
    {
        assert!(refused.unwrap_err().to_string().contains("fills empty space"));
    }
}

#[test]
fn colours_and_names_come_from_their_sections() {
    assert_eq!(table("").colours().unwrap(), [[48; 3], [255, 0, 0], [255, 255, 0]]);
    assert_eq!(find("//4").colours().unwrap()[2], [255, 128, 0]);
    assert_eq!(embedded(FALL_TREE).unwrap().colours(), None);
    let rule =
        table("@COLORS\n1 9 9 9\n0 0 0 10 20 30\n0 1 2 3 dark\n7 5 5 5\n@NAMES\n1 an ant\n7 none");
    assert_eq!(rule.colours().unwrap(), [[1, 2, 3], [0, 0, 0], [10, 20, 30]]);
    assert_eq!([0, 1, 7].map(|state| rule.state_name(state)), [None, Some("an ant"), None]);
    for name in ["LifeHistory", "LifeSuper", "LifeInvestigator", "WireWorld", "JvN29", "Nobili32"] {
        let rule = find(name);
        let colours = std::collections::BTreeSet::from_iter(rule.colours().unwrap());
        assert_eq!(colours.len(), rule.states(), "{name}");
        assert!(rule.state_name(rule.states() as u8 - 1).is_some(), "{name}");
    }
}
