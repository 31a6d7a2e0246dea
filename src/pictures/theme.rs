//! Dark and light pictures.

use crate::tree::Rgb;

/// On white, the brightest colours lose this share of their light.
const MOST_DIMMING: f32 = 0.36;

/// How much of a colour's brightness comes from each channel, as in ITU-R BT.709.
const LUMA: [f32; 3] = [0.2126, 0.7152, 0.0722];

/// The colours of a PNG, an SVG or a GIF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Light cells on a dark background, or a rule's own colours exactly.
    #[default]
    Dark,
    /// Dark cells on white, for print. A rule's own colours keep their hues, in shades that show on white.
    Light,
}

impl Theme {
    /// What stands for a live cell's `colour`, which its rule chose to go on `background`.
    pub(super) fn adapt(self, colour: Rgb, background: Rgb) -> Rgb {
        if self == Self::Dark {
            return colour;
        }
        // What stood out most from a dark background must stand out most from white.
        let colour = if is_light(background) { colour } else { with_opposite_lightness(colour) };
        let luma: f32 = (0..3).map(|at| LUMA[at] * f32::from(colour[at]) / 255.0).sum();
        // A ceiling on brightness would make one colour of all the light greys.
        colour.map(|channel| (f32::from(channel) * (1.0 - MOST_DIMMING * luma)).round() as u8)
    }
}

pub(super) fn is_light(colour: Rgb) -> bool {
    colour.into_iter().map(u32::from).sum::<u32>() > 3 * 128
}

/// White for black and pale blue for navy: the hue and the saturation stay.
fn with_opposite_lightness(colour: Rgb) -> Rgb {
    let [red, green, blue] = colour;
    let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
    colour.map(|channel| channel - least + (255 - most))
}
