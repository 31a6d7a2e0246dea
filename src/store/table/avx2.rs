//! The stages of a lookup of nodes, four keys at a time.
//!
//! Between its waits for memory, a lookup runs at the rate at which the processor takes instructions.
//! These stages have far fewer than the portable ones.

use super::Table;
use super::stages::{Portable, Stages};
use crate::geometry::Quad;
use crate::kernel::Avx2Cpu;
use crate::store::bucket::{Bucket, Home, SLOTS, Slots};
use crate::store::entry::{NODE_SALT, Node};
use crate::store::id::Id;
use crate::store::region::prefetch_whole;
use bytemuck::cast;
use std::arch::{asm, x86_64::*};

type Key = Quad<Id>;

/// It holds the proof that the CPU has AVX2 and BMI.
#[derive(Clone, Copy)]
pub(super) struct Avx2(pub Avx2Cpu);

impl Avx2 {
    /// [`Home::new`] of the hash of each key, where `words` is the size of the index in eight bytes.
    #[inline(always)]
    fn homes(self, keys: &[Key; 4], words: u32) -> [Home; 4] {
        // SAFETY: `self` is the proof.
        unsafe {
            let [early, late]: [__m256i; 2] = cast(*keys);
            let salt = cast([NODE_SALT; 2]);
            let (early, late) = (_mm256_xor_si256(early, salt), _mm256_xor_si256(late, salt));
            let early = _mm256_mul_epu32(early, _mm256_srli_epi64(early, 32));
            let late = _mm256_mul_epu32(late, _mm256_srli_epi64(late, 32));
            let (north, south) =
                (_mm256_unpacklo_epi64(early, late), _mm256_unpackhi_epi64(early, late));
            // Unpacking stays within the halves of a vector, so the middle two keys have changed places.
            let hash = _mm256_permute4x64_epi64(_mm256_add_epi64(north, south), 0b11_01_10_00);
            let high = _mm256_srli_epi64(hash, 32);
            let word =
                _mm256_mul_epu32(_mm256_xor_si256(hash, high), _mm256_set1_epi64x(words.into()));
            let word = _mm256_and_si256(word, _mm256_set1_epi32(!7));
            let tags = _mm256_shuffle_epi8(high, cast([[[0u8; 8], [8; 8]]; 2]));
            cast(_mm256_blend_epi32(_mm256_max_epu8(tags, _mm256_set1_epi8(1)), word, 0xaa))
        }
    }

    /// [`Slots::guess`].
    #[inline]
    #[target_feature(enable = "avx2,bmi1")]
    fn position(bucket: &Bucket, home: &Home) -> u32 {
        let mut equal = _mm_set1_epi32(home.tags() as i32);
        // SAFETY: a bucket starts with its tags. Rust has no atomic load of a vector, but the processor
        // reads each aligned word whole, so this is a relaxed load of each.
        unsafe {
            asm!(
                "vpcmpeqb {0}, {0}, [{1}]", inout(xmm_reg) equal, in(reg) bucket,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        bucket.position((_mm_movemask_epi8(equal) | 1 << SLOTS).trailing_zeros() as usize)
    }

    /// A bit for each pair of keys that differ.
    #[inline(always)]
    fn unequal(self, a: [Key; 4], b: &[Key; 4]) -> u64 {
        // SAFETY: `self` is the proof.
        unsafe {
            let (a, b): ([__m128i; 4], [__m256i; 2]) = (cast(a), cast(*b));
            let early = _mm256_cmpeq_epi64(_mm256_set_m128i(a[1], a[0]), b[0]);
            let late = _mm256_cmpeq_epi64(_mm256_set_m128i(a[3], a[2]), b[1]);
            let halves = _mm256_permute4x64_epi64(_mm256_packs_epi32(early, late), 0b11_01_10_00);
            _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(halves, _mm256_set1_epi8(-1)))) as u64 ^ 15
        }
    }
}

