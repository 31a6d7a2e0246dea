//! `find` and `replace` against brute force on sets of cells.

use crate::states::*;
use crate::support::*;
use farlife::{
    BigInt, Cancel, Control, Engine, ErrorKind, FindOptions, Matches, Rect, Universe, parse_count,
};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

fn corner(cells: &States) -> Cell {
    (cells.keys().map(|at| at.0).min().unwrap(), cells.keys().map(|at| at.1).min().unwrap())
}

fn live(cells: Cells) -> States {
    cells.into_iter().map(|cell| (cell, 1)).collect()
}

fn stepped(rule: &str, cells: &States, steps: u64) -> States {
    let mut universe = made(rule, cells);
    universe.set_engine(Engine::Naive);
    universe.advance(steps).unwrap();
    states_of(&universe)
}

fn forms(rule: &str, needle: &States, period: u64) -> Vec<States> {
    let phases = (0..period).map(|phase| stepped(rule, needle, phase));
    phases.flat_map(|phase| TURNS.map(|turn| turned(&phase, turn))).collect()
}

/// Every distinct set of cells that is one of `forms`. `wrap` gives the cell that a position shows.
fn brute_force(
    forms: &[States],
    field: &States,
    loose: bool,
    wrap: impl Fn(Cell) -> Cell,
) -> BTreeSet<States> {
    let mut found = BTreeSet::new();
    for (form, &(x, y)) in forms.iter().flat_map(|form| field.keys().map(move |at| (form, at))) {
        let first = form.keys().next().unwrap();
        let at = |(cx, cy): Cell| wrap((cx + x - first.0, cy + y - first.1));
        let around = |&(x, y): &Cell| (0..9).map(move |n| (x + n % 3 - 1, y + n / 3 - 1));
        let agrees = |cell: Cell| field.get(&at(cell)) == form.get(&cell);
        if form.keys().copied().all(agrees) && (loose || form.keys().flat_map(around).all(agrees)) {
            found.insert(form.iter().map(|(&cell, &state)| (at(cell), state)).collect());
        }
    }
    found
}

/// What each match makes of `other`, by its symmetry, phase and corner.
fn images(rule: &str, matches: &Matches, needle: &States, other: &States) -> Vec<States> {
    let mut phases = BTreeMap::new();
    let image = |found: farlife::Match| {
        let [needle, other] = &*phases
            .entry(found.phase)
            .or_insert_with(|| [needle, other].map(|cells| stepped(rule, cells, found.phase)));
        let (left, top) = corner(&turned(needle, found.symmetry));
        let [x, y] = [found.x, found.y].map(|at| i64::try_from(at).unwrap());
        shifted(&turned(other, found.symmetry), (x - left, y - top))
    };
    matches.iter().map(image).collect()
}

fn find(field: &Universe, needle: &Universe, options: FindOptions) -> Matches {
    field.find(needle, &options, &mut Control::new()).unwrap()
}

/// Checks the count, and that the list gives each of the wanted sets of cells once.
fn agree(rule: &str, needle: &States, period: u64, field: &States) -> Result<(), TestCaseError> {
    let all = forms(rule, needle, period);
    for (loose, as_is) in [(false, false), (true, false), (false, true), (true, true)] {
        let wanted = brute_force(&all[..if as_is { 1 } else { all.len() }], field, loose, |at| at);
        let options = FindOptions::new().loose(loose).as_is(as_is);
        let matches = find(&made(rule, field), &made(rule, needle), options);
        prop_assert_eq!(&matches.count, &wanted.len().into(), "{} {}", loose, as_is);
        let mut listed = images(rule, &matches, needle, needle);
        listed.sort();
        prop_assert!(listed.iter().eq(&wanted));
    }
    Ok(())
}

