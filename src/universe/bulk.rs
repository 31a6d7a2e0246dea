//! Many cells at once, in and out, as lists or bitmaps.

use super::Universe;
use crate::error::{Error, Result};
use crate::format::lacks;
use crate::geometry::{Cell, Point, Rect};
use crate::layout::Layout;
use crate::store::{Full, Reservation, Store};
use crate::tree::{LeafMap, RowBuilder, SetOperation, check_level};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

impl Universe {
    /// The live cells as (x, y), in reading order.
    ///
    /// # Errors
    ///
    /// If a coordinate does not fit in an `i64`, or the list in the memory limit.
    /// [`cells_in`](Self::cells_in) has neither limit.
    pub fn to_cells(&self) -> Result<Vec<(i64, i64)>> {
        let mut cells = self.listed(|cell, _| cell)?;
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        Ok(cells)
    }

    /// The same cells as (x, y, state).
    ///
    /// # Errors
    ///
    /// As for [`to_cells`](Self::to_cells).
    pub fn to_states(&self) -> Result<Vec<(i64, i64, u8)>> {
        let mut cells = self.listed(|(x, y), state| (x, y, state))?;
        cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
        Ok(cells)
    }

    /// The states in `rect`, one byte for each cell, in reading order.
    ///
    /// ```
    /// use farlife::{Rect, Universe};
    ///
    /// let (mut glider, rect) = (Universe::builtin("glider")?, Rect::new(0, 1, 3, 2).unwrap());
    /// assert_eq!(glider.to_bitmap(&rect)?, [0, 0, 1, 1, 1, 1]);
    /// glider.set_bitmap(&rect, &[1, 0, 0, 0, 0, 0])?;
    /// assert_eq!(glider.to_cells()?, [(1, 0), (0, 1)]);
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the bitmap does not fit in the memory limit.
    pub fn to_bitmap(&self, rect: &Rect) -> Result<Vec<u8>> {
        let area = rect.width() * rect.height();
        let (mut bitmap, _held) = self.room_for(&area, "the bitmap")?;
        let [area, width] = [area, rect.width()].map(|len| len.to_usize().expect("it fits"));
        bitmap.resize(area, 0);
        let mut part = self.clone();
        part.crop(rect)?;
        part.read(|store, tree| {
            for ((x, y), state) in tree.flat_states(store, &rect.corner()) {
                bitmap[y as usize * width + x as usize] = state;
            }
        });
        Ok(bitmap)
    }

    /// Gives the cells of `rect` these states, in reading order. Those outside it stay.
    ///
    /// # Errors
    ///
    /// Unless there is one state for each cell, the rule has them all, and `rect` is on its grid.
    /// Nothing has changed then.
    pub fn set_bitmap(&mut self, rect: &Rect, states: &[u8]) -> Result<()> {
        let (width, height) = (rect.width(), rect.height());
        let Some(width) = width.to_usize().filter(|_| &width * &height == states.len().into())
        else {
            return Err(Error::invalid(format!(
                "a bitmap of {width} by {height} cells cannot have {} states",
                states.len()
            )));
        };
        self.check_state(states.iter().copied().fold(0, u8::max))?;
        self.check_on_grid(rect)?;
        check_level(rect.corner().bits())?;
        self.edit(|store, tree| {
            let mut rows = RowBuilder::new(store, &rect.corner());
            for (y, row) in (0..).zip(states.chunks(width)) {
                let mut x = 0;
                for run in row.chunk_by(|a, b| a == b) {
                    if run[0] != 0 {
                        rows.run(store, (x, y), run.len() as u64, run[0])?;
                    }
                    x += run.len() as u64;
                }
            }
            let (new, old) = (rows.finish(store)?, tree.cropped(store, rect)?);
            let outside = tree.combined(store, SetOperation::Difference, old)?;
            outside.combined(store, SetOperation::Union, new)
        })
    }

    /// Gives each cell (x, y, state) its state, which may be 0. One that comes twice gets the later.
    ///
    /// # Errors
    ///
    /// For a state that the rule lacks, or a live cell off its grid. Nothing has changed then.
    pub fn set_states(&mut self, cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Result<()> {
        // The iterator is the caller's code, so it must not run while the cache is locked.
        let mut own = Store::new(self.budget(), Layout::of(self.rule()))?;
        let (mut cleared, mut live) = (LeafMap::new(&own), LeafMap::new(&own));
        for (x, y, state) in cells {
            self.check_state(state)?;
            let clearing = if state == 0 { cleared.set(&mut own, (x, y), 1) } else { Ok(()) };
            clearing
                .and_then(|()| live.set(&mut own, (x, y), state))
                .map_err(|Full| own.exhausted())?;
        }
        let mut finish = |leaves: LeafMap| {
            leaves.into_tree(&mut own, &Point::default()).map_err(|Full| own.exhausted())
        };
        let (cleared, live) = (finish(cleared)?, finish(live)?);
        live.bounding_box(&own).map_or(Ok(()), |bounds| self.check_on_grid(&bounds))?;
        self.edit(|store, tree| {
            let (cleared, live) = (cleared.copied(&own, store)?, live.copied(&own, store)?);
            let kept = tree.combined(store, SetOperation::Difference, cleared)?;
            kept.combined(store, SetOperation::Union, live)
        })
    }

    pub(super) fn check_state(&self, state: u8) -> Result<()> {
        if usize::from(state) >= self.rule().states() {
            return Err(lacks(self.rule(), state.into()));
        }
        Ok(())
    }

    /// An item for each live cell, in no particular order.
    fn listed<T>(&self, item: impl Fn(Cell, u8) -> T) -> Result<Vec<T>> {
        let is_near = |bounds: Rect| {
            let ends = [bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y];
            ends.iter().all(|at| at.to_i64().is_some())
        };
        if !self.bounding_box().is_none_or(is_near) {
            return Err(Error::limit("a cell is too far away for coordinates of 64 bits"));
        }
        let (mut list, _held) = self.room_for(&self.population(), "the list of cells")?;
        self.read(|store, tree| {
            let cells = tree.flat_states(store, &Point::default());
            list.extend(cells.map(|(cell, state)| item(cell, state)));
        });
        Ok(list)
    }

    /// An empty list with room for `len` items, which counts against the limit while it is filled.
    fn room_for<T>(&self, len: &BigUint, what: &str) -> Result<(Vec<T>, Reservation)> {
        let allocate = || {
            let (len, mut list) = (len.to_usize().ok_or(Full)?, Vec::new());
            let held = self.budget().reserve(len.checked_mul(size_of::<T>()).ok_or(Full)?)?;
            list.try_reserve_exact(len)?;
            Ok((list, held))
        };
        allocate().map_err(|Full| self.budget().refusal(what))
    }
}
