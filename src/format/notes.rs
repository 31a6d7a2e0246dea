//! A pattern's name, author and comments.

use super::fields::{MAX_RULE_BYTES, notation, split_rule};
use super::text::{decode, split_word, strip_prefix_ignoring_case, trim};
use crate::error::printable;
use crate::rule::Rule;
use num_bigint::BigUint;
use std::collections::BTreeSet;
use std::io::{self, Write};

/// Comments beyond this many bytes are dropped, with a warning.
const MAX_BYTES: usize = 8 << 20;

/// Golly cuts the lines of a macrocell file at 10,000 bytes, and would read the rest as a node.
pub(super) const MAX_LINE_BYTES: usize = 8000;

/// How the comment that marks a checkpoint starts.
pub(crate) const CHECKPOINT_MARK: &str = "farlife checkpoint ";

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// The comments whose first word was written against the `#C`, as a tag for another program.
    tagged: BTreeSet<String>,
    /// What those were said of.
    subject: Option<Subject>,
    bytes: usize,
}

/// Enough of a pattern to tell that it has been run or cut, though not that it was moved or turned.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Subject {
    pub rule: Rule,
    pub generation: BigUint,
    pub population: BigUint,
}

impl Notes {
    pub(super) fn overflowed(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// Keeps a comment, without the one blank that follows its mark.
    pub(super) fn comment(&mut self, text: &[u8]) {
        self.bytes += text.len() + size_of::<String>();
        if !self.overflowed() {
            let text = decode(text.strip_prefix(b" ").unwrap_or(text));
            self.comments.push(printable(&text).trim_end().into());
        }
    }

    /// Keeps what follows the `#` of a line in RLE or macrocell.
    pub(super) fn hash_line(&mut self, line: &[u8]) {
        match line {
            _ if line.len() > MAX_BYTES => self.comment(line),
            [b'N', b' ', name @ ..] if self.name.is_none() => self.name = Some(one_line(name)),
            [b'O', b' ', author @ ..] if self.author.is_none() => {
                self.author = Some(one_line(author))
            }
            [b'C', text @ ..] if starts_with_tag(text) => {
                self.comment(text);
                if !self.overflowed() {
                    self.tagged.extend(self.comments.last().cloned());
                }
            }
            [b'C' | b'c' | b'D' | b'N' | b'O', text @ ..]
                if !text.first().is_some_and(u8::is_ascii_lowercase) =>
            {
                self.comment(text)
            }
            text => self.comment(text),
        }
    }

    /// Keeps a comment that may start with `Name:` or `Author:`.
    pub(super) fn labelled_line(&mut self, line: &[u8]) {
        match (trim(line).strip_prefix(b"Name:"), trim(line).strip_prefix(b"Author:")) {
            _ if line.len() > MAX_BYTES => self.comment(line),
            (Some(name), _) if self.name.is_none() => self.name = Some(one_line(name)),
            (_, Some(author)) if self.author.is_none() => self.author = Some(one_line(author)),
            _ => self.comment(line),
        }
    }

    pub(super) fn marks_checkpoint(&self) -> bool {
        self.comments.iter().any(|comment| comment.starts_with(CHECKPOINT_MARK))
    }

    /// Records the pattern that the file's tags speak of, if it has any.
    pub(super) fn set_subject(&mut self, subject: impl FnOnce() -> Subject) {
        self.subject = (!self.tagged.is_empty()).then(subject);
    }

    /// The rule in the first comment that reads like `Rule: B36/S23`, `R 23/36` or
    /// `U 23/36`, or has `rule =`.
    pub(super) fn mentioned_rule(&self) -> Option<Rule> {
        self.comments.iter().filter(|text| text.len() < MAX_RULE_BYTES).find_map(|text| {
            let after = |label| strip_prefix_ignoring_case(trim(text.as_bytes()), label);
            let in_header = text.split_once("rule =").map(|(_, rest)| rest.as_bytes());
            let value = decode(["rule", "r ", "u "].into_iter().find_map(after).or(in_header)?);
            let (rule, _) = split_rule(value.trim_start_matches([' ', ':', '=']).as_bytes());
            notation(rule)
        })
    }

    /// The first such command between `[[` and `]]`, which may be lines apart.
    pub(super) fn script_command_that_adds_cells(&self) -> Option<&'static str> {
        let mut is_in_script = false;
        for word in self.comments.iter().flat_map(|comment| comment.split_whitespace()) {
            match word {
                "[[" => is_in_script = true,
                "]]" => is_in_script = false,
                "PASTE" if is_in_script => return Some("PASTE"),
                "RANDOMIZE" | "RANDOMISE" if is_in_script => return Some("RANDOMIZE"),
                _ => {}
            }
        }
        None
    }

    /// Writes each note after the format's prefix for a name, an author or a comment.
    pub(super) fn write(&self, out: &mut impl Write, prefixes: [&str; 3]) -> io::Result<()> {
        self.write_labels(out, prefixes)?;
        let [.., comment] = prefixes;
        self.comments.iter().try_for_each(|text| write_wrapped(out, comment, text, comment))
    }

    /// Writes `#N`, `#O` and `#C` lines. A tag that is not true of `saved` becomes a plain comment.
    pub(super) fn write_hash_lines(
        &self,
        out: &mut impl Write,
        saved: impl FnOnce() -> Subject,
    ) -> io::Result<()> {
        self.write_labels(out, ["#N ", "#O ", "#C "])?;
        let is_unchanged = self.subject.as_ref().is_some_and(|subject| *subject == saved());
        for text in &self.comments {
            let is_true = match text.split_once(' ') {
                // Catagolue's claim that these cells make a certain object.
                Some(("SYNTH", _)) => is_unchanged,
                // The numbering of states that lifelib is to assume; we write Golly's.
                Some(("LL", claim)) if claim.starts_with("state-numbering") => {
                    claim.contains("golly")
                }
                _ => true,
            };
            let prefix = if is_true && self.tagged.contains(text) { "#C" } else { "#C " };
            write_wrapped(out, prefix, text, "#C ")?;
        }
        Ok(())
    }

    fn write_labels(
        &self,
        out: &mut impl Write,
        [name, author, comment]: [&str; 3],
    ) -> io::Result<()> {
        if let Some(text) = &self.name {
            write_wrapped(out, name, text, comment)?;
        }
        if let Some(text) = &self.author {
            write_wrapped(out, author, text, comment)?;
        }
        Ok(())
    }
}

/// A stray `#CXRLE` is no tag, since writing it back could move the pattern.
fn starts_with_tag(text: &[u8]) -> bool {
    matches!(text, [b'A'..=b'Z', b'A'..=b'Z', ..])
        && split_word(text).0.iter().all(u8::is_ascii_uppercase)
        && !text.starts_with(b"XRLE")
}

/// Writes `text` after `prefix`, and what does not fit on lines that start with `continuation`.
fn write_wrapped(
    out: &mut impl Write,
    prefix: &str,
    text: &str,
    continuation: &str,
) -> io::Result<()> {
    let text = printable(text);
    let (first, mut rest) = text.split_at(text.floor_char_boundary(MAX_LINE_BYTES));
    writeln!(out, "{}", format!("{prefix}{first}").trim_end())?;
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(MAX_LINE_BYTES));
        writeln!(out, "{continuation}{piece}")?;
    }
    Ok(())
}

fn one_line(text: &[u8]) -> String {
    printable(&decode(trim(text)))
}
