//! Files that are replaced whole or not at all.

mod lock;
mod temporary;

use crate::error::{Error, ErrorKind, Result};
use flate2::{Compression, write::GzEncoder};
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use temporary::Temporary;

/// A file to be written later, checked now so that a long run does not end in a failure to save.
///
/// A name that ends in `.gz` is gzipped. A pipe or a device is neither checked nor replaced, only written.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    _lock: Option<Arc<Temporary>>,
}

impl Output {
    /// Fails if `path` could not be written now. It changes nothing.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let output = Self { path: path.as_ref().into(), _lock: None };
        if !output.is_device() {
            output.draft().map_err(|error| output.cannot_write(error.into()))?;
        }
        Ok(output)
    }

    /// As [`Self::new`], and fails while another exclusive `Output` of any process has the file.
    pub(crate) fn exclusive(path: impl AsRef<Path>) -> Result<Self> {
        let output = Self::new(path)?;
        let lock =
            lock::acquire(&output.target()).map_err(|error| output.cannot_write(error.into()))?;
        Ok(Self { _lock: Some(Arc::new(lock)), ..output })
    }

    /// Removes all drafts and lock files, for a process that is about to exit without unwinding.
    /// No file can be saved afterwards.
    #[doc(hidden)]
    pub fn remove_temporary_files() {
        temporary::remove_all();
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
            let written = self.fill(&draft.file, write)?;
            draft.file.sync_all()?;
            draft.rename(&target)?;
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
    pub(crate) fn is_device(&self) -> bool {
        let is_open_file = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|name| self.path.starts_with(name));
        is_open_file || fs::metadata(&self.path).is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    /// The path of the file behind any links.
    fn target(&self) -> PathBuf {
        let mut target = self.path.clone();
        for _ in 0..40 {
            let Ok(link) = fs::read_link(&target) else { break };
            target = folder_of(&target).join(link);
        }
        target
    }

    /// A temporary file, and the path that it is to take.
    fn draft(&self) -> io::Result<(Temporary, PathBuf)> {
        let target = self.target();
        if target.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let old = match OpenOptions::new().append(true).open(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old?.metadata()?),
        };
        // Made like any new file, so that the umask applies.
        let create = |path: &Path| File::create_new(path);
        let draft = Temporary::new(|| {
            let draft = tempfile::Builder::new()
                .prefix(".farlife-")
                .suffix(".tmp")
                .make_in(folder_of(&target), create)?;
            Ok(draft.keep()?)
        })?;
        if let Some(old) = old {
            #[cfg(unix)]
            check_replaceable(&target, &old, &draft.file)?;
            copy_access(&old, &draft.file)?;
        }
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

/// Fails for a file that can be written, but that no rename can replace.
#[cfg(unix)]
fn check_replaceable(target: &Path, old: &Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxAttributes, StatxFlags, statx};

        if statx(CWD, target, AtFlags::empty(), StatxFlags::empty())
            .is_ok_and(|file| file.stx_attributes.contains(StatxAttributes::MOUNT_ROOT))
        {
            let why = "it is a mount point, which cannot be replaced; mount its folder instead";
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, why));
        }
    }
    const STICKY: u32 = 0o1000;
    let (folder, user) = (fs::metadata(folder_of(target))?, draft.metadata()?.uid());
    if folder.mode() & STICKY != 0 && ![0, old.uid(), folder.uid()].contains(&user) {
        let why = "in this folder, only its owner can replace it";
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
    }
    Ok(())
}

/// Gives `draft` the permissions of `old`, and its group and owner as far as the system allows.
fn copy_access(old: &Metadata, draft: &File) -> io::Result<()> {
    draft.set_permissions(old.permissions())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // Any member may give a file to a group, but only root to another user.
        let _ = fchown(draft, None, Some(old.gid()));
        let _ = fchown(draft, Some(old.uid()), None);
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
