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
    fn new(outer: V, here: V, partner: V) -> Self {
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

/// Life in 17 operations, the fewest that a search found.
#[derive(Clone, Debug, Default)]
pub(super) struct Life;

impl<V: Vector> RowCircuit<V> for Life {
    type Row = (V, Sum<V>);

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
/// Entry n is the coefficient of the product of the bits of n. Its bit 0 counts for a dead cell, and
/// its bit 1 for a live one. Sums stop at 9, so the later products are always zero.
#[derive(Clone, Debug)]
struct Polynomial([u8; 10]);

impl Totalistic {
    pub fn new(counts: [Counts; 2]) -> Self {
        Self(counts.map(|Counts { birth, survival }| {
            let fates = |sum: usize| (birth >> sum & 1 | (survival << 1 >> sum & 1) << 1) as u8;
            Polynomial(std::array::from_fn(|n| {
                (0..=n).filter(|sum| sum & !n == 0).fold(0, |total, sum| total ^ fates(sum))
            }))
        }))
    }
}

impl Polynomial {
    /// The terms n and n + 1, without their common factors.
    #[inline(always)]
    fn pair<V: Vector>(&self, n: usize, coefficients: &[V; 4], ones: V) -> V {
        let [even, odd] = [usize::from(self.0[n] % 4), usize::from(self.0[n + 1] % 4)];
        coefficients[even].xor(coefficients[odd].and(ones))
    }
}

impl<V: Vector> RowCircuit<V> for Totalistic {
    type Row = (V, Sum<V>);

    #[inline(always)]
    fn prepare(cells: V) -> Self::Row {
        (cells, Sum::across(cells))
    }

    #[inline(always)]
    fn next(&self, outer: Self::Row, here: Self::Row, partner: Self::Row, odd: bool) -> V {
        let ((_, outer), (cells, here), (_, partner)) = (outer, here, partner);
        let low = Sum::new(outer.ones, here.ones, partner.ones);
        let high = Sum::new(outer.twos(), here.twos(), partner.twos());
        let carry = low.twos().and(high.ones);
        let (ones, twos) = (low.ones, low.twos().xor(high.ones));
        let (fours, eights) = (high.twos().xor(carry), high.twos().and(carry));

        // Choosing from memory takes a load, where masks would take two operations.
        let (none, all) = (V::splat(cells.cpu(), 0), V::splat(cells.cpu(), !0));
        let (rule, from) = (&self.0[usize::from(odd)], &[none, cells.xor(all), cells, all]);
        let below_four = rule.pair(0, from, ones).xor(rule.pair(2, from, ones).and(twos));
        let from_four = rule.pair(4, from, ones).xor(rule.pair(6, from, ones).and(twos));
        below_four.xor(from_four.and(fours)).xor(rule.pair(8, from, ones).and(eights))
    }
}
