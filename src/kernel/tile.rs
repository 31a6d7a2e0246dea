//! The dense engine's base case: a 64×64 window gives its central 48×48 tile.

use super::vector::Vector;
use super::{Circuit, Pass, Task};

pub(crate) const TILE_SIDE: usize = 48;
pub(crate) const HALO: usize = 8;
pub(crate) const WINDOW_SIDE: usize = TILE_SIDE + 2 * HALO;

const OWN_COLUMNS: u64 = ((1 << TILE_SIDE) - 1) << HALO;

/// Rows from the top. The leftmost cell is bit [`HALO`], where it stands in the window.
#[derive(Clone, Copy, PartialEq, bytemuck::Zeroable)]
#[repr(align(64))]
pub(crate) struct Tile([u64; TILE_SIDE]);

pub(crate) type Window = [u64; WINDOW_SIDE];

/// The live cells of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    pub population: u32,
    /// Bit x is set if column x holds a live cell.
    pub columns: u64,
    /// Bit y is set if row y holds a live cell.
    pub rows: u64,
}

impl Tile {
    pub const EMPTY: Self = Self([0; TILE_SIDE]);

    /// The leftmost cell is bit 0.
    pub fn row(&self, y: usize) -> u64 {
        self.0[y] >> HALO
    }

    /// Bits past the tile's side are dropped.
    pub fn set_row(&mut self, y: usize, cells: u64) {
        self.0[y] = cells << HALO & OWN_COLUMNS;
    }

    /// Which of the nine tiles round this one, by rows, have a window that sees a cell changed
    /// since `before`.
    #[inline(always)]
    pub fn changes_since(&self, before: &Self) -> u16 {
        #[inline(always)]
        fn changed(now: &[u64], before: &[u64]) -> u64 {
            now.iter().zip(before).fold(0, |any, (now, before)| any | (now ^ before))
        }
        let top = changed(&self.0[..HALO], &before.0[..HALO]);
        let bottom = changed(&self.0[TILE_SIDE - HALO..], &before.0[TILE_SIDE - HALO..]);
        let anywhere = changed(&self.0, &before.0);
        let across = |columns: u64| {
            u16::from(columns << TILE_SIDE != 0)
                | u16::from(columns != 0) << 1
                | u16::from(columns >> TILE_SIDE != 0) << 2
        };
        across(top) | across(anywhere) << 3 | across(bottom) << 6
    }
}

/// What a window that crosses the edge of a grid holds beyond it.
pub(crate) struct Border<'a> {
    /// The cells that are on the grid.
    pub inside: &'a Window,
    /// The cells that show through joined edges; without them the outside is held dead.
    pub images: Option<&'a Window>,
}

pub(super) struct Tiles<'a> {
    pub around: [&'a Tile; 9],
    pub border: Option<Border<'a>>,
    pub pass: Pass,
    pub next: &'a mut Tile,
}

impl Task for Tiles<'_> {
    type Output = u16;

    #[inline(always)]
    fn run<V: Vector>(self, circuit: &impl Circuit<V>) -> u16 {
        let mut window = gather(self.around);
        let before = *self.next;
        let mut wall = None;
        match self.border {
            Some(Border { images: Some(images), .. }) => {
                window.iter_mut().zip(images).for_each(|(row, image)| *row |= image);
            }
            Some(Border { inside, .. }) => wall = Some(inside),
            None => {}
        }
        circuit.advance_window(&mut window, wall, self.pass);
        self.next.0.iter_mut().zip(&window[HALO..]).for_each(|(row, now)| *row = now & OWN_COLUMNS);
        if let Some(Border { inside, .. }) = self.border {
            self.next.0.iter_mut().zip(&inside[HALO..]).for_each(|(row, inside)| *row &= inside);
        }
        self.next.changes_since(&before)
    }
}

#[inline(always)]
fn gather([nw, n, ne, w, centre, e, sw, s, se]: [&Tile; 9]) -> Window {
    #[inline(always)]
    fn join(rows: &mut [u64], [west, middle, east]: [&Tile; 3], first: usize) {
        for (y, row) in rows.iter_mut().enumerate() {
            *row = west.0[first + y] >> TILE_SIDE
                | middle.0[first + y]
                | east.0[first + y] << TILE_SIDE;
        }
    }
    let mut window = [0; WINDOW_SIDE];
    join(&mut window[..HALO], [nw, n, ne], TILE_SIDE - HALO);
    join(&mut window[HALO..HALO + TILE_SIDE], [w, centre, e], 0);
    join(&mut window[HALO + TILE_SIDE..], [sw, s, se], 0);
    window
}
