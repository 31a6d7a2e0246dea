//! The bounding box, found by following each edge down the tree.

use super::Tree;
use crate::geometry::{Axis, Rect, side};
use crate::store::{Id, Store};
use num_bigint::BigInt;

impl Tree {
    pub fn bounding_box(self, store: &Store) -> Option<Rect> {
        (!self.is_empty()).then(|| {
            let (corner, last) = (self.corner(), side(self.level) - 1);
            Rect {
                max_x: &corner.x + &last - self.margin(store, Axis::X, true),
                max_y: &corner.y + &last - self.margin(store, Axis::Y, true),
                min_x: corner.x + self.margin(store, Axis::X, false),
                min_y: corner.y + self.margin(store, Axis::Y, false),
            }
        })
    }

    /// The empty lines between one side of the tree and its first live cell.
    fn margin(self, store: &Store, axis: Axis, from_far_side: bool) -> BigInt {
        let (halves, layout) = (axis.halves(), store.layout());
        let (outer, inner) =
            (halves[usize::from(from_far_side)], halves[usize::from(!from_far_side)]);
        let mut margin = BigInt::ZERO;
        // The distinct squares on the outermost line of squares that is not empty.
        let (mut line, mut below) = (vec![self.id(store)], Vec::new());
        for level in (layout.leaf_level()..self.level).rev() {
            let take = |half: [usize; 2], below: &mut Vec<Id>| {
                below.extend(
                    line.iter()
                        .flat_map(|&id| half.map(|q| store.children(id)[q]))
                        .filter(|id| !id.is_empty()),
                );
            };
            take(outer, &mut below);
            if below.is_empty() {
                margin.set_bit(level.into(), true);
                take(inner, &mut below);
            }
            below.sort_unstable();
            below.dedup();
            line.clear();
            std::mem::swap(&mut line, &mut below);
        }
        let used = line.iter().fold(0, |any, &id| any | layout.occupied(&store.leaf(id), axis));
        let beyond_last = layout.leaf_side() as u32 - 1 - used.ilog2();
        margin + if from_far_side { beyond_last } else { used.trailing_zeros() }
    }
}
