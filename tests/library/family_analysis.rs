//! Analyses under rules of many states or long range, against lifelib's codes and brute force.

use farlife::{Analysis, BigInt, Control, Engine, ErrorKind, Kind, Loader, Universe};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::collections::HashMap;
use std::time::Duration;

fn pattern(rule: &str, body: &str) -> Universe {
    let text = format!("x = 0, y = 0, rule = {rule}\n{body}");
    Loader::new().all_states(true).read(text.as_bytes()).unwrap()
}

fn analyze(rule: &str, body: &str) -> Analysis {
    pattern(rule, body).analyze(&mut Control::new()).unwrap()
}

/// The rule `Own`, to follow a pattern.
fn table(states: usize, neighbourhood: &str, symmetries: &str, lines: &str) -> String {
    format!(
        "\n@RULE Own\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n{lines}\n"
    )
}

fn has_note(analysis: &Analysis, words: &str) -> bool {
    analysis.notes.iter().any(|note| note.contains(words))
}

/// Codes that lifelib gives, each with its rule.
const CODES: [(&str, &str); 10] = [
    ("/2/3", "xq1_03_3"),
    ("345/2/4", "xq1_11_66_22"),
    ("345/2/4", "xs5_272"),
    ("345/2/4", "xp12_05e4_6_2"),
    ("345/2/4", "xq4_4anv4zwhx5_o08z888s172_8z080g122"),
    ("345/2/4", "xq1_4gzw11_3coo_28gg"),
    ("34/2/3H", "xp3_0f4u_5xk"),
    ("34/2/3H", "xp6_5fe_2wi"),
    ("WireWorld", "xs3_7_7"),
    ("LifeHistory", "xs4_33_33"),
];

#[test]
fn published_patterns_have_their_codes() {
    for (rule, body, code) in [
        ("/2/3", "2A$2B!", "xq1_03_3"),
        ("345/2/4", "2A$2B$2C!", "xq1_11_66_22"),
        ("WireWorld", "3C!", "xs3_7_7"),
        ("LifeHistory", "2A$2A!", "xs4_33_33"),
        ("R1,C0,M0,S2..3,B3..3,NM", "bo$2bo$3o!", "xq4_153"),
    ] {
        let analysis = analyze(rule, body);
        assert_eq!((analysis.apgcode.as_deref(), analysis.name), (Some(code), None));
        assert!(analysis.census.is_empty() && has_note(&analysis, "no census"));
    }
    let ship = analyze("/2/3", "2A$2B!");
    assert_eq!((ship.kind, ship.speed().unwrap()), (Kind::Spaceship, "c orthogonal".into()));
    assert_eq!(ship.displacement, Some((0.into(), (-1).into())));
}

#[test]
fn a_code_is_read_under_its_rule_and_found_again_from_any_phase() {
    for (rule, code) in CODES {
        let loader = Loader::new().all_states(true).rule_named(rule);
        let mut universe = loader.read(code.as_bytes()).unwrap();
        for _ in 0..3 {
            let analysis = universe.analyze(&mut Control::new()).unwrap();
            assert_eq!(analysis.apgcode.as_deref(), Some(code));
            universe.advance(1).unwrap();
        }
    }
}

