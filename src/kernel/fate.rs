//! Functions of a cell and a count that are known only at run time.

use super::vector::Vector;

/// Whether a dead cell will live, and whether a live one will.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(usize)]
pub(super) enum Fate {
    Dead,
    Flipped,
    Kept,
    Alive,
}

impl Fate {
    pub fn new(is_born: bool, survives: bool) -> Self {
        [[Self::Dead, Self::Kept], [Self::Flipped, Self::Alive]][usize::from(is_born)]
            [usize::from(survives)]
    }

    pub fn xor(self, other: Self) -> Self {
        let bits = self as usize ^ other as usize;
        Self::new(bits & 1 != 0, bits & 2 != 0)
    }

    /// What each fate makes of `cells`. Choosing among them is a load, where masks would take two
    /// operations.
    #[inline(always)]
    pub fn outcomes<V: Vector>(cells: V) -> [V; 4] {
        let (none, all) = (V::splat(cells.cpu(), 0), V::splat(cells.cpu(), !0));
        [none, cells.xor(all), cells, all]
    }

    #[inline(always)]
    pub fn among<V: Vector>(self, outcomes: &[V; 4]) -> V {
        outcomes[self as usize]
    }
}

/// The fate at each count from 0 to 9, as an exclusive or of products of the count's bits.
#[derive(Clone, Debug)]
pub(super) struct Polynomial {
    /// Entry n is the coefficient of the product of the bits of n.
    coefficients: [Fate; 10],
    /// Whether anything lives at a count above three.
    allows_crowds: bool,
}

impl Polynomial {
    pub fn new(fate: impl Fn(usize) -> Fate) -> Self {
        let coefficients = std::array::from_fn(|n| {
            (0..=n).filter(|count| count & !n == 0).map(&fate).fold(Fate::Dead, Fate::xor)
        });
        Self { coefficients, allows_crowds: (4..10).any(|count| fate(count) != Fate::Dead) }
    }

    #[inline(always)]
    pub fn evaluate<V: Vector>(&self, count: [V; 4], outcomes: &[V; 4]) -> V {
        let [ones, twos, fours, eights] = count;
        let from_four = self.pair(4, outcomes, ones).xor(self.pair(6, outcomes, ones).and(twos));
        let from_eight = self.pair(8, outcomes, ones);
        self.below_four(count, outcomes).xor(from_four.and(fours)).xor(from_eight.and(eights))
    }

    /// The same, with a branch that saves half of the work for most rules.
    #[inline(always)]
    pub fn evaluate_lazily<V: Vector>(&self, count: [V; 4], outcomes: &[V; 4]) -> V {
        if self.allows_crowds {
            return self.evaluate(count, outcomes);
        }
        self.below_four(count, outcomes).and_not(count[2].or(count[3]))
    }

    pub fn lazy_operations(&self) -> usize {
        if self.allows_crowds { 18 } else { 8 }
    }

    #[inline(always)]
    fn below_four<V: Vector>(&self, [ones, twos, ..]: [V; 4], outcomes: &[V; 4]) -> V {
        self.pair(0, outcomes, ones).xor(self.pair(2, outcomes, ones).and(twos))
    }

    /// The terms n and n + 1, without their common factors.
    #[inline(always)]
    fn pair<V: Vector>(&self, n: usize, outcomes: &[V; 4], ones: V) -> V {
        self.coefficients[n].among(outcomes).xor(self.coefficients[n + 1].among(outcomes).and(ones))
    }
}
