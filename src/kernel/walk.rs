//! Rules that are decision trees. Cells are bytes, and each is one walk from the root.
//!
//! A walk has no branch, so the processor overlaps the loads of many.

use super::bitmap::Bitmap;
use super::circuit::{WINDOW_SIDE, Window};
use super::tile::HALO;
use crate::bits::{from_flags, low_bits_of_bytes, set_bits, spread_to_bytes};
use crate::geometry::{Cell, Quad};
use crate::leaf::Leaf;
use crate::rule::DecisionTree;
use bytemuck::{cast, cast_ref};
use std::array;

#[derive(Clone, Debug)]
pub(super) struct Walker {
    /// Any entry, and the root, plus any byte is a position in it.
    entries: Vec<u32>,
    root: u32,
    /// Each is at most one cell away.
    order: Vec<Cell>,
    fills_space: bool,
}

/// A walker for `CELLS` levels, over rows of `SIDE` cells.
#[derive(Clone, Copy)]
struct Walk<'a, const CELLS: usize, const SIDE: usize> {
    entries: &'a [u32],
    root: usize,
    /// From the north-western neighbour. None is above 2 × `SIDE` + 2.
    offsets: [usize; CELLS],
}

impl<'a, const CELLS: usize, const SIDE: usize> Walk<'a, CELLS, SIDE> {
    #[inline(always)]
    fn new(Walker { entries, root, order, .. }: &'a Walker) -> Self {
        let offset = |(dx, dy): Cell| (dy + 1) as usize * SIDE + (dx + 1) as usize;
        Self {
            entries,
            root: *root as usize,
            offsets: array::from_fn(|level| offset(order[level])),
        }
    }

    /// The next state of a cell that is not on the rim.
    #[inline(always)]
    fn next(&self, cells: &[[u8; SIDE]; SIDE], x: usize, y: usize) -> u8 {
        let around = &cells.as_flattened()[(y - 1) * SIDE + x - 1..][..2 * SIDE + 3];
        let descend = |node: usize, &offset: &usize| {
            // SAFETY: `Walker::new` saw to the bounds that the fields' comments state.
            unsafe {
                *self.entries.get_unchecked(node + usize::from(*around.get_unchecked(offset)))
                    as usize
            }
        };
        self.offsets.iter().fold(self.root, descend) as u8
    }

    /// Writes the next states of the square of `side` cells in the middle, from `next[at][at]` on.
    #[inline(always)]
    fn middle<const WIDTH: usize>(
        &self,
        cells: &[[u8; SIDE]; SIDE],
        side: usize,
        next: &mut [[u8; WIDTH]],
        at: usize,
    ) {
        for (row, y) in next[at..][..side].iter_mut().zip((SIDE - side) / 2..) {
            for (cell, x) in row[at..][..side].iter_mut().zip((SIDE - side) / 2..) {
                *cell = self.next(cells, x, y);
            }
        }
    }
}

/// Calls a method with the depth of the tree as a constant.
macro_rules! by_depth {
    ($walker:ident.$method:ident($($argument:expr),*)) => {
        match $walker.order.len() {
            3 => $walker.$method::<3>($($argument),*),
            5 => $walker.$method::<5>($($argument),*),
            7 => $walker.$method::<7>($($argument),*),
            _ => $walker.$method::<9>($($argument),*),
        }
    };
}

impl Walker {
    pub fn new(tree: &DecisionTree, fills_space: bool) -> Self {
        assert!(matches!(tree.order.len(), 3 | 5 | 7 | 9));
        assert!(tree.order.iter().all(|(dx, dy)| dx.abs().max(dy.abs()) <= 1));
        let highest = tree.entries.iter().fold(tree.root, |highest, &entry| highest.max(entry));
        let mut entries = tree.entries.clone();
        entries.resize(entries.len().max(highest as usize + 256), 0);
        Self { entries, root: tree.root, order: tree.order.clone(), fills_space }
    }

    /// Appends the central leaf of each block of 8×8 cells, one or two generations later.
    pub fn advance_blocks(&self, blocks: &[Quad<Leaf>], generations: u8, centres: &mut Vec<Leaf>) {
        by_depth!(self.blocks(blocks, generations, centres));
    }

