//! The colours of a rule that has none of its own, and the shade that a density gets.

use super::theme::Theme;
use crate::tree::Rgb;

pub const DEAD: u8 = 0;
pub const GRID: u8 = 1;
/// Beyond the crop or the board.
pub const OUTSIDE: u8 = 2;
pub const LIVE: u8 = 3;
const FIRST_SHADE: u8 = 4;
const SHADES: u8 = 60;

struct Palette {
    plain: [Rgb; FIRST_SHADE as usize],
    /// From the sparsest to the densest. Even the first stands out from the background.
    ramp: [Rgb; 5],
}

const DARK: Palette = Palette {
    plain: [[13, 17, 28], [29, 35, 51], [40, 44, 56], [255, 236, 179]],
    ramp: [[76, 96, 232], [150, 84, 232], [236, 84, 160], [255, 168, 72], [255, 246, 208]],
};

/// Its ramp grows darker all the way, so that it can be printed in grey.
const LIGHT: Palette = Palette {
    plain: [[255, 255, 255], [222, 225, 230], [236, 238, 241], [20, 22, 30]],
    ramp: [[226, 112, 24], [204, 52, 72], [140, 30, 120], [60, 28, 116], [12, 12, 36]],
};

/// How bright a dot with this share of live cells is drawn: from 0 for the sparsest to 1 for half alive.
///
/// The scale is logarithmic, because a stream of gliders and a soup differ a thousandfold, and
/// fixed, so that a shade means the same in every frame.
pub fn brightness(share: f32, zoom: u32) -> f32 {
    let octaves = (2 * zoom.min(5) + 1) as f32;
    (1.0 + (share.log2() + 1.0) / octaves).clamp(0.0, 1.0)
}

/// The colour's number for a dot.
pub fn shade(share: f32, zoom: u32) -> u8 {
    match zoom {
        _ if share == 0.0 => DEAD,
        0 => LIVE,
        _ => FIRST_SHADE + (brightness(share, zoom) * f32::from(SHADES - 1)).round() as u8,
    }
}

pub fn colour(number: u8, theme: Theme) -> Rgb {
    let Palette { plain, ramp } = match theme {
        Theme::Dark => DARK,
        Theme::Light => LIGHT,
    };
    let Some(shade) = number.checked_sub(FIRST_SHADE) else { return plain[usize::from(number)] };
    let along = f32::from(shade) / f32::from(SHADES - 1) * (ramp.len() - 1) as f32;
    let stop = (along as usize).min(ramp.len() - 2);
    std::array::from_fn(|channel| {
        let [from, to] = [stop, stop + 1].map(|stop| f32::from(ramp[stop][channel]));
        (from + (to - from) * (along - stop as f32)).round() as u8
    })
}

/// Red, green and blue for each number.
pub fn table(theme: Theme) -> Vec<Rgb> {
    (0..FIRST_SHADE + SHADES).map(|number| colour(number, theme)).collect()
}
