//! Every later generation of a pattern that grows from one head, by arithmetic on trees.

use crate::engine::run::Run;
use crate::engine::state::State;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::tree::{Root, SetOperation};
use num_bigint::{BigInt, BigUint, Sign};

/// All that recedes from the head at one velocity: the end of a trail, stray objects, or both.
#[derive(Clone)]
pub(crate) struct Tail {
    /// The cells there that the first lap flips, as seen from the head.
    pub change: Root,
    /// How much further from the head each later lap flips them.
    pub step: Point,
}

/// Says that a pattern goes on from `start` in laps, each of which flips the cells of every tail and
/// then shifts the whole.
#[derive(Clone)]
pub(crate) struct Model {
    pub start: State,
    /// The generations in a lap, which is a common period of the head and the tails.
    pub lap: u64,
    /// How far the head moves in a lap.
    pub shift: Point,
    pub tails: Vec<Tail>,
}

impl Tail {
    pub fn bounds(&self, run: &Run) -> Rect {
        run.bounding_box(&self.change).expect("a tail has cells")
    }

    /// The cells flipped by the first `laps` laps or, if that is negative, by as many before them.
    pub fn trail(&self, run: &mut Run, laps: &BigInt) -> Result<Root> {
        // Doubling shifts by multiples of ever higher powers of two, which moves large squares whole.
        // With the lowest bits first, each join looks like the last from nearby, so most of it is known.
        let (mut doubled, mut trail) = (self.change.clone(), run.no_cells()?);
        for bit in 0..laps.bits() {
            let length = self.step.times(BigInt::from(1) << bit);
            if laps.magnitude().bit(bit) {
                let beyond = run.shifted(&trail, &length)?;
                trail = run.xor(&doubled, &beyond)?;
            }
            if bit + 1 < laps.bits() {
                let beyond = run.shifted(&doubled, &length)?;
                doubled = run.xor(&doubled, &beyond)?;
            }
            run.poll()?;
        }
        match laps.sign() {
            Sign::Minus => run.shifted(&trail, &self.step.times(laps.clone())),
            _ => Ok(trail),
        }
    }
}

impl Model {
    pub fn generation_after(&self, laps: &BigUint) -> BigUint {
        &self.start.generation + laps * self.lap
    }

    /// The cells after some laps, or before them if the number is negative.
    pub fn cells_after(&self, run: &mut Run, laps: &BigInt) -> Result<Root> {
        let mut cells = self.start.root.clone();
        for tail in &self.tails {
            let trail = tail.trail(run, laps)?;
            cells = run.xor(&cells, &trail)?;
        }
        run.shifted(&cells, &self.shift.times(laps.clone()))
    }

    /// How far a tail moves in a lap, as seen from the grid.
    pub fn shift_of(&self, tail: &Tail) -> Point {
        tail.step.plus(&self.shift)
    }
}

impl Run<'_> {
    fn no_cells(&mut self) -> Result<Root> {
        self.tree_of(std::iter::empty, &Point::default())
    }

    pub(super) fn xor(&mut self, first: &Root, second: &Root) -> Result<Root> {
        let lost = self.combined(first, SetOperation::Difference, second)?;
        let gained = self.combined(second, SetOperation::Difference, first)?;
        self.combined(&lost, SetOperation::Union, &gained)
    }

    /// The cells that differ between two states, as seen from something that has moved by `shift`.
    pub fn change(&mut self, before: &State, after: &State, shift: &Point) -> Result<Root> {
        let back = self.shifted(&after.root, &shift.times(-1))?;
        self.xor(&before.root, &back)
    }
}
