//! The rules that are compiled from code, against their definitions read plainly.

use super::{Cells, MOORE, Random, find};
use crate::geometry::Cell;
use crate::rule::{Rule, cell};
use std::collections::BTreeSet;

const SIDES: [Cell; 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];
const HEXAGONAL: [Cell; 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];

const BASES: [(&str, &[Cell]); 6] = [
    ("Life", &MOORE),
    ("B124-a5/S03ik6", &MOORE),
    ("B0123478/S01234678", &MOORE),
    ("B2/S34H", &HEXAGONAL),
    ("B13/S012V", &SIDES),
    ("MAPYZHyvw", &SIDES),
];

fn check(name: &str, plain: impl Fn(&Cells) -> u8) {
    let (rule, mut random) = (find(name), Random::new(1));
    for _ in 0..40_000 {
        let cells = random.cells(rule.states());
        assert_eq!(cells.next(&rule), plain(&cells), "{name}: {cells:?}");
    }
}

fn check_on_bases(suffix: &str, plain: fn(u8, &[u8], Lives) -> u8) {
    for (base, neighbours) in BASES {
        let [table, _] = base.parse::<Rule>().unwrap().tables();
        check(&format!("{base}{suffix}"), |cells| {
            let lives = |is_live: &dyn Fn(u8) -> bool| {
                let live = MOORE.iter().chain(&[(0, 0)]).filter(|&&at| is_live(cells.at(at)));
                table.lives(live.map(|&(dx, dy)| cell::at(dx, dy)).sum())
            };
            let around: Vec<_> = neighbours.iter().map(|&at| cells.at(at)).collect();
            plain(cells.at((0, 0)), &around, &lives)
        });
    }
}

/// Whether the base rule makes the cell live, if the states that pass a test are live.
type Lives<'a> = &'a dyn Fn(&dyn Fn(u8) -> bool) -> bool;

fn plain_super(centre: u8, around: &[u8], lives: Lives) -> u8 {
    let lives = lives(&|state| state % 2 == 1);
    let beside = |state| around.contains(&state);
    let odd: BTreeSet<_> = around.iter().copied().filter(|state| state % 2 == 1).collect();
    match centre {
        6 => 6,
        7 | 8 | 13.. if beside(6) => 0,
        _ if centre % 2 == 1 && lives && !beside(6) => centre,
        1 => 2,
        3 | 5 => 4,
        7 | 9 | 11 => centre + 1,
        _ if centre % 2 == 1 => 0,
        4 | 8 if lives => centre - 1,
        _ if lives => match Vec::from_iter(odd.clone())[..] {
            [state @ 9..26] | [3, state @ 13..26] | [7, state @ (9 | 11)] => state,
            _ if odd.iter().all(|&state| state == 7 || state >= 13) => 13,
            _ => 1,
        },
        14 => 0,
        16 if !odd.is_empty() || beside(14) => 14,
        24 if !odd.is_empty() || beside(14) || beside(18) => 18,
        18 if beside(22) => 22,
        20 if beside(18) => 18,
        22 if beside(20) => 20,
        _ => centre,
    }
}

#[test]
fn history_and_super_follow_one_definition() {
    check_on_bases("History", plain_super);
    check_on_bases("Super", plain_super);
}

#[test]
fn investigator_follows_its_definition() {
    check_on_bases("Investigator", |centre, around, lives| {
        let beside = |states: &[u8]| around.iter().any(|state| states.contains(state));
        let swaps = [(6, 7), (10, 11), (12, 13), (19, 20)];
        let swap = swaps.iter().find(|(a, b)| centre == *a || centre == *b);
        match centre {
            2.. => swap.map_or(centre, |(a, b)| a + b - centre),
            1 if beside(&[2, 3, 6, 7, 14, 16]) => 0,
            0 if beside(&[8, 9, 12, 13, 14]) => 1,
            0 if beside(&[15, 16]) && !beside(&[1]) => 0,
            _ => {
                let live = [1, 2, 4, 6, 8, 10, 12, 15, 16, 17 + centre, 19 + centre];
                lives(&|state| live.contains(&state)).into()
            }
        }
    });
}

