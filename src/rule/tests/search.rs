//! Looking for a rule by its name.

use crate::error::{ErrorKind, Result};
use crate::rule::{Rule, Search};
use std::fs;
use std::path::Path;

fn body(states: usize) -> String {
    format!("n_states:{states}\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,1\n")
}

/// The count of states tells the files apart.
fn file(name: &str, states: usize) -> String {
    format!("@RULE {name}\n@TABLE\n{}", body(states))
}

fn find_in(text: &str, folders: &[&Path], embedded: &str) -> Result<Rule> {
    let embedded = (!embedded.is_empty()).then(|| (embedded.into(), 10));
    let folders = folders.iter().map(|&folder| folder.into()).collect();
    Rule::find(text, &Search { embedded, folders, ..Search::default() })
}

#[test]
fn the_first_place_with_a_definition_wins() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let folders = [first.path(), second.path()];
    let find = |embedded| find_in("WireWorld", &folders, embedded).unwrap();
    fs::write(folders[0].join("WireWorld.rule"), "@RULE WireWorld\n@COLORS\n1 1 2 3").unwrap();
    assert_eq!((find("").states(), find("").colours().unwrap()[1]), (4, [1, 2, 3]));
    fs::write(folders[1].join("WireWorld.rule"), file("WireWorld", 5)).unwrap();
    assert_eq!((find("").states(), find("").embedded_text()), (5, None));
    fs::write(folders[0].join("WireWorld.table"), body(6)).unwrap();
    assert_eq!(find("").states(), 6);
    let several = [file("One", 7), file("WireWorld", 8), file("Three", 9)].concat();
    assert_eq!(find(&several).states(), 8);
    assert_eq!(find(&several).embedded_text(), Some(&*file("WireWorld", 8)));

    for notation in ["Life", "LifeHistory", "B3_S23", "345_2_4"] {
        fs::write(folders[0].join(format!("{notation}.rule")), file(notation, 9)).unwrap();
        assert!(!Rule::is_file_name(notation));
        assert_ne!(find_in(notation, &folders, &file(notation, 9)).unwrap().states(), 9);
    }
    assert!(["WireWorld", "JvN29:T9,9", "Langtons-Loops"].into_iter().all(Rule::is_file_name));
}

#[test]
fn a_family_of_rules_shares_its_colours() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("A-B-shared.rule"), "@RULE A-B-shared\n@COLORS\n1 1 2 3").unwrap();
    let colour =
        |text: &str| find_in("A-B-C", &[folder.path()], text).unwrap().colours().unwrap()[1];
    assert_eq!(colour(&file("A-B-C", 3)), [1, 2, 3]);
    assert_eq!(colour(&(file("A-B-C", 3) + "@COLORS\n1 4 5 6")), [4, 5, 6]);
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let clean = file("Saved", 3);
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let endings =
        ["\r\n", "\r", " \t\n", "\n    ", "\n\u{a0}\u{a0}"].map(|end| clean.replace('\n', end));
    let others =
        [format!("\u{feff}{clean}").into(), utf16, [clean.as_bytes(), b"# caf\xe9"].concat()];
    for bytes in endings.map(String::into_bytes).into_iter().chain(others) {
        fs::write(folder.path().join("Saved.rule"), &bytes).unwrap();
        let rule = find_in("Saved", &[folder.path()], "").unwrap();
        assert_eq!(rule, find_in("Saved", &[], &clean).unwrap(), "{bytes:?}");
    }
}

#[test]
fn a_missing_or_broken_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |name, embedded| find_in(name, &[folder.path()], embedded).unwrap_err();
    let other = file("Other", 3);
    let missing = refusal("NoSuchRule", &other);
    assert_eq!(missing.kind(), ErrorKind::Unsupported);
    for part in ["NoSuchRule.rule", folder.path().to_str().unwrap(), "--rules", "`Other`"] {
        assert!(missing.to_string().contains(part), "{missing}");
    }
    let broken = file("Broken", 1);
    assert_eq!(refusal("Broken", &broken).line(), Some(12));
    fs::write(folder.path().join("Broken.rule"), broken.replace('\n', "\r\n")).unwrap();
    assert!(refusal("rules/Broken.rule", "").to_string().contains("is a file's name"));
    assert!(refusal("Broken", "").to_string().contains("Broken.rule: line 3: n_states"));
    fs::create_dir(folder.path().join("Folder.rule")).unwrap();
    assert!(refusal("Folder", "").to_string().contains("ordinary file"));
    fs::File::create(folder.path().join("Huge.rule")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(refusal("Huge", "").kind(), ErrorKind::Limit);
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, Mode, mkfifoat};
        mkfifoat(CWD, folder.path().join("Pipe.rule"), Mode::RUSR).unwrap();
        assert!(refusal("Pipe", "").to_string().contains("ordinary file"));
    }
}

#[test]
fn a_name_stays_inside_the_folders() {
    let outer = tempfile::tempdir().unwrap();
    let inner = outer.path().join("inner");
    fs::create_dir(&inner).unwrap();
    fs::write(outer.path().join("Outside.rule"), file("Outside", 3)).unwrap();
    let absolute = outer.path().join("Outside");
    for name in ["../Outside", r"..\Outside", absolute.to_str().unwrap(), "C:Outside", "..", "a\0b"]
    {
        assert!(find_in(name, &[&inner], "").is_err(), "{name}");
    }
    fs::write(inner.join(".._Outside.rule"), file("Inside", 4)).unwrap();
    assert_eq!(find_in("../Outside", &[&inner], "").unwrap().states(), 4);
}
