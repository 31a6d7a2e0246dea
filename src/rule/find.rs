//! From the text of a rule to the rule: each notation in turn, and then the search for a name.

use super::builder::Budget;
use super::family::Family;
use super::marked::Marked;
use super::notation::{self, HexOrder};
use super::search::Found;
use super::{Details, Grid, LargerThanLife, Rule, Search, folders, generations, refusal};
use crate::error::{Error, Result};
use std::{str::FromStr, sync::Arc};

/// What the text before the colon turns out to be.
enum Spelling {
    Whole(String, Family),
    Marked(Marked),
    /// Larger than Life's notation, with a mistake that no rule file would have in its name.
    Malformed(Error),
    /// A name or a mistake, and why it is in no notation.
    Other(String),
}

impl Spelling {
    fn of(text: &str) -> Self {
        if let Some(marked) = Marked::parse(text) {
            return Self::Marked(marked);
        }
        match LargerThanLife::parse(text) {
            Some(Ok(rule)) => {
                return Self::Whole(rule.to_string(), Family::LargerThanLife(Arc::new(rule)));
            }
            Some(Err(error)) => return Self::Malformed(error),
            None => {}
        }
        let whole = notation::parse(text, HexOrder::BottomFirst)
            .map(|base| (base.name, Family::TwoState(base.table)))
            .or_else(|cause| generations::parse(text).unwrap_or(Err(cause)));
        whole.map_or_else(Self::Other, |(name, family)| Self::Whole(name, family))
    }
}

/// The rule and its grid, without blanks. A grid alone is Life's.
fn split(text: &str) -> (String, Result<Option<Grid>>) {
    let text: String = text.split_whitespace().collect();
    match text.split_once(':') {
        Some(("", grid)) if !grid.is_empty() => ("Life".into(), Grid::parse(grid)),
        Some((notation, grid)) => (notation.into(), Grid::parse(grid)),
        None => (text, Ok(None)),
    }
}

impl Rule {
    /// Reads a rule of any family. History and Super keep all their states.
    ///
    /// Marks have no meaning on a background that blinks. There the rule has two states, though
    /// `without_marks` still answers, so that a file's odd states can be read as its live cells.
    pub(crate) fn find(text: &str, search: &Search) -> Result<Self> {
        let (text, grid) = split(text);
        Self::spelt(&text, Spelling::of(&text), search)?.try_on_grid(grid?)
    }

    /// Whether `text` is a name, whose definition a pattern may carry or a folder may hold.
    pub(crate) fn is_file_name(text: &str) -> bool {
        let (text, _) = split(text);
        matches!(Spelling::of(&text), Spelling::Other(_)) && folders::stem(&text).is_some()
    }

    fn spelt(text: &str, spelling: Spelling, search: &Search) -> Result<Self> {
        match spelling {
            Spelling::Whole(name, family) => Ok(Self::new(name, family, Details::default())),
            Spelling::Malformed(error) => Err(error),
            Spelling::Marked(marked)
                if marked.has_only_marks() && marked.base.table.alternates() =>
            {
                let (name, table) = (marked.base.name.clone(), marked.base.table);
                let details = Details { base: Some(marked.base), ..Details::default() };
                Ok(Self::new(name, Family::TwoState(table), details))
            }
            Spelling::Marked(marked) => {
                let family = marked.family(&mut Budget::new(None))?;
                let (name, appearance) = (marked.name(), marked.appearance());
                let base = marked.has_only_marks().then_some(marked.base);
                Ok(Self::new(name, family, Details { base, appearance, ..Details::default() }))
            }
            Spelling::Other(cause) => {
                let stem =
                    folders::stem(text).ok_or_else(|| refusal::explain(text, &cause, None))?;
                let found = search.look_up(text, &stem)?;
                let missing = || refusal::explain(text, &cause, Some(&search.describe(&stem)));
                let (name, family) = found.definition.ok_or_else(missing)?;
                let Found { appearance, embedded_text, sources, .. } = found;
                let details =
                    Details { base: None, is_looked_up: true, embedded_text, sources, appearance };
                Ok(Self::new(name, family, details))
            }
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (text, grid) = split(text);
        let rule = match Spelling::of(&text) {
            Spelling::Marked(marked) if marked.has_only_marks() => Self::two_state(marked.base),
            spelling => Self::spelt(&text, spelling, &Search::default())?,
        };
        rule.try_on_grid(grid?)
    }
}
