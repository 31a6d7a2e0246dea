//! What a tile at the edge of a bounded grid sees beyond it.
//!
//! The grid is unfolded: a position off it shows the cell that the edges' joins put there. Those
//! images evolve like their originals for a whole pass, as long as the rule cannot tell a turned
//! neighbourhood from a straight one. For other rules, passes on twisted grids are one generation.

use super::lattice::{corner_of, tile_of};
use crate::geometry::Cell;
use crate::hash::HashSet;
use crate::kernel::{HALO, TILE_SIDE, Tile, WINDOW_SIDE, Window};
use crate::rule::Grid;
use std::sync::Arc;

/// Cells adjacent in a row of the window that show cells adjacent in a row of one tile.
#[derive(PartialEq, Eq, Hash)]
struct Run {
    source: u16,
    /// The column and row of the first cell, in its tile and in the window.
    from: (u8, u8),
    to: (u8, u8),
    len: u8,
    reversed: bool,
}

/// Which cells of a window are on the grid, and which show others. It is the same all along an edge.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct View {
    pub inside: Window,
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
    pub fn seams(&mut self, grid: &Grid, tile: Cell) -> Option<Seams> {
        let (left, top) = corner_of(tile);
        let position =
            |x: usize, y: usize| (left - HALO as i64 + x as i64, top - HALO as i64 + y as i64);
        if grid.holds(position(0, 0)) && grid.holds(position(WINDOW_SIDE - 1, WINDOW_SIDE - 1)) {
            return None;
        }
        let (mut view, mut sources) =
            (View { inside: [0; WINDOW_SIDE], runs: Vec::new() }, Vec::new());
        for (x, y) in (0..WINDOW_SIDE).flat_map(|y| (0..WINDOW_SIDE).map(move |x| (x, y))) {
            if grid.holds(position(x, y)) {
                view.inside[y] |= 1 << x;
            } else if grid.is_within(HALO as i64, position(x, y))
                && let Some(original) = grid.locate(position(x, y))
            {
                view.show(&mut sources, original, (x as u8, y as u8));
            }
        }
        let bytes = size_of::<View>() + view.runs.capacity() * size_of::<Run>();
        let known = self.known.len();
        let view = Arc::clone(self.known.get_or_insert(Arc::new(view)));
        self.bytes += bytes * (self.known.len() - known);
        Some(Seams { view, sources })
    }
}

impl View {
    fn show(&mut self, sources: &mut Vec<Cell>, original: Cell, to: (u8, u8)) {
        let tile = tile_of(original);
        let (left, top) = corner_of(tile);
        let from = ((original.0 - left) as u8, (original.1 - top) as u8);
        let source = sources.iter().position(|&known| known == tile).unwrap_or_else(|| {
            sources.push(tile);
            sources.len() - 1
        }) as u16;
        if let Some(run) = self.runs.last_mut()
            && (run.source, run.from.1, (run.to.0 + run.len, run.to.1)) == (source, from.1, to)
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

    /// The cells that show through the edges, if any edge is joined.
    pub fn images<'a>(&self, tile_at: impl Fn(Cell) -> &'a Tile) -> Option<Window> {
        // Only a thin grid with a shift shows more tiles than this, one for each lap.
        let mut tiles = [&Tile::EMPTY; 36];
        tiles.iter_mut().zip(&self.sources).for_each(|(tile, &at)| *tile = tile_at(at));
        let source =
            |at: usize| tiles.get(at).copied().unwrap_or_else(|| tile_at(self.sources[at]));
        let mut images = [0; WINDOW_SIDE];
        for run in &self.view.runs {
            let row = source(run.source.into()).row(usize::from(run.from.1) % TILE_SIDE);
            let cells = if run.reversed {
                row.reverse_bits() >> (63 - run.from.0)
            } else {
                row >> run.from.0
            };
            images[usize::from(run.to.1)] |= (cells & ((1 << run.len) - 1)) << run.to.0;
        }
        (!self.view.runs.is_empty()).then_some(images)
    }
}
