//! A picture's colours as numbers in a table of at most 256.

use super::colours::{Colours, ink};
use super::marks::INK_LEVELS;
use super::page::Page;
use super::palette;
use crate::render::Tint;
use crate::rule::Rule;
use crate::tree::Rgb;

const MAX_COLOURS: usize = 256;

/// The values that each channel has in the even spread of colours that stands in for mixtures.
const LEVELS: [u8; 6] = [0, 51, 102, 153, 204, 255];

/// Mixtures that agree in this many bits of each channel get the same number.
const NEAR_BITS: usize = 5;

pub struct Indexed {
    pub table: Vec<Rgb>,
    pub grid: u8,
    pub outside: u8,
    /// Each strength of ink, from none to full.
    pub ink: [u8; INK_LEVELS],
    kind: Kind,
}

enum Kind {
    /// The shades of a rule without colours, at this zoom.
    Shades(u32),
    /// A dot is a cell, and its state is its number.
    States,
    /// Zoomed out. It remembers the nearest number to each mixture, or 0 until that is asked for.
    Mixtures(Colours, Vec<u8>),
}

impl Indexed {
    pub fn new(rule: &Rule, page: &Page) -> Self {
        let has_ink = page.margins.guides.any();
        let room = MAX_COLOURS - if has_ink { INK_LEVELS - 1 } else { 0 };
        let mut indexed = Self::for_cells(rule, page, room);
        if has_ink {
            indexed.ink = ink(indexed.table[0]).map(|colour| indexed.add(colour));
        }
        indexed
    }

    /// The number of `colour`, which is added if it is new. A full table gives the nearest that it has.
    fn add(&mut self, colour: Rgb) -> u8 {
        if self.table.len() < MAX_COLOURS && !self.table.contains(&colour) {
            self.table.push(colour);
        }
        nearest(&self.table, colour, &[])
    }

    /// A table without ink. Mixtures take at most `room` colours.
    fn for_cells(rule: &Rule, page: &Page, room: usize) -> Self {
        let (zoom, ink) = (page.frame.zoom, [0; INK_LEVELS]);
        let Some(colours) = Colours::of(rule, zoom, page.theme) else {
            let (table, kind) = (palette::table(page.theme), Kind::Shades(zoom));
            return Self { table, grid: palette::GRID, outside: palette::OUTSIDE, ink, kind };
        };
        if zoom == 0 {
            let mut table = colours.states.clone();
            // The states come first, and what they leave no room for looks like the background.
            let [outside, grid] = [colours.outside(), colours.grid()].map(|colour| {
                u8::try_from(table.len()).inspect(|_| table.push(colour)).unwrap_or(0)
            });
            return Self { table, grid, outside, ink, kind: Kind::States };
        }
        let mut table = vec![colours.background(), colours.outside()];
        let spread = LEVELS.map(|red| LEVELS.map(|green| LEVELS.map(|blue| [red, green, blue])));
        table.extend(spread.as_flattened().as_flattened());
        table.extend(colours.states[1..].iter().take(room - table.len()));
        let kind = Kind::Mixtures(colours, vec![0; 1 << (3 * NEAR_BITS)]);
        Self { table, grid: 0, outside: 1, ink, kind }
    }

    /// The number of a dot.
    pub fn number(&mut self, share: f32, tint: Tint) -> u8 {
        match &mut self.kind {
            Kind::Shades(zoom) => palette::shade(share, *zoom),
            _ if share == 0.0 => 0,
            Kind::States => tint.state,
            Kind::Mixtures(colours, known) => {
                let colour = colours.dot(share, tint);
                let key = |key: usize, &value: &u8| {
                    key << NEAR_BITS | usize::from(value) >> (8 - NEAR_BITS)
                };
                let number = &mut known[colour.iter().fold(0, key)];
                if *number == 0 {
                    // A live dot must not look like an empty one.
                    *number = nearest(&self.table, colour, &self.table[..2]);
                }
                *number
            }
        }
    }
}

/// The number of the nearest colour that is not among those to `avoid`.
fn nearest(table: &[Rgb], colour: Rgb, avoid: &[Rgb]) -> u8 {
    let distance = |entry: &Rgb| -> u32 {
        entry.iter().zip(colour).map(|(&own, other)| u32::from(own.abs_diff(other)).pow(2)).sum()
    };
    let allowed = table.iter().enumerate().filter(|(_, entry)| !avoid.contains(entry));
    allowed.min_by_key(|(_, entry)| distance(entry)).map_or(0, |(number, _)| number as u8)
}
