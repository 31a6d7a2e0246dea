//! Pattern files: any is read by its content, and five kinds are written.
//!
//! Each group of modules below imports only from itself and from the groups before it.

// Bytes and lines.
mod bytes;
mod output;
mod source;

// What the formats share.
mod builder;
mod embedded;
mod fields;
mod notes;
mod numbers;
mod options;
mod placement;
mod reader;
mod rules;
mod runs;
mod saved;
mod signature;
mod text;

// The formats.
mod apgcode;
mod life1;
mod macrocell;
mod mcell;
mod picture;
mod rle;

// Choosing a format, and what is done before and after it is read.
mod joined;
mod quoting;
mod read;
mod recognise;
mod sniff;
mod split;
mod unsigned;
mod write;

pub use apgcode::is_apgcode;
pub(crate) use apgcode::{encode_body, encode_layers, least_body_length, state_number};
pub(crate) use builder::lacks;
pub(crate) use bytes::open as open_text;
pub(crate) use notes::{CHECKPOINT_MARK, Notes};
pub(crate) use options::{Named, Options};
pub use output::Output;
pub(crate) use read::{Document, read};
pub(crate) use recognise::{is_bare_runs, is_pattern_text, may_be_pattern};
pub(crate) use saved::Saved;
pub(crate) use split::{Piece, Pieces};
pub use write::Format;
