//! Super: odd states are alive, and a cell that is born takes after its parents.

use crate::error::Result;
use crate::rule::builder::{Budget, Builder};
use crate::rule::decision::DecisionTree;

/// Sets of states, with a bit for each.
const ODD: u32 = 0x2aa_aaaa;
const FROM_13: u32 = ODD >> 13 << 13;

/// What matters of the cells seen so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    /// The node that the base rule's tree has reached.
    node: u32,
    /// The odd states among the neighbours, or a set that has the same effect.
    parents: u32,
    /// The cell's next state unless it is born, survives or is killed.
    otherwise: u8,
    centre: u8,
    is_killed: bool,
}

pub(super) fn compile(base: &DecisionTree, budget: &mut Budget) -> Result<DecisionTree> {
    let add = |seen: &Seen, cell, state: u8| {
        let node = base.entries[seen.node as usize + usize::from(state % 2)];
        match cell {
            (0, 0) => Seen { node, centre: state, otherwise: left_alone(state), ..*seen },
            _ => Seen { node, ..*seen }.beside(state),
        }
    };
    let start = Seen { node: base.root, ..Seen::default() };
    Builder { states: 26, order: base.order.clone(), budget }.fold(start, add, Seen::next_state)
}

fn left_alone(state: u8) -> u8 {
    match state {
        1 | 3 | 7 | 9 | 11 => state + 1,
        5 => 4,
        14 => 0,
        _ if state % 2 == 1 => 0,
        _ => state,
    }
}

/// The state of a cell born of these, if they give it one other than 1.
fn heir(parents: u32) -> Option<u32> {
    let highest = parents.checked_ilog2()?;
    match (parents ^ 1 << highest, highest) {
        (0, 9..) | (0b1000, 13..) | (0b1000_0000, 9 | 11) => Some(highest),
        _ => (parents & !(FROM_13 | 1 << 7) == 0).then_some(13),
    }
}

/// One set stands for all that give the same state whatever parents are still to come.
fn simplest(parents: u32) -> u32 {
    match heir(parents) {
        None if parents != 0 && parents != 1 << 3 => 1 << 1,
        Some(13) if parents.count_ones() > 1 && parents & 1 << 3 == 0 => 1 << 13 | 1 << 7,
        _ => parents,
    }
}

impl Seen {
    fn beside(mut self, state: u8) -> Self {
        let is_odd = state % 2 == 1;
        if self.is_killed || state == 6 && (self.centre % 2 == 1 || matches!(self.centre, 8 | 13..))
        {
            let otherwise = if matches!(self.centre, 7 | 8 | 13..) { 0 } else { self.otherwise };
            return Self { node: self.node, otherwise, is_killed: true, ..Self::default() };
        }
        if is_odd && matches!(self.centre, 0 | 2 | 10..) && self.centre.is_multiple_of(2) {
            self.parents = simplest(self.parents | 1 << state);
        }
        self.otherwise = match (self.centre, state) {
            (16, _) if is_odd || state == 14 => 14,
            (24, _) if is_odd || state == 14 || state == 18 => 18,
            (18, 22) | (20, 18) | (22, 20) => state,
            _ => self.otherwise,
        };
        self
    }

    fn next_state(&self) -> u8 {
        match self.centre {
            _ if self.is_killed || self.node == 0 => self.otherwise,
            4 | 8 => self.centre - 1,
            centre if centre == 6 || centre % 2 == 1 => centre,
            _ => heir(self.parents).unwrap_or(1) as u8,
        }
    }
}
