//! What every format's reader fills in, and what is done with it afterwards.

use super::sniff::{Kind, signature, sniff};
use super::source::{Source, decode, trim};
use super::{Document, Notes, apgcode, life1, macrocell, mcell, picture, rle};
use crate::count::is_within_limit;
use crate::error::{Error, Result, quoted};
use crate::geometry::{FLAT_LIMIT, Point, Rect};
use crate::rule::{Grid, Rule, States, Topology};
use crate::store::{Full, Store};
use crate::tree::{Tree, check_level};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use std::io::Read;

pub(super) const MAX_RULE_BYTES: usize = 1000;

pub(super) struct Reader<'a> {
    pub store: &'a mut Store,
    /// Whether the caller has a rule of its own, so that the file's need not be one that we know.
    pub rule_is_replaced: bool,
    pub rule: Rule,
    pub states: States,
    pub generation: BigUint,
    pub notes: Notes,
    /// The board that the file draws, dead cells included.
    pub frame: Option<Rect>,
    has_rule: bool,
    warnings: Vec<String>,
}

impl Reader<'_> {
    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Whether `line` starts another pattern, which is then left unread.
    pub fn meets_second_pattern(&mut self, number: u64, line: &[u8]) -> bool {
        let is_second = signature(line).is_some();
        if is_second {
            self.warn_of_second_pattern(number);
        }
        is_second
    }

    pub fn warn_of_second_pattern(&mut self, number: u64) {
        self.warn(format!("a second pattern starts on line {number}; only the first was read"));
    }

    /// Warns if the only rule that the file names is in a comment, where it has no effect.
    fn check_comments_for_rule(&mut self) {
        if self.has_rule || self.rule_is_replaced {
            return;
        }
        if let Some(rule) = self.notes.mentioned_rule().filter(|rule| *rule != self.rule) {
            self.warn(format!(
                "a comment names the rule {rule}, but comments set no rule, so this runs as {}",
                self.rule
            ));
        }
    }

    pub fn set_rule(&mut self, text: &[u8]) -> Result<()> {
        self.has_rule = true;
        if text.len() > MAX_RULE_BYTES {
            return Err(Error::invalid(format!("{} is too long to be a rule", quoted(text))));
        }
        match Rule::parse_with_states(&decode(text)) {
            Ok(rule) => (self.rule, self.states) = rule,
            Err(_) if self.rule_is_replaced => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn set_generation(&mut self, text: &[u8]) -> Result<()> {
        let digits: Vec<u8> = trim(text).iter().copied().filter(|&byte| byte != b',').collect();
        let generation = big_number(&digits)?.to_biguint();
        self.generation = generation.ok_or_else(|| Error::invalid("the generation is negative"))?;
        if !is_within_limit(&self.generation) {
            return Err(Error::limit("the generation is above the limit of 10^1000"));
        }
        Ok(())
    }

    /// Whether a cell in this state is alive.
    pub fn is_live(&self, state: u64) -> Result<bool> {
        match (self.states, state) {
            (States::History | States::Super, 6) => Err(Error::unsupported(
                "state 6 of a History or Super rule kills its neighbours, so this is not a two-state pattern",
            )),
            (_, ..2) | (States::History, ..7) | (States::Super, ..26) => Ok(state % 2 == 1),
            _ => Err(Error::invalid(format!(
                "a cell has state {state}, which the rule {} lacks",
                self.rule
            ))),
        }
    }

    /// Does something with the store, and words its being full.
    #[inline(always)]
    pub fn build<T>(&mut self, work: impl FnOnce(&mut Store) -> Result<T, Full>) -> Result<T> {
        work(self.store).map_err(|Full| self.store.exhausted())
    }

    /// Makes the board a torus: that of the file's `own` rule if it has a grid, or else the frame.
    fn wrap(&mut self, tree: Tree, own: &Rule) -> Result<Tree> {
        if let Some(&grid) = own.grid() {
            if matches!(grid.topology, Topology::Torus { .. }) {
                self.rule = self.rule.clone().on_grid(Some(grid));
                return Ok(tree);
            }
            self.frame = own.grid_area();
        }
        let no_size = "only a picture or an RLE file has a size to wrap at; give a rule such as B3/S23:T50,30 instead";
        let frame = self.frame.take().ok_or_else(|| Error::invalid(no_size))?;
        self.rule = self.rule.clone().on_grid(Grid::parse(&format!(
            "T{},{}",
            frame.width(),
            frame.height()
        ))?);
        let area = self.rule.grid_area().expect("a frame has two sides");
        self.build(|store| tree.shifted(store, &area.corner().minus(&frame.corner())))
    }

    /// Refuses cells outside the grid, unless `may_centre` and that brings them in.
    fn fit_grid(&mut self, tree: Tree, may_centre: bool) -> Result<Tree> {
        let Some((&grid, bounds)) = self.rule.grid().zip(tree.bounding_box(self.store)) else {
            return Ok(tree);
        };
        if grid.covers(&bounds) {
            return Ok(tree);
        }
        let centring = |rect: &Rect| {
            let to_centre =
                |min: &BigInt, side: BigUint| -BigInt::from(side).div_floor(&2.into()) - min;
            Point {
                x: to_centre(rect.min_x(), rect.width()),
                y: to_centre(rect.min_y(), rect.height()),
            }
        };
        let shift = self
            .frame
            .iter()
            .chain([&bounds])
            .map(centring)
            .find(|shift| grid.covers(&bounds.moved(shift)));
        let Some(shift) = shift.filter(|_| may_centre) else {
            let (width, height) = (bounds.width(), bounds.height());
            return Err(Error::invalid(format!(
                "the live cells ({width} by {height}) do not all lie on the grid :{grid}"
            )));
        };
        self.warn(format!("the pattern was centred, to lie on the grid :{grid}"));
        self.build(|store| tree.shifted(store, &shift))
    }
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
    let mut source = Source::new(input, store.limit())?;
    let mut reader = Reader {
        store,
        rule_is_replaced: rule.is_some(),
        rule: Rule::default(),
        states: States::Two,
        generation: BigUint::ZERO,
        notes: Notes::default(),
        frame: None,
        has_rule: false,
        warnings: Vec::new(),
    };
    let (format, tree) = match sniff(&mut source, &mut reader)? {
        Kind::Rle { has_header } => ("RLE", rle::read(&mut source, &mut reader, has_header)),
        Kind::Macrocell => ("macrocell", macrocell::read(&mut source, &mut reader)),
        Kind::Life1 => ("Life 1.0x", life1::read(&mut source, &mut reader)),
        Kind::MCell => ("MCell", mcell::read(&mut source, &mut reader)),
        Kind::Apgcode => ("apgcode", apgcode::read(&mut source, &mut reader)),
        Kind::Picture(symbols) => ("plaintext", picture::read(&mut source, &mut reader, &symbols)),
    };
    let mut tree = tree?;
    source.finish()?;
    check_level(tree.level)?;
    if reader.states != States::Two {
        reader.warn(format!("the cells with odd states were read as live cells of {}; marks and trails were left out", reader.rule));
    }
    reader.check_comments_for_rule();
    if reader.notes.overflowed() {
        reader.warn("only the first 8 MiB of comments were kept");
    }
    let own_rule = reader.rule.clone();
    if let Some(rule) = rule {
        reader.rule = rule.clone();
    }
    if wrap {
        tree = reader.wrap(tree, &own_rule)?;
    }
    let tree = reader.fit_grid(tree, rule.is_some() && !wrap)?;
    let Reader { rule, generation, notes, warnings, .. } = reader;
    Ok(Document { tree, rule, generation, notes, format, warnings })
}

/// A position or a generation of any size that a tree could have.
pub(super) fn big_number(text: &[u8]) -> Result<BigInt> {
    if text.len() > 1300 {
        return Err(Error::limit(format!(
            "{} is beyond the limits for a position or a generation",
            quoted(text)
        )));
    }
    let number = BigInt::parse_bytes(text, 10).filter(|_| !text.contains(&b'_'));
    number.ok_or_else(|| Error::invalid(format!("{} is not a whole number", quoted(text))))
}

pub(super) fn too_far() -> Error {
    Error::limit("a run count or a coordinate is beyond the limit of 2^62 for a text format")
}

/// A number below 2^62 in size.
pub(super) fn flat_number(text: &[u8]) -> Result<i64> {
    let parsed = std::str::from_utf8(text).ok().and_then(|text| text.parse::<i64>().ok());
    let small = parsed.filter(|number| number.unsigned_abs() < FLAT_LIMIT as u64);
    small.ok_or_else(|| big_number(text).err().unwrap_or_else(too_far))
}

/// `count` with one more digit.
pub(super) fn with_digit(count: u64, digit: u8) -> Result<u64> {
    moved(count.saturating_mul(10), (digit - b'0').into())
}

/// A coordinate, `by` further on.
pub(super) fn moved(at: u64, by: u64) -> Result<u64> {
    Some(at.saturating_add(by)).filter(|&sum| sum < FLAT_LIMIT as u64).ok_or_else(too_far)
}

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
