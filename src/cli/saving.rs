//! Where a result is saved.

use super::console;
use super::failure::{Failure, Outcome};
use super::paths::is_standard_output;
use super::sink::Sink;
use super::stop::{self, Deadline};
use clap::Args;
use farlife::{Format, Universe};
use std::path::{Path, PathBuf};

#[derive(Args, Clone, Default)]
pub struct Saving {
    /// Save the result: .rle, .mc, .mcl, .cells or .lif, with .gz if wanted; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub format: FormatChoice,
}

#[derive(Args, Clone, Copy, Default)]
pub struct FormatChoice {
    /// rle, macrocell, mcell, plaintext or life106, whatever the file's name
    #[arg(long)]
    pub format: Option<Format>,
}

impl Saving {
    /// Fails now if the result could not be saved later.
    pub fn destination(&self) -> Outcome<Option<Destination>> {
        if self.output.is_none() && self.format.format.is_some() {
            return Err(Failure::new(
                "--format needs a file to write; add -o FILE, or -o - for standard output",
            ));
        }
        self.output.as_ref().map(|path| Destination::new(path, self.format)).transpose()
    }
}

pub struct Destination {
    sink: Sink,
    format: Format,
}

impl Destination {
    pub fn new(path: &Path, FormatChoice { format }: FormatChoice) -> Outcome<Self> {
        let format = match format.map_or_else(|| Format::from_path(path), Ok) {
            Ok(format) => format,
            Err(_) if is_standard_output(path) => Format::Rle,
            Err(error) => return Err(Failure::new(format!("{error}, or give --format"))),
        };
        Ok(Self { sink: Sink::new(path)?, format })
    }

    pub fn is_standard_output(&self) -> bool {
        self.sink.is_standard_output()
    }

    /// Saves the result of a run. A file is finished even after a signal.
    pub fn save(&self, universe: &Universe) -> Outcome<()> {
        let warnings = self.sink.fill(|out| Ok(universe.write(out, self.format)?))?;
        console::warn(&self.sink.name(), &warnings);
        Ok(())
    }

    /// Saves what is easily made again, so that a signal may abandon it.
    pub fn save_unless_stopped(&self, universe: &Universe) -> Outcome<()> {
        let warnings =
            self.sink.fill_until(Deadline::NEVER, |out| Ok(universe.write(out, self.format)?))?;
        console::warn(&self.sink.name(), &warnings);
        Ok(())
    }
}

/// Adds to `failure` where a result that could not be saved as asked has been put instead.
pub fn rescue(mut failure: Failure, universe: &Universe) -> Failure {
    let _hold = stop::hold();
    let save = || {
        let moment = std::time::UNIX_EPOCH.elapsed().ok()?.as_secs();
        let path =
            std::env::temp_dir().join(format!("farlife-{moment}-{}.mc.gz", std::process::id()));
        std::fs::File::create_new(&path).ok()?;
        universe.save(&path).inspect_err(|_| drop(std::fs::remove_file(&path))).ok().map(|_| path)
    };
    if !failure.is_closed_pipe()
        && let Some(path) = save()
    {
        failure.message += &format!(
            "; generation {} was saved to {} instead",
            universe.generation(),
            path.display()
        );
    }
    failure
}
