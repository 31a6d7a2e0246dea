//! Reads a pattern with the reader for its format.

use super::notes::{Notes, Subject};
use super::options::Options;
use super::reader::Reader;
use super::signature::Signature;
use super::sniff::{Kind, sniff};
use super::source::Source;
use super::unsigned::Unsigned;
use super::{apgcode, life1, macrocell, mcell, picture, placement, rle};
use crate::error::Result;
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Full, Store};
use crate::tree::{Tree, check_level};
use num_bigint::BigUint;
use std::io::Read;

/// What a file held.
pub(crate) struct Document {
    pub tree: Tree,
    pub rule: Rule,
    pub generation: BigUint,
    pub notes: Notes,
    pub format: &'static str,
    pub warnings: Vec<String>,
}

/// Reads a pattern in any format. `store` must be empty, and is exchanged for one of the rule's layout.
pub(crate) fn read(input: &mut dyn Read, store: &mut Store, options: &Options) -> Result<Document> {
    let budget = store.budget().clone();
    let mut reader = Reader::new(store, options)?;
    let _text = budget.reserve(options.held_bytes).map_err(|Full| budget.refusal("the pattern"))?;
    let mut source = Source::new(input, &budget, options)?;
    let kind = if options.is_rle {
        Kind::Unsigned(Unsigned::Rle)
    } else {
        sniff(&mut source, &mut reader)?
    };
    let (format, tree) = read_cells(kind, &mut source, &mut reader)?;
    source.finish()?;
    check_level(tree.level)?;
    let (mut rule, tree) = settle_states(&mut reader, tree)?;
    let mut tree = placement::centre_on_board(&mut reader, tree)?;
    if reader.rules.board.is_some() && !reader.rules.is_replaced() {
        rule = rule.try_on_grid(reader.rules.board)?;
    }
    reader.warn_of_what_was_left_out(&rule);
    if reader.rules.is_own(&rule) {
        reader.notes.set_subject(|| Subject {
            rule: rule.clone(),
            generation: reader.generation.clone(),
            population: reader.cells.population(tree),
        });
    }
    if options.wrap {
        (rule, tree) = placement::wrap(&mut reader, rule, tree)?;
    }
    let may_centre = reader.rules.is_replaced() && !options.wrap;
    let tree = placement::fit_grid(&mut reader, &rule, tree, may_centre)?;
    let Reader { generation, notes, warnings, .. } = reader;
    Ok(Document { tree, rule, generation, notes, format, warnings })
}

/// The rule that is to run, and the cells as it has them.
fn settle_states(reader: &mut Reader, tree: Tree) -> Result<(Rule, Tree)> {
    reader.look_up_rule()?;
    reader.rules.keeps_marks |= reader.notes.marks_checkpoint();
    let (rule, warnings) = reader.rules.choose(&reader.cells)?;
    warnings.into_iter().for_each(|warning| reader.warn(warning));
    if rule.embedded_text().is_none() {
        reader.embedded.lines().for_each(|line| reader.notes.comment(line));
    }
    let tree = reader.cells.in_layout(tree, Layout::of(&rule))?;
    Ok((rule, tree))
}

/// The name of the format, and the cells.
fn read_cells(
    kind: Kind,
    source: &mut Source,
    reader: &mut Reader,
) -> Result<(&'static str, Tree)> {
    Ok(match kind {
        Kind::Signed(Signature::Rle) => ("RLE", rle::read(source, reader, true)?),
        Kind::Unsigned(Unsigned::Rle) => ("RLE", rle::read(source, reader, false)?),
        Kind::Signed(Signature::Macrocell) => ("macrocell", macrocell::read(source, reader)?),
        Kind::Signed(Signature::Life1) | Kind::Unsigned(Unsigned::Life1) => {
            ("Life 1.0x", life1::read(source, reader)?)
        }
        Kind::Signed(Signature::MCell) => ("MCell", mcell::read(source, reader)?),
        Kind::Unsigned(Unsigned::Apgcode) => ("apgcode", apgcode::read(source, reader)?),
        Kind::Unsigned(Unsigned::Picture(symbols)) => {
            ("plaintext", picture::read(source, reader, &symbols)?)
        }
    })
}
