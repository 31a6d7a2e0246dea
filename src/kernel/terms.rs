//! One generation of a rule that counts its neighbours, but for a few arrangements.
//!
//! Among cells with a known count, an arrangement is told by its live neighbours alone, or by its
//! dead ones: at most four planes. So a short sum of products says what becomes of every cell if it
//! has that count, and the true counts then choose among those outcomes.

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
/// Then a plane for each count of neighbours.
const OUTCOMES: usize = 6;
const PLANES: usize = OUTCOMES + 9;

/// Where a plane's vector for the first of a square's is.
type Place = u16;

/// A cell of the neighbourhood, among the planes that start at `first`.
fn place_of(first: usize, bit: u32) -> Place {
    ((first + bit as usize % 3) * PLANE + 2 - bit as usize / 3) as Place
}

/// The cells that live if they have a given count.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    None,
    All,
    At(Place),
}

impl Outcome {
    fn reads_dead(self) -> bool {
        matches!(self, Self::At(place) if (DEAD..OUTCOMES).contains(&(usize::from(place) / PLANE)))
    }
}

/// Writes to `target` the cells of `state` in which a product is found, and the cells of `others`.
#[derive(Clone, Debug)]
struct Sum {
    factors: usize,
    /// The first `factors` places of each are multiplied.
    products: Vec<[Place; 4]>,
    /// All ones if the products are the arrangements that do not live.
    exclusion: u64,
    state: Outcome,
    others: Outcome,
    target: Place,
}

#[derive(Clone, Debug)]
pub(super) struct Terms {
    sums: Vec<Sum>,
    outcomes: [Outcome; 9],
    reads_dead: bool,
    /// Whether only the counts from two to five can live.
    is_narrow: bool,
}

impl Terms {
    pub fn new(table: &Table) -> Self {
        let mut sums = Vec::new();
        let outcomes = std::array::from_fn(|count| plan_outcome(table, count, &mut sums));
        let factors = sums.iter().flat_map(|sum| sum.products.as_flattened()).copied();
        let reads_dead = (sums.iter().flat_map(|sum| [sum.state, sum.others]))
            .chain(outcomes)
            .chain(factors.map(Outcome::At))
            .any(Outcome::reads_dead);
        let is_narrow = [0, 1, 6, 7, 8].iter().all(|&count| outcomes[count] == Outcome::None);
        Self { sums, outcomes, reads_dead, is_narrow }
    }

    /// About how many cycles a vector takes.
    pub fn cost(&self) -> usize {
        16 + self.sums.iter().map(|sum| sum.factors * sum.products.len() + 3).sum::<usize>() / 2
    }
}

/// Appends the sums that the outcome for `count` needs.
fn plan_outcome(table: &Table, count: usize, sums: &mut Vec<Sum>) -> Outcome {
    let split = |centre| -> (Vec<usize>, Vec<usize>) {
        (0..=MOORE)
            .filter(|cells| cells & CENTRE == 0 && cells.count_ones() as usize == count)
            .partition(|cells| table.lives(cells | centre))
    };
    let centre = |first| Outcome::At(place_of(first, CENTRE.ilog2()));
    let mut states = match [split(0), split(CENTRE)] {
        [dead, live] if dead == live => vec![(Outcome::All, dead)],
        [dead, live] => vec![(centre(DEAD), dead), (centre(LIVE), live)],
    };
    states.retain(|(_, (living, _))| !living.is_empty());
    // A state in which every arrangement lives comes first, and needs no sum.
    states.sort_by_key(|(_, (_, dying))| dying.len());

    let (first, flip) = if count <= 4 { (LIVE, 0) } else { (DEAD, MOORE) };
    let product = |cells: usize| {
        let mut places = set_bits((cells ^ flip) as u64).map(|bit| place_of(first, bit));
        [(); 4].map(|()| places.next().unwrap_or(0))
    };
    let (factors, target) = (count.min(8 - count), ((OUTCOMES + count) * PLANE) as Place);
    states.into_iter().fold(Outcome::None, |others, (state, (living, dying))| {
        if dying.is_empty() {
            return state;
        }
        let (listed, exclusion) =
            if living.len() < dying.len() { (living, 0) } else { (dying, !0) };
        let products = listed.into_iter().map(product).collect();
        sums.push(Sum { factors, products, exclusion, state, others, target });
        Outcome::At(target)
    })
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slot(MaybeUninit<[u64; 4]>);

impl Slot {
    #[inline(always)]
    fn new(vector: impl Vector) -> Self {
        Self(MaybeUninit::new(vector.to_words()))
    }
}

/// A plane, from a place on.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a [Slot]);

impl Reader<'_> {
    #[inline(always)]
    fn get<V: Vector>(self, row: usize) -> V {
        // SAFETY: the constants are whole planes. `plan_outcome` names rows 0 to 2 of a plane of
        // cells or the target of an earlier sum, and that row and the N - 1 after it are written.
        V::from_words(unsafe { self.0.get_unchecked(row).0.assume_init() })
    }
}

/// Left unwritten at first, since zeroing them would cost as much as filling them.
struct Planes([Slot; PLANES * PLANE]);

