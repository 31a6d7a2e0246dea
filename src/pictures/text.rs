//! Dots as characters.

/// The characters that stand for dots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Glyphs {
    /// Half blocks: two dots to a character.
    Blocks,
    /// Eight dots to a character.
    Braille,
    /// `.` and `O` or, with more than two states, their letters.
    Plain,
}

impl Glyphs {
    /// The dots that fit in this many columns and rows of characters.
    pub fn dots_in(self, (columns, rows): (u32, u32)) -> (u32, u32) {
        match self {
            Self::Blocks => (columns, rows.saturating_mul(2)),
            Self::Braille => (columns.saturating_mul(2), rows.saturating_mul(4)),
            Self::Plain => (columns, rows),
        }
    }

    /// One line of characters, each with the mean share of its live dots.
    ///
    /// `shares` are rows of `width` dots, as [`Universe::draw`](crate::Universe::draw) gives them.
    /// Only the first rows, which one line holds, are used.
    pub fn line(self, shares: &[f32], width: usize) -> impl Iterator<Item = (char, f32)> {
        let (across, down) = self.dots_in((1, 1));
        let (across, down) = (across as usize, down as usize);
        (0..width).step_by(across).map(move |left| {
            let (mut bits, mut sum) = (0u8, 0.0);
            for (y, row) in shares.chunks_exact(width).take(down).enumerate() {
                for (x, &share) in row[left..].iter().take(across).enumerate() {
                    bits |= u8::from(share > 0.0) << self.bit(x, y);
                    sum += share;
                }
            }
            (self.character(bits), sum / bits.count_ones().max(1) as f32)
        })
    }

    fn bit(self, x: usize, y: usize) -> usize {
        // Unicode numbers the top three rows column by column, and then the fourth row.
        if self == Self::Braille && y == 3 { 6 + x } else { 3 * x + y }
    }

    fn character(self, bits: u8) -> char {
        match self {
            Self::Blocks => [' ', '▀', '▄', '█'][usize::from(bits)],
            Self::Braille if bits == 0 => ' ',
            Self::Braille => char::from_u32(0x2800 + u32::from(bits)).expect("it is Braille"),
            Self::Plain => ['.', 'O'][usize::from(bits)],
        }
    }
}
