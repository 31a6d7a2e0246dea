//! The heading and the lane of a stream of ships.

use crate::geometry::{Cell, Point};
use num_bigint::BigInt;
use num_integer::Integer;
use std::fmt;

/// The direction in which a ship flies, in lowest terms. x grows eastward and y southward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Heading {
    /// The cells eastward.
    pub x: i64,
    /// The cells southward.
    pub y: i64,
}

impl Heading {
    pub(super) fn of((x, y): Cell) -> Self {
        Self { x: x / x.gcd(&y), y: y / x.gcd(&y) }
    }

    /// The weights of x and y in a sum that is the same all along this heading.
    fn across(self) -> Cell {
        if self.y == 0 { (0, 1) } else { (self.y.abs(), -self.x * self.y.signum()) }
    }

    pub(super) fn lane_of(self, point: &Point) -> BigInt {
        &point.x * self.across().0 + &point.y * self.across().1
    }
}

/// Displays as a point of the compass, such as `N` or `SE`, or if it is oblique as `(2,-1)`.
impl fmt::Display for Heading {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |letters: [&'static str; 3], at: i64| letters.get((at + 1) as usize).copied();
        match letter(["N", "", "S"], self.y).zip(letter(["W", "", "E"], self.x)) {
            Some((first, second)) => out.pad(&format!("{first}{second}")),
            None => out.pad(&format!("({},{})", self.x, self.y)),
        }
    }
}

/// One ship that is sent out in every period.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Stream {
    /// The ship's canonical apgcode.
    pub apgcode: String,
    /// Where it flies.
    pub heading: Heading,
    /// The least, over the cells that it ever covers, of y if it flies east or west, and otherwise of
    /// ax + by, for the least a above 0 at which that is the same along its path. So it is x for north
    /// and south, and x − y or x + y for the diagonals.
    pub lane: BigInt,
    /// How much each ship's lane differs from the last one's, as the head moves. Unless this is 0,
    /// [`lane`](Self::lane) is a remainder after division by it, and never negative.
    pub lane_step: BigInt,
}
