//! Rules that a pattern carries, or that lie in a folder.

use super::*;
use farlife::Checkpoint;
use std::fs;

/// A rule in which a lone cell in state 1 goes to state `next`.
fn rule_file(next: u8) -> String {
    format!(
        "@RULE Step\n@TABLE\nn_states:5\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{next}\n"
    )
}

const PATTERN: &str = "x = 1, y = 1, rule = Step\nA!\n";

fn next_state(mut universe: Universe) -> u8 {
    universe.set_engine(farlife::Engine::Naive);
    universe.advance(1).unwrap();
    universe.state(0, 0)
}

#[test]
fn a_rule_is_sought_in_the_pattern_then_the_folders_then_beside_it() {
    let [own, given] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = own.path().join("a.rle");
    fs::write(&path, PATTERN).unwrap();
    let loader = Loader::new().rule_folder(given.path());
    let missing = loader.load(&path).unwrap_err().to_string();
    assert!([&own, &given].iter().all(|folder| missing.contains(folder.path().to_str().unwrap())));

    let load = || {
        let named = loader.clone().rule_named("Step:T9,9").load(&path).unwrap();
        [loader.load(&path).unwrap(), named].map(next_state)
    };
    fs::write(own.path().join("Step.rule"), rule_file(2)).unwrap();
    assert_eq!(load(), [2; 2]);
    fs::write(given.path().join("Step.rule"), rule_file(3)).unwrap();
    assert_eq!(load(), [3; 2]);
    fs::write(&path, format!("{PATTERN}{}", rule_file(4))).unwrap();
    assert_eq!(load(), [4; 2]);
}

#[test]
fn control_codes_in_a_rule_mean_the_same_before_and_after_it_is_saved() {
    let rule = rule_file(2).replace("1,0,0,2", "var a\u{1}3={0}\n1,a,0,2\u{1a}");
    let (universe, mut saved) = (Universe::parse(&format!("{PATTERN}{rule}")).unwrap(), Vec::new());
    universe.write(&mut saved, Format::Rle).unwrap();
    assert_eq!(Loader::new().read(&saved[..]).unwrap().rule(), universe.rule());
    assert_eq!(next_state(universe), 2);
}

#[test]
fn a_broken_rule_names_its_own_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    fs::write(&path, PATTERN).unwrap();
    fs::write(folder.path().join("Step.rule"), rule_file(9)).unwrap();
    let message = Universe::load(&path).unwrap_err().to_string();
    assert!(message.contains("a.rle: ") && message.contains("Step.rule: line 6: "), "{message}");
    assert_eq!(refusal(format!("{PATTERN}\n{}", rule_file(9))).line(), Some(9));
}

#[test]
fn an_embedded_rule_is_saved_again_and_is_no_comment() {
    let long_line = format!("1,0,0,{}2", " ".repeat(20_000));
    let rule = rule_file(2).replace("1,0,0,2", &long_line);
    let original = read(format!("{PATTERN}a remark\n{rule}"));
    for format in [Format::Rle, Format::Macrocell, Format::MCell] {
        let (text, warnings) = written(&original, format);
        assert!(format == Format::Rle || text.lines().all(|line| line.len() < 10_000));
        assert_eq!(warnings.concat().contains("only inside RLE"), format != Format::Rle);
        let copy = read(&text);
        assert_eq!(copy.comments(), ["a remark"]);
        assert_eq!(written(&copy, format).0, text);
        assert_eq!(next_state(copy), 2);
    }
}

#[test]
fn an_embedded_rule_survives_pasting() {
    let whole = format!("{PATTERN}\n{}", rule_file(2));
    for pasted in [
        format!("```\n{whole}```\nIs this known?"),
        format!("[code]{}[/code]", whole.trim_end()),
        whole.replace('\n', "\r\n"),
        whole.lines().map(|line| format!("    {line}\n")).collect(),
        whole.lines().map(|line| format!("> {line}\n")).collect(),
        whole.replace("@TABLE", "```\nx = 1, y = 1\n```\n@TABLE"),
    ] {
        assert_eq!(next_state(read(&pasted)), 2, "{pasted}");
    }
}

#[test]
fn a_rule_file_that_is_not_run_stays_a_comment() {
    let text = format!("{PATTERN}{}", rule_file(2));
    let replaced = Loader::new().rule_named("Life").read(text.as_bytes()).unwrap();
    for universe in [replaced, read(text.replacen("Step", "WireWorld", 1))] {
        assert_eq!(universe.comments(), Vec::from_iter(rule_file(2).lines()));
    }
}

#[test]
fn a_rule_that_fills_space_runs_on_a_board_or_a_wrap() {
    let rule = rule_file(2).replace("1,0,0,2", "0,0,0,1");
    let text = format!("x = 3, y = 2, rule = Step\n!\n{rule}");
    assert!(refusal(&text).to_string().contains("fills empty space"));
    let wrapped = Loader::new().wrap(true).read(text.as_bytes()).unwrap();
    for mut universe in [read(written(&wrapped, Format::MCell).0), wrapped] {
        universe.advance(1).unwrap();
        assert_eq!(universe.population(), 6u8.into());
    }
}

#[test]
fn a_checkpoint_knows_if_its_rule_file_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let resume = |text: String| {
        fs::write(folder.path().join("Step.rule"), text).unwrap();
        let start = Loader::new().rule_folder(folder.path()).read(PATTERN.as_bytes())?;
        let mut checkpoint = Checkpoint::new(folder.path().join("run.mc"))?;
        let mut universe = checkpoint.resume(start)?;
        universe.advance(1)?;
        checkpoint.save(&universe).map(|()| universe.generation().to_string())
    };
    assert_eq!(resume(rule_file(2)).unwrap(), "1");
    assert_eq!(resume(rule_file(2) + "# only a remark\n").unwrap(), "2");
    assert!(
        resume(rule_file(3)).unwrap_err().to_string().contains("rule file of Step has changed")
    );
    assert_eq!(resume(rule_file(2)).unwrap(), "3");
}

#[test]
fn a_checkpoint_reopens_with_its_marks_and_its_embedded_rule() {
    let history = "x = 3, y = 1, rule = LifeHistory\nABC!".into();
    for text in [history, format!("{PATTERN}{}", rule_file(2))] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.mc");
        let start = Loader::new().all_states(true).read(text.as_bytes()).unwrap();
        let mut checkpoint = Checkpoint::new(&path).unwrap();
        for _ in 0..2 {
            let resumed = checkpoint.resume(start.clone()).unwrap();
            assert_eq!((resumed.digest(), resumed.comments()), (start.digest(), &[][..]));
            checkpoint.save(&resumed).unwrap();
        }
        let opened = Universe::load(&path).unwrap();
        assert_eq!((opened.rule(), opened.digest()), (start.rule(), start.digest()));
    }
}
