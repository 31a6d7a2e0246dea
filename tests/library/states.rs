//! Cells with states as plain maps, on which brute force is easy.

use crate::support::{Cell, cells_of};
use farlife::{Loader, Symmetry, Universe};
use proptest::prelude::*;
use std::collections::BTreeMap;

pub type States = BTreeMap<Cell, u8>;

pub const TURNS: [Symmetry; 8] = {
    use Symmetry::*;
    [
        Identity,
        RotateClockwise,
        RotateHalf,
        RotateAnticlockwise,
        FlipX,
        FlipY,
        FlipDiagonal,
        FlipAntidiagonal,
    ]
};

pub fn turned(cells: &States, symmetry: Symmetry) -> States {
    let at = TURNS.iter().position(|&turn| turn == symmetry).unwrap();
    let turn =
        |(x, y): Cell| [(x, y), (-y, x), (-x, -y), (y, -x), (-x, y), (x, -y), (y, x), (-y, -x)][at];
    cells.iter().map(|(&cell, &state)| (turn(cell), state)).collect()
}

pub fn shifted(cells: &States, (dx, dy): Cell) -> States {
    cells.iter().map(|(&(x, y), &state)| ((x + dx, y + dy), state)).collect()
}

pub fn made(rule: &str, cells: &States) -> Universe {
    let rule = Loader::new().all_states(true).parse_rule(rule).unwrap();
    Universe::from_states(rule, cells.iter().map(|(&(x, y), &state)| (x, y, state))).unwrap()
}

pub fn states_of(universe: &Universe) -> States {
    cells_of(universe).into_iter().map(|(x, y)| ((x, y), universe.state(x, y))).collect()
}

/// A rule of each layout of leaves, with its last state.
pub fn rules() -> impl Strategy<Value = (&'static str, u8)> {
    prop::sample::select(vec![("B3/S23", 1), ("345/2/5", 4), ("WireWorld", 3), ("/2/200", 199)])
}

/// Up to `most` cells near the origin, in the states from 1 to `last`.
pub fn scattered(last: u8, reach: i64, most: usize) -> impl Strategy<Value = States> {
    prop::collection::btree_map((-reach..reach, -reach..reach), 1..=last, 0..most)
}

/// A rule, and two sets of its cells that overlap.
pub fn pairs() -> impl Strategy<Value = (&'static str, States, States)> {
    rules().prop_flat_map(|(rule, last)| {
        (Just(rule), scattered(last, 20, 600), scattered(last, 35, 600))
    })
}
