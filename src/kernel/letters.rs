//! Hensel's letters, as constants that the compiler can turn into code.
//!
//! A letter is a set of arrangements of neighbours that differ only by a rotation or reflection.

use crate::rule::cell::*;

/// The neighbours in order round a cell.
const RING: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];

/// How many letters each count of neighbours has.
pub(super) const LETTERS_AT: [usize; 9] = [1, 2, 6, 10, 13, 10, 6, 2, 1];
pub(super) const MAX_LETTERS: usize = LETTERS_AT[4];

#[derive(Clone, Copy)]
pub(super) struct Letter {
    /// The places in the ring of the live neighbours or, if most live, of the dead ones. Edges come
    /// before corners, so that arrangements share their first two or last two where they can.
    pub arrangements: [[u8; 4]; 8],
    pub len: usize,
}

/// How many places an arrangement of `count` live neighbours lists.
pub(super) const fn listed(count: usize) -> usize {
    if count <= 4 { count } else { 8 - count }
}

/// By the number of places listed.
pub(super) const LETTERS: [[Letter; MAX_LETTERS]; 5] = {
    let mut letters = [[Letter { arrangements: [[0; 4]; 8], len: 0 }; _]; _];
    let (mut found, mut seen, mut ring) = ([0; 5], [false; 256], 0u8);
    while ring < u8::MAX {
        let count = ring.count_ones() as usize;
        if count <= 4 && !seen[ring as usize] {
            let (letter, mut turn) = (&mut letters[count][found[count]], 0);
            while turn < 8 {
                let turned =
                    if turn % 2 == 0 { ring } else { ring.reverse_bits() }.rotate_left(turn);
                if !seen[turned as usize] {
                    seen[turned as usize] = true;
                    letter.arrangements[letter.len] = places(turned);
                    letter.len += 1;
                }
                turn += 1;
            }
            found[count] += 1;
        }
        ring += 1;
    }
    letters
};

const fn places(ring: u8) -> [u8; 4] {
    let mut edges_then_corners = (ring & 0x55) as u16 | ((ring & 0xaa) as u16) << 8;
    let (mut places, mut n) = ([0; 4], 0);
    while edges_then_corners != 0 {
        places[n] = edges_then_corners.trailing_zeros() as u8 % 8;
        edges_then_corners &= edges_then_corners - 1;
        n += 1;
    }
    places
}

/// A neighbourhood of `count` live cells round a dead one, in the arrangement of letter `n`.
pub(super) fn neighbourhood(count: usize, n: usize) -> usize {
    let places = &LETTERS[listed(count)][n].arrangements[0][..listed(count)];
    let cells = places.iter().map(|&place| RING[usize::from(place)]).sum();
    if count <= 4 { cells } else { MOORE ^ cells }
}
