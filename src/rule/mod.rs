//! Rules and the grids they run on.

mod grid;
mod hensel;
mod names;
mod notation;
mod refusal;
mod table;

pub(crate) use grid::{Grid, Topology};
pub(crate) use table::{Counts, Orientation, Table, cell, neighbourhood_offsets};

use crate::error::{Error, Result};
use crate::geometry::Rect;
use notation::HexOrder;
use std::{fmt, str::FromStr};

/// A two-state rule, with the bounded grid that it runs on, if any. The default is Life.
///
/// It is read from any of Golly's notations (B/S, hexagonal, von Neumann, Hensel, `MAP`, `W`)
/// or a common name, and displayed in that notation's canonical form. Two spellings of one rule are
/// equal, even in different notations.
///
/// ```
/// let rule: farlife::Rule = "23/36:t30,20".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T30,20");
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    name: String,
    table: Table,
    grid: Option<Grid>,
}

/// The meaning of the states in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    History,
    Super,
}

impl Rule {
    /// Whether it runs on a bounded grid, even one that is endless in one direction.
    ///
    /// ```
    /// let tube: farlife::Rule = "B3/S23:T0,20".parse()?;
    /// assert!(tube.has_grid() && tube.grid_area().is_none());
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn has_grid(&self) -> bool {
        self.grid.is_some()
    }

    /// The cells of the grid, if it is finite in both directions.
    pub fn grid_area(&self) -> Option<Rect> {
        let Grid { width, height, .. } = self.grid?;
        Rect::new(-(width / 2), -(height / 2), width, height)
    }

    /// Reads a rule that may end in `History` or `Super`.
    pub(crate) fn parse_with_states(text: &str) -> Result<(Self, States)> {
        let text: String = text.split_whitespace().collect();
        let (notation, grid) = match text.split_once(':') {
            Some((notation, grid)) => (notation, Grid::parse(grid)),
            None => (text.as_str(), Ok(None)),
        };
        let with_suffix = |suffix: &str, states| {
            let (base, end) =
                notation.split_at_checked(notation.len().checked_sub(suffix.len())?)?;
            let base = base
                .strip_suffix(['-', '_'])
                .filter(|name| names::spelling(name).is_some())
                .unwrap_or(base);
            let base = end
                .eq_ignore_ascii_case(suffix)
                .then(|| notation::parse(base, HexOrder::TopFirst).ok())??;
            Some((base, states))
        };
        let ((name, table), states) = match with_suffix("history", States::History)
            .or_else(|| with_suffix("super", States::Super))
        {
            Some(rule) => rule,
            None => {
                let is_grid_alone = notation.is_empty() && text.len() > 1;
                let notation = if is_grid_alone { "Life" } else { notation };
                let rule = notation::parse(notation, HexOrder::BottomFirst);
                (rule.map_err(|cause| refusal::explain(notation, &cause))?, States::Two)
            }
        };
        Ok((Self { name, table, grid: grid? }, states))
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    pub(crate) fn on_grid(self, grid: Option<Grid>) -> Self {
        Self { grid, ..self }
    }

    /// Whether the background blinks, so that even and odd generations have different tables.
    pub(crate) fn alternates(&self) -> bool {
        self.table.lives(0) && !self.table.lives(cell::ALL)
    }

    /// The tables that step from an even and from an odd generation.
    ///
    /// Under B0 the cells kept are those that differ from the background, so neither table has B0.
    pub(crate) fn tables(&self) -> [Table; 2] {
        let table = &self.table;
        if self.alternates() {
            [
                Table::from_fn(|cells| !table.lives(cells)),
                Table::from_fn(|cells| table.lives(cells ^ cell::ALL)),
            ]
        } else if table.lives(0) {
            [Table::from_fn(|cells| !table.lives(cells ^ cell::ALL)); 2]
        } else {
            [*table; 2]
        }
    }

    /// The rotations and reflections that commute with the rule.
    pub(crate) fn symmetries(&self) -> Vec<Orientation> {
        Orientation::all().filter(|&orientation| self.table.respects(orientation)).collect()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            name: "B3/S23".into(),
            table: Table::totalistic(cell::MOORE, Counts::LIFE),
            grid: None,
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (self.table, self.grid) == (other.table, other.grid)
    }
}

impl Eq for Rule {}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::parse_with_states(text)?.0)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        self.grid.map_or(Ok(()), |grid| write!(out, ":{grid}"))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Rule({self})")
    }
}
