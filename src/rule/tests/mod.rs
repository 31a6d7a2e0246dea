//! The families of more than two states, against plain definitions.

mod definitions;
mod files;
mod search;
mod spellings;
mod tables;

use super::{Rule, Search};
use crate::error::Result;
use crate::geometry::Cell;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Clockwise from the north.
const MOORE: [Cell; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, list: &[T]) -> T {
        list[self.below(list.len())]
    }

    /// Drawn from a few states at a time, so that rare combinations of them come up.
    fn cells(&mut self, states: usize) -> Cells {
        let few: Vec<_> = (0..2 + self.below(5)).map(|_| self.below(states) as u8).collect();
        Cells(std::array::from_fn(|_| self.pick(&few)))
    }
}

/// A neighbourhood in reading order.
#[derive(Clone, Copy, Debug)]
struct Cells([u8; 9]);

impl Cells {
    fn at(&self, (dx, dy): Cell) -> u8 {
        self.0[(4 + dx + 3 * dy) as usize]
    }

    fn next(&self, rule: &Rule) -> u8 {
        rule.family().next_state(false, |cell| self.at(cell))
    }
}

fn find(text: &str) -> Rule {
    Rule::find(text, &Search::default()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The rule of a file whose `@RULE` line is line 1. It is on a torus, since it may fill space.
fn embedded(sections: &str) -> Result<Rule> {
    let embedded = Some((format!("@RULE Trial\n{sections}"), 1));
    Rule::find("Trial:T8,8", &Search { embedded, ..Search::default() })
}
