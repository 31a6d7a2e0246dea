//! The vector for x86-64 with AVX-512, byte permutes included.

use super::avx2::{self, Avx2};
use super::vector::{ByteLookup, Vector};
use crate::geometry::Quad;
use crate::leaf::Leaf;
use bytemuck::{cast, cast_slice, pod_read_unaligned};
use std::arch::x86_64::*;
use std::array;

/// Proof that this CPU has AVX-512 F, BW and VBMI, beside all that the AVX2 form needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cpu(avx2::Cpu);

impl Cpu {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi");
        avx2::Cpu::detect().filter(|_| has_all).map(Self)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Avx512(__m512i, Cpu);

impl Avx512 {
    #[inline(always)]
    fn with(self, bits: __m512i) -> Self {
        Self(bits, self.1)
    }

    /// Bit 4a + 2b + c of `TABLE`, for each bit of the three vectors.
    #[inline(always)]
    pub fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: `a` proves AVX-512 F.
        a.with(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}

/// Two words from each of four places, `distance` apart.
#[inline]
#[target_feature(enable = "avx512f")]
fn load_quarters(words: &[u64], distance: usize) -> __m512i {
    let quarter = |n: usize| pod_read_unaligned(cast_slice(&words[n * distance..][..2]));
    let half = _mm512_castsi256_si512(_mm256_set_m128i(quarter(1), quarter(0)));
    _mm512_inserti64x4::<1>(half, _mm256_set_m128i(quarter(3), quarter(2)))
}

#[inline(always)]
fn store_quarters(vector: __m512i, words: &mut [u64], distance: usize) {
    for (n, quarter) in cast::<_, [[u64; 2]; 4]>(vector).iter().enumerate() {
        words[n * distance..][..2].copy_from_slice(quarter);
    }
}

/// Replaces each half of each word of two vectors by the half that `source` names.
#[inline(always)]
fn reorder_rows(first: Avx512, second: Avx512, source: impl Fn(u32) -> u32) -> [Avx512; 2] {
    let [low, high]: [__m512i; 2] = cast(array::from_fn::<_, 32, _>(|at| source(at as u32)));
    // SAFETY: the vectors prove AVX-512 F.
    unsafe {
        [
            first.with(_mm512_permutex2var_epi32(first.0, low, second.0)),
            first.with(_mm512_permutex2var_epi32(first.0, high, second.0)),
        ]
    }
}

impl Vector for Avx512 {
    type Cpu = Cpu;
    const LANES: usize = 8;

    #[inline(always)]
    fn enable<T>(_: Cpu, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx2,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `Cpu::detect` found these seven features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn cpu(self) -> Cpu {
        self.1
    }

    #[inline(always)]
    fn load(cpu: Cpu, words: &[u64]) -> Self {
        Self(pod_read_unaligned(cast_slice(&words[..8])), cpu)
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..8].copy_from_slice(&cast::<_, [u64; 8]>(self.0));
    }

    #[inline(always)]
    fn load_pair(cpu: Cpu, words: &[u64], stride: usize) -> [Self; 2] {
        // SAFETY: `cpu` proves AVX-512 F.
        unsafe {
            let even = load_quarters(words, 2 * stride);
            let odd = load_quarters(&words[stride..], 2 * stride);
            [
                Self(_mm512_unpacklo_epi64(even, odd), cpu),
                Self(_mm512_unpackhi_epi64(even, odd), cpu),
            ]
        }
    }

    #[inline(always)]
    fn store_pair([Self(a, _), Self(b, _)]: [Self; 2], words: &mut [u64], stride: usize) {
        // SAFETY: the pair proves AVX-512 F.
        let (even, odd) = unsafe { (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)) };
        store_quarters(even, words, 2 * stride);
        store_quarters(odd, &mut words[stride..], 2 * stride);
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_or_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe {
            let count = _mm_cvtsi32_si128(by.abs());
            if by < 0 { _mm512_srl_epi64(self.0, count) } else { _mm512_sll_epi64(self.0, count) }
        })
    }

