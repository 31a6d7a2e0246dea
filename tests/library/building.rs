//! The set operations and `metafied`, against brute force on sets of cells.

use crate::states::*;
use crate::support::*;
use farlife::{
    BigUint, Cancel, Combination, Control, ErrorKind, Rule, Symmetry, Universe, Workspace,
};
use proptest::prelude::*;

fn metafied(cells: &Universe, on: &Universe, off: &Universe, pitch: i64, margin: u64) -> Universe {
    cells.metafied(on, off, pitch, margin, &mut Control::new()).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn set_operations_agree_within_a_cache_and_across_caches((rule, a, b) in pairs()) {
        let within = |cells: &States, others: &States, is_kept: bool| -> States {
            cells.clone().into_iter().filter(|(at, _)| others.contains_key(at) == is_kept).collect()
        };
        let joined = |first: States, second: States| -> States { first.into_iter().chain(second).collect() };
        let (workspace, older, first) = (Workspace::new(), made(rule, &b), made(rule, &a));
        let shared = [&first, &older].map(|universe| workspace.adopt(universe).unwrap());
        for [first, second] in [[&first, &older], [&first, &made(rule, &b)], shared.each_ref()] {
            prop_assert_eq!(states_of(&(first | second)?), joined(a.clone(), b.clone()));
            prop_assert_eq!(states_of(&(first & second)?), within(&a, &b, true));
            prop_assert_eq!(states_of(&(first - second)?), within(&a, &b, false));
            prop_assert_eq!(states_of(&(first ^ second)?), joined(within(&a, &b, false), within(&b, &a, false)));
        }
    }

    #[test]
    fn each_cell_of_the_box_gets_its_tile(
        (rule, last) in rules(), cells in scattered(1, 11, 150), by in (-50..50i64, -50..50i64),
        on in scattered(1, 6, 20), off in scattered(1, 6, 20), pitch in 1..18i64, margin in 0..3i64,
    ) {
        let cells = shifted(&cells, by);
        let on: States = on.into_keys().map(|at| (at, last)).collect();
        let span = |axis: fn(&Cell) -> i64| {
            let lines = cells.keys().map(axis);
            lines.clone().min().map_or(1, |at| at - margin)..=lines.max().map_or(0, |at| at + margin)
        };
        let all = span(|at| at.0).flat_map(|x| span(|at| at.1).map(move |y| (x, y)));
        let (live, dead): (Vec<_>, Vec<_>) = all.partition(|at| cells.contains_key(at));
        let mut expected = States::new();
        for (places, tile) in [(dead, &off), (live, &on)] {
            expected.extend(places.into_iter().flat_map(|(x, y)| shifted(tile, (pitch * x, pitch * y))));
        }
        let result = metafied(&made("B36/S23", &cells), &made(rule, &on), &made(rule, &off), pitch, margin as u64);
        prop_assert_eq!(result, made(rule, &expected));
    }
}

#[test]
fn the_cost_follows_the_tree() {
    let [gun, block, beehive] =
        ["gosper-gun", "block", "beehive"].map(|name| Universe::builtin(name).unwrap());
    let stream = gun.advanced(30_000_000_000_000u64).unwrap();
    let both =
        (&stream | &stream.transformed(Symmetry::FlipY).unwrap().shifted(1, -99).unwrap()).unwrap();
    assert_eq!((both.population(), both.generation()), (stream.population() * 2u8, &BigUint::ZERO));
    assert_eq!((both.name(), (&both & &stream).unwrap()), (None, stream.clone()));

    let bounds = stream.bounding_box().unwrap();
    let tiles = metafied(&stream, &beehive, &block, 12, 0);
    assert_eq!(
        tiles.population(),
        bounds.width() * bounds.height() * 4u8 + stream.population() * 2u8
    );
}

/// Two fields whose union makes more nodes than one stretch of a walk may.
fn fine_soups() -> [Universe; 2] {
    [1, 2]
        .map(|seed| Universe::soup("WireWorld".parse().unwrap(), (2048, 1024), 0.3, seed).unwrap())
}

#[test]
fn a_long_walk_goes_on_where_it_was_interrupted() {
    let [a, b] = fine_soups();
    let bounds = a.bounding_box().unwrap();
    let [first, second] = [&a, &b].map(|soup| soup.to_bitmap(&bounds).unwrap());
    let either = |(&a, &b): (&u8, &u8)| if a == 0 || b == 0 { a | b } else { 0 };
    let expected: Vec<u8> = first.iter().zip(&second).map(either).collect();
    let moved = (&a ^ &b).unwrap().shifted(3, 5).unwrap();
    assert!(moved.to_bitmap(&bounds.translated(3, 5)).unwrap() == expected);
}

#[test]
fn building_can_be_stopped_and_keeps_the_memory_limit() {
    let (mut tile, cancel) = (Universe::builtin("pulsar").unwrap(), Cancel::new());
    let field = Universe::soup(Rule::default(), (1000, 1000), 0.5, 1).unwrap();
    let mut control = Control::new().cancelled_by(&cancel).on_progress(|_| cancel.cancel());
    let stops = [
        field.metafied(&tile, &tile.advanced(1).unwrap(), 1001, 0, &mut control),
        field.combined(Combination::Xor, &tile, &mut control),
        field.shifted_with(1, 1, &mut control),
        field.transformed_with(Symmetry::FlipX, &mut control),
    ];
    assert_eq!(stops.map(|stop| stop.unwrap_err().kind()), [ErrorKind::Cancelled; 4]);
    tile.set_memory_limit(2 << 20);
    let too_large = field.metafied(&tile, &tile, 1001, 0, &mut Control::new());
    assert_eq!(too_large.unwrap_err().kind(), ErrorKind::Memory);
    assert_eq!(tile.advanced(3).unwrap(), Universe::builtin("pulsar").unwrap());
}

#[test]
fn what_cannot_be_built_is_refused_with_its_cause() {
    let cell: States = [((3, 3), 1)].into();
    let [life, high, wire, board] =
        ["B3/S23", "B36/S23", "WireWorld", "B3/S23:P8,8"].map(|rule| made(rule, &cell));
    let control = &mut Control::new();
    for (refusal, cause) in [
        (&life | &high, "the rules differ"),
        (&life & &wire, "2 and 4 states"),
        (&board | &life.shifted(1, 0).unwrap(), "outside the grid"),
        (life.metafied(&life, &life, 0, 0, control), "pitch"),
        (life.metafied(&life, &high, 1, 0, control), "the off tile has B36/S23"),
        (wire.metafied(&life, &life, 1, 0, control), "only two states"),
        (life.metafied(&board, &board, 1, 0, control), "outside the grid"),
        (life.metafied(&life, &life, BigUint::from(1u8) << 5000, 0, control), "tree levels"),
    ] {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
