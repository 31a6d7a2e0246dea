//! The formats that can be written, and the choice of a writer.

use super::saved::Saved;
use super::{life1, macrocell, mcell, picture, rle};
use crate::error::{Error, Result, quoted};
use std::io::{BufWriter, Write};
use std::{fmt, path::Path, str::FromStr};

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `.rle`: holds everything, for patterns whose cells can be listed.
    Rle,
    /// `.mc`: holds everything, at any size.
    Macrocell,
    /// `.cells` or `.txt`: a picture of two states, without rule, position or generation.
    Plaintext,
    /// `.lif` or `.life`: a list of the cells in state 1, without the generation.
    Life106,
    /// `.mcl`: holds states, the rule and a plane or torus, but no position or generation.
    MCell,
}

impl Format {
    /// The format that a file's extension names, under any `.gz`.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let name =
            path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let extension = name
            .strip_suffix(".gz")
            .unwrap_or(&name)
            .rsplit_once('.')
            .map(|(_, extension)| extension);
        let unknown = || {
            Error::invalid(
                "the name does not tell the format; end it in .rle, .mc, .mcl, .cells or .lif",
            )
            .in_file(path.as_ref())
        };
        extension.and_then(|extension| extension.parse().ok()).ok_or_else(unknown)
    }
}

/// The name that [`FromStr`] reads, such as `macrocell`.
impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Rle => "rle",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "life106",
            Self::MCell => "mcell",
        })
    }
}

/// Reads `rle`, `macrocell`, `mcell`, `plaintext`, `life106`, or a format's extension.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "rle" => Ok(Self::Rle),
            "macrocell" | "mc" => Ok(Self::Macrocell),
            "mcell" | "mcl" => Ok(Self::MCell),
            "plaintext" | "cells" | "txt" => Ok(Self::Plaintext),
            "life106" | "lif" | "life" => Ok(Self::Life106),
            _ => Err(Error::invalid(format!(
                "{} is not rle, macrocell, mcell, plaintext or life106",
                quoted(text)
            ))),
        }
    }
}

impl Saved<'_> {
    /// Returns warnings of what the format cannot hold. A refusal comes before any byte is written.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> Result<Vec<String>> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let warnings = match format {
            Format::Rle => rle::write(self, &mut out),
            Format::Macrocell => macrocell::write(self, &mut out),
            Format::MCell => mcell::write(self, &mut out),
            Format::Plaintext => picture::write(self, &mut out),
            Format::Life106 => life1::write(self, &mut out),
        }?;
        out.flush()?;
        Ok(warnings)
    }
}