/// Copies of `forms` on a diagonal, every third of them touched by a stray cell or short of a cell.
fn planted(forms: &[States], seed: u64, start: Cell, pitch: i64) -> States {
    let mut field = States::new();
    for (n, (dx, dy)) in (0..).zip(soup(seed, (0, 0), (6, 5))) {
        let form = &forms[(seed as usize % 1000 + 7 * n as usize) % forms.len()];
        let mut copy = shifted(form, (start.0 + n * pitch + dx, start.1 - n * pitch / 3 + dy));
        let (x, y) = *copy.keys().nth(5 * n as usize % copy.len()).unwrap();
        match n % 6 {
            2 => _ = copy.entry((x - 1, y - 1)).or_insert(1),
            5 => _ = copy.remove(&(x, y)),
            _ => {}
        }
        field.extend(copy);
    }
    field
}

const LIFE: &str = "B3/S23";

fn builtin(name: &str) -> States {
    live(placed(name, 0, |cell| cell))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn objects_are_found_in_every_orientation_and_phase(
        seed: u64,
        start in (-200..200i64, -200..200i64),
        (name, period) in prop::sample::select(vec![
            ("glider", 4), ("blinker", 2), ("block", 1), ("eater", 1), ("lwss", 4), ("beacon", 2),
            ("r-pentomino", 1), ("pentadecathlon", 15),
        ]),
    ) {
        let needle = builtin(name);
        let mut field = stepped(LIFE, &live(soup(seed, (-20, -20), (40, 40))), 20);
        field.extend(planted(&forms(LIFE, &needle, period), seed, start, 25));
        agree(LIFE, &needle, period, &field)?;
    }

    #[test]
    fn needles_of_several_pieces_are_found(
        seed: u64,
        size in (28..70i64, 1..36i64),
        far in prop::sample::select(vec![0, 100, 1 << 40]),
    ) {
        let mut needle = live(soup(seed, (-9, 3), size));
        needle.insert((-far, far / 3), 1);
        let field = planted(&forms(LIFE, &needle, 1), seed, (-50, 17), 150);
        agree(LIFE, &needle, 1, &field)?;
    }

    #[test]
    fn states_must_agree(
        seed: u64,
        side in prop::sample::select(vec![2, 3, 35]),
        (rule, states) in prop::sample::select(vec![("/8/3", 3), ("/8/13", 13), ("/8/200", 200)]),
    ) {
        let coloured = |cells: Cells| -> States {
            let state = |(x, y): Cell| [1, states - 1][(x * y + x / 2).rem_euclid(2) as usize];
            cells.into_iter().map(|cell| (cell, state(cell))).collect()
        };
        let mut needle = coloured(soup(seed, (0, 0), (side, side)));
        needle.insert((0, 0), states - 1);
        let mut field = coloured(soup(!seed, (-40, 30), (30, 30)));
        field.extend(planted(&forms(rule, &needle, 1), seed, (0, -20), 80));
        agree(rule, &needle, 1, &field)?;
    }

    #[test]
    fn the_replacement_is_advanced_turned_and_shifted_alike(seed: u64, side in 0..50i64) {
        let (needle, other) = (shifted(&builtin("glider"), (7, -3)), live(soup(seed, (-5, 2), (side, 9))));
        let field = planted(&forms(LIFE, &needle, 4), seed, (-90, 40), 13);
        let mut universe = made(LIFE, &field);
        let matches = universe
            .replace(&made(LIFE, &needle), &made(LIFE, &other), &FindOptions::new(), &mut Control::new())
            .unwrap();
        let gone = brute_force(&forms(LIFE, &needle, 4), &field, false, |at| at);
        prop_assert_eq!(&matches.count, &gone.len().into());
        let mut wanted = field.clone();
        wanted.retain(|cell, _| !gone.iter().any(|glider| glider.contains_key(cell)));
        wanted.extend(images(LIFE, &matches, &needle, &other).into_iter().flatten());
        prop_assert_eq!(states_of(&universe), wanted);
    }

    #[test]
    fn matches_cross_the_edges_of_a_torus(
        seed: u64,
        (width, height) in (5..40i64, 5..40i64),
        (right, down) in prop::sample::select(vec![(0, 0), (3, 0), (0, -2)]),
        loose: bool,
    ) {
        let side = |length, shift| if shift == 0 { format!("{length}") } else { format!("{length}{shift:+}") };
        let rule = format!("B3/S23:T{},{}", side(width, right), side(height, down));
        let wrap = |(mut x, mut y): Cell| {
            for _ in 0..2 {
                let (across, laps) = ((x + width / 2).div_euclid(width), (y + height / 2).div_euclid(height));
                (x, y) = (x - across * width + laps * right, y - laps * height + across * down);
            }
            (x, y)
        };
        let area = |seed| soup(seed, (-(width / 2), -(height / 2)), (width, height));
        let field = live(&area(seed) & &area(!seed));
        let (needle, other) = (live([(0, 0), (1, 1)].into()), live([(9, 0)].into()));
        let wanted = brute_force(&forms(LIFE, &needle, 1), &field, loose, wrap);
        let (mut torus, options) = (made(&rule, &field), FindOptions::new().loose(loose));
        let matches =
            torus.replace(&made(LIFE, &needle), &made(LIFE, &other), &options, &mut Control::new()).unwrap();
        prop_assert_eq!(&matches.count, &wanted.len().into());
        let mut cells: Cells = field.into_keys().collect();
        cells.retain(|cell| !wanted.iter().any(|pair| pair.contains_key(cell)));
        let added = images(LIFE, &matches, &needle, &other);
        cells.extend(added.iter().flat_map(|image| image.keys().map(|&cell| wrap(wrap(cell)))));
        prop_assert_eq!(cells_of(&torus), cells);
    }

    #[test]
    fn a_rectangle_keeps_the_matches_whose_corners_are_in_it(
        seed: u64,
        (x, y, width, height) in (-70..40i64, -70..40i64, 1..90i64, 1..90i64),
    ) {
        let (field, pair) = (life(&soup(seed, (-50, -50), (100, 100))), life(&[(0, 0), (1, 0)].into()));
        let options = FindOptions::new().loose(true);
        let is_in = |at: &BigInt, min: i64, length: i64| (min.into()..(min + length).into()).contains(at);
        let all = find(&field, &pair, options.clone());
        let wanted: Vec<_> = all.iter().filter(|at| is_in(&at.x, x, width) && is_in(&at.y, y, height)).collect();
        let within = find(&field, &pair, options.within(Rect::new(x, y, width, height).unwrap()));
        prop_assert_eq!((within.iter().collect::<Vec<_>>(), within.count), (wanted.clone(), wanted.len().into()));
    }
}

