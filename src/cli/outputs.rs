//! The files that this command will write, so that none of them takes the place of a collection.

use super::failure::{Failure, Outcome};
use super::paths::is_standard_output;
use farlife::Input;
use parking_lot::Mutex;
use std::path::{Path, PathBuf};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Fails for `ZIP:MEMBER`, since a file of that name would only hide the member.
pub fn add(path: &Path) -> Outcome<()> {
    let name = path.to_string_lossy();
    let is_zip = |(at, _): (usize, &str)| {
        Input::new(&name[..at]).is_ok_and(|input| input.container().is_some())
    };
    if !path.exists() && name.match_indices(':').any(is_zip) {
        return Err(Failure::new("nothing can be saved into a zip").about(&name));
    }
    PATHS.lock().push(path.into());
    Ok(())
}

/// Fails if the result would replace the zip or the file of several patterns that `input` is part of.
pub fn spare(input: &Input) -> Outcome<()> {
    let holds_input = |path: &&PathBuf| {
        let is_same = |container| same_file::is_same_file(container, path).unwrap_or(false);
        path.is_file() && input.container().is_some_and(is_same)
    };
    PATHS.lock().iter().find(holds_input).map_or(Ok(()), |path| {
        let why = "the pattern is only a part of this file, so save it under another name";
        Err(Failure::new(why).about(&path.to_string_lossy()))
    })
}

/// Whether a file is to be written to standard output, so that reports go to standard error.
pub fn take_standard_output() -> bool {
    PATHS.lock().iter().any(|path| is_standard_output(path))
}
