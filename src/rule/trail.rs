//! Rules in which a cell that dies leaves a mark, so that one jump shows where cells have been.

use super::ageing::aged;
use super::builder::{Budget, Builder};
use super::family::Family;
use super::table::{cell, neighbourhood_offsets};
use super::{Details, Rule};
use crate::geometry::Cell;
use std::sync::Arc;

impl Rule {
    /// A rule that does to the same states what this one does from an even or an `odd` generation on,
    /// but in which a cell that has left state 0 never returns to it.
    ///
    /// `None` for Larger than Life, if no state is left for the mark, or if it is too large to compile.
    pub(crate) fn with_trail(&self, odd: bool, memory_limit: usize) -> Option<Self> {
        let budget = &mut Budget::new(Some(memory_limit));
        let (mark, tables) = (u8::try_from(self.states()).ok()?, self.tables());
        let states = self.states() + 1;
        let marked = |next: u8, was_used: bool| if next == 0 && was_used { mark } else { next };
        // With the centre last, its state is in the fewest summaries.
        let order = neighbourhood_offsets().filter(|&at| at != (0, 0)).chain([(0, 0)]).collect();
        let bit = |(dx, dy): Cell, is_live: bool| cell::at(dx, dy) * usize::from(is_live);
        let tree = match &self.family {
            Family::History { .. } => return Some(self.clone()),
            Family::LargerThanLife(_) => return None,
            Family::TwoState(_) if !self.alternates() => {
                let family = Family::History { table: tables[0], neighbours: cell::MOORE };
                return Some(self.with_family(family));
            }
            // Live cells are in state 1 and in state 3 by turns, and so tell which table is due.
            Family::TwoState(_) => Builder { states: 4, order, budget }.fold(
                (0, false, 0),
                |&(cells, is_second, _), at, state| {
                    let centre = if at == (0, 0) { state } else { 0 };
                    (cells | bit(at, state % 2 == 1), is_second || state == 3, centre)
                },
                |&(cells, is_second, centre)| {
                    let lives = tables[usize::from(odd != is_second)].lives(cells);
                    marked(u8::from(lives) * if is_second { 1 } else { 3 }, centre != 0)
                },
            ),
            Family::Generations { table, .. } => Builder { states, order, budget }.fold(
                (0, 0),
                |&(cells, _), at, state| {
                    (cells | bit(at, state == 1), if at == (0, 0) { state } else { 0 })
                },
                |&(cells, centre)| {
                    marked(aged(centre % mark, table.lives(cells), mark.into()), centre != 0)
                },
            ),
            Family::Tree(tree) if !tree.order.contains(&(0, 0)) => return None,
            Family::Tree(tree) => Builder { states, order: tree.order.clone(), budget }.fold(
                (tree.root, false),
                |&(node, was_used), at, state| {
                    let below = tree.entries[node as usize + usize::from(state % mark)];
                    (below, was_used || at == (0, 0) && state != 0)
                },
                |&(next, was_used)| marked(next as u8, was_used),
            ),
        };
        Some(self.with_family(Family::Tree(Arc::new(tree.ok()?))))
    }

    /// It keeps the name, which is the one to give in an error.
    fn with_family(&self, family: Family) -> Self {
        Self::new(self.name.clone(), family, Details::default()).on_grid(self.grid)
    }
}
