//! What every format's reader fills in.

use super::builder::Builder;
use super::fields::{
    MAX_RULE_BYTES, may_continue_counts, skip_separators, split_generation, split_rule,
};
use super::notes::Notes;
use super::numbers::{generation, is_integer};
use super::signature::Signature;
use super::text::{decode, has_any, split_word, trim};
use crate::error::{Error, Result, quoted};
use crate::geometry::Rect;
use crate::rule::{Rule, States};
use crate::store::Store;
use num_bigint::BigUint;

/// A file with something odd on every line is told of only this many, and then of its whole.
const MAX_LINE_WARNINGS: usize = 10;

pub(super) struct Reader<'a> {
    pub cells: Builder<'a>,
    pub rule: Rule,
    pub generation: BigUint,
    pub notes: Notes,
    /// The board that the file draws, dead cells included.
    pub frame: Option<Rect>,
    pub warnings: Vec<String>,
    /// Whether the caller has a rule of its own, so that the file's need not be one that we know.
    rule_is_replaced: bool,
    has_rule: bool,
}

impl<'a> Reader<'a> {
    pub fn new(store: &'a mut Store, rule_is_replaced: bool) -> Self {
        Self {
            cells: Builder::new(store),
            rule: Rule::default(),
            generation: BigUint::ZERO,
            notes: Notes::default(),
            frame: None,
            warnings: Vec::new(),
            rule_is_replaced,
            has_rule: false,
        }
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
        !self.has_rule && !self.rule_is_replaced
    }

    /// Takes the rule that `text` spells, unless one was named before.
    pub fn set_rule(&mut self, text: &[u8]) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if text.len() > MAX_RULE_BYTES {
            return Err(Error::invalid(format!("{} is too long to be a rule", quoted(text))));
        }
        if has_any(text, b"$!") {
            return Err(Error::invalid(format!(
                "the rule runs into the cells in {}; put back the line end between them",
                quoted(text)
            )));
        }
        let parsed = Rule::parse_with_states(&decode(text));
        if std::mem::replace(&mut self.has_rule, true) {
            if !self.rule_is_replaced && !parsed.is_ok_and(|(rule, _)| rule == self.rule) {
                let first = &self.rule;
                self.warn_of_line(format!(
                    "a second rule, {}, was ignored; the first, {first}, stands",
                    quoted(text)
                ));
            }
            return Ok(());
        }
        match parsed {
            Ok((rule, states)) => {
                self.cells.set_states(&rule, states);
                self.rule = rule;
            }
            Err(_) if self.rule_is_replaced => {}
            Err(error) => return Err(error),
        }
        Ok(())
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
    pub fn warn_of_what_was_left_out(&mut self) {
        let rule = self.rule.clone();
        if self.cells.states() != States::Two {
            self.warn(format!("the cells with odd states were read as live cells of {rule}; marks and trails were left out"));
        }
        if self.lacks_rule()
            && let Some(mentioned) = self.notes.mentioned_rule()
            && mentioned != rule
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
