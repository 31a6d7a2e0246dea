//! Filled rectangles, and squares that are taken apart down to single cells.

use super::{SetOperation, Tree};
use crate::geometry::{Axis, FIRST_ROW, Level, Point, QUADRANTS, Quad, Rect, SE};
use crate::leaf::Leaf;
use crate::store::{Full, Id, Store};

/// The quadrants of a square of any level from 1. One that is smaller than a leaf lies in the
/// top-left corner of a leaf of its own.
pub(crate) fn quadrants(store: &mut Store, id: Id, level: Level) -> Result<Quad<Id>, Full> {
    let layout = store.layout();
    if level > layout.leaf_level() {
        return Ok(store.children(id));
    }
    let (block, half) = ([store.leaf(id), Leaf::EMPTY, Leaf::EMPTY, Leaf::EMPTY], 1 << (level - 1));
    let mut parts = [Id::EMPTY; 4];
    for q in QUADRANTS {
        let (moved, lines) = (layout.window(&block, q % 2 * half, q / 2 * half), (1 << half) - 1);
        let part = layout.masked(&layout.masked(&moved, Axis::X, lines), Axis::Y, lines);
        parts[q] = store.add_leaf(&part)?;
    }
    Ok(parts)
}

impl Tree {
    /// Every cell of `rect`, in state 1.
    fn filled(store: &mut Store, rect: &Rect) -> Result<Self, Full> {
        let (layout, level) = (store.layout(), Self::level_around(rect));
        let mut id = store.add_leaf(&layout.filled(1))?;
        for _ in layout.leaf_level()..level {
            id = store.join([id; 4])?;
        }
        Self::new(store, id, level).cropped(store, rect)
    }

    /// The dead cells of `bounds` and the live ones, as two squares that start at its corner, with
    /// their level. It must hold every live cell.
    pub fn dead_and_live(self, store: &mut Store, bounds: &Rect) -> Result<(Level, [Id; 2]), Full> {
        // From this corner on, a rectangle lies in the south-east quadrant of a tree.
        let by = Point::new(0, FIRST_ROW).minus(&bounds.corner());
        let (all, live) = (Self::filled(store, &bounds.moved(&by))?, self.shifted(store, &by)?);
        let dead = all.combined(store, SetOperation::Difference, live)?;
        let mut quadrant = |tree: Self| {
            let whole = tree.expanded(store, all.level)?;
            Ok::<_, Full>(store.children(whole.id(store))[SE])
        };
        Ok((all.level - 1, [quadrant(dead)?, quadrant(live)?]))
    }
}
