//! How cells lie in a leaf. Nothing else but the kernel knows a leaf's side or reads its bytes.

use crate::bits::{low_bits_of_bytes, set_bits, spread_to_bytes};
use crate::geometry::{Axis, Cell, Level, Quad};
use crate::leaf::Leaf;
use crate::rule::{Family, Orientation, Rule};
use bytemuck::{cast, cast_mut, cast_ref};
use std::array;

/// The meaning of a leaf's bytes, which is the same throughout one store.
///
/// Positions within a leaf are counted from its top-left cell. A set of columns or of rows is a
/// word with bit 0 for the first. A cell is live unless its state is 0, and plane p is bit p of
/// every state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// 16×16 cells of one bit each: a `u16` for each row, from the top.
    #[default]
    Bits,
    /// 8×8 cells in four planes, each with a byte for each row. It suits the vector circuits.
    Planes,
    /// 4×4 cells of one byte each, and then zeros. It suits a decision tree.
    Bytes,
}

type BitRows = [u16; 16];
type PlaneRows = [[u8; 8]; 4];
type ByteRows = [[u8; 4]; 8];

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

#[inline(always)]
fn words(leaf: &Leaf) -> &[u64; 4] {
    cast_ref(leaf)
}

#[inline(always)]
fn zip(a: &Leaf, b: &Leaf, merge: impl Fn(u64, u64) -> u64) -> Leaf {
    cast::<[u64; 4], _>(array::from_fn(|at| merge(words(a)[at], words(b)[at])))
}

/// Sizes.
impl Layout {
    pub fn of(rule: &Rule) -> Self {
        match (rule.family(), rule.states()) {
            (Family::Tree(_), _) | (_, 17..) => Self::Bytes,
            (_, ..=2) => Self::Bits,
            _ => Self::Planes,
        }
    }

    #[inline(always)]
    pub fn leaf_level(self) -> Level {
        4 - self as Level
    }

    /// The level of a block, which is a square of four leaves.
    #[inline(always)]
    pub fn block_level(self) -> Level {
        self.leaf_level() + 1
    }

    #[inline(always)]
    pub fn leaf_side(self) -> usize {
        1 << self.leaf_level()
    }

    #[inline(always)]
    pub fn planes(self) -> usize {
        match self {
            Self::Bits => 1,
            Self::Planes => 4,
            Self::Bytes => 8,
        }
    }
}

/// Rows and cells.
impl Layout {
    /// The columns of row `y` that are set in a plane.
    #[inline(always)]
    pub fn row(self, leaf: &Leaf, plane: usize, y: usize) -> u64 {
        match self {
            Self::Bits => cast_ref::<_, BitRows>(leaf)[y].into(),
            Self::Planes => cast_ref::<_, PlaneRows>(leaf)[plane][y].into(),
            Self::Bytes => {
                let states = u32::from_le_bytes(cast_ref::<_, ByteRows>(leaf)[y]);
                low_bits_of_bytes((states >> plane).into())
            }
        }
    }

    /// Sets these columns of row `y` in a plane. Columns beyond the leaf's side are left out.
    #[inline(always)]
    pub fn set_row(self, leaf: &mut Leaf, plane: usize, y: usize, columns: u64) {
        match self {
            Self::Bits => cast_mut::<_, BitRows>(leaf)[y] |= columns as u16,
            Self::Planes => cast_mut::<_, PlaneRows>(leaf)[plane][y] |= columns as u8,
            Self::Bytes => {
                let row = &mut cast_mut::<_, ByteRows>(leaf)[y];
                let added = (spread_to_bytes(columns as u8) as u32) << plane;
                *row = (u32::from_le_bytes(*row) | added).to_le_bytes();
            }
        }
    }

    /// The leaf whose first `planes` have these rows, which are asked for by plane and y.
    #[inline(always)]
    pub fn leaf_of_rows(self, planes: usize, row: impl Fn(usize, usize) -> u64) -> Leaf {
        if self == Self::Bits {
            return cast::<BitRows, _>(array::from_fn(|y| row(0, y) as u16));
        }
        let mut leaf = Leaf::EMPTY;
        for plane in 0..planes.min(self.planes()) {
            (0..self.leaf_side()).for_each(|y| self.set_row(&mut leaf, plane, y, row(plane, y)));
        }
        leaf
    }

    /// The live columns of row `y`.
    #[inline(always)]
    pub fn live_row(self, leaf: &Leaf, y: usize) -> u64 {
        self.row(&self.live_mask(leaf), 0, y)
    }

    #[inline]
    pub fn state(self, leaf: &Leaf, x: usize, y: usize) -> u8 {
        match self {
            Self::Bytes => cast_ref::<_, ByteRows>(leaf)[y][x],
            _ => {
                (0..self.planes()).map(|p| (self.row(leaf, p, y) >> x & 1) << p).sum::<u64>() as u8
            }
        }
    }

