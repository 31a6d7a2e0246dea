//! History, Super and Investigator, which add states to a two-state rule.

mod investigator;
mod palettes;
mod super_rule;

use super::appearance::Appearance;
use super::builder::{Budget, Builder};
use super::decision::DecisionTree;
use super::family::Family;
use super::names;
use super::notation::{self, Base, HexOrder};
use super::table::{cell, neighbourhood_offsets};
use crate::error::{Error, Result, quoted};
use std::{iter, sync::Arc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suffix {
    History,
    Super,
    Investigator,
}

pub(super) struct Marked {
    pub base: Base,
    pub suffix: Suffix,
}

impl Suffix {
    fn word(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }
}

impl Marked {
    pub fn parse(text: &str) -> Option<Self> {
        [Suffix::History, Suffix::Super, Suffix::Investigator].into_iter().find_map(|suffix| {
            let (base, end) =
                text.split_at_checked(text.len().checked_sub(suffix.word().len())?)?;
            end.eq_ignore_ascii_case(suffix.word()).then_some(())?;
            let name = base.strip_suffix(['-', '_']).filter(|name| names::spelling(name).is_some());
            let base = notation::parse(name.unwrap_or(base), HexOrder::TopFirst).ok()?;
            Some(Self { base, suffix })
        })
    }

    pub fn name(&self) -> String {
        let base = if self.base.name == "B3/S23" { "Life" } else { &self.base.name_top_first };
        format!("{base}{}", self.suffix.word())
    }

    /// Whether the odd states follow the base rule, so long as no cell has state 6.
    pub fn has_only_marks(&self) -> bool {
        self.suffix != Suffix::Investigator
    }

    pub fn appearance(&self) -> Appearance {
        Appearance::of(match self.suffix {
            Suffix::History => palettes::SUPER[..7].to_vec(),
            Suffix::Super => palettes::SUPER.to_vec(),
            Suffix::Investigator => palettes::INVESTIGATOR.to_vec(),
        })
    }

    pub fn family(&self, budget: &mut Budget) -> Result<Family> {
        let Base { table, neighbours, .. } = self.base;
        if table.alternates() {
            return Err(Error::unsupported(format!(
                "the rule {} fills empty space at every other generation; B0 needs S{}",
                quoted(self.name()),
                neighbours.count_ones()
            )));
        }
        let table = if table.lives(0) { table.complement() } else { table };
        let compile = match self.suffix {
            Suffix::History => return Ok(Family::History { table, neighbours }),
            Suffix::Super => super_rule::compile,
            Suffix::Investigator => investigator::compile,
        };
        let around = neighbourhood_offsets().filter(|&(dx, dy)| neighbours & cell::at(dx, dy) != 0);
        let order = iter::once((0, 0)).chain(around).collect();
        // A node of this tree is all that need be remembered of which cells are live.
        let base: DecisionTree = Builder { states: 2, order, budget }.fold(
            0,
            |cells, (dx, dy), state| cells | (cell::at(dx, dy) * usize::from(state)),
            |&cells| table.lives(cells).into(),
        )?;
        Ok(Family::Tree(Arc::new(compile(&base, budget)?)))
    }
}
