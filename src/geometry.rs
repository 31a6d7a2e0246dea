//! Levels, quadrants and rectangles.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::One;

/// A square of level `k` has side 2^k.
pub(crate) type Level = u32;

pub(crate) const MAX_LEVEL: Level = 4096;

/// Text formats and the flat engines keep coordinates below this, so that sums cannot overflow.
pub(crate) const FLAT_LIMIT: i64 = 1 << 62;

/// North-west, north-east, south-west, south-east: bit 0 of an index is x, and bit 1 is y.
pub(crate) type Quad<T> = [T; 4];

pub(crate) const NW: usize = 0;
pub(crate) const NE: usize = 1;
pub(crate) const SW: usize = 2;
pub(crate) const SE: usize = 3;
pub(crate) const QUADRANTS: Quad<usize> = [NW, NE, SW, SE];

/// The quadrant across the centre from this one.
#[inline(always)]
pub(crate) const fn opposite(quadrant: usize) -> usize {
    quadrant ^ SE
}

/// As in Golly, the squares of a tree start at the column 0 but at this row, modulo their side.
pub(crate) const FIRST_ROW: i64 = 1;

/// A cell near some agreed origin.
pub(crate) type Cell = (i64, i64);

/// The least and the greatest x and y, of at least one cell.
pub(crate) fn extremes(cells: impl Iterator<Item = Cell>) -> (Cell, Cell) {
    cells.fold(((i64::MAX, i64::MAX), (i64::MIN, i64::MIN)), |(min, max), (x, y)| {
        ((min.0.min(x), min.1.min(y)), (max.0.max(x), max.1.max(y)))
    })
}

pub(crate) fn side(level: Level) -> BigInt {
    BigInt::one() << level
}

/// The number modulo 2^64.
pub(crate) fn low_word(number: &BigInt) -> i64 {
    let magnitude = number.iter_u64_digits().next().unwrap_or(0) as i64;
    if number.sign() == Sign::Minus { magnitude.wrapping_neg() } else { magnitude }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Axis {
    X,
    Y,
}

impl Axis {
    /// The quadrants of the half with the lower coordinates, then those of the other half.
    pub(crate) fn halves(self) -> [[usize; 2]; 2] {
        match self {
            Self::X => [[NW, SW], [NE, SE]],
            Self::Y => [[NW, NE], [SW, SE]],
        }
    }
}

/// A position or a displacement of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: BigInt,
    pub y: BigInt,
}

impl Point {
    pub(crate) fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The length in bits of its longer coordinate.
    pub(crate) fn bits(&self) -> Level {
        self.x.bits().max(self.y.bits()).try_into().unwrap_or(Level::MAX)
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        Self::new(&self.x - &other.x, &self.y - &other.y)
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self::new(&self.x + &other.x, &self.y + &other.y)
    }

    pub(crate) fn times(&self, factor: impl Into<BigInt>) -> Self {
        let factor = factor.into();
        Self::new(&self.x * &factor, &self.y * factor)
    }

    /// The share `part` / `whole` of a displacement, if that is whole cells.
    pub(crate) fn part(&self, part: u64, whole: u64) -> Option<Self> {
        let all = self.times(part);
        Some(Self::new(&all.x / whole, &all.y / whole)).filter(|share| share.times(whole) == all)
    }
}

/// A rectangle of cells, of any size and at any distance. x grows rightward and y downward.
///
/// ```
/// let rect = farlife::Rect::new(-1, -1, 3, 2).unwrap();
/// assert_eq!(*rect.max_x(), 1.into());
/// assert_eq!(rect.height(), 2u8.into());
/// assert_eq!(rect.translated(10, -5).centre(), (10.into(), (-5).into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub(crate) min_x: BigInt,
    pub(crate) min_y: BigInt,
    pub(crate) max_x: BigInt,
    pub(crate) max_y: BigInt,
}