    /// Gives a state to these columns of row `y`, which must be dead or have that state.
    #[inline(always)]
    pub fn set_state(self, leaf: &mut Leaf, y: usize, columns: u64, state: u8) {
        match self {
            Self::Bits => self.set_row(leaf, 0, y, columns * u64::from(state)),
            _ => set_bits(state.into()).for_each(|p| self.set_row(leaf, p as usize, y, columns)),
        }
    }

    /// The leaf that has this state in every cell.
    pub fn filled(self, state: u8) -> Leaf {
        self.leaf_of_rows(8, |plane, _| u64::from(state >> plane & 1).wrapping_neg())
    }

    /// The live cells, in reading order.
    pub fn cells(self, leaf: Leaf) -> impl Iterator<Item = Cell> {
        let live = self.live_mask(&leaf);
        (0..self.leaf_side())
            .flat_map(move |y| set_bits(self.row(&live, 0, y)).map(move |x| (x.into(), y as i64)))
    }

    /// The same, each with its state.
    pub fn states(self, leaf: Leaf) -> impl Iterator<Item = (Cell, u8)> {
        self.cells(leaf).map(move |(x, y)| ((x, y), self.state(&leaf, x as usize, y as usize)))
    }
}

/// Whole leaves.
impl Layout {
    /// The leaf with every bit of each live cell set.
    #[inline(always)]
    fn live_mask(self, leaf: &Leaf) -> Leaf {
        match self {
            Self::Bits => *leaf,
            Self::Planes => cast([words(leaf).iter().fold(0, |any, plane| any | plane); 4]),
            Self::Bytes => cast(cast::<_, [u8; 32]>(*leaf).map(|state| 255 * u8::from(state != 0))),
        }
    }

    #[inline]
    pub fn population(self, leaf: &Leaf) -> u32 {
        let ones = |leaf: &Leaf| words(leaf).iter().map(|word| word.count_ones()).sum::<u32>();
        match self {
            Self::Bits => ones(leaf),
            Self::Planes => words(&self.live_mask(leaf))[0].count_ones(),
            Self::Bytes => ones(&self.live_mask(leaf)) / 8,
        }
    }

    /// The columns or the rows that hold a live cell.
    pub fn occupied(self, leaf: &Leaf, axis: Axis) -> u64 {
        let live = self.live_mask(leaf);
        let rows = (0..self.leaf_side()).map(|y| self.row(&live, 0, y));
        match axis {
            Axis::X => rows.fold(0, |any, row| any | row),
            Axis::Y => rows.rev().fold(0, |any, row| any << 1 | u64::from(row != 0)),
        }
    }

    /// The cells in these columns or rows.
    pub fn masked(self, leaf: &Leaf, axis: Axis, lines: u64) -> Leaf {
        let mask = self.leaf_of_rows(8, |_, y| match axis {
            Axis::X => lines,
            Axis::Y => (lines >> y & 1).wrapping_neg(),
        });
        zip(leaf, &mask, |cells, mask| cells & mask)
    }

    /// Where both are live, `b` gives the state.
    #[inline]
    pub fn union(self, a: &Leaf, b: &Leaf) -> Leaf {
        zip(&self.difference(a, b), b, |a, b| a | b)
    }

    /// The cells of `a` that are dead in `b`.
    #[inline]
    pub fn difference(self, a: &Leaf, b: &Leaf) -> Leaf {
        zip(a, &self.live_mask(b), |a, b| a & !b)
    }

    /// The cells of `a` that have another state in `b`.
    #[inline]
    pub fn unmatched(self, a: &Leaf, b: &Leaf) -> Leaf {
        zip(a, &self.live_mask(&zip(a, b, |a, b| a ^ b)), |a, differs| a & differs)
    }

    /// The leaf whose top-left cell is at (`x`, `y`) in a block. Neither may pass a leaf's side.
    #[inline(always)]
    pub fn window(self, [nw, ne, sw, se]: &Quad<Leaf>, x: usize, y: usize) -> Leaf {
        match self {
            Self::Bits => {
                let across = |west: &Leaf, east: &Leaf| -> BitRows {
                    let (west, east): (&BitRows, &BitRows) = (cast_ref(west), cast_ref(east));
                    array::from_fn(|y| {
                        ((u32::from(west[y]) | u32::from(east[y]) << 16) >> x) as u16
                    })
                };
                let column: [u16; 32] = cast([across(nw, ne), across(sw, se)]);
                cast::<BitRows, _>(array::from_fn(|row| column[y + row]))
            }
            Self::Planes => {
                let western = EACH_BYTE * (255 >> x);
                let across = |west, east| {
                    zip(west, east, |west, east| west >> x & western | east << (8 - x) & !western)
                };
                zip(&across(nw, ne), &across(sw, se), |north, south| {
                    let [north, south] = [north, south].map(u64::from_le).map(u128::from);
                    (((south << 64 | north) >> (8 * y)) as u64).to_le()
                })
            }
            Self::Bytes => {
                let row = |leaf, y| u64::from(u32::from_le_bytes(cast_ref::<_, ByteRows>(leaf)[y]));
                let mut rows = ByteRows::default();
                for (window_row, y) in rows[..4].iter_mut().zip(y..) {
                    let (west, east) = if y < 4 { (nw, ne) } else { (sw, se) };
                    let both = row(west, y % 4) | row(east, y % 4) << 32;
                    *window_row = ((both >> (8 * x)) as u32).to_le_bytes();
                }
                cast(rows)
            }
        }
    }

