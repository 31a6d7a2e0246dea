//! Squares of 16×16 cells as bit planes, which look the same in every layout.

use crate::geometry::{Level, QUADRANTS};
use crate::store::{Full, Id, Store};

/// For each plane, its rows from the top.
#[derive(Default)]
pub(super) struct Planes(pub [[u16; 16]; 8]);

impl Planes {
    pub const LEVEL: Level = 4;

    /// `id` is a square of [`Self::LEVEL`].
    pub fn of(store: &Store, id: Id) -> Self {
        let mut planes = Self::default();
        planes.read(store, id, Self::LEVEL, (0, 0));
        planes
    }

    fn read(&mut self, store: &Store, id: Id, level: Level, (x, y): (usize, usize)) {
        let (layout, half) = (store.layout(), 1 << (level - 1));
        if id.is_empty() {
            return;
        }
        if level > layout.leaf_level() {
            for (q, child) in store.children(id).into_iter().enumerate() {
                self.read(store, child, level - 1, (x + q % 2 * half, y + q / 2 * half));
            }
            return;
        }
        let leaf = store.leaf(id);
        for (plane, rows) in self.0[..layout.planes()].iter_mut().enumerate() {
            for (dy, row) in rows[y..][..layout.leaf_side()].iter_mut().enumerate() {
                *row |= (layout.row(&leaf, plane, dy) << x) as u16;
            }
        }
    }

    /// The square of `store` with these cells. Planes that its layout lacks are left out.
    pub fn interned(&self, store: &mut Store) -> Result<Id, Full> {
        self.intern(store, Self::LEVEL, (0, 0))
    }

    fn intern(&self, store: &mut Store, level: Level, (x, y): (usize, usize)) -> Result<Id, Full> {
        let (layout, half) = (store.layout(), 1 << (level - 1));
        if level == layout.leaf_level() {
            let leaf = layout.leaf_of_rows(8, |plane, dy| u64::from(self.0[plane][y + dy]) >> x);
            return store.add_leaf(&leaf);
        }
        let mut children = [Id::EMPTY; 4];
        for q in QUADRANTS {
            children[q] = self.intern(store, level - 1, (x + q % 2 * half, y + q / 2 * half))?;
        }
        store.join(children)
    }
}
