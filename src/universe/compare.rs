//! Comparing two patterns on their trees.

use super::Universe;
use crate::error::Result;
use crate::geometry::Point;
use crate::rule::Orientation;
use crate::store::{Full, Store};
use crate::tree::{Root, SetOperation};
use num_bigint::{BigInt, BigUint};
use std::fmt;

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

/// The variant's name in snake case, such as `rotate_clockwise`.
impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Identity => "identity",
            Self::RotateClockwise => "rotate_clockwise",
            Self::RotateHalf => "rotate_half",
            Self::RotateAnticlockwise => "rotate_anticlockwise",
            Self::FlipX => "flip_x",
            Self::FlipY => "flip_y",
            Self::FlipDiagonal => "flip_diagonal",
            Self::FlipAntidiagonal => "flip_antidiagonal",
        })
    }
}

/// In the order of [`Orientation::all`].
const SYMMETRIES: [Symmetry; 8] = {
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

/// How the cells of two patterns relate. Rules and generations play no part.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The live cells of the first that are dead in the second, where they stand.
    pub only_in_first: BigUint,
    /// The live cells of the second that are dead in the first.
    pub only_in_second: BigUint,
    /// A symmetry, and then a shift (x, y), that turn the first into the second, if there are any.
    /// A shift alone is preferred.
    pub congruence: Option<(Symmetry, (BigInt, BigInt))>,
}

impl Universe {
    /// Compares the cells with those of `other`, without listing them.
    ///
    /// It works on copies of both, which count against this universe's memory limit.
    ///
    /// ```
    /// use farlife::{Symmetry, Universe};
    ///
    /// let mut later = Universe::builtin("glider")?;
    /// later.advance(40)?;
    /// let comparison = Universe::builtin("glider")?.compare(&later)?;
    /// assert_eq!(comparison.congruence, Some((Symmetry::Identity, (10.into(), 10.into()))));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        let mut store = Store::new(self.budget(), self.read(|store, _| store.layout()))?;
        let mut copy = |from: &Self| {
            let mut attempt = || {
                Root::make(&mut store, |store| from.read(|source, tree| tree.copied(source, store)))
            };
            // A cache cannot give up its results while it is being read.
            attempt().or_else(|error| if self.budget().reclaim() { attempt() } else { Err(error) })
        };
        let (first, second) = (copy(self)?, copy(other)?);
        let mut only_in = |a: &Root, b: &Root| {
            store.with_room(|store| {
                Ok(a.tree().combined(store, SetOperation::Difference, b.tree())?.population(store))
            })
        };
        let (only_in_first, only_in_second) =
            (only_in(&first, &second)?, only_in(&second, &first)?);
        let mut congruence = None;
        for (orientation, symmetry) in
            Orientation::all().zip(SYMMETRIES).filter(|_| only_in_first == only_in_second)
        {
            if let Some(Point { x, y }) =
                store.with_room(|store| shift_after(store, orientation, &first, &second))?
            {
                congruence = Some((symmetry, (x, y)));
                break;
            }
        }
        Ok(Comparison { only_in_first, only_in_second, congruence })
    }
}

fn shift_after(
    store: &mut Store,
    orientation: Orientation,
    first: &Root,
    second: &Root,
) -> Result<Option<Point>, Full> {
    let (Some(from), Some(to)) =
        (first.tree().bounding_box(store), second.tree().bounding_box(store))
    else {
        return Ok((first.tree() == second.tree()).then(Point::default));
    };
    if first.tree().oriented(store, orientation)?.shift_to(store, second.tree())?.is_none() {
        return Ok(None);
    }
    // The tree turned about its own centre, but the answer is for a turn about (0, 0).
    let x = if orientation.mirror_x { -from.max_x } else { from.min_x };
    let y = if orientation.mirror_y { -from.max_y } else { from.min_y };
    Ok(Some(to.corner().minus(&if orientation.transpose {
        Point::new(y, x)
    } else {
        Point::new(x, y)
    })))
}
