//! A rule file that travels inside a pattern.
//!
//! RLE has it after the `!`, as in Golly. Macrocell and MCell have it before their cells, in lines
//! that start with `#@`, which Golly passes over. A line that starts with `#@+` continues the last.

use super::notes::MAX_LINE_BYTES;
use super::text::{decode, split_word};
use crate::error::{Result, printable};
use crate::rule::Rule;
use crate::store::{Budget, Full, Reservation};
use std::io::{self, Write};

pub(super) struct Embedded {
    text: String,
    first_line: Option<u64>,
    reservation: Reservation,
}

impl Embedded {
    pub fn new(budget: &Budget) -> Self {
        Self { text: String::new(), first_line: None, reservation: budget.reservation() }
    }

    /// Whether `line` starts a rule file, or one has started above it.
    pub fn takes(&self, line: &[u8]) -> bool {
        self.first_line.is_some() || split_word(line).0 == b"@RULE"
    }

    pub fn add_line(&mut self, number: u64, line: &[u8]) -> Result<()> {
        self.first_line.get_or_insert(number);
        // The text grows by doubling, and the rule gets a copy.
        self.reservation.resize(3 * (self.text.len() + line.len())).map_err(|Full| {
            self.reservation.budget().refusal("the rule file in the pattern").at_line(number)
        })?;
        self.text.extend([&*decode(line), "\n"]);
        Ok(())
    }

    /// Takes what follows the `#@` of a line.
    pub fn add_hash_line(&mut self, number: u64, line: &[u8]) -> Result<()> {
        if line.starts_with(b"+") {
            self.text.pop();
        }
        self.add_line(number, line.get(1..).unwrap_or_default())
    }

    /// The text, and the line on which it starts.
    pub fn text(&self) -> Option<(String, u64)> {
        Some((self.text.clone(), self.first_line?))
    }

    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.text.lines().map(str::as_bytes)
    }
}

fn lines_of(rule: &Rule) -> impl Iterator<Item = String> {
    rule.embedded_text().into_iter().flat_map(str::lines).map(printable)
}

/// Writes the rule's file, if it came inside a pattern.
pub(super) fn write(rule: &Rule, out: &mut impl Write) -> io::Result<()> {
    lines_of(rule).try_for_each(|line| writeln!(out, "{line}"))
}

/// The same, as `#@` lines.
pub(super) fn write_hash_lines(rule: &Rule, out: &mut impl Write) -> io::Result<()> {
    for line in lines_of(rule) {
        let (mut mark, mut rest) = ("#@ ", line.as_str());
        while mark == "#@ " || !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_LINE_BYTES));
            writeln!(out, "{mark}{piece}")?;
            mark = "#@+";
        }
    }
    Ok(())
}

/// The warning for a format in which Golly does not look for a rule file.
pub(super) fn hidden_from_golly(rule: &Rule) -> Option<String> {
    rule.embedded_text().map(|_| {
        format!("the rule file of {rule} was saved with it, but Golly finds one only inside RLE")
    })
}
