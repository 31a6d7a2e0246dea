//! The shortcuts of an analysis: for small patterns, flotillas and long claims.

use crate::support::*;
use farlife::{BigUint, Control, Engine, Kind, Universe, parse_count};

/// Under a fixed engine, every pattern gets the general search.
#[test]
fn small_patterns_get_the_verdict_of_the_general_search() {
    let rules = ["B3/S23", "B36/S125", "B3/S2-i34q", "B2/S34H", "B0123478/S01234678", "B01/S1"];
    for (rule, seed) in rules.iter().flat_map(|rule| (0..25).map(move |seed| (rule, seed))) {
        let cells = soup(seed, (-3, 40), (3 + seed as i64 % 4, 4));
        let [quick, general] = [Engine::Auto, Engine::Hashlife].map(|engine| {
            let mut universe = universe(rule, &cells, engine);
            universe.advance(seed % 2).unwrap();
            universe.analyze(&mut Control::new()).unwrap()
        });
        assert_eq!(quick, general, "{rule}, seed {seed}");
    }
}

#[test]
fn two_gliders_get_the_verdict_of_the_general_search() {
    let glider = placed("glider", 0, |cell| cell);
    for (age, lane) in (0..4).flat_map(|age| (-7..=7).map(move |lane| (age, lane))) {
        let head_on = placed("glider", age, |(x, y)| (30 + lane - x, 30 - y));
        let from_side = placed("glider", age, |(x, y)| (30 - x, y + lane));
        for cells in [&glider | &head_on, &glider | &from_side] {
            let [quick, general] = [Engine::Auto, Engine::Hashlife].map(|engine| {
                universe("B3/S23", &cells, engine).analyze(&mut Control::new()).unwrap()
            });
            assert_eq!(quick, general, "{cells:?}");
            let brief = life(&cells).classify(&mut Control::new()).unwrap();
            assert_eq!(
                (brief.kind, brief.period, brief.lifespan, brief.census.len()),
                (general.kind, general.period, general.lifespan, 0)
            );
        }
    }
}

#[test]
fn a_flotilla_has_a_census() {
    for gap in [7, 900, 1 << 40] {
        let ships = &placed("lwss", 0, |cell| cell) | &placed("hwss", 0, |(x, y)| (x, y + gap + 2));
        let analysis = life(&ships).analyze(&mut Control::new()).unwrap();
        let names: Vec<_> = analysis.census.iter().map(|tally| tally.name.unwrap()).collect();
        assert_eq!(analysis.kind, Kind::Spaceship);
        assert_eq!(names, ["heavyweight spaceship", "lightweight spaceship"]);
        assert_eq!(life(&ships).test_period(8, &mut Control::new()).unwrap(), Some(analysis));
    }
}

#[test]
fn a_claim_of_a_thousand_digits_is_answered() {
    let test = |name: &str, claim: &BigUint| {
        let mut universe = Universe::builtin(name).unwrap();
        universe.test_period(claim.clone(), &mut Control::new()).unwrap()
    };
    let huge = parse_count("1e998").unwrap();
    assert_eq!(test("glider", &huge).unwrap().period, Some(4u8.into()));
    // This one's other factors are too large to find.
    let pulsar = test("pulsar", &((&huge + 1u8) * 3u8)).unwrap();
    assert_eq!((pulsar.period, pulsar.notes.len()), (Some(3u8.into()), 0));
    for name in ["pulsar", "gosper-gun", "r-pentomino", "diehard"] {
        assert_eq!(test(name, &huge), None, "{name}");
    }
}

#[test]
fn a_claim_of_any_length_gives_the_least_period_on_a_torus() {
    let claims = (16..1024).step_by(16).chain([3u64.pow(30), 48 * 3u64.pow(30)]);
    for (claim, side) in claims.flat_map(|claim| [(claim, 8), (claim, 12)]) {
        let (rule, lap) = (format!("B3/S23:T{side},{side}"), 4 * side);
        let mut glider = universe(&rule, &placed("glider", 0, |cell| cell), Engine::Auto);
        let analysis = glider.test_period(claim, &mut Control::new()).unwrap();
        let expected = claim.is_multiple_of(lap).then(|| lap.into());
        assert_eq!(analysis.and_then(|analysis| analysis.period), expected, "{claim}");
    }
}
