//! The argument `rule`.

use crate::arguments::Name;
use crate::pattern::Pattern;
use crate::settings::{WORKSPACE, loader};
use farlife::{Result, Rule, Universe};
use pyo3::prelude::*;

/// A rule's text, or a pattern that has it.
#[derive(Clone)]
pub enum RuleChoice {
    Text(Name),
    Known(Rule),
}

impl RuleChoice {
    /// A History or Super rule that is named keeps its marks.
    pub fn find(self) -> Result<Rule> {
        match self {
            Self::Text(Name(text)) => loader().all_states(true).parse_rule(&text),
            Self::Known(rule) => Ok(rule),
        }
    }

    /// The rule that was chosen, or else Life.
    pub fn or_life(choice: Option<Self>) -> Result<Rule> {
        choice.map_or_else(|| Ok(Rule::default()), Self::find)
    }

    pub fn empty(choice: Option<Self>) -> Result<Universe> {
        WORKSPACE.empty(&Self::or_life(choice)?)
    }
}

impl FromPyObject<'_, '_> for RuleChoice {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        match value.cast::<Pattern>() {
            Ok(pattern) => Ok(Self::Known(pattern.get().0.rule().clone())),
            Err(_) => value.extract().map(Self::Text),
        }
    }
}
