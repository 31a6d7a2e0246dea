//! Each change of engine that `auto` makes. The losing engine of each would take many times as long.

use crate::support::*;
use farlife::Engine;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The engines in order of first use, after the cells have been checked against a fixed engine.
fn engines_used(rule: &str, cells: &Cells, generations: u64, fixed: Engine) -> Vec<Engine> {
    let [chosen, wanted] = [Engine::Auto, fixed].map(|engine| {
        let mut universe = universe(rule, cells, engine);
        universe.advance(generations).unwrap();
        universe
    });
    assert_eq!(chosen.digest(), wanted.digest());
    chosen.statistics().engines.iter().map(|&(engine, _)| engine).collect()
}

#[test]
fn a_seed_that_turns_to_chaos_goes_from_hashlife_to_tiles() {
    let used = engines_used("B2/S", &soup(1, (0, 0), (6, 6)), 900, Engine::Dense);
    assert_eq!(used, [Engine::Hashlife, Engine::Dense]);
}

#[test]
fn a_soup_that_settles_goes_from_tiles_to_hashlife() {
    let used = engines_used("B3/S23", &soup(2, (0, 0), (128, 128)), 1 << 40, Engine::Hashlife);
    assert_eq!(used[..2], [Engine::Dense, Engine::Hashlife]);
}

#[test]
fn streams_that_pass_go_from_hashlife_to_streamlife() {
    let (mut random, mut cells, mut along) = (SplitMix64::seed_from_u64(3), Cells::new(), 0);
    let phases = [0, 1, 2, 3].map(|phase| placed("glider", phase, |cell| cell));
    for _ in 0..3000 {
        along += 15 + (random.next_u64() % 30) as i64;
        let [ahead, back] = [(); 2].map(|()| &phases[random.next_u64() as usize % 4]);
        cells.extend(ahead.iter().map(|(x, y)| (along + x, along + y)));
        cells.extend(back.iter().map(|(x, y)| (along + 60 - x, along - y)));
    }
    let used = engines_used("B3/S23", &cells, 1 << 18, Engine::Streamlife);
    assert!(used[0] == Engine::Hashlife && used.contains(&Engine::Streamlife), "{used:?}");
}

#[test]
fn tiles_that_outgrow_the_memory_go_back_to_hashlife() {
    let mut cells = soup(4, (0, 0), (128, 128));
    cells.extend(placed("max", 0, |(x, y)| (x + 50_000, y)));
    let [chosen, wanted] = [(Engine::Dense, Engine::Auto), (Engine::Hashlife, Engine::Hashlife)]
        .map(|(first, then)| {
            let mut universe = universe("B3/S23", &cells, first);
            universe.advance(1).unwrap();
            universe.set_engine(then);
            universe.set_memory_limit(2 << 20);
            universe.advance(16_383).unwrap();
            universe
        });
    assert_eq!(chosen.digest(), wanted.digest());
}

#[test]
fn single_steps_stay_on_tiles_and_a_jump_leaves_them() {
    let cells = soup(5, (0, 0), (128, 128));
    let (mut stepped, mut jumped) = (life(&cells), universe("B3/S23", &cells, Engine::Hashlife));
    let leaves_no_trace = |_: &u32| {
        let before = stepped.statistics();
        stepped.advance(1).unwrap();
        // Packing the cells after the step would add nodes.
        let after = stepped.statistics();
        after.nodes == before.nodes && after.cell_updates > before.cell_updates
    };
    assert!((0..200).filter(leaves_no_trace).count() > 100);
    stepped.advance(1u64 << 50).unwrap();
    jumped.advance((1u64 << 50) + 200).unwrap();
    assert_eq!(stepped.digest(), jumped.digest());
}
