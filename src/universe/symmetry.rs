//! The eight ways to turn a pattern.

use crate::error::{Error, Result, quoted};
use crate::rule::Orientation;
use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

/// A rotation or reflection about the cell (0, 0), as seen with y growing downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// (x, y) stays.
    Identity,
    /// (x, y) becomes (−y, x).
    RotateClockwise,
    /// (x, y) becomes (−x, −y).
    RotateHalf,
    /// (x, y) becomes (y, −x).
    RotateAnticlockwise,
    /// (x, y) becomes (−x, y).
    FlipX,
    /// (x, y) becomes (x, −y).
    FlipY,
    /// (x, y) becomes (y, x).
    FlipDiagonal,
    /// (x, y) becomes (−y, −x).
    FlipAntidiagonal,
}

/// In the order of [`Orientation::all`].
pub(crate) const SYMMETRIES: [Symmetry; 8] = {
    use Symmetry::*;
    [
        Identity,
        FlipX,
        FlipY,
        RotateHalf,
        FlipDiagonal,
        RotateAnticlockwise,
        RotateClockwise,
        FlipAntidiagonal,
    ]
};

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::RotateClockwise,
        Self::RotateHalf,
        Self::RotateAnticlockwise,
        Self::FlipX,
        Self::FlipY,
        Self::FlipDiagonal,
        Self::FlipAntidiagonal,
    ];

    /// Where it takes the cell (x, y).
    pub fn apply<T: Neg<Output = T>>(self, (x, y): (T, T)) -> (T, T) {
        let Orientation { mirror_x, mirror_y, transpose } = self.orientation();
        let (x, y) = (if mirror_x { -x } else { x }, if mirror_y { -y } else { y });
        if transpose { (y, x) } else { (x, y) }
    }

    /// The symmetry that undoes it.
    #[must_use]
    pub fn inverse(self) -> Self {
        match self {
            Self::RotateClockwise => Self::RotateAnticlockwise,
            Self::RotateAnticlockwise => Self::RotateClockwise,
            own_inverse => own_inverse,
        }
    }

    pub(crate) fn orientation(self) -> Orientation {
        let mut pairs = Orientation::all().zip(SYMMETRIES);
        pairs.find(|&(_, symmetry)| symmetry == self).expect("all eight are listed").0
    }

    fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::RotateClockwise => "rotate_clockwise",
            Self::RotateHalf => "rotate_half",
            Self::RotateAnticlockwise => "rotate_anticlockwise",
            Self::FlipX => "flip_x",
            Self::FlipY => "flip_y",
            Self::FlipDiagonal => "flip_diagonal",
            Self::FlipAntidiagonal => "flip_antidiagonal",
        }
    }
}

/// The variant's name in snake case, such as `rotate_clockwise`.
impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Reads the name that is displayed, in either case, with `-` or `_` between its words.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase().replace('-', "_");
        Self::ALL.into_iter().find(|symmetry| symmetry.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("{} is not a symmetry; they are {names}", quoted(text)))
        })
    }
}
