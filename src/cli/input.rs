//! From a `PATTERN` argument to a universe.

use super::args::{Printing, Reading};
use super::failure::{Failure, Outcome};
use super::paths::{is_standard_input, label};
use super::progress::ProgressLine;
use super::stop::{self, Deadline, Stoppable};
use super::{console, outputs};
use farlife::{Input, Loader, Universe};
use std::fs::File;
use std::path::{Path, PathBuf};

pub const PATTERN_HELP: &str = "A file, - for standard input, ZIP:MEMBER, a built-in name, an \
    apgcode or RLE, with any moves after it: @+N, @X,Y, @flip_x, @home";

/// Fails if more than one of `patterns` is standard input.
pub fn read_standard_input_once<'a>(
    patterns: impl IntoIterator<Item = &'a PathBuf>,
) -> Outcome<()> {
    if patterns.into_iter().filter(|pattern| is_standard_input(pattern)).count() > 1 {
        return Err(Failure::new("standard input (-) can be read only once"));
    }
    Ok(())
}

/// Reads a pattern from `file`, until a signal or `deadline`.
pub fn load(loader: &Loader, file: File, deadline: Deadline) -> Outcome<Universe> {
    let mut input = Stoppable::new(file, deadline);
    let universe = loader.read(&mut input);
    input.finish()?;
    Ok(universe?)
}

impl Reading {
    /// Reads a pattern, until a signal or `deadline`, and prints its warnings.
    pub fn open(&self, pattern: &Path, deadline: Deadline) -> Outcome<Universe> {
        self.open_with(self.plain_loader(), pattern, deadline)
    }

    /// [`Self::open`], under one memory limit with `other`.
    pub fn open_beside(
        &self,
        other: &Universe,
        pattern: &Path,
        deadline: Deadline,
    ) -> Outcome<Universe> {
        self.open_with(Loader::new().memory_shared_with(other), pattern, deadline)
    }

    /// [`Self::open`], for a pattern that has been found already.
    pub fn open_input(&self, input: &Input, deadline: Deadline) -> Outcome<Universe> {
        self.read(self.plain_loader(), input, deadline)
    }

    fn open_with(&self, loader: Loader, pattern: &Path, deadline: Deadline) -> Outcome<Universe> {
        let input = Input::new(pattern).map_err(|error| Failure::reading(error, pattern))?;
        self.read(loader, &input, deadline)
    }

    /// A loader with the memory limit alone, for files that this program wrote.
    pub fn plain_loader(&self) -> Loader {
        self.memory.map_or_else(Loader::new, |bytes| Loader::new().memory_limit(bytes))
    }

    fn read(&self, loader: Loader, input: &Input, deadline: Deadline) -> Outcome<Universe> {
        let pattern = input.name();
        outputs::spare(input)?;
        let mut loader = self.rules.apply(loader).wrap(self.wrap);
        if let Some(threads) = self.threads {
            loader = loader.threads(threads);
        }
        if let Some(text) = &self.rule {
            loader = loader.rule_named(text);
        }
        let line = ProgressLine::new(Printing { quiet: self.quiet.0, ..Printing::default() });
        // Moves stop by themselves, as a run does, and get no more time than a run.
        let _hold = (input.has_moves() && !input.is_stream()).then(stop::hold);
        let deadline = if input.has_moves() { deadline } else { deadline.with_overtime() };
        let universe = loader.open(input, &mut line.control(None, deadline.time_left()));
        line.erase();
        let universe = universe.map_err(|error| Failure::reading(error, &pattern))?;
        console::warn(&label(&pattern), universe.warnings());
        Ok(universe)
    }
}
