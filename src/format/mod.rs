//! Pattern files: any is read by its content, and four kinds are written.
//!
//! Each group of modules below imports only from itself and from the groups before it.

// Bytes and lines.
mod bytes;
mod output;
mod source;

// What the formats share.
mod builder;
mod fields;
mod notes;
mod numbers;
mod reader;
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
mod placement;
mod quoting;
mod read;
mod sniff;
mod unsigned;
mod write;

pub(crate) use apgcode::encode_body;
pub use apgcode::is_apgcode;
pub(crate) use notes::Notes;
pub use output::Output;
pub(crate) use read::{Document, read};
pub(crate) use saved::Saved;
pub use write::Format;