#[test]
fn a_code_that_does_not_fit_the_rule_is_refused_with_the_cause() {
    let refusal = |rule: &str, code: &str| {
        let error = Loader::new().rule_named(rule).read(code.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        error.to_string()
    };
    assert!(Universe::parse("xq1_03_3").unwrap_err().to_string().contains("more than two states"));
    assert!(refusal("B3/S23", "xq1_03_3").contains("more than two states"));
    assert!(refusal("/2/3", "xq1_11_66_22").contains("no state of the rule /2/3"));
    assert!(refusal("WireWorld", "xs4_7_7").contains("malformed"));
    assert!(refusal("WireWorld", "xs3_7_").contains("malformed"));
}

#[test]
fn codes_are_canonical_over_the_symmetries_that_a_table_has() {
    let code = |body: &str, neighbourhood, symmetries, line| {
        let rule = table(3, neighbourhood, symmetries, line);
        analyze("Own", &format!("{body}{rule}")).apgcode.unwrap()
    };
    let [across, down, slant] = ["AB!", "A$B!", "A$.B!"];
    let square = |body| code(body, "vonNeumann", "rotate4reflect", "0,2,2,2,0,1");
    assert!(square(across) == square(down) && square(across) != square(slant));
    let hexagon = |body| code(body, "hexagonal", "rotate6reflect", "0,2,2,2,0,0,0,1");
    assert!(hexagon(across) == hexagon(down) && hexagon(across) == hexagon(slant));
    let chiral = |body| code(body, "vonNeumann", "rotate4", "0,2,2,1,0,1");
    assert_eq!([chiral(across), chiral(down)], ["xs2_1_01", "xs2_1_2"]);
}

#[test]
fn what_no_code_can_hold_gets_a_note() {
    let walled = analyze("LifeHistory", "2A2.F$2A!");
    assert!(walled.kind == Kind::StillLife && walled.apgcode.is_none());
    assert!(has_note(&walled, "state 6"));
    let triangle = analyze("R1,C0,S0-12,B,NL", "2o!");
    assert!(triangle.kind == Kind::StillLife && triangle.apgcode.is_none());
    assert!(has_note(&triangle, "triangle"));
}

#[test]
fn what_needs_a_census_stays_undecided() {
    let mut control = Control::new().time_limit(Duration::from_millis(300));
    for (rule, body) in [
        ("/2/3", "AB5.BA$AB5.BA!"),
        ("LifeHistory", ".A$2.A$3A!"),
        ("R2,C0,M0,S0..24,B1..24,NM", "o!"),
        ("R1,C0,M0,S2..3,B3..3,NM", "2o4bo$2o5bo$5b3o!"),
    ] {
        let analysis = pattern(rule, body).analyze(&mut control).unwrap();
        assert!(analysis.kind == Kind::Undecided && has_note(&analysis, "fly apart"), "{rule}");
    }
}

#[test]
fn an_empty_grid_is_a_phase_if_the_rule_fills_it() {
    let blinking = table(3, "vonNeumann", "none", "0,0,0,0,0,1\n1,1,1,1,1,2\n2,2,2,2,2,0");
    for body in ["!", "2A$2A!"] {
        let mut universe = pattern("Own:T2,2", &format!("{body}{blinking}"));
        let analysis = universe.analyze(&mut Control::new()).unwrap();
        assert_eq!((analysis.kind, analysis.period), (Kind::Oscillator, Some(3u8.into())));
        assert!(universe.test_period(4, &mut Control::new()).unwrap().is_none());
    }
}

type Shape = Vec<(BigInt, BigInt, u8)>;

/// The first generation of the cycle, its period and its shift, by stepping singly; a period of 0 is death.
fn brute_force(mut universe: Universe) -> Option<(u32, u32, (BigInt, BigInt))> {
    universe.set_engine(Engine::Naive);
    let is_triangular = universe.rule().to_string().contains("NL");
    let mut seen = HashMap::<(Shape, bool), (u32, BigInt, BigInt)>::new();
    for generation in 0..100 {
        let Some(bounds) = universe.bounding_box() else {
            return Some((generation, 0, Default::default()));
        };
        if universe.population() > 150u8.into() {
            break;
        }
        let (left, top) = match universe.rule().has_grid() {
            true => Default::default(),
            false => (bounds.min_x().clone(), bounds.min_y().clone()),
        };
        let placed = |(x, y): (BigInt, BigInt)| (&x - &left, &y - &top, universe.state(x, y));
        let mut shape: Shape = universe.cells_in(&bounds).map(placed).collect();
        shape.sort();
        let key = (shape, is_triangular && (&left + &top).bit(0));
        if let Some((start, x, y)) = seen.insert(key, (generation, left.clone(), top.clone())) {
            return Some((start, generation - start, (left - x, top - y)));
        }
        universe.advance(1).unwrap();
    }
    None
}

#[test]
fn small_soups_end_as_brute_force_says() {
    let (mut random, mut kinds) = (SplitMix64::seed_from_u64(3), HashMap::<Kind, u32>::new());
    for rule in [
        "345/2/4",
        "/2/3",
        "23/3/20",
        "34/2/3H",
        "345/2/4:T8,7",
        "WireWorld",
        "LifeHistory",
        "LifeSuper",
        "R2,C0,M1,S5..9,B6..7,NM",
        "R2,C3,M0,S3..6,B4..5,NN",
        "R1,C0,S3-5,B4,NL",
    ] {
        for _ in 0..25 {
            let mut universe = pattern(rule, "!");
            let states = universe.rule().states() as u64;
            for (x, y) in (0..16).map(|at| (at % 4 - 2, at / 4 - 2)) {
                let state = [0, 1, random.next_u64() % states][random.next_u64() as usize % 3];
                universe.set_state(x, y, state as u8).unwrap();
            }
            let Some((start, period, shift)) = brute_force(universe.clone()) else { continue };
            let moves = shift != Default::default();
            let kind = match (start, period) {
                (_, 0) => Kind::Dies,
                (1.., _) => Kind::Settles,
                _ if moves => Kind::Spaceship,
                (_, 1) => Kind::StillLife,
                _ => Kind::Oscillator,
            };
            let unless_zero = |number: u32| (number > 0).then(|| number.into());
            let found = universe.analyze(&mut Control::new()).unwrap();
            assert_eq!(
                (found.kind, found.lifespan, found.period, found.displacement),
                (kind, unless_zero(start), unless_zero(period), moves.then_some(shift)),
                "{rule}"
            );
            *kinds.entry(kind).or_default() += 1;
            if period > 0 {
                universe.advance(start).unwrap();
                let tested =
                    universe.test_period(6 * period, &mut Control::new()).unwrap().unwrap();
                assert_eq!((tested.period, tested.apgcode), (Some(period.into()), found.apgcode));
                let off = universe.test_period(period + 1, &mut Control::new()).unwrap();
                assert_eq!(off.is_some(), period == 1);
            }
        }
    }
    assert!(kinds[&Kind::Dies] > 20 && kinds[&Kind::Settles] > 50, "{kinds:?}");
}
