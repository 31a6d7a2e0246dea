//! The integers that hold sums. They wrap, which is harmless while a whole count fits.

use bytemuck::Pod;
use std::num::Wrapping;
use std::ops::{Add, AddAssign, BitAnd, BitOrAssign, Mul, Sub};

/// Signed, because x86 compares only signed lanes in one instruction.
pub(super) trait Lane:
    Pod
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + AddAssign
    + BitOrAssign
{
    const BITS: usize = 8 * size_of::<Self>();

    /// The lanes in 128 bits.
    type Chunk: Pod + AsRef<[Self]> + AsMut<[Self]>;

    fn wrap(value: i64) -> Self;

    /// The lane with only the bit for its cell number `phase`.
    #[inline(always)]
    fn bit(phase: usize) -> Self {
        Self::wrap(1 << phase)
    }
}

macro_rules! lanes {
    ($($integer:ty),*) => {$(
        impl Lane for Wrapping<$integer> {
            type Chunk = [Self; 16 / size_of::<$integer>()];

            #[inline(always)]
            fn wrap(value: i64) -> Self {
                Wrapping(value as $integer)
            }
        }
    )*};
}
lanes!(i8, i16, i32);

/// Makes the lanes of each word lie in memory from the lowest up, or undoes that.
#[inline(always)]
pub(super) fn order_lanes<L: Lane>(words: &mut [u64]) {
    if cfg!(target_endian = "big") {
        bytemuck::cast_slice_mut::<_, L>(words).chunks_mut(64 / L::BITS).for_each(<[L]>::reverse);
    }
}
