//! The bytes of a place, from a reader that gives up once a stop is due.

use super::Place;
use crate::engine::Limits;
use crate::error::Result;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

pub(super) struct Bytes {
    source: Source,
    limits: Limits,
    /// The size in its zip, for a member.
    pub packed_size: Option<u64>,
    pub has_failed: bool,
}

enum Source {
    /// It may be a pipe.
    File(File),
    /// It never has to wait.
    Ready(Box<dyn Read>),
}

impl Bytes {
    /// `place` must be one file or text, and no part of one.
    pub fn open(place: &Place, limits: Limits) -> Result<Self> {
        let (source, packed_size) = match place {
            Place::StandardInput => (Source::File(standard_input()?), None),
            Place::Path(path) => (Source::File(open_without_waiting(path)?), None),
            Place::Text(text) => (Source::Ready(Box::new(Cursor::new(Arc::clone(text)))), None),
            Place::Member(member) => {
                let contents = member.open()?;
                let packed_size = contents.packed_size;
                (Source::Ready(Box::new(contents)), Some(packed_size))
            }
            Place::FolderInArchive(..) | Place::Numbered(..) | Place::Piece(..) => {
                unreachable!("collections and parts are read through their files")
            }
        };
        Ok(Self { source, limits, packed_size, has_failed: false })
    }

    fn read_unless_stopped(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.limits.check().map_err(io::Error::other)?;
            match &mut self.source {
                Source::File(file) if !becomes_readable(file) => {}
                Source::File(file) => return file.read(buffer),
                Source::Ready(reader) => return reader.read(buffer),
            }
        }
    }
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_unless_stopped(buffer).inspect_err(|_| self.has_failed = true)
    }
}

/// Waits a moment, and says whether a read would now return at once.
#[cfg(unix)]
fn becomes_readable(file: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    let ready = poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&TICK));
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

#[cfg(not(unix))]
fn becomes_readable(_: &File) -> bool {
    true
}

/// The wait for a FIFO's writer is left to the first read, where Linux allows.
fn open_without_waiting(path: &Path) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{Mode, OFlags};

        let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK;
        let file = rustix::fs::open(path, flags, Mode::empty())?;
        rustix::fs::fcntl_setfl(&file, OFlags::empty())?;
        Ok(file.into())
    }
    #[cfg(not(target_os = "linux"))]
    File::open(path)
}

/// Standard input without its buffer, which would hide bytes from the wait for more.
fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
    Ok(handle.into())
}
