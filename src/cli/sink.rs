//! Where the bytes of a result go: a file that is replaced whole, a pipe, or a standard stream.

use super::failure::{Failure, Outcome, Status};
use super::outputs;
use super::paths::{self, is_standard_stream};
use super::stop::{self, Deadline, Stoppable};
use farlife::Output;
use flate2::{Compression, write::GzEncoder};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct Sink {
    path: PathBuf,
    place: Place,
}

enum Place {
    StandardOutput,
    StandardError,
    File(Output),
}

impl Sink {
    /// Fails now if it could not be written later.
    pub fn new(path: &Path) -> Outcome<Self> {
        outputs::add(path)?;
        // Opened a second time, these would be overwritten by the report or by a warning.
        let place = if paths::is_standard_output(path) {
            Place::StandardOutput
        } else if paths::is_standard_error(path) {
            Place::StandardError
        } else {
            Place::File(Output::new(path)?)
        };
        Ok(Self { path: path.into(), place })
    }

    pub fn name(&self) -> String {
        if self.is_standard_output() {
            "standard output".into()
        } else {
            self.path.to_string_lossy().into()
        }
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.place, Place::StandardOutput)
    }

    /// Writes a result that is worth waiting for: a stop cuts it short only on its way to a pipe.
    pub fn fill<T>(&self, write: impl FnOnce(&mut dyn Write) -> Outcome<T>) -> Outcome<T> {
        let path =
            if is_standard_stream(&self.path) { "/dev/stdout".as_ref() } else { &*self.path };
        let _hold = (!paths::is_stream(path)).then(stop::hold);
        self.write(write)
    }

    /// Writes until a signal or `deadline`, either of which leaves a file as it was.
    pub fn fill_until<T>(
        &self,
        deadline: Deadline,
        write: impl FnOnce(&mut dyn Write) -> Outcome<T>,
    ) -> Outcome<T> {
        self.write(|out| {
            let mut out = Stoppable::new(out, deadline);
            let written = buffered(&mut out, write);
            out.finish()?;
            written
        })
    }

    fn write<T>(&self, write: impl FnOnce(&mut dyn Write) -> Outcome<T>) -> Outcome<T> {
        let written = match &self.place {
            Place::StandardOutput => self.write_stream(io::stdout().lock(), write),
            Place::StandardError => self.write_stream(io::stderr().lock(), write),
            Place::File(file) => replace(file, write),
        };
        match written {
            // Only the reader of standard output may leave early, as `head` does.
            Err(failure) if failure.is_closed_pipe() && !self.is_standard_output() => {
                Err(Failure::new("cannot write it: its reader went away").about(&self.name()))
            }
            written => written,
        }
    }

    fn write_stream<T>(
        &self,
        out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> Outcome<T>,
    ) -> Outcome<T> {
        let write_all = || {
            if !self.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")) {
                return buffered(out, write);
            }
            let mut out = GzEncoder::new(out, Compression::fast());
            let written = buffered(&mut out, write)?;
            out.finish()?.flush()?;
            Ok(written)
        };
        write_all().map_err(|failure| match failure.status {
            Status::BadInput => failure.about(&self.name()),
            _ => failure,
        })
    }
}

fn buffered<T>(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Outcome<T>) -> Outcome<T> {
    let mut out = BufWriter::new(out);
    let written = write(&mut out)?;
    out.flush()?;
    Ok(written)
}

/// Replaces `file` only if `write` succeeds.
fn replace<T>(file: &Output, write: impl FnOnce(&mut dyn Write) -> Outcome<T>) -> Outcome<T> {
    let mut failure = None;
    let replaced = file.replace(|out| {
        write(out).map_err(|cause| io::Error::other(failure.insert(cause).message.clone()).into())
    });
    match failure {
        // The error from `replace` names the file, which helps only if writing was at fault.
        Some(failure) if failure.status != Status::BadInput => Err(failure),
        _ => Ok(replaced?),
    }
}
