//! Pictures in a rule's colours, against the states of the cells.

use crate::viewer::{Colour, gif_frames, png_rows};
use farlife::pictures::{Glyphs, Picture, PictureFormat, brightness};
use farlife::{Rect, Universe};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::io::Cursor;

/// No two of the first 256 are the same.
fn colour(state: u8) -> Colour {
    [state.wrapping_mul(91), 255 - state, state.wrapping_mul(53)].map(|c| c.wrapping_add(20))
}

/// A pattern under a rule in which nothing changes, with the colours above.
fn painted(states: usize, body: &str) -> Universe {
    let line = |state: usize| {
        let [red, green, blue] = colour(state as u8);
        format!("{state} {red} {green} {blue}\n")
    };
    let colours: String = (0..states).map(line).collect();
    let table = format!("n_states:{states}\nneighborhood:vonNeumann\nsymmetries:none");
    let rule = format!("@RULE Paint\n@TABLE\n{table}\n@COLORS\n{colours}");
    Universe::parse(&format!("x = 0, y = 0, rule = Paint\n{body}\n{rule}")).unwrap()
}

/// Fills the 64 × 64 cells from (0, 1), more thickly towards the right, and gives them as rows.
fn scatter(universe: &mut Universe) -> Vec<Vec<u8>> {
    let (mut random, states) = (SplitMix64::seed_from_u64(1), universe.rule().states() as u64);
    let mut cell = |x: u64, y: u64| {
        let is_live = random.next_u64() % 4096 < x * x;
        let state = if is_live { (1 + random.next_u64() % (states - 1)) as u8 } else { 0 };
        universe.set_state(x, y + 1, state).unwrap();
        state
    };
    (0..64).map(|y| (0..64).map(|x| cell(x, y)).collect()).collect()
}

fn bytes(picture: Picture, universe: &mut Universe) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write(universe, &mut bytes).unwrap();
    bytes
}

/// The scattered cells in a square of `side` pixels.
fn pixels(format: PictureFormat, side: u32, universe: &mut Universe) -> Vec<Colour> {
    let picture = Picture::new(format).crop(Rect::new(0, 1, 64, 64).unwrap()).size(side, side);
    let bytes = bytes(picture.frames(1), universe);
    if format == PictureFormat::Gif {
        gif_frames(&bytes)[0].concat()
    } else {
        png_rows(&bytes).concat()
    }
}

fn distance(a: Colour, b: Colour) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[test]
fn a_cell_has_exactly_the_colour_of_its_state() {
    for states in [2, 5, 254, 255, 256] {
        let mut universe = painted(states, "!");
        let wanted: Vec<_> = scatter(&mut universe).concat().into_iter().map(colour).collect();
        for format in [PictureFormat::Png, PictureFormat::Gif] {
            assert_eq!(pixels(format, 64, &mut universe), wanted, "{states}");
            let gridded = pixels(format, 64 * 5, &mut universe);
            let corners = gridded.chunks(64 * 5).step_by(5).flat_map(|row| row.iter().step_by(5));
            assert!(corners.eq(&wanted), "{states}");
        }
    }
}

#[test]
fn a_dot_of_many_cells_has_their_mean_colour_and_fades_with_their_share() {
    let generations = Universe::parse("x = 0, y = 0, rule = /2/3\n!").unwrap();
    let red_to_yellow = vec![[48, 48, 48], [255, 0, 0], [255, 255, 0]];
    for (mut universe, colours) in
        [(painted(9, "!"), (0..9).map(colour).collect()), (generations, red_to_yellow)]
    {
        let cells = scatter(&mut universe);
        for zoom in 1..=6 {
            let (side, dots) = (1 << zoom, 64 >> zoom);
            let png = pixels(PictureFormat::Png, dots as u32, &mut universe);
            let gif = pixels(PictureFormat::Gif, dots as u32, &mut universe);
            for (at, (png, gif)) in png.into_iter().zip(gif).enumerate() {
                let rows = &cells[at / dots * side..][..side];
                let states = rows.iter().flat_map(|row| &row[at % dots * side..][..side]);
                let live: Vec<_> = states.filter(|&&state| state > 0).collect();
                if live.is_empty() {
                    assert_eq!([png, gif], [colours[0]; 2]);
                    continue;
                }
                let strength =
                    0.4 + 0.6 * brightness(live.len() as f32 / (side * side) as f32, zoom);
                let wanted = [0, 1, 2].map(|channel| {
                    let value = |state: u8| f32::from(colours[usize::from(state)][channel]);
                    let mean = live.iter().map(|&&s| value(s)).sum::<f32>() / live.len() as f32;
                    (value(0) + (mean - value(0)) * strength).round() as u8
                });
                assert!(distance(png, wanted) <= 1, "{png:?} for {wanted:?} at zoom {zoom}");
                assert!(distance(gif, wanted) <= 45 && gif != colours[0], "{gif:?} for {wanted:?}");
            }
        }
    }
}

#[test]
fn a_lone_cell_keeps_its_hue_at_any_zoom() {
    let mut universe = Universe::parse("x = 0, y = 0, rule = /2/3\n$A!").unwrap();
    let crop = Rect::new(0, 1, 1u128 << 120, 1u128 << 120).unwrap();
    let png = bytes(Picture::new(PictureFormat::Png).crop(crop).size(1, 1), &mut universe);
    let mut pixel = [0; 3];
    png::Decoder::new(Cursor::new(png)).read_info().unwrap().next_frame(&mut pixel).unwrap();
    assert_eq!(pixel, [131, 29, 29]);
}

#[test]
fn svg_has_a_path_for_each_state() {
    let picture = Picture::new(PictureFormat::Svg).crop(Rect::new(0, 0, 4, 2).unwrap()).size(4, 2);
    let svg = String::from_utf8(bytes(picture, &mut painted(4, "2A2C$.A!"))).unwrap();
    let fill = |state| colour(state).map(|channel| format!("{channel:02x}")).concat();
    let path = |state, outline| {
        format!(r##"<path fill="#{}" transform="scale(1)" d="{outline}"/>"##, fill(state))
    };
    let paths: Vec<_> = svg.lines().filter(|line| line.starts_with("<path")).collect();
    assert_eq!(paths, [path(1, "M0 0h2v1h-2zM1 1h1v1h-1z"), path(3, "M2 0h2v1h-2z")]);
    assert!(svg.contains(&format!(r##"height="2" fill="#{}""##, fill(0))), "{svg}");
}

#[test]
fn plain_text_has_a_letter_for_each_state() {
    let text = Picture::new(PictureFormat::Text(Glyphs::Plain));
    let mut universe = painted(60, "$AB.X$pApXqAO!");
    assert_eq!(bytes(text.clone(), &mut universe), b"AB.X\nax+O\n");
    assert_eq!(bytes(text.clone().size(2, 1), &mut universe), b"**\n");
    assert_eq!(bytes(text, &mut painted(2, "obo!")), b"O.O\n");
}
