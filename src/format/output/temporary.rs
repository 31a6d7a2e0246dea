//! Files that must not outlive the process, even if it ends without unwinding.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that is removed when this is dropped, unless it has been renamed.
#[derive(Debug)]
pub struct Temporary {
    pub file: File,
    path: PathBuf,
}

impl Temporary {
    /// Takes charge of the file that `create` makes, with no moment at which it is unlisted.
    pub fn new(create: impl FnOnce() -> io::Result<(File, PathBuf)>) -> io::Result<Self> {
        let mut paths = paths();
        let (file, path) = create()?;
        paths.push(path.clone());
        Ok(Self { file, path })
    }

    pub fn rename(self, target: &Path) -> io::Result<()> {
        // The name is random, so nothing else has it by the time that `drop` removes it.
        fs::rename(&self.path, target)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut paths = paths();
        let _ = fs::remove_file(&self.path);
        paths.retain(|path| *path != self.path);
    }
}

/// Removes every temporary file. A thread that then makes or drops one waits for ever.
pub fn remove_all() {
    let paths = paths();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    std::mem::forget(paths);
}
