//! How the rules beyond two states and the nearest neighbours are run.

use super::bitmap::Bitmap;
use super::larger::{self, RunningSums};
use super::planes::PlaneRule;
use super::walk::Walker;
use crate::geometry::FIRST_ROW;
use crate::rule::{Family, Rule};
use std::cell::RefCell;

#[derive(Clone, Debug)]
pub(super) enum Method {
    Planes(PlaneRule),
    Walk(Walker),
    /// The corners of all squares and tiles have the same parity, which a triangular rule needs.
    Sums {
        sums: RunningSums,
        is_corner_odd: bool,
    },
}

impl Method {
    /// `None` for a two-state rule on the nearest neighbours, which needs only its circuit.
    pub fn of(rule: &Rule) -> Option<Self> {
        Some(match rule.family() {
            Family::TwoState(_) => return None,
            &Family::Generations { states, .. } => Self::Planes(PlaneRule::Generations { states }),
            &Family::History { neighbours, .. } => Self::Planes(PlaneRule::History { neighbours }),
            Family::Tree(tree) => Self::Walk(Walker::new(tree, rule.fills_space())),
            Family::LargerThanLife(larger) => Self::Sums {
                sums: RunningSums::new(larger),
                is_corner_odd: rule.is_odd_cell((0, FIRST_ROW)),
            },
        })
    }
}

/// A thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    pub window: Bitmap,
    pub next: Bitmap,
    pub sums: larger::Scratch,
}

thread_local! {
    pub(super) static SCRATCH: RefCell<Scratch> = RefCell::default();
}
