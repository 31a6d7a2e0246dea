//! The census of one generation, against objects that were planted and against an analysis.

use crate::support::*;
use farlife::{
    Cancel, Census, CensusOptions, Control, Engine, ErrorKind, Kind, Rect, Universe, parse_count,
};
use proptest::prelude::*;

/// Built-in patterns that are one object each, with the names that they must get.
const OBJECTS: [(&str, Option<&str>); 11] = [
    ("block", Some("block")),
    ("eater", Some("eater 1")),
    ("blinker", Some("blinker")),
    ("beacon", Some("beacon")),
    ("pulsar", Some("pulsar")),
    ("figure-eight", Some("figure eight")),
    ("pentadecathlon", Some("pentadecathlon")),
    ("queen-bee-shuttle", None),
    ("glider", Some("glider")),
    ("hwss", Some("heavyweight spaceship")),
    ("copperhead", Some("copperhead")),
];

fn census(universe: &Universe, options: CensusOptions) -> Census {
    universe.census(&options, &mut Control::new()).unwrap()
}

fn listed(census: &Census) -> Vec<(i64, i64, Option<&'static str>)> {
    let small = |at| i64::try_from(at).unwrap();
    let mut all: Vec<_> = census.iter().map(|one| (small(one.x), small(one.y), one.name)).collect();
    all.sort_unstable();
    all
}

fn corner(cells: &Cells) -> Cell {
    (cells.iter().map(|at| at.0).min().unwrap(), cells.iter().map(|at| at.1).min().unwrap())
}

proptest! {
    #![proptest_config(seeded(8))]

    /// Every object lies across a line between two squares of the walk, or near one.
    #[test]
    fn planted_objects_are_counted_where_they_are(
        choices in prop::collection::vec((0..OBJECTS.len(), 0..30u32, -14..3i64, -14..3i64, any::<bool>()), 25),
    ) {
        let (mut cells, mut wanted) = (placed("r-pentomino", 0, |(x, y)| (x + 5000, y)), Vec::new());
        for (n, (choice, age, dx, dy, is_turned)) in (0..).zip(choices) {
            let (left, top) = (256 * (n % 5 - 2) + dx, 256 * (n / 5 - 2) + dy);
            let place = |(x, y)| if is_turned { (left + y, top + x) } else { (left + x, top + y) };
            let object = placed(OBJECTS[choice].0, age, place);
            wanted.push((corner(&object).0, corner(&object).1, OBJECTS[choice].1));
            cells.extend(object);
        }
        wanted.sort_unstable();
        let all = census(&life(&cells), CensusOptions::new());
        prop_assert_eq!((listed(&all), &all.active), (wanted.clone(), &5u8.into()));
        prop_assert_eq!(all.tallies.iter().map(|tally| &tally.count).sum::<farlife::BigUint>(), 25u8.into());

        let part = census(&life(&cells), CensusOptions::new().within(Rect::new(-260, -5, 500, 600).unwrap()));
        wanted.retain(|(x, y, _)| (-260..240).contains(x) && (-5..595).contains(y));
        prop_assert_eq!((listed(&part), part.active), (wanted, 0u8.into()));
    }

    #[test]
    fn ash_has_the_census_of_its_analysis(
        seed: u64,
        rule in prop::sample::select(vec!["B3/S23", "B36/S125", "B2/S34H", "B013468/S02"]),
        later in 0..4u8,
    ) {
        let mut ash = universe(rule, &soup(seed, (240, 250), (24, 24)), Engine::Auto);
        let analysis = ash.analyze(&mut Control::new()).unwrap();
        prop_assume!(analysis.kind == Kind::Settles);
        ash.advance(analysis.lifespan.unwrap() + later).unwrap();
        let census = census(&ash, CensusOptions::new());
        prop_assert_eq!((census.tallies, census.active), (analysis.census, 0u8.into()));
    }

    #[test]
    fn an_object_across_the_edges_of_a_torus_is_one(
        choice in 0..OBJECTS.len(),
        age in 0..30u32,
        (dx, dy) in (-12..2i64, -12..2i64),
        side in prop::sample::select(vec![40, 1000]),
    ) {
        let wrap = |(x, y): Cell| (x.rem_euclid(side) - side / 2, y.rem_euclid(side) - side / 2);
        let object = placed(OBJECTS[choice].0, age, |(x, y)| (x + dx, y + dy));
        let cells = object.iter().copied().map(wrap).collect();
        let census = census(&universe(&format!("B3/S23:T{side},{side}"), &cells, Engine::Auto), CensusOptions::new());
        let (x, y) = wrap(corner(&object));
        prop_assert_eq!((listed(&census), census.active), (vec![(x, y, OBJECTS[choice].1)], 0u8.into()));
    }
}

#[test]
fn a_stream_of_any_length_is_counted() {
    let (mut gun, count) = (Universe::builtin("gosper-gun").unwrap(), parse_count("1e30").unwrap());
    gun.advance(&count * 30u8).unwrap();
    let census = census(&gun, CensusOptions::new());
    assert_eq!((census.tallies[0].name, &census.tallies[0].count), (Some("glider"), &count));
    // The gun's own 36 cells are its two blocks and its two queen bees.
    assert_eq!((&census.tallies[1].count, census.active), (&2u8.into(), 28u8.into()));
}

#[test]
fn objects_that_are_two_cells_apart_are_counted_in_a_row_of_any_length() {
    let blocks = (0..1000).flat_map(|n| placed("block", 0, move |(x, y)| (x + 3 * n, y)));
    let census = census(&life(&blocks.collect()), CensusOptions::new());
    assert_eq!((&census.tallies[0].count, census.active), (&1000u32.into(), 0u8.into()));
}

#[test]
fn a_longer_period_than_was_asked_for_is_active() {
    let oscillator = Universe::builtin("pentadecathlon").unwrap();
    let [short, long] =
        [14, 15].map(|most| census(&oscillator, CensusOptions::new().max_period(most)));
    assert_eq!((short.tallies.len(), short.active), (0, oscillator.population()));
    assert_eq!((long.tallies.len(), long.active), (1, 0u8.into()));
}

#[test]
fn a_census_is_refused_or_stopped_with_its_cause() {
    let (options, cancel) = (CensusOptions::new(), Cancel::new());
    let kind = |universe: &Universe, cancel: &Cancel| {
        universe.census(&options, &mut Control::new().cancelled_by(cancel)).unwrap_err().kind()
    };
    assert_eq!(
        kind(&universe("WireWorld", &[(0, 0)].into(), Engine::Auto), &cancel),
        ErrorKind::Unsupported
    );
    let mut field = life(&soup(1, (0, 0), (1500, 1500)));
    field.set_memory_limit(2 << 20);
    assert_eq!(kind(&field, &cancel), ErrorKind::Memory);
    cancel.cancel();
    assert_eq!(kind(&Universe::builtin("acorn").unwrap(), &cancel), ErrorKind::Cancelled);
}
