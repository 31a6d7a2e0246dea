//! Numbers for people.

use bytesize::ByteSize;
use std::fmt::Display;
use std::time::Duration;

/// With more digits than this, a number is hard to take in.
pub const READABLE_DIGITS: usize = 15;

/// `-1,234,567`
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}", groups.join(","))
}

/// `1.67e99`, if the number has more than `most_digits`.
pub fn approximate(number: &impl Display, most_digits: usize) -> Option<String> {
    let text = number.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let leading =
        (digits.get(..4).filter(|_| digits.len() > most_digits)?.parse::<usize>().ok()? + 5) / 10;
    let (leading, exponent) =
        if leading == 1000 { (100, digits.len()) } else { (leading, digits.len() - 1) };
    Some(format!("{sign}{}.{:02}e{exponent}", leading / 100, leading % 100))
}

/// Every digit, and for a very long number its size too.
pub fn exact(number: impl Display) -> String {
    match approximate(&number, READABLE_DIGITS) {
        Some(size) => format!("{} ≈ {size}", grouped(number)),
        None => grouped(number),
    }
}

/// Every digit, or for a very long number only its size.
pub fn brief(number: impl Display) -> String {
    approximate(&number, READABLE_DIGITS).unwrap_or_else(|| grouped(number))
}

/// Three digits of a measured quantity.
pub fn measured(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        ..1e7 => grouped(value.round()),
        _ => format!("{value:.2e}"),
    }
}

/// `ByteSize` would show a small size in KiB, where a column of them is easier to read in one unit.
pub fn bytes(count: usize) -> String {
    match ByteSize::b(count as u64) {
        size if size < ByteSize::gib(1) => format!("{:.1} MiB", size.as_mib()),
        size => format!("{:.2} GiB", size.as_gib()),
    }
}

/// `1:1`, `1:64`, `1:2^100`
pub fn scale(zoom: u32) -> String {
    if zoom <= 10 { format!("1:{}", grouped(1 << zoom)) } else { format!("1:2^{zoom}") }
}

pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{} ms", measured(time.as_secs_f64() * 1e3)),
        1..60 => format!("{} s", measured(time.as_secs_f64())),
        seconds => humantime::format_duration(Duration::from_secs(seconds)).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_are_grouped_and_rounded() {
        assert_eq!(exact(-123_456), "-123,456");
        assert_eq!(exact(1_666_666_666_666_666u64), "1,666,666,666,666,666 ≈ 1.67e15");
        assert_eq!(brief(-9_996_000_000_000_000i64), "-1.00e16");
    }
}
