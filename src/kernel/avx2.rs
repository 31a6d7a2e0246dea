//! The vector for x86-64 with AVX2.

use super::vector::{Vector, unrolled};
use crate::geometry::Quad;
use crate::leaf::Leaf;
use bytemuck::{cast, cast_slice, pod_read_unaligned};
use std::arch::x86_64::*;

/// Proof that this CPU has AVX2, and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(());

impl Cpu {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    /// Compiles what is inlined into `work` for these features.
    #[inline(always)]
    pub fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these four features.
        unsafe { enabled(work) }
    }
}

/// In a block, the lanes of vector v hold the rows v + 4 × (0, 1, 4, 5, 2, 3, 6, 7): the order
/// that costs the fewest shuffles to load. Two blocks have a half each, so no row crosses the middle,
/// which is slow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(__m256i);

impl Avx2 {
    /// Each byte picks one of the 16 in its half of `table`.
    #[inline(always)]
    pub fn look_up(self, table: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_shuffle_epi8(table.0, self.0) })
    }

    /// The bytes of `when_set` where the top bit of a byte is set, and of `when_clear` elsewhere.
    #[inline(always)]
    pub fn select_bytes(self, when_set: Self, when_clear: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_blendv_epi8(when_clear.0, when_set.0, self.0) })
    }

    /// Shifts each byte down, and sets its top bit if the byte of `bytes` has the bit of `bits`.
    /// Rounding spoils this once a set bit is shifted out.
    #[inline(always)]
    pub fn push_bit(self, bytes: Self, bits: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_avg_epu8(self.0, _mm256_cmpeq_epi8(bytes.and(bits).0, bits.0)) })
    }
}

/// Transposes the 4×4 matrix of 32-bit lanes in each half.
#[inline]
#[target_feature(enable = "avx2")]
fn transpose_halves([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
    let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
    [
        _mm256_unpacklo_epi64(ab_low, cd_low),
        _mm256_unpackhi_epi64(ab_low, cd_low),
        _mm256_unpacklo_epi64(ab_high, cd_high),
        _mm256_unpackhi_epi64(ab_high, cd_high),
    ]
}

/// Exchanges the high half of each of four vectors with the low half of its fellow in `second`.
#[inline]
#[target_feature(enable = "avx2")]
fn exchange_halves(first: [__m256i; 4], second: [__m256i; 4]) -> [[__m256i; 4]; 2] {
    let mut exchanged = [first, second];
    unrolled!(for v in 0..4 {
        exchanged[0][v] = _mm256_permute2x128_si256::<0x20>(first[v], second[v]);
        exchanged[1][v] = _mm256_permute2x128_si256::<0x31>(first[v], second[v]);
    });
    exchanged
}

/// The rows of two leaves side by side: the first four of each half, then the last four.
#[inline]
#[target_feature(enable = "avx2")]
fn join(west: &Leaf, east: &Leaf) -> [__m256i; 2] {
    let (west, east) = (cast(*west), cast(*east));
    [_mm256_unpacklo_epi16(west, east), _mm256_unpackhi_epi16(west, east)]
}

/// Two words from the start, and two from `distance` further on.
#[inline]
#[target_feature(enable = "avx2")]
fn load_halves(words: &[u64], distance: usize) -> __m256i {
    let half = |at: usize| pod_read_unaligned(cast_slice(&words[at..at + 2]));
    _mm256_set_m128i(half(distance), half(0))
}

#[inline]
#[target_feature(enable = "avx2")]
fn store_halves(vector: __m256i, words: &mut [u64], distance: usize) {
    let (low, high) = (_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector));
    words[..2].copy_from_slice(&cast::<_, [u64; 2]>(low));
    words[distance..distance + 2].copy_from_slice(&cast::<_, [u64; 2]>(high));
}

impl Vector for Avx2 {
    type Cpu = Cpu;
    const LANES: usize = 4;

    #[inline(always)]
    fn enable<T>(cpu: Cpu, work: impl FnOnce() -> T) -> T {
        cpu.enable(work)
    }

    #[inline(always)]
    fn cpu(self) -> Cpu {
        Cpu(())
    }

