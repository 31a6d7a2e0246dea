//! Exact counts, as people write them.

use crate::error::{Error, Result, quoted};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Zero};

/// The bits in 10^1000, rounded up.
const LIMIT_BITS: u64 = 3322;

/// Reads a count such as `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e9`, `10^6` or `3*2^40+1`.
///
/// No float is involved. Fractions, negative numbers and anything above 10^1000 are refused.
///
/// ```
/// assert_eq!(farlife::parse_count("2^10-1")?, 1023u32.into());
/// assert!(farlife::parse_count("1.5").is_err());
/// # Ok::<(), farlife::Error>(())
/// ```
pub fn parse_count(text: &str) -> Result<BigUint> {
    let count = sum(text).map_err(|fault| match fault {
        Fault::Malformed => Error::invalid(format!(
            "{} is not a count; write it like 1000000, 1,000,000, 1e6, 2^30 or 3*2^40+1",
            quoted(text)
        )),
        Fault::Fraction => Error::invalid(format!("{} is not a whole number", quoted(text))),
        Fault::Negative => Error::invalid(format!("{} is negative", quoted(text))),
        Fault::TooLarge => Error::limit(format!("{} is above the limit of 10^1000", quoted(text))),
    })?;
    Ok(count)
}

/// Reads a coordinate: a count, as for [`parse_count`], whose terms may each be negative.
///
/// ```
/// assert_eq!(farlife::parse_signed("-2^10+3")?, (-1021).into());
/// # Ok::<(), farlife::Error>(())
/// ```
pub fn parse_signed(text: &str) -> Result<BigInt> {
    // A sign starts a term, unless it is the first character or belongs to an exponent.
    let signs = text.match_indices(['+', '-']).map(|(at, _)| at);
    let term_ends = signs.filter(|&at| at > 0 && !text[..at].ends_with(['e', 'E']));
    let (mut sum, mut start) = (BigInt::ZERO, 0);
    for end in term_ends.chain([text.len()]) {
        let term = &text[start..end];
        sum += match term.strip_prefix('-') {
            Some(size) => -BigInt::from(parse_count(size)?),
            None => parse_count(term.strip_prefix('+').unwrap_or(term))?.into(),
        };
        start = end;
    }
    Ok(sum)
}

/// The last generation that a universe can reach, and the largest count: 10^1000.
pub fn max_generation() -> BigUint {
    BigUint::from(10u8).pow(1000u32)
}

pub(crate) fn is_within_limit(count: &BigUint) -> bool {
    count.bits() < LIMIT_BITS || *count <= max_generation()
}

enum Fault {
    Malformed,
    Fraction,
    Negative,
    TooLarge,
}

fn checked(count: BigUint) -> Result<BigUint, Fault> {
    if is_within_limit(&count) { Ok(count) } else { Err(Fault::TooLarge) }
}

fn sum(text: &str) -> Result<BigUint, Fault> {
    if text.trim_start().starts_with('-') {
        return Err(Fault::Negative);
    }
    let (mut added, mut taken) = (BigUint::zero(), BigUint::zero());
    // The plus in `1e+6` belongs to the exponent.
    for part in text.to_ascii_lowercase().replace("e+", "e").split('+') {
        for (position, term) in part.split('-').enumerate() {
            let product = term
                .split('*')
                .try_fold(BigUint::one(), |so_far, factor| checked(so_far * power(factor)?))?;
            *(if position == 0 { &mut added } else { &mut taken }) += product;
        }
    }
    if taken > added { Err(Fault::Negative) } else { checked(added - taken) }
}

fn power(text: &str) -> Result<BigUint, Fault> {
    match text.split_once('^') {
        Some((base, exponent)) => raise(decimal(base.trim())?, &digits(exponent.trim())?),
        None => decimal(text.trim()),
    }
}

fn raise(base: BigUint, exponent: &BigUint) -> Result<BigUint, Fault> {
    if base.bits() > 1 && exponent * (base.bits() - 1) > BigUint::from(LIMIT_BITS) {
        return Err(Fault::TooLarge);
    }
    checked(base.pow(exponent))
}

fn decimal(text: &str) -> Result<BigUint, Fault> {
    let Some((mantissa, exponent)) = text.split_once('e') else {
        // `1.000` is a thousand in much of the world, so a point needs an exponent.
        return digits(text);
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Fault::Malformed);
    }
    let numerator = digits(fraction)?;
    let denominator = BigUint::from(10u8).pow(fraction.len());
    let scaled =
        (digits(whole)? * &denominator + numerator) * raise(10u8.into(), &digits(exponent)?)?;
    let (count, rest) = scaled.div_rem(&denominator);
    if rest.is_zero() { checked(count) } else { Err(Fault::Fraction) }
}

fn digits(text: &str) -> Result<BigUint, Fault> {
    let separator = if text.contains(',') { ',' } else { '_' };
    let groups: Vec<&str> = text.split(separator).collect();
    let all_digits = groups
        .iter()
        .all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()));
    // `1,5` is a fraction in much of the world, so commas must stand at the thousands.
    let in_thousands = groups[0].len() <= 3
        && !text.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if !all_digits || (separator == ',' && !in_thousands) {
        return Err(Fault::Malformed);
    }
    if text.len() > 2000 {
        return Err(Fault::TooLarge);
    }
    checked(groups.concat().parse().map_err(|_| Fault::Malformed)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn every_spelling_is_exact() {
        for (text, value) in [
            ("0", 0u64),
            ("1_000_000", 1_000_000),
            ("1,000,000", 1_000_000),
            ("1E6", 1_000_000),
            ("1e+6", 1_000_000),
            ("2.5e9", 2_500_000_000),
            ("9.007199254740993e15", (1 << 53) + 1),
            ("10^6", 1_000_000),
            ("3*2^40+1", (3 << 40) + 1),
            ("2^10 - 1", 1023),
        ] {
            assert_eq!(parse_count(text).unwrap(), value.into(), "{text}");
        }
        assert_eq!(parse_count("1e1000").unwrap().to_string().len(), 1001);
    }

    #[test]
    fn anything_else_is_refused() {
        for text in [
            "", "-1", "1-2", "1.5", "1.000", "1,5", "0,001", "1.25e1", "1e-3", "1e", "2^3^4",
            "0x10", "1 000", "１",
        ] {
            assert_eq!(parse_count(text).unwrap_err().kind(), ErrorKind::Invalid, "{text}");
        }
        for text in ["1e1000+1", "1e1001", "2^99999999999999999999", "1e999*1e999"] {
            assert_eq!(parse_count(text).unwrap_err().kind(), ErrorKind::Limit, "{text}");
        }
    }
}
