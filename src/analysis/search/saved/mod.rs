//! A search as one JSON object, which is both its result and its checkpoint.
//!
//! Every later release must read this. Keys may be added within a version, and unknown ones are passed over.

mod json;
mod read;
mod write;

use crate::analysis::verdict::Analysis;

/// The key that marks a search, and its value: the version of the format.
const MARK: &str = "farlife_search";
const VERSION: u64 = 1;

/// The parts of an unsettled soup's analysis that are saved.
pub(super) fn kept_of(analysis: Analysis) -> Analysis {
    let Analysis { kind, period, displacement, emits, leaves, debris, growth, stopped_by, .. } =
        analysis;
    Analysis {
        kind,
        period,
        displacement,
        emits,
        leaves,
        debris,
        growth,
        stopped_by,
        ..Analysis::default()
    }
}
