//! What a path on the command line stands for.

use std::path::Path;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a pattern is `-`, with any number or moves after it.
pub fn is_standard_input(pattern: &Path) -> bool {
    is_standard_stream(pattern) || has_suffixed_dash(pattern) && !pattern.exists()
}

/// The name of a pattern in messages.
pub fn label(pattern: &Path) -> String {
    let name = pattern.to_string_lossy();
    if is_standard_input(pattern) { format!("standard input{}", &name[1..]) } else { name.into() }
}

/// Whether `word` starts like `-@+5` or `-#2`.
pub fn has_suffixed_dash(word: &Path) -> bool {
    matches!(word.as_os_str().as_encoded_bytes(), [b'-', b'@' | b'#', ..])
}

/// Whether `path` is a pipe or a device, which may block and cannot be read twice.
pub fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Whether `path` is `-`, or any name for the file that standard output goes to.
pub fn is_standard_output(path: &Path) -> bool {
    is_standard_stream(path) || is_open_as(path, std::io::stdout())
}

pub fn is_standard_error(path: &Path) -> bool {
    is_open_as(path, std::io::stderr())
}

/// It does not open `path`, since a FIFO would block.
#[cfg(unix)]
fn is_open_as(path: &Path, stream: impl std::os::fd::AsFd) -> bool {
    match (rustix::fs::stat(path), rustix::fs::fstat(stream)) {
        (Ok(named), Ok(open)) => named.st_dev == open.st_dev && named.st_ino == open.st_ino,
        _ => false,
    }
}

#[cfg(not(unix))]
fn is_open_as<S>(_: &Path, _: S) -> bool {
    false
}
