//! How cells lie in a leaf. Nothing else but the kernel knows a leaf's side or reads its bytes.

use crate::bits::set_bits;
use crate::geometry::{Axis, Cell, Level, Quad};
use crate::leaf::Leaf;
use crate::rule::Orientation;
use std::array;
use xxhash_rust::xxh3::xxh3_64;

/// The meaning of a leaf's bytes, which is the same throughout one store.
///
/// Positions within a leaf are counted from its top-left cell. A set of columns or of rows is a
/// word with bit 0 for the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Layout {
    /// 16×16 cells of one bit each: a `u16` for each row, from the top.
    #[default]
    Bits,
}

type Rows = [u16; 16];

#[inline(always)]
fn rows(leaf: &Leaf) -> &Rows {
    bytemuck::cast_ref(leaf)
}

#[inline(always)]
fn from_rows(row: impl FnMut(usize) -> u16) -> Leaf {
    bytemuck::cast::<Rows, _>(array::from_fn(row))
}

impl Layout {
    #[inline(always)]
    pub fn leaf_level(self) -> Level {
        match self {
            Self::Bits => 4,
        }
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

    /// The live columns of row `y`.
    #[inline(always)]
    pub fn live_row(self, leaf: &Leaf, y: usize) -> u64 {
        rows(leaf)[y].into()
    }

    /// The leaf with these live columns in each row. Columns beyond its side are left out.
    #[inline(always)]
    pub fn leaf_of_rows(self, live_row: impl Fn(usize) -> u64) -> Leaf {
        from_rows(|y| live_row(y) as u16)
    }

    /// Brings these columns of row `y` to life. Columns beyond the leaf's side are left out.
    #[inline(always)]
    pub fn set_live(self, leaf: &mut Leaf, y: usize, columns: u64) {
        bytemuck::cast_mut::<_, Rows>(leaf)[y] |= columns as u16;
    }

    #[inline]
    pub fn population(self, leaf: &Leaf) -> u32 {
        bytemuck::cast_ref::<_, [u64; 4]>(leaf).iter().map(|word| word.count_ones()).sum()
    }

    /// The live cells, in reading order.
    pub fn cells(self, leaf: Leaf) -> impl Iterator<Item = Cell> {
        (0..self.leaf_side())
            .flat_map(move |y| set_bits(self.live_row(&leaf, y)).map(move |x| (x.into(), y as i64)))
    }

    /// The columns or the rows that hold a live cell.
    pub fn occupied(self, leaf: &Leaf, axis: Axis) -> u64 {
        let rows = rows(leaf).iter();
        match axis {
            Axis::X => rows.fold(0, |any, row| any | row).into(),
            Axis::Y => rows.rev().fold(0, |any, &row| any << 1 | u64::from(row != 0)),
        }
    }

    /// The cells in these columns or rows.
    pub fn masked(self, leaf: &Leaf, axis: Axis, lines: u64) -> Leaf {
        from_rows(|y| match axis {
            Axis::X => rows(leaf)[y] & lines as u16,
            Axis::Y => rows(leaf)[y] * (lines >> y & 1) as u16,
        })
    }

    #[inline]
    pub fn union(self, a: &Leaf, b: &Leaf) -> Leaf {
        from_rows(|y| rows(a)[y] | rows(b)[y])
    }

    #[inline]
    pub fn difference(self, a: &Leaf, b: &Leaf) -> Leaf {
        from_rows(|y| rows(a)[y] & !rows(b)[y])
    }

    /// The leaf whose top-left cell is at (`x`, `y`) in a block. Neither may pass a leaf's side.
    #[inline]
    pub fn window(self, [nw, ne, sw, se]: &Quad<Leaf>, x: usize, y: usize) -> Leaf {
        let across = |west, east| {
            from_rows(|y| ((u32::from(rows(west)[y]) | u32::from(rows(east)[y]) << 16) >> x) as u16)
        };
        let column: [u16; 32] = bytemuck::cast([across(nw, ne), across(sw, se)]);
        from_rows(|row| column[y + row])
    }

    #[inline]
    pub fn centre(self, block: &Quad<Leaf>) -> Leaf {
        self.window(block, self.leaf_side() / 2, self.leaf_side() / 2)
    }

    /// The leaf turned about its own centre.
    pub fn oriented(self, leaf: &Leaf, orientation: Orientation) -> Leaf {
        let Orientation { mirror_x, mirror_y, transpose } = orientation;
        let mirrored = from_rows(|y| {
            let row = rows(leaf)[if mirror_y { 15 - y } else { y }];
            if mirror_x { row.reverse_bits() } else { row }
        });
        if !transpose {
            return mirrored;
        }
        let mut transposed = Leaf::EMPTY;
        for (x, y) in self.cells(mirrored) {
            self.set_live(&mut transposed, x as usize, 1 << y);
        }
        transposed
    }

    /// Joins the 8×8 squares of a macrocell file, which hold one row in each byte, the top row lowest.
    #[inline]
    pub fn leaf_of_quarters(self, quarters: Quad<u64>) -> Leaf {
        let bytes = quarters.map(u64::to_le_bytes);
        from_rows(|y| u16::from_le_bytes([bytes[y / 8 * 2][y % 8], bytes[y / 8 * 2 + 1][y % 8]]))
    }

    /// The inverse of [`Self::leaf_of_quarters`].
    pub fn quarters(self, leaf: &Leaf) -> Quad<u64> {
        array::from_fn(|q| {
            u64::from_le_bytes(array::from_fn(|y| rows(leaf)[q / 2 * 8 + y].to_le_bytes()[q % 2]))
        })
    }

    /// XXH3 of the rows, little-endian. Users store and compare digests, so this must never change.
    #[inline]
    pub fn digest(self, leaf: &Leaf) -> u64 {
        xxh3_64(bytemuck::bytes_of(&rows(leaf).map(u16::to_le)))
    }
}
