//! Cells with more than two states, held against a plain map of them.

use super::*;
use farlife::{BigUint, ErrorKind, Rect, Rule};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

type States = BTreeMap<(i64, i64), u8>;

/// Each family, in each layout that it has.
const RULES: [&str; 10] = [
    "B36/S23",
    "/2/3",
    "345/2/16",
    "345/2/17",
    "12/2-a/256",
    "LifeHistory",
    "LifeSuper",
    "WireWorld",
    "R2,C0,M1,S2..5,B3..4,NM",
    "R2,C40,M1,S2..5,B3..4,NM",
];

fn keeping() -> Loader {
    Loader::new().all_states(true)
}

fn rule(text: &str) -> Rule {
    keeping().parse_rule(text).unwrap()
}

fn states(universe: &Universe) -> States {
    let bounds = universe.bounding_box();
    let live = bounds.iter().flat_map(|bounds| universe.states_in(bounds));
    live.map(|(x, y, state)| ((x.try_into().unwrap(), y.try_into().unwrap()), state)).collect()
}

fn row(universe: &Universe) -> Vec<u8> {
    let width = universe.bounding_box().map_or(0, |bounds| bounds.max_x().try_into().unwrap());
    (0..=width).map(|x: i64| universe.state(x, 0)).collect()
}

/// Runs as (x, y, length, a number that picks the state). They may overlap.
fn runs() -> impl Strategy<Value = Vec<(i64, i64, i64, u8)>> {
    let length = prop_oneof![8 => 1..4i64, 1 => 1..200i64];
    vec((-30..30i64, -12..12i64, length, any::<u8>()), 0..40)
}

fn listed(
    runs: &[(i64, i64, i64, u8)],
    rule: &Rule,
    (left, top): (i64, i64),
) -> Vec<(i64, i64, u8)> {
    let cells = |&(x, y, len, pick): &(i64, i64, i64, u8)| {
        let state = 1 + (usize::from(pick) % (rule.states() - 1)) as u8;
        (x..x + len).map(move |x| (left + x, top + y, state))
    };
    runs.iter().flat_map(cells).collect()
}

fn mapped(cells: &[(i64, i64, u8)]) -> States {
    cells.iter().map(|&(x, y, state)| ((x, y), state)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn states_are_counted_and_come_back(
        runs in runs(),
        name in prop::sample::select(&RULES[..]),
        offset in prop_oneof![Just(0), -100..100i64, -(1i64 << 61)..1 << 61],
    ) {
        let rule = rule(name);
        let cells = listed(&runs, &rule, (offset, offset / 3));
        let (original, map) = (Universe::from_states(rule.clone(), cells.clone()).unwrap(), mapped(&cells));
        prop_assert_eq!(&states(&original), &map);
        let mut counts = BTreeMap::<u8, BigUint>::new();
        map.values().for_each(|&state| *counts.entry(state).or_default() += 1u8);
        prop_assert_eq!(original.state_counts(), Vec::from_iter(counts));

        for format in [Format::Rle, Format::Macrocell, Format::MCell] {
            let copy = keeping().read(written(&original, format).0.as_bytes()).unwrap();
            let least = |axis: fn(&(i64, i64)) -> i64| map.keys().map(axis).min().unwrap_or(0);
            let (left, top) =
                if format == Format::MCell { (least(|at| at.0), least(|at| at.1)) } else { (0, 0) };
            let moved: States = map.iter().map(|(&(x, y), &state)| ((x - left, y - top), state)).collect();
            prop_assert_eq!(states(&copy), moved, "{:?}", format);
            prop_assert_eq!((copy.rule(), copy.warnings()), (&rule, &[][..]));
            prop_assert!(format == Format::MCell || copy.digest() == original.digest());
        }
    }

    #[test]
    fn two_states_pass_between_any_rules(
        runs in runs(),
        [from, to] in prop::array::uniform2(prop::sample::select(&RULES[..])),
    ) {
        let cells = listed(&runs, &Rule::default(), (0, 0));
        let original = Universe::from_states(rule(from), cells.clone()).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Life106] {
            let copy = keeping().rule_named(to).read(written(&original, format).0.as_bytes()).unwrap();
            prop_assert_eq!(states(&copy), mapped(&cells), "{:?}", format);
            prop_assert_eq!((copy.rule(), copy.digest()), (&rule(to), original.digest()));
        }
    }

    #[test]
    fn edits_and_comparisons_tell_states_apart(
        runs in runs(),
        edits in vec((-30..30i64, -12..12i64, 0..3u8), 0..30),
        [first, second] in prop::array::uniform2(prop::sample::select(&RULES[1..8])),
    ) {
        let cells = listed(&runs, &rule("/2/3"), (0, 0));
        let before = Universe::from_states(rule(first), cells.clone()).unwrap();
        let mut after = Universe::from_states(rule(second), cells.clone()).unwrap();
        let (old, mut new) = (mapped(&cells), mapped(&cells));
        for (x, y, state) in edits {
            after.set_state(x, y, state).unwrap();
            new.insert((x, y), state);
        }
        new.retain(|_, state| *state != 0);
        prop_assert_eq!(&states(&after), &new);
        let only_in = |a: &States, b: &States| a.iter().filter(|(at, state)| b.get(at) != Some(state)).count();
        let comparison = before.compare(&after).unwrap();
        prop_assert_eq!(comparison.only_in_first, only_in(&old, &new).into());
        prop_assert_eq!(comparison.only_in_second, only_in(&new, &old).into());
    }
}

