//! Every engine against the naive stepper, under the rules with many states or a long range.

use crate::support::seeded;
use farlife::{Control, Engine, Loader, Rule, Universe};
use proptest::prelude::*;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::time::Duration;

pub const NEAREST: &str = "[0-8]{0,4}/[1-8]{1,3}/(3|4|5|9|16|17|40|256)|12/2-a3ik/5|34/2/4H|1/2/3V|\
    (Life|B36/S23|B2/S34H|B2e3-a/S23)(History|Super|Investigator)|WireWorld|JvN29|Nobili32";
pub const LONG_RANGE: &str = "R2,C(0|3|20),M[01],S[3-5]\\.\\.[7-9],B[3-5]\\.\\.7,N[MNC]|\
    R5,C(0|4),M1,S20\\.\\.58,B20\\.\\.45,NM|R1,C(0|5),S2-4,B[34],NL|R3,C0,S3-6,B3-4,N[3X]";

pub fn rule(text: &str) -> Rule {
    Loader::new().all_states(true).parse_rule(text).unwrap()
}

/// A rule that gives random states, and keeps a cell among empty ones as it is unless it `fills`.
pub fn random_tree(seed: u64, fills: bool, grid: &str) -> Rule {
    let mut random = SplitMix64::seed_from_u64(seed);
    let mut text = format!("x = 0, y = 0, rule = Trial{grid}\n!\n@RULE Trial\n@TREE\n");
    text += "num_states=3\nnum_neighbors=4\nnum_nodes=17\n";
    for (level, node) in (0..17).map(|number| (number / 4, number % 4)) {
        let (first, count) = if level == 0 { (0, 3) } else { (4 * (level - 1), 4) };
        let mut entries = [(); 3].map(|()| first + random.next_u64() % count);
        if node == 0 {
            entries[0] = first + u64::from(fills && level == 0);
        }
        text += &format!("{} {} {} {}\n", level + 1, entries[0], entries[1], entries[2]);
    }
    Universe::parse(&text).unwrap().rule().clone()
}

pub fn soup(rule: &Rule, seed: u64, (left, top): (i64, i64), side: i64) -> Universe {
    let mut random = SplitMix64::seed_from_u64(seed);
    let cells = (0..side * side).map(|at| {
        let any = random.next_u64() % rule.states() as u64;
        (left + at % side, top + at / side, [0, 0, 1, 1, any as u8][random.next_u64() as usize % 5])
    });
    Universe::from_states(rule.clone(), cells).unwrap()
}

fn agree(start: &Universe, steps: &[u32]) -> Result<(), TestCaseError> {
    let [mut oracle, mut tested @ ..] =
        [Engine::Naive, Engine::Hashlife, Engine::Dense, Engine::Auto].map(|engine| {
            let mut universe = start.clone();
            universe.detach().unwrap();
            universe.set_engine(engine);
            (engine, universe)
        });
    let seen = |universe: &Universe| {
        (universe.population(), universe.bounding_box(), universe.state_counts(), universe.digest())
    };
    for &step in steps {
        oracle.1.advance(step).unwrap();
        for (engine, universe) in &mut tested {
            universe.advance(step).unwrap();
            prop_assert_eq!(seen(universe), seen(&oracle.1), "{} {:?}", engine, universe);
        }
    }
    Ok(())
}

fn corner() -> impl Strategy<Value = (i64, i64)> {
    prop_oneof![(-20..10i64, -20..10i64), (-1i64 << 60..1 << 60, -1i64 << 60..1 << 60)]
}

fn steps(most: u32) -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(0..most, 1..4)
}

