//! From the arguments of a command that takes many patterns, to each of those patterns.

use super::args::Reading;
use super::failure::{Failure, Outcome};
use super::input::{PATTERN_HELP, read_standard_input_once};
use super::paths::is_standard_stream;
use super::stop;
use clap::Args;
use farlife::{Control, Input, Loader};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{fs, thread};

#[derive(Args)]
pub struct Inputs {
    #[arg(
        value_name = "PATTERN",
        help = format!("{PATTERN_HELP}; or a folder or a zip of patterns"),
        required_unless_present = "files_from"
    )]
    patterns: Vec<PathBuf>,
    /// Read more patterns' names from a file, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Take every pattern of a file or a stream, as FILE#1, FILE#2, …, and not only the first
    #[arg(long)]
    each: bool,
}

/// A pattern, or why its name leads to none.
pub struct Entry {
    pub name: PathBuf,
    pub input: Outcome<Input>,
}

impl Entry {
    fn new(input: farlife::Result<Input>, argument: &Path) -> Self {
        Self {
            name: input.as_ref().map_or_else(|_| argument.into(), Input::name),
            input: input.map_err(|error| Failure::reading(error, argument)),
        }
    }
}

pub struct Patterns {
    /// `None` while files are still being cut into patterns.
    pub count: Option<usize>,
    pub entries: Box<dyn Iterator<Item = Entry> + Send>,
}

impl Patterns {
    pub fn is_many(&self) -> bool {
        self.count.is_none_or(|count| count > 1)
    }
}

impl From<Vec<Entry>> for Patterns {
    fn from(entries: Vec<Entry>) -> Self {
        Self { count: Some(entries.len()), entries: Box::new(entries.into_iter()) }
    }
}

impl Inputs {
    pub fn list(&self, reading: &Reading) -> Outcome<Patterns> {
        let mut arguments = self.patterns.clone();
        if let Some(list) = &self.files_from {
            arguments.extend(
                read_list(list)
                    .map_err(|error| Failure::from(error).about(&list.to_string_lossy()))?,
            );
        }
        read_standard_input_once(arguments.iter().chain(&self.files_from))?;
        let (loader, mut files) = (reading.plain_loader(), Vec::new());
        for argument in &arguments {
            match Input::new(argument).and_then(|input| loader.list(&input, &until_signal())) {
                Ok(list) => {
                    files.extend(list.into_iter().map(|file| Entry::new(Ok(file), argument)))
                }
                Err(error) => files.push(Entry::new(Err(error), argument)),
            }
        }
        if self.each { split(files, loader) } else { Ok(files.into()) }
    }
}

fn until_signal() -> Control<'static> {
    Control::new().cancelled_by(&stop::CANCEL)
}

/// The patterns of each file, which another thread cuts off one at a time as they are asked for.
fn split(files: Vec<Entry>, loader: Loader) -> Outcome<Patterns> {
    let (sender, receiver) = mpsc::sync_channel(0);
    let send_pieces = move |file: Entry| match &file.input {
        Ok(input) => (loader.split(input, &until_signal()))
            .try_for_each(|piece| sender.send(Entry::new(piece, &file.name)).ok()),
        Err(_) => sender.send(file).ok(),
    };
    thread::Builder::new().spawn(move || files.into_iter().try_for_each(send_pieces))?;
    let first: Vec<_> = receiver.iter().take(2).collect();
    if first.len() < 2 {
        return Ok(first.into());
    }
    Ok(Patterns { count: None, entries: Box::new(first.into_iter().chain(receiver)) })
}

fn read_list(list: &Path) -> io::Result<Vec<PathBuf>> {
    let input: Box<dyn BufRead> = if is_standard_stream(list) {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(fs::File::open(list)?))
    };
    let lines = input.split(b'\n').collect::<io::Result<Vec<_>>>()?;
    let names = lines
        .iter()
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .map(|line| line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line));
    #[cfg(unix)]
    let path = |name: &[u8]| {
        PathBuf::from(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name))
    };
    #[cfg(not(unix))]
    let path = |name: &[u8]| PathBuf::from(&*String::from_utf8_lossy(name));
    Ok(names.filter(|name| !name.is_empty()).map(path).collect())
}
