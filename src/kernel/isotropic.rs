//! One generation of an isotropic rule that is close to counting, such as B3/S2-i34q.
//!
//! The neighbours are counted, and only the arrangements that depart from the rest of their count
//! are looked for. Once the count is known, an arrangement is told by its live cells alone, or above
//! four by its dead ones. The branches depend only on the rule, so the CPU foresees them all.

use super::counting::{Fate, Sum, count_bits};
use super::general::Transition;
use super::letters::{LETTERS, LETTERS_AT, Letter, MAX_LETTERS, listed, neighbourhood};
use super::vector::{Vector, unrolled};
use crate::rule::{Orientation, Table, cell::CENTRE};
use std::array;

/// What a rule does at one count of neighbours.
#[derive(Clone, Debug)]
struct Case {
    /// The fate under most letters, and how each letter differs from it.
    usual: Fate,
    differences: [Fate; MAX_LETTERS],
    /// Bit n is set if letter n differs, and the top bit if anything lives at this count.
    flags: u16,
}

const LIVES: u16 = 1 << 15;

impl Case {
    fn new(table: &Table, count: usize) -> Self {
        let fates: Vec<_> = (0..LETTERS_AT[count])
            .map(|n| neighbourhood(count, n))
            .map(|cells| Fate::new(table.lives(cells), table.lives(cells | CENTRE)))
            .collect();
        let frequency = |fate: &Fate| fates.iter().filter(|&other| other == fate).count();
        let usual = fates.iter().copied().max_by_key(frequency).expect("every count has a letter");
        let differences = array::from_fn(|n| fates.get(n).unwrap_or(&usual).xor(usual));
        let differing: u16 =
            (0..MAX_LETTERS).map(|n| u16::from(differences[n] != Fate::Dead) << n).sum();
        let lives = differing != 0 || usual != Fate::Dead;
        Self { usual, differences, flags: differing | if lives { LIVES } else { 0 } }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Isotropic([Case; 9]);

impl Isotropic {
    /// Adds to `next` the cells that have `COUNT` neighbours and will live.
    #[inline(always)]
    fn add_case<const COUNT: usize, V: Vector>(&self, around: &Around<V>, next: &mut V) {
        let case = &self.0[COUNT];
        if case.flags == 0 {
            return;
        }
        let mut lives = case.usual.among(around.outcomes);
        if const { LETTERS_AT[COUNT] > 1 } && case.flags != LIVES {
            unrolled!(for n in 0..{ LETTERS_AT[COUNT] } {
                if case.flags >> n & 1 != 0 {
                    let found = find::<COUNT, V>(&LETTERS[listed(COUNT)][n], &around.ring);
                    lives = lives.xor(found.and(case.differences[n].among(around.outcomes)));
                }
            });
        }
        // The lower three bits tell all counts but 0 and 8.
        unrolled!(for bit in 0..{ if COUNT.is_multiple_of(8) { 4 } else { 3 } } {
            let plane = around.count[bit];
            lives = if COUNT >> bit & 1 != 0 { lives.and(plane) } else { lives.and_not(plane) };
        });
        *next = next.or(lives);
    }
}

/// What is known of each cell's neighbourhood.
struct Around<'a, V> {
    ring: [V; 8],
    count: [V; 4],
    outcomes: &'a [V; 4],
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
        let at_count = |count: usize| {
            let flags = Case::new(table, count).flags;
            let differing = (0..MAX_LETTERS).filter(|n| flags >> n & 1 != 0);
            let letters = &LETTERS[listed(count)];
            let tests: usize = differing.map(|n| 6 + letters[n].len * listed(count)).sum();
            if flags == 0 { 0 } else { 5 + tests }
        };
        let is_isotropic = Orientation::all().all(|orientation| table.respects(orientation));
        is_isotropic.then(|| 40 + (0..=8).map(at_count).sum::<usize>())
    }

    fn new(table: &Table) -> Self {
        Self(array::from_fn(|count| Case::new(table, count)))
    }

    #[inline(always)]
    fn next(&self, [n, cells, s]: [V; 3]) -> V {
        let ring = [n, n.east(), cells.east(), s.east(), s, s.west(), cells.west(), n.west()];
        let [_, ne, e, se, _, sw, w, nw] = ring;
        let mut next = V::splat(cells.cpu(), 0);
        let count = count_bits(Sum::new(nw, n, ne), Sum::new(next, w, e), Sum::new(sw, s, se));
        let around = Around { ring, count, outcomes: &Fate::outcomes(cells) };
        macro_rules! add_cases {
            ($($count:literal)*) => { $(self.add_case::<$count, V>(&around, &mut next);)* };
        }
        add_cases!(0 1 2 3 4 5 6 7 8);
        next
    }
}