#[test]
fn a_stream_of_any_length_is_counted_and_replaced() {
    let (glider, count) = (made(LIFE, &builtin("glider")), parse_count("1e100").unwrap());
    let mut gun = made(LIFE, &builtin("gosper-gun"));
    gun.advance(&count * 30u8).unwrap();
    assert_eq!(find(&gun, &glider, FindOptions::new()).count, count);

    // Two gliders of the stream that are 2^40 gliders apart.
    let (first, gap) = (builtin("glider"), 15 << 39);
    let pair = made(LIFE, &first.clone().into_iter().chain(shifted(&first, (gap, gap))).collect());
    assert_eq!(find(&gun, &pair, FindOptions::new()).count, &count - (1u64 << 40));

    let block = made(LIFE, &builtin("block"));
    gun.replace(&glider, &block, &FindOptions::new(), &mut Control::new()).unwrap();
    assert_eq!(gun.population(), count * 4u8 + 36u8);
}

#[test]
fn under_a_blinking_background_only_phases_in_step_count() {
    let rule = "B013468/S02";
    let seeds = (0..200).map(|seed| live(soup(seed, (0, 0), (3, 3))));
    let is_shape = |cells: &States, needle: &States| {
        !brute_force(&forms(rule, needle, 1), cells, false, |at| at).is_empty()
    };
    let needle = seeds
        .filter(|cells| !cells.is_empty() && stepped(rule, cells, 2) == *cells)
        .find(|cells| !is_shape(&stepped(rule, cells, 1), cells))
        .unwrap();
    let (mut later, odd) = (made(rule, &needle), stepped(rule, &needle, 1));
    later.advance(1).unwrap();
    let matches = find(&later, &made(rule, &needle), FindOptions::new());
    assert_eq!(matches.iter().map(|found| found.phase).collect::<Vec<_>>(), [1]);
    assert_eq!(find(&made(rule, &odd), &made(rule, &needle), FindOptions::new()).count, 0u8.into());

    let (even, control) = (made(rule, &needle), &mut Control::new());
    let refusal = even.clone().replace(&even, &later, &FindOptions::new(), control).unwrap_err();
    assert!(refusal.to_string().contains("blinks"), "{refusal}");
    assert!(find(&later, &even, FindOptions::new().as_is(true)).notes[0].contains("blinks"));
}

