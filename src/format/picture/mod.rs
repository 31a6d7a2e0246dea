//! Patterns drawn one row a line: plaintext (`.cells`), dblife, and bare pictures.

mod infer;
mod read;
mod symbols;
mod write;

pub(super) use infer::infer;
pub(super) use read::read;
pub(super) use symbols::Symbols;
pub(super) use write::write;
