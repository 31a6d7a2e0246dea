//! Turns whatever was saved into plain bytes with `\n` line ends.

mod bound;
mod gzip;
mod line_ends;
mod open;

pub(crate) use open::open;
