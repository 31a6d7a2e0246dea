//! One generation of an isotropic rule that is close to counting, such as B3/S2-i34q.
//!
//! The neighbours are counted, and only the arrangements that depart from the rest of their count
//! are looked for. Once the count is known, an arrangement is told by its live cells alone, or above
//! four by its dead ones. The jumps depend only on the rule, so the CPU foresees them all.

use super::counting::{Sum, count_bits};
use super::fate::{Fate, Polynomial};
use super::general::Transition;
use super::letters::{LETTERS, LETTERS_AT, Letter, MAX_LETTERS, listed, neighbourhood};
use super::vector::{Vector, unrolled};
use crate::rule::{Orientation, Table, cell::CENTRE};
use std::hint::black_box;

#[derive(Clone, Debug)]
pub(super) struct Isotropic {
    /// The fate that most letters of each count have.
    usual: Polynomial,
    /// How each letter that departs from its count does so, by [`letter_number`].
    letters: Vec<(usize, Fate)>,
}

const fn letter_number(count: usize, n: usize) -> usize {
    count * MAX_LETTERS + n
}

/// What is known of each cell's neighbourhood.
struct Around<V> {
    ring: [V; 8],
    /// These three bits tell apart all the counts that have letters.
    count: [V; 3],
}

impl<V: Vector> Around<V> {
    /// Those of `cells` that have `count` neighbours.
    #[inline(always)]
    fn with_count(&self, count: usize, mut cells: V) -> V {
        for (bit, &plane) in self.count.iter().enumerate() {
            cells = if count >> bit & 1 != 0 { cells.and(plane) } else { cells.and_not(plane) };
        }
        cells
    }

    /// The cells whose neighbours form letter `number`, if that is one of `COUNT`'s.
    #[inline(always)]
    fn with_letter<const COUNT: usize>(&self, number: usize) -> Option<V> {
        unrolled!(for n in 0..{ LETTERS_AT[COUNT] } {
            if number == letter_number(COUNT, n) {
                let letter = &LETTERS[listed(COUNT)][n];
                return Some(self.with_count(COUNT, find::<COUNT, V>(letter, &self.ring)));
            }
        });
        None
    }
}

/// Among the cells with `COUNT` neighbours, those whose arrangement is of `letter`.
#[inline(always)]
fn find<const COUNT: usize, V: Vector>(letter: &Letter, ring: &[V; 8]) -> V {
    #[inline(always)]
    fn both<const COUNT: usize, V: Vector>(a: V, b: V) -> V {
        if const { COUNT <= 4 } { a.and(b) } else { a.or(b) }
    }
    // Where dead cells are listed, everything is negated until the end.
    let flip = V::splat(ring[0].cpu(), if COUNT <= 4 { 0 } else { !0 });
    let mut found = flip;
    for places in &letter.arrangements[..letter.len] {
        let cell = |n: usize| ring[usize::from(places[n.min(listed(COUNT) - 1)] % 8)];
        let (first, last) =
            (both::<COUNT, V>(cell(0), cell(1)), both::<COUNT, V>(cell(2), cell(3)));
        let all = both::<COUNT, V>(first, last);
        found = if const { COUNT <= 4 } { found.or(all) } else { found.and(all) };
    }
    found.xor(flip)
}

impl<V: Vector> Transition<V> for Isotropic {
    fn operations(table: &Table) -> Option<usize> {
        let Self { usual, letters } = <Self as Transition<V>>::new(table);
        let for_letter = |&(number, _): &(usize, Fate)| {
            let places = listed(number / MAX_LETTERS);
            14 + LETTERS[places][number % MAX_LETTERS].len * places
        };
        let is_isotropic = Orientation::all().all(|orientation| table.respects(orientation));
        is_isotropic
            .then(|| 44 + usual.lazy_operations() + letters.iter().map(for_letter).sum::<usize>())
    }

    fn new(table: &Table) -> Self {
        let (mut by_count, mut letters) = ([Fate::Dead; 10], Vec::new());
        for (count, len) in LETTERS_AT.into_iter().enumerate() {
            let fates: Vec<_> = (0..len)
                .map(|n| neighbourhood(count, n))
                .map(|cells| Fate::new(table.lives(cells), table.lives(cells | CENTRE)))
                .collect();
            let frequency = |fate: &Fate| fates.iter().filter(|&other| other == fate).count();
            let usual = fates.iter().copied().max_by_key(frequency).expect("a count has letters");
            by_count[count] = usual;
            letters.extend((0..len).map(|n| (letter_number(count, n), fates[n].xor(usual))));
        }
        letters.retain(|&(_, fate)| fate != Fate::Dead);
        Self { usual: Polynomial::new(|count| by_count[count]), letters }
    }

    #[inline(always)]
    fn next(&self, [n, cells, s]: [V; 3]) -> V {
        let ring = [n, n.east(), cells.east(), s.east(), s, s.west(), cells.west(), n.west()];
        let [_, ne, e, se, _, sw, w, nw] = ring;
        let none = V::splat(cells.cpu(), 0);
        let count = count_bits(Sum::new(nw, n, ne), Sum::new(none, w, e), Sum::new(sw, s, se));
        let outcomes = &Fate::outcomes(cells);
        let mut next = self.usual.evaluate_lazily(count, outcomes);
        let around = Around { ring, count: [count[0], count[1], count[2]] };
        for &(number, fate) in &self.letters {
            // Without this the compiler moves the code of every letter out of the loop.
            let around = black_box(&around);
            macro_rules! add_letters {
                ($($count:literal)*) => {$(
                    if let Some(found) = around.with_letter::<$count>(number) {
                        next = next.xor(found.and(fate.among(outcomes)));
                        continue;
                    }
                )*};
            }
            add_letters!(1 2 3 4 5 6 7);
        }
        next
    }
}
