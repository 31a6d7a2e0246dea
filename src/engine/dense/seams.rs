//! What a tile at the edge of a bounded grid sees beyond it.
//!
//! The grid is unfolded: a position off it shows the cell that the edges' joins put there. Those
//! images evolve like their originals for a whole pass, as long as the rule cannot tell a turned
//! neighbourhood from a straight one. For other rules, passes on twisted grids are one generation.

use super::lattice::{corner_of, tile_of};
use crate::geometry::Cell;
use crate::hash::HashSet;
use crate::kernel::{Bitmap, TILE_SIDE, Tile, TileShape};
use crate::rule::Grid;
use std::sync::Arc;

/// Cells adjacent in a row of the window that show cells adjacent in a row of one unit.
#[derive(PartialEq, Eq, Hash)]
struct Run {
    /// The tile among the sources, and the unit within it.
    source: (u16, u16),
    /// The column and row of the first cell, in its unit and in the window.
    from: (u8, u8),
    to: (u16, u16),
    len: u8,
    reversed: bool,
}

/// Which cells of a window are on the grid, and which show others. It is the same all along an edge.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub inside: Bitmap,
    runs: Vec<Run>,
}

#[derive(Clone)]
pub(super) struct Seams {
    pub view: Arc<View>,
    /// The tiles that this one sees through an edge, which therefore see it.
    pub sources: Vec<Cell>,
}

/// The distinct views of a grid.
#[derive(Clone, Default)]
pub(super) struct Views {
    known: HashSet<Arc<View>>,
    pub bytes: usize,
}

impl Views {
    /// `None` if the tile's window lies wholly on the grid.
    pub fn seams(&mut self, shape: TileShape, grid: &Grid, tile: Cell) -> Option<Seams> {
        let ((left, top), side, halo) =
            (corner_of(shape, tile), shape.window_side(), shape.halo as i64);
        let position = |x: usize, y: usize| (left - halo + x as i64, top - halo + y as i64);
        if grid.holds(position(0, 0)) && grid.holds(position(side - 1, side - 1)) {
            return None;
        }
        let (mut view, mut sources) = (View::default(), Vec::new());
        view.inside.reset(side, 1);
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            if grid.holds(position(x, y)) {
                view.inside.row_mut(0, y)[x / 64] |= 1 << (x % 64);
            } else if grid.is_within(halo, position(x, y))
                && let Some(original) = grid.locate(position(x, y))
            {
                view.show(shape, &mut sources, original, (x as u16, y as u16));
            }
        }
        let bytes = size_of::<View>() + side * side / 7 + view.runs.capacity() * size_of::<Run>();
        let known = self.known.len();
        let view = Arc::clone(self.known.get_or_insert(Arc::new(view)));
        self.bytes += bytes * (self.known.len() - known);
        Some(Seams { view, sources })
    }
}

impl View {
    fn show(&mut self, shape: TileShape, sources: &mut Vec<Cell>, original: Cell, to: (u16, u16)) {
        let tile = tile_of(shape, original);
        let (left, top) = corner_of(shape, tile);
        let (x, y) = ((original.0 - left) as usize, (original.1 - top) as usize);
        let source = sources.iter().position(|&known| known == tile).unwrap_or_else(|| {
            sources.push(tile);
            sources.len() - 1
        });
        let source = (source as u16, shape.unit_at(x, y) as u16);
        let from = ((x % TILE_SIDE) as u8, (y % TILE_SIDE) as u8);
        if let Some(run) = self.runs.last_mut()
            && (run.source, run.from.1) == (source, from.1)
            && (run.to.0 + u16::from(run.len), run.to.1) == to
        {
            let (forward, backward) =
                (run.from.0 + run.len == from.0, from.0 + run.len == run.from.0);
            if forward && !run.reversed || backward && (run.reversed || run.len == 1) {
                (run.len, run.reversed) = (run.len + 1, backward);
                return;
            }
        }
        self.runs.push(Run { source, from, to, len: 1, reversed: false });
    }
}

impl Seams {
    /// What it takes beside its view.
    pub fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.sources.capacity() * size_of::<Cell>()
    }

    /// Whether any edge in the window is joined.
    pub fn has_images(&self) -> bool {
        !self.view.runs.is_empty()
    }

    /// Gives `add` the x, the y and the cells of each run that shows through the edges, in the plane
    /// whose units `plane_at` gives for each tile.
    #[inline(always)]
    pub fn images<'a>(
        &self,
        plane_at: impl Fn(Cell) -> &'a [Tile],
        mut add: impl FnMut(usize, usize, u64),
    ) {
        // Only a thin grid with a shift shows more tiles than this, one for each lap.
        let mut planes: [&[Tile]; 36] = [&[]; _];
        planes.iter_mut().zip(&self.sources).for_each(|(plane, &at)| *plane = plane_at(at));
        let source =
            |at: usize| planes.get(at).copied().unwrap_or_else(|| plane_at(self.sources[at]));
        for run in &self.view.runs {
            let unit = &source(run.source.0.into())[usize::from(run.source.1)];
            let row = unit.row(usize::from(run.from.1) % TILE_SIDE);
            let cells = if run.reversed {
                row.reverse_bits() >> (63 - run.from.0)
            } else {
                row >> run.from.0
            };
            add(run.to.0.into(), run.to.1.into(), cells & ((1 << run.len) - 1));
        }
    }
}
