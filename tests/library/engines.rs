//! Every engine against the naive stepper.

use crate::support::*;
use farlife::{Engine, ErrorKind};
use proptest::prelude::*;

const FAST: [Engine; 3] = [Engine::Hashlife, Engine::Dense, Engine::Auto];

const TOTALISTIC: &str = "B[1-8]{1,3}/S[0-8]{0,5}";
const ANY_RULE: &str = "B0?[1-8]{1,3}/S[0-8]{0,5}|B0?[1-6]{1,2}/S[0-6]{0,3}H|B0?[1-4]/S[0-4]{0,3}V|W(30|110|22)|B2[ek]3-?[aijr]/S1c2-?[an]3";

fn agree(
    rule: &str,
    cells: &Cells,
    steps: &[u32],
    engines: &[Engine],
    memory: Option<usize>,
) -> Result<(), TestCaseError> {
    let mut oracle = universe(rule, cells, Engine::Naive);
    let mut tested: Vec<_> =
        engines.iter().map(|&engine| (engine, universe(rule, cells, engine))).collect();
    for &step in steps {
        oracle.advance(step).unwrap();
        let wanted = cells_of(&oracle);
        for (engine, universe) in &mut tested {
            memory.into_iter().for_each(|bytes| universe.set_memory_limit(bytes));
            universe.advance(step).unwrap();
            prop_assert!(
                cells_of(universe) == wanted,
                "{engine} differs at generation {}",
                oracle.generation()
            );
            prop_assert_eq!(summary(universe), summary(&oracle), "{}", engine);
        }
    }
    Ok(())
}

