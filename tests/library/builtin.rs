//! Each built-in pattern does what it is known for, by the naive stepper where that can show it.

use crate::support::*;
use farlife::{Engine, Universe, builtin_patterns};

fn naive_after(name: &str, generations: u32) -> Cells {
    let mut universe = Universe::builtin(name).unwrap();
    universe.set_engine(Engine::Naive);
    universe.advance(generations).unwrap();
    cells_of(&universe)
}

fn population_after(name: &str, generations: u64) -> u64 {
    let mut universe = Universe::builtin(name).unwrap();
    universe.advance(generations).unwrap();
    universe.population().try_into().unwrap()
}

/// The least period, and the shift in that time.
const PERIODIC: [(&str, u32, Cell); 15] = [
    ("block", 1, (0, 0)),
    ("beehive", 1, (0, 0)),
    ("eater", 1, (0, 0)),
    ("blinker", 2, (0, 0)),
    ("toad", 2, (0, 0)),
    ("beacon", 2, (0, 0)),
    ("pulsar", 3, (0, 0)),
    ("figure-eight", 8, (0, 0)),
    ("pentadecathlon", 15, (0, 0)),
    ("queen-bee-shuttle", 30, (0, 0)),
    ("glider", 4, (1, 1)),
    ("lwss", 4, (-2, 0)),
    ("mwss", 4, (-2, 0)),
    ("hwss", 4, (-2, 0)),
    ("copperhead", 10, (0, -1)),
];

/// The published lifespan, and the population then.
const METHUSELAHS: [(&str, u64, u64); 5] = [
    ("r-pentomino", 1103, 116),
    ("acorn", 5206, 633),
    ("diehard", 130, 0),
    ("rabbits", 17331, 1744),
    ("lidka", 29055, 1625),
];

const GUNS: [(&str, u32); 2] = [("gosper-gun", 30), ("simkin-gun", 120)];

#[test]
fn still_lifes_oscillators_and_ships_have_their_periods() {
    for (name, period, (dx, dy)) in PERIODIC {
        let moved: Cells =
            naive_after(name, 0).into_iter().map(|(x, y)| (x + dx, y + dy)).collect();
        assert_eq!(
            (1..=period).find(|&generations| naive_after(name, generations) == moved),
            Some(period),
            "{name}"
        );
    }
}

#[test]
fn methuselahs_settle_when_they_are_said_to() {
    for (name, lifespan, population) in METHUSELAHS {
        assert_eq!(population_after(name, lifespan), population, "{name}");
        assert_eq!(population_after(name, lifespan + 1_000_000), population, "{name}");
        assert_ne!(
            population_after(name, lifespan - 1),
            population_after(name, lifespan - 1 + 1_000_000),
            "{name}"
        );
    }
}

#[test]
fn guns_gain_one_glider_a_period() {
    for (name, period) in GUNS {
        let (before, after) = (naive_after(name, 3 * period), naive_after(name, 4 * period));
        assert!(before.is_subset(&after), "{name}");
        assert_eq!(
            life(&(&after - &before)).analyze(&mut farlife::Control::new()).unwrap().name,
            Some("glider")
        );
    }
}

#[test]
fn the_switch_engine_lays_eight_blocks_every_288_generations() {
    assert_eq!(
        population_after("switch-engine", 10_000 + 288_000_000)
            - population_after("switch-engine", 10_000),
        32_000_000
    );
}

#[test]
fn max_fills_half_of_a_diamond_that_grows_at_half_light_speed() {
    // Its population is t²/4 and terms of lower order.
    let [a, b, c] = [1, 2, 3].map(|n| population_after("max", n * 1_000_000));
    assert_eq!(a + c - 2 * b, 1_000_000 * 1_000_000 / 2);
}

#[test]
fn every_pattern_is_tested_and_credited() {
    let mut tested = vec!["switch-engine", "max"];
    tested.extend(
        PERIODIC
            .map(|row| row.0)
            .into_iter()
            .chain(METHUSELAHS.map(|row| row.0))
            .chain(GUNS.map(|row| row.0)),
    );
    for (name, text) in builtin_patterns() {
        let universe = Universe::parse(text).unwrap();
        assert!(
            tested.contains(&name) && universe.author().is_some() && universe.warnings().is_empty(),
            "{name}"
        );
    }
}
