//! Guns, puffers and rakes against published facts and plain runs, and cases built to mislead.

use crate::support::*;
use farlife::{Analysis, BigInt, BigUint, Control, Engine, Growth, Kind, Tally, Universe};

/// The first rake, which was found in 1971.
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$\
    7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
/// By Robert Wainwright. It goes west.
const BLINKER_PUFFER: &str =
    "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";
/// By Nicolay Beluchenko.
const TUBSTRETCHER: &str =
    "7b3o$7bo$8bo$10b2o$11bo2$8b2o3bo$3o5b2o2bobo$o6bobo3bo$bo4b2o$3b4obo$4b2o!";
/// By Charles Corderman.
const NOAHS_ARK: &str = "10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!";

/// A multiple of the period of every oscillator and ship that is met here.
const COMMON_PERIOD: u64 = 120;

fn drawn(body: &str, place: impl Fn(Cell) -> Cell) -> Cells {
    let pattern = Universe::parse(&format!("x = 0, y = 0\n{body}")).unwrap();
    cells_of(&pattern).into_iter().map(place).collect()
}

fn at(name: &str, (dx, dy): Cell) -> Cells {
    placed(name, 0, |(x, y)| (x + dx, y + dy))
}

fn small(number: &Option<BigUint>) -> u64 {
    number.as_ref().unwrap().try_into().unwrap()
}

fn listed(tallies: &[Tally]) -> String {
    let item = |it: &Tally| format!("{} {}", it.count, it.name.unwrap_or(&it.apgcode));
    tallies.iter().map(item).collect::<Vec<_>>().join(", ")
}

fn after(pattern: &Universe, generations: u64) -> Universe {
    let mut later = pattern.clone();
    later.set_engine(Engine::Hashlife);
    later.advance(generations).unwrap();
    later
}

/// The verdict, once plain Hashlife has borne out its rate from `since` to a far generation.
fn checked(mut pattern: Universe) -> Analysis {
    let analysis = pattern.analyze(&mut Control::new()).unwrap();
    let (rate, cycle) =
        (analysis.growth_rate.as_ref().unwrap(), small(&analysis.period) * COMMON_PERIOD);
    let first = after(&pattern, small(&analysis.since).next_multiple_of(cycle));
    let gain = after(&first, cycle << 30).population() - first.population();
    assert_eq!(gain * &rate.denominator, &rate.numerator * (cycle << 30));
    assert_eq!(analysis.growth, Some(Growth::Linear));
    analysis
}

/// The kind, period, rate, what is left, what is sent out, and the debris.
fn facts(analysis: &Analysis) -> String {
    let Analysis { kind, period, growth_rate, leaves, emits, debris, .. } = analysis;
    let lists = [leaves, emits, debris.as_ref().unwrap()].map(|list| listed(list)).join("|");
    format!("{kind} {} {} {lists}", small(period), growth_rate.as_ref().unwrap())
}

#[test]
fn puffers_and_rakes_have_their_published_periods_and_output() {
    for (body, wanted, (x, y)) in [
        (SPACE_RAKE, "rake 20 1/4 |1 glider|", (10, 0)),
        (BLINKER_PUFFER, "puffer 8 3/8 1 blinker||", (-4, 0)),
        (TUBSTRETCHER, "puffer 4 1/2 ||", (-1, -1)),
    ] {
        let analysis = checked(life(&drawn(body, |cell| cell)));
        assert_eq!(facts(&analysis), wanted);
        assert_eq!(analysis.displacement, Some((x.into(), y.into())));
    }
    let engine = checked(Universe::builtin("switch-engine").unwrap());
    assert!(facts(&engine).starts_with("puffer 288 1/9 8 block||"));
    assert_eq!(engine.speed().unwrap(), "c/12 diagonal");
}

#[test]
fn a_puffer_may_send_out_ships_and_its_rate_may_depend_on_the_phase() {
    let ark = life(&drawn(NOAHS_ARK, |cell| cell)).analyze(&mut Control::new()).unwrap();
    assert!(facts(&ark).starts_with("puffer 1344 5/12 "));
    assert_eq!(ark.emits[0].name, Some("glider"));
    assert!(listed(&ark.leaves).contains("beacon") && ark.notes[0].contains("phase"));
}

#[test]
fn what_stands_by_a_gun_is_debris_and_no_part_of_its_period() {
    let gun = at("gosper-gun", (0, 0));
    assert_eq!(checked(life(&gun)).since, Some(BigUint::ZERO));
    for (name, place) in [
        ("figure-eight", (0, 40)),
        ("figure-eight", (-8, -4)),
        ("block", (-3, 4)),
        ("copperhead", (0, -40)),
        ("block", (10_000, 0)),
        ("lwss", (-40, 0)),
    ] {
        let other = life(&at(name, place)).analyze(&mut Control::new()).unwrap();
        let analysis = checked(life(&(&gun | &at(name, place))));
        assert_eq!(facts(&analysis), format!("gun 30 1/6 |1 glider|1 {}", other.name.unwrap()));
    }
    let inverted = checked(universe("B0123478/S01234678", &gun, Engine::Auto));
    assert_eq!(facts(&inverted), "gun 30 1/6 |1 xq4_153|");
}

#[test]
fn a_bystander_that_is_too_slow_to_be_told_from_the_gun_gets_a_note() {
    // A glider goes to and fro between two pentadecathlons.
    let relay = "627bo4bo$625b2ob4ob2o$627bo4bo599$16b2o$17b2o$16bo$2bo4bo$2ob4ob2o$2bo4bo!";
    let mut both = life(&(&at("gosper-gun", (0, 0)) | &drawn(relay, |(x, y)| (x, y - 700))));
    let analysis = both.analyze(&mut Control::new()).unwrap();
    assert_eq!((analysis.kind, small(&analysis.period)), (Kind::Gun, 4860));
    assert!(analysis.notes[0].contains("only stands by"), "{:?}", analysis.notes);
}

