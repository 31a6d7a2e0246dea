//! Tells patterns from other files and from names, without reading their cells.

use super::options::Options;
use super::reader::Reader;
use super::signature::Signature;
use super::sniff::sniff;
use super::source::Source;
use super::text::{has_any, has_only, trim};
use super::unsigned::is_rle_body;
use crate::error::ErrorKind;
use crate::layout::Layout;
use crate::store::{Budget, Store};
use std::io::Read;

/// False if the first lines of `input` are in no format that is read.
pub(crate) fn may_be_pattern(input: impl Read, packed_size: Option<u64>, budget: &Budget) -> bool {
    let options = Options { packed_size, ..Options::default() };
    let kind = Store::new(budget, Layout::Bits).and_then(|mut store| {
        sniff(&mut Source::new(input, budget, &options)?, &mut Reader::new(&mut store, &options)?)
    });
    !kind.is_err_and(|error| error.kind() == ErrorKind::Invalid)
}

/// Whether an argument is meant as a pattern's text, and not as the name of a file that is missing.
pub(crate) fn is_pattern_text(text: &[u8]) -> bool {
    let text = trim(text);
    text.contains(&b'\n')
        || text.ends_with(b"!")
        || Signature::of(text).is_some()
        || text.contains(&b'$') && is_rle_body(&[text])
}

/// Whether an argument is runs and a `!`, of a kind that a file could not be known by, such as `ABC!`.
pub(crate) fn is_bare_runs(text: &[u8]) -> bool {
    const STATES: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWX";
    let Some(runs) = trim(text).strip_suffix(b"!") else { return false };
    has_only(runs, b"0123456789$b.")
        || has_any(runs, STATES) && has_only(runs, &[STATES, b"0123456789$.pqrstuvwxy"].concat())
}
