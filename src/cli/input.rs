//! From a `PATTERN` argument to a universe.

use super::args::Reading;
use super::console;
use super::failure::{Failure, Outcome};
use farlife::{Loader, Universe, builtin_patterns};
use std::fs::File;
use std::io::{self, ErrorKind::NotFound};
use std::path::Path;

pub const PATTERN_HELP: &str = "A file, - for standard input, a built-in name, or an apgcode";

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of a pattern in messages.
pub fn label(pattern: &Path) -> String {
    if is_standard_stream(pattern) {
        "standard input".into()
    } else {
        pattern.to_string_lossy().into()
    }
}

impl Reading {
    /// Reads a pattern and prints its warnings.
    pub fn open(&self, pattern: &Path) -> Outcome<Universe> {
        let universe =
            self.open_quietly(pattern).map_err(|failure| failure.about(&label(pattern)))?;
        console::warn(&label(pattern), universe.warnings());
        Ok(universe)
    }

    /// A loader with the memory limit alone, for files that this program wrote.
    pub fn plain_loader(&self) -> Loader {
        self.memory.map_or_else(Loader::new, |bytes| Loader::new().memory_limit(bytes))
    }

    fn open_quietly(&self, pattern: &Path) -> Outcome<Universe> {
        let loader =
            self.rule.iter().cloned().fold(self.plain_loader().wrap(self.wrap), Loader::rule);
        if is_standard_stream(pattern) {
            return Ok(loader.read(io::stdin().lock())?);
        }
        let name = pattern.to_string_lossy();
        let builtin = builtin_patterns()
            .find(|(known, _)| name.eq_ignore_ascii_case(known))
            .map(|(_, text)| text);
        let is_apgcode = ["xs", "xp", "xq"].iter().any(|start| name.starts_with(start))
            && name.contains('_')
            && !name.contains(['.', '/']);
        let stand_in = builtin
            .or(is_apgcode.then_some(&name))
            .filter(|_| !pattern.exists() || pattern.is_dir());
        match stand_in {
            Some(text) => Ok(loader.read(text.as_bytes())?),
            None => match File::open(pattern) {
                Err(error) if error.kind() == NotFound => Err(Failure::new(
                    "no such file or built-in pattern; `farlife patterns` lists those",
                )),
                file => Ok(loader.read(file?)?),
            },
        }
    }
}
