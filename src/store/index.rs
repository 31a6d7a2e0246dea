//! Sizing and refilling an index, which one thread does alone.

use super::probe::home;
use std::sync::atomic::AtomicU64;

/// At most 5/8 of the slots are ever full.
pub(super) fn slots_for(capacity: usize) -> usize {
    capacity * 8 / 5 + 2
}

#[inline(always)]
pub(super) fn place(slots: &mut [AtomicU64], word: u64) {
    let mut at = home((word >> 32) as u32, slots.len());
    while *slots[at].get_mut() != 0 {
        at = if at + 1 == slots.len() { 0 } else { at + 1 };
    }
    *slots[at].get_mut() = word;
}

/// Moves the words in the first `old_slots` to their homes in the whole, without reading an entry.
///
/// Homes only move up, so a pass from the top works in place, and no memory is touched twice.
pub(super) fn spread(slots: &mut [AtomicU64], old_slots: usize) {
    const BATCH: usize = 512;
    let (mut words, mut put_off) = ([0; BATCH], Vec::new());
    for start in (0..old_slots).step_by(BATCH).rev() {
        let mut filled = 0;
        for slot in &mut slots[start..old_slots.min(start + BATCH)] {
            words[filled % BATCH] = std::mem::take(slot.get_mut());
            filled += usize::from(words[filled % BATCH] != 0);
        }
        for &word in &words[..filled] {
            let at = home((word >> 32) as u32, slots.len());
            // Probing must keep out of the part that has yet to move.
            match slots[at..].iter_mut().map(AtomicU64::get_mut).find(|slot| **slot == 0) {
                Some(slot) if at >= start => *slot = word,
                _ => put_off.push(word),
            }
        }
    }
    put_off.into_iter().for_each(|word| place(slots, word));
}