    #[inline(always)]
    fn next_words(self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_alignr_epi64::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn occupied_words(self) -> u64 {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }.into()
    }

    #[inline(always)]
    fn occupied_bytes(self) -> u64 {
        // SAFETY: `self` proves AVX-512 BW.
        unsafe { _mm512_test_epi8_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn rows_to_blocks(rows: &mut [Self]) {
        let even_first = |at| at % 16 * 2 + at / 16;
        let [upper_even, upper_odd] = reorder_rows(rows[0], rows[1], even_first);
        let [lower_even, lower_odd] = reorder_rows(rows[2], rows[3], even_first);
        [rows[0], rows[2]] = reorder_rows(upper_even, lower_even, even_first);
        [rows[1], rows[3]] = reorder_rows(upper_odd, lower_odd, even_first);
    }

    #[inline(always)]
    fn blocks_to_rows(rows: &mut [Self]) {
        let in_turn = |y| y % 2 * 16 + y / 2;
        let [upper_even, lower_even] = reorder_rows(rows[0], rows[2], in_turn);
        let [upper_odd, lower_odd] = reorder_rows(rows[1], rows[3], in_turn);
        [rows[0], rows[1]] = reorder_rows(upper_even, upper_odd, in_turn);
        [rows[2], rows[3]] = reorder_rows(lower_even, lower_odd, in_turn);
    }

    #[inline(always)]
    fn load_block(cpu: Cpu, block: &Quad<Leaf>, rows: &mut [Self]) {
        let [north, south] = cast(*block);
        for (v, vector) in rows.iter_mut().enumerate() {
            let source = |x: usize, y: usize| (y / 16 * 32 + x * 16 + y % 16) as u16;
            let sources: [u16; 32] = array::from_fn(|n| source(n % 2, n / 2 * 2 + v));
            // SAFETY: `cpu` proves AVX-512 BW.
            *vector = Self(unsafe { _mm512_permutex2var_epi16(north, cast(sources), south) }, cpu);
        }
    }

    #[inline(always)]
    fn block_centre(rows: &[Self]) -> Leaf {
        let source = |x: usize, y: usize| (y % 2 * 64 + y / 2 * 4 + x) as u8;
        let sources: [u8; 32] = array::from_fn(|n| source(1 + n % 2, 8 + n / 2));
        // SAFETY: the rows prove AVX-512 VBMI.
        let twice = unsafe { _mm512_permutex2var_epi8(rows[0].0, cast([sources; 2]), rows[1].0) };
        cast::<_, [Leaf; 2]>(twice)[0]
    }

    #[inline(always)]
    fn previous_block_rows<const BLOCKS: usize>(self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_alignr_epi32::<15>(self.0, self.0) })
    }

    #[inline(always)]
    fn next_block_rows<const BLOCKS: usize>(self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.with(unsafe { _mm512_alignr_epi32::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn join_leaves(cpu: Cpu, leaves: [&Leaf; 4], rows: &mut [u64; 16]) {
        Avx2::join_leaves(cpu.0, leaves, rows);
    }

    #[inline(always)]
    fn middle_leaves(cpu: Cpu, rows: &[u64; 16]) -> [Leaf; 2] {
        Avx2::middle_leaves(cpu.0, rows)
    }
}

impl ByteLookup for Avx512 {
    const LOOKUP_OPERATIONS: usize = 64;

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        // SAFETY: `self` proves AVX-512 VBMI.
        self.with(unsafe { _mm512_permutexvar_epi8(self.0, cast(*table)) })
    }

    #[inline(always)]
    fn where_bit_is_set(self, bytes: Self, positions: Self) -> Self {
        let bits = positions.look_up(&cast([0x8040_2010_0804_0201_u64; 8]));
        // SAFETY: `self` proves AVX-512 BW.
        self.with(unsafe { _mm512_maskz_mov_epi8(_mm512_test_epi8_mask(bytes.0, bits.0), self.0) })
    }
}
