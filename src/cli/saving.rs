//! Where a result is saved.

use super::console;
use super::failure::{Failure, Outcome};
use super::input::is_standard_stream;
use clap::Args;
use farlife::{Format, Output, Universe};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Args, Clone, Default)]
pub struct Saving {
    /// Save the result: .rle, .mc, .cells or .lif, with .gz if wanted; - is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub format: FormatChoice,
}

#[derive(Args, Clone, Copy, Default)]
pub struct FormatChoice {
    /// rle, macrocell, plaintext or life106, whatever the file's name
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
    name: String,
    /// `None` is standard output.
    file: Option<Output>,
    format: Format,
}

impl Destination {
    pub fn new(path: &Path, FormatChoice { format }: FormatChoice) -> Outcome<Self> {
        if is_standard_stream(path) {
            return Ok(Self {
                name: "standard output".into(),
                file: None,
                format: format.unwrap_or(Format::Rle),
            });
        }
        let by_name = || {
            Format::from_path(path)
                .map_err(|error| Failure::new(format!("{error}, or give --format")))
        };
        Ok(Self {
            format: format.map_or_else(by_name, Ok)?,
            file: Some(Output::new(path)?),
            name: path.to_string_lossy().into(),
        })
    }

    pub fn is_standard_output(&self) -> bool {
        self.file.is_none()
    }

    pub fn save(&self, universe: &Universe) -> Outcome<()> {
        let warnings = match &self.file {
            Some(file) => file.replace(|out| universe.write(out, self.format))?,
            None => universe
                .write(io::stdout().lock(), self.format)
                .map_err(|error| Failure::from(error).about(&self.name))?,
        };
        console::warn(&self.name, &warnings);
        Ok(())
    }
}

/// Adds to `failure` where a result that could not be saved as asked has been put instead.
pub fn rescue(mut failure: Failure, universe: &Universe) -> Failure {
    let save = || {
        let moment = std::time::UNIX_EPOCH.elapsed().ok()?.as_secs();
        let path =
            std::env::temp_dir().join(format!("farlife-{moment}-{}.mc.gz", std::process::id()));
        std::fs::File::create_new(&path).ok()?;
        universe.save(&path).inspect_err(|_| drop(std::fs::remove_file(&path))).ok().map(|_| path)
    };
    if !failure.message.is_empty()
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
