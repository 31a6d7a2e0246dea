//! The kinds of rule, each with the plain definition that the naive engine follows.

use super::ageing::aged;
use super::decision::DecisionTree;
use super::larger::LargerThanLife;
use super::table::{Orientation, Table, cell, neighbourhood_offsets};
use crate::geometry::Cell;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    TwoState(Table),
    /// State 1 is alive. A cell that dies goes through each higher state, and then to 0.
    Generations {
        table: Table,
        states: usize,
    },
    /// Odd states are alive, and state 6 kills those among its `neighbours`. The table has no B0.
    History {
        table: Table,
        neighbours: usize,
    },
    /// Rule files, the named rules that are built in, Super and Investigator.
    Tree(Arc<DecisionTree>),
    LargerThanLife(Arc<LargerThanLife>),
}

/// The neighbourhood number of the cells that pass `test`.
pub(super) fn cells_where(test: impl Fn(Cell) -> bool) -> usize {
    neighbourhood_offsets().filter(|&offset| test(offset)).map(|(dx, dy)| cell::at(dx, dy)).sum()
}

impl Family {
    pub fn states(&self) -> usize {
        match self {
            Self::TwoState(_) => 2,
            Self::Generations { states, .. } => *states,
            Self::History { .. } => 7,
            Self::Tree(tree) => tree.states,
            Self::LargerThanLife(rule) => rule.states(),
        }
    }

    /// No neighbour is further away than this along either axis.
    pub fn reach(&self) -> usize {
        match self {
            Self::LargerThanLife(rule) => rule.reach(),
            _ => 1,
        }
    }

    /// Whether a rotation or reflection commutes with the rule.
    pub(super) fn respects(&self, orientation: Orientation) -> bool {
        match self {
            Self::TwoState(table) | Self::Generations { table, .. } => table.respects(orientation),
            Self::History { table, neighbours } => {
                table.respects(orientation) && orientation.neighbourhood(*neighbours) == *neighbours
            }
            Self::Tree(tree) => tree.respects(orientation),
            Self::LargerThanLife(rule) => rule.respects(orientation),
        }
    }

    /// A cell's next state, from the states at each offset from it. Only triangular rules ask whether it `is_odd`.
    pub fn next_state(&self, is_odd: bool, state_at: impl Fn(Cell) -> u8) -> u8 {
        let state = state_at((0, 0));
        match self {
            Self::TwoState(table) => table.lives(cells_where(|at| state_at(at) == 1)).into(),
            Self::Generations { table, states } => {
                aged(state, table.lives(cells_where(|at| state_at(at) == 1)), *states)
            }
            Self::History { table, neighbours } => {
                let lives = table.lives(cells_where(|at| state_at(at) % 2 == 1));
                let is_killed = cells_where(|at| state_at(at) == 6) & neighbours != 0;
                match state {
                    1 if is_killed || !lives => 2,
                    3 | 5 if is_killed || !lives => 4,
                    0 | 2 if lives => 1,
                    4 if lives => 3,
                    _ => state,
                }
            }
            Self::Tree(tree) => tree.next_state(state_at),
            Self::LargerThanLife(rule) => rule.next_state(is_odd, state_at),
        }
    }
}
