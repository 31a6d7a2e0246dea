//! What the caller asks of a reading.

use crate::rule::{Rule, Search};

/// A rule, or its text while what it needs, such as its definition, may still come in the file.
#[derive(Clone, Debug)]
pub(crate) enum Named {
    Rule(Rule),
    Text(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// It takes the place of the file's rule, which then need not be one that we know.
    pub replacement: Option<Named>,
    /// A rule that is not looked up again if the file names it.
    pub expected: Option<Rule>,
    pub search: Search,
    pub wrap: bool,
    /// Whether History and Super keep their marks even where those change nothing.
    pub all_states: bool,
    /// Whether the text is known to be runs without a header.
    pub is_rle: bool,
    /// The size in its zip, of a text that comes from one.
    pub packed_size: Option<u64>,
    /// The lines of the file above the text.
    pub lines_above: u64,
    /// The memory that the text takes while it is read.
    pub held_bytes: usize,
}
