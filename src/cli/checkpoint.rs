//! What the command line adds to checkpoints: names that it refuses, stops, and advice.

use super::failure::{Failure, Outcome};
use super::outputs;
use super::paths::{is_standard_error, is_standard_output, is_stream};
use super::stop::{Deadline, Stoppable};
use farlife::{BigUint, Checkpoint, ErrorKind, Universe};
use std::path::Path;

/// Fails now if it could not be written later, or if another run is using it.
pub fn open(path: &Path) -> Outcome<Checkpoint> {
    let why = if is_stream(path) {
        "a checkpoint is a macrocell file; give it a name that ends in .mc or .mc.gz"
    } else if is_standard_output(path) || is_standard_error(path) {
        "a checkpoint needs a file of its own, but messages go there too"
    } else {
        outputs::add(path)?;
        return Ok(Checkpoint::new(path)?);
    };
    Err(Failure::new(why).about(&path.to_string_lossy()))
}

/// The state from which the run from `start` to `target` goes on.
pub fn resume(
    checkpoint: &mut Checkpoint,
    path: &Path,
    start: Universe,
    target: &BigUint,
    deadline: Deadline,
) -> Outcome<Universe> {
    let name = path.to_string_lossy();
    let mut input = None;
    let resumed =
        checkpoint.resume_through(start, |file| input.insert(Stoppable::new(file, deadline)));
    if let Some(input) = input {
        input.finish().map_err(|cause| Failure::from(cause).about(&name))?;
    }
    let why = match resumed {
        Ok(saved) if saved.generation() <= target => return Ok(saved),
        Ok(saved) => format!("{name} is at generation {}, past {target}", saved.generation()),
        Err(error) if error.kind() == ErrorKind::Memory => return Err(error.into()),
        Err(error) => error.to_string(),
    };
    Err(Failure::new(format!("{why}; it was left alone, so remove it or name another checkpoint")))
}
