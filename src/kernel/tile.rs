//! The dense engine's base case: a 64×64 window gives its central 48×48 tile.

use super::circuit::{Buffer, Circuit, Pass, Task, VectorTask, WINDOW_SIDE, Window};
use super::vector::{Vector, unrolled};

pub(crate) const TILE_SIDE: usize = 48;
pub(crate) const HALO: usize = (WINDOW_SIDE - TILE_SIDE) / 2;

const OWN_COLUMNS: u64 = ((1 << TILE_SIDE) - 1) << HALO;

/// Rows from the top. The leftmost cell is bit [`HALO`], where it stands in the window.
#[derive(Clone, Copy, PartialEq, bytemuck::Zeroable)]
#[repr(align(64))]
pub(crate) struct Tile([u64; TILE_SIDE]);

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
    #[inline(always)]
    pub fn row(&self, y: usize) -> u64 {
        self.0[y] >> HALO
    }

    /// Bits past the tile's side are dropped.
    #[inline(always)]
    pub fn set_row(&mut self, y: usize, cells: u64) {
        self.0[y] = cells << HALO & OWN_COLUMNS;
    }

    /// The cells that live in either.
    #[inline]
    pub fn union(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row |= other);
        self
    }

    /// Which of the nine tiles round this one, by rows, are within `reach` of a cell that has changed
    /// since `before`. The reach is at most [`HALO`].
    #[inline(always)]
    pub fn changes_since(&self, before: &Self, reach: usize) -> u16 {
        #[inline(always)]
        fn changed(now: &[u64], before: &[u64]) -> u64 {
            now.iter().zip(before).fold(0, |any, (now, before)| any | (now ^ before))
        }
        let top = changed(&self.0[..reach], &before.0[..reach]);
        let bottom = changed(&self.0[TILE_SIDE - reach..], &before.0[TILE_SIDE - reach..]);
        affected_tiles([top, changed(&self.0, &before.0), bottom], reach)
    }
}

/// Which of the nine tiles are within `reach` of these columns of the top rows, of any row, and of the bottom rows.
#[inline(always)]
fn affected_tiles([top, anywhere, bottom]: [u64; 3], reach: usize) -> u16 {
    let beyond = WINDOW_SIDE - HALO - reach;
    let across = |columns: u64| {
        u16::from(columns << beyond != 0)
            | u16::from(columns != 0) << 1
            | u16::from(columns >> beyond != 0) << 2
    };
    across(top) | across(anywhere) << 3 | across(bottom) << 6
}

/// Masks for the rows of a halo: some of ones and then zeros, or the other way round.
const HALO_MASKS: [u64; 3 * HALO] = {
    let (mut masks, mut row) = ([u64::MAX; 3 * HALO], HALO);
    while row < 2 * HALO {
        (masks[row], row) = (0, row + 1);
    }
    masks
};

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
    pub reach: usize,
    pub next: &'a mut Tile,
}

impl Task for Tiles<'_> {
    type Output = u16;

    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu, circuit: &impl Circuit<V>) -> u16 {
        let mut window = Buffer::new(&gather::<V>(cpu, self.around));
        let walled;
        let mut wall = None;
        match self.border {
            Some(Border { images: Some(images), .. }) => {
                window.0.iter_mut().zip(images).for_each(|(row, image)| *row |= image);
            }
            Some(Border { inside, .. }) => {
                walled = Buffer::new(inside);
                wall = Some(&walled);
            }
            None => {}
        }
        circuit.advance_window::<TILE_SIDE>(cpu, &mut window, wall, self.pass);
        if let Some(Border { inside, .. }) = self.border {
            window.0.iter_mut().zip(inside).for_each(|(row, inside)| *row &= inside);
        }
        keep_middle::<V>(cpu, &window.0, self.reach, self.next)
    }
}

/// Writes the middle of `window` to `next`, and returns [`Tile::changes_since`] what that held before.
#[inline(always)]
pub(super) fn keep_middle<V: Vector>(
    cpu: V::Cpu,
    window: &[u64],
    reach: usize,
    next: &mut Tile,
) -> u16 {
    let reach = reach.min(HALO);
    let [mut top, mut anywhere, mut bottom] = [V::splat(cpu, 0); 3];
    unrolled!(for v in 0..{ TILE_SIDE / V::LANES } {
        let y = v * V::LANES;
        let cells = V::load(cpu, &window[HALO + y..]).and(V::splat(cpu, OWN_COLUMNS));
        let changed = cells.xor(V::load(cpu, &next.0[y..]));
        cells.store(&mut next.0[y..]);
        anywhere = anywhere.or(changed);
        if y < HALO {
            top = top.or(changed.and(V::load(cpu, &HALO_MASKS[HALO - reach + y..])));
        } else if let Some(row) = y.checked_sub(TILE_SIDE - HALO) {
            bottom = bottom.or(changed.and(V::load(cpu, &HALO_MASKS[HALO + reach + row..])));
        }
    });
    affected_tiles([columns(top), columns(anywhere), columns(bottom)], reach)
}

/// The columns in which any row has a live cell.
#[inline(always)]
fn columns<V: Vector>(rows: V) -> u64 {
    let mut words = [0; 8];
    rows.store(&mut words);
    words.iter().fold(0, |any, word| any | word)
}

#[inline(always)]
pub(super) fn gather<V: Vector>(cpu: V::Cpu, around: [&Tile; 9]) -> Window {
    let mut window = [0; WINDOW_SIDE];
    unrolled!(for v in 0..{ WINDOW_SIDE / V::LANES } {
        let from_top = TILE_SIDE - HALO + v * V::LANES;
        let (tiles, y) = (&around[from_top / TILE_SIDE * 3..], from_top % TILE_SIDE);
        let west = V::load(cpu, &tiles[0].0[y..]).shift(-(TILE_SIDE as i32));
        let east = V::load(cpu, &tiles[2].0[y..]).shift(TILE_SIDE as i32);
        west.or(V::load(cpu, &tiles[1].0[y..])).or(east).store(&mut window[v * V::LANES..]);
    });
    window
}

pub(super) struct Summarise<'a>(pub &'a Tile);

impl VectorTask for Summarise<'_> {
    type Output = Summary;

    #[inline(always)]
    fn run<V: Vector>(self, cpu: V::Cpu) -> Summary {
        let (mut any, mut rows) = (V::splat(cpu, 0), 0);
        unrolled!(for v in 0..{ TILE_SIDE / V::LANES } {
            let cells = V::load(cpu, &self.0.0[v * V::LANES..]);
            any = any.or(cells);
            rows |= cells.occupied_words() << (v * V::LANES);
        });
        let mut population = 0;
        for row in &self.0.0 {
            population += row.count_ones();
        }
        Summary { population, columns: columns(any) >> HALO, rows }
    }
}
