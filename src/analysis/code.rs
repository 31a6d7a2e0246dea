//! What makes an apgcode canonical, and when there is none.

use super::symmetry::LatticeMap;
use crate::format::{encode_body, least_body_length};
use crate::geometry::{Cell, Rect, extremes};
use num_bigint::BigUint;

/// A phase whose box, with a margin of one, is larger than this has no apgcode.
pub(super) const MAX_CODE_AREA: i128 = 40_000;
const MAX_CODE_LENGTH: usize = 1280;

pub(super) const TOO_MANY_PHASES: &str =
    "there is no apgcode: the pattern has too many phases to compare";

/// `s` and the population, `p` and the period, or `q` and the period.
pub(super) fn code_prefix(
    moves: bool,
    period: &BigUint,
    population: impl FnOnce() -> BigUint,
) -> String {
    match moves {
        true => format!("q{period}"),
        false if period.bits() > 1 => format!("p{period}"),
        false => format!("s{}", population()),
    }
}

/// The shortest body, then the first in ASCII order, unless all are too long.
pub(super) fn best_body(bodies: impl Iterator<Item = String>) -> Option<String> {
    bodies
        .filter(|body| body.len() <= MAX_CODE_LENGTH)
        .min_by(|a, b| a.len().cmp(&b.len()).then(a.cmp(b)))
}

/// [`best_body`] over some phases in each orientation. Only those that could be the best are spelt out.
pub(super) fn best_body_of<'a>(
    phases: impl Iterator<Item = &'a [Cell]>,
    orientations: &[LatticeMap],
) -> Option<String> {
    let turned = |cells: &'a [Cell], map: LatticeMap, (left, top): Cell| {
        cells.iter().map(move |&cell| map.apply(cell)).map(move |(x, y)| (x - left, y - top))
    };
    let (mut candidates, mut scratch) = (Vec::new(), Vec::new());
    for cells in phases {
        let bounds = extremes(cells.iter().copied());
        for &map in orientations {
            let (min, max) = map.bounds_of(cells, bounds);
            let last = (max.0 - min.0, max.1 - min.1);
            let length = least_body_length(turned(cells, map, min), last, &mut scratch);
            candidates.push((length, cells, map, min));
        }
    }
    candidates.sort_unstable_by_key(|&(length, ..)| length);
    let mut best: Option<String> = None;
    for (length, cells, map, corner) in candidates {
        if length > best.as_ref().map_or(MAX_CODE_LENGTH, String::len) {
            break;
        }
        best = best_body(best.into_iter().chain([encode_body(turned(cells, map, corner))]));
    }
    best
}

pub(super) fn code(prefix: &str, body: Option<String>) -> String {
    body.map_or_else(|| format!("ov_{prefix}"), |body| format!("x{prefix}_{body}"))
}

/// The phases of a pattern this far past the limit are taken to be past it too.
pub(super) fn is_far_too_large(bounds: &Rect) -> bool {
    bounds.width() * bounds.height() > (16 * MAX_CODE_AREA as u64).into()
}
