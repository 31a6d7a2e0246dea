//! Bit-sliced arithmetic, for rules that only count their neighbours.

use super::interleaved::RowCircuit;
use super::vector::Vector;
use crate::rule::Counts;

/// The sum of three bits.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    ones: V,
    /// Whether the sum is 1 or 2, which costs less to find than the twos do.
    mixed: V,
}

impl<V: Vector> Sum<V> {
    #[inline(always)]
    pub fn new(outer: V, here: V, partner: V) -> Self {
        let differs = here.xor(partner);
        Self { ones: differs.xor(outer), mixed: differs.or(here.xor(outer)) }
    }

    /// Each cell and the two beside it.
    #[inline(always)]
    fn across(cells: V) -> Self {
        let east = cells.east();
        let differs = cells.xor(east);
        Self { ones: differs.west().xor(east), mixed: differs.west().or(differs) }
    }

    #[inline(always)]
    fn twos(self) -> V {
        self.ones.xor(self.mixed)
    }
}

/// The four bits of the total of three sums, lowest first.
#[inline(always)]
pub(super) fn count_bits<V: Vector>(outer: Sum<V>, here: Sum<V>, partner: Sum<V>) -> [V; 4] {
    let low = Sum::new(outer.ones, here.ones, partner.ones);
    let high = Sum::new(outer.twos(), here.twos(), partner.twos());
    let carry = low.twos().and(high.ones);
    [low.ones, low.twos().xor(high.ones), high.twos().xor(carry), high.twos().and(carry)]
}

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

/// Life in 17 operations, the fewest that a search found.
#[derive(Clone, Debug, Default)]
pub(super) struct Life;

impl<V: Vector> RowCircuit<V> for Life {
    type Row = (V, Sum<V>);
    const IS_SHORT: bool = V::IS_NATIVE;

    #[inline(always)]
    fn prepare(cells: V) -> Self::Row {
        (cells, Sum::across(cells))
    }

    /// A cell lives if its nine cells sum to 3, or to 4 with itself.
    #[inline(always)]
    fn next(&self, outer: Self::Row, here: Self::Row, partner: Self::Row, _odd: bool) -> V {
        let ((_, outer), (cells, here), (_, partner)) = (outer, here, partner);
        let low = Sum::new(outer.ones, here.ones, partner.ones);
        let twos = here.twos().xor(partner.twos()).xor(outer.twos());
        // These two leave the sums 0, 3, 4, 7 and 8, the even ones only round a live cell.
        let is_candidate = low.ones.or(cells).and_not(low.mixed.xor(twos));
        // Among those, this is true just for 3 and 4.
        is_candidate.and(twos.or(partner.mixed).xor(here.twos().and(outer.twos())))
    }
}

/// Any outer-totalistic rule, for even and odd generations.
#[derive(Clone, Debug)]
pub(super) struct Totalistic([Polynomial; 2]);

/// A rule as an exclusive or of products of the four bits of the nine cells' sum.
///
/// Entry n is the coefficient of the product of the bits of n. Sums stop at 9, so the later
/// products are always zero.
#[derive(Clone, Debug)]
struct Polynomial([Fate; 10]);

impl Totalistic {
    pub fn new(counts: [Counts; 2]) -> Self {
        Self(counts.map(|Counts { birth, survival }| {
            let fates =
                |sum: usize| Fate::new(birth >> sum & 1 != 0, survival << 1 >> sum & 1 != 0);
            Polynomial(std::array::from_fn(|n| {
                (0..=n).filter(|sum| sum & !n == 0).map(fates).fold(Fate::Dead, Fate::xor)
            }))
        }))
    }
}

impl Polynomial {
    /// The terms n and n + 1, without their common factors.
    #[inline(always)]
    fn pair<V: Vector>(&self, n: usize, outcomes: &[V; 4], ones: V) -> V {
        self.0[n].among(outcomes).xor(self.0[n + 1].among(outcomes).and(ones))
    }
}

impl<V: Vector> RowCircuit<V> for Totalistic {
    type Row = (V, Sum<V>);
    const IS_SHORT: bool = false;

    #[inline(always)]
    fn prepare(cells: V) -> Self::Row {
        (cells, Sum::across(cells))
    }

    #[inline(always)]
    fn next(&self, outer: Self::Row, here: Self::Row, partner: Self::Row, odd: bool) -> V {
        let ((_, outer), (cells, here), (_, partner)) = (outer, here, partner);
        let [ones, twos, fours, eights] = count_bits(outer, here, partner);
        let (rule, from) = (&self.0[usize::from(odd)], &Fate::outcomes(cells));
        let below_four = rule.pair(0, from, ones).xor(rule.pair(2, from, ones).and(twos));
        let from_four = rule.pair(4, from, ones).xor(rule.pair(6, from, ones).and(twos));
        below_four.xor(from_four.and(fours)).xor(rule.pair(8, from, ones).and(eights))
    }
}
