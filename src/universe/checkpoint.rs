//! Checkpoints: macrocell files with one comment that says whose they are and that they are whole.
//!
//! The comment is `farlife checkpoint 1 from DIGEST@GENERATION at DIGEST@GENERATION`. Under a rule
//! from a file it has version 2, and ends in `rule FINGERPRINT`.

use super::{Loader, Universe};
use crate::engine::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{CHECKPOINT_MARK as MARK, Format, Output};
use crate::rule::Rule;
use num_bigint::BigUint;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// With less time between saves, a step might never end.
const LEAST_GAP: Duration = Duration::from_millis(10);

/// A file that holds how far a run has come, so that another process can go on from there.
///
/// It is a macrocell file, which Golly opens, and is gzipped if its name ends in `.gz`. It records
/// the pattern that the run started from, and is refused to any other run. It always opens with all
/// its states.
///
/// ```
/// use farlife::{Checkpoint, Universe};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("acorn.mc");
/// for expected in [1000u32, 2000] {
///     let mut checkpoint = Checkpoint::new(&path)?;
///     let mut universe = checkpoint.resume(Universe::builtin("acorn")?)?;
///     universe.advance(1000)?;
///     checkpoint.save(&universe)?;
///     assert_eq!(*universe.generation(), expected.into());
/// }
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint {
    path: PathBuf,
    file: Output,
    /// The stamp of the pattern that the run started from, once it has been resumed.
    origin: Option<String>,
}

/// The cells and generation of a universe, in short.
fn stamp(universe: &Universe) -> String {
    format!("{:016x}@{}", universe.digest(), universe.generation())
}

fn fingerprint(rule: &Rule) -> Option<String> {
    rule.fingerprint().map(|hash| format!("{hash:016x}"))
}

/// What the comment says, after the words that mark it.
struct Mark<'a> {
    from: &'a str,
    at: &'a str,
    fingerprint: Option<&'a str>,
}

impl<'a> Mark<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        match text.split(' ').collect::<Vec<_>>()[..] {
            ["1", "from", from, "at", at] => Some(Self { from, at, fingerprint: None }),
            ["2", "from", from, "at", at, "rule", hash] => {
                Some(Self { from, at, fingerprint: Some(hash) })
            }
            _ => None,
        }
    }
}