impl Planes {
    #[inline(always)]
    fn at(&self, place: Place) -> Reader<'_> {
        Reader(&self.0[usize::from(place)..])
    }

    #[inline(always)]
    fn of(&self, outcome: Outcome) -> Reader<'_> {
        match outcome {
            Outcome::None => Reader(const { &[Slot(MaybeUninit::new([0; 4])); PLANE] }),
            Outcome::All => Reader(const { &[Slot(MaybeUninit::new([!0; 4])); PLANE] }),
            Outcome::At(place) => self.at(place),
        }
    }

    #[inline(always)]
    fn spread_row<V: Vector>(&mut self, first: usize, row: usize, cells: V) {
        for (plane, cells) in [cells.east(), cells, cells.west()].into_iter().enumerate() {
            self.0[(first + plane) * PLANE + row] = Slot::new(cells);
        }
    }

    /// Writes the three planes of cells that start at `first`.
    #[inline(always)]
    fn spread<V: Vector, const N: usize>(&mut self, first: usize, rows: &[V; N], flip: V) {
        self.spread_row(first, 0, rows[N - 1].previous_rows::<N>().xor(flip));
        for (row, &cells) in rows.iter().enumerate() {
            self.spread_row(first, row + 1, cells.xor(flip));
        }
        self.spread_row(first, N + 1, rows[0].next_rows::<N>().xor(flip));
    }

    /// Writes `W` vectors of a sum, from the one numbered `first`.
    #[inline(always)]
    fn write_sum<V: Vector, const W: usize>(&mut self, sum: &Sum, first: usize) {
        let mut total: [V; W] = match sum.factors {
            1 => self.add_products::<V, W, 1>(sum, first),
            2 => self.add_products::<V, W, 2>(sum, first),
            3 => self.add_products::<V, W, 3>(sum, first),
            _ => self.add_products::<V, W, 4>(sum, first),
        };
        if let Outcome::At(state) = sum.state {
            for (v, total) in total.iter_mut().enumerate() {
                *total = total.and(self.at(state).get(first + v));
            }
        }
        if let Outcome::At(others) = sum.others {
            for (v, total) in total.iter_mut().enumerate() {
                *total = total.or(self.at(others).get(first + v));
            }
        }
        for (slot, total) in self.0[usize::from(sum.target) + first..][..W].iter_mut().zip(total) {
            *slot = Slot::new(total);
        }
    }

    #[inline(always)]
    fn add_products<V: Vector, const W: usize, const FACTORS: usize>(
        &self,
        sum: &Sum,
        first: usize,
    ) -> [V; W] {
        let mut total = [V::splat(sum.exclusion); W];
        for product in &sum.products {
            let mut factors = [self.of(Outcome::All); FACTORS];
            for (factor, &place) in factors.iter_mut().zip(product) {
                *factor = self.at(place + first as Place);
            }
            for (v, total) in total.iter_mut().enumerate() {
                let mut found = V::splat(!0);
                for factor in factors {
                    found = found.and(factor.get(v));
                }
                // Arrangements of one count exclude each other, so xor both adds and removes them.
                *total = total.xor(found);
            }
        }
        total
    }
}

/// Gives each cell the outcome for its count.
struct Chooser<'a, const NARROW: bool>([Reader<'a>; 9]);

impl<'a, const NARROW: bool> Chooser<'a, NARROW> {
    #[inline(always)]
    fn new(planes: &'a Planes, terms: &Terms) -> Self {
        let mut readers = [planes.of(Outcome::None); 9];
        for count in if NARROW { 2..6 } else { 0..9 } {
            readers[count] = planes.of(terms.outcomes[count]);
        }
        Self(readers)
    }

    #[inline(always)]
    fn with_twos<V: Vector>(&self, row: usize, ones: V, twos: usize) -> V {
        ones.select(self.0[2 * twos + 1].get(row), self.0[2 * twos].get(row))
    }
}

impl<V: Vector, const NARROW: bool> Verdict<V> for Chooser<'_, NARROW> {
    #[inline(always)]
    fn judge(&mut self, row: usize, cells: &mut V, ones: V, twos: [V; 4]) {
        let [twos, fours, eights] = count_bits(twos);
        let (two_or_three, four_or_five) =
            (self.with_twos(row, ones, 1), self.with_twos(row, ones, 2));
        *cells = if NARROW {
            twos.xor(fours).and(twos.select(two_or_three, four_or_five))
        } else {
            let below_four = twos.select(two_or_three, self.with_twos(row, ones, 0));
            let from_four = twos.select(self.with_twos(row, ones, 3), four_or_five);
            eights.select(self.0[8].get(row), fours.select(from_four, below_four))
        };
    }
}

impl Circuit for [Terms; 2] {
    #[inline(always)]
    fn generation<V: Vector, const N: usize>(&self, rows: &mut [V; N], odd: bool) {
        const { assert!(N == 4 || N == 16) };
        let terms = &self[usize::from(odd)];
        let mut planes = Planes([Slot(MaybeUninit::uninit()); _]);
        planes.spread(LIVE, rows, V::splat(0));
        if terms.reads_dead {
            planes.spread(DEAD, rows, V::splat(!0));
        }
        for sum in &terms.sums {
            if N == 4 {
                planes.write_sum::<V, 4>(sum, 0);
            } else {
                planes.write_sum::<V, 8>(sum, 0);
                planes.write_sum::<V, 8>(sum, 8);
            }
        }
        if terms.is_narrow {
            count_neighbours(rows, Chooser::<true>::new(&planes, terms));
        } else {
            count_neighbours(rows, Chooser::<false>::new(&planes, terms));
        }
    }
}
