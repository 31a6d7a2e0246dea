//! Rules and the grids they run on.

mod ageing;
mod appearance;
mod builder;
mod builtin;
mod decision;
mod family;
mod file;
mod find;
mod folders;
mod generations;
mod grid;
mod hensel;
mod larger;
mod marked;
mod names;
mod notation;
mod range;
mod refusal;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod trail;

pub(crate) use decision::DecisionTree;
pub(crate) use family::Family;
pub(crate) use grid::{Grid, Topology};
pub(crate) use larger::LargerThanLife;
pub(crate) use range::RuleSpace;
pub(crate) use search::Search;
pub(crate) use table::{Counts, Orientation, Table, cell, neighbourhood_offsets};

use crate::error::{Error, Result};
use crate::geometry::Rect;
use appearance::Appearance;
use notation::Base;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// A rule, with the bounded grid that it runs on, if any. The default is Life.
///
/// It is read from any of Golly's notations (B/S, hexagonal, von Neumann, Hensel, `MAP`, `W`,
/// Generations, Investigator, Larger than Life), a common name, or the name of a rule file, and
/// displayed in canonical form. Two spellings of one rule are equal, even in different notations.
/// A name that ends in `History` or `Super` is read as the two-state rule before that word.
///
/// ```
/// let rule: farlife::Rule = "23/36:t30,20".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T30,20");
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    name: String,
    family: Family,
    grid: Option<Grid>,
    details: Arc<Details>,
    /// Shared, so that clones need not find them again.
    symmetries: Arc<OnceLock<Vec<Orientation>>>,
}

/// What is known of a rule besides how it runs.
#[derive(Clone, Default)]
struct Details {
    /// The rule that the odd states of History or Super follow.
    base: Option<Base>,
    /// Whether its name was looked up, so that it may mean something else another day.
    is_looked_up: bool,
    embedded_text: Option<String>,
    /// The text of the files that define it, wherever they were.
    sources: Option<String>,
    appearance: Appearance,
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

    fn new(name: String, family: Family, details: Details) -> Self {
        Self { name, family, grid: None, details: Arc::new(details), symmetries: Arc::default() }
    }

    fn two_state(base: Base) -> Self {
        Self::new(base.name, Family::TwoState(base.table), Details::default())
    }

    /// For History and Super, the two-state rule that the cells with odd states follow.
    pub(crate) fn without_marks(&self) -> Option<Self> {
        Some(Self::two_state(self.details.base.clone()?).on_grid(self.grid))
    }

    /// The text of its rule file, if that came inside a pattern and so must be saved with it.
    pub(crate) fn embedded_text(&self) -> Option<&str> {
        self.details.embedded_text.as_deref()
    }

    /// The same rule, as if its files had come inside a pattern.
    pub(crate) fn embedded(&self) -> Self {
        let details = Details {
            embedded_text: self.details.sources.clone(),
            ..Details::clone(&self.details)
        };
        Self { details: Arc::new(details), ..self.clone() }
    }

