//! Round numbers of any size, and how a figure writes them.

use num_bigint::{BigInt, Sign};
use num_traits::{Pow, Signed};

/// A number with more digits is written with a power of ten.
pub const PLAIN_DIGITS: u32 = 6;

/// A number with more significant digits is too long to write exactly.
const EXACT_DIGITS: usize = 9;

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

pub fn power_of_ten(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

/// One, two or five times a power of ten.
#[derive(Clone, Copy)]
pub struct Round {
    digit: u8,
    pub exponent: u32,
}

impl Round {
    /// The largest that is at most `limit`, or else 1.
    pub fn up_to(limit: &BigInt) -> Self {
        let digits = limit.magnitude().to_string();
        let digit = match digits.as_bytes()[0] {
            b'5'.. => 5,
            b'2'.. => 2,
            _ => 1,
        };
        Self { digit, exponent: digits.len() as u32 - 1 }
    }

    pub fn value(self) -> BigInt {
        power_of_ten(self.exponent) * self.digit
    }

    /// The next one down, unless this is 1.
    pub fn smaller(self) -> Option<Self> {
        let below = self.value() - 1u8;
        below.is_positive().then(|| Self::up_to(&below))
    }
}

/// Every digit, after a true minus sign.
pub fn plain(number: &BigInt) -> String {
    number.to_string().replace('-', "−")
}

/// `500`, `10⁹` or `−2.5×10⁹⁹`, unless that would lose digits.
pub fn exact(number: &BigInt) -> Option<String> {
    let digits = number.magnitude().to_string();
    if digits.len() <= PLAIN_DIGITS as usize {
        return Some(plain(number));
    }
    let significant = digits.trim_end_matches('0');
    (significant.len() <= EXACT_DIGITS).then(|| {
        let sign = if number.sign() == Sign::Minus { "−" } else { "" };
        let exponent = (digits.len() - 1).to_string();
        let raised: String =
            exponent.bytes().map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')]).collect();
        match significant.split_at(1) {
            ("1", "") => format!("{sign}10{raised}"),
            (first, "") => format!("{sign}{first}×10{raised}"),
            (first, rest) => format!("{sign}{first}.{rest}×10{raised}"),
        }
    })
}

/// The multiple of 10^`exponent` that is nearest to `number`.
pub fn rounded(number: &BigInt, exponent: u32) -> BigInt {
    let unit = power_of_ten(exponent);
    (number + number.signum() * &unit / 2) / &unit * unit
}

/// As [`exact`], after rounding to three significant digits.
pub fn approximate(number: &BigInt) -> String {
    let dropped = number.magnitude().to_string().len().saturating_sub(3);
    exact(&rounded(number, dropped as u32)).expect("three digits are few enough")
}
