//! One generation: what every rule provides, and bit-sliced arithmetic for those that only count.

use super::vector::Vector;
use crate::rule::Counts;

/// A way to compute the next generation.
pub(super) trait Circuit<V: Vector> {
    /// Whether computing a row costs less than finding out whether it needs computing.
    const IS_CHEAP: bool = false;

    /// The middle one of three vectors, each a row below the last, a generation later.
    fn next(&self, rows: [V; 3], odd: bool) -> V;

    #[inline(always)]
    fn advance_square<const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        let (mut above, below_last) = (rows[N - 1].previous_rows::<N>(), rows[0].next_rows::<N>());
        for v in 0..N {
            let (here, below) = (rows[v], if v + 1 < N { rows[v + 1] } else { below_last });
            (rows[v], above) = (self.next([above, here, below], odd), here);
        }
    }
}

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<V> {
    ones: V,
    twos: V,
}

/// The live cells beside each cell of a row, without the cell and with it.
#[derive(Clone, Copy)]
struct RowSums<V> {
    pair: Sum<V>,
    triple: Sum<V>,
}

#[inline(always)]
fn row_sums<V: Vector>(cells: V) -> RowSums<V> {
    let (west, east) = (cells.west(), cells.east());
    let pair = Sum { ones: west.xor(east), twos: west.and(east) };
    let triple = Sum { ones: pair.ones.xor(cells), twos: pair.twos.or(pair.ones.and(cells)) };
    RowSums { pair, triple }
}

#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> Sum<V> {
    let partial = a.xor(b);
    Sum { ones: partial.xor(c), twos: a.and(b).or(partial.and(c)) }
}

/// The live neighbours of a row, as `ones` + 2 × (the sum of the four `twos`).
#[inline(always)]
fn count_neighbours<V: Vector>([above, here, below]: [RowSums<V>; 3]) -> (V, [V; 4]) {
    let low = add(above.triple.ones, below.triple.ones, here.pair.ones);
    (low.ones, [above.triple.twos, below.triple.twos, here.pair.twos, low.twos])
}

/// A rule that only counts.
pub(super) trait Verdict {
    const IS_CHEAP: bool;

    /// The fate of `cells`, given what [`count_neighbours`] found.
    fn judge<V: Vector>(&self, cells: V, count: (V, [V; 4]), odd: bool) -> V;
}

pub(super) struct Counting<'a, T>(pub &'a T);

impl<V: Vector, T: Verdict> Circuit<V> for Counting<'_, T> {
    const IS_CHEAP: bool = T::IS_CHEAP;

    #[inline(always)]
    fn next(&self, [above, here, below]: [V; 3], odd: bool) -> V {
        self.0.judge(
            here,
            count_neighbours([row_sums(above), row_sums(here), row_sums(below)]),
            odd,
        )
    }

    /// Each row's sums serve three rows.
    #[inline(always)]
    fn advance_square<const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        let below_last = rows[0].next_rows::<N>();
        let (mut above, mut here) = (row_sums(rows[N - 1].previous_rows::<N>()), row_sums(rows[0]));
        // Four at a time, so that the compiler unrolls them and their chains of operations overlap.
        for group in 0..N / 4 {
            for v in 4 * group..4 * group + 4 {
                let below = row_sums(if v + 1 < N { rows[v + 1] } else { below_last });
                rows[v] = self.0.judge(rows[v], count_neighbours([above, here, below]), odd);
                (above, here) = (here, below);
            }
        }
    }
}

pub(super) struct Life;

impl Verdict for Life {
    const IS_CHEAP: bool = true;

    #[inline(always)]
    fn judge<V: Vector>(&self, cells: V, (ones, [a, b, c, d]): (V, [V; 4]), _odd: bool) -> V {
        let exactly_one = a.xor(b).xor(c.xor(d)).and(a.or(b).xor(c.or(d)));
        exactly_one.and(ones.or(cells))
    }
}

/// For each count of neighbours, masks for "is born" and for "survival differs from birth".
#[derive(Clone, Debug)]
pub(super) struct Totalistic([[u64; 2]; 9]);

impl Totalistic {
    pub fn new(Counts { birth, survival }: Counts) -> Self {
        let mask = |list: u16, count: usize| u64::from(list >> count & 1).wrapping_neg();
        Self(std::array::from_fn(|count| [mask(birth, count), mask(birth ^ survival, count)]))
    }

    #[inline(always)]
    fn with_count<V: Vector>(&self, cells: V, count: usize) -> V {
        let [born, differs] = self.0[count];
        V::splat(born).xor(cells.and(V::splat(differs)))
    }

    #[inline(always)]
    fn with_twos<V: Vector>(&self, cells: V, ones: V, twos: usize) -> V {
        ones.select(self.with_count(cells, 2 * twos + 1), self.with_count(cells, 2 * twos))
    }
}

impl Verdict for [Totalistic; 2] {
    const IS_CHEAP: bool = false;

    #[inline(always)]
    fn judge<V: Vector>(&self, now: V, (ones, [a, b, c, d]): (V, [V; 4]), odd: bool) -> V {
        let rule = &self[usize::from(odd)];
        let three = add(a, b, c);
        let carry = three.ones.and(d);
        let (twos, fours, eights) =
            (three.ones.xor(d), three.twos.xor(carry), three.twos.and(carry));
        let below_four = twos.select(rule.with_twos(now, ones, 1), rule.with_twos(now, ones, 0));
        let from_four = twos.select(rule.with_twos(now, ones, 3), rule.with_twos(now, ones, 2));
        eights.select(rule.with_count(now, 8), fours.select(from_four, below_four))
    }
}
