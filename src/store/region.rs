//! Zeroed memory straight from the system: untouched pages cost nothing, and growth copies nothing.

use super::budget::Full;
use super::machine::can_map;
use bytemuck::Zeroable;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut, Range};
use std::slice;

pub(super) const HUGE_PAGE: usize = 2 << 20;

/// Zeroing up to this much takes less time than mapping it, which matters to small patterns.
const MAX_HEAP_BYTES: usize = 32 << 10;

enum Memory<T> {
    Heap(Vec<T>),
    Map(MmapMut),
}

/// A slice that can grow, and whose allocation can fail. It need not drop its elements.
pub(crate) struct Region<T> {
    memory: Memory<T>,
    /// Taken while the memory was borrowed mutably, so that `T`'s interior mutability may write.
    start: *mut T,
    len: usize,
}

// SAFETY: a region owns its elements as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Region<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Region<T> {}

impl<T: Zeroable> Region<T> {
    pub fn new(len: usize) -> Result<Self, Full> {
        const { assert!(align_of::<T>() <= 4096) };
        if len.saturating_mul(size_of::<T>()) <= MAX_HEAP_BYTES {
            let mut heap = bytemuck::try_zeroed_vec(len).map_err(|()| Full)?;
            return Ok(Self { start: heap.as_mut_ptr(), memory: Memory::Heap(heap), len });
        }
        let mut map = MmapMut::map_anon(Self::mapped_bytes(len)?).map_err(|_| Full)?;
        prefer_huge_pages(&map);
        Ok(Self { start: map.as_mut_ptr().cast(), memory: Memory::Map(map), len })
    }

    /// Whole huge pages are aligned by the system, and can then be moved without being split.
    fn mapped_bytes(len: usize) -> Result<usize, Full> {
        match len.checked_mul(size_of::<T>()).ok_or(Full)? {
            bytes if bytes < HUGE_PAGE / 2 => Ok(bytes.max(1)),
            // The budget does not know of the rounding, so it is left out near a limit of the system.
            bytes if !can_map(bytes.saturating_add(8 * HUGE_PAGE)) => Ok(bytes),
            bytes => bytes.checked_next_multiple_of(HUGE_PAGE).ok_or(Full),
        }
    }

    /// What [`Self::resize`] holds for a moment beside the new size. Only Linux moves a map in
    /// place, and elsewhere the old one is copied.
    pub fn bytes_to_resize(&self) -> usize {
        match &self.memory {
            _ if cfg!(target_os = "linux") => 0,
            Memory::Heap(heap) => size_of_val(&**heap),
            Memory::Map(map) => map.len(),
        }
    }

    /// Keeps the first `used` elements; those after them must be zero.
    pub fn resize(&mut self, len: usize, used: usize) -> Result<(), Full> {
        #[cfg(target_os = "linux")]
        if let Memory::Map(map) = &mut self.memory
            && map.len() >= HUGE_PAGE
        {
            let options = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the map is anonymous, so no part of it can lie beyond the end of a file.
            unsafe { map.remap(Self::mapped_bytes(len)?, options) }.map_err(|_| Full)?;
            (self.start, self.len) = (map.as_mut_ptr().cast(), len);
            return Ok(());
        }
        let mut resized = Self::new(len)?;
        resized[..used].swap_with_slice(&mut self[..used]);
        *self = resized;
        Ok(())
    }

    /// Zeroes the elements in `range`, which must be all that are not zero from its start on.
    pub fn clear(&mut self, range: Range<usize>) {
        #[cfg(target_os = "linux")]
        if let Memory::Map(map) = &self.memory
            && range.len() * size_of::<T>() > 128 * HUGE_PAGE
        {
            // Writing this much would hold up a stop.
            let from = (range.start * size_of::<T>()).next_multiple_of(HUGE_PAGE);
            let advice = memmap2::UncheckedAdvice::DontNeed;
            // SAFETY: nothing borrows the map, and Linux gives private anonymous pages back as zeros.
            if unsafe { map.unchecked_advise_range(advice, from, map.len() - from) }.is_ok() {
                return bytemuck::fill_zeroes(
                    &mut self[range.start..from.div_ceil(size_of::<T>())],
                );
            }
        }
        bytemuck::fill_zeroes(&mut self[range]);
    }

    /// Has the system provide the page of an element now, where it can be asked to.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub fn populate(&self, at: usize) {
        #[cfg(target_os = "linux")]
        if let Memory::Map(map) = &self.memory {
            // Only a hint: without it the page comes when it is first written.
            let _ = map.advise_range(memmap2::Advice::PopulateWrite, at * size_of::<T>(), 1);
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}

#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn prefer_huge_pages(map: &MmapMut) {
    #[cfg(target_os = "linux")]
    if map.len() >= HUGE_PAGE {
        // Only a hint: without it the store is slower, not wrong.
        let _ = map.advise(memmap2::Advice::HugePage);
    }
}

impl<T> Deref for Region<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the memory is aligned for `T` and holds `len` elements, each zeroed or written as a `T`.
        unsafe { slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for Region<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed mutably.
        unsafe { slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// Starts loading `items[at]` into the cache; `at` may be out of range.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    prefetch_byte(items.as_ptr().wrapping_add(at).cast());
}

/// [`prefetch`] for an item that may lie across two cache lines.
#[inline(always)]
pub(super) fn prefetch_whole<T>(items: &[T], at: usize) {
    prefetch(items, at);
    if !size_of::<T>().is_power_of_two() {
        prefetch_byte(items.as_ptr().wrapping_add(at + 1).cast::<u8>().wrapping_sub(1));
    }
}

#[inline(always)]
pub(super) fn prefetch_byte(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch cannot fault, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
