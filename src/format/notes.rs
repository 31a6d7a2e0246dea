//! A pattern's name, author and comments.

use super::reader::MAX_RULE_BYTES;
use super::source::{decode, strip_prefix_ignoring_case, trim};
use crate::error::printable;
use crate::rule::Rule;
use std::io::{self, Write};

/// Comments beyond this many bytes are dropped, with a warning.
const MAX_BYTES: usize = 8 << 20;

/// Golly cuts lines at 20,000 bytes, and would read the rest of a longer comment as cells.
const MAX_LINE_CHARS: usize = 4000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    bytes: usize,
}

/// How a format starts the lines for a name, an author and a comment.
pub(super) type Prefixes = [&'static str; 3];

pub(super) const HASH_PREFIXES: Prefixes = ["#N ", "#O ", "#C "];

impl Notes {
    pub(super) fn overflowed(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// Keeps a comment, without the one blank that follows its mark.
    pub(super) fn comment(&mut self, text: &[u8]) {
        self.bytes += text.len() + size_of::<String>();
        if !self.overflowed() {
            self.comments.push(
                printable(&decode(text.strip_prefix(b" ").unwrap_or(text))).trim_end().into(),
            );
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

    /// The rule in the first comment that reads like `Rule: B36/S23` or `R 23/36`.
    pub(super) fn mentioned_rule(&self) -> Option<Rule> {
        self.comments.iter().filter(|text| text.len() < MAX_RULE_BYTES).find_map(|text| {
            let after = |label| strip_prefix_ignoring_case(trim(text.as_bytes()), label);
            let rule = decode(after("rule").or(after("r "))?);
            rule.trim_start_matches([' ', ':', '=']).parse().ok()
        })
    }

    pub(super) fn write(
        &self,
        out: &mut impl Write,
        [name, author, comment]: Prefixes,
    ) -> io::Result<()> {
        let labelled = self
            .name
            .iter()
            .map(|text| (name, text))
            .chain(self.author.iter().map(|text| (author, text)));
        for (prefix, text) in labelled.chain(self.comments.iter().map(|text| (comment, text))) {
            let text = printable(text);
            let mut chars = text.chars();
            let mut pieces = std::iter::from_fn(|| {
                Some(String::from_iter(chars.by_ref().take(MAX_LINE_CHARS)))
                    .filter(|piece| !piece.is_empty())
            });
            writeln!(
                out,
                "{}",
                format!("{prefix}{}", pieces.next().unwrap_or_default()).trim_end()
            )?;
            pieces.try_for_each(|piece| writeln!(out, "{comment}{piece}"))?;
        }
        Ok(())
    }
}

fn one_line(text: &[u8]) -> String {
    printable(&decode(trim(text)))
}
