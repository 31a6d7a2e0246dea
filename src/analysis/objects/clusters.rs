//! Groups the live cells of a block by the connected parts of their envelope, a word at a time.

use crate::bits::set_bits;
use crate::geometry::{Cell, Level};
use crate::tree::Block;
use std::ops::Range;

/// The level of the square that a block answers for, which is its centre.
pub(super) const ZONE_LEVEL: Level = 9;
pub(super) const ZONE: Range<i64> = 1 << (ZONE_LEVEL - 1)..3 << (ZONE_LEVEL - 1);

/// A part that meets the zone and is no larger than this is seen whole, with the dead cells round it.
pub(super) const MAX_SIDE: i64 = ZONE.start - 2;

const ROWS: usize = 2 << ZONE_LEVEL;
const WORDS: usize = ROWS / 64;

pub(super) struct Clusters {
    live: Vec<u64>,
    /// The cells of the envelope that no part has taken yet.
    untaken: Vec<u64>,
    /// Cells of the envelope are connected if they are no further apart than this, which is 1 or 2.
    reach: usize,
    /// The word in which to look for the next part.
    next: usize,
    /// Words with cells that are taken, and whose neighbours are not yet.
    stack: Vec<(usize, u64)>,
    /// Words with the live cells of the part in hand.
    members: Vec<(usize, u64)>,
}

impl Clusters {
    pub const BYTES: usize = 8 * ROWS * WORDS * size_of::<u64>();

    pub fn new(reach: usize) -> Self {
        let [live, untaken] = [(); 2].map(|()| vec![0; ROWS * WORDS]);
        Self { live, untaken, reach, next: 0, stack: Vec::new(), members: Vec::new() }
    }

    /// The envelope must hold every live cell.
    pub fn load(&mut self, cells: Block, envelope: Block) {
        for (words, block) in [(&mut self.live, cells), (&mut self.untaken, envelope)] {
            words.fill(0);
            block.for_each_row(|_, x, y, columns| words[y * WORDS + x / 64] |= columns << (x % 64));
        }
        // An object whose corner is in the zone has no cell above it.
        self.next = ZONE.start as usize * WORDS;
    }

    fn spread(&self, cells: u64) -> u64 {
        let near = cells | cells << 1 | cells >> 1;
        if self.reach == 1 { near } else { near | cells << 2 | cells >> 2 }
    }

    /// Takes those of `wanted` that are in the envelope, with all that they lead to within the word.
    #[inline]
    fn take(&mut self, word: usize, wanted: u64) {
        let (mut taken, mut more) = (0, self.untaken[word] & wanted);
        while more != taken {
            (taken, more) = (more, self.spread(more) & self.untaken[word]);
        }
        if taken != 0 {
            self.untaken[word] &= !taken;
            self.stack.push((word, taken));
        }
    }

    /// Takes all that is connected to `seed`, and says whether it is small enough and meets the zone.
    fn flood(&mut self, word: usize, seed: u64) -> bool {
        let (mut min, mut max) = ((i64::MAX, i64::MAX), (0, 0));
        let is_small = |min: Cell, max: Cell| (max.0 - min.0).max(max.1 - min.1) < MAX_SIDE;
        self.members.clear();
        self.take(word, seed);
        while let Some((word, cells)) = self.stack.pop() {
            let (column, y) = (word % WORDS, word / WORDS);
            let x = |bit: u32| 64 * column as i64 + i64::from(bit);
            min = (min.0.min(x(cells.trailing_zeros())), min.1.min(y as i64));
            max = (max.0.max(x(cells.ilog2())), max.1.max(y as i64));
            if is_small(min, max) {
                self.members.push((word, cells & self.live[word]));
            }
            let (mut west, mut east) = (0, 0);
            for distance in 1..=self.reach {
                (west, east) = (west | cells << (64 - distance), east | cells >> (64 - distance));
            }
            let near = self.spread(cells);
            for row in y.saturating_sub(self.reach)..ROWS.min(y + self.reach + 1) {
                let word = row * WORDS + column;
                self.take(word, near);
                if west != 0 && column > 0 {
                    self.take(word - 1, west);
                }
                if east != 0 && column < WORDS - 1 {
                    self.take(word + 1, east);
                }
            }
        }
        is_small(min, max) && min.0.max(min.1) < ZONE.end && max.0.min(max.1) >= ZONE.start
    }

    /// The live cells of the next part that may hold an object with its corner in the zone.
    pub fn next_cells(&mut self) -> Option<Vec<Cell>> {
        while self.next < ZONE.end as usize * WORDS {
            let seeds = self.live[self.next] & self.untaken[self.next];
            if seeds == 0 || self.next % WORDS < ZONE.start as usize / 64 {
                self.next += 1;
            } else if self.flood(self.next, seeds & seeds.wrapping_neg()) {
                let cells = self.members.iter().flat_map(|&(word, cells)| {
                    let (left, y) = ((word % WORDS * 64) as i64, (word / WORDS) as i64);
                    set_bits(cells).map(move |x| (left + i64::from(x), y))
                });
                return Some(cells.collect());
            }
        }
        None
    }
}
