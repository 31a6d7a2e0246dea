//! Loading and saving.

use super::{Origin, Universe, Workspace};
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::format::{self, Document, Format, Named, Options, Output, Saved};
use crate::layout::Layout;
use crate::rule::{Rule, Search};
use crate::store::{Budget, Store, default_memory_limit};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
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
    pub(crate) options: Options,
    memory_limit: Option<usize>,
    shared_budget: Option<Budget>,
    threads: Option<usize>,
    workspace: Option<Workspace>,
}

impl Loader {
    /// The file's own rule, and the default memory limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the file's rule. If the cells then lie off its grid, they are centred on it.
    #[must_use]
    pub fn rule(mut self, rule: Rule) -> Self {
        self.options.replacement = Some(Named::Rule(rule));
        self
    }

    /// [`rule`](Self::rule), for a rule that is read with each pattern, as if its file had named it.
    /// So it may be defined inside the pattern or beside it.
    #[must_use]
    pub fn rule_named(mut self, text: impl Into<String>) -> Self {
        self.options.replacement = Some(Named::Text(text.into()));
        self
    }

    /// Adds a folder of `.rule`, `.table` and `.tree` files.
    ///
    /// A named rule is looked for inside the pattern, in these folders in turn, in the pattern's own
    /// folder, in `FARLIFE_RULES`, among the built-in rules, and in Golly's usual folders.
    #[must_use]
    pub fn rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.search.folders.push(folder.into());
        self
    }

    /// Keeps the marks and trails of a History or Super pattern, and runs that rule.
    ///
    /// Otherwise only its live cells are read, unless it has state 6, which changes what they do.
    ///
    /// ```
    /// let text = "x = 3, y = 1, rule = LifeHistory\nABC!".as_bytes();
    /// assert_eq!(farlife::Loader::new().read(text)?.state(2, 0), 1);
    /// assert_eq!(farlife::Loader::new().all_states(true).read(text)?.state(2, 0), 3);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    #[must_use]
    pub fn all_states(mut self, all_states: bool) -> Self {
        self.options.all_states = all_states;
        self
    }

    /// Reads a rule with this loader's [folders](Self::rule_folder) and its choice of
    /// [`all_states`](Self::all_states).
    ///
    /// ```
    /// let loader = farlife::Loader::new().all_states(true);
    /// assert_eq!(loader.parse_rule("LifeHistory")?.states(), 7);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn parse_rule(&self, text: &str) -> Result<Rule> {
        let rule = Rule::find(text, &self.search())?;
        Ok(rule.without_marks().filter(|_| !self.options.all_states).unwrap_or(rule))
    }

    fn search(&self) -> Search {
        let memory_limit = self.shared_budget.as_ref().map(Budget::limit).or(self.memory_limit);
        Search { memory_limit, ..self.options.search.clone() }
    }

    /// The shared budget, or else a new one.
    pub(crate) fn budget(&self) -> Budget {
        let own_budget = || Budget::new(self.memory_limit.unwrap_or_else(default_memory_limit));
        self.shared_budget.clone().unwrap_or_else(own_budget)
    }

    /// Takes `rule` without looking it up, if the file names it.
    pub(super) fn expecting(mut self, rule: Rule) -> Self {
        self.options.expected = Some(rule);
        self
    }

    /// Runs the pattern on a torus as large as its picture or its RLE header.
    #[must_use]
    pub fn wrap(mut self, wrap: bool) -> Self {
        self.options.wrap = wrap;
        self
    }

    /// Sets the memory ceiling in bytes, for reading and afterwards.
    #[must_use]
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), shared_budget: None, workspace: None, ..self }
    }

    /// Puts what it reads under the memory ceiling of `universe`, so that one limit holds for all together.
    #[must_use]
    pub fn memory_shared_with(self, universe: &Universe) -> Self {
        Self { shared_budget: Some(universe.budget().clone()), workspace: None, ..self }
    }

    /// Puts what it reads in `workspace`, and reads under its memory ceiling.
    #[must_use]
    pub fn workspace(self, workspace: &Workspace) -> Self {
        let shared_budget = Some(workspace.budget().clone());
        Self { shared_budget, workspace: Some(workspace.clone()), ..self }
    }

    /// Sets how many threads it may use, for reading and afterwards. The default is the number of cores.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Reads a file, whose folder is searched for its rule too.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Universe> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(path);
        File::open(path)
            .map_err(Error::from)
            .and_then(|file| self.clone().rule_folder(folder).read(file))
            .map_err(|error| error.in_file(path))
    }

    /// Reads a stream to its end. The content decides the format, and gzip is undone.
    pub fn read(&self, mut input: impl Read) -> Result<Universe> {
        let mut store = Store::new(&self.budget(), Layout::Bits)?;
        let mut settings = Settings::default();
        settings.set_threads(self.threads.unwrap_or(settings.threads()));
        store.set_threads(settings.threads());
        let options = Options { search: self.search(), ..self.options.clone() };
        let Document { tree, rule, generation, notes, format, warnings } =
            format::read(&mut input, &mut store, &options)?;
        let origin = Arc::new(Origin { notes, warnings, format: Some(format) });
        let universe =
            Universe { origin, settings, ..Universe::assemble(store, tree, rule, generation) };
        match &self.workspace {
            Some(workspace) => workspace.adopt(&universe),
            None => Ok(universe),
        }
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

    /// Replaces or removes the name, which is saved as a comment is.
    pub fn set_name(&mut self, name: Option<String>) {
        Arc::make_mut(&mut self.origin).notes.name = name;
    }

    /// Replaces or removes the author, likewise.
    pub fn set_author(&mut self, author: Option<String>) {
        Arc::make_mut(&mut self.origin).notes.author = author;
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
    pub fn write(&self, out: impl Write, format: Format) -> Result<Vec<String>> {
        self.write_under(self.rule(), out, format)
    }

    /// Writes macrocell that holds the rule's files too, so that it means the same on any machine.
    ///
    /// A loader with [`all_states`](Loader::all_states) reads it back as an equal universe.
    ///
    /// # Errors
    ///
    /// If the stream fails.
    pub fn write_self_contained(&self, out: impl Write) -> Result<()> {
        self.write_under(&self.rule().embedded(), out, Format::Macrocell).map(drop)
    }

    fn write_under(&self, rule: &Rule, mut out: impl Write, format: Format) -> Result<Vec<String>> {
        let (generation, notes) = (self.generation(), &self.origin.notes);
        self.evolution.cells.read(
            || self.cache.lend(),
            |store, tree| Saved { store, tree, rule, generation, notes }.write(&mut out, format),
        )
    }
}