    fn blocks<const CELLS: usize>(
        &self,
        blocks: &[Quad<Leaf>],
        generations: u8,
        centres: &mut Vec<Leaf>,
    ) {
        let walk = Walk::<CELLS, 8>::new(self);
        centres.extend(blocks.iter().map(|block| {
            let leaves: &Quad<[[u8; 4]; 8]> = cast_ref(block);
            let row = |y: usize| cast([leaves[y / 4 * 2][y % 4], leaves[y / 4 * 2 + 1][y % 4]]);
            let mut cells: [[u8; 8]; 8] = array::from_fn(row);
            if generations == 2 {
                walk.middle(&{ cells }, 6, &mut cells, 1);
            }
            let mut centre = [[0; 4]; 8];
            walk.middle(&cells, 4, &mut centre, 0);
            cast::<_, Leaf>(centre)
        }));
    }

    /// Advances the tile in the middle of `window`, whose last plane has the cells that have just changed.
    ///
    /// Only those and their neighbours can change next, so no others are walked, or even unpacked.
    #[inline(always)]
    pub fn advance_window(&self, window: &mut Bitmap, wall: Option<&Window>, generations: u8) {
        by_depth!(self.window(window.windows_mut(), wall, generations.into()));
    }

    #[inline(always)]
    fn window<const CELLS: usize>(
        &self,
        planes: &mut [Window],
        wall: Option<&Window>,
        generations: usize,
    ) {
        let walk = Walk::<CELLS, WINDOW_SIDE>::new(self);
        let (changes, planes) = planes.split_last_mut().expect("there is a plane of changes");
        if self.fills_space {
            changes.fill(u64::MAX);
        }
        let widened = |lines: u64| lines << 1 | lines | lines >> 1;
        let mut changed_rows = from_flags(changes.iter().map(|&row| row != 0));
        let (mut unpacked_rows, mut written_rows) = (0, 0);
        let mut cells = [[0; WINDOW_SIDE]; WINDOW_SIDE];
        let mut next = cells;
        for rim in HALO + 1 - generations..=HALO {
            // The rows, and the columns, that can still reach the tile.
            let cone = u64::MAX << rim & u64::MAX >> rim;
            let rows = widened(changed_rows) & cone;
            for y in set_bits(widened(rows) & !unpacked_rows).map(|y| y as usize) {
                cells[y] = unpack(planes, y);
                next[y] = cells[y];
            }
            unpacked_rows |= widened(rows);
            let earlier = std::mem::replace(changes, [0; WINDOW_SIDE]);
            changed_rows = 0;
            for y in set_bits(rows).map(|y| y as usize) {
                let columns = widened(earlier[y - 1] | earlier[y] | earlier[y + 1]) & cone;
                let mut changed = 0;
                for x in set_bits(columns & wall.map_or(u64::MAX, |wall| wall[y])) {
                    let x = x as usize % WINDOW_SIDE;
                    next[y][x] = walk.next(&cells, x, y);
                    changed |= u64::from(next[y][x] != cells[y][x]) << x;
                }
                changes[y] = changed;
                changed_rows |= u64::from(changed != 0) << y;
            }
            set_bits(changed_rows).for_each(|y| cells[y as usize] = next[y as usize]);
            written_rows |= changed_rows;
        }
        for y in set_bits(written_rows & u64::MAX << HALO & u64::MAX >> HALO).map(|y| y as usize) {
            let words = cast::<_, [u64; 8]>(cells[y]).map(u64::from_le);
            for (p, plane) in planes.iter_mut().enumerate() {
                plane[y] = u64::from_le_bytes(words.map(|word| low_bits_of_bytes(word >> p) as u8));
            }
        }
    }
}

/// The states of one row.
#[inline(always)]
fn unpack(planes: &[Window], y: usize) -> [u8; WINDOW_SIDE] {
    const SPREAD: [u64; 256] = {
        let (mut table, mut bits) = ([0; 256], 0);
        while bits < 256 {
            table[bits] = spread_to_bytes(bits as u8);
            bits += 1;
        }
        table
    };
    let mut words = [0u64; 8];
    for plane in planes.iter().rev() {
        for (word, bits) in words.iter_mut().zip(plane[y].to_le_bytes()) {
            *word = *word * 2 + SPREAD[usize::from(bits)];
        }
    }
    cast(words.map(u64::to_le))
}
