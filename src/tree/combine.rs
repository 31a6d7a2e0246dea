//! Set operations and cropping.

use super::{Memo, Tree, deeper};
use crate::geometry::{Axis, Level, Point, Rect, low_word, side};
use crate::store::{Full, Id, Question, Store};
use num_bigint::{BigInt, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperation {
    /// Where both are live, the second gives the state.
    Union,
    /// The cells of the first that are dead in the second.
    Difference,
    /// The cells of the first that have another state in the second.
    Unmatched,
}

fn combine(store: &mut Store, how: SetOperation, a: Id, b: Id, level: Level) -> Result<Id, Full> {
    match how {
        SetOperation::Union if a.is_empty() || a == b => return Ok(b),
        _ if a.is_empty() || a == b => return Ok(Id::EMPTY),
        _ if b.is_empty() => return Ok(a),
        _ => {}
    }
    let layout = store.layout();
    if level == layout.leaf_level() {
        let (a, b) = (store.leaf(a), store.leaf(b));
        return store.add_leaf(&match how {
            SetOperation::Union => layout.union(&a, &b),
            SetOperation::Difference => layout.difference(&a, &b),
            SetOperation::Unmatched => layout.unmatched(&a, &b),
        });
    }
    let question = match how {
        SetOperation::Union => Question::Union,
        SetOperation::Difference => Question::Difference,
        SetOperation::Unmatched => Question::Unmatched,
    };
    let job = store.join(question.about(a, b))?;
    if !store.node(job).result().is_known() {
        let mut quad = store.children(a);
        for (child, other) in quad.iter_mut().zip(store.children(b)) {
            *child = deeper(level, || combine(store, how, *child, other, level - 1))?;
        }
        let combined = store.join(quad)?;
        store.node(job).set_result(combined);
    }
    Ok(store.node(job).result())
}

/// Clears all on one side of a line.
struct Cut {
    axis: Axis,
    /// The first line of the far part, counted from the tree's corner.
    at: BigInt,
    keep_far: bool,
    memo: Memo<Id>,
}

impl Cut {
    fn apply(&mut self, store: &mut Store, id: Id, level: Level) -> Result<Id, Full> {
        if id.is_empty() {
            return Ok(id);
        }
        let layout = store.layout();
        if level == layout.leaf_level() {
            let at = low_word(&self.at) as usize % layout.leaf_side();
            let kept = if self.keep_far { u64::MAX << at } else { !(u64::MAX << at) };
            return store.add_leaf(&layout.masked(&store.leaf(id), self.axis, kept));
        }
        if let Some(known) = self.memo.get(id) {
            return Ok(known);
        }
        let crosses_far = self.at.bit((level - 1).into());
        let (halves, mut quad) = (self.axis.halves(), store.children(id));
        for q in halves[usize::from(crosses_far)] {
            quad[q] = deeper(level, || self.apply(store, quad[q], level - 1))?;
        }
        if crosses_far == self.keep_far {
            halves[usize::from(!crosses_far)].into_iter().for_each(|q| quad[q] = Id::EMPTY);
        }
        self.memo.join_image(store, id, quad)
    }
}

impl Tree {
    pub fn combined(self, store: &mut Store, how: SetOperation, other: Self) -> Result<Self, Full> {
        let level = self.level.max(other.level);
        let (a, b) = (self.expanded(store, level)?, other.expanded(store, level)?);
        let id = combine(store, how, a.id(store), b.id(store), level)?;
        Self::new(store, id, level).trimmed(store)
    }

    pub fn cropped(mut self, store: &mut Store, rect: &Rect) -> Result<Self, Full> {
        let Some(cuts) = cuts(rect, &self.corner(), self.level) else { return Ok(Self::EMPTY) };
        for (axis, at, keep_far) in cuts {
            let mut cut = Cut { axis, at, keep_far, memo: Memo::default() };
            self.id = cut.apply(store, self.id(store), self.level)?;
        }
        self.trimmed(store)
    }
}

/// The sides of `rect` that cross a square, or `None` if the two do not meet. Each has the first
/// coordinate of its far side, counted from the square's corner, and whether that side is kept.
pub(super) fn cuts(rect: &Rect, corner: &Point, level: Level) -> Option<Vec<(Axis, BigInt, bool)>> {
    let mut cuts = Vec::new();
    for (axis, at, keep_far) in [
        (Axis::X, &rect.min_x - &corner.x, true),
        (Axis::X, &rect.max_x + 1 - &corner.x, false),
        (Axis::Y, &rect.min_y - &corner.y, true),
        (Axis::Y, &rect.max_y + 1 - &corner.y, false),
    ] {
        let (all_far, all_near) = (at.sign() != Sign::Plus, at >= side(level));
        if !all_far && !all_near {
            cuts.push((axis, at, keep_far));
        } else if all_far != keep_far {
            return None;
        }
    }
    Some(cuts)
}
