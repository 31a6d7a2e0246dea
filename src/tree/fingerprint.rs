//! A hash of a pattern's shape that does not depend on where the pattern is.
//!
//! It is the sum of state · X^x · Y^y over the cells, modulo a prime. A shift multiplies the sum by
//! one term, so dividing by the term of the box's corner cancels it. Equal fingerprints only
//! suggest equal shapes.

use super::measure::{Measure, fold};
use super::{Memo, Tree};
use crate::geometry::{Level, Point, Quad};
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::store::Store;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

const PRIME: u64 = (1 << 61) - 1;
const BASES: [u64; 2] = [0x0452_821e_638d_0137, 0x1be5_466c_f34e_90c7];

fn reduce(wide: u128) -> u64 {
    let once = (wide & u128::from(PRIME)) + (wide >> 61);
    let twice = (once as u64 & PRIME) + (once >> 61) as u64;
    if twice >= PRIME { twice - PRIME } else { twice }
}

fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |so_far, bit| {
        let squared = reduce(product(so_far, so_far));
        if exponent >> bit & 1 == 0 { squared } else { reduce(product(squared, base)) }
    })
}

struct Polynomial {
    /// The sum for each value of a row's low byte, and of its high byte.
    bytes: [[u64; 256]; 2],
    rows: [u64; 16],
    /// X and Y to the power 2^k.
    doublings: Vec<[u64; 2]>,
}

impl Measure for Polynomial {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        let of_plane = |plane: usize| {
            let term = |(y, &down): (usize, &u64)| {
                let [low, high, ..] = layout.row(leaf, plane, y).to_le_bytes().map(usize::from);
                product(self.bytes[0][low] + self.bytes[1][high], down)
            };
            reduce(self.rows[..layout.leaf_side()].iter().enumerate().map(term).sum())
        };
        reduce((0..layout.planes()).map(|plane| u128::from(of_plane(plane)) << plane).sum())
    }

    fn node(&self, level: Level, [nw, ne, sw, se]: Quad<u64>) -> u64 {
        let [right, down] = self.doublings[level as usize - 1];
        let south = reduce(u128::from(sw) + product(se, right));
        reduce(u128::from(nw) + product(ne, right) + product(south, down))
    }
}

pub(crate) struct Fingerprints {
    polynomial: Box<Polynomial>,
}

impl Default for Fingerprints {
    fn default() -> Self {
        let columns: [u64; 16] = std::array::from_fn(|x| power(BASES[0], x as u64));
        let sum = |bits: usize| {
            reduce((0..16).filter(|x| bits >> x & 1 != 0).map(|x| u128::from(columns[x])).sum())
        };
        let bytes = [0, 8].map(|shift| std::array::from_fn(|byte| sum(byte << shift)));
        let rows = std::array::from_fn(|y| power(BASES[1], y as u64));
        Self { polynomial: Box::new(Polynomial { bytes, rows, doublings: vec![BASES] }) }
    }
}

impl Fingerprints {
    /// The fingerprint of `tree` as seen from `origin`.
    pub fn of(&mut self, store: &Store, tree: Tree, origin: &Point) -> u64 {
        let doublings = &mut self.polynomial.doublings;
        while doublings.len() < tree.level as usize {
            doublings.push(doublings[doublings.len() - 1].map(|base| power(base, 2)));
        }
        let sum = fold(store, &mut Memo::default(), &*self.polynomial, tree.id(store), tree.level);
        let Point { x, y } = tree.corner().minus(origin);
        let term = |base, exponent: BigInt| {
            power(base, exponent.mod_floor(&(PRIME - 1).into()).to_u64().unwrap_or(0))
        };
        reduce(product(sum, reduce(product(term(BASES[0], x), term(BASES[1], y)))))
    }
}
