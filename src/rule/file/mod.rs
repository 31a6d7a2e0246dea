//! Golly's rule files.

mod compile;
mod lines;
mod neighbourhood;
mod patterns;
mod table;
mod tree;

pub(super) use lines::as_saved;

use super::appearance::{Appearance, Paint};
use super::builder::Budget;
use super::decision::DecisionTree;
use crate::error::{Error, Result, printable};
use lines::Lines;

/// What a file holds: sections, or the bare body of one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Rule,
    Table,
    Tree,
}

impl Kind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Table => "table",
            Self::Tree => "tree",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RuleFile<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub first_line: u64,
}

impl<'a> RuleFile<'a> {
    /// The files that follow one another in `text`, each with the name after its `@RULE`.
    pub fn split(text: &'a str, first_line: u64) -> Vec<(&'a str, Self)> {
        let (mut lines, mut starts) = (Lines::new(text, first_line), Vec::new());
        while let (left, Some((number, line))) = (lines.rest().len(), lines.next()) {
            let mut words = line.split_whitespace();
            if words.next() == Some("@RULE") {
                starts.push((words.next().unwrap_or(""), text.len() - left, number));
            }
        }
        let ends = starts.iter().skip(1).map(|&(_, start, _)| start).chain([text.len()]);
        let file = |(&(name, start, first_line), end)| {
            (name, Self { kind: Kind::Rule, text: &text[start..end], first_line })
        };
        starts.iter().zip(ends).map(file).collect()
    }

    /// Each heading, with its line's number and the lines after it.
    fn sections(self) -> impl Iterator<Item = (&'a str, u64, Lines<'a>)> {
        let mut lines = Lines::new(self.text, self.first_line);
        let bare = match self.kind {
            Kind::Rule => None,
            Kind::Table => Some(("@TABLE", self.first_line, lines.clone())),
            Kind::Tree => Some(("@TREE", self.first_line, lines.clone())),
        };
        // A file that was only renamed still has its headings.
        let has_heading = lines.clone().any(|(_, line)| line.starts_with("@RULE"));
        bare.filter(|_| !has_heading).into_iter().chain(std::iter::from_fn(move || {
            let (number, heading) = lines.find(|(_, line)| line.starts_with('@'))?;
            Some((without_comment(heading), number, lines.clone()))
        }))
    }

    /// Adds to `text` the sections that matter, each under its heading.
    pub fn copy_sections(self, text: &mut String) {
        for (heading, _, lines) in self.sections() {
            if matches!(heading, "@TABLE" | "@TREE" | "@COLORS" | "@NAMES") {
                let lines = [heading].into_iter().chain(body(lines).map(|(_, line)| line));
                text.extend(lines.flat_map(|line| [line, "\n"]));
            }
        }
    }

    /// The rule that its first table or tree defines, if it has one.
    pub fn compile(self, budget: &mut Budget) -> Result<Option<DecisionTree>> {
        let is_definition = |heading| matches!(heading, "@TABLE" | "@TREE");
        let Some((heading, number, lines)) =
            self.sections().find(|section| is_definition(section.0))
        else {
            return Ok(None);
        };
        let lines = body(lines).map(|(number, line)| (number, without_comment(line)));
        let lines = lines.filter(|(_, line)| !line.is_empty());
        let tree = match heading {
            "@TABLE" => {
                table::parse(lines, budget).and_then(|table| compile::compile(&table, budget))
            }
            _ => tree::parse(lines, budget),
        };
        tree.map(Some).map_err(|error: Error| error.at_line(number))
    }

    /// Lines that make no sense are skipped, since they cannot change how the rule runs.
    pub fn appearance(self) -> Appearance {
        let mut appearance = Appearance::default();
        for (heading, _, lines) in self.sections() {
            let lines = body(lines).map(|(_, line)| line);
            match heading {
                "@COLORS" => appearance.paints.extend(lines.filter_map(paint)),
                "@NAMES" => appearance.names.extend(lines.filter_map(state_name)),
                _ => {}
            }
        }
        appearance
    }
}

fn body(lines: Lines<'_>) -> impl Iterator<Item = (u64, &str)> {
    lines.take_while(|(_, line)| !line.starts_with('@'))
}

fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(code, _)| code.trim_end())
}

fn paint(line: &str) -> Option<Paint> {
    let words = table::words(without_comment(line));
    match words.map_while(|word| word.parse().ok()).take(6).collect::<Vec<u8>>()[..] {
        [r, g, b, to_r, to_g, to_b] => Some(Paint::Gradient([r, g, b], [to_r, to_g, to_b])),
        [state, r, g, b, ..] => Some(Paint::State(state, [r, g, b])),
        _ => None,
    }
}

fn state_name(line: &str) -> Option<(u8, String)> {
    let (state, name) = line.split_once(char::is_whitespace)?;
    Some((state.parse().ok()?, printable(name.trim_start())))
}
