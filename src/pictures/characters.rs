//! Lines of text, with the letters and the colours of states.

use super::colours::Colours;
use super::frame::{Frame, Source};
use super::text::Glyphs;
use super::theme::Theme;
use crate::error::Result;
use crate::geometry::Rect;
use crate::render::{Dots, Tint};
use crate::tree::mean_colour;
use crate::universe::Universe;
use std::io::Write;

/// One character of a picture.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub glyph: char,
    /// The mean share of its live dots.
    pub share: f32,
    /// If the rule has colours, the glyph's and the background's or, for a full block, those of its
    /// upper and lower halves.
    pub colours: Option<[[u8; 3]; 2]>,
}

/// Turns a line of characters into text.
pub(super) type Style = fn(&[Character]) -> String;

pub(super) fn unstyled(line: &[Character]) -> String {
    line.iter().map(|character| character.glyph).collect()
}

/// The letter of a live state, or for 0 the mark of a dot of many cells. RLE's `pA` to `pX` are `a` to `x`.
fn letter(state: u8) -> char {
    match state {
        0 => '*',
        1..=24 => char::from(b'A' + (state - 1)),
        25..=48 => char::from(b'a' + (state - 25)),
        _ => '+',
    }
}

impl Glyphs {
    /// The lines of characters for `dots`, on the terms of [`Universe::draw`].
    #[doc(hidden)]
    pub fn lines(
        self,
        universe: &mut Universe,
        dots: &Rect,
        zoom: u32,
    ) -> Result<Vec<Vec<Character>>> {
        let Dots { shares, tints } = universe.draw_in_colour(dots, zoom)?;
        let colours = Colours::of(universe.rule(), zoom, Theme::Dark);
        let width = usize::try_from(dots.width()).expect("it has been drawn");
        let in_line = width * self.dots_in((1, 1)).1 as usize;
        let mut tints = tints.chunks(in_line);
        let line = |shares| {
            let tints = tints.next().unwrap_or_default();
            self.characters(shares, tints, width, colours.as_ref())
        };
        Ok(shares.chunks(in_line).map(line).collect())
    }

    /// One line, from its rows of `width` dots.
    fn characters(
        self,
        shares: &[f32],
        tints: &[Tint],
        width: usize,
        colours: Option<&Colours>,
    ) -> Vec<Character> {
        let across = self.dots_in((1, 1)).0 as usize;
        let character = |(left, (glyph, share)): (usize, (char, f32))| {
            let Some(colours) = colours else { return Character { glyph, share, colours: None } };
            let colour = |at: usize| colours.dot(shares[at], tints[at]);
            let rows = (0..shares.len()).step_by(width);
            let dots = rows.flat_map(|row| row + left..row + width.min(left + across));
            let pair = match glyph {
                '█' => [colour(left), colour(left + width)],
                _ => [
                    mean_colour(dots.filter(|&at| shares[at] > 0.0).map(colour)),
                    colours.background(),
                ],
            };
            let has_letter = glyph == 'O' && colours.states.len() > 2;
            let glyph = if has_letter { letter(tints[left].state) } else { glyph };
            let pair = if glyph == '.' { [colours.outside(), pair[1]] } else { pair };
            Character { glyph, share, colours: Some(pair) }
        };
        (0..).step_by(across).zip(self.line(shares, width)).map(character).collect()
    }

    pub(super) fn write(
        self,
        out: &mut dyn Write,
        frame: &Frame,
        source: &mut Source,
        style: Style,
    ) -> Result<()> {
        let colours = Colours::of(source.universe.rule(), frame.zoom, Theme::Dark);
        let (rows_in_line, mut pending) = (self.dots_in((1, 1)).1, Dots::default());
        frame.each_row(source, |y, shares, tints| {
            pending.shares.extend_from_slice(shares);
            pending.tints.extend_from_slice(tints);
            if (y + 1) % rows_in_line == 0 || y + 1 == frame.size.1 {
                let line = self.characters(
                    &pending.shares,
                    &pending.tints,
                    shares.len(),
                    colours.as_ref(),
                );
                writeln!(out, "{}", style(&line).trim_end())?;
                pending.shares.clear();
                pending.tints.clear();
            }
            Ok(())
        })
    }
}
