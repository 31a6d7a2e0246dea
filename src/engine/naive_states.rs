//! The naive engine for any rule: each cell near a live one is put to the rule's plain definition.

use super::naive::{Stepper, table_bytes};
use crate::error::Result;
use crate::geometry::{Axis, Cell};
use crate::hash::{HashMap, HashSet};
use crate::rule::Rule;

/// Cells looked at between polls.
const POLL_EVERY: usize = 1 << 14;

pub(super) struct NaiveStates<'a> {
    rule: &'a Rule,
    cells: HashMap<Cell, u8>,
}

impl<'a> NaiveStates<'a> {
    /// The cells must be counted from an origin whose coordinates are even, and 0 on a grid.
    pub fn new(rule: &'a Rule, cells: impl Iterator<Item = (Cell, u8)>) -> Self {
        Self { rule, cells: cells.collect() }
    }

    fn locate(&self, cell: Cell) -> Option<Cell> {
        self.rule.grid().map_or(Some(cell), |grid| grid.locate(cell))
    }

    /// The cells that may be live next, some of them many times.
    fn candidates(&self) -> impl Iterator<Item = Cell> {
        let reach = self.rule.family().reach() as i64;
        let around = move |&(x, y): &Cell| {
            (y - reach..=y + reach).flat_map(move |y| (x - reach..=x + reach).map(move |x| (x, y)))
        };
        let filled = self.rule.grid().filter(|_| self.rule.fills_space()).into_iter();
        let everywhere = filled.flat_map(|grid| {
            grid.span(Axis::Y).flat_map(|y| grid.span(Axis::X).map(move |x| (x, y)))
        });
        self.cells.keys().flat_map(around).filter_map(|cell| self.locate(cell)).chain(everywhere)
    }
}

impl Stepper for NaiveStates<'_> {
    fn step(&mut self, _: bool, poll: &mut dyn FnMut(usize) -> Result<()>) -> Result<()> {
        let (mut seen, mut next) = (HashSet::<Cell>::default(), HashMap::default());
        let (family, mut looks) = (self.rule.family(), POLL_EVERY);
        for (x, y) in self.candidates() {
            if looks >= POLL_EVERY {
                looks = 0;
                let soon = |len: usize| 2 * len + POLL_EVERY.min(9 * (self.cells.len() + len));
                let states = self.cells.capacity() + soon(next.len());
                poll(table_bytes::<Cell>(soon(seen.len())) + table_bytes::<(Cell, u8)>(states))?;
            }
            looks += 1;
            if seen.insert((x, y)) {
                let state_at = |(dx, dy): Cell| {
                    let cell = self.locate((x + dx, y + dy));
                    cell.and_then(|cell| self.cells.get(&cell).copied()).unwrap_or(0)
                };
                let state = family.next_state(self.rule.is_odd_cell((x, y)), state_at);
                next.extend((state != 0).then_some(((x, y), state)));
                looks += family.reach().pow(2);
            }
        }
        self.cells = next;
        Ok(())
    }

    fn has_ended(&self) -> bool {
        self.cells.is_empty() && !self.rule.fills_space()
    }

    fn release(&mut self) -> usize {
        self.cells.allocation_size()
    }

    fn states(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.cells.iter().map(|(&cell, &state)| (cell, state))
    }
}