#[test]
fn a_boat_bit_is_no_part_of_a_period() {
    // The guns are back to back and share a block, so the one that fires at the snake does not merely stand by.
    let guns = &at("gosper-gun", (0, 0)) | &placed("gosper-gun", 3, |(x, y)| (1 - x, y));
    let with_snake = life(&(&guns | &drawn("ob2o$2obo!", |(x, y)| (x + 44, y + 28))));
    let east = farlife::Rect::new(0, 0, 200, 200).unwrap();
    let east_at = |generation| {
        let mut later = after(&with_snake, generation);
        later.crop(&east).unwrap();
        later.digest()
    };
    assert!(east_at(600) != east_at(630) && east_at(600) == east_at(660));
    let analysis = checked(with_snake);
    assert_eq!(facts(&analysis), "gun 30 1/6 |1 glider|");
    assert!(analysis.notes[0].ends_with("with them it is 60"));
}

#[test]
fn a_lane_is_the_least_that_a_far_ship_covers() {
    let gun = |place: fn(Cell) -> Cell| placed("gosper-gun", 0, place);
    for (cells, heading, sign, step) in [
        (gun(|(x, y)| (x + 7, y - 100)), "SE", -1, 0),
        (gun(|(x, y)| (-x, y)), "SW", 1, 0),
        (drawn(SPACE_RAKE, |(x, y)| (x + 3, y)), "NE", 1, 10),
    ] {
        let [stream] = &checked(life(&cells)).streams[..] else { panic!("there is one stream") };
        let covered = (2000..2004).flat_map(|time| cells_of(&after(&life(&cells), time)));
        // The rake's first glider is in its least lane.
        let least =
            covered.filter(|(_, y)| y.abs() > 300).map(|(x, y)| x + sign * y).min().unwrap();
        let lane = if step == 0 { least } else { least.rem_euclid(step) };
        assert_eq!(
            (stream.heading.to_string(), &stream.lane, &stream.lane_step),
            (heading.into(), &BigInt::from(lane), &BigInt::from(step))
        );
    }
}

#[test]
fn a_rake_is_not_regular_until_its_gliders_have_hit_a_distant_block() {
    let rake = drawn(SPACE_RAKE, |cell| cell);
    let missed = checked(life(&(&rake | &at("block", (1000, -3000)))));
    assert_eq!((facts(&missed), small(&missed.since)), ("rake 20 1/4 |1 glider|1 block".into(), 0));
    let hit = checked(life(&(&rake | &at("block", (3103, -3000)))));
    assert_eq!(facts(&hit), "rake 20 1/4 |1 glider|");
    assert!((12_000..12_400).contains(&small(&hit.since)));
}

#[test]
fn a_puffer_is_not_regular_until_its_trail_has_ignited_and_gone_out() {
    let glider = drawn("bo$2bo$3o!", |(x, y)| (x - 2098, y - 2000));
    let pattern = life(&(&drawn(BLINKER_PUFFER, |cell| cell) | &glider));
    let analysis = checked(pattern.clone());
    assert!(analysis.since > Some(8000u32.into()));
    // Blinkers apart, the debris is all that a census of a later generation finds beside the head.
    let far_part = farlife::Rect::new(-9000, -9000, 18_000, 18_000).unwrap();
    let mut later = after(&pattern, 20_000);
    later.crop(&far_part).unwrap();
    let census = later.census(&farlife::CensusOptions::new(), &mut Control::new()).unwrap();
    let others = |tallies: &[Tally]| -> Vec<Tally> {
        tallies.iter().filter(|it| it.name != Some("blinker")).cloned().collect()
    };
    assert_eq!(others(&analysis.debris.unwrap()), others(&census.tallies));
}

#[test]
fn two_puffers_are_one_only_if_one_is_wrecked_where_their_paths_cross() {
    let with_second = |(dx, dy): Cell| {
        life(
            &(&drawn(BLINKER_PUFFER, |cell| cell)
                | &drawn(BLINKER_PUFFER, |(x, y)| (y + dx, x + dy))),
        )
    };
    let wrecked = checked(with_second((-1002, 2000)));
    assert!(facts(&wrecked).starts_with("puffer 8 3/8 ") && wrecked.since > Some(4000u32.into()));
    let apart = with_second((100, -100)).analyze(&mut Control::new()).unwrap();
    assert_eq!(
        (apart.kind, apart.growth_rate.unwrap().to_string()),
        (Kind::Undecided, "3/4".into())
    );
}

#[test]
fn a_gun_beside_a_puffer_is_neither() {
    let both = &at("gosper-gun", (100, 100)) | &drawn(BLINKER_PUFFER, |cell| cell);
    let analysis = life(&both).analyze(&mut Control::new()).unwrap();
    assert_eq!(
        (analysis.kind, analysis.growth_rate.unwrap().to_string()),
        (Kind::Undecided, "13/24".into())
    );
}

#[test]
fn quadratic_growth_is_an_estimate_with_an_exact_rate() {
    let max = Universe::builtin("max").unwrap().analyze(&mut Control::new()).unwrap();
    assert_eq!((max.kind, max.growth), (Kind::Undecided, Some(Growth::Quadratic)));
    assert_eq!(max.growth_rate.unwrap().to_string(), "1/4");
    assert!(max.checked_until > Some(1_000_000u32.into()));
}
