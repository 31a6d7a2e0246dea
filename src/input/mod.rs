//! Patterns by the names that the command line gives them.

mod each;
mod file;
mod list;
mod load;
mod moves;
mod resolve;

use crate::archive::{Archive, Member};
use crate::format::Piece;
use moves::Moves;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A pattern or a collection of them, found but not yet read.
///
/// | Argument | Meaning |
/// |---|---|
/// | a path | A file, a folder or a zip. One that exists wins over all that follows. |
/// | `-` | Standard input |
/// | `glider`, `xq4_153`, `bo$2bo$3o!` | A built-in pattern, an apgcode, or the text of a pattern |
/// | `archive.zip:member` | A file or a folder in a zip |
/// | `FILE#2` | The second pattern in a file |
/// | `PATTERN@+100@flip_x@5,-3@home` | Any of those, then advanced, turned, shifted, and put at (0, 0) |
///
/// [`Loader::open`](crate::Loader::open) reads one, [`Loader::list`](crate::Loader::list) finds the
/// files of a collection, and [`Loader::split`](crate::Loader::split) the patterns of a file.
///
/// ```
/// use farlife::{Control, Input, Loader};
///
/// let input = Input::new("bo$2bo$3o!@+400@10,0")?;
/// let glider = Loader::new().open(&input, &mut Control::new())?;
/// assert!(glider.get(111, 100));
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Input {
    /// The name without the moves.
    base: OsString,
    place: Place,
    moves: Moves,
}

#[derive(Clone)]
enum Place {
    StandardInput,
    /// A file, a folder or a zip.
    Path(PathBuf),
    Text(Arc<[u8]>),
    Member(Member),
    FolderInArchive(Arc<Archive>, String),
    /// A pattern of a file, by its number from 1.
    Numbered(Arc<Place>, usize),
    /// A pattern that has been cut from a file.
    Piece(Arc<Place>, Arc<Piece>),
}

impl Input {
    /// The argument that names it, with its moves.
    pub fn name(&self) -> PathBuf {
        let mut name = self.base.clone();
        name.push(self.moves.text());
        name.into()
    }

    /// Whether any move follows its name, so that opening it may take far longer than reading.
    pub fn has_moves(&self) -> bool {
        !self.moves.text().is_empty()
    }

    /// Whether it comes from a pipe or a device, which cannot be read twice.
    pub fn is_stream(&self) -> bool {
        self.place.is_stream()
    }

    /// The zip or the file of several patterns that it is part of. To save over that would lose the rest.
    pub fn container(&self) -> Option<&Path> {
        self.place
            .file()
            .filter(|_| !matches!(self.place, Place::Path(_)) || self.place.is_archive())
    }

    /// Another pattern with the same moves.
    fn with(&self, base: impl AsRef<OsStr>, place: Place) -> Self {
        Self { base: base.as_ref().into(), place, moves: self.moves.clone() }
    }
}

impl Place {
    /// What holds it on disk.
    fn file(&self) -> Option<&Path> {
        match self {
            Self::StandardInput | Self::Text(_) => None,
            Self::Path(path) => Some(path),
            Self::Member(member) => Some(member.archive().path()),
            Self::FolderInArchive(archive, _) => Some(archive.path()),
            Self::Numbered(whole, _) | Self::Piece(whole, _) => whole.file(),
        }
    }

    fn is_archive(&self) -> bool {
        matches!(self, Self::Path(path) if crate::archive::is_archive(path))
    }

    fn is_stream(&self) -> bool {
        match self {
            Self::StandardInput => true,
            Self::Path(path) => path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()),
            Self::Numbered(whole, _) => whole.is_stream(),
            _ => false,
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Input").field(&self.name()).finish()
    }
}
