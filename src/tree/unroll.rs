//! A bounded grid as it looks from inside: a part of the plane, on which a torus repeats.

use super::{SetOperation, Tree};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::rule::{Grid, Topology};
use crate::store::{Full, Store};
use num_bigint::BigInt;

impl Tree {
    /// The cells, with what the joins of `grid` put up to `margin` beyond its edges.
    ///
    /// Where a join turns what crosses it, it fails unless no cell is that near an edge.
    pub fn unrolled(self, store: &mut Store, grid: Option<&Grid>, margin: u64) -> Result<Self> {
        let Some((grid, bounds)) = grid.zip(self.bounding_box(store)) else { return Ok(self) };
        if grid.covers(&bounds.grown(margin)) {
            return Ok(self);
        }
        if grid.is_twisted() {
            return Err(Error::unsupported(format!(
                "objects cannot be followed across the edges of the grid :{grid}, which turn them, and there are cells within {margin} of an edge"
            )));
        }
        self.repeated(store, grid, grid.spanning(&bounds).grown(margin))
            .map_err(|Full| store.exhausted())
    }

    /// The cells, with those that are off a torus brought onto it. Fails for cells off any other grid.
    pub fn rolled(self, store: &mut Store, grid: Option<&Grid>) -> Result<Self> {
        let Some((grid, bounds)) = grid.zip(self.bounding_box(store)) else { return Ok(self) };
        if grid.covers(&bounds) {
            return Ok(self);
        }
        if !matches!(grid.topology, Topology::Torus { .. }) {
            return Err(Error::invalid(format!("a cell would lie outside the grid :{grid}")));
        }
        let area = grid.spanning(&bounds);
        (self.repeated(store, grid, area.union(&bounds)).and_then(|all| all.cropped(store, &area)))
            .map_err(|Full| store.exhausted())
    }

    /// On a torus, every copy in `window`, which must hold the cells.
    fn repeated(mut self, store: &mut Store, grid: &Grid, window: Rect) -> Result<Self, Full> {
        let &Grid { topology: Topology::Torus { shift }, width, height } = grid else {
            return Ok(self);
        };
        // A slanting lap goes first, in a space so wide that the straight one can bring its copies back.
        let mut laps = [(width, (width, -shift.1)), (height, (-shift.0, height))];
        if shift.0 != 0 {
            laps.reverse();
        }
        let slant = (shift.0.abs() + shift.1.abs()) as u64;
        let drift = (window.longer_side() / laps[0].0.max(1) as u64 + 1u8) * slant;
        let space = window.grown(drift);
        let extent = BigInt::from(space.longer_side());
        for (length, (x, y)) in laps.into_iter().filter(|&(length, _)| length > 0) {
            for way in [1, -1] {
                let mut times = BigInt::from(1);
                while &times * length < extent {
                    let by = Point::new(&times * way * x, &times * way * y);
                    let part = self.cropped(store, &space.moved(&Point::default().minus(&by)))?;
                    let part = part.shifted(store, &by)?;
                    self = self.combined(store, SetOperation::Union, part)?;
                    times *= 2;
                }
            }
        }
        self.cropped(store, &window)
    }
}
