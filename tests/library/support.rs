use farlife::{BigInt, Engine, Rule, Universe};
use proptest::test_runner::{Config, RngSeed};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::collections::BTreeSet;

pub type Cell = (i64, i64);
pub type Cells = BTreeSet<Cell>;

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..Config::default()
    }
}

/// A half-filled rectangle with its corner at `corner`.
pub fn soup(seed: u64, corner: Cell, (width, height): Cell) -> Cells {
    let mut random = SplitMix64::seed_from_u64(seed);
    let cells = (0..height).flat_map(|y| (0..width).map(move |x| (corner.0 + x, corner.1 + y)));
    cells.filter(|_| random.next_u64() >> 63 == 1).collect()
}

pub fn universe(rule: &str, cells: &Cells, engine: Engine) -> Universe {
    let mut universe =
        Universe::from_cells(rule.parse::<Rule>().unwrap(), cells.iter().copied()).unwrap();
    universe.set_engine(engine);
    universe
}

pub fn life(cells: &Cells) -> Universe {
    universe("B3/S23", cells, Engine::Auto)
}

pub fn cells_of(universe: &Universe) -> Cells {
    let small = |at: BigInt| i64::try_from(at).unwrap();
    universe
        .bounding_box()
        .iter()
        .flat_map(|bounds| universe.cells_in(bounds))
        .map(|(x, y)| (small(x), small(y)))
        .collect()
}

/// A built-in pattern after `age` generations, with each cell sent through `place`.
pub fn placed(name: &str, age: u32, place: impl Fn(Cell) -> Cell) -> Cells {
    let mut pattern = Universe::builtin(name).unwrap();
    pattern.advance(age).unwrap();
    cells_of(&pattern).into_iter().map(place).collect()
}

/// The population, then the box's corners.
pub fn summary(universe: &Universe) -> String {
    let corners = universe
        .bounding_box()
        .map(|b| format!(" {} {} {} {}", b.min_x(), b.min_y(), b.max_x(), b.max_y()));
    format!("{}{}", universe.population(), corners.unwrap_or_default())
}
