//! Where a picture goes, and in what format.

use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::input::is_standard_stream;
use clap::ValueEnum;
use farlife::Output;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Png,
    Svg,
    Gif,
    #[value(alias = "txt")]
    Text,
}

pub struct Target {
    pub kind: Kind,
    /// `None` is standard output.
    pub file: Option<Output>,
}

impl Target {
    /// Fails now if the picture could not be saved later.
    pub fn new(path: Option<&Path>, format: Option<Kind>) -> Outcome<Self> {
        let Some(path) = path.filter(|path| !is_standard_stream(path)) else {
            let kind = format.unwrap_or(Kind::Text);
            if matches!(kind, Kind::Png | Kind::Gif) && io::stdout().is_terminal() {
                return Err(Failure::new("a terminal cannot show a PNG or a GIF; add -o FILE"));
            }
            return Ok(Self { kind, file: None });
        };
        let by_name = || Kind::from_str(path.extension()?.to_str()?, true).ok();
        let kind = format.or_else(by_name).ok_or_else(|| {
            Failure::new("a picture's name ends in .png, .svg, .gif or .txt; or give --format")
                .about(&path.to_string_lossy())
        })?;
        Ok(Self { kind, file: Some(Output::new(path)?) })
    }

    /// A file is replaced only if `write` succeeds.
    pub fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Outcome<()>) -> Outcome<()> {
        let Some(file) = &self.file else {
            let mut out = BufWriter::new(io::stdout().lock());
            write(&mut out)?;
            return Ok(out.flush()?);
        };
        let mut failure = None;
        let replaced = file.replace(|out| {
            write(out)
                .map_err(|cause| io::Error::other(failure.insert(cause).message.clone()).into())
        });
        match failure {
            // The error from `replace` names the file, which helps only if writing was at fault.
            Some(failure) if failure.status != Status::BadInput => Err(failure),
            _ => Ok(replaced?),
        }
    }
}
