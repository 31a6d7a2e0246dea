//! Words as sets of small numbers.

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// A word with bit n set where the nth of `flags` is true.
#[inline(always)]
pub(crate) fn from_flags(flags: impl DoubleEndedIterator<Item = bool>) -> u64 {
    flags.rev().fold(0, |bits, flag| bits * 2 + u64::from(flag))
}

/// Bit n of `bits` as byte n.
#[inline(always)]
pub(crate) const fn spread_to_bytes(bits: u8) -> u64 {
    (((bits as u64).wrapping_mul(0x8040_2010_0804_0201) >> 7) & 0x0101_0101_0101_0101).swap_bytes()
}

/// The lowest bit of byte n as bit n.
#[inline(always)]
pub(crate) fn low_bits_of_bytes(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
