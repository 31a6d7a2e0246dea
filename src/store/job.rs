//! Questions whose answers the store remembers.
//!
//! A job is a question with the one or two squares that it is about. It is interned like a node,
//! and its answer goes in the node's result. So answers of every kind are kept side by side, under
//! the one ceiling and the one collector.

use super::id::Id;
use crate::geometry::Quad;

/// Every kind of job. They are listed in one place so that no two can share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Asks nothing, and only gives two squares one id.
    Pair,
    Union,
    Difference,
    Unmatched,
    /// The centre after fewer generations than a whole pass, from an even or an odd generation.
    AfterFew {
        generations: u8,
        odd: bool,
        is_layered: bool,
    },
    /// The centre after 2^`exponent` generations.
    AfterPower {
        exponent: u32,
        is_layered: bool,
    },
}

impl Question {
    /// The key of this question about two squares, of which the second may be empty.
    ///
    /// A job on nothing but empty squares is the empty node, whose result is empty.
    #[inline(always)]
    pub fn about(self, first: Id, second: Id) -> Quad<Id> {
        let any = u32::from(first.0 | second.0 != 0).wrapping_neg();
        [first, second, Id(self.code() & any), Id(Id::JOB.0 & any)]
    }

    #[inline(always)]
    fn code(self) -> u32 {
        let (kind, details) = match self {
            Self::Pair => (0, 0),
            Self::Union => (1, 0),
            Self::Difference => (2, 0),
            Self::Unmatched => (2, 1),
            Self::AfterFew { generations, odd, is_layered } => {
                (3, u32::from(generations) << 2 | u32::from(odd) << 1 | u32::from(is_layered))
            }
            Self::AfterPower { exponent, is_layered } => (4, exponent << 1 | u32::from(is_layered)),
        };
        details << 8 | kind
    }
}