#[test]
fn states_are_spelt_as_golly_spells_them() {
    let cells = [(0, 0, 1), (2, 0, 24), (3, 0, 25), (4, 0, 25), (5, 0, 49), (1, 2, 255)];
    let universe = Universe::from_states(rule("23/3/256"), cells).unwrap();
    let rle = "x = 6, y = 3, rule = 23/3/256\nA.X2pAqA2$.yO!\n";
    let mcell = "#MCell 4.20\n#GAME Generations\n#RULE 23/3/256\n#L A.X2aAbA2$.jO\n";
    assert_eq!(written(&universe, Format::Rle), (rle.into(), vec![]));
    assert_eq!(written(&universe, Format::MCell), (mcell.into(), vec![]));

    let one = Universe::from_states(rule("/2/3"), [(1, 1, 2)]).unwrap();
    let nodes = "1 0 2 0 0\n2 1 0 0 0\n3 2 0 0 0\n4 3 0 0 0\n5 0 0 0 4\n";
    assert_eq!(written(&one, Format::Macrocell).0, format!("[M2] (farlife)\n#R /2/3\n{nodes}"));
}

#[test]
fn a_macrocell_root_may_be_small_and_its_leaves_pictures() {
    for name in ["/2/3", "WireWorld"] {
        let mut text = format!("[M2]\n#R {name}\n1 2 0 0 1\n");
        for level in 1..7 {
            let corner = -(1 << (level - 1));
            let expected = [(corner, corner + 1, 2), (corner + 1, corner + 2, 1)];
            let universe = read(&text);
            assert_eq!(states(&universe), mapped(&expected), "{text}");
            assert_eq!(
                universe.digest(),
                Universe::from_states(rule(name), expected).unwrap().digest()
            );
            text += &format!("{} {level} 0 0 0\n", level + 1);
        }
        assert_reads(format!("[M2]\n#R {name}\n$$$...*$....*$..***$\n"), &glider_at(-2, 0));
    }
}

#[test]
fn counts_of_states_pass_any_word() {
    for top in [31, 32, 63, 64, 200] {
        let nodes = (2..=top).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 1));
        let universe = read(format!("[M2]\n#R WireWorld\n1 3 3 3 1\n{}", String::from_iter(nodes)));
        let blocks = BigUint::from(4u8).pow(top - 1);
        assert_eq!(universe.state_counts(), [(1, blocks.clone()), (3, blocks * 3u8)]);
    }
}

#[test]
fn marks_are_dropped_where_they_cannot_run() {
    for rule in ["B0/S2History", "B0/S2Super"] {
        let text = |body: &str| format!("x = 3, y = 1, rule = {rule}\n{body}!");
        let live = read(text("ABC"));
        assert_eq!((row(&live), live.rule().to_string()), (vec![1, 0, 1], "B0/S2".into()));
        assert!(Loader::new().read(text("AF").as_bytes()).is_err());
    }
}

#[test]
fn marks_are_kept_when_asked_for_or_when_they_matter() {
    for name in ["LifeHistory", "LifeSuper"] {
        let text = |body: &str| format!("x = 99, y = 1, rule = {name}\n{body}!");
        let live = read(text("ABCDE90B"));
        assert_eq!((live.rule(), live.digest()), (&Rule::default(), read("obobo!").digest()));
        assert!(live.warnings()[0].contains("--all-states"));
        assert_eq!(read(text("99B")).digest(), Universe::new(Rule::default()).digest());

        let kept = keeping().read(text("ABCDE").as_bytes()).unwrap();
        assert_eq!((row(&kept), kept.warnings()), (vec![1, 2, 3, 4, 5], &[][..]));

        for loader in [Loader::new(), Loader::new().rule_named(name)] {
            let walled = loader.read(text("ABF").as_bytes()).unwrap();
            assert_eq!((row(&walled), walled.rule()), (vec![1, 2, 6], &rule(name)));
            assert!(walled.warnings()[0].contains("all states were kept"));
        }

        let high_life = keeping().rule_named("B36/S23");
        assert_eq!(row(&high_life.read(text("ABC").as_bytes()).unwrap()), [1, 0, 1]);
        let error = high_life.read(text("ABF").as_bytes()).unwrap_err();
        assert_eq!((error.kind(), error.line()), (ErrorKind::Unsupported, Some(2)));
        assert_eq!(Loader::new().parse_rule(name).unwrap(), Rule::default());
    }
}

