//! The rules of more than two states that have a name and need no file.

mod von_neumann;

use super::appearance::Appearance;
use super::builder::{Budget, Builder};
use super::decision::DecisionTree;
use super::family::Family;
use super::names;
use super::table::{Counts, Table, neighbourhood_offsets};
use crate::error::Result;
use std::{iter, sync::Arc};

/// The canonical name of the rule that goes by `name`, its definition and its look.
pub(super) fn find(
    name: &str,
    budget: &mut Budget,
) -> Result<Option<(&'static str, Family, Appearance)>> {
    let (name, tree, appearance) = match names::plain(name).as_deref() {
        Some("briansbrain" | "brianbrain") => {
            let table = Table::totalistic(Counts { birth: 1 << 2, survival: 0 });
            let family = Family::Generations { table, states: 3 };
            return Ok(Some(("/2/3", family, Appearance::default())));
        }
        Some("wireworld") => ("WireWorld", wire_world(budget)?, Appearance::of(WIRE_WORLD)),
        Some("jvn29") => ("JvN29", von_neumann::compile(29, budget)?, von_neumann::appearance()),
        Some("nobili32" | "jvn32") => {
            ("Nobili32", von_neumann::compile(32, budget)?, von_neumann::appearance())
        }
        _ => return Ok(None),
    };
    Ok(Some((name, Family::Tree(Arc::new(tree)), appearance)))
}

const WIRE_WORLD: [(u32, &str); 4] = [
    (0x303030, "empty"),
    (0x0080ff, "electron head"),
    (0xffffff, "electron tail"),
    (0xff8000, "wire"),
];

/// Brian Silverman's rule: a head becomes a tail, a tail wire, and wire a head beside one or two heads.
fn wire_world(budget: &mut Budget) -> Result<DecisionTree> {
    let order = iter::once((0, 0)).chain(neighbourhood_offsets().filter(|&at| at != (0, 0)));
    Builder { states: 4, order: order.collect(), budget }.fold(
        (0, 0),
        |&(centre, heads), cell, state| match cell {
            (0, 0) => (state, heads),
            _ => (centre, heads + u8::from(state == 1)),
        },
        |&seen| match seen {
            (0, _) => 0,
            (1, _) => 2,
            (3, 1 | 2) => 1,
            _ => 3,
        },
    )
}
