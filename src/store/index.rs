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

/// Moves the words of an index that has grown to their new homes, without reading an entry.
///
/// Homes only move up, so a pass from the top works in place, and no memory is touched twice.
#[derive(Default)]
pub(super) struct Spread {
    /// The slots below this have yet to move.
    unmoved: usize,
    put_off: Vec<u64>,
}

impl Spread {
    pub fn new(old_slots: usize) -> Self {
        Self { unmoved: old_slots, put_off: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.unmoved == 0
    }

    /// Moves the words of about `most` slots.
    pub fn advance(&mut self, slots: &mut [AtomicU64], most: usize) {
        const BATCH: usize = 512;
        let (mut words, goal) = ([0; BATCH], self.unmoved.saturating_sub(most));
        while self.unmoved > goal {
            let (start, mut filled) = ((self.unmoved - 1) / BATCH * BATCH, 0);
            for slot in &mut slots[start..self.unmoved] {
                words[filled % BATCH] = std::mem::take(slot.get_mut());
                filled += usize::from(words[filled % BATCH] != 0);
            }
            for &word in &words[..filled] {
                let at = home((word >> 32) as u32, slots.len());
                // Probing must keep out of the part that has yet to move.
                match slots[at..].iter_mut().map(AtomicU64::get_mut).find(|slot| **slot == 0) {
                    Some(slot) if at >= start => *slot = word,
                    _ => self.put_off.push(word),
                }
            }
            self.unmoved = start;
        }
        if self.is_done() {
            self.put_off.drain(..).for_each(|word| place(slots, word));
        }
    }
}