#[test]
fn a_replacing_rule_decides_which_states_there_are() {
    let under = |rule: &str, text: &str| Loader::new().rule_named(rule).read(text.as_bytes());
    assert_eq!(row(&under("/2/4", "x = 3, y = 1, rule = Unknown\nABC!").unwrap()), [1, 2, 3]);
    assert_eq!(row(&under("WireWorld", "OO.O\n").unwrap()), [1, 1, 0, 1]);
    for name in ["Life", "/2/3", "BriansBrain"] {
        let error = under(name, "x = 2, y = 2, rule = WireWorld\nA$\nC!").unwrap_err();
        assert!(error.to_string().contains("state 3") && error.line() == Some(3), "{error}");
    }
    // The grid of a rule that is not run does not move the cells.
    assert_eq!(
        cells(&under("Life", "x = 3, y = 3, rule = /2/3:T9,9\n.A$2.A$3A!").unwrap()),
        GLIDER
    );
}

#[test]
fn mcell_names_its_rule_in_several_ways() {
    let history = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    for (heading, name, expected) in [
        ("#GAME Generations\n#RULE 345/2/6".into(), "345/2/6", [1, 2, 3]),
        ("#GAME Life\n#RULE 23/3".into(), "Life", [1, 1, 1]),
        (format!("#GAME Larger than Life\n#RULE {bosco}"), bosco, [1, 1, 1]),
        ("#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0".into(), "WireWorld", [1, 2, 3]),
        (format!("#GAME Rules table\n#RULE {history}"), "LifeHistory", [1, 2, 3]),
        (format!("#GAME Rules table\n#RULE {history},\n#RULE 0,4"), "LifeHistory", [1, 2, 5]),
    ] {
        let universe = keeping().read(format!("#MCell\n{heading}\n#L ABC").as_bytes()).unwrap();
        assert_eq!((universe.rule(), row(&universe)), (&rule(name), expected.into()), "{heading}");
        assert_eq!(universe.warnings(), [""; 0]);
    }
    let aged = Loader::new().rule_named("WireWorld").read(&b"#MCell\n#RULE 23/3\n#L ABC"[..]);
    assert_eq!(row(&aged.unwrap()), [1, 1, 1]);
}

#[test]
fn mcell_holds_a_plane_or_a_torus_and_centres_the_cells() {
    for (grid, left, is_moved) in
        [("T20,11", -1, false), ("P20,11", -1, false), ("T20,11", 3, true)]
    {
        let rule = rule(&format!("/2/3:{grid}"));
        let (text, warnings) = written(
            &Universe::from_cells(rule.clone(), glider_at(left, -1)).unwrap(),
            Format::MCell,
        );
        assert_eq!((read(&text).rule(), cells(&read(&text))), (&rule, glider_at(-1, -1)));
        assert_eq!(warnings.concat().contains("the position"), is_moved);
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused_before_any_byte() {
    for (rule, format, cause) in [
        ("/2/3", Format::Plaintext, "state 2"),
        ("/2/3", Format::Life106, "state 2"),
        ("/2/3:K8*,8", Format::MCell, "the grid"),
        ("/2/3:T0,8", Format::MCell, "the grid"),
    ] {
        let mut text = Vec::new();
        let error = read(format!("x = 2, y = 1, rule = {rule}\nAB!")).write(&mut text, format);
        assert!(error.unwrap_err().to_string().contains(cause) && text.is_empty());
    }
    let (_, warnings) = written(&Universe::new(rule(RULES[8])), Format::Macrocell);
    assert!(warnings[0].contains("Larger than Life"));
}

#[test]
fn a_state_that_the_rule_lacks_is_never_set() {
    let mut universe = Universe::new(rule("/2/3"));
    assert!(universe.set_state(0, 0, 3).unwrap_err().to_string().contains("state 3"));
    assert!(Universe::from_states(Rule::default(), [(0, 0, 2)]).is_err());
    universe.set_state(0, 0, 2).unwrap();
    universe.set(0, 0, true).unwrap();
    assert_eq!(row(&universe), [1]);
}

#[test]
fn a_soup_has_the_same_live_cells_under_every_rule() {
    let soup = |name| Universe::soup(rule(name), (20, 20), 0.5, 7).unwrap();
    for name in RULES {
        assert_eq!(cells(&soup(name)), cells(&soup("Life")));
        let live_states = if name == "WireWorld" { 3 } else { 1 };
        assert_eq!(soup(name).state_counts().len(), live_states, "{name}");
    }
}

#[test]
fn wrapping_gives_a_grid_that_the_rule_can_run_on() {
    let text = "x = 4, y = 12, rule = R3,C0,M1,S2..5,B3..4,NM\no!";
    let wrapped = Loader::new().wrap(true).read(text.as_bytes()).unwrap();
    assert_eq!(wrapped.rule().grid_area(), Rect::new(-3, -6, 6, 12));
    assert!(wrapped.warnings()[0].contains("enlarged"));
}
