//! Files that are replaced whole or not at all.

use crate::error::{Error, ErrorKind, Result};
use flate2::{Compression, write::GzEncoder};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file to be written later, checked now so that a long run does not end in a failure to save.
///
/// A name that ends in `.gz` is gzipped. A pipe or a device is neither checked nor replaced, only written.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Fails if `path` could not be written now. It changes nothing.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let output = Self { path: path.as_ref().into() };
        if !output.is_device() {
            output.draft().map_err(|error| output.cannot_write(error.into()))?;
        }
        Ok(output)
    }

    /// Has `write` fill a new file beside the old one, syncs it, and renames it into place.
    ///
    /// After a failure or a crash at any moment, the path holds the old file or the new one.
    pub fn replace<T>(&self, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let replace = || {
            if self.is_device() {
                return self.fill(&OpenOptions::new().append(true).open(&self.path)?, write);
            }
            let (draft, target) = self.draft()?;
            let written = self.fill(draft.as_file(), write)?;
            draft.as_file().sync_all()?;
            draft.persist(&target).map_err(|failure| failure.error)?;
            // Not every system can sync a folder, and the file is whole either way.
            let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
            Ok(written)
        };
        replace().map_err(|error| self.cannot_write(error))
    }

    fn cannot_write(&self, error: Error) -> Error {
        if error.kind() == ErrorKind::Io { error.prefixed("cannot write it: ") } else { error }
            .in_file(&self.path)
    }

    /// Whether the path is a pipe or a device, which a rename would destroy.
    fn is_device(&self) -> bool {
        let is_open_file = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|name| self.path.starts_with(name));
        is_open_file || fs::metadata(&self.path).is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    /// A temporary file, and the path that it is to take: that of the file behind any links.
    fn draft(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        let mut target = self.path.clone();
        for _ in 0..40 {
            let Ok(link) = fs::read_link(&target) else { break };
            target = folder_of(&target).join(link);
        }
        if target.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let old = match OpenOptions::new().append(true).open(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old?.metadata()?.permissions()),
        };
        // Made like any new file, so that the umask applies.
        let create = |path: &Path| File::create_new(path);
        let draft = tempfile::Builder::new()
            .prefix(".farlife-")
            .suffix(".tmp")
            .make_in(folder_of(&target), create)?;
        old.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        Ok((draft, target))
    }

    fn fill<T>(&self, file: &File, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        if self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            let mut out = BufWriter::new(GzEncoder::new(file, Compression::new(3)));
            let written = write(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
            return Ok(written);
        }
        let mut out = BufWriter::new(file);
        let written = write(&mut out)?;
        out.flush()?;
        Ok(written)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