#[test]
fn only_the_symmetries_of_the_rule_are_tried_and_a_note_says_so() {
    let (rule, needle) = ("B2/S34H", live([(0, 0), (1, 0), (2, 0), (0, 1)].into()));
    let copies =
        TURNS.iter().zip(0..).flat_map(|(&turn, n)| shifted(&turned(&needle, turn), (10 * n, 0)));
    let matches = find(&made(rule, &copies.collect()), &made(rule, &needle), FindOptions::new());
    assert_eq!(matches.count, 4u8.into());
    assert!(
        matches.notes[0].contains("4 rotations and reflections that the hexagon"),
        "{:?}",
        matches.notes
    );
}

#[test]
fn bad_needles_are_refused_and_change_nothing() {
    let (block, options) = (builtin("block"), FindOptions::new());
    let mut stream = made(LIFE, &builtin("gosper-gun"));
    stream.advance(1u64 << 40).unwrap();
    for (rule, needle, other, cause) in [
        (LIFE, made(LIFE, &States::new()), made(LIFE, &block), "no live cell"),
        (LIFE, made("B36/S23", &block), made(LIFE, &block), "the needle has B36/S23"),
        (LIFE, made(LIFE, &block), made("WireWorld", &block), "4 and 2 states"),
        (LIFE, stream, made(LIFE, &block), "up to 16777216 cells"),
        ("B3/S23:T9,9", made(LIFE, &builtin("gosper-gun")), made(LIFE, &block), "meet itself"),
        ("B3/S23:K8*,8", made(LIFE, &block), made(LIFE, &block), "turn them"),
        (
            "B3/S23:P9,9",
            made(LIFE, &block),
            made(LIFE, &shifted(&block, (9, 0))),
            "outside the grid",
        ),
    ] {
        let mut field = made(rule, &block);
        let error = field.replace(&needle, &other, &options, &mut Control::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(states_of(&field), block);
    }
}

#[test]
fn a_search_can_be_stopped_and_keeps_the_memory_limit() {
    let (mut field, dot) = (life(&soup(1, (0, 0), (900, 900))), life(&[(0, 0)].into()));
    let (options, cancel) = (FindOptions::new().loose(true).as_is(true), Cancel::new());
    cancel.cancel();
    let stop = field.find(&dot, &options, &mut Control::new().cancelled_by(&cancel)).unwrap_err();
    assert_eq!(stop.kind(), ErrorKind::Cancelled);
    field.set_memory_limit(2 << 20);
    assert_eq!(
        field.find(&dot, &options, &mut Control::new()).unwrap_err().kind(),
        ErrorKind::Memory
    );
    field.set_memory_limit(64 << 20);
    assert_eq!(find(&field, &dot, options).count, field.population());
}
