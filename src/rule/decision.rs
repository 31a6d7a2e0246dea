//! A rule as a decision tree, which asks for the state of one cell at each level.

use super::table::Orientation;
use crate::geometry::Cell;
use xxhash_rust::xxh3::xxh3_64;

/// The modulus of fingerprints.
const PRIME: u64 = (1 << 61) - 1;

/// Equal subtrees are stored once. Every path asks for every cell of `order`, so a walk has no branch.
#[derive(Debug)]
pub(crate) struct DecisionTree {
    pub states: usize,
    /// The offset of the cell that each level asks for: 3, 5, 7 or 9 of the nearest nine.
    pub order: Vec<Cell>,
    /// A node is `states` entries. Each is where the next node starts or, at the last level, a state.
    pub entries: Vec<u32>,
    /// Where the first node starts.
    pub root: u32,
}

impl DecisionTree {
    pub fn next_state(&self, state_at: impl Fn(Cell) -> u8) -> u8 {
        let descend = |node: u32, &cell| self.entries[node as usize + usize::from(state_at(cell))];
        self.order.iter().fold(self.root, descend) as u8
    }

    /// A hash of what the rule does. Checkpoints hold it, so its definition must never change.
    ///
    /// It is the sum, over every neighbourhood, of the product of a weight for each cell's state and
    /// one for the next state. So the shape of the tree has no part in it, and two different rules
    /// agree with a chance below 2^-57.
    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint_with(self.order.iter().copied())
    }

    pub(super) fn respects(&self, orientation: Orientation) -> bool {
        let turned = self.order.iter().map(|&cell| orientation.apply(cell));
        self.fingerprint_with(turned) == self.fingerprint()
    }

    /// Whether it heeds no neighbours but these, and does the same when `turn` has moved them.
    pub fn respects_within(&self, neighbours: &[Cell], turn: impl Fn(Cell) -> Cell) -> bool {
        let always_empty = || (0..self.states).map(|state| u64::from(state == 0)).collect();
        let weights = |&cell: &Cell| match cell == (0, 0) || neighbours.contains(&cell) {
            true => self.weights(turn(cell)),
            false => always_empty(),
        };
        let weights: Vec<_> = self.order.iter().map(weights).collect();
        let known = &mut vec![None; self.entries.len() / self.states];
        self.sum(self.root, &weights, known) == self.fingerprint()
    }

    fn fingerprint_with(&self, order: impl Iterator<Item = Cell>) -> u64 {
        let weights: Vec<_> = order.map(|cell| self.weights(cell)).collect();
        self.sum(self.root, &weights, &mut vec![None; self.entries.len() / self.states])
    }

    fn weight(&self, place: u8, state: u8) -> u64 {
        xxh3_64(&[(self.states - 1) as u8, place, state]) % PRIME
    }

    /// They add up to 1, so that asking for a cell that does not matter changes nothing.
    fn weights(&self, (dx, dy): Cell) -> Vec<u64> {
        let place = (4 + dx + 3 * dy) as u8;
        let mut weights: Vec<_> = (0..self.states).map(|s| self.weight(place, s as u8)).collect();
        weights[0] = weights[1..].iter().fold(1, |rest, weight| (rest + PRIME - weight) % PRIME);
        weights
    }

    fn sum(&self, entry: u32, weights: &[Vec<u64>], known: &mut [Option<u64>]) -> u64 {
        let Some((here, below)) = weights.split_first() else {
            return self.weight(9, entry as u8);
        };
        let node = entry as usize / self.states;
        if let Some(sum) = known[node] {
            return sum;
        }
        let mut total = 0;
        for (&child, &weight) in self.entries[entry as usize..].iter().zip(here) {
            let term = u128::from(self.sum(child, below, known)) * u128::from(weight);
            // 2^61 is 1 modulo the prime.
            total += (term >> 61) + (term & u128::from(PRIME));
        }
        *known[node].insert((total % u128::from(PRIME)) as u64)
    }
}

impl PartialEq for DecisionTree {
    fn eq(&self, other: &Self) -> bool {
        self.states == other.states && self.fingerprint() == other.fingerprint()
    }
}

impl Eq for DecisionTree {}
