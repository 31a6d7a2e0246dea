//! Analyses against published results and cases built to mislead.

use crate::support::*;
use farlife::{Analysis, BigUint, Control, Engine, Kind, Tally, Universe};

fn analyze(mut universe: Universe) -> Analysis {
    universe.analyze(&mut Control::new()).unwrap()
}

fn builtin(name: &str) -> Analysis {
    analyze(Universe::builtin(name).unwrap())
}

fn rle(rule: &str, body: &str) -> Analysis {
    analyze(Universe::parse(&format!("x = 0, y = 0, rule = {rule}\n{body}")).unwrap())
}

fn listed(tallies: &[Tally]) -> String {
    tallies
        .iter()
        .map(|tally| format!("{} {}", tally.count, tally.name.unwrap_or(&tally.apgcode)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn number(value: u64) -> Option<BigUint> {
    Some(value.into())
}

#[test]
fn methuselahs_have_their_published_lifespans_and_censuses() {
    let pentomino = builtin("r-pentomino");
    assert_eq!((pentomino.kind, pentomino.lifespan), (Kind::Settles, number(1103)));
    assert_eq!(
        listed(&pentomino.census),
        "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf"
    );
    let acorn = builtin("acorn");
    assert_eq!(acorn.lifespan, number(5206));
    assert_eq!(
        listed(&acorn.census),
        "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango"
    );
    assert_eq!(builtin("rabbits").lifespan, number(17331));
    assert_eq!(builtin("lidka").lifespan, number(29055));
    let diehard = builtin("diehard");
    assert_eq!((diehard.kind, diehard.lifespan), (Kind::Dies, number(130)));
}

#[test]
fn periodic_patterns_have_their_least_period() {
    assert_eq!(rle("B3/S23", "!").kind, Kind::Empty);
    assert_eq!((builtin("block").kind, builtin("block").period), (Kind::StillLife, number(1)));
    assert_eq!(
        (builtin("queen-bee-shuttle").kind, builtin("queen-bee-shuttle").period),
        (Kind::Oscillator, number(30))
    );
    assert_eq!(builtin("glider").speed().unwrap(), "c/4 diagonal");
    assert_eq!(builtin("hwss").speed().unwrap(), "c/2 orthogonal");
    assert_eq!(builtin("copperhead").displacement, Some((0.into(), (-1).into())));
    assert_eq!(rle("B2/S", "b2o$o2bo!").speed().unwrap(), "c orthogonal");

    let both = &placed("figure-eight", 0, |cell| cell)
        | &placed("pentadecathlon", 0, |(x, y)| (x + (1 << 40), y));
    let both = analyze(life(&both));
    assert_eq!(
        (both.period, listed(&both.census)),
        (number(120), "1 pentadecathlon, 1 figure eight".into())
    );
    assert_eq!(both.apgcode.unwrap(), "ov_p120");
}

#[test]
fn a_period_in_the_millions_is_found() {
    let lap = analyze(universe("B3/S23:T600,601", &placed("glider", 0, |cell| cell), Engine::Auto));
    assert_eq!((lap.kind, lap.period), (Kind::Oscillator, number(4 * 600 * 601)));
}

#[test]
fn a_claimed_period_is_tested_directly() {
    let test = |period: u64| {
        Universe::builtin("pentadecathlon")
            .unwrap()
            .test_period(period, &mut Control::new())
            .unwrap()
    };
    assert_eq!(test(15 * 7 * 1024).unwrap().period, number(15));
    assert_eq!(test(14), None);
}

#[test]
fn the_census_counts_true_objects() {
    assert_eq!(listed(&rle("B3/S23", "2ob2o$2ob2o!").census), "2 block");
    assert_eq!(listed(&rle("B3/S23", "2b3o2$o5bo$o5bo$o5bo2$2b3o!").census), "4 blinker");
    assert_eq!(listed(&rle("B3/S23", "2o$2o$2b2o$2b2o5$2o$2o!").census), "1 beacon, 1 block");
    // The block holds the table still, so the two are one object.
    assert_eq!(rle("B3/S23", "2b2o$2b2o2$4o$o2bo!").census, []);
}

#[test]
fn nothing_is_settled_while_parts_are_still_to_meet() {
    let late = rle("B3/S23", "bo$2bo$3o100000$100002b2o$100002b2o!");
    assert_eq!((late.kind, late.lifespan), (Kind::Dies, number(399_998)));

    // The copperhead flies north at c/10, and the other ship after it at c/2.
    let chase =
        &placed("copperhead", 0, |cell| cell) | &placed("lwss", 0, |(x, y)| (y, x + 40_000));
    assert!(analyze(life(&chase)).lifespan > number(99_000));
    let escape =
        &placed("copperhead", 0, |cell| cell) | &placed("lwss", 0, |(x, y)| (y, x - 40_000));
    assert_eq!(
        (analyze(life(&escape)).kind, analyze(life(&escape)).lifespan),
        (Kind::Settles, number(0))
    );
}

#[test]
fn guns_have_a_period_and_ships() {
    for (name, period) in [("gosper-gun", 30), ("simkin-gun", 120)] {
        let gun = builtin(name);
        assert_eq!(
            (gun.kind, gun.period, listed(&gun.emits)),
            (Kind::Gun, number(period), "1 glider".into())
        );
    }
    let gun = placed("gosper-gun", 0, |cell| cell);
    let two_ways = analyze(life(&(&gun | &placed("gosper-gun", 7, |(x, y)| (-x - 20, y)))));
    assert_eq!((two_ways.period, listed(&two_ways.emits)), (number(30), "2 glider".into()));
    let with_strays =
        analyze(life(&(&gun | &placed("r-pentomino", 0, |(x, y)| (x + 3000, y - 900)))));
    assert_eq!((with_strays.kind, listed(&with_strays.emits)), (Kind::Gun, "1 glider".into()));
}

#[test]
fn a_gun_whose_ships_are_eaten_far_away_is_no_gun() {
    let eaten = |dx: i64| {
        &placed("gosper-gun", 0, |cell| cell)
            | &placed("eater", 0, |(x, y)| (x + 5000 + dx, y + 5000))
    };
    let is_eating = |dx: &i64| {
        let mut universe = life(&eaten(*dx));
        universe.advance(30_000).unwrap();
        let then = universe.digest();
        universe.advance(30).unwrap();
        universe.digest() == then
    };
    let analysis = analyze(life(&eaten((10..18).find(is_eating).unwrap())));
    assert_eq!(analysis.kind, Kind::Settles);
    assert!(analysis.lifespan > number(19_000));
}

#[test]
fn other_rules_work_and_say_what_does_not_apply() {
    let inverted = rle("B0123478/S01234678", "b2o$2o$bo!");
    assert_eq!((inverted.lifespan, inverted.census.len()), (number(1103), 7));
    let torus = rle("B3/S23:T8,8", "bo$2bo$3o!");
    assert_eq!((torus.kind, torus.period, torus.apgcode), (Kind::Oscillator, number(32), None));
    assert!(torus.notes[0].contains("bounded grid"));
    // Under B0/S a lone cell becomes a 3×3 square and then a lone cell again.
    let blinking = rle("B0/S", "o!");
    assert_eq!((blinking.kind, blinking.period), (Kind::Oscillator, number(2)));
    assert!(blinking.notes[0].contains("blinks"));
}

#[test]
fn any_number_of_touching_blocks_are_counted_apart() {
    let blocks =
        (0..49).flat_map(|n| placed("block", 0, move |(x, y)| (x + n % 7 * 3, y + n / 7 * 3)));
    assert_eq!(listed(&analyze(life(&blocks.collect())).census), "49 block");
}

#[test]
fn a_bystander_does_not_lengthen_a_guns_period() {
    let gun = analyze(life(
        &(&placed("gosper-gun", 0, |cell| cell) | &placed("figure-eight", 0, |(x, y)| (x, y + 40))),
    ));
    assert_eq!((gun.period, listed(&gun.emits)), (number(30), "1 glider".into()));
}

/// The codes are lifelib's.
#[test]
fn hexagonal_apgcodes_are_the_least_over_twelve_orientations() {
    for domino in ["o$bo!", "2o!", "o$o!"] {
        let analysis = rle("B2/S34H", domino);
        assert_eq!(
            (analysis.apgcode.as_deref(), analysis.notes.len()),
            (Some("xp2_3"), 0),
            "{domino}"
        );
    }
}
