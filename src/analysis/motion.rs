//! Boxes that move at steady speeds, and when they are near each other.

use crate::geometry::{Cell, extremes};
use num_integer::Integer;
use std::ops::RangeInclusive;

type Vector = (i128, i128);

fn wide((x, y): Cell) -> Vector {
    (x.into(), y.into())
}

fn dot(a: Vector, b: Vector) -> i128 {
    a.0 * b.0 + a.1 * b.1
}

const AXES: [Vector; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

impl Bounds {
    /// There must be a cell.
    pub fn around(cells: impl Iterator<Item = Cell>) -> Self {
        let (min, max) = extremes(cells);
        assert!(min <= max, "there is a cell");
        Self { min: wide(min), max: wide(max) }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: (self.min.0.min(other.min.0), self.min.1.min(other.min.1)),
            max: (self.max.0.max(other.max.0), self.max.1.max(other.max.1)),
        }
    }

    pub fn moved(self, by: Cell) -> Self {
        let (dx, dy) = wide(by);
        Self { min: (self.min.0 + dx, self.min.1 + dy), max: (self.max.0 + dx, self.max.1 + dy) }
    }

    pub fn grown(self, by: i128) -> Self {
        Self { min: (self.min.0 - by, self.min.1 - by), max: (self.max.0 + by, self.max.1 + by) }
    }

    /// How far the box reaches in a direction.
    fn reach(self, direction: Vector) -> i128 {
        dot(
            direction,
            (
                if direction.0 > 0 { self.max.0 } else { self.min.0 },
                if direction.1 > 0 { self.max.1 } else { self.min.1 },
            ),
        )
    }
}

/// Cells in some generations, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Velocity {
    shift: Vector,
    period: i128,
}

impl Velocity {
    pub fn is_zero(self) -> bool {
        self.shift == (0, 0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    /// Where it is at time 0.
    pub bounds: Bounds,
    pub velocity: Velocity,
}

impl Mover {
    pub fn new(bounds: Bounds, shift: Cell, period: u64) -> Self {
        let ((dx, dy), period) = (wide(shift), i128::from(period));
        let common = dx.gcd(&dy).gcd(&period);
        Self {
            bounds,
            velocity: Velocity { shift: (dx / common, dy / common), period: period / common },
        }
    }

    pub fn grown(self, by: i128) -> Self {
        Self { bounds: self.bounds.grown(by), ..self }
    }

    /// One box for movers of the same velocity.
    pub fn together(movers: impl Iterator<Item = Self>) -> Option<Self> {
        movers.reduce(|a, b| Self { bounds: a.bounds.union(b.bounds), ..a })
    }

    /// How far this is ahead of `other` in a direction, as (a, b) with the sign of a + b × time.
    fn lead(self, other: Self, direction: Vector) -> Option<(i128, i128)> {
        let gap = -self.bounds.reach((-direction.0, -direction.1)) - other.bounds.reach(direction);
        let (mine, theirs) = (self.velocity, other.velocity);
        let gain =
            dot(direction, mine.shift) * theirs.period - dot(direction, theirs.shift) * mine.period;
        Some((gap.checked_mul(mine.period * theirs.period)?, gain))
    }

    /// The generations, past or future, in which the boxes overlap.
    pub fn overlap(self, other: Self) -> RangeInclusive<i128> {
        let (mut first, mut last) = (i128::MIN, i128::MAX);
        // A direction in which the sums overflow rules nothing out.
        for (gap, gain) in AXES.into_iter().filter_map(|direction| self.lead(other, direction)) {
            match gain {
                1.. => last = last.min(Integer::div_floor(&-gap, &gain)),
                ..0 => first = first.max(Integer::div_ceil(&gap, &-gain)),
                0 if gap > 0 => return RangeInclusive::new(0, -1),
                0 => {}
            }
        }
        first..=last
    }
}