impl Checkpoint {
    /// Takes the file at `path`, which need not exist, until this and its clones are dropped. It
    /// changes nothing.
    ///
    /// Fails if the file could not be written, if its extension names another format, or while
    /// another `Checkpoint` of any process has it.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if Format::from_path(path).is_ok_and(|format| format != Format::Macrocell)
            || Output::new(path)?.is_device()
        {
            let why = "a checkpoint is a macrocell file; give it a name that ends in .mc or .mc.gz";
            return Err(Error::invalid(why).in_file(path));
        }
        Ok(Self { path: path.into(), file: Output::exclusive(path)?, origin: None })
    }

    /// The last saved state of the run from `start`, or `start` itself if there is no file yet.
    ///
    /// The result has the engine, the threads and the memory limit of `start`. Fails for a file that
    /// is damaged, or of another pattern or rule, and if the rule's file has changed what it does.
    pub fn resume(&mut self, start: Universe) -> Result<Universe> {
        self.resume_through(start, |file| file)
    }

    /// [`resume`](Self::resume), through a reader that `wrap` makes of the file, such as one that
    /// shows progress or can be stopped.
    pub fn resume_through<R: Read>(
        &mut self,
        start: Universe,
        wrap: impl FnOnce(File) -> R,
    ) -> Result<Universe> {
        self.origin = None;
        let origin = stamp(&start);
        let resumed = self.read(start, &origin, wrap)?;
        self.origin = Some(origin);
        Ok(resumed)
    }

    fn read<R: Read>(
        &self,
        start: Universe,
        origin: &str,
        wrap: impl FnOnce(File) -> R,
    ) -> Result<Universe> {
        let unreadable = |error: Error| match error.kind() {
            ErrorKind::Memory => error.in_file(&self.path),
            _ => error.prefixed("the checkpoint cannot be read: ").in_file(&self.path),
        };
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(start),
            file => file.map_err(|error| unreadable(error.into()))?,
        };
        let (rule, settings) = (start.rule().clone(), start.settings);
        let loader = Loader::new().memory_shared_with(&start).expecting(rule.clone());
        // The saved state may need all of the memory.
        drop(start);
        let mut saved = Universe { settings, ..loader.read(wrap(file)).map_err(unreadable)? };

        let mark = saved.comments().iter().rev().find_map(|comment| comment.strip_prefix(MARK));
        let now = stamp(&saved);
        let why = match mark.map(Mark::parse) {
            None => "it is not a checkpoint, or has lost the comment that marks one".into(),
            Some(None) => String::from("it is damaged, or was written by a later release"),
            Some(Some(mark)) if mark.at != now => {
                "it is damaged: its cells are not those that were saved".into()
            }
            // A run may also start from a copy of its checkpoint.
            Some(Some(mark)) if mark.from != origin && now != origin => {
                "it belongs to another pattern".into()
            }
            Some(_) if *saved.rule() != rule => {
                format!("it has the rule {}, not {rule}", saved.rule())
            }
            Some(Some(mark)) if mark.fingerprint != fingerprint(&rule).as_deref() => {
                format!("the rule file of {rule} has changed since it was saved")
            }
            Some(_) => {
                Self::unmark(&mut saved);
                return Ok(saved);
            }
        };
        Err(Error::invalid(why).in_file(&self.path))
    }

    /// Advances `universe` to the generation `target`, and saves it at intervals of `every`.
    ///
    /// A save that fails goes to `on_failure`, and is tried again at the next. The caller makes the
    /// last [`save`](Self::save), however this ends.
    ///
    /// # Errors
    ///
    /// As for [`Universe::advance_with`], and if it is past `target` already.
    pub fn run(
        &self,
        universe: &mut Universe,
        target: &BigUint,
        control: &mut Control,
        every: Duration,
        mut on_failure: impl FnMut(Error),
    ) -> Result<()> {
        if universe.generation() > target {
            let why = format!("it is at generation {}, past {target}", universe.generation());
            return Err(Error::invalid(why).in_file(&self.path));
        }
        let (started, mut gap) = (Instant::now(), every.max(LEAST_GAP));
        while universe.generation() < target {
            let before = universe.generation().clone();
            let (is_paused, outcome) = control.after(started.elapsed(), |control| {
                (control.at_most(gap), universe.advance_with(target - &before, control))
            });
            match outcome {
                Err(error) if is_paused && error.kind() == ErrorKind::TimedOut => {}
                outcome => return outcome,
            }
            if *universe.generation() == before {
                // The pause came before one generation was done.
                gap = gap.saturating_mul(2);
            } else {
                self.save(universe).unwrap_or_else(&mut on_failure);
            }
        }
        Ok(())
    }

    /// Replaces the file. After a failure or a crash at any moment, it is the old one or the new one.
    ///
    /// Fails unless [`resume`](Self::resume) has succeeded, so that no other run's file is lost.
    pub fn save(&self, universe: &Universe) -> Result<()> {
        let Some(origin) = &self.origin else {
            return Err(Error::invalid("a checkpoint must be resumed before it is saved")
                .in_file(&self.path));
        };
        let span = format!("from {origin} at {}", stamp(universe));
        let mark = match fingerprint(universe.rule()) {
            None => format!("{MARK}1 {span}"),
            Some(hash) => format!("{MARK}2 {span} rule {hash}"),
        };
        let mut marked = universe.clone();
        marked.set_comments([mark].into_iter().chain(own_comments(universe)).collect());
        self.file.replace(|out| marked.write(out, Format::Macrocell)).map(drop)
    }

    /// Removes the comment that marks a checkpoint, from one that was loaded as a plain pattern.
    pub fn unmark(universe: &mut Universe) {
        universe.set_comments(own_comments(universe).collect());
    }
}

fn own_comments(universe: &Universe) -> impl Iterator<Item = String> {
    universe.comments().iter().filter(|comment| !comment.starts_with(MARK)).cloned()
}
