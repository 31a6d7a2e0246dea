//! Where a picture goes, and in what format.

use crate::cli::failure::{Failure, Outcome};
use crate::cli::paths::is_standard_output;
use crate::cli::sink::Sink;
use clap::ValueEnum;
use std::io::{self, IsTerminal};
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
    pub sink: Sink,
}

impl Target {
    /// Fails now if the picture could not be saved later.
    pub fn new(path: Option<&Path>, format: Option<Kind>) -> Outcome<Self> {
        let path = path.unwrap_or(Path::new("-"));
        let is_standard_output = is_standard_output(path);
        let by_name = || Kind::from_str(path.extension()?.to_str()?, true).ok();
        let kind = format
            .or_else(by_name)
            .or(is_standard_output.then_some(Kind::Text))
            .ok_or_else(|| {
                Failure::new("a picture's name ends in .png, .svg, .gif or .txt; or give --format")
                    .about(&path.to_string_lossy())
            })?;
        if is_standard_output && matches!(kind, Kind::Png | Kind::Gif) && io::stdout().is_terminal()
        {
            return Err(Failure::new("a terminal cannot show a PNG or a GIF; add -o FILE"));
        }
        Ok(Self { kind, sink: Sink::new(path)? })
    }
}
