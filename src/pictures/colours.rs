//! The colours of a rule that has its own.

use super::marks::INK_LEVELS;
use super::palette::{self, GRID, OUTSIDE, brightness};
use super::theme::{Theme, is_light};
use crate::render::Tint;
use crate::rule::Rule;
use crate::tree::Rgb;

/// The sparsest dot is this far from the background to its cells' colour, so that it shows.
const LEAST_STRENGTH: f32 = 0.4;
/// A pale dot is harder to see on white than a dim one on black.
const LEAST_STRENGTH_ON_WHITE: f32 = 0.65;

/// How far the grid and the area beyond the edges are from the background to white or black.
const GRID_STRENGTH: f32 = 0.08;
const OUTSIDE_STRENGTH: f32 = 0.14;
/// The same for axes and their labels.
const INK_STRENGTH: f32 = 0.88;

fn blend(from: Rgb, to: Rgb, along: f32) -> Rgb {
    std::array::from_fn(|channel| {
        let [from, to] = [from, to].map(|colour| f32::from(colour[channel]));
        (from + (to - from) * along).round() as u8
    })
}

/// `background`, moved towards white or black, whichever is further.
fn off(background: Rgb, strength: f32) -> Rgb {
    blend(background, [if is_light(background) { 0 } else { 255 }; 3], strength)
}

/// Each strength of ink on `background`, from none to full.
pub fn ink(background: Rgb) -> [Rgb; INK_LEVELS] {
    std::array::from_fn(|level| {
        off(background, INK_STRENGTH * level as f32 / (INK_LEVELS - 1) as f32)
    })
}

pub struct Colours {
    /// The colour of each state.
    pub states: Vec<Rgb>,
    zoom: u32,
    theme: Theme,
    /// The background that the rule chose its colours for.
    own_background: Rgb,
}

impl Colours {
    pub fn of(rule: &Rule, zoom: u32, theme: Theme) -> Option<Self> {
        let own = rule.colours()?;
        let mut states: Vec<_> = own.iter().map(|&colour| theme.adapt(colour, own[0])).collect();
        if theme == Theme::Light {
            states[0] = [255; 3];
        }
        Some(Self { states, zoom, theme, own_background: own[0] })
    }

    pub fn background(&self) -> Rgb {
        self.states[0]
    }

    pub fn grid(&self) -> Rgb {
        match self.theme {
            Theme::Dark => off(self.background(), GRID_STRENGTH),
            Theme::Light => palette::colour(GRID, self.theme),
        }
    }

    /// Beyond the crop or the board.
    pub fn outside(&self) -> Rgb {
        match self.theme {
            Theme::Dark => off(self.background(), OUTSIDE_STRENGTH),
            Theme::Light => palette::colour(OUTSIDE, self.theme),
        }
    }

    pub fn dot(&self, share: f32, tint: Tint) -> Rgb {
        match self.zoom {
            _ if share == 0.0 => self.background(),
            0 => self.states[usize::from(tint.state)],
            zoom => {
                let least = match self.theme {
                    Theme::Dark => LEAST_STRENGTH,
                    Theme::Light => LEAST_STRENGTH_ON_WHITE,
                };
                let colour = self.theme.adapt(tint.colour, self.own_background);
                blend(self.background(), colour, least + (1.0 - least) * brightness(share, zoom))
            }
        }
    }
}
