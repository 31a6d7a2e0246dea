//! The folders and zips that hold rule files, and reading from them.

use super::builder::Budget;
use crate::archive::Member;
use crate::error::{Error, Result};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// With an extension, this is about the longest name that file systems take.
const MAX_NAME_BYTES: usize = 240;

/// What the files of a rule are called, less their extension. It can name nothing outside a folder.
pub(super) fn stem(name: &str) -> Option<String> {
    let is_usable = (1..=MAX_NAME_BYTES).contains(&name.len())
        && !name.contains(|c: char| c.is_control() || c == ':');
    is_usable.then(|| name.replace(['/', '\\'], "_"))
}

pub(super) fn from_environment() -> Vec<PathBuf> {
    let list = env::var_os("FARLIFE_RULES").unwrap_or_default();
    env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// The user's own folder, and then those that Golly's installers fill.
pub(super) fn of_golly() -> Vec<PathBuf> {
    let (under_variables, fixed): (&[_], &[&str]) = if cfg!(windows) {
        (&[("APPDATA", r"Golly\Rules"), ("ProgramFiles", r"Golly\Rules")], &[])
    } else if cfg!(target_os = "macos") {
        (&[("HOME", "Library/Application Support/Golly/Rules")], &["/Applications/Golly/Rules"])
    } else {
        (&[("HOME", ".golly/Rules")], &["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"])
    };
    let under = |&(variable, rest): &(&str, &str)| {
        let start = env::var_os(variable).filter(|start| !start.is_empty())?;
        Some(Path::new(&start).join(rest))
    };
    under_variables.iter().filter_map(under).chain(fixed.iter().map(PathBuf::from)).collect()
}

/// The text of a file, if there is one.
pub(super) fn read(path: &Path, budget: &mut Budget) -> Result<Option<String>> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(None) };
    // Merely opening a pipe could wait for ever.
    if !metadata.is_file() {
        return Err(Error::invalid(
            "a rule file must be an ordinary file, not a folder, pipe or device",
        ));
    }
    text_of(fs::File::open(path)?, metadata.len(), budget).map(Some)
}

/// The text of a file in a zip.
pub(super) fn read_member(member: &Member, budget: &mut Budget) -> Result<String> {
    let mut contents = member.open()?;
    let size = contents.size;
    let text = text_of(&mut contents, size, budget)?;
    // Reading on at the end tests the checksum.
    match contents.read(&mut [0]).map_err(Error::from_reader)? {
        0 => Ok(text),
        _ => Err(Error::invalid("the zip is damaged: the file is longer than its directory says")),
    }
}

fn text_of(file: impl Read, size: u64, budget: &mut Budget) -> Result<String> {
    if size > MAX_FILE_BYTES {
        return Err(Error::limit(format!("a rule file is at most {} MiB", MAX_FILE_BYTES >> 20)));
    }
    budget.memory(2 * size as usize)?;
    let mut bytes = Vec::new();
    file.take(size).read_to_end(&mut bytes).map_err(Error::from_reader)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
