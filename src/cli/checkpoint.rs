//! Checkpoints: macrocell files with one comment that says whose they are and that they are whole.
//!
//! The comment is `farlife checkpoint 1 from DIGEST@GENERATION at DIGEST@GENERATION`.

use super::failure::{Failure, Outcome};
use super::input::load;
use super::paths::{is_standard_error, is_standard_output, is_stream};
use super::stop::Deadline;
use farlife::{BigUint, Format, Loader, Output, Universe};
use std::{fs::File, path::Path};

const MARK: &str = "farlife checkpoint ";
const VERSION: &str = "1";

pub struct Checkpoint<'a> {
    path: &'a Path,
    file: Output,
}

/// The cells and generation of a universe, in short.
#[derive(PartialEq)]
pub struct Stamp(String);

impl Stamp {
    pub fn of(universe: &Universe) -> Self {
        Self(format!("{:016x}@{}", universe.digest(), universe.generation()))
    }
}

/// Removes the comment that makes a file a checkpoint, and returns what follows its mark.
pub fn take_mark(universe: &mut Universe) -> Option<String> {
    let (marks, others): (Vec<_>, _) =
        universe.comments().iter().cloned().partition(|comment| comment.starts_with(MARK));
    universe.set_comments(others);
    marks.last().map(|mark| mark[MARK.len()..].into())
}

impl<'a> Checkpoint<'a> {
    /// Fails now if it could not be written later, or if another run is using it.
    pub fn new(path: &'a Path) -> Outcome<Self> {
        if is_stream(path)
            || Format::from_path(path).is_ok_and(|format| format != Format::Macrocell)
        {
            return Err(Failure::new(
                "a checkpoint is a macrocell file; give it a name that ends in .mc or .mc.gz",
            ));
        }
        if is_standard_output(path) || is_standard_error(path) {
            return Err(Failure::new(
                "a checkpoint needs a file of its own, but messages go there too",
            )
            .about(&path.to_string_lossy()));
        }
        Ok(Self { path, file: Output::exclusive(path)? })
    }

    /// The saved state of a run from `origin`, or `fresh` itself if there is no file yet.
    pub fn resume(
        &self,
        fresh: Universe,
        origin: &Stamp,
        target: &BigUint,
        loader: &Loader,
        deadline: Deadline,
    ) -> Outcome<Universe> {
        if !self.path.exists() {
            return Ok(fresh);
        }
        let rule = fresh.rule().clone();
        drop(fresh);
        let refuse = |why: String| {
            Failure::new(format!(
                "{why}; it was left alone, so remove it or name another checkpoint"
            ))
        };
        let saved = File::open(self.path)
            .map_err(Failure::from)
            .and_then(|file| load(loader, file, deadline));
        let mut saved =
            saved.map_err(|failure| match failure.about(&self.path.to_string_lossy()) {
                failure if failure.lacks_memory || failure.stopped_by().is_some() => failure,
                failure => refuse(format!("the checkpoint cannot be read: {}", failure.message)),
            })?;
        let mark = take_mark(&mut saved).unwrap_or_default();
        let now = Stamp::of(&saved);
        let why = match mark.split(' ').collect::<Vec<_>>()[..] {
            [VERSION, "from", _, "at", at] if at != now.0 => {
                "is damaged: its cells are not those that were saved".into()
            }
            [VERSION, "from", from, "at", _] if from != origin.0 && now != *origin => {
                "belongs to another pattern".into()
            }
            [VERSION, "from", _, "at", _] if *saved.rule() != rule => {
                format!("has the rule {}, not {rule}", saved.rule())
            }
            [VERSION, "from", _, "at", _] if saved.generation() > target => {
                format!("is at generation {}, past {target}", saved.generation())
            }
            [VERSION, "from", _, "at", _] => return Ok(saved),
            [""] => "is not a checkpoint, or has lost the comment that marks one".into(),
            _ => String::from("is damaged, or was written by a later release"),
        };
        Err(refuse(format!("{} {why}", self.path.display())))
    }

    pub fn save(&self, universe: &mut Universe, origin: &Stamp) -> Outcome<()> {
        let comments = universe.comments().to_vec();
        let mark = format!("{MARK}{VERSION} from {} at {}", origin.0, Stamp::of(universe).0);
        universe.set_comments([mark].into_iter().chain(comments.iter().cloned()).collect());
        let saved = self.file.replace(|out| universe.write(out, Format::Macrocell));
        universe.set_comments(comments);
        Ok(saved.map(drop)?)
    }
}
