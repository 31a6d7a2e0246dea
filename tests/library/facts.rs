//! Far generations whose values come from Golly or from arithmetic.

use crate::support::*;
use farlife::{BigInt, BigUint, Engine, Loader, Rect, Rule, Universe, parse_count};

fn after(name: &str, generations: &str) -> Universe {
    let mut universe = Universe::builtin(name).unwrap();
    universe.advance(parse_count(generations).unwrap()).unwrap();
    universe
}

#[test]
fn far_generations_match_golly() {
    assert_eq!(
        summary(&after("r-pentomino", "1e9")),
        "116 -249999964 -249999982 249999984 249999990"
    );
    assert_eq!(summary(&after("gosper-gun", "1e9")), "166666713 0 0 250000017 250000004");
    assert_eq!(
        summary(&after("lidka", "1e18")),
        "1623 -249999999999999977 -249999999999999987 249999999999999816 249999999999999826"
    );
}

#[test]
fn the_last_generation_is_exact_on_a_small_stack() {
    let run = || {
        let mut gun = after("gosper-gun", "1e1000");
        assert_eq!(gun.population().to_string(), format!("1{}713", "6".repeat(996)));
        assert_eq!(
            *gun.bounding_box().unwrap().max_x(),
            BigInt::from(parse_count("25e998+17").unwrap())
        );
        let mut saved = Vec::new();
        gun.write(&mut saved, farlife::Format::Macrocell).unwrap();
        assert_eq!(Loader::new().read(&saved[..]).unwrap().digest(), gun.digest());
        gun.crop(&Rect::new(0, 0, 2, 9).unwrap()).unwrap();
        assert_eq!(gun.population(), 4u8.into());
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn growth_at_light_speed_never_meets_an_edge() {
    // Under B1/S012345678 a cell's four corners fly off at the speed of light.
    let mut cell = universe("B1/S012345678", &Cells::from([(0, 0)]), Engine::Hashlife);
    cell.advance((1u64 << 20) - 1).unwrap();
    let reach = (1i64 << 20) - 1;
    assert_eq!(cell.bounding_box(), Rect::new(-reach, -reach, 2 * reach + 1, 2 * reach + 1));
}

#[test]
fn a_glider_laps_tori_of_any_size() {
    for side in [8i64, 1000, 1_000_000_000] {
        let glider = |at: i64| {
            placed("glider", 0, |(x, y)| {
                ((x + at + side / 2) % side - side / 2, (y + at + side / 2) % side - side / 2)
            })
        };
        let mut torus = universe(&format!("B3/S23:T{side},{side}"), &glider(0), Engine::Auto);
        torus.advance(4 * 1_234_567_890_123_456_789u64).unwrap();
        assert_eq!(cells_of(&torus), glider(1_234_567_890_123_456_789 % side), "{side}");
    }
}

#[test]
fn a_leap_lands_where_stepping_does() {
    for grid in ["T23,19", "T23+4,19", "K23*,19", "P23,19", "S19"] {
        let [mut leaping, mut stepping] = [Engine::Auto; 2].map(|engine| {
            universe(&format!("B3/S23:{grid}"), &soup(5, (-9, -9), (19, 19)), engine)
        });
        let analysis = stepping.analyze(&mut farlife::Control::new()).unwrap();
        let (far, start, period) = (
            parse_count("1e30+7").unwrap(),
            analysis.lifespan.unwrap(),
            analysis.period.unwrap_or(1u8.into()),
        );
        leaping.advance(far.clone()).unwrap();
        stepping.set_engine(Engine::Naive);
        stepping.advance(&start + (far - &start) % period).unwrap();
        assert_eq!(cells_of(&leaping), cells_of(&stepping), "{grid}");
    }
}

#[test]
fn a_long_run_of_a_ship_leaps_but_hashlife_never_does() {
    let [leaping, stepping] = [Engine::Auto, Engine::Hashlife].map(|engine| {
        let mut ship = Universe::builtin("copperhead").unwrap();
        ship.set_engine(engine);
        ship.advance(parse_count("1e200+3").unwrap()).unwrap();
        ship
    });
    assert_eq!(summary(&leaping), summary(&stepping));
    assert_eq!(leaping.digest(), stepping.digest());
    assert_eq!(
        (leaping.statistics().leap_period, stepping.statistics().leap_period),
        (Some(10u8.into()), None)
    );
}

#[test]
fn cells_can_be_set_and_read_at_any_distance() {
    let (mut universe, far) = (Universe::new(Rule::default()), BigInt::from(1u8) << 300u32);
    for dx in 0..3 {
        universe.set(&far + dx, -&far, true).unwrap();
    }
    universe.set(0, 0, true).unwrap();
    universe.set(0, 0, false).unwrap();
    let before = universe.snapshot();
    universe.advance(1).unwrap();
    assert!(universe.get(&far + 1, -&far - 1) && !universe.get(far.clone(), -&far));
    assert_eq!(universe.cells_in(&Rect::new(0, -&far, &far * 2, 9).unwrap()).count(), 2);
    universe.restore(&before).unwrap();
    assert!(universe.get(far.clone(), -&far) && *universe.generation() == BigUint::ZERO);
    assert!(Universe::new(Rule::default()).restore(&before).is_err());
}

#[test]
fn a_universe_can_move_between_threads() {
    let universe = Universe::builtin("glider").unwrap();
    assert_eq!(std::thread::spawn(move || universe.population()).join().unwrap(), 5u8.into());
}

/// Users keep digests, so the definition in docs/analysis.md is followed here by hand.
#[test]
fn the_digest_follows_its_definition() {
    use xxhash_rust::xxh3::xxh3_64;
    let leaf = |rows: &[(usize, u16)]| {
        xxh3_64(
            &(0..16)
                .flat_map(|y| {
                    rows.iter().find(|row| row.0 == y).map_or(0, |row| row.1).to_le_bytes()
                })
                .collect::<Vec<_>>(),
        )
    };
    // The glider's top row is the last of the north-east leaf, and the rest start the south-east one.
    let root = [5, 0, leaf(&[(15, 0b010)]), 0, leaf(&[(0, 0b100), (1, 0b111)])];
    assert_eq!(
        Universe::builtin("glider").unwrap().digest(),
        xxh3_64(&root.map(u64::to_le_bytes).concat())
    );
    assert_eq!(Universe::new(Rule::default()).digest(), 0);
}
