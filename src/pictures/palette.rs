//! Colours, and the shade that a density gets.

pub const DEAD: u8 = 0;
pub const GRID: u8 = 1;
/// Beyond the crop or the board.
pub const OUTSIDE: u8 = 2;
pub const LIVE: u8 = 3;
const FIRST_SHADE: u8 = 4;
const SHADES: u8 = 60;

const PLAIN: [[u8; 3]; FIRST_SHADE as usize] =
    [[13, 17, 28], [29, 35, 51], [40, 44, 56], [255, 236, 179]];

/// From the sparsest to the densest. Even the first stands out from the background.
const RAMP: [[u8; 3]; 5] =
    [[76, 96, 232], [150, 84, 232], [236, 84, 160], [255, 168, 72], [255, 246, 208]];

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

pub fn colour(number: u8) -> [u8; 3] {
    let Some(shade) = number.checked_sub(FIRST_SHADE) else { return PLAIN[usize::from(number)] };
    let along = f32::from(shade) / f32::from(SHADES - 1) * (RAMP.len() - 1) as f32;
    let stop = (along as usize).min(RAMP.len() - 2);
    std::array::from_fn(|channel| {
        let [from, to] = [stop, stop + 1].map(|stop| f32::from(RAMP[stop][channel]));
        (from + (to - from) * (along - stop as f32)).round() as u8
    })
}

/// Red, green and blue for each number.
pub fn table() -> Vec<u8> {
    (0..FIRST_SHADE + SHADES).flat_map(colour).collect()
}
