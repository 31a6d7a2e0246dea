//! One generation as bit-sliced arithmetic, for rules that only count their neighbours.

use super::vector::Vector;
use crate::rule::Counts;

/// A way to compute the next generation of a square of N vectors.
pub(super) trait Circuit {
    fn generation<V: Vector, const N: usize>(&self, rows: &mut [V; N], odd: bool);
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

/// The twos, fours and eights of twice the sum of these.
#[inline(always)]
pub(super) fn count_bits<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 3] {
    let three = add(a, b, c);
    let carry = three.ones.and(d);
    [three.ones.xor(d), three.twos.xor(carry), three.twos.and(carry)]
}

/// Acts on the cells of vector `row`, which have `ones` + 2 × (the sum of `twos`) live neighbours.
pub(super) trait Verdict<V> {
    fn judge(&mut self, row: usize, cells: &mut V, ones: V, twos: [V; 4]);
}

#[inline(always)]
pub(super) fn count_neighbours<V: Vector, const N: usize>(
    rows: &mut [V; N],
    mut verdict: impl Verdict<V>,
) {
    let below_last = rows[0].next_rows::<N>();
    let mut above = row_sums(rows[N - 1].previous_rows::<N>()).triple;
    let mut here = row_sums(rows[0]);
    // Four at a time, so that the compiler unrolls them and their chains of operations overlap.
    for group in 0..N / 4 {
        for v in 4 * group..4 * group + 4 {
            let below = row_sums(if v + 1 < N { rows[v + 1] } else { below_last });
            let low = add(above.ones, below.triple.ones, here.pair.ones);
            verdict.judge(
                v,
                &mut rows[v],
                low.ones,
                [above.twos, below.triple.twos, here.pair.twos, low.twos],
            );
            (above, here) = (here.triple, below);
        }
    }
}

pub(super) struct Life;

impl<V: Vector> Verdict<V> for &Life {
    #[inline(always)]
    fn judge(&mut self, _: usize, cells: &mut V, ones: V, [a, b, c, d]: [V; 4]) {
        let exactly_one = a.xor(b).xor(c.xor(d)).and(a.or(b).xor(c.or(d)));
        *cells = exactly_one.and(ones.or(*cells));
    }
}

impl Circuit for Life {
    #[inline(always)]
    fn generation<V: Vector, const N: usize>(&self, rows: &mut [V; N], _odd: bool) {
        count_neighbours(rows, self);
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

impl<V: Vector> Verdict<V> for &Totalistic {
    #[inline(always)]
    fn judge(&mut self, _: usize, cells: &mut V, ones: V, [a, b, c, d]: [V; 4]) {
        let ([twos, fours, eights], now) = (count_bits([a, b, c, d]), *cells);
        let below_four = twos.select(self.with_twos(now, ones, 1), self.with_twos(now, ones, 0));
        let from_four = twos.select(self.with_twos(now, ones, 3), self.with_twos(now, ones, 2));
        *cells = eights.select(self.with_count(now, 8), fours.select(from_four, below_four));
    }
}

impl Circuit for [Totalistic; 2] {
    #[inline(always)]
    fn generation<V: Vector, const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        count_neighbours(rows, &self[usize::from(odd)]);
    }
}