/// Runs `$body` for each four of `$len` items, which start at `$at`.
///
/// The last four may overlap those before them, which saves a second loop and its mispredicted end.
macro_rules! for_fours {
    ($at:ident in $len:expr => $body:block) => {{
        let (last, mut $at) = ($len - 4, 0);
        loop {
            $body
            if $at == last {
                break;
            }
            $at = last.min($at + 4);
        }
    }};
}

/// # Safety
///
/// There must be four items from `at` on.
#[inline(always)]
unsafe fn four<T>(items: &[T], at: usize) -> &[T; 4] {
    // SAFETY: as the caller says.
    unsafe { &*items.as_ptr().add(at).cast() }
}

/// # Safety
///
/// As for [`four`].
#[inline(always)]
unsafe fn four_mut<T>(items: &mut [T], at: usize) -> &mut [T; 4] {
    // SAFETY: as the caller says.
    unsafe { &mut *items.as_mut_ptr().add(at).cast() }
}

impl Stages<Node> for Avx2 {
    #[inline(always)]
    fn find_homes(self, table: &Table<Node>, keys: &[Key], homes: &mut [Home]) {
        if keys.len() < 4 {
            return Portable.find_homes(table, keys, homes);
        }
        let (buckets, homes) = (&*table.index, &mut homes[..keys.len()]);
        let words = Home::words(buckets.len());
        for_fours!(at in keys.len() => {
            // SAFETY: the macro keeps `at` four short of the end of both.
            let (keys, homes) = unsafe { (four(keys, at), four_mut(homes, at)) };
            *homes = self.homes(keys, words);
            // Reading them back from memory takes fewer instructions than taking the vector apart.
            let homes = std::hint::black_box(homes);
            homes.iter().for_each(|home| home.prefetch(buckets));
        });
    }

    #[inline(always)]
    unsafe fn guess(self, table: &Table<Node>, homes: &[Home], ids: &mut [Id]) {
        if homes.len() < 4 {
            // SAFETY: as the caller says.
            return unsafe { Portable.guess(table, homes, ids) };
        }
        let (buckets, nodes, ids) = (&*table.index, &*table.entries, &mut ids[..homes.len()]);
        for_fours!(at in homes.len() => {
            // SAFETY: as above.
            let (homes, ids) = unsafe { (four(homes, at), four_mut(ids, at)) };
            for (home, id) in homes.iter().zip(ids) {
                // SAFETY: `self` is the proof, and the home was made for this many buckets.
                let position = unsafe { Self::position(home.bucket_in(buckets), home) };
                prefetch_whole(nodes, position as usize);
                *id = Id(position);
            }
        });
    }

    #[inline(always)]
    fn unmatched(self, keys: &[Key], ids: &[Id]) -> u64 {
        if keys.len() < 4 {
            return Stages::<Node>::unmatched(Portable, keys, ids);
        }
        let (ids, mut bits) = (&ids[..keys.len()], 0);
        for_fours!(at in keys.len() => {
            // SAFETY: as above, and `self` is the proof.
            let (keys, empty) = unsafe {
                let empty = _mm_cmpeq_epi32(cast(*four(ids, at)), _mm_setzero_si128());
                (four(keys, at), _mm_movemask_ps(cast(empty)) as u64)
            };
            bits |= (empty & self.unequal([[Id::EMPTY; 4]; 4], keys)) << at;
        });
        bits
    }

    #[inline(always)]
    unsafe fn wrong(self, table: &Table<Node>, keys: &[Key], ids: &[Id]) -> u64 {
        if keys.len() < 4 {
            // SAFETY: as the caller says.
            return unsafe { Portable.wrong(table, keys, ids) };
        }
        let (nodes, ids, mut bits) = (table.entries.as_ptr(), &ids[..keys.len()], 0);
        // SAFETY: as the caller says.
        let stored = |id: &Id| unsafe { nodes.add(id.0 as usize).cast::<Key>().read() };
        for_fours!(at in keys.len() => {
            // SAFETY: as above.
            let (keys, [a, b, c, d]) = unsafe { (four(keys, at), four(ids, at)) };
            bits |= self.unequal([stored(a), stored(b), stored(c), stored(d)], keys) << at;
        });
        bits
    }
}