const GRID: &str = ":(T|P|C)(20|49|61),(21|50)|:T0,20|:T30\\+7,21|:K50\\*,20|:K20,21\\*|:S(20|50)";

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn nearest_neighbours(text in NEAREST, seed: u64, corner in corner(), steps in steps(20)) {
        agree(&soup(&rule(&text), seed, corner, 18), &steps)?;
    }

    #[test]
    fn nearest_neighbours_on_grids(text in NEAREST, grid in GRID, seed: u64, steps in steps(30)) {
        agree(&soup(&rule(&(text + &grid)), seed, (-10, -10), 20), &steps)?;
    }

    #[test]
    fn decision_trees(seed: u64, grid in prop_oneof![Just(String::new()), GRID], steps in steps(25)) {
        agree(&soup(&random_tree(seed, false, &grid), seed, (-7, -5), 10), &steps)?;
    }

    #[test]
    fn rules_that_fill_their_grid(seed: u64, grid in ":(T|P|C)(20|110),(21|50)", side in 0..3i64, steps in steps(20)) {
        agree(&soup(&random_tree(seed, true, &grid), seed, (0, 0), side), &steps)?;
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn long_ranges(text in LONG_RANGE, seed: u64, corner in corner(), steps in steps(5)) {
        agree(&soup(&rule(&text), seed, corner, 20), &steps)?;
    }

    #[test]
    fn long_ranges_on_grids(text in LONG_RANGE, grid in ":[TP](20|33),(21|40)", seed: u64, steps in steps(8)) {
        agree(&soup(&rule(&(text + &grid)), seed, (-10, -10), 20), &steps)?;
    }
}

#[test]
fn a_range_wider_than_a_block_and_a_unit() {
    let start = soup(&rule("R30,C3,S2-9,B3-5,N+"), 1, (-3, -3), 4);
    agree(&start, &[1, 1]).unwrap();
}

#[test]
fn long_range_birth_on_nothing_is_taken_literally() {
    let mut universe = Universe::new(rule("R2,C0,M1,S1..3,B0..0,NM:T300,200"));
    universe.advance(1_000_000_001).unwrap();
    assert_eq!(universe.population(), 60_000u32.into());
}

#[test]
fn a_ship_with_many_states_leaps() {
    // Under Brian's Brain, two live cells with two dying ones behind them move a cell a generation.
    let mut ship = Universe::parse("x = 2, y = 2, rule = /2/3\n2A$2B!").unwrap();
    let far = farlife::parse_count("1e100").unwrap();
    ship.advance(far.clone()).unwrap();
    let top = -farlife::BigInt::from(far);
    assert_eq!([ship.state(1, top.clone()), ship.state(1, top + 1)], [1, 2]);
}

#[test]
fn threads_and_a_tight_ceiling_change_nothing() {
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    for (text, kibibytes) in [("345/2/4", 512), ("LifeHistory", 512), ("JvN29", 1400), (bosco, 640)]
    {
        let digests = [
            (Engine::Dense, 1, 1 << 30),
            (Engine::Dense, 3, 1 << 30),
            (Engine::Hashlife, 3, kibibytes << 10),
        ]
        .map(|(engine, threads, bytes)| {
            let mut universe = soup(&rule(text), 5, (0, 0), 280);
            universe.set_engine(engine);
            universe.set_threads(threads);
            universe.set_memory_limit(bytes);
            universe.advance(70).unwrap();
            assert!(engine == Engine::Dense || universe.statistics().collections > 0, "{text}");
            universe.digest()
        });
        assert_eq!(digests, [digests[0]; 3], "{text}");
    }
}

#[test]
fn a_pass_at_long_range_that_is_stopped_changes_nothing() {
    let start = soup(&rule("R60,C0,M1,S2000..6000,B2000..5000,NM"), 3, (0, 0), 300);
    let [mut stopped, mut whole] = [start.clone(), start];
    stopped.set_engine(Engine::Dense);
    let mut microseconds = 50;
    while *stopped.generation() < 12u8.into() {
        let mut control = Control::new().time_limit(Duration::from_micros(microseconds));
        let _ = stopped.advance_with(12u8 - stopped.generation(), &mut control);
        microseconds += microseconds / 4;
    }
    whole.set_engine(Engine::Hashlife);
    whole.advance(12).unwrap();
    assert_ne!(whole.population(), 0u8.into());
    assert_eq!(stopped.digest(), whole.digest());
}
