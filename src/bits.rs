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