    #[inline]
    pub fn centre(self, block: &Quad<Leaf>) -> Leaf {
        match self {
            Self::Bits => Self::Bits.window(block, 8, 8),
            Self::Planes => Self::Planes.window(block, 4, 4),
            Self::Bytes => Self::Bytes.window(block, 2, 2),
        }
    }

    /// The leaf turned about its own centre.
    pub fn oriented(self, leaf: &Leaf, orientation: Orientation) -> Leaf {
        let (Orientation { mirror_x, mirror_y, transpose }, side) = (orientation, self.leaf_side());
        let mirrored = self.leaf_of_rows(8, |plane, y| {
            let row = self.row(leaf, plane, if mirror_y { side - 1 - y } else { y });
            if mirror_x { row.reverse_bits() >> (64 - side) } else { row }
        });
        if !transpose {
            return mirrored;
        }
        let mut transposed = Leaf::EMPTY;
        for ((x, y), state) in self.states(mirrored) {
            self.set_state(&mut transposed, x as usize, 1 << y, state);
        }
        transposed
    }
}

/// Quarters, for macrocell files. A quarter is a word that holds a square of up to half a leaf's
/// side, plane after plane, each in reading order. With two states a row is a byte.
impl Layout {
    #[inline(always)]
    fn bit_in_quarter(self, plane: usize, x: usize, y: usize) -> usize {
        let half = self.leaf_side() / 2;
        (plane * half + y) * half + x
    }

    /// The quarter whose top-left cell has this state, which the layout must be able to hold.
    #[inline]
    pub fn quarter_of_state(self, state: u8) -> u64 {
        set_bits(state.into()).map(|plane| 1 << self.bit_in_quarter(plane as usize, 0, 0)).sum()
    }

    /// The state of the top-left cell of a quarter.
    pub fn state_in_quarter(self, quarter: u64) -> u8 {
        let bit = |plane| (quarter >> self.bit_in_quarter(plane, 0, 0) & 1) as u8;
        (0..self.planes()).map(|plane| bit(plane) << plane).sum()
    }

    /// Joins four squares of `level` that together fit in a quarter.
    #[inline(always)]
    pub fn joined_quarters(self, level: Level, [nw, ne, sw, se]: Quad<u64>) -> u64 {
        let (side, down) = (1 << level, self.bit_in_quarter(0, 0, 1 << level));
        nw | ne << side | (sw | se << side) << down
    }

    /// The inverse of [`Self::joined_quarters`].
    pub fn split_quarter(self, level: Level, quarter: u64) -> Quad<u64> {
        let cell = self.quarter_of_state(u8::MAX >> (8 - self.planes()));
        let mask = (0..level).fold(cell, |mask, below| self.joined_quarters(below, [mask; 4]));
        array::from_fn(|q| {
            quarter >> self.bit_in_quarter(0, (q % 2) << level, (q / 2) << level) & mask
        })
    }

    #[inline]
    pub fn leaf_of_quarters(self, quarters: Quad<u64>) -> Leaf {
        if self == Self::Bits {
            let bytes = quarters.map(u64::to_le_bytes);
            return cast::<BitRows, _>(array::from_fn(|y| {
                u16::from_le_bytes([bytes[y / 8 * 2][y % 8], bytes[y / 8 * 2 + 1][y % 8]])
            }));
        }
        let half = self.leaf_side() / 2;
        self.leaf_of_rows(8, |plane, y| {
            let row = |q: usize| {
                quarters[q] >> self.bit_in_quarter(plane, 0, y % half) & ((1 << half) - 1)
            };
            row(y / half * 2) | row(y / half * 2 + 1) << half
        })
    }

    /// The inverse of [`Self::leaf_of_quarters`].
    pub fn quarters(self, leaf: &Leaf) -> Quad<u64> {
        if self == Self::Bits {
            let rows = cast_ref::<_, BitRows>(leaf);
            return array::from_fn(|q| {
                u64::from_le_bytes(array::from_fn(|y| rows[q / 2 * 8 + y].to_le_bytes()[q % 2]))
            });
        }
        let (half, mut quarters) = (self.leaf_side() / 2, [0; 4]);
        for (plane, y) in
            (0..self.planes()).flat_map(|plane| (0..2 * half).map(move |y| (plane, y)))
        {
            let (row, at) = (self.row(leaf, plane, y), self.bit_in_quarter(plane, 0, y % half));
            quarters[y / half * 2] |= (row & ((1 << half) - 1)) << at;
            quarters[y / half * 2 + 1] |= row >> half << at;
        }
        quarters
    }
}
