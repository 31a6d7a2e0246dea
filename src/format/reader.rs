//! What every format's reader fills in.

use super::builder::Builder;
use super::embedded::Embedded;
use super::fields::{
    is_too_long, may_continue_counts, skip_separators, split_generation, split_rule,
};
use super::notes::Notes;
use super::numbers::{generation, is_integer};
use super::options::Options;
use super::rules::Rules;
use super::signature::Signature;
use super::text::{decode, has_any, split_word, trim};
use crate::error::{Error, Result, printable, quoted};
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::store::Store;
use num_bigint::BigUint;

/// A file with something odd on every line is told of only this many, and then of its whole.
const MAX_LINE_WARNINGS: usize = 10;

pub(super) struct Reader<'a> {
    pub cells: Builder<'a>,
    pub rules: Rules<'a>,
    pub embedded: Embedded,
    /// The line that a rule is being read from.
    pub line: u64,
    pub generation: BigUint,
    pub notes: Notes,
    /// The board that the file draws, dead cells included.
    pub frame: Option<Rect>,
    /// The size of an MCell board, on which the cells are to be centred.
    pub board_size: Option<(i64, i64)>,
    pub warnings: Vec<String>,
    has_rule: bool,
}

impl<'a> Reader<'a> {
    pub fn new(store: &'a mut Store, options: &'a Options) -> Result<Self> {
        Ok(Self {
            embedded: Embedded::new(store.budget()),
            cells: Builder::new(store),
            rules: Rules::new(options)?,
            line: 0,
            generation: BigUint::ZERO,
            notes: Notes::default(),
            frame: None,
            board_size: None,
            warnings: Vec::new(),
            has_rule: false,
        })
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Warns of something that any number of lines may have.
    fn warn_of_line(&mut self, warning: String) {
        if self.warnings.len() < MAX_LINE_WARNINGS {
            self.warn(warning);
        }
    }

    /// Whether `line` starts another pattern, which is then left unread.
    pub fn meets_second_pattern(&mut self, number: u64, line: &[u8]) -> bool {
        let is_second = Signature::of(line).is_some();
        if is_second {
            self.warn_of_second_pattern(number);
        }
        is_second
    }

    pub fn warn_of_second_pattern(&mut self, number: u64) {
        self.warn(format!("a second pattern starts on line {number}; only the first was read"));
    }

    /// Keeps the words after a field as a comment, with a warning unless they are marked as one.
    pub fn pass_over(&mut self, words: &[u8]) {
        match trim(skip_separators(words)) {
            [] => {}
            [b'(', remark @ .., b')'] => self.notes.comment(remark),
            [b'#', remark @ ..] => self.notes.hash_line(remark),
            words => {
                self.warn_of_line(format!(
                    "{} follows a field, and was read as a comment",
                    quoted(words)
                ));
                self.notes.comment(words);
            }
        }
    }

    /// Whether neither the file nor the caller has named a rule.
    pub fn lacks_rule(&self) -> bool {
        !self.has_rule && !self.rules.is_replaced()
    }

    /// Takes the rule that `text` spells, unless one was named before.
    pub fn set_rule(&mut self, text: &[u8]) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if is_too_long(text) {
            return Err(Error::invalid(format!("{} is too long to be a rule", quoted(text))));
        }
        if has_any(text, b"$!") {
            return Err(Error::invalid(format!(
                "the rule runs into the cells in {}; put back the line end between them",
                quoted(text)
            )));
        }
        if !std::mem::replace(&mut self.has_rule, true) {
            return self.rules.set_own(&decode(text), self.line);
        }
        if !self.rules.is_replaced()
            && let Some(first) = self.rules.differing_own(&decode(text))
        {
            self.warn_of_line(format!(
                "a second rule, {}, was ignored; the first, {}, stands",
                quoted(text),
                printable(&first)
            ));
        }
        Ok(())
    }

    /// Looks up the rule, if that was put off until any rule file in the pattern had been read.
    pub fn look_up_rule(&mut self) -> Result<()> {
        if self.rules.is_pending() { self.rules.look_up(self.embedded.text()) } else { Ok(()) }
    }

    /// Prepares for cells with states. Without this, there are two.
    pub fn expect_states(&mut self, may_be_ages: bool) -> Result<()> {
        self.cells.expect(self.rules.higher_states(may_be_ages))
    }

    /// Reads what follows the keyword of a line that holds a rule and no cells.
    pub fn rule_line(&mut self, text: &[u8]) -> Result<()> {
        let (rule, rest) = split_rule(text);
        if may_continue_counts(rule, rest) {
            return self.set_rule(text);
        }
        self.set_rule(rule)?;
        self.pass_over(rest);
        Ok(())
    }

    /// Takes the generation that `text` starts with, and returns what follows it.
    pub fn set_generation<'t>(&mut self, text: &'t [u8]) -> Result<&'t [u8]> {
        let (word, rest) = split_generation(text);
        self.generation = generation(word)?;
        let (next, _) = split_word(rest);
        if word.len() <= 3 && next.len() == 3 && is_integer(next) {
            return Err(Error::invalid(format!(
                "the generation {} may be one number or two; write it without blanks",
                quoted(text)
            )));
        }
        Ok(rest)
    }

    /// Warns of what the file, now read to its end, holds to no effect.
    pub fn warn_of_what_was_left_out(&mut self, rule: &Rule) {
        if self.lacks_rule()
            && let Some(mentioned) = self.notes.mentioned_rule()
            && mentioned != *rule
        {
            self.warn(format!("a comment names the rule {mentioned}, but comments set no rule, so this runs as {rule}"));
        }
        if let Some(command) = self.notes.script_command_that_adds_cells() {
            self.warn(format!("a LifeViewer script in the comments adds cells with {command}, but scripts are not run"));
        }
        if self.notes.overflowed() {
            self.warn("only the first 8 MiB of comments were kept");
        }
    }
}
