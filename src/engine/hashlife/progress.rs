//! How far a step has come, read from the lists that one thread is in the middle of.

use super::stride::Stride;
use crate::geometry::Level;
use crate::light_cone::LightCone;

/// How far the list of one level has come, in chunks.
pub(super) struct Position {
    pub level: Level,
    pub done: usize,
    pub total: usize,
    pub second_stage: bool,
}

/// The progress of an unfinished step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    /// An estimate of the base-2 logarithm of the generations that its work amounts to.
    pub estimate: f64,
    /// The exponent of a smaller step that it has done for all of the pattern, on its way.
    pub complete: Option<u32>,
}

impl Reach {
    pub const NONE: Self = Self { estimate: f64::NEG_INFINITY, complete: None };

    /// `trail` has the positions from the top level down.
    pub(super) fn of(trail: &[Position], stride: Stride, cone: LightCone) -> Self {
        let has_moved = |position: &Position| position.done > 0 || position.second_stage;
        let Some(first) = trail.iter().position(has_moved) else { return Self::NONE };
        let fraction = trail[first..].iter().rev().fold(0.0, |below: f64, position| {
            let stages = if stride.is_full_at(cone, position.level) { 2.0 } else { 1.0 };
            let of_chunk = (f64::from(position.second_stage) + below) / stages;
            (position.done as f64 + of_chunk) / position.total as f64
        });
        let exponent = stride.exponent().min(cone.exponent_at(trail[first].level));
        let is_whole = trail[..=first].iter().all(|position| position.total == 1);
        Self {
            estimate: fraction.log2() + f64::from(exponent),
            complete: is_whole.then(|| exponent - 1),
        }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            estimate: self.estimate.max(other.estimate),
            complete: self.complete.max(other.complete),
        }
    }
}
