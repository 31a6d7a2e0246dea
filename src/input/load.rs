//! Reads one pattern.

use super::file::Bytes;
use super::{Input, Place};
use crate::engine::{Control, Limits};
use crate::error::{Error, Result, printable};
use crate::format::{Piece, is_bare_runs};
use crate::universe::{Loader, Universe};
use std::time::Instant;

impl Loader {
    /// Reads a pattern and makes its moves. A folder or a zip stands for its only pattern.
    ///
    /// Its rule is looked for in its own zip and folder too. The limits of `control` hold
    /// throughout, even while a pipe is silent, and its callback is called during `@+N`.
    ///
    /// # Errors
    ///
    /// As [`read`](Self::read) and the moves fail, after a stop, and for a collection of several.
    /// The message leaves it to the caller to name `input`.
    pub fn open(&self, input: &Input, control: &mut Control) -> Result<Universe> {
        let started = Instant::now();
        let mut universe = self.read_place(&input.place, input, &control.limits())?;
        input.moves.apply(&mut universe, control, started)?;
        Ok(universe)
    }

    fn read_place(&self, place: &Place, input: &Input, limits: &Limits) -> Result<Universe> {
        match place {
            Place::Piece(whole, piece) => self.beside(whole).read_piece(piece),
            Place::Numbered(whole, number) => {
                let whole = self.only_file(&input.with("", Place::clone(whole)), limits)?;
                let mut count = 0;
                for piece in self.pieces(&whole, limits.clone())? {
                    count += 1;
                    if let (piece, true) = (piece?, count == *number) {
                        return self.beside(&whole).read_piece(&piece);
                    }
                }
                Err(Error::invalid(format!("the last pattern in the file is #{count}")))
            }
            _ => {
                let place = self.only_file(input, limits)?;
                let (bytes, mut loader) =
                    (Bytes::open(&place, limits.clone())?, self.beside(&place));
                loader.options.packed_size = bytes.packed_size;
                loader.options.is_rle = matches!(&place, Place::Text(text) if is_bare_runs(text));
                loader.read(bytes)
            }
        }
    }

    /// The place of `input` or, for a collection, of its only file.
    pub(super) fn only_file(&self, input: &Input, limits: &Limits) -> Result<Place> {
        let mut files = self.files(input, limits)?;
        if let [first, _, ..] = &files[..] {
            return Err(Error::invalid(format!(
                "it holds {} patterns, so name one, such as {}",
                files.len(),
                printable(&first.base.to_string_lossy())
            )));
        }
        Ok(files.swap_remove(0).place)
    }

    /// This loader, with the zip and the folder of `place` among those that may hold a rule.
    fn beside(&self, place: &Place) -> Self {
        let folder = place.file().map(|file| file.parent().unwrap_or(file));
        let mut loader = self.clone();
        match place {
            Place::Member(member) => loader.options.search.member = Some(member.clone()),
            _ => loader.options.search.folders.extend(folder.map(Into::into)),
        }
        loader
    }

    pub(super) fn read_piece(&self, piece: &Piece) -> Result<Universe> {
        let mut loader = self.clone();
        loader.options.lines_above = piece.lines_above;
        loader.options.held_bytes = piece.text.len();
        loader.read(&piece.text[..])
    }
}
