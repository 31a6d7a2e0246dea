//! Bit-sliced arithmetic, for rules that only count their neighbours.

use super::vector::Vector;
use super::{Circuit, Pass, Window};
use crate::rule::Counts;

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
    /// The fate of `cells`, given what [`count_neighbours`] found.
    fn judge<V: Vector>(&self, cells: V, count: (V, [V; 4]), odd: bool) -> V;
}

impl<V: Vector, T: Verdict> Circuit<V> for T {
    #[inline(always)]
    fn advance_square<const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        let below_last = rows[0].next_rows::<N>();
        let (mut above, mut here) = (row_sums(rows[N - 1].previous_rows::<N>()), row_sums(rows[0]));
        // Four at a time, so that the compiler unrolls them and their chains of operations overlap.
        for group in 0..N / 4 {
            for v in 4 * group..4 * group + 4 {
                let below = row_sums(if v + 1 < N { rows[v + 1] } else { below_last });
                rows[v] = self.judge(rows[v], count_neighbours([above, here, below]), odd);
                (above, here) = (here, below);
            }
        }
    }

    /// Computes every row, which costs less than finding out which rows need it.
    #[inline(always)]
    fn advance_window(&self, window: &mut Window, wall: Option<&Window>, pass: Pass) {
        let mut rows = interleave::<V>(window);
        #[expect(
            clippy::manual_map,
            reason = "a closure would be compiled without the vector instructions"
        )]
        let wall = match wall {
            Some(wall) => Some(interleave::<V>(wall)),
            None => None,
        };
        for odd in pass.parities() {
            self.advance_square(&mut rows, odd);
            if let Some(wall) = &wall {
                for v in 0..16 {
                    rows[v] = rows[v].and(wall[v]);
                }
            }
        }
        let groups = window.as_chunks_mut::<4>().0;
        for v in 0..4 {
            let turned =
                V::transpose([rows[4 * v], rows[4 * v + 1], rows[4 * v + 2], rows[4 * v + 3]]);
            for lane in 0..4 {
                groups[4 * lane + v] = turned[lane].to_words();
            }
        }
    }
}

#[inline(always)]
fn interleave<V: Vector>(window: &Window) -> [V; 16] {
    let groups = window.as_chunks::<4>().0;
    let mut rows = [V::splat(0); 16];
    for v in 0..4 {
        rows[4 * v..][..4].copy_from_slice(&V::transpose([
            V::from_words(groups[v]),
            V::from_words(groups[v + 4]),
            V::from_words(groups[v + 8]),
            V::from_words(groups[v + 12]),
        ]));
    }
    rows
}

pub(super) struct Life;

impl Verdict for Life {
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
