//! A file that lets a search outlive its process.

use super::Search;
use super::collector::Timer;
use crate::engine::Control;
use crate::error::{Error, Result, quoted};
use crate::format::{Format, Output};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A file that holds how far the search of some soups has come, so that another process can go on from there.
///
/// It is the search's [JSON](Search::to_json), so it can be merged like any result. It is gzipped if
/// its name ends in `.gz`.
///
/// ```
/// use farlife::{Control, Search, SearchCheckpoint};
/// use std::time::Duration;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("search.json");
/// for (goal, counted_before) in [(50, 0), (80, 50)] {
///     let mut search = Search::new(Default::default(), Default::default())?;
///     let checkpoint = SearchCheckpoint::resume(&path, &mut search, "example", 0..goal)?;
///     assert_eq!(search.soups(), counted_before);
///     let every = Duration::from_secs(600);
///     let outcome = checkpoint.run(&mut search, &mut Control::new(), every, |error| eprintln!("{error}"));
///     checkpoint.save(&search)?;
///     outcome?;
/// }
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Debug)]
pub struct SearchCheckpoint {
    path: PathBuf,
    file: Output,
    prefix: String,
    numbers: Range<u64>,
    /// What the file held at first.
    resumed: Search,
}

impl SearchCheckpoint {
    /// Takes the file at `path`, until this is dropped, for the soups with this prefix and these
    /// numbers. If the file exists, its soups are added to `search`.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, if the file could not be written, while another checkpoint of any
    /// process has it, if it is damaged, and if it has another rule or symmetry, or other soups than those.
    pub fn resume(
        path: impl AsRef<Path>,
        search: &mut Search,
        prefix: &str,
        numbers: Range<u64>,
    ) -> Result<Self> {
        let path = path.as_ref();
        if Format::from_path(path).is_ok() || Output::new(path)?.is_device() {
            let why =
                "the checkpoint of a search is a JSON file; give it a name that ends in .json";
            return Err(Error::invalid(why).in_file(path));
        }
        let file = Output::exclusive(path)?;
        let read = || match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Search::new(search.rule.clone(), search.symmetry)
            }
            saved => Search::read(saved?),
        };
        let resumed = read().map_err(|error| error.in_file(path))?;
        let checkpoint = Self { path: path.into(), file, prefix: prefix.into(), numbers, resumed };
        checkpoint.check_soups(&checkpoint.resumed)?;
        search.merge(&checkpoint.resumed).map_err(|error| error.in_file(path))?;
        Ok(checkpoint)
    }

    /// [Runs](Search::run) the rest of its soups, and saves `search` at intervals of `every`.
    ///
    /// A save that fails goes to `on_failure`, and is tried again at the next. The caller makes the
    /// last [`save`](Self::save), however this ends.
    ///
    /// # Errors
    ///
    /// As for [`Search::run`].
    pub fn run(
        &self,
        search: &mut Search,
        control: &mut Control,
        every: Duration,
        mut on_failure: impl FnMut(Error),
    ) -> Result<()> {
        let mut saved = search.soups();
        let mut save = |search: &Search| {
            if search.soups() > saved {
                self.save(search).map_or_else(&mut on_failure, |()| saved = search.soups());
            }
        };
        search.run_with_timer(
            &self.prefix,
            self.numbers.clone(),
            control,
            Timer { every, ring: &mut save },
        )
    }

    /// Replaces the file. After a failure or a crash at any moment, it is the old one or the new one.
    ///
    /// # Errors
    ///
    /// Fails if it cannot be written, and for a search that would lose what the file was resumed
    /// with, or that could not be resumed from it.
    pub fn save(&self, search: &Search) -> Result<()> {
        self.resumed.check_alike(search).map_err(|error| {
            error.prefixed("another search cannot be saved here: ").in_file(&self.path)
        })?;
        self.check_soups(search)?;
        if self
            .resumed
            .ids
            .ranges()
            .any(|(prefix, numbers)| !search.ids.gaps(prefix, numbers).is_empty())
        {
            return Err(Error::invalid("it has soups that this search lacks").in_file(&self.path));
        }
        self.file.replace(|out| Ok(writeln!(out, "{}", search.to_json())?))
    }

    fn check_soups(&self, search: &Search) -> Result<()> {
        let is_foreign = |(prefix, numbers): &(&str, Range<u64>)| {
            *prefix != self.prefix
                || numbers.start < self.numbers.start
                || numbers.end > self.numbers.end
        };
        let Some((prefix, Range { start, end })) = search.ranges().into_iter().find(is_foreign)
        else {
            return Ok(());
        };
        let [first, last] = [start, end - 1].map(|number| quoted(format!("{prefix}{number}")));
        let why =
            format!("it has the soups {first} to {last}, which are not all among those asked for");
        Err(Error::invalid(why).in_file(&self.path))
    }
}
