//! Computes every row in the light cone, for rules so cheap that this costs less than finding out
//! which rows need it.
//!
//! The rows are held in N vectors, vector v with the rows v, v + N, v + 2N, …, so that the rows above
//! and below are the adjacent vectors, and only two vectors in a generation need their lanes moved.

use super::circuit::{Buffer, Circuit, Pass, WINDOW_SIDE};
use super::vector::{Vector, unrolled};

/// A rule in two steps, so that the work on a row serves the three rows that see it.
pub(super) trait RowCircuit<V: Vector> {
    type Row: Copy;

    /// Whether the code is short enough to gain by being unrolled.
    const IS_SHORT: bool;

    fn prepare(cells: V) -> Self::Row;

    /// What preparing its cells would give after `move_lanes`.
    fn moved(row: Self::Row, move_lanes: impl Fn(V) -> V) -> Self::Row;

    /// The middle row a generation later. `partner` is the adjacent row that also has `here` as its
    /// partner, so whatever treats those two alike is computed once for both.
    fn next(&self, outer: Self::Row, here: Self::Row, partner: Self::Row, odd: bool) -> V;
}

/// Makes each vector v of the first `ROWS` 64-bit rows from the vectors v, v + 1 and v + 2.
#[inline(always)]
fn generation<const ROWS: usize, V: Vector, C: RowCircuit<V>>(
    circuit: &C,
    rows: &mut [V],
    odd: bool,
) {
    let mut first_two = [C::prepare(rows[0]), C::prepare(rows[1])];
    if C::IS_SHORT {
        unrolled!(for pair in 0..{ ROWS / V::LANES / 2 } {
            first_two = advance_pair(circuit, first_two, &mut rows[2 * pair..], odd);
        });
    } else {
        for pair in 0..ROWS / V::LANES / 2 {
            first_two = advance_pair(circuit, first_two, &mut rows[2 * pair..], odd);
        }
    }
}

/// Makes the first two of `rows` from the first four. Takes two of them prepared, and gives the others.
#[inline(always)]
fn advance_pair<V: Vector, C: RowCircuit<V>>(
    circuit: &C,
    [above, upper]: [C::Row; 2],
    rows: &mut [V],
    odd: bool,
) -> [C::Row; 2] {
    let lower = C::prepare(rows[2]);
    rows[0] = circuit.next(above, upper, lower, odd);
    let below = C::prepare(rows[3]);
    rows[1] = circuit.next(below, lower, upper, odd);
    [lower, below]
}

/// Does those generations of `pass` for which `ROWS` rows are the fewest that hold the light cone,
/// and leaves the rest in `pass`.
///
/// Each generation moves the rows up by a vector, dropping the top row. The first vectors are then
/// the first to be ready, and a generation can begin before the last has ended.
#[inline(always)]
fn stage<const KEPT: usize, const ROWS: usize, V: Vector>(
    circuit: &impl RowCircuit<V>,
    cpu: V::Cpu,
    window: &mut Buffer,
    wall: Option<&Buffer>,
    pass: &mut Pass,
) {
    if const { ROWS <= KEPT || !ROWS.is_multiple_of(2 * V::LANES) } {
        return;
    }
    let last_top = (WINDOW_SIDE - ROWS) / 2 + V::LANES;
    let mut top = (WINDOW_SIDE - KEPT) / 2 - usize::from(pass.generations);
    if top >= last_top {
        return;
    }
    let count = ROWS / V::LANES;
    let mut rows = [V::splat(cpu, 0); 18];
    // A load that straddles two recent stores must wait for them, so this starts at an even row.
    let source = &window.0[top & !1..][..ROWS];
    for v in (0..count / 2).map(|pair| 2 * pair) {
        [rows[v], rows[v + 1]] = V::load_pair(cpu, &source[v..], count);
    }
    if top % 2 == 1 {
        rows[count] = rows[0].next_words();
        unrolled!(for v in 0..{ ROWS / V::LANES } {
            rows[v] = rows[v + 1];
        });
    }
    while top < last_top {
        (rows[count], rows[count + 1]) = (rows[0].next_words(), rows[1].next_words());
        generation::<ROWS, V, _>(circuit, &mut rows, pass.odd);
        *pass = Pass { generations: pass.generations - 1, odd: !pass.odd };
        top += 1;
        if let Some(wall) = wall {
            let wall = &wall.0[top..][..ROWS];
            for v in (0..count / 2).map(|pair| 2 * pair) {
                let [upper, lower] = V::load_pair(cpu, &wall[v..], count);
                (rows[v], rows[v + 1]) = (rows[v].and(upper), rows[v + 1].and(lower));
            }
        }
    }
    for v in (0..count / 2).map(|pair| 2 * pair) {
        V::store_pair([rows[v], rows[v + 1]], &mut window.0[last_top + v..], count);
    }
}

#[derive(Clone, Debug)]
pub(super) struct Interleaved<C>(pub C);

impl<V: Vector, C: RowCircuit<V>> Circuit<V> for Interleaved<C> {
    #[inline(always)]
    fn next_rows(&self, [above, here, below]: [V; 3]) -> V {
        self.0.next(C::prepare(above), C::prepare(here), C::prepare(below), false)
    }

    #[inline(always)]
    fn advance_blocks<const BLOCKS: usize>(&self, rows: &mut [V], odd: bool) {
        // Moving the lanes of a prepared row costs less than preparing a moved one.
        let count = BLOCKS * 16 / V::LANES;
        let (last, first) = (C::prepare(rows[count - 1]), C::prepare(rows[0]));
        let (mut above, mut upper) = (C::moved(last, V::previous_block_rows::<BLOCKS>), first);
        unrolled!(for pair in 0..{ BLOCKS * 8 / V::LANES } {
            let (lower, below) = match 2 * pair + 2 == count {
                true => (last, C::moved(first, V::next_block_rows::<BLOCKS>)),
                false => (C::prepare(rows[2 * pair + 1]), C::prepare(rows[2 * pair + 2])),
            };
            rows[2 * pair] = self.0.next(above, upper, lower, odd);
            rows[2 * pair + 1] = self.0.next(below, lower, upper, odd);
            (above, upper) = (lower, below);
        });
    }

    #[inline(always)]
    fn advance_window<const KEPT: usize>(
        &self,
        cpu: V::Cpu,
        window: &mut Buffer,
        wall: Option<&Buffer>,
        mut pass: Pass,
    ) {
        stage::<KEPT, 64, V>(&self.0, cpu, window, wall, &mut pass);
        stage::<KEPT, 56, V>(&self.0, cpu, window, wall, &mut pass);
        stage::<KEPT, 48, V>(&self.0, cpu, window, wall, &mut pass);
        stage::<KEPT, 40, V>(&self.0, cpu, window, wall, &mut pass);
    }
}
