//! The dense engine's base case for tiles of several units: gather a window, advance it, keep its middle.

use super::bitmap::Bitmap;
use super::circuit::{VectorTask, WINDOW_SIDE};
use super::form::Form;
use super::method::{Method, Scratch};
use super::planes::PlanePass;
use super::shape::TileShape;
use super::tile::{self, HALO, TILE_SIDE, Tile};
use super::vector::Vector;

/// What a window that crosses the edge of a grid holds beyond it.
#[derive(Clone, Copy)]
pub(crate) struct Edge<'a> {
    /// The cells that are on the grid.
    pub inside: &'a Bitmap,
    /// Adds the cells that show through joined edges; without it the outside is held dead.
    pub add_images: Option<&'a dyn Fn(&mut Bitmap)>,
}

/// A pass over the middle one of nine tiles.
pub(crate) struct TilePass<'a> {
    pub around: [&'a [Tile]; 9],
    pub edge: Option<Edge<'a>>,
    pub generations: u8,
    /// The tiles this near to a change are reported.
    pub reach: usize,
    /// Holds the cells that changes are counted from, and gets the new ones.
    pub next: &'a mut [Tile],
}

pub(super) struct Units<'a> {
    pub form: &'a Form,
    pub method: &'a Method,
    pub shape: TileShape,
    pub scratch: &'a mut Scratch,
    pub pass: TilePass<'a>,
}

impl VectorTask for Units<'_> {
    type Output = u16;

    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) -> u16 {
        let Self { form, method, shape, scratch, mut pass } = self;
        let (window, generations) = (&mut scratch.window, pass.generations);
        pass.gather::<V>(cpu, shape, window);
        let mut wall = None;
        match pass.edge {
            Some(Edge { add_images: Some(add_images), .. }) => add_images(window),
            Some(Edge { inside, .. }) if shape.across == 1 => wall = Some(&inside.windows()[0]),
            _ => {}
        }
        match method {
            Method::Planes(rule) => {
                let kept = HALO..HALO + TILE_SIDE;
                rule.advance::<V>(cpu, window, &PlanePass { form, kept, generations, wall });
            }
            Method::Walk(walker) => walker.advance_window(window, wall, generations),
            Method::Sums { sums, is_corner_odd } => {
                assert_eq!(generations, 1);
                sums.advance::<V>(
                    cpu,
                    window,
                    *is_corner_odd,
                    &mut scratch.next,
                    &mut scratch.sums,
                );
                return pass.keep(shape, &scratch.next);
            }
        }
        let mut affected = 0;
        for (plane, next) in window.windows_mut().iter_mut().zip(pass.next) {
            if let Some(Edge { inside, .. }) = pass.edge {
                plane.iter_mut().zip(&inside.windows()[0]).for_each(|(row, inside)| *row &= inside);
            }
            affected |= tile::keep_middle::<V>(cpu, plane, pass.reach, next);
        }
        affected
    }
}

impl TilePass<'_> {
    #[inline(always)]
    fn gather<V: Vector>(&self, cpu: V::Cpu, shape: TileShape, window: &mut Bitmap) {
        if shape.across == 1 {
            window.resize(WINDOW_SIDE, shape.stored_planes());
            for (p, plane) in window.windows_mut().iter_mut().enumerate() {
                *plane = tile::gather::<V>(cpu, self.around.map(|tile| &tile[p]));
            }
            return;
        }
        let (TileShape { across, halo, .. }, side) = (shape, shape.side());
        window.reset(shape.window_side(), shape.planes);
        // Lines are counted across all three tiles. These are the ones that a unit has in the window.
        let (first, end) = (side - halo, 2 * side + halo);
        let lines = |unit: usize| (unit * TILE_SIDE).max(first)..((unit + 1) * TILE_SIDE).min(end);
        for down in first / TILE_SIDE..end.div_ceil(TILE_SIDE) {
            for right in first / TILE_SIDE..end.div_ceil(TILE_SIDE) {
                let tile = self.around[down / across * 3 + right / across];
                let units = tile[down % across * across + right % across..].iter();
                let columns = lines(right);
                let (skipped, mask) = (columns.start % TILE_SIDE, (1 << columns.len()) - 1);
                for (plane, unit) in units.step_by(shape.units_in_plane()).enumerate() {
                    for y in lines(down) {
                        let cells = unit.row(y - down * TILE_SIDE) >> skipped & mask;
                        window.set_bits(plane, columns.start - first, y - first, cells);
                    }
                }
            }
        }
    }

    /// Writes out `cells`, which are just those of the tile.
    #[inline(always)]
    fn keep(&mut self, shape: TileShape, cells: &Bitmap) -> u16 {
        let mut affected = 0;
        for (unit, next) in self.next.iter_mut().enumerate() {
            let (plane, (left, top)) = (unit / shape.units_in_plane(), shape.corner_of(unit));
            let mut now = Tile::EMPTY;
            (0..TILE_SIDE).for_each(|y| now.set_row(y, cells.bits(plane, left, top + y)));
            if let Some(Edge { inside, .. }) = self.edge {
                let inside = |y| inside.bits(0, shape.halo + left, shape.halo + top + y);
                (0..TILE_SIDE).for_each(|y| now.set_row(y, now.row(y) & inside(y)));
            }
            affected |= shape.affected(unit, &now, next, self.reach);
            *next = now;
        }
        affected
    }
}