    #[inline(always)]
    fn load(_: Cpu, words: &[u64]) -> Self {
        Self(pod_read_unaligned(cast_slice(&words[..4])))
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..4].copy_from_slice(&cast::<_, [u64; 4]>(self.0));
    }

    #[inline(always)]
    fn load_pair(_: Cpu, words: &[u64], stride: usize) -> [Self; 2] {
        // SAFETY: the `Cpu` proves AVX2.
        unsafe {
            let even = load_halves(words, 2 * stride);
            let odd = load_halves(&words[stride..], 2 * stride);
            [Self(_mm256_unpacklo_epi64(even, odd)), Self(_mm256_unpackhi_epi64(even, odd))]
        }
    }

    #[inline(always)]
    fn store_pair([first, second]: [Self; 2], words: &mut [u64], stride: usize) {
        // SAFETY: the pair proves AVX2.
        unsafe {
            store_halves(_mm256_unpacklo_epi64(first.0, second.0), words, 2 * stride);
            store_halves(
                _mm256_unpackhi_epi64(first.0, second.0),
                &mut words[stride..],
                2 * stride,
            );
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let count = _mm_cvtsi32_si128(by.abs());
            if by < 0 { _mm256_srl_epi64(self.0, count) } else { _mm256_sll_epi64(self.0, count) }
        })
    }

    #[inline(always)]
    fn next_words(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_permute4x64_epi64::<0b00_11_10_01>(self.0) })
    }

    #[inline(always)]
    fn occupied_words(self) -> u64 {
        // SAFETY: `self` proves AVX2.
        let empty =
            unsafe { _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(self.0, cast([0u64; 4])))) };
        empty as u64 ^ 15
    }

    #[inline(always)]
    fn occupied_bytes(self) -> u64 {
        // SAFETY: `self` proves AVX2.
        let empty = unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, cast([0u64; 4]))) };
        (!empty as u32).into()
    }

    #[inline(always)]
    fn rows_to_blocks(rows: &mut [Self]) {
        let four = |at: usize| [rows[at].0, rows[at + 1].0, rows[at + 2].0, rows[at + 3].0];
        // SAFETY: the rows prove AVX2.
        let vectors: [_; 8] = cast(unsafe {
            let [low, high] = exchange_halves(four(0), four(4));
            [transpose_halves(low), transpose_halves(high)]
        });
        unrolled!(for v in 0..8 {
            rows[v] = Self(vectors[v]);
        });
    }

    #[inline(always)]
    fn blocks_to_rows(rows: &mut [Self]) {
        let four = |at: usize| [rows[at].0, rows[at + 1].0, rows[at + 2].0, rows[at + 3].0];
        // SAFETY: the rows prove AVX2.
        let vectors: [_; 8] =
            cast(unsafe { exchange_halves(transpose_halves(four(0)), transpose_halves(four(4))) });
        unrolled!(for v in 0..8 {
            rows[v] = Self(vectors[v]);
        });
    }

    #[inline(always)]
    fn load_block(_: Cpu, [nw, ne, sw, se]: &Quad<Leaf>, rows: &mut [Self]) {
        // SAFETY: the `Cpu` proves AVX2.
        let [a, b, c, d] = unsafe { transpose_halves(cast([join(nw, ne), join(sw, se)])) };
        rows.copy_from_slice(&[Self(a), Self(b), Self(c), Self(d)]);
    }

    #[inline(always)]
    fn block_centre(rows: &[Self]) -> Leaf {
        // SAFETY: the rows prove AVX2.
        unsafe {
            let [a, b, c, d] = transpose_halves([rows[0].0, rows[1].0, rows[2].0, rows[3].0]);
            let middle_bytes = _mm256_set1_epi64x(0x0e0d_0a09_0605_0201);
            let first = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x21>(a, c), middle_bytes);
            let second = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x21>(b, d), middle_bytes);
            cast(_mm256_unpacklo_epi64(first, second))
        }
    }

    #[inline(always)]
    fn previous_block_rows<const BLOCKS: usize>(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            match BLOCKS {
                1 => _mm256_permutevar8x32_epi32(self.0, cast([7, 0, 5, 2, 1, 4, 3, 6])),
                _ => _mm256_bslli_epi128::<4>(self.0),
            }
        })
    }

    #[inline(always)]
    fn next_block_rows<const BLOCKS: usize>(self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            match BLOCKS {
                1 => _mm256_permutevar8x32_epi32(self.0, cast([1, 4, 3, 6, 5, 2, 7, 0])),
                _ => _mm256_bsrli_epi128::<4>(self.0),
            }
        })
    }

    #[inline(always)]
    fn join_leaves(_: Cpu, [a, b, c, d]: [&Leaf; 4], rows: &mut [u64; 16]) {
        // SAFETY: the `Cpu` proves AVX2.
        unsafe {
            let (west, east) = (join(a, b), join(c, d));
            store_halves(_mm256_unpacklo_epi32(west[0], east[0]), rows, 8);
            store_halves(_mm256_unpackhi_epi32(west[0], east[0]), &mut rows[2..], 8);
            store_halves(_mm256_unpacklo_epi32(west[1], east[1]), &mut rows[4..], 8);
            store_halves(_mm256_unpackhi_epi32(west[1], east[1]), &mut rows[6..], 8);
        }
    }

    #[inline(always)]
    fn middle_leaves(cpu: Cpu, rows: &[u64; 16]) -> [Leaf; 2] {
        // Of two rows, this puts the second leaf's parts in lane 0 and the third's in lane 1.
        let middles = Self::splat(cpu, 0x0d0c_0504_0b0a_0302).0;
        // SAFETY: the `Cpu` proves AVX2.
        let [second, third, ..] = unsafe {
            transpose_halves([
                _mm256_shuffle_epi8(load_halves(rows, 8), middles),
                _mm256_shuffle_epi8(load_halves(&rows[2..], 8), middles),
                _mm256_shuffle_epi8(load_halves(&rows[4..], 8), middles),
                _mm256_shuffle_epi8(load_halves(&rows[6..], 8), middles),
            ])
        };
        cast([second, third])
    }
}
