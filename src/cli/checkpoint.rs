//! What the command line adds to checkpoints: names that it refuses, stops, and advice.

use super::failure::{Failure, Outcome};
use super::paths::{is_standard_error, is_standard_output, is_stream};
use super::stop::{Deadline, Stoppable};
use farlife::{BigUint, Checkpoint, ErrorKind, Universe};
use std::path::Path;

/// Refuses a name that stands for a stream, or for the file that one goes to.
pub fn check_name(path: &Path) -> Outcome<()> {
    let why = if is_stream(path) {
        "a checkpoint is a macrocell file; give it a name that ends in .mc or .mc.gz"
    } else if is_standard_output(path) || is_standard_error(path) {
        "a checkpoint needs a file of its own, but messages go there too"
    } else {
        return Ok(());
    };
    Err(Failure::new(why).about(&path.to_string_lossy()))
}

/// Takes the checkpoint of a run from `start` to `target`, and gives the state to go on from.
pub fn resume(
    path: &Path,
    start: Universe,
    target: &BigUint,
    deadline: Deadline,
) -> Outcome<(Checkpoint, Universe)> {
    let (checkpoint, name) = (Checkpoint::new(path, &start)?, path.to_string_lossy());
    let mut input = None;
    let resumed =
        checkpoint.resume_through(start, |file| input.insert(Stoppable::new(file, deadline)));
    if let Some(input) = input {
        input.finish().map_err(|cause| Failure::from(cause).about(&name))?;
    }
    let why = match resumed {
        Ok(saved) if saved.generation() <= target => return Ok((checkpoint, saved)),
        Ok(saved) => format!("{name} is at generation {}, past {target}", saved.generation()),
        Err(error) if error.kind() == ErrorKind::Memory => return Err(error.into()),
        Err(error) => error.to_string(),
    };
    Err(Failure::new(format!("{why}; it was left alone, so remove it or name another checkpoint")))
}
