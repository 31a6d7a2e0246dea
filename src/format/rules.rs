//! Decides which rule a pattern runs under, and so what its states mean.

use super::builder::{Builder, HigherStates, lacks};
use super::options::{Named, Options};
use crate::error::{Error, ErrorKind, Result};
use crate::rule::{Family, Grid, Rule, Search};

/// The one state of History and Super that changes what the live cells do.
const BOUNDARY: u8 = 6;

pub(super) struct Rules<'a> {
    options: &'a Options,
    /// The file's rule, unless it has none, or one that is replaced and of no use.
    own: Option<Named>,
    own_line: u64,
    replacement: Option<Named>,
    /// Whether the rule that is to run keeps its marks in any case.
    pub keeps_marks: bool,
    /// Whether an MCell board may yet give the rule a grid that it needs.
    pub awaits_board: bool,
    pub board: Option<Grid>,
}

/// A rule that needs a finite grid is let through if wrapping is about to give it one.
fn find(text: &str, search: &Search, wrap: bool) -> Result<Rule> {
    Rule::find(text, search).or_else(|error| match error.kind() {
        ErrorKind::Unsupported if wrap => {
            let on_torus = Rule::find(&format!("{text}:T1,1"), search);
            on_torus.map(|rule| rule.on_grid(None)).or(Err(error))
        }
        _ => Err(error),
    })
}

impl Named {
    fn new(text: &str, options: &Options) -> Result<Self> {
        if Rule::is_file_name(text) {
            return Ok(Self::Text(text.into()));
        }
        find(text, &options.search, options.wrap).map(Self::Rule)
    }

    fn rule(&self) -> Option<&Rule> {
        match self {
            Self::Rule(rule) => Some(rule),
            Self::Text(_) => None,
        }
    }

    fn grid(&self) -> Option<Grid> {
        match self {
            Self::Rule(rule) => rule.grid().copied(),
            Self::Text(text) => Grid::parse(&text.split_once(':')?.1.replace(' ', "")).ok()?,
        }
    }
}

fn has_marks(rule: &Rule) -> bool {
    rule.without_marks().is_some()
}

