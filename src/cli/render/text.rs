//! Dots as characters.

use super::frame::{Frame, zoom_to_fit};
use crate::cli::failure::Outcome;
use clap::ValueEnum;
use farlife::{Rect, Universe};
use std::io::{self, IsTerminal, Write};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Glyphs {
    /// Half blocks: two dots to a character
    Blocks,
    /// Eight dots to a character
    Braille,
    /// . and O
    Plain,
}

impl Glyphs {
    /// Half blocks if they can show each of `cells` in this many characters, or else Braille.
    pub fn best_for(cells: &Rect, characters: (u32, u32)) -> Self {
        match zoom_to_fit(cells, Self::Blocks.dots_in(characters)) {
            0 => Self::Blocks,
            _ => Self::Braille,
        }
    }

    /// The dots that fit in this many columns and rows of characters.
    pub fn dots_in(self, (columns, rows): (u32, u32)) -> (u32, u32) {
        match self {
            Self::Blocks => (columns, rows * 2),
            Self::Braille => (columns * 2, rows * 4),
            Self::Plain => (columns, rows),
        }
    }

    /// The characters for one line's rows of dots, each with the mean share of its live dots.
    pub fn line(self, shares: &[f32], width: usize) -> impl Iterator<Item = (char, f32)> {
        let across = self.dots_in((1, 1)).0 as usize;
        (0..width).step_by(across).map(move |left| {
            let (mut bits, mut sum) = (0u8, 0.0);
            for (y, row) in shares.chunks(width).enumerate() {
                for (x, &share) in row[left..].iter().take(across).enumerate() {
                    bits |= u8::from(share > 0.0) << self.bit(x, y);
                    sum += share;
                }
            }
            (self.character(bits), sum / bits.count_ones().max(1) as f32)
        })
    }

    fn bit(self, x: usize, y: usize) -> usize {
        // Braille had six dots before it had eight.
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

    pub fn write(self, out: &mut dyn Write, frame: &Frame, universe: &mut Universe) -> Outcome<()> {
        let (rows_in_line, mut pending) = (self.dots_in((1, 1)).1, Vec::new());
        frame.each_row(universe, |y, shares| {
            pending.extend_from_slice(shares);
            if (y + 1) % rows_in_line == 0 || y + 1 == frame.size.1 {
                let line: String = self.line(&pending, shares.len()).map(|(c, _)| c).collect();
                writeln!(out, "{}", line.trim_end())?;
                pending.clear();
            }
            Ok(())
        })
    }
}

/// The characters that text takes at most when nothing else limits it.
pub fn default_size(has_edges: bool) -> (u32, u32) {
    if has_edges { (1024, 1024) } else { (120, 120) }
}

/// Whether standard output is a terminal that can draw.
pub fn is_on_screen() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The terminal's columns and rows.
pub fn screen_size() -> (u32, u32) {
    let size = crossterm::terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
    size.map_or((80, 24), |(columns, rows)| (columns.into(), rows.into()))
}
