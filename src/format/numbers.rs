//! Counts, coordinates and generations, and their limits.

use crate::count::is_within_limit;
use crate::error::{Error, Result, quoted};
use crate::geometry::FLAT_LIMIT;
use num_bigint::{BigInt, BigUint};

/// A position or a generation of any size that a tree could have.
pub(super) fn big_number(text: &[u8]) -> Result<BigInt> {
    if text.len() > 1300 {
        return Err(Error::limit(format!(
            "{} is beyond the limits for a position or a generation",
            quoted(text)
        )));
    }
    let number = BigInt::parse_bytes(text, 10).filter(|_| !text.contains(&b'_'));
    number.ok_or_else(|| Error::invalid(format!("{} is not a whole number", quoted(text))))
}

pub(super) fn too_far() -> Error {
    Error::limit("a run count or a coordinate is beyond the limit of 2^62 for a text format")
}

/// A number below 2^62 in size.
pub(super) fn flat_number(text: &[u8]) -> Result<i64> {
    let parsed = std::str::from_utf8(text).ok().and_then(|text| text.parse::<i64>().ok());
    let small = parsed.filter(|number| number.unsigned_abs() < FLAT_LIMIT as u64);
    small.ok_or_else(|| big_number(text).err().unwrap_or_else(too_far))
}

/// `count` with one more digit.
#[inline]
pub(super) fn with_digit(count: u64, digit: u8) -> Result<u64> {
    moved(count.saturating_mul(10), (digit - b'0').into())
}

/// A coordinate, `by` further on.
#[inline]
pub(super) fn moved(at: u64, by: u64) -> Result<u64> {
    Some(at.saturating_add(by)).filter(|&sum| sum < FLAT_LIMIT as u64).ok_or_else(too_far)
}

/// Whether `word` is digits, perhaps after a sign.
pub(super) fn is_integer(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// A generation, whose digits may be grouped by commas.
pub(super) fn generation(word: &[u8]) -> Result<BigUint> {
    let digits: Vec<u8> = word.iter().copied().filter(|&byte| byte != b',').collect();
    let generation = big_number(&digits)?.to_biguint();
    checked_generation(generation.ok_or_else(|| Error::invalid("the generation is negative"))?)
}

pub(super) fn checked_generation(generation: BigUint) -> Result<BigUint> {
    if is_within_limit(&generation) { Ok(generation) } else { Err(too_late()) }
}

pub(super) fn too_late() -> Error {
    Error::limit("the generation is above the limit of 10^1000")
}
