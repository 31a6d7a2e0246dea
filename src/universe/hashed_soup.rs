//! Catagolue's soups: 256 cells from the SHA-256 of an id, laid out under a symmetry.

use super::Universe;
use crate::bits::set_bits;
use crate::error::{Error, Result, quoted};
use crate::geometry::Cell;
use crate::rule::Rule;
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

/// An image of the hashed cells: whether their axes are swapped, and then whether x and y are mirrored.
type Image = (bool, bool, bool);

const SAME: Image = (false, false, false);
const FLIP_X: Image = (false, true, false);
const FLIP_Y: Image = (false, false, true);
const HALF_TURN: Image = (false, true, true);
const DIAGONAL: Image = (true, false, false);
const CLOCKWISE: Image = (true, true, false);
const ANTICLOCKWISE: Image = (true, false, true);
const ANTIDIAGONAL: Image = (true, true, true);

const TURNS: &[Image] = &[SAME, HALF_TURN, CLOCKWISE, ANTICLOCKWISE];
const FLIPS: &[Image] = &[SAME, FLIP_X, FLIP_Y, HALF_TURN];
const DIAGONAL_FLIPS: &[Image] = &[SAME, DIAGONAL, ANTIDIAGONAL, HALF_TURN];
const OTHER_FLIPS: &[Image] = &[FLIP_X, FLIP_Y, CLOCKWISE, ANTICLOCKWISE];
const ALL_IMAGES: &[Image] =
    &[SAME, FLIP_X, FLIP_Y, HALF_TURN, DIAGONAL, CLOCKWISE, ANTICLOCKWISE, ANTIDIAGONAL];

/// How the 256 random cells of a [`Search`](crate::Search)'s soups are laid out. The default is `C1`, a plain 16×16 square.
///
/// It is read and displayed by Catagolue's name, such as `D4_+2` or `8x32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SoupSymmetry {
    name: &'static str,
    /// The hashed cells come in rows of 2 to this power.
    width_log2: u32,
    /// The images of the cells with x ≥ y, and of those with x ≤ y.
    images: [&'static [Image]; 2],
    /// A mirror takes 0 to minus this: it runs through the first cell, or before it.
    gap: Cell,
}

impl SoupSymmetry {
    /// Every one that there is.
    pub const ALL: &[Self] = &[
        Self::square("C1", &[SAME], (0, 0)),
        Self::square("C2_1", &[SAME, HALF_TURN], (0, 0)),
        Self::square("C2_2", &[DIAGONAL, ANTIDIAGONAL], (1, 0)),
        Self::square("C2_4", &[SAME, HALF_TURN], (1, 1)),
        Self::square("C4_1", TURNS, (0, 0)),
        Self::square("C4_4", TURNS, (1, 1)),
        Self::square("D2_+1", &[SAME, FLIP_Y], (0, 0)),
        Self::square("D2_+2", &[SAME, FLIP_Y], (0, 1)),
        Self::triangles("D2_x", [&[SAME, DIAGONAL], &[]], (0, 0)),
        Self::square("D4_+1", FLIPS, (0, 0)),
        Self::square("D4_+2", FLIPS, (1, 0)),
        Self::square("D4_+4", FLIPS, (1, 1)),
        Self::triangles("D4_x1", [DIAGONAL_FLIPS, OTHER_FLIPS], (0, 0)),
        Self::triangles("D4_x4", [DIAGONAL_FLIPS, OTHER_FLIPS], (1, 1)),
        Self::triangles("D8_1", [ALL_IMAGES, &[]], (0, 0)),
        Self::triangles("D8_4", [ALL_IMAGES, &[]], (1, 1)),
        Self::oblong("8x32", 5),
        Self::oblong("4x64", 6),
        Self::oblong("2x128", 7),
        Self::oblong("1x256", 8),
    ];

    const fn triangles(name: &'static str, images: [&'static [Image]; 2], gap: Cell) -> Self {
        Self { name, width_log2: 4, images, gap }
    }

    const fn square(name: &'static str, images: &'static [Image], gap: Cell) -> Self {
        Self::triangles(name, [images; 2], gap)
    }

    const fn oblong(name: &'static str, width_log2: u32) -> Self {
        Self { width_log2, ..Self::square(name, &[SAME], (0, 0)) }
    }

    /// Replaces `cells` by those of the soup `id`, some of which may come twice.
    pub(crate) fn lay_out(&self, id: &str, cells: &mut Vec<Cell>) {
        // Users keep ids in place of soups, so this must never change.
        cells.clear();
        let hash: [u8; 32] = Sha256::digest(id).into();
        for (first, bytes) in (0..).step_by(64).zip(hash.as_chunks().0) {
            for bit in set_bits(u64::from_be_bytes(*bytes).reverse_bits()) {
                let at = first + i64::from(bit);
                let (x, y) = (at & ((1 << self.width_log2) - 1), at >> self.width_log2);
                cells.extend(
                    self.images[usize::from(x < y)].iter().map(|&image| self.place(image, (x, y))),
                );
                if x == y {
                    cells.extend(self.images[1].iter().map(|&image| self.place(image, (x, y))));
                }
            }
        }
    }

    fn place(&self, (is_swapped, mirrors_x, mirrors_y): Image, (x, y): Cell) -> Cell {
        let (x, y) = if is_swapped { (y, x) } else { (x, y) };
        (if mirrors_x { -x - self.gap.0 } else { x }, if mirrors_y { -y - self.gap.1 } else { y })
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    /// Capitals and small letters are alike.
    fn from_str(name: &str) -> Result<Self> {
        let named = Self::ALL.iter().find(|symmetry| symmetry.name.eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|symmetry| symmetry.name).collect();
            let (name, names) = (quoted(name), names.join(", "));
            Error::invalid(format!("{name} is not a symmetry of soups; those are {names}"))
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "SoupSymmetry({self})")
    }
}

impl Universe {
    /// The soup that a [`Search`](crate::Search), and Catagolue, know by `id`.
    ///
    /// The first hashed cell is (0, 0), and any mirror images lie west and north of it.
    ///
    /// ```
    /// let soup = farlife::Universe::soup_with_id(Default::default(), "D8_4".parse()?, "farlife0")?;
    /// assert_eq!(soup.population(), 512u32.into());
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the rule has a grid that the soup is not within.
    pub fn soup_with_id(rule: Rule, symmetry: SoupSymmetry, id: &str) -> Result<Self> {
        let mut cells = Vec::new();
        symmetry.lay_out(id, &mut cells);
        Self::from_cells(rule, cells)
    }
}
