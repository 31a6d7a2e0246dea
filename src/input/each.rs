//! Every pattern of a file or a stream.

use super::file::Bytes;
use super::{Input, Place};
use crate::engine::{Control, Limits};
use crate::error::Result;
use crate::format::Pieces;
use crate::universe::{Loader, Universe};
use std::io::Read;
use std::sync::Arc;

/// The items of an iterator that could be made, or else the error alone.
fn or_error<T>(items: Result<impl Iterator<Item = Result<T>>>) -> impl Iterator<Item = Result<T>> {
    let (items, error) =
        items.map_or_else(|error| (None, Some(error)), |items| (Some(items), None));
    error.map(Err).into_iter().chain(items.into_iter().flatten())
}

impl Loader {
    /// Every pattern of a file, as `FILE#1`, `FILE#2`, …, each with the moves of `input`.
    ///
    /// Each is yielded as soon as the next one starts, and holds its text until it is dropped. Its
    /// cells are read by [`open`](Self::open), on any thread. The limits of `control` count from now.
    ///
    /// # Errors
    ///
    /// The last item is an error if the file cannot be read to its end, if one pattern's text takes
    /// more than a quarter of the memory limit, or after a stop.
    pub fn split(
        &self,
        input: &Input,
        control: &Control,
    ) -> impl Iterator<Item = Result<Input>> + use<> {
        let (input, limits) = (input.clone(), control.limits());
        let is_single = matches!(input.place, Place::Numbered(..) | Place::Piece(..));
        let single = is_single.then(|| Ok(input.clone()));
        let several = (!is_single).then(|| {
            let whole = Arc::new(self.only_file(&input, &limits)?);
            let pieces = self.pieces(&whole, limits)?;
            Ok(pieces.zip(1u64..).map(move |(piece, number)| {
                let mut name = input.base.clone();
                name.push(format!("#{number}"));
                Ok(input.with(name, Place::Piece(Arc::clone(&whole), Arc::new(piece?))))
            }))
        });
        single.into_iter().chain(several.map(or_error).into_iter().flatten())
    }

    /// Reads every pattern of a stream, where [`read`](Self::read) reads only the first.
    ///
    /// ```
    /// let text = "xs4_33\n3o!\nx = 3, y = 3\nbo$2bo$3o!".as_bytes();
    /// let patterns: Vec<_> = farlife::Loader::new().read_each(text).collect::<Result<_, _>>()?;
    /// assert_eq!(patterns.len(), 3);
    /// assert_eq!(patterns[2].population(), 5u8.into());
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A malformed pattern is an error, and the rest follow. Otherwise as for [`split`](Self::split).
    pub fn read_each<'a, R: Read + 'a>(
        &self,
        input: R,
    ) -> impl Iterator<Item = Result<Universe>> + use<'a, R> {
        let (loader, pieces) =
            (self.clone(), Pieces::<'a>::new(input, None, self.budget().limit()));
        or_error(pieces).map(move |piece| loader.read_piece(&piece?))
    }

    pub(super) fn pieces(&self, file: &Place, limits: Limits) -> Result<Pieces<'static>> {
        let bytes = Bytes::open(file, limits)?;
        let packed_size = bytes.packed_size;
        Pieces::new(bytes, packed_size, self.budget().limit())
    }
}
