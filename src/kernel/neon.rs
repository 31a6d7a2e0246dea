//! The vector for little-endian AArch64 with NEON: two of its registers.

use super::vector::{ByteLookup, Vector};
use crate::geometry::Quad;
use crate::leaf::Leaf;
use bytemuck::{cast, cast_ref, cast_slice, pod_read_unaligned};
use std::arch::aarch64::*;

/// Proof that this CPU has NEON.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cpu(());

impl Cpu {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Neon([uint64x2_t; 2]);

impl Neon {
    #[inline(always)]
    fn zip(self, other: Self, merge: impl Fn(uint64x2_t, uint64x2_t) -> uint64x2_t) -> Self {
        Self([merge(self.0[0], other.0[0]), merge(self.0[1], other.0[1])])
    }

    /// Moves the bytes down by `BYTES`. The lowest go to the top.
    #[inline(always)]
    fn rotate<const BYTES: i32>(self) -> Self {
        let [low, high] = cast(self.0);
        // SAFETY: `self` proves NEON.
        Self(cast(unsafe { [vextq_u8::<BYTES>(low, high), vextq_u8::<BYTES>(high, low)] }))
    }
}

impl Vector for Neon {
    type Cpu = Cpu;
    const LANES: usize = 4;

    #[inline(always)]
    fn enable<T>(_: Cpu, work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        #[target_feature(enable = "neon")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `Cpu::detect` found NEON.
        unsafe { enabled(work) }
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
        let two = |lane: usize| pod_read_unaligned(cast_slice(&words[lane * stride..][..2]));
        let (even, odd) = (Self([two(0), two(2)]), Self([two(1), two(3)]));
        // SAFETY: the `Cpu` proves NEON.
        unsafe { [even.zip(odd, |a, b| vzip1q_u64(a, b)), even.zip(odd, |a, b| vzip2q_u64(a, b))] }
    }

    #[inline(always)]
    fn store_pair([first, second]: [Self; 2], words: &mut [u64], stride: usize) {
        for half in 0..2 {
            let (a, b) = (first.0[half], second.0[half]);
            // SAFETY: the pair proves NEON.
            let [even, odd]: [[u64; 2]; 2] = cast(unsafe { [vzip1q_u64(a, b), vzip2q_u64(a, b)] });
            words[2 * half * stride..][..2].copy_from_slice(&even);
            words[(2 * half + 1) * stride..][..2].copy_from_slice(&odd);
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(other, |a, b| unsafe { vandq_u64(a, b) })
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(other, |a, b| unsafe { vbicq_u64(a, b) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(other, |a, b| unsafe { vorrq_u64(a, b) })
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(other, |a, b| unsafe { veorq_u64(a, b) })
    }

    #[inline(always)]
    fn shift(self, by: i32) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(self, |words, _| unsafe { vshlq_u64(words, vdupq_n_s64(by.into())) })
    }

    #[inline(always)]
    fn next_words(self) -> Self {
        self.rotate::<8>()
    }

    #[inline(always)]
    fn occupied_words(self) -> u64 {
        // SAFETY: `self` proves NEON.
        unsafe {
            let bits =
                self.zip(Self(cast([1u64, 2, 4, 8])), |a, bit| vandq_u64(vtstq_u64(a, a), bit));
            vaddvq_u64(vorrq_u64(bits.0[0], bits.0[1]))
        }
    }

    #[inline(always)]
    fn load_block(_: Cpu, block: &Quad<Leaf>, rows: &mut [Self]) {
        // SAFETY: the `Cpu` proves NEON, and each load reads the 16 rows of one leaf.
        let dealt = block
            .each_ref()
            .map(|leaf| unsafe { vld4_u16(cast_ref::<_, [u16; 16]>(leaf).as_ptr()) });
        let [nw, ne, sw, se]: Quad<[uint16x4_t; 4]> = cast(dealt);
        for (v, vector) in rows.iter_mut().enumerate() {
            // SAFETY: the `Cpu` proves NEON.
            *vector = Self(cast(unsafe { [vzip_u16(nw[v], ne[v]), vzip_u16(sw[v], se[v])] }));
        }
    }

    #[inline(always)]
    fn block_centre(rows: &[Self]) -> Leaf {
        let mut leaf = [0u16; 16];
        // SAFETY: the rows prove NEON, and the store writes the 16 rows of `leaf`.
        unsafe {
            let middle = |v: usize| vshrn_n_u32::<8>(cast(rows[v].next_words().0[0]));
            vst4_u16(leaf.as_mut_ptr(), uint16x4x4_t(middle(0), middle(1), middle(2), middle(3)));
        }
        cast(leaf)
    }

    #[inline(always)]
    fn previous_block_rows<const BLOCKS: usize>(self) -> Self {
        Self([self.0[1], self.0[0]]).rotate::<12>()
    }

    #[inline(always)]
    fn next_block_rows<const BLOCKS: usize>(self) -> Self {
        self.rotate::<4>()
    }

    #[inline(always)]
    fn join_leaves(_: Cpu, leaves: [&Leaf; 4], rows: &mut [u64; 16]) {
        let [a, b, c, d] = leaves.map(|&leaf| cast::<_, [uint16x8_t; 2]>(leaf));
        for (half, rows) in rows.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let parts = uint16x8x4_t(a[half], b[half], c[half], d[half]);
            // SAFETY: the `Cpu` proves NEON, and the store writes the 64 bytes of these 8 rows.
            unsafe { vst4q_u16(rows.as_mut_ptr().cast(), parts) };
        }
    }

    #[inline(always)]
    fn middle_leaves(_: Cpu, rows: &[u64; 16]) -> [Leaf; 2] {
        // SAFETY: the `Cpu` proves NEON, and each load reads the 64 bytes of 8 of the rows.
        let [top, bottom] = [0, 8].map(|y| unsafe { vld4q_u16(rows[y..].as_ptr().cast()) });
        cast([top.1, bottom.1, top.2, bottom.2])
    }
}

impl ByteLookup for Neon {
    const LOOKUP_OPERATIONS: usize = 104;

    #[inline(always)]
    fn look_up(self, table: &[u8; 64]) -> Self {
        // SAFETY: `self` proves NEON.
        self.zip(self, |indices, _| unsafe {
            cast(vqtbl4q_u8(cast(*table), vandq_u8(cast(indices), vdupq_n_u8(63))))
        })
    }

    #[inline(always)]
    fn where_bit_is_set(self, bytes: Self, positions: Self) -> Self {
        // SAFETY: `self` proves NEON.
        self.and(bytes.zip(positions, |bytes, positions| unsafe {
            let bits = vshlq_u8(vdupq_n_u8(1), vandq_s8(cast(positions), vdupq_n_s8(7)));
            cast(vtstq_u8(cast(bytes), bits))
        }))
    }
}
