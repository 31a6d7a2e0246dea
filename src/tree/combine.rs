//! Set operations and cropping.

use super::{Memo, Tree, deeper};
use crate::geometry::{Axis, Level, Rect, side};
use crate::store::{Full, Id, Question, Store};
use num_bigint::{BigInt, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperation {
    Union,
    Difference,
}

fn combine(store: &mut Store, how: SetOperation, a: Id, b: Id, level: Level) -> Result<Id, Full> {
    match how {
        SetOperation::Union if a.is_empty() || a == b => return Ok(b),
        SetOperation::Difference if a.is_empty() || a == b => return Ok(Id::EMPTY),
        _ if b.is_empty() => return Ok(a),
        _ => {}
    }
    let layout = store.layout();
    if level == layout.leaf_level() {
        let (a, b) = (store.leaf(a), store.leaf(b));
        return store.add_leaf(&match how {
            SetOperation::Union => layout.union(&a, &b),
            SetOperation::Difference => layout.difference(&a, &b),
        });
    }
    let question = match how {
        SetOperation::Union => Question::Union,
        SetOperation::Difference => Question::Difference,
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
            let at = self.at.iter_u32_digits().next().unwrap_or(0) as usize % layout.leaf_side();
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
        let corner = self.corner();
        for (axis, at, keep_far) in [
            (Axis::X, &rect.min_x - &corner.x, true),
            (Axis::X, &rect.max_x + 1 - &corner.x, false),
            (Axis::Y, &rect.min_y - &corner.y, true),
            (Axis::Y, &rect.max_y + 1 - &corner.y, false),
        ] {
            let (all_far, all_near) = (at.sign() != Sign::Plus, at >= side(self.level));
            if !all_far && !all_near {
                self.id = Cut { axis, at, keep_far, memo: Memo::default() }.apply(
                    store,
                    self.id(store),
                    self.level,
                )?;
            } else if all_far != keep_far {
                return Ok(Self::EMPTY);
            }
        }
        self.trimmed(store)
    }
}
