//! One writer at a time for a file.
//!
//! The file itself cannot carry the lock, since it may not exist yet and each save replaces it. So
//! an empty file beside it does. The system frees the lock however its holder ends.

use super::temporary::Temporary;
use same_file::Handle;
use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// Locks `target` until the result is dropped, or fails if it is locked already.
pub fn acquire(target: &Path) -> io::Result<Temporary> {
    // A hash fits in a file's name, however long the target's is.
    let hash = xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
    let path = std::path::absolute(target.with_file_name(format!(".farlife-{hash:016x}.lock")))?;
    Temporary::new(|| {
        loop {
            // A file that another user's process left may be only readable.
            let file = (OpenOptions::new().append(true).create(true).open(&path))
                .or_else(|error| File::open(&path).map_err(|_| error))?;
            // Any other error means a file system without locks, which is no reason not to save.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, "another run is using it"));
            }
            // The last holder may have removed the file between the opening and the locking.
            match Handle::from_path(&path) {
                Ok(named) if named == Handle::from_file(file.try_clone()?)? => {
                    return Ok((file, path));
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    })
}