    /// For a rule that a file defines or could replace, a hash of what it does, the same in every release.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        match &self.family {
            Family::Tree(tree) if self.details.is_looked_up => Some(tree.fingerprint()),
            _ => None,
        }
    }

    /// Whether it is not only equal to `other`, but is also named, drawn and saved alike.
    pub(crate) fn is_spelt_like(&self, other: &Self) -> bool {
        self.name == other.name
            && self == other
            && self.embedded_text() == other.embedded_text()
            && self.details.appearance == other.details.appearance
    }

    /// Fails unless `other` is the same rule, grids aside. The two are those of `whose`.
    pub(crate) fn check_same(&self, other: &Self, whose: [&str; 2]) -> Result<()> {
        if self.family == other.family {
            return Ok(());
        }
        let states = match (self.states(), other.states()) {
            (own, others) if own != others => format!(", and they have {own} and {others} states"),
            _ if self.to_string() == other.to_string() => ", but from different rule files".into(),
            _ => String::new(),
        };
        let [first, second] = whose;
        Err(Error::invalid(format!(
            "the rules differ: {first} has {self} and {second} has {other}{states}"
        )))
    }

    /// The red, green and blue of each state, unless it is a two-state rule that names none.
    pub(crate) fn colours(&self) -> Option<Vec<[u8; 3]>> {
        self.details.appearance.colours(&self.family)
    }

    /// What the rule calls a state, if it has a name for it.
    ///
    /// ```
    /// let rule: farlife::Rule = "WireWorld".parse()?;
    /// assert_eq!((rule.states(), rule.state_name(3)), (4, Some("wire")));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.details.appearance.name(state).filter(|_| usize::from(state) < self.states())
    }

    /// How many states a cell can be in, from 2 to 256.
    pub fn states(&self) -> usize {
        self.family.states()
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    /// Whether a cell among empty ones comes alive. Such a rule runs only on a finite grid.
    ///
    /// A two-state rule never does, since its cells are those that differ from the background.
    pub(crate) fn fills_space(&self) -> bool {
        !matches!(self.family, Family::TwoState(_)) && self.family.next_state(false, |_| 0) != 0
    }

    /// Whether x + y is odd, counted from the corner of the grid if there is one.
    pub(crate) fn is_odd_cell(&self, (x, y): crate::geometry::Cell) -> bool {
        (x ^ y ^ self.grid.map_or(0, |grid| grid.width / 2 + grid.height / 2)) & 1 != 0
    }

    /// The two-state table that the rule is, or is built on. Others have the one in which all die.
    fn table(&self) -> Table {
        match self.family {
            Family::TwoState(table)
            | Family::Generations { table, .. }
            | Family::History { table, .. } => table,
            Family::Tree(_) | Family::LargerThanLife(_) => Table::from_fn(|_| false),
        }
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    /// The same rule on `grid`, unchecked. A grid that comes from the user goes through `try_on_grid`.
    pub(crate) fn on_grid(self, grid: Option<Grid>) -> Self {
        Self { grid, ..self }
    }

    /// The same rule on `grid`, if it can run there. Larger than Life lengthens a side that is too short.
    pub(crate) fn try_on_grid(self, grid: Option<Grid>) -> Result<Self> {
        let grid = match &self.family {
            Family::LargerThanLife(rule) => LargerThanLife::clone(rule).on_grid(grid)?.1,
            _ => grid,
        };
        let rule = self.on_grid(grid);
        if rule.grid_area().is_none() && rule.fills_space() {
            return Err(refusal::fills_space(&rule.name));
        }
        Ok(rule)
    }

    /// Whether the background blinks, so that even and odd generations have different tables.
    pub(crate) fn alternates(&self) -> bool {
        matches!(&self.family, Family::TwoState(table) if table.alternates())
    }

    /// The tables that step from an even and from an odd generation.
    ///
    /// Under B0 the cells kept are those that differ from the background, so neither table has B0.
    pub(crate) fn tables(&self) -> [Table; 2] {
        let table = &self.table();
        if self.alternates() {
            [
                Table::from_fn(|cells| !table.lives(cells)),
                Table::from_fn(|cells| table.lives(cells ^ cell::ALL)),
            ]
        } else if table.lives(0) {
            [table.complement(); 2]
        } else {
            [*table; 2]
        }
    }

    /// The rotations and reflections that commute with the rule.
    pub(crate) fn symmetries(&self) -> Vec<Orientation> {
        let respected = || Orientation::all().filter(|&turn| self.family.respects(turn)).collect();
        self.symmetries.get_or_init(respected).clone()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::new("B3/S23".into(), Family::TwoState(Table::LIFE), Details::default())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        (&self.family, self.grid) == (&other.family, other.grid)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.states(), self.table(), self.grid).hash(hasher);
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
