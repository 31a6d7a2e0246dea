//! From a `PATTERN` argument to a universe.

use super::args::Reading;
use super::console;
use super::failure::{Failure, Outcome};
use super::paths::is_standard_stream;
use super::stop::{Deadline, Stoppable, stream};
use farlife::{Loader, Universe, builtin_patterns, is_apgcode};
use std::fs::File;
use std::io::ErrorKind::NotFound;
use std::path::Path;

pub const PATTERN_HELP: &str = "A file, - for standard input, a built-in name, or an apgcode";

/// The name of a pattern in messages.
pub fn label(pattern: &Path) -> String {
    if is_standard_stream(pattern) {
        "standard input".into()
    } else {
        pattern.to_string_lossy().into()
    }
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

    fn open_with(&self, loader: Loader, pattern: &Path, deadline: Deadline) -> Outcome<Universe> {
        let name = label(pattern);
        let universe =
            self.open_quietly(loader, pattern, deadline).map_err(|failure| failure.about(&name))?;
        let mut warnings = universe.warnings().to_vec();
        let of_rule = self.rule.iter().flat_map(|choice| &choice.warnings);
        warnings.extend(of_rule.filter(|text| !universe.warnings().contains(text)).cloned());
        console::warn(&name, &warnings);
        Ok(universe)
    }

    /// A loader with the memory limit alone, for files that this program wrote.
    pub fn plain_loader(&self) -> Loader {
        self.memory.map_or_else(Loader::new, |bytes| Loader::new().memory_limit(bytes))
    }

    fn open_quietly(
        &self,
        loader: Loader,
        pattern: &Path,
        deadline: Deadline,
    ) -> Outcome<Universe> {
        let mut loader = loader.wrap(self.wrap);
        if let Some(threads) = self.threads {
            loader = loader.threads(threads);
        }
        if let Some(choice) = &self.rule {
            loader = loader.rule(choice.rule.clone());
        }
        if is_standard_stream(pattern) {
            return load(&loader, stream::standard_input()?, deadline);
        }
        let name = pattern.to_string_lossy();
        let builtin = builtin_patterns()
            .find(|(known, _)| name.eq_ignore_ascii_case(known))
            .map(|(_, text)| text);
        let is_code = is_apgcode(&name) && !name.contains(['.', '/']);
        let stand_in =
            builtin.or(is_code.then_some(&name)).filter(|_| !pattern.exists() || pattern.is_dir());
        match stand_in {
            Some(text) => Ok(loader.read(text.as_bytes())?),
            None => match stream::open(pattern) {
                Err(error) if error.kind() == NotFound => Err(Failure::new(
                    "no such file or built-in pattern; `farlife patterns` lists those",
                )),
                file => load(&loader, file?, deadline),
            },
        }
    }
}
