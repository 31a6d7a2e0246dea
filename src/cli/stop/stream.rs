//! Reading and writing that give up once a stop is due.

use super::deadline::{Cause, Deadline};
use std::fs::File;
use std::io::{self, Read, Write};

/// A reader or writer that fails after a signal or a deadline.
pub struct Stoppable<T> {
    inner: T,
    deadline: Deadline,
    stopped_by: Option<Cause>,
}

impl<T> Stoppable<T> {
    pub fn new(inner: T, deadline: Deadline) -> Self {
        Self { inner, deadline: deadline.with_overtime(), stopped_by: None }
    }

    /// Fails if it was stopped, which then explains any error of its user's.
    pub fn finish(self) -> Result<(), Cause> {
        self.stopped_by.map_or(Ok(()), Err)
    }

    fn check(&mut self) -> io::Result<()> {
        self.stopped_by = self.deadline.check().err();
        self.stopped_by.map_or(Ok(()), |_| Err(io::Error::other("stopped")))
    }
}

impl Read for Stoppable<File> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check()?;
        self.inner.read(buffer)
    }
}

impl<W: Write> Write for Stoppable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check()?;
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// Waits until `stream` can be written. False if a stop fell due first.
#[cfg(unix)]
pub fn wait_until_writable(stream: impl std::os::fd::AsFd, deadline: Deadline) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    while let Ok(0) | Err(rustix::io::Errno::INTR) =
        poll(&mut [PollFd::new(&stream, PollFlags::OUT)], Some(&TICK))
    {
        if deadline.check().is_err() {
            return false;
        }
    }
    true
}
