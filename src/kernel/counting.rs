//! Bit-sliced arithmetic, for rules that only count their neighbours.

use super::fate::{Fate, Polynomial};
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

    #[inline(always)]
    fn moved((cells, sum): Self::Row, move_lanes: impl Fn(V) -> V) -> Self::Row {
        (move_lanes(cells), Sum { ones: move_lanes(sum.ones), mixed: move_lanes(sum.mixed) })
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

impl Totalistic {
    pub fn new(counts: [Counts; 2]) -> Self {
        // The sum is of nine cells, so a live cell counts itself.
        Self(counts.map(|Counts { birth, survival }| {
            Polynomial::new(|sum| Fate::new(birth >> sum & 1 != 0, survival << 1 >> sum & 1 != 0))
        }))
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
    fn moved((cells, sum): Self::Row, move_lanes: impl Fn(V) -> V) -> Self::Row {
        (move_lanes(cells), Sum { ones: move_lanes(sum.ones), mixed: move_lanes(sum.mixed) })
    }

    #[inline(always)]
    fn next(&self, outer: Self::Row, here: Self::Row, partner: Self::Row, odd: bool) -> V {
        let ((_, outer), (cells, here), (_, partner)) = (outer, here, partner);
        let sum = count_bits(outer, here, partner);
        self.0[usize::from(odd)].evaluate(sum, &Fate::outcomes(cells))
    }
}
