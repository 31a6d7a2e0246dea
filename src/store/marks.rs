//! A set of positions, which can say how many members come before each.

use std::mem;

/// Position 0, the empty square, is always a member.
#[derive(Clone)]
pub(super) struct Marks {
    words: Vec<u64>,
    /// The members before each word, once they are final.
    ranks: Vec<u32>,
}

impl Marks {
    pub fn new(len: usize) -> Self {
        let mut words = vec![0; len.div_ceil(64)];
        words[0] = 1;
        Self { words, ranks: Vec::new() }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub fn has(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, position: usize) {
        self.words[position / 64] |= 1 << (position % 64);
    }

    /// They must have no member past the last position.
    pub fn add_words(&mut self, words: impl Iterator<Item = u64>) {
        self.words.iter_mut().zip(words).for_each(|(word, more)| *word |= more);
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn rank_all(&mut self) {
        let running =
            |before: &mut u32, word: &u64| Some(mem::replace(before, *before + word.count_ones()));
        self.ranks = self.words.iter().scan(0, running).collect();
    }

    #[inline]
    pub fn rank(&self, position: usize) -> u32 {
        self.ranks[position / 64]
            + (self.words[position / 64] & ((1 << (position % 64)) - 1)).count_ones()
    }
}
