//! A rule as the next state of each 3×3 neighbourhood.

/// The bits of a neighbourhood number, read like text from the highest.
pub(crate) mod cell {
    pub const NW: usize = 256;
    pub const N: usize = 128;
    pub const NE: usize = 64;
    pub const W: usize = 32;
    pub const CENTRE: usize = 16;
    pub const E: usize = 8;
    pub const SW: usize = 4;
    pub const S: usize = 2;
    pub const SE: usize = 1;
    pub const ALL: usize = 511;
    pub const MOORE: usize = ALL ^ CENTRE;
    pub const HEXAGONAL: usize = MOORE ^ NE ^ SW;
    pub const VON_NEUMANN: usize = N | W | E | S;

    /// The bit of the cell at this offset from the centre.
    pub const fn at(dx: i64, dy: i64) -> usize {
        1 << (4 - dx - 3 * dy)
    }
}

/// One of the eight symmetries of the square: mirror images first, then a swap of the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub mirror_x: bool,
    pub mirror_y: bool,
    pub transpose: bool,
}

impl Orientation {
    /// The identity comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|n| Self { mirror_x: n & 1 != 0, mirror_y: n & 2 != 0, transpose: n & 4 != 0 })
    }

    pub fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let (x, y) = (if self.mirror_x { -x } else { x }, if self.mirror_y { -y } else { y });
        if self.transpose { (y, x) } else { (x, y) }
    }

    pub fn neighbourhood(self, cells: usize) -> usize {
        neighbourhood_offsets()
            .filter(|&(dx, dy)| cells & cell::at(dx, dy) != 0)
            .map(|offset| self.apply(offset))
            .fold(0, |turned, (dx, dy)| turned | cell::at(dx, dy))
    }
}

/// The nine offsets of a neighbourhood, the centre among them.
pub(crate) fn neighbourhood_offsets() -> impl Iterator<Item = (i64, i64)> {
    (0..9).map(|n| (n % 3 - 1, n / 3 - 1))
}

/// For each count of neighbours in the lower two rows, the set of their numbers round a dead and round a live cell.
const LOW_CELLS_BY_COUNT: [[u64; 2]; 6] = {
    let (mut sets, mut cells) = ([[0; 2]; 6], 0);
    while cells < 64 {
        let count = (cells & cell::MOORE).count_ones() as usize;
        sets[count][(cells & cell::CENTRE != 0) as usize] |= 1 << cells;
        cells += 1;
    }
    sets
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    pub fn from_fn(lives: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 8];
        for cells in 0..512 {
            words[cells / 64] |= u64::from(lives(cells)) << (cells % 64);
        }
        Self(words)
    }

    pub const LIFE: Self = Self::totalistic(Counts::LIFE);

    /// The rule that only counts the eight neighbours.
    pub const fn totalistic(counts: Counts) -> Self {
        let (mut words, mut word) = ([0; 8], 0usize);
        while word < 8 {
            // The word's own number is the row above, and its bits are the six other cells.
            let mut count = 0;
            while count < LOW_CELLS_BY_COUNT.len() {
                let ([dead, live], all) =
                    (LOW_CELLS_BY_COUNT[count], count as u32 + word.count_ones());
                words[word] |= dead * (counts.birth >> all & 1) as u64;
                words[word] |= live * (counts.survival >> all & 1) as u64;
                count += 1;
            }
            word += 1;
        }
        Self(words)
    }

    #[inline]
    pub fn lives(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 != 0
    }

    /// The same rule with live and dead exchanged.
    pub fn complement(&self) -> Self {
        Self::from_fn(|cells| !self.lives(cells ^ cell::ALL))
    }

    /// Whether an empty background is live at every other generation.
    pub fn alternates(&self) -> bool {
        self.lives(0) && !self.lives(cell::ALL)
    }

    /// The birth and survival counts, if nothing else about the eight neighbours matters.
    pub fn counts(&self) -> Option<Counts> {
        let with_count = |count: usize| {
            let low = (1 << count) - 1;
            low & 15 | (low & !15) << 1
        };
        let list = |centre| {
            (0..=8).map(|count| u16::from(self.lives(with_count(count) | centre)) << count).sum()
        };
        let counts = Counts { birth: list(0), survival: list(cell::CENTRE) };
        (Self::totalistic(counts) == *self).then_some(counts)
    }

    pub fn respects(&self, orientation: Orientation) -> bool {
        self.counts().is_some()
            || (0..512)
                .all(|cells| self.lives(cells) == self.lives(orientation.neighbourhood(cells)))
    }
}

/// Bit n is set where n live neighbours make a live cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub birth: u16,
    pub survival: u16,
}

impl Counts {
    pub const LIFE: Self = Self { birth: 0b1000, survival: 0b1100 };
}