fn plain_von_neumann(cells: &Cells, is_nobili: bool) -> u8 {
    let centre = cells.at((0, 0));
    let beside = |side: usize| cells.at(SIDES[side]);
    let is_arrow = |state| (9..25).contains(&state);
    let way = |state: u8| usize::from(state - 9) % 4;
    // Kinds 0 to 3 are ordinary, excited ordinary, special and excited special.
    let points = |side, kinds: &[u8]| {
        let state = beside(side);
        is_arrow(state) && way(state) == (side + 2) % 4 && kinds.contains(&((state - 9) / 4))
    };
    let any_points = |kinds: &[u8]| (0..4).any(|side| points(side, kinds));
    let leaves = |side| is_arrow(beside(side)) && !points(side, &[0, 1, 2, 3]);
    if centre < 9 {
        let built = [0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 17, 18, 19, 20, 25, 9, 10];
        return built[usize::from(2 * centre) + usize::from(any_points(&[1, 3]))];
    }
    if any_points(if (17..25).contains(&centre) { &[1] } else { &[3] }) {
        return 0;
    }
    if is_arrow(centre) {
        let excites = |side| {
            points(side, &[1, 3]) || [27, 28, 29 + side as u8 % 2, 31].contains(&beside(side))
        };
        let is_excited = (0..4).any(|side| side != way(centre) && excites(side));
        return if centre < 17 { 9 } else { 17 } + way(centre) as u8 + 4 * u8::from(is_excited);
    }
    let on_axis = |axis: usize, test: &dyn Fn(usize) -> bool| test(axis) || test(axis + 2);
    let crosses = |axis| on_axis(axis, &|side| points(side, &[0, 1])) && on_axis(axis, &leaves);
    if is_nobili && crosses(0) && crosses(1) {
        return match [0, 1].map(|axis| on_axis(axis, &|side| points(side, &[1]))) {
            [false, false] => 25,
            [true, false] => 29,
            [false, true] => 30,
            [true, true] => 31,
        };
    }
    let centre = if centre >= 29 { 25 } else { centre };
    let has_input = any_points(&[1]) && !any_points(&[0]);
    if is_nobili && !has_input && !(0..4).any(leaves) {
        return centre;
    }
    25 + 2 * u8::from(centre == 26 || centre == 28) + u8::from(has_input)
}

#[test]
fn von_neumanns_and_nobilis_rules_follow_their_definitions() {
    check("JvN29", |cells| plain_von_neumann(cells, false));
    check("Nobili32", |cells| plain_von_neumann(cells, true));
    // A signal going east crosses a quiet wire going south.
    assert_eq!(Cells([0, 12, 0, 13, 25, 9, 0, 12, 0]).next(&find("Nobili32")), 29);
}

#[test]
fn wire_world_and_brians_brain_follow_their_definitions() {
    let ones = |cells: &Cells| MOORE.iter().filter(|&&at| cells.at(at) == 1).count();
    check("WireWorld", |cells| {
        let wire = if matches!(ones(cells), 1 | 2) { 1 } else { 3 };
        [0, 2, 3, wire][usize::from(cells.at((0, 0)))]
    });
    check("BriansBrain", |cells| [u8::from(ones(cells) == 2), 2, 0][usize::from(cells.at((0, 0)))]);
}

#[test]
fn symmetries_are_those_of_the_rule() {
    for (name, count) in [
        ("345/2/4", 8),
        ("34/2/4H", 4),
        ("LifeSuper", 8),
        ("WireWorld", 8),
        // Turning the cells would have to turn the arrows too.
        ("JvN29", 1),
        // The base rule has all eight, but state 6 kills only its six neighbours.
        ("B/S0123456HHistory", 4),
        ("B/S0123456HSuper", 4),
    ] {
        assert_eq!(find(name).symmetries().len(), count, "{name}");
    }
}
