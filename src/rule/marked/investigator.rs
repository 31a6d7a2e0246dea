//! Investigator: states from 2 up are fixed or blink, and act on the live and dead cells beside them.

use crate::error::Result;
use crate::rule::builder::{Budget, Builder};
use crate::rule::decision::DecisionTree;

/// What matters of the cells seen so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    /// The node that the base rule's tree has reached.
    node: u32,
    centre: u8,
    /// A neighbour kills the cell, or gives birth to it.
    is_flipped: bool,
    /// A neighbour allows a birth only beside state 1.
    needs_a_1: bool,
    has_a_1: bool,
}

pub(super) fn compile(base: &DecisionTree, budget: &mut Budget) -> Result<DecisionTree> {
    let add = |seen: &Seen, cell, state: u8| {
        let after = |is_live: bool| base.entries[seen.node as usize + usize::from(is_live)];
        match (cell, seen.centre) {
            ((0, 0), _) => Seen { node: after(state == 1), centre: state, ..*seen },
            (_, 2..) => Seen { node: 0, ..*seen },
            (_, centre) => Seen {
                node: after(counts_as_live(state, centre)),
                centre,
                is_flipped: seen.is_flipped || flips(state, centre),
                needs_a_1: seen.needs_a_1 || centre == 0 && matches!(state, 15 | 16),
                has_a_1: seen.has_a_1 || centre == 0 && state == 1,
            },
        }
    };
    let next_state = |seen: &Seen| match seen.centre {
        6 | 10 | 12 | 19 => seen.centre + 1,
        7 | 11 | 13 | 20 => seen.centre - 1,
        2.. => seen.centre,
        _ if seen.is_flipped => 1 - seen.centre,
        _ if seen.needs_a_1 && !seen.has_a_1 => 0,
        _ => seen.node as u8,
    };
    let start = Seen { node: base.root, ..Seen::default() };
    Builder { states: 21, order: base.order.clone(), budget }.fold(start, add, next_state)
}

fn counts_as_live(state: u8, centre: u8) -> bool {
    matches!(
        (state, centre),
        (1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16, _) | (17 | 19, 0) | (18 | 20, 1)
    )
}

fn flips(state: u8, centre: u8) -> bool {
    matches!((state, centre), (2 | 3 | 6 | 7 | 14 | 16, 1) | (8 | 9 | 12 | 13 | 14, 0))
}
