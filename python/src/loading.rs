//! Patterns from files and from text.

use crate::arguments::{Name, Seconds};
use crate::errors::{exception_saying, warn};
use crate::pattern::Pattern;
use crate::rule_choice::RuleChoice;
use crate::{buffer, call, settings};
use farlife::{Checkpoint, Control, Error, ErrorKind, Input, Loader, Result, Rule, Universe};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The arguments that say how a pattern is read.
pub struct Reading {
    pub rule: Option<RuleChoice>,
    pub wrap: bool,
    pub all_states: bool,
}

impl Reading {
    fn loader(self) -> Loader {
        let loader = settings::loader().wrap(self.wrap).all_states(self.all_states);
        match self.rule {
            None => loader,
            Some(RuleChoice::Known(rule)) => loader.rule(rule),
            Some(RuleChoice::Text(Name(text))) => match with_marks(&text) {
                Some(rule) => loader.rule(rule),
                // It may be defined inside the pattern or beside it.
                None => loader.rule_named(text),
            },
        }
    }
}

/// The rule, if it is History or Super. Whoever names such a rule wants its marks.
fn with_marks(text: &str) -> Option<Rule> {
    let lower = text.to_ascii_lowercase();
    let name = lower.split(':').next()?.trim();
    let is_marked = name.ends_with("history") || name.ends_with("super");
    is_marked.then(|| RuleChoice::Text(Name::of(text)).find().ok())?
}

fn open(loader: &Loader, input: &Input, control: &mut Control) -> Result<Universe> {
    let mut universe = loader.open(input, control)?;
    Checkpoint::unmark(&mut universe);
    Ok(universe)
}

pub fn literal(py: Python, text: PyBackedStr, reading: Reading) -> PyResult<Pattern> {
    const SHORT_TEXT: usize = 1 << 20;
    let length = text.len();
    let read = move |control: &mut Control| {
        // An input holds two copies of its text.
        let reserve = || buffer::reserve(&RuleChoice::empty(None)?, 2 * length);
        let _held = (length > SHORT_TEXT).then(reserve).transpose()?;
        open(&reading.loader(), &Input::literal(&text)?, control)
    };
    let universe = match length {
        ..=SHORT_TEXT => call::watched(py, None, read),
        _ => call::unwatched(py, move |cancel| read(&mut call::control(cancel, None))),
    }?;
    warn(py, universe.warnings()).map(|()| Pattern(universe))
}

/// The library leaves it to its caller to say which input an error is about.
fn message(name: &Path, text: impl Display) -> String {
    format!("{}: {text}", name.to_string_lossy().replace(char::is_control, " "))
}

fn failure(name: &Path, error: &Error) -> PyErr {
    exception_saying(error, message(name, error))
}

/// Reads a pattern file in any format, gzipped or not.
///
/// `path` is any pattern argument of the command line, such as "all.zip:glider.rle" or "post.txt#2".
/// `rule`, `wrap` and `all_states` are as for `Pattern`. Anything odd about the file is a warning.
#[pyfunction]
#[pyo3(signature = (path, rule=None, *, wrap=false, all_states=false, timeout=None))]
pub fn load(
    py: Python,
    path: PathBuf,
    rule: Option<RuleChoice>,
    wrap: bool,
    all_states: bool,
    timeout: Option<Seconds>,
) -> PyResult<Pattern> {
    let universe = call::unwatched(py, move |cancel| {
        let loader = Reading { rule, wrap, all_states }.loader();
        let read = |input| open(&loader, &input, &mut call::control(cancel, timeout));
        Ok(Input::new(&path).and_then(read).map_err(|error| failure(&path, &error)))
    })??;
    warn(py, universe.warnings()).map(|()| Pattern(universe))
}

/// Reads every pattern in a folder, a zip or a file of several, as a dict by the names that `load` takes.
///
/// With `skip_bad`, one that cannot be read is a warning and not an error.
#[pyfunction]
#[pyo3(signature = (path, rule=None, *, wrap=false, all_states=false, skip_bad=false, timeout=None))]
pub fn load_all(
    py: Python<'_>,
    path: PathBuf,
    rule: Option<RuleChoice>,
    wrap: bool,
    all_states: bool,
    skip_bad: bool,
    timeout: Option<Seconds>,
) -> PyResult<Bound<'_, PyDict>> {
    let collection = call::unwatched(py, move |cancel| {
        let (loader, started) = (Reading { rule, wrap, all_states }.loader(), Instant::now());
        let control = || call::control(cancel, timeout.map(|limit| limit.after(started.elapsed())));
        let mut collection = Collection { skip_bad, patterns: Vec::new(), warnings: Vec::new() };
        Ok(collection.add_all(&path, &loader, control).map(|()| collection))
    })??;
    warn(py, &collection.warnings)?;
    let patterns = PyDict::new(py);
    for (name, universe) in collection.patterns {
        patterns.set_item(name.as_os_str(), Pattern(universe))?;
    }
    Ok(patterns)
}

struct Collection {
    skip_bad: bool,
    patterns: Vec<(PathBuf, Universe)>,
    warnings: Vec<String>,
}

impl Collection {
    fn add_all<'a>(
        &mut self,
        path: &Path,
        loader: &Loader,
        control: impl Fn() -> Control<'a>,
    ) -> PyResult<()> {
        let files = Input::new(path).and_then(|input| loader.list(&input, &control()));
        for file in files.map_err(|error| failure(path, &error))? {
            let (mut parts, mut is_first) = (loader.split(&file, &control()).peekable(), true);
            while let Some(part) = parts.next() {
                let is_alone = std::mem::take(&mut is_first) && parts.peek().is_none();
                let name = part.as_ref().ok().filter(|_| !is_alone).unwrap_or(&file).name();
                self.add(name, part.and_then(|part| open(loader, &part, &mut control())))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, name: PathBuf, read: Result<Universe>) -> PyResult<()> {
        use ErrorKind::{Cancelled, Memory, TimedOut};
        match read {
            Ok(universe) => {
                let about = |warning| message(&name, warning);
                self.warnings.extend(universe.warnings().iter().map(about));
                let no_room = |_| PyMemoryError::new_err("there are too many patterns");
                self.patterns.try_reserve(1).map_err(no_room)?;
                self.patterns.push((name, universe));
            }
            Err(error)
                if self.skip_bad && !matches!(error.kind(), Cancelled | Memory | TimedOut) =>
            {
                self.warnings.push(message(&name, &error));
            }
            Err(error) => return Err(failure(&name, &error)),
        }
        Ok(())
    }
}

/// The names that `Pattern` knows.
#[pyfunction]
pub fn builtin_patterns() -> Vec<&'static str> {
    farlife::builtin_patterns().map(|(name, _)| name).collect()
}
