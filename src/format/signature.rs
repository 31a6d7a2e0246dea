//! The lines by which a file declares its format.

use super::fields::split_key;
use super::numbers::is_integer;
use super::text::{split_word, strip_prefix_ignoring_case, trim, undecorated, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signature {
    Rle,
    Macrocell,
    Life1,
    MCell,
}

impl Signature {
    /// The format that a pattern starting with this line declares.
    pub fn of(line: &[u8]) -> Option<Self> {
        let line = undecorated(line);
        let after = |prefix| strip_prefix_ignoring_case(line, prefix);
        if after("[M2]").is_some() {
            Some(Self::Macrocell)
        } else if after("#Life")
            .map(trim)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(b"1.0"))
        {
            Some(Self::Life1)
        } else if after("#MCell").is_some() {
            Some(Self::MCell)
        } else {
            is_rle_header(line).then_some(Self::Rle)
        }
    }
}

pub(super) fn is_rle_header(line: &[u8]) -> bool {
    matches!(split_key(line), Some((b"x" | b"X", [b'0'..=b'9' | b'-', ..])))
}

/// The lines with which Xlife makes a pattern out of named parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum XlifeBlock {
    /// `#B name`
    Begin,
    /// `#E`
    End,
    /// `#I name x y rotation flip delay`, whose numbers are optional.
    Include,
}

impl XlifeBlock {
    /// A line that starts like one of these and goes on as prose is a comment.
    pub fn of(line: &[u8]) -> Option<Self> {
        let (keyword, fields) = split_word(Some(trim(line)).filter(|line| line.starts_with(b"#"))?);
        let mut fields = words(fields);
        match (keyword, fields.next(), fields.next()) {
            (b"#B", Some(_), None) => Some(Self::Begin),
            (b"#E", _, None) => Some(Self::End),
            (b"#I", Some([b':', ..]), _) => Some(Self::Include),
            (b"#I", Some(_), offset) if offset.is_none_or(is_integer) => Some(Self::Include),
            _ => None,
        }
    }
}