impl Rect {
    /// The rectangle whose top-left cell is (`x`, `y`), or `None` if a side is not positive.
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Option<Self> {
        let (min_x, min_y) = (x.into(), y.into());
        let (max_x, max_y) = (&min_x + width.into() - 1, &min_y + height.into() - 1);
        (min_x <= max_x && min_y <= max_y).then_some(Self { min_x, min_y, max_x, max_y })
    }

    /// The leftmost column.
    pub fn min_x(&self) -> &BigInt {
        &self.min_x
    }

    /// The top row.
    pub fn min_y(&self) -> &BigInt {
        &self.min_y
    }

    /// The rightmost column, which is inside the rectangle.
    pub fn max_x(&self) -> &BigInt {
        &self.max_x
    }

    /// The bottom row, which is inside the rectangle.
    pub fn max_y(&self) -> &BigInt {
        &self.max_y
    }

    /// The number of columns.
    pub fn width(&self) -> BigUint {
        (&self.max_x - &self.min_x).magnitude() + 1u8
    }

    /// The number of rows.
    pub fn height(&self) -> BigUint {
        (&self.max_y - &self.min_y).magnitude() + 1u8
    }

    /// The smallest rectangle that holds both.
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min_x: (&self.min_x).min(&other.min_x).clone(),
            min_y: (&self.min_y).min(&other.min_y).clone(),
            max_x: (&self.max_x).max(&other.max_x).clone(),
            max_y: (&self.max_y).max(&other.max_y).clone(),
        }
    }

    /// The cells that are in both, if there are any.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let both = Self {
            min_x: (&self.min_x).max(&other.min_x).clone(),
            min_y: (&self.min_y).max(&other.min_y).clone(),
            max_x: (&self.max_x).min(&other.max_x).clone(),
            max_y: (&self.max_y).min(&other.max_y).clone(),
        };
        (both.min_x <= both.max_x && both.min_y <= both.max_y).then_some(both)
    }

    /// Whether the cell (`x`, `y`) is inside.
    pub fn contains(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> bool {
        (&self.min_x..=&self.max_x).contains(&&x.into())
            && (&self.min_y..=&self.max_y).contains(&&y.into())
    }

    /// The same rectangle, `x` cells to the right and `y` cells down.
    #[must_use]
    pub fn translated(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        self.moved(&Point::new(x, y))
    }

    /// The middle cell, as (x, y). Of two in the middle, it is the right or the lower one.
    pub fn centre(&self) -> (BigInt, BigInt) {
        ((&self.min_x + &self.max_x + 1) >> 1, (&self.min_y + &self.max_y + 1) >> 1)
    }

    /// The cell (0, 0) alone.
    pub(crate) fn origin() -> Self {
        Self::new(0, 0, 1, 1).expect("it has an area")
    }

    pub(crate) fn corner(&self) -> Point {
        Point::new(self.min_x.clone(), self.min_y.clone())
    }

    pub(crate) fn moved(&self, by: &Point) -> Self {
        Self {
            min_x: &self.min_x + &by.x,
            min_y: &self.min_y + &by.y,
            max_x: &self.max_x + &by.x,
            max_y: &self.max_y + &by.y,
        }
    }

    /// The same rectangle, with `margin` more cells on every side.
    pub(crate) fn grown(&self, margin: impl Into<BigInt>) -> Self {
        let margin = margin.into();
        Self {
            min_x: &self.min_x - &margin,
            min_y: &self.min_y - &margin,
            max_x: &self.max_x + &margin,
            max_y: &self.max_y + &margin,
        }
    }

    /// A point near the corner whose coordinates are multiples of a large power of two, so that
    /// cells counted from it keep their places in their squares. It is 0 across any bounded grid.
    pub(crate) fn anchor(&self) -> Point {
        let coarse = |at: &BigInt| at / (1u64 << 32) * (1u64 << 32);
        Point::new(coarse(&self.min_x), coarse(&self.min_y))
    }

    pub(crate) fn longer_side(&self) -> BigUint {
        self.width().max(self.height())
    }

    /// Whether offsets from the corner stay below [`FLAT_LIMIT`].
    pub(crate) fn is_flat(&self) -> bool {
        self.longer_side() < BigUint::from(FLAT_LIMIT as u64)
    }
}
