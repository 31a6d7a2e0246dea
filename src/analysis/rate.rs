//! The coefficient of growth.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;
use std::fmt;

/// The c of a population that grows as c·t or c·t², in lowest terms. It displays as `1/9` or `1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rate {
    /// The cells.
    pub numerator: BigUint,
    /// The generations, or their square.
    pub denominator: BigUint,
}

impl Rate {
    pub(super) fn new(cells: &BigUint, time: &BigUint) -> Self {
        let common = cells.gcd(time);
        Self { numerator: cells / &common, denominator: time / common }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator.is_one() {
            true => out.pad(&self.numerator.to_string()),
            false => out.pad(&format!("{}/{}", self.numerator, self.denominator)),
        }
    }
}
