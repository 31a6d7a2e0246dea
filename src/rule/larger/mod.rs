//! Larger than Life: rules that count the cells in a neighbourhood of any range.

mod neighbourhood;
mod notation;
#[cfg(test)]
mod tests;

use super::ageing::aged;
use super::grid::{Grid, Topology};
use super::table::Orientation;
use crate::error::{Error, Result, quoted};
use crate::geometry::Cell;
use neighbourhood::Neighbourhood;
use notation::Fields;
use std::{fmt, ops::RangeInclusive};

/// Sums of a neighbourhood, as runs in rising order that do not touch.
pub(crate) type Runs = Vec<RangeInclusive<i64>>;

#[derive(Clone)]
pub(crate) struct LargerThanLife {
    name: String,
    states: usize,
    range: usize,
    neighbourhood: Neighbourhood,
    /// The sums with which a cell in state 0, and one in state 1, is alive next.
    lives_with: [Runs; 2],
}

impl LargerThanLife {
    /// Reads a rule that has no grid and no blanks. `None` if it is in no notation of this family.
    pub fn parse(text: &str) -> Option<Result<Self>> {
        let upper = text.to_ascii_uppercase();
        Some(Fields::parse(&upper)?.and_then(Self::new).map_err(|cause| {
            Error::invalid(format!(
                "cannot read the Larger than Life rule {}: {cause}",
                quoted(text)
            ))
        }))
    }

    fn new(fields: Fields) -> Result<Self, String> {
        let Fields { range, states, .. } = fields;
        let (neighbourhood, centre) = Neighbourhood::parse(fields.shape, range, states)?;
        // A cell's own state is known, so its part of the sum moves into the limits.
        let mut own = [0, 1].map(|state| centre * neighbourhood.value(state));
        own[1] += i64::from(fields.counts_itself == Some(true));
        let (least, most) = neighbourhood.sums().into_inner();
        let largest = most + own[1].max(0).max(centre * neighbourhood.largest_value());
        let lists = [&fields.births, &fields.survivals];
        if let Some(run) = lists.into_iter().flatten().find(|run| *run.end() > largest) {
            return Err(format!("the count {} is more than the largest, {largest}", run.end()));
        }
        let lives_with = [0, 1].map(|state| {
            let moved = |run: &RangeInclusive<i64>| {
                least.max(run.start() - own[state])..=most.min(run.end() - own[state])
            };
            lists[state].iter().map(moved).filter(|run| !run.is_empty()).collect()
        });
        Ok(Self { name: fields.to_string(), states, range, neighbourhood, lives_with })
    }

    /// The rule, and the grid that Golly gives it when asked for `grid`.
    pub fn on_grid(self, grid: Option<Grid>) -> Result<(Self, Option<Grid>)> {
        let Some(grid) = grid else { return Ok((self, None)) };
        if ![Topology::Plane, Topology::TORUS].contains(&grid.topology) {
            return Err(Error::unsupported(format!(
                "a Larger than Life rule runs on a bounded plane (:P) or a torus with no shift (:T), not on :{grid}"
            )));
        }
        let least = 2 * self.range as i64;
        let (width, height) = (grid.width.max(least), grid.height.max(least));
        Ok((self, Some(Grid { width, height, ..grid })))
    }

    pub fn states(&self) -> usize {
        self.states
    }

    /// No neighbour is further away than this along either axis.
    pub fn reach(&self) -> usize {
        self.neighbourhood.reach
    }

    /// Whether a cell's neighbourhood depends on the parity of its x + y.
    pub fn is_triangular(&self) -> bool {
        self.neighbourhood.is_triangular
    }

    /// Turning a triangular pattern may change its parity, so only the identity is sure to hold.
    pub fn respects(&self, orientation: Orientation) -> bool {
        if self.is_triangular() {
            return orientation.apply((1, 2)) == (1, 2);
        }
        self.neighbourhood.respects(orientation)
    }

    /// The weight of the cell at any offset from a cell of this parity. A cell's own weight is 0.
    #[inline]
    pub fn weight(&self, is_odd: bool, (x, y): Cell) -> i64 {
        self.neighbourhood.weight((x, if is_odd && self.is_triangular() { -y } else { y }))
    }

    /// What a neighbour in each state adds to the sum, before its weight.
    pub fn values(&self) -> &[u8] {
        &self.neighbourhood.values
    }

    /// No sum of a cell's neighbours lies outside this.
    pub fn sums(&self) -> RangeInclusive<i64> {
        self.neighbourhood.sums()
    }

    /// The sums with which a cell in state 0, and one in state 1, is alive next.
    pub fn lives_with(&self) -> &[Runs; 2] {
        &self.lives_with
    }

    /// `is_odd` is that parity, counted from the corner of the grid if there is one.
    pub fn next_state(&self, is_odd: bool, state_at: impl Fn(Cell) -> u8) -> u8 {
        let state = state_at((0, 0));
        let lives = self.lives_with.get(usize::from(state)).is_some_and(|runs| {
            let flip = if is_odd && self.is_triangular() { -1 } else { 1 };
            let mut sum = 0;
            self.neighbourhood.for_each(|(x, y), weight| {
                sum += weight * self.neighbourhood.value(state_at((x, flip * y)));
            });
            runs.iter().any(|run| run.contains(&sum))
        });
        aged(state, lives, self.states)
    }
}

impl PartialEq for LargerThanLife {
    fn eq(&self, other: &Self) -> bool {
        (self.states, &self.lives_with, &self.neighbourhood)
            == (other.states, &other.lives_with, &other.neighbourhood)
    }
}

impl Eq for LargerThanLife {}

impl fmt::Display for LargerThanLife {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

impl fmt::Debug for LargerThanLife {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "LargerThanLife({self})")
    }
}