impl<'a> Rules<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let replacement = match &options.replacement {
            Some(Named::Text(text)) => Some(Named::new(text, options)?),
            other => other.clone(),
        };
        if options.wrap && replacement.as_ref().and_then(Named::grid).is_some() {
            let why = "the rule names a grid and wrapping makes another; choose one";
            return Err(Error::invalid(why));
        }
        let keeps_marks = options.all_states || matches!(options.replacement, Some(Named::Rule(_)));
        Ok(Self {
            options,
            own: None,
            own_line: 0,
            replacement,
            keeps_marks,
            awaits_board: false,
            board: None,
        })
    }

    pub fn is_replaced(&self) -> bool {
        self.replacement.is_some()
    }

    /// The replacement, if it is known to run with two states.
    fn two_state_replacement(&self) -> Option<Rule> {
        let rule = self.replacement.as_ref()?.rule()?;
        let live = rule.without_marks().filter(|_| !self.keeps_marks);
        live.or_else(|| (rule.states() == 2).then(|| rule.clone()))
    }

    /// The rule that is to run, with its marks, if one was named and has been looked up.
    pub fn named(&self) -> Option<&Rule> {
        self.replacement.as_ref().or(self.own.as_ref())?.rule()
    }

    fn own_rule(&self) -> Option<&Rule> {
        self.own.as_ref()?.rule()
    }

    pub fn set_own(&mut self, text: &str, line: u64) -> Result<()> {
        let expected = self.options.expected.clone().filter(|rule| rule.to_string() == text);
        let named =
            expected.map_or_else(|| Named::new(text, self.options), |rule| Ok(Named::Rule(rule)));
        let is_plain = |rule: &Rule| matches!(rule.family(), Family::TwoState(_));
        self.own_line = line;
        self.own = match named {
            // Under a plain rule, the grid of another family does not move the cells.
            Ok(own) if self.two_state_replacement().as_ref().is_some_and(is_plain) => Some(own)
                .filter(|own| own.rule().is_some_and(|own| is_plain(own) || has_marks(own))),
            Ok(own) => Some(own),
            Err(_) if self.is_replaced() => None,
            Err(_) if self.awaits_board => Some(Named::Text(text.into())),
            Err(error) => return Err(error),
        };
        Ok(())
    }

    /// The file's rule, if `text` names another.
    pub fn differing_own(&self, text: &str) -> Option<String> {
        let live = |rule: &Rule| rule.without_marks().unwrap_or_else(|| rule.clone());
        match (self.own.as_ref()?, Named::new(text, self.options)) {
            (Named::Rule(own), Ok(Named::Rule(other))) if live(own) == live(&other) => None,
            (Named::Rule(own), _) => Some(own.to_string()),
            (Named::Text(own), _) => Some(own.clone()).filter(|own| own != text),
        }
    }

    /// The grid that the file gives, even if its rule is replaced.
    pub fn own_grid(&self) -> Option<Grid> {
        self.board.or_else(|| self.own.as_ref()?.grid())
    }

    /// Whether a rule file in the pattern may be that of the rule that is to run.
    pub fn may_be_embedded(&self) -> bool {
        self.is_pending() || self.named().is_some_and(|rule| rule.embedded_text().is_some())
    }

    /// Whether the rule that is to run has yet to be looked up.
    pub fn is_pending(&self) -> bool {
        matches!(self.replacement.as_ref().or(self.own.as_ref()), Some(Named::Text(_)))
    }

    /// Looks up the rule that is to run, given the rule files that the pattern has shown so far.
    pub fn look_up(&mut self, embedded: Option<(String, u64)>) -> Result<()> {
        let search = Search { embedded, ..self.options.search.clone() };
        let find = |text: &str| find(text, &search, self.options.wrap);
        match (&mut self.replacement, &mut self.own) {
            (Some(Named::Text(text)), _) => {
                let rule = find(text).map_err(|error| error.met_at_line(None));
                self.replacement = Some(Named::Rule(rule?));
            }
            (None, Some(Named::Text(text))) => {
                if let Some(board) = self.board {
                    *text = format!("{}:{board}", text.split(':').next().unwrap_or_default());
                }
                let rule = find(text).map_err(|error| error.met_at_line(Some(self.own_line)));
                self.own = Some(Named::Rule(rule?));
            }
            _ => {}
        }
        Ok(())
    }

    /// What the states in the file mean. With `may_be_ages`, any is live under a two-state rule.
    pub fn higher_states(&self, may_be_ages: bool) -> HigherStates {
        let own = self.own_rule();
        let rule = match (self.two_state_replacement(), &self.replacement) {
            _ if may_be_ages && own.is_some_and(|own| own.states() == 2) => {
                return HigherStates::Ages;
            }
            _ if self.is_pending() => return HigherStates::Unchecked,
            (Some(plain), _) => own.filter(|own| has_marks(own)).cloned().unwrap_or(plain),
            (None, Some(Named::Rule(rule))) => rule.clone(),
            (None, _) => own.cloned().unwrap_or_default(),
        };
        match rule.states() {
            2 if may_be_ages => HigherStates::Ages,
            // Marks cannot run on a base with B0, but a file may have them, and they are dropped.
            2 if has_marks(&rule) => HigherStates::Unchecked,
            _ => HigherStates::Of(rule),
        }
    }

    /// The rule to run, and what to say of its marks. It must have been looked up.
    ///
    /// Fails if a cell has a state that it lacks, unless that is a mark.
    pub fn choose(&self, cells: &Builder) -> Result<(Rule, Vec<String>)> {
        let own = self.own_rule().cloned().unwrap_or_default();
        let named = self.named().unwrap_or(&own);
        let (mut rule, mut warnings) = (named.clone(), Vec::new());
        let left_out = |live: &Rule| {
            format!(
                "the cells with odd states were read as live cells of {live}; marks and trails were left out"
            )
        };
        if let Some(live) = named.without_marks().filter(|_| !self.keeps_marks) {
            if cells.has_met(BOUNDARY) {
                warnings.push(format!(
                    "state {BOUNDARY} kills its neighbours, so all states were kept, and this runs as {named}"
                ));
            } else {
                warnings.push(left_out(&live) + ", which `--all-states` keeps");
                rule = live;
            }
        }
        let drops_marks = rule.states() == 2 && has_marks(&own);
        if let Some(live) = own.without_marks().filter(|_| drops_marks && warnings.is_empty()) {
            warnings.push(left_out(&live));
        }
        cells.check_states(|state| match state {
            BOUNDARY if drops_marks => Some(Error::unsupported(
                "state 6 of a History or Super rule kills its neighbours, so this is not a two-state pattern",
            )),
            _ if drops_marks || usize::from(state) < rule.states() => None,
            _ => Some(lacks(&rule, state.into())),
        })?;
        Ok((rule, warnings))
    }

    /// Whether `rule` is the file's own, with or without its marks.
    pub fn is_own(&self, rule: &Rule) -> bool {
        let own = self.own_rule().cloned().unwrap_or_default();
        !self.is_replaced() || own == *rule || own.without_marks().as_ref() == Some(rule)
    }
}
