//! One generation at a time over a set of live cells: the baseline, and the tests' oracle.

use crate::geometry::Cell;
use crate::hash::{HashMap, HashSet};
use crate::rule::{Grid, Rule, Table, cell, neighbourhood_offsets};

/// Cells visited between polls.
const POLL_EVERY: usize = 1 << 14;

/// What a table of this capacity takes, with the half-sized one that it grew from.
fn bytes<T>(capacity: usize) -> usize {
    capacity * (size_of::<T>() + 1) * 8 / 7 * 3 / 2
}

pub(crate) struct Naive {
    tables: [Table; 2],
    grid: Option<Grid>,
    pub cells: HashSet<Cell>,
    /// For each cell that may live, which cells of its neighbourhood do.
    neighbourhoods: HashMap<Cell, u16>,
}

impl Naive {
    pub fn new(rule: &Rule, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            tables: rule.tables(),
            grid: rule.grid().copied(),
            cells: cells.into_iter().collect(),
            neighbourhoods: HashMap::default(),
        }
    }

    pub fn into_cells(self) -> HashSet<Cell> {
        self.cells
    }

    /// What it takes to hold this many live cells.
    pub fn bytes_for(population: usize) -> usize {
        population.saturating_mul(bytes::<Cell>(4))
    }

    /// Steps from an even or an odd generation.
    ///
    /// `poll` is told the bytes that the next growth would take, and if it fails nothing changes.
    pub fn step<E>(
        &mut self,
        odd: bool,
        mut poll: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        self.neighbourhoods.clear();
        for (visited, &(x, y)) in self.cells.iter().enumerate() {
            if visited % POLL_EVERY == 0 {
                let soon =
                    self.neighbourhoods.len() + 9 * POLL_EVERY.min(self.cells.len() - visited);
                let capacity = self.neighbourhoods.capacity();
                let capacity = if soon > capacity { soon.max(2 * capacity) } else { capacity };
                poll(bytes::<(Cell, u16)>(capacity) + bytes::<Cell>(2 * self.cells.capacity()))?;
            }
            for (dx, dy) in neighbourhood_offsets() {
                let Some(grid) = &self.grid else {
                    *self.neighbourhoods.entry((x - dx, y - dy)).or_default() |=
                        cell::at(dx, dy) as u16;
                    continue;
                };
                // Across a joined edge, the direction in which a cell sees this one is not known.
                if let Some((x, y)) = grid.locate((x + dx, y + dy)) {
                    let is_live = |&(dx, dy): &Cell| {
                        grid.locate((x + dx, y + dy)).is_some_and(|at| self.cells.contains(&at))
                    };
                    let look = || {
                        neighbourhood_offsets()
                            .filter(is_live)
                            .map(|(dx, dy)| cell::at(dx, dy) as u16)
                            .sum()
                    };
                    self.neighbourhoods.entry((x, y)).or_insert_with(look);
                }
            }
        }
        let table = &self.tables[usize::from(odd)];
        self.cells.clear();
        self.cells.extend(
            self.neighbourhoods
                .iter()
                .filter(|&(_, &live)| table.lives(live.into()))
                .map(|(&at, _)| at),
        );
        Ok(())
    }
}
