//! Loading and saving.

use super::{Origin, Universe};
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::format::{self, Document, Format, Output, Saved};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::store::{Budget, Store, default_memory_limit};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

/// Options for reading patterns.
///
/// ```
/// let board = farlife::Loader::new().wrap(true).read(".x...\n..x..\nxxx..\n.....\n".as_bytes())?;
/// assert_eq!(board.rule().to_string(), "B3/S23:T5,4");
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    rule: Option<Rule>,
    wrap: bool,
    memory_limit: Option<usize>,
    shared_budget: Option<Budget>,
    threads: Option<usize>,
}

impl Loader {
    /// The file's own rule, and the default memory limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the file's rule. If the cells then lie off its grid, they are centred on it.
    #[must_use]
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Runs the pattern on a torus as large as its picture or its RLE header.
    #[must_use]
    pub fn wrap(self, wrap: bool) -> Self {
        Self { wrap, ..self }
    }

    /// Sets the memory ceiling in bytes, for reading and afterwards.
    #[must_use]
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), shared_budget: None, ..self }
    }

    /// Puts what it reads under the memory ceiling of `universe`, so that one limit holds for all together.
    #[must_use]
    pub fn memory_shared_with(self, universe: &Universe) -> Self {
        Self { shared_budget: Some(universe.budget().clone()), ..self }
    }

    /// Sets how many threads it may use, for reading and afterwards. The default is the number of cores.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Reads a file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Universe> {
        let path = path.as_ref();
        File::open(path)
            .map_err(Error::from)
            .and_then(|file| self.read(file))
            .map_err(|error| error.in_file(path))
    }

    /// Reads a stream to its end. The content decides the format, and gzip is undone.
    pub fn read(&self, mut input: impl Read) -> Result<Universe> {
        let own_budget = || Budget::new(self.memory_limit.unwrap_or_else(default_memory_limit));
        let mut store =
            Store::new(&self.shared_budget.clone().unwrap_or_else(own_budget), Layout::Bits)?;
        let mut settings = Settings::default();
        settings.set_threads(self.threads.unwrap_or(settings.threads()));
        store.set_threads(settings.threads());
        let Document { tree, rule, generation, notes, format, warnings } =
            format::read(&mut input, &mut store, self.rule.as_ref(), self.wrap)?;
        let origin = Arc::new(Origin { notes, warnings, format: Some(format) });
        Ok(Universe { origin, settings, ..Universe::assemble(store, tree, rule, generation) })
    }
}

impl Universe {
    /// Reads a file in any supported format. [`Loader`] has options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Reads text in any supported format, an apgcode included.
    ///
    /// ```
    /// assert_eq!(farlife::Universe::parse("bo$2bo$3o!")?.population(), 5u8.into());
    /// assert_eq!(farlife::Universe::parse("x = 1, y = 1\n?").unwrap_err().line(), Some(2));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Self> {
        Loader::new().read(text.as_bytes())
    }

    /// What was odd about the file that was read, such as its looking cut short.
    pub fn warnings(&self) -> &[String] {
        &self.origin.warnings
    }

    /// The name of the format that the pattern was read from, as `farlife info` shows it.
    pub fn source_format(&self) -> Option<&str> {
        self.origin.format
    }

    /// The name that its file gave it.
    pub fn name(&self) -> Option<&str> {
        self.origin.notes.name.as_deref()
    }

    /// The author that its file named.
    pub fn author(&self) -> Option<&str> {
        self.origin.notes.author.as_deref()
    }

    /// The comments that were read, and will be saved.
    pub fn comments(&self) -> &[String] {
        &self.origin.notes.comments
    }

    /// Replaces the comments. Each is saved as one line, without control characters.
    pub fn set_comments(&mut self, comments: Vec<String>) {
        Arc::make_mut(&mut self.origin).notes.comments = comments;
    }

    /// Saves in the format that the extension names, whole or not at all, and returns warnings of
    /// anything that the format cannot hold. A pipe or a device is simply written to.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let format = Format::from_path(&path)?;
        Output::new(path)?.replace(|out| self.write(out, format))
    }

    /// Writes to a stream, and returns warnings of anything that the format cannot hold.
    ///
    /// Until it returns, the universe's clones can be read but not changed.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// farlife::Universe::parse("xs4_33")?.write(&mut text, farlife::Format::Rle)?;
    /// assert_eq!(text, b"x = 2, y = 2, rule = B3/S23\n2o$2o!\n");
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn write(&self, mut out: impl Write, format: Format) -> Result<Vec<String>> {
        let (rule, generation, notes) = (self.rule(), self.generation(), &self.origin.notes);
        self.evolution.cells.read(
            || self.cache.lend(),
            |store, tree| Saved { store, tree, rule, generation, notes }.write(&mut out, format),
        )
    }
}
