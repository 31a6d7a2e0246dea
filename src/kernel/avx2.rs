//! The vector for x86-64 with AVX2.

use super::lookup::Lookup;
use super::vector::Vector;
use super::{Program, Task};
use crate::geometry::Quad;
use crate::leaf::Leaf;
use bytemuck::cast;
use std::arch::x86_64::*;

/// Proof that this CPU has AVX2, and the BMI instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detected(());

impl Detected {
    pub fn new() -> Option<Self> {
        let has_bit_scans = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (is_x86_feature_detected!("avx2") && has_bit_scans).then_some(Self(()))
    }

    pub fn run<T: Task>(self, program: &Program<Lookup>, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn enabled<T: Task>(program: &Program<Lookup>, task: T) -> T::Output {
            program.run::<Avx2, T>(task)
        }
        // SAFETY: `self` exists only if the CPU has them.
        unsafe { enabled(program, task) }
    }
}

/// In a block, the lanes of vector v hold the rows v + 4 × (0, 1, 4, 5, 2, 3, 6, 7): the order
/// that costs the fewest shuffles to load.
#[derive(Clone, Copy)]
pub(super) struct Avx2(pub __m256i);

macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: only `Detected::run` hands an `Avx2` to any code.
        unsafe { $body }
    };
}
pub(super) use avx2;

/// Transposes the 4×4 matrix of 32-bit lanes in each half.
#[inline(always)]
fn transpose_halves([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    avx2!({
        let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        [
            _mm256_unpacklo_epi64(ab_low, cd_low),
            _mm256_unpackhi_epi64(ab_low, cd_low),
            _mm256_unpacklo_epi64(ab_high, cd_high),
            _mm256_unpackhi_epi64(ab_high, cd_high),
        ]
    })
}

impl Vector for Avx2 {
    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(cast([word; 4]))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(avx2!(_mm256_and_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(avx2!(_mm256_or_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(avx2!(_mm256_xor_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self(avx2!(_mm256_add_epi64(self.0, self.0)))
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self(avx2!(_mm256_srli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn previous_rows<const N: usize>(self) -> Self {
        Self(avx2!(match N {
            4 => _mm256_permutevar8x32_epi32(self.0, cast([7, 0, 5, 2, 1, 4, 3, 6])),
            _ => _mm256_permute4x64_epi64::<0b10_01_00_11>(self.0),
        }))
    }

    #[inline(always)]
    fn next_rows<const N: usize>(self) -> Self {
        Self(avx2!(match N {
            4 => _mm256_permutevar8x32_epi32(self.0, cast([1, 4, 3, 6, 5, 2, 7, 0])),
            _ => _mm256_permute4x64_epi64::<0b00_11_10_01>(self.0),
        }))
    }

    #[inline(always)]
    fn load_block([nw, ne, sw, se]: Quad<&Leaf>) -> [Self; 4] {
        let [nw, ne, sw, se] = [cast(*nw), cast(*ne), cast(*sw), cast(*se)];
        let [a, b, c, d] = transpose_halves(avx2!([
            _mm256_unpacklo_epi16(nw, ne),
            _mm256_unpackhi_epi16(nw, ne),
            _mm256_unpacklo_epi16(sw, se),
            _mm256_unpackhi_epi16(sw, se),
        ]));
        [Self(a), Self(b), Self(c), Self(d)]
    }

    #[inline(always)]
    fn block_centre([a, b, c, d]: [Self; 4]) -> Leaf {
        let [a, b, c, d] = transpose_halves([a.0, b.0, c.0, d.0]);
        avx2!({
            let middle_bytes = _mm256_set1_epi64x(0x0e0d_0a09_0605_0201);
            let first = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x21>(a, c), middle_bytes);
            let second = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x21>(b, d), middle_bytes);
            cast(_mm256_unpacklo_epi64(first, second))
        })
    }

    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Self(cast(words))
    }

    #[inline(always)]
    fn to_words(self) -> [u64; 4] {
        cast(self.0)
    }

    #[inline(always)]
    fn occupied_words(self) -> u64 {
        avx2!({
            let empty = _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(empty)) as u64 ^ 15
        })
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        avx2!({
            let (ab_even, ab_odd) =
                (_mm256_unpacklo_epi64(a.0, b.0), _mm256_unpackhi_epi64(a.0, b.0));
            let (cd_even, cd_odd) =
                (_mm256_unpacklo_epi64(c.0, d.0), _mm256_unpackhi_epi64(c.0, d.0));
            [
                Self(_mm256_permute2x128_si256::<0x20>(ab_even, cd_even)),
                Self(_mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd)),
                Self(_mm256_permute2x128_si256::<0x31>(ab_even, cd_even)),
                Self(_mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd)),
            ]
        })
    }
}
