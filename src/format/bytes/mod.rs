//! Turns whatever was saved into plain bytes with `\n` line ends.

mod gzip;
mod line_ends;
mod open;

pub(super) use open::{open, read_error};
