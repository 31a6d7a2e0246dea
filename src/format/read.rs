//! Reads a pattern with the reader for its format.

use super::notes::{Notes, Subject};
use super::reader::Reader;
use super::signature::Signature;
use super::sniff::{Kind, sniff};
use super::source::Source;
use super::unsigned::Unsigned;
use super::{apgcode, life1, macrocell, mcell, picture, placement, rle};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::store::Store;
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

/// Reads a pattern in any format, under `rule` if there is one, and on a torus if `wrap`.
pub(crate) fn read(
    input: &mut dyn Read,
    store: &mut Store,
    rule: Option<&Rule>,
    wrap: bool,
) -> Result<Document> {
    if wrap && rule.is_some_and(|rule| rule.grid().is_some()) {
        return Err(Error::invalid("the rule names a grid and wrapping makes another; choose one"));
    }
    let mut source = Source::new(input, store.budget())?;
    let mut reader = Reader::new(store, rule.is_some());
    let (format, mut tree) = read_cells(&mut source, &mut reader)?;
    source.finish()?;
    check_level(tree.level)?;
    reader.warn_of_what_was_left_out();
    let own_rule = reader.rule.clone();
    reader.notes.set_subject(|| Subject {
        rule: own_rule.clone(),
        generation: reader.generation.clone(),
        population: reader.cells.population(tree),
    });
    if let Some(rule) = rule {
        reader.rule = rule.clone();
    }
    if wrap {
        tree = placement::wrap(&mut reader, tree, &own_rule)?;
    }
    let tree = placement::fit_grid(&mut reader, tree, rule.is_some() && !wrap)?;
    let Reader { rule, generation, notes, warnings, .. } = reader;
    Ok(Document { tree, rule, generation, notes, format, warnings })
}

/// The name of the format, and the cells.
fn read_cells(source: &mut Source, reader: &mut Reader) -> Result<(&'static str, Tree)> {
    Ok(match sniff(source, reader)? {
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
