//! Set operations and cropping.

use super::{Memo, Tree, deeper};
use crate::geometry::{Axis, LEAF_LEVEL, Level, Rect, side};
use crate::leaf::Leaf;
use crate::store::{Full, Id, Store, job};
use num_bigint::{BigInt, Sign};

/// The values are job questions, clear of those that the engines ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Merge {
    Union = 1 << 30,
    Difference,
}

fn merge(store: &mut Store, how: Merge, a: Id, b: Id, level: Level) -> Result<Id, Full> {
    match how {
        Merge::Union if a.is_empty() || a == b => return Ok(b),
        Merge::Difference if a.is_empty() || a == b => return Ok(Id::EMPTY),
        _ if b.is_empty() => return Ok(a),
        _ => {}
    }
    if level == LEAF_LEVEL {
        let leaf = store
            .leaf(a)
            .zip(store.leaf(b), |a, b| if how == Merge::Union { a | b } else { a & !b });
        return store.add_leaf(&leaf);
    }
    let job = store.join(job(a, b, how as u32))?;
    if !store.node(job).result().is_known() {
        let mut quad = store.children(a);
        for (child, other) in quad.iter_mut().zip(store.children(b)) {
            *child = deeper(level, || merge(store, how, *child, other, level - 1))?;
        }
        let merged = store.join(quad)?;
        store.node(job).set_result(merged);
    }
    Ok(store.node(job).result())
}

/// Clears all on one side of a line.
struct Cut {
    axis: Axis,
    /// The first line of the far part, counted from the tree's corner.
    at: BigInt,
    keep_far: bool,
    memo: Memo,
}

impl Cut {
    fn apply(&mut self, store: &mut Store, id: Id, level: Level) -> Result<Id, Full> {
        if id.is_empty() {
            return Ok(id);
        }
        if level == LEAF_LEVEL {
            let at = self.at.iter_u32_digits().next().unwrap_or(0) % 16;
            let kept = if self.keep_far { u16::MAX << at } else { !(u16::MAX << at) };
            let mask =
                |y: usize| if self.axis == Axis::X { kept } else { (kept >> y & 1).wrapping_neg() };
            let leaf = store.leaf(id).zip(&Leaf(std::array::from_fn(mask)), |row, mask| row & mask);
            return store.add_leaf(&leaf);
        }
        if let Some(known) = self.memo.image(id) {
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
    pub fn merged(self, store: &mut Store, how: Merge, other: Self) -> Result<Self, Full> {
        let level = self.level.max(other.level);
        let (a, b) = (self.expanded(store, level)?, other.expanded(store, level)?);
        Self { id: merge(store, how, a.id, b.id, level)?, level }.trimmed(store)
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
                self.id = Cut { axis, at, keep_far, memo: Memo::default() }
                    .apply(store, self.id, self.level)?;
            } else if all_far != keep_far {
                return Ok(Self::EMPTY);
            }
        }
        self.trimmed(store)
    }
}
