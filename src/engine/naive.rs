//! One generation at a time over a set of live cells: the baseline, and the tests' oracle.

use crate::error::Result;
use crate::geometry::Cell;
use crate::hash::{HashMap, HashSet};
use crate::rule::{Grid, Rule, Table, cell, neighbourhood_offsets};

/// Cells visited between polls.
const POLL_EVERY: usize = 1 << 14;

/// What a table of this capacity takes, with the half-sized one that it grew from.
pub(super) fn table_bytes<T>(capacity: usize) -> usize {
    capacity * (size_of::<T>() + 1) * 8 / 7 * 3 / 2
}

/// What a run needs of the naive engine, in its two forms.
pub(super) trait Stepper {
    /// As [`Naive::step`].
    fn step(&mut self, odd: bool, poll: &mut dyn FnMut(usize) -> Result<()>) -> Result<()>;

    /// Whether no cell will ever live again.
    fn has_ended(&self) -> bool;

    /// Frees all but the cells, and says what those take.
    fn release(&mut self) -> usize;

    fn states(&self) -> impl Iterator<Item = (Cell, u8)>;
}

/// The form for two states on the nearest neighbours, in which each live cell tells those round it.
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

    /// What it takes to hold this many live cells.
    pub fn bytes_for(population: usize) -> usize {
        population.saturating_mul(table_bytes::<Cell>(4))
    }

    /// The neighbourhoods that the last step met, but for empty ones.
    pub fn neighbourhoods(&self) -> impl Iterator<Item = usize> {
        self.neighbourhoods.values().map(|&cells| cells.into())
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
                poll(
                    table_bytes::<(Cell, u16)>(capacity)
                        + table_bytes::<Cell>(2 * self.cells.capacity()),
                )?;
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

impl Stepper for Naive {
    fn step(&mut self, odd: bool, poll: &mut dyn FnMut(usize) -> Result<()>) -> Result<()> {
        self.step(odd, poll)
    }

    fn has_ended(&self) -> bool {
        self.cells.is_empty()
    }

    fn release(&mut self) -> usize {
        self.neighbourhoods = HashMap::default();
        self.cells.allocation_size()
    }

    fn states(&self) -> impl Iterator<Item = (Cell, u8)> {
        self.cells.iter().map(|&cell| (cell, 1))
    }
}
