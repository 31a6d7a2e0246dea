//! Run-length encoding, with Golly's `#CXRLE` line for position and generation.

mod block;
mod body;
mod header;
mod preamble;
mod read;
mod write;

pub(super) use header::{body_on_header_line, starts_body};
pub(super) use read::read;
pub(super) use write::write;
