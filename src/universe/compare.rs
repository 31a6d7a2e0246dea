//! Comparing two patterns on their trees.

use super::{SYMMETRIES, Symmetry, Universe};
use crate::error::Result;
use crate::geometry::Point;
use crate::layout::Layout;
use crate::rule::Orientation;
use crate::store::{Full, Store};
use crate::tree::{Root, SetOperation};
use num_bigint::{BigInt, BigUint};
use std::cmp::max_by_key;
use std::hash::{Hash, Hasher};

/// How the cells of two patterns relate. Rules and generations play no part.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The live cells of the first that are dead or in another state in the second, where they stand.
    pub only_in_first: BigUint,
    /// The live cells of the second that are dead or in another state in the first.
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
        let [own, others] = [self, other].map(|universe| Layout::of(universe.rule()));
        let mut store =
            Store::new(self.budget(), max_by_key(own, others, |layout| layout.planes()))?;
        let (first, second) = (self.copy_into(&mut store)?, other.copy_into(&mut store)?);
        let mut only_in = |a: &Root, b: &Root| {
            store.with_room(|store| {
                Ok(a.tree().combined(store, SetOperation::Unmatched, b.tree())?.population(store))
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

/// Universes are equal if they have equal rules, and the same cells in the same places and states.
///
/// Generations play no part, except under a rule whose background blinks, where both must be even or
/// both odd. In one cache it takes constant time, and otherwise time that follows the tree.
impl PartialEq for Universe {
    fn eq(&self, other: &Self) -> bool {
        let (first, second) = if self.locks_before(other) { (self, other) } else { (other, self) };
        self.rule() == other.rule()
            && self.has_live_background() == other.has_live_background()
            && first
                .read(|store, tree| second.read(|others, same| tree.equals(store, same, others)))
    }
}

impl Eq for Universe {}

/// It hashes the [`digest`](Universe::digest).
impl Hash for Universe {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.digest().hash(hasher);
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