fn corner() -> impl Strategy<Value = Cell> {
    prop_oneof![(-70..70i64, -70..70i64), (-1i64 << 60..1 << 60, -1i64 << 60..1 << 60)]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn life_soups(seed: u64, corner in corner(), size in (1..60i64, 1..60i64), steps in prop::collection::vec(0..200u32, 1..5)) {
        agree("B3/S23", &soup(seed, corner, size), &steps, &[Engine::Hashlife, Engine::Streamlife, Engine::Dense, Engine::Auto], None)?;
    }

    #[test]
    fn totalistic_rules(rule in TOTALISTIC, seed: u64, corner in corner(), steps in prop::collection::vec(0..35u32, 1..4)) {
        agree(&rule, &soup(seed, corner, (20, 17)), &steps, &FAST, None)?;
    }

    #[test]
    fn every_kind_of_rule(rule in ANY_RULE, seed: u64, corner in corner(), steps in prop::collection::vec(0..35u32, 1..4)) {
        agree(&rule, &soup(seed, corner, (20, 17)), &steps, &FAST, None)?;
    }

    /// Tiles last from call to call, and sleep by what they held two passes before.
    #[test]
    fn many_short_calls(rule in prop_oneof![Just("B3/S23".to_string()), ANY_RULE], grid in "(:T70,110|:K100\\*,60|:P99,99)?", seed: u64, steps in prop::collection::vec((prop::sample::select(vec![1u32, 1, 2, 3, 8, 10, 16]), 1..7usize), 1..6)) {
        let steps: Vec<u32> = steps.into_iter().flat_map(|(step, times)| vec![step; times]).collect();
        let calls = if rule == "B3/S23" { steps.len() } else { steps.len().min(8) };
        agree(&(rule + &grid), &soup(seed, (-9, -7), (14, 12)), &steps[..calls], &[Engine::Dense], None)?;
    }

    #[test]
    fn under_a_tiny_ceiling(seed: u64, corner in corner(), steps in prop::collection::vec(0..400u32, 1..4)) {
        agree("B3/S23", &soup(seed, corner, (64, 64)), &steps, &[Engine::Hashlife, Engine::Streamlife, Engine::Auto], Some(TINY))?;
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn bounded_grids(
        rule in prop_oneof![Just("B3/S23".to_string()), ANY_RULE],
        shape in prop::sample::select(vec!["Pw,h", "Tw,h", "Tw+3,h", "Tw,h-5", "Kw*,h", "Kw*+1,h", "Kw,h*+1", "Cw,h", "Sw", "T0,h", "Tw,0", "P0,h"]),
        (width, height) in prop_oneof![(1..12i64, 1..12i64), (30..110i64, 30..110i64)],
        seed: u64,
        steps in prop::collection::vec(0..40u32, 1..3),
    ) {
        let height = if shape == "Sw" { width } else { height };
        let rule = format!("{rule}:{}", shape.replace('w', &width.to_string()).replace('h', &height.to_string()));
        // A corner of the grid, so that most tiles are made only when cells cross an edge.
        let cells = soup(seed, (-(width / 2), -(height / 2)), (width.min(25), height.min(25)));
        agree(&rule, &cells, &steps, &[Engine::Auto], None)?;
    }
}

#[test]
fn tiles_that_sleep_can_take_a_step_of_any_other_size() {
    for (rule, name) in [
        ("B3/S23", "blinker"),
        ("B3/S23", "block"),
        ("B3/S23", "figure-eight"),
        ("B03/S23", "block"),
    ] {
        for (usual, other) in (1..=8).flat_map(|usual| (1..=27).map(move |other| (usual, other))) {
            let steps = [usual, usual, usual, usual, other];
            agree(rule, &placed(name, 0, |cell| cell), &steps, &[Engine::Dense], None).unwrap();
        }
    }
}

#[test]
fn a_thin_torus_with_a_shift_shows_another_tile_in_every_row() {
    for (grid, size) in [("T4000+144,1", (40, 1)), ("T2,4000+144", (1, 40))] {
        agree(&format!("B2/S12:{grid}"), &soup(1, (0, 0), size), &[1, 20], &FAST, None).unwrap();
    }
}

#[test]
fn ships_cross_the_edges_of_large_grids() {
    for grid in ["T1500,1300", "T1500+7,1300", "K1500*,1300", "C1500,1300", "S1500", "P1500,1300"] {
        let ships =
            &placed("glider", 0, |(x, y)| (x + 40, y)) | &placed("lwss", 0, |(x, y)| (x, y - 90));
        agree(&format!("B3/S23:{grid}"), &ships, &[2999, 7001], &FAST, None).unwrap();
    }
}

/// Less than a soup's first few hundred generations take.
const TINY: usize = 100 << 10;

#[test]
fn a_tiny_ceiling_collects_in_the_middle_of_a_step() {
    let mut acorn = farlife::Universe::builtin("acorn").unwrap();
    acorn.set_engine(Engine::Hashlife);
    acorn.set_memory_limit(TINY);
    acorn.advance(8192).unwrap();
    assert_eq!(acorn.population(), 633u32.into());
    assert!(acorn.statistics().collections >= 10, "{:?}", acorn.statistics());
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    for seed in 0..4 {
        let cells = soup(seed, (-300, -300), (600, 600));
        let mut alone = universe("B3/S23", &cells, Engine::Dense);
        alone.set_threads(1);
        alone.advance(150).unwrap();
        for (engine, threads, memory) in [
            (Engine::Hashlife, 2, 1 << 30),
            (Engine::Hashlife, 32, 1 << 30),
            (Engine::Hashlife, 5, 3 << 20),
            (Engine::Streamlife, 3, 6 << 20),
            (Engine::Dense, 7, 1 << 30),
        ] {
            let mut shared = universe("B3/S23", &cells, engine);
            shared.set_threads(threads);
            shared.set_memory_limit(memory);
            shared.advance(150).unwrap();
            assert_eq!(
                shared.digest(),
                alone.digest(),
                "{engine} on {threads} threads in {memory} bytes"
            );
        }
    }
}

#[test]
fn streamlife_refuses_other_rules() {
    let mut other = universe("B36/S23", &soup(1, (0, 0), (9, 9)), Engine::Streamlife);
    assert_eq!(other.advance(1).unwrap_err().kind(), ErrorKind::Unsupported);
}
