//! One generation of a rule that counts its neighbours, but for a few arrangements.
//!
//! Among cells with a known count, an arrangement is told by its live neighbours alone, or by its
//! dead ones: at most four planes. So such a rule is a short sum of products.

use super::circuit::{Circuit, Verdict, count_bits, count_neighbours};
use super::vector::Vector;
use crate::leaf::set_bits;
use crate::rule::{Table, cell::*};
use std::mem::MaybeUninit;

/// A plane has a vector for each of a square's, and one more above and below.
const PLANE: usize = 18;

/// The planes of cells: eastern neighbours, the cells, western neighbours; then their complements.
const LIVE: usize = 0;
const DEAD: usize = 3;
/// The planes of counts: the two low bits, each clear and then set; and the count divided by four.
const ONES: usize = 6;
const TWOS: usize = 8;
const FOURS: usize = 10;
const PLANES: usize = 13;

/// The places, for the first vector of a square, of planes to be multiplied.
type Product = Vec<u8>;

/// The cells with one count, in one state or in both.
#[derive(Clone, Debug)]
struct Case {
    cells: Product,
    arrangements: Vec<Product>,
    /// All ones if the arrangements are those that do not live.
    exclusion: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Terms {
    cases: Vec<Case>,
    /// Whether any product has a dead neighbour as a factor.
    reads_dead: bool,
}

/// Where a cell of the neighbourhood is, among the planes that start at `first`.
fn place_of(first: usize, bit: u32) -> u8 {
    ((first + bit as usize % 3) * PLANE + 2 - bit as usize / 3) as u8
}

impl Terms {
    pub fn new(table: &Table) -> Self {
        let mut cases = Vec::new();
        for count in 0..=8 {
            let split = |centre| -> (Vec<usize>, Vec<usize>) {
                let all = (0..=MOORE)
                    .filter(|cells| cells & CENTRE == 0 && cells.count_ones() as usize == count);
                all.partition(|cells| table.lives(cells | centre))
            };
            let states = match [split(0), split(CENTRE)] {
                [dead, live] if dead == live => vec![(None, dead)],
                [dead, live] => vec![(Some(DEAD), dead), (Some(LIVE), live)],
            };
            for (state, (living, dying)) in
                states.into_iter().filter(|(_, (living, _))| !living.is_empty())
            {
                let planes = [ONES + count % 2, TWOS + count / 2 % 2, FOURS + count / 4];
                let centre = state.map(|first| place_of(first, CENTRE.ilog2()));
                let cells =
                    planes.map(|plane| (plane * PLANE) as u8).into_iter().chain(centre).collect();
                let (first, flip) = if count <= 4 { (LIVE, 0) } else { (DEAD, MOORE) };
                let product = |cells: usize| {
                    set_bits((cells ^ flip) as u64).map(|bit| place_of(first, bit)).collect()
                };
                let (listed, exclusion) =
                    if living.len() < dying.len() { (living, 0) } else { (dying, !0) };
                cases.push(Case {
                    cells,
                    arrangements: listed.into_iter().map(product).collect(),
                    exclusion,
                });
            }
        }
        let factors = cases.iter().flat_map(|case| &case.arrangements).flatten();
        let reads_dead = factors.max().is_some_and(|&place| usize::from(place) >= DEAD * PLANE);
        Self { cases, reads_dead }
    }

    /// About how many cycles a vector takes.
    pub fn cost(&self) -> usize {
        let products =
            self.cases.iter().flat_map(|case| case.arrangements.iter().chain([&case.cells]));
        14 + products.map(|product| product.len() + 1).sum::<usize>() / 2
    }

    /// Writes one row of the planes of cells.
    #[inline(always)]
    fn spread<V: Vector>(
        &self,
        planes: &mut [MaybeUninit<V>; PLANES * PLANE],
        row: usize,
        cells: V,
    ) {
        for (plane, cells) in [cells.east(), cells, cells.west()].into_iter().enumerate() {
            planes[(LIVE + plane) * PLANE + row].write(cells);
            if plane == 1 || self.reads_dead {
                planes[(DEAD + plane) * PLANE + row].write(cells.xor(V::splat(!0)));
            }
        }
    }

    /// Computes `W` vectors, from the one numbered `first`.
    #[inline(always)]
    fn evaluate<V: Vector, const W: usize>(
        &self,
        planes: &[MaybeUninit<V>],
        first: usize,
    ) -> [V; W] {
        #[inline(always)]
        fn times<V: Vector, const W: usize>(
            mut value: [V; W],
            planes: &[MaybeUninit<V>],
            product: &[u8],
        ) -> [V; W] {
            for &place in product {
                for (v, value) in value.iter_mut().enumerate() {
                    // SAFETY: `new` names rows 0 to 2 of a plane of cells or row 0 of a plane of
                    // counts, and `generation` has written N - 1 more rows than that of each
                    // plane that is named.
                    *value = value
                        .and(unsafe { planes.get_unchecked(usize::from(place) + v).assume_init() });
                }
            }
            value
        }
        let (planes, mut lives) = (&planes[first..], [V::splat(0); W]);
        for case in &self.cases {
            // Arrangements of one count exclude each other, so xor both adds and removes them.
            let mut chosen = [V::splat(case.exclusion); W];
            for arrangement in &case.arrangements {
                let found = times([V::splat(!0); W], planes, arrangement);
                for v in 0..W {
                    chosen[v] = chosen[v].xor(found[v]);
                }
            }
            chosen = times(chosen, planes, &case.cells);
            for v in 0..W {
                lives[v] = lives[v].or(chosen[v]);
            }
        }
        lives
    }
}

/// Leaves the cells as they are, and writes their counts to the planes.
struct CountPlanes<'a, V>(&'a mut [MaybeUninit<V>; PLANES * PLANE]);

impl<V: Vector> Verdict<V> for CountPlanes<'_, V> {
    #[inline(always)]
    fn judge(&mut self, row: usize, _: &mut V, ones: V, twos: [V; 4]) {
        let ([twos, fours, eights], all) = (count_bits(twos), V::splat(!0));
        let bits =
            [ones.xor(all), ones, twos.xor(all), twos, fours.or(eights).xor(all), fours, eights];
        for (plane, bits) in bits.into_iter().enumerate() {
            self.0[(ONES + plane) * PLANE + row].write(bits);
        }
    }
}

impl Circuit for [Terms; 2] {
    #[inline(always)]
    fn generation<V: Vector, const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        const { assert!(N.is_multiple_of(4) && N + 2 <= PLANE) };
        // Zeroing these would cost as much as filling them.
        let mut planes = [MaybeUninit::<V>::uninit(); PLANES * PLANE];
        let terms = &self[usize::from(odd)];
        terms.spread(&mut planes, 0, rows[N - 1].previous_rows::<N>());
        for (row, &cells) in rows.iter().enumerate() {
            terms.spread(&mut planes, row + 1, cells);
        }
        terms.spread(&mut planes, N + 1, rows[0].next_rows::<N>());
        count_neighbours(rows, CountPlanes(&mut planes));
        for (group, rows) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            *rows = terms.evaluate(&planes, 4 * group);
        }
    }
}
