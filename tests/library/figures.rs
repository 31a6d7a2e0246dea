//! The light theme, axes, the scale bar, and GIFs that hold only what changed.

use crate::viewer::{Colour, gif_frames, png_rows};
use base64::prelude::{BASE64_STANDARD, Engine};
use farlife::pictures::PictureFormat::{Gif, Png, Svg};
use farlife::pictures::{Drawing, Picture, PictureFormat, Theme};
use farlife::{BigInt, ErrorKind, Rect, Rule, Universe, parse_signed};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::collections::BTreeSet;

const WHITE: Colour = [255; 3];

fn draw(picture: &Picture, universe: &Universe) -> (Vec<u8>, Drawing) {
    let mut bytes = Vec::new();
    let drawing = picture.write(&mut universe.clone(), &mut bytes).unwrap();
    (bytes, drawing)
}

fn figure(format: PictureFormat) -> Picture {
    Picture::new(format).theme(Theme::Light).axes(true).scale_bar(true)
}

fn empty(rule: &str) -> Universe {
    Universe::parse(&format!("x = 0, y = 0, rule = {rule}\n!")).unwrap()
}

/// The contrast with white, as the Web Content Accessibility Guidelines define it.
fn contrast(colour: Colour) -> f64 {
    let [red, green, blue] = colour.map(|value| match f64::from(value) / 255.0 {
        dim @ ..0.04045 => dim / 12.92,
        bright => ((bright + 0.055) / 1.055).powf(2.4),
    });
    1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)
}

fn number(element: &str, name: &str) -> usize {
    let rest = element.split_once(&format!(" {name}=\"")).unwrap().1;
    rest.split('"').next().unwrap().parse().unwrap()
}

fn content(element: &str) -> &str {
    element.split(['>', '<']).nth(2).unwrap()
}

/// Reads `500`, `−3`, `10⁹` or `2.5×10⁹⁹`.
fn value(text: &str) -> BigInt {
    let raised = |letter| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == letter);
    let exponent: String = text.chars().filter_map(raised).map(|digit| digit.to_string()).collect();
    let rest = text.replace(|letter| raised(letter).is_some(), "").replace('−', "-");
    match rest.strip_suffix("×10") {
        _ if exponent.is_empty() => parse_signed(&rest),
        Some(mantissa) => parse_signed(&format!("{mantissa}e{exponent}")),
        None => parse_signed(&format!("1e{exponent}")),
    }
    .unwrap()
}

/// An axis as a reader of the SVG takes it.
struct Axis {
    title: String,
    /// The pixel and the label of each tick.
    ticks: Vec<(usize, BigInt)>,
}

impl Axis {
    /// Both, from a picture whose lines are a pixel thick.
    fn read(svg: &str) -> [Self; 2] {
        let marks = svg.split_once("<g ").unwrap().1;
        let starting = |start| marks.lines().filter(move |line| line.starts_with(start));
        let mut ticks = starting("<rect").skip(4);
        let texts: Vec<_> = starting("<text").filter(|text| !text.contains("cell")).collect();
        [(0, "x", "middle"), (1, "y", "end")].map(|(at, name, anchor)| {
            let labels = texts[2..].iter().filter(|text| text.contains(anchor));
            let tick = |label: &&str| (number(ticks.next().unwrap(), name), value(content(label)));
            Self { title: content(texts[at]).into(), ticks: labels.map(tick).collect() }
        })
    }

    /// The coordinate at `label`. The title must agree with `origin`.
    fn coordinate(&self, label: &BigInt, origin: &BigInt) -> BigInt {
        let title = self.title.split(',').next().unwrap().replace(['(', ')'], "");
        let (distance, unit) = title.split_once(" / ").unwrap_or((&title, "1"));
        match distance.split(' ').collect::<Vec<_>>()[..] {
            [_] => assert_eq!(*origin, BigInt::ZERO),
            [_, "−", "x₀" | "y₀"] => {
                let near = value(self.title.split_once("≈ ").unwrap().1);
                assert!(((near - origin) * 200u8).magnitude() <= origin.magnitude());
            }
            [_, "−", stated] => assert_eq!(*origin, value(stated)),
            [_, "+", stated] => assert_eq!(*origin, -value(stated)),
            _ => panic!("{title}"),
        }
        origin + label * value(unit)
    }
}

#[test]
fn a_cell_lies_where_the_axes_say_and_the_bar_has_its_length() {
    let mut random = SplitMix64::seed_from_u64(17);
    let places = ["0", "-40", "999990", "-2^40", "1e100", "-2.5e99", "3^200", "-1e999"];
    let sides = ["1", "7", "60", "900", "2^20", "1e12", "3^190", "1e300"];
    let mut found = 0;
    for _ in 0..150 {
        let mut below = |limit: usize| random.next_u64() as usize % limit;
        let [x, y] = [0; 2].map(|_| parse_signed(places[below(places.len())]).unwrap());
        let side = parse_signed(sides[below(sides.len())]).unwrap();
        let crop =
            Rect::new(x, y, &side * (1 + below(2)), side / [1, 2, 900][below(3)] + 1).unwrap();
        let size = (200 + below(200) as u32, 120 + below(200) as u32);
        let picture = |format| figure(format).crop(crop.clone()).size(size.0, size.1);
        let mut universe = Universe::new(Rule::default());
        let (svg, drawing) = draw(&picture(Svg), &universe);
        let (svg, origin) = (String::from_utf8(svg).unwrap(), drawing.origin.unwrap());
        assert_eq!(drawing.size, size);

        let [.., bar, words, _, _] = svg.lines().collect::<Vec<_>>()[..] else { panic!("{svg}") };
        let cells = value(content(words).split(' ').next().unwrap());
        let least = (cells * drawing.dot_pixels) >> drawing.zoom;
        assert!((0..=1).contains(&i32::try_from(number(bar, "width") - least).unwrap()), "{svg}");

        let [across, down] = Axis::read(&svg);
        let (column, x) = &across.ticks[below(across.ticks.len())];
        let (row, y) = &down.ticks[below(down.ticks.len())];
        let (x, y) = (across.coordinate(x, &origin.0), down.coordinate(y, &origin.1));
        // Zoomed out, a dot on the edge reaches beyond the crop.
        let is_in_crop = crop.union(&Rect::new(x.clone(), y.clone(), 1, 1).unwrap()) == crop;
        universe.set(x, y, true).unwrap();
        let pixels = png_rows(&draw(&picture(Png), &universe).0);
        assert_eq!(contrast(pixels[*row][*column]) > 3.0, is_in_crop, "{svg}");
        found += usize::from(is_in_crop);
        for bar in svg.split_once("<g ").unwrap().1.lines().filter(|line| line.starts_with("<rect"))
        {
            assert!(contrast(pixels[number(bar, "y")][number(bar, "x")]) > 10.0, "{bar}");
        }
    }
    assert!(found > 100, "{found}");
}

#[test]
fn far_axes_count_from_a_round_number() {
    let mut glider = Universe::builtin("glider").unwrap();
    glider.advance(parse_signed("1e100").unwrap().magnitude().clone()).unwrap();
    let [across, down] = Axis::read(&String::from_utf8(draw(&figure(Svg), &glider).0).unwrap());
    assert_eq!([across.title, down.title], ["x − 2.5×10⁹⁹", "y − 2.5×10⁹⁹"]);
    assert!(across.ticks.iter().map(|(_, label)| label.to_string()).eq(["-2", "0", "2", "4"]));
}

#[test]
fn every_size_has_its_guides_or_is_refused() {
    let pulsar = Universe::builtin("pulsar").unwrap();
    let sides = [1, 50, 51, 72, 96, 114, 140, 170, 190, 700];
    for (axes, scale_bar) in [(true, false), (false, true), (true, true)] {
        for (width, height) in
            sides.into_iter().flat_map(|width| sides.map(|height| (width, height)))
        {
            let picture = Picture::new(Svg).axes(axes).scale_bar(scale_bar).size(width, height);
            match picture.check(&pulsar) {
                Ok(()) => assert_eq!(draw(&picture, &pulsar).1.size, (width, height)),
                Err(error) => {
                    assert!(error.kind() == ErrorKind::Invalid && width.min(height) < 190)
                }
            }
        }
    }
}

#[test]
fn a_zoomed_out_svg_holds_the_pixels_of_the_png() {
    let mut gun = Universe::builtin("gosper-gun").unwrap();
    gun.advance(1_000_000u32).unwrap();
    let [svg, png] = [Svg, Png].map(|format| draw(&figure(format).size(300, 300), &gun).0);
    let (svg, whole) = (String::from_utf8(svg).unwrap(), png_rows(&png));
    let image = svg.lines().find(|line| line.starts_with("<image")).unwrap();
    let encoded = image.split_once("base64,").unwrap().1.strip_suffix("\"/>").unwrap();
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| number(image, name));
    let cells: Vec<_> = whole[y..y + height].iter().map(|row| &row[x..x + width]).collect();
    assert!(png_rows(&BASE64_STANDARD.decode(encoded).unwrap()) == cells);
}

#[test]
fn on_white_every_state_shows_and_differs_from_the_others() {
    for rule in ["B3/S23", "WireWorld", "JvN29", "/2/3", "345/2/48", "B3/S23History", "B3/S23Super"]
    {
        let mut universe = Universe::new(rule.parse().unwrap());
        let states = universe.rule().states();
        (1..states).for_each(|state| universe.set_state(state * 64, 1, state as u8).unwrap());
        let crop = Rect::new(0, 1, states * 64, 1).unwrap();
        // A cell is a pixel, and then all alone in a dot of 64 × 64.
        for (stride, least) in [(64, 2.3), (1, 1.6)] {
            let picture = |format| {
                let picture = Picture::new(format).theme(Theme::Light).frames(1);
                picture.crop(crop.clone()).size((states * stride) as u32, 1)
            };
            let png = png_rows(&draw(&picture(Png), &universe).0).remove(0);
            let gif = gif_frames(&draw(&picture(Gif), &universe).0).remove(0).remove(0);
            for row in [png, gif] {
                let live: Vec<_> = row.iter().step_by(stride).skip(1).copied().collect();
                assert_eq!(row[0], WHITE, "{rule}");
                assert!(live.iter().all(|&colour| contrast(colour) > least), "{rule}: {live:?}");
                assert!(stride == 1 || BTreeSet::from_iter(live).len() == states - 1, "{rule}");
            }
        }
    }
}

#[test]
fn on_white_denser_is_darker() {
    let cells = (0..8).flat_map(|dot| (0..1 << dot).map(move |n| (16 * dot + n % 16, 1 + n / 16)));
    let universe = Universe::from_cells(Rule::default(), cells).unwrap();
    let picture = Picture::new(Png).theme(Theme::Light).size(8, 1);
    let contrasts: Vec<_> =
        png_rows(&draw(&picture, &universe).0).remove(0).into_iter().map(contrast).collect();
    assert!(contrasts[0] > 3.0 && contrasts.is_sorted_by(|a, b| a < b), "{contrasts:?}");
}

#[test]
fn the_frames_of_a_gif_add_up_to_whole_pictures() {
    let mut random = SplitMix64::seed_from_u64(3);
    // Under the last rule every colour changes in every frame, so none is left to mean "as before".
    let mut patterns = ["B3/S23", "/2/3", "WireWorld", "/2/256"].map(empty).to_vec();
    for universe in &mut patterns {
        for (x, y) in (0..48).flat_map(|x| (0..48).map(move |y| (x, y))) {
            let state = random.next_u64() % universe.rule().states() as u64;
            universe.set_state(x, y, state as u8).unwrap();
        }
    }
    patterns.extend(["block", "glider", "gosper-gun"].map(|name| Universe::builtin(name).unwrap()));
    for universe in patterns {
        for (side, has_guides) in [(16, false), (56, false), (280, false), (240, true)] {
            let picture = |format| {
                let picture = if has_guides { figure(format) } else { Picture::new(format) };
                picture.crop(Rect::new(-3, -3, 56, 56).unwrap()).size(side, side)
            };
            let frames = gif_frames(&draw(&picture(Gif).frames(4), &universe).0);
            assert_eq!(frames.len(), 4);
            let mut universe = universe.clone();
            for frame in frames {
                let (bytes, drawing) = draw(&picture(Gif).frames(1), &universe);
                // Mixtures that are nearly alike share the colour of the first that a GIF meets.
                let slack = if drawing.zoom > 0 && universe.rule().states() > 2 { 51 } else { 0 };
                let [shown, whole] = [&frame, &gif_frames(&bytes)[0]].map(|rows| rows.concat());
                let mut channels = shown.as_flattened().iter().zip(whole.as_flattened());
                assert!(channels.all(|(a, b)| a.abs_diff(*b) <= slack), "{}", universe.rule());
                // Zoomed out, a PNG has more colours for mixtures than a GIF.
                assert!(drawing.zoom > 0 || frame == png_rows(&draw(&picture(Png), &universe).0));
                universe.advance(1).unwrap();
            }
        }
    }
}

#[test]
fn a_frame_stores_only_the_pixels_that_changed() {
    // A block, and two blinkers with another block between them.
    let universe = Universe::parse("x = 0, y = 0\n2o$2o4$3o18b2o18b3o$21b2o!").unwrap();
    let later_frame = |step: u8| {
        let picture = Picture::new(Gif).crop(Rect::new(0, 0, 50, 10).unwrap()).size(500, 100);
        let bytes = draw(&picture.frames(2).step(step), &universe).0;
        gif::Decoder::new(&bytes[..]).unwrap().into_iter().nth(1).unwrap().unwrap()
    };
    let frame = later_frame(1);
    assert_eq!((frame.left, frame.top, frame.width, frame.height), (0, 40, 439, 29));
    let opaque = frame.buffer.iter().filter(|&&number| Some(number) != frame.transparent);
    assert_eq!(opaque.count(), 8 * 9 * 9);
    let frame = later_frame(2);
    assert_eq!((frame.width, frame.height, frame.delay), (1, 1, 10));
}

#[test]
fn axes_move_with_a_view_that_follows() {
    let glider = Universe::builtin("glider").unwrap();
    let (bytes, drawing) =
        draw(&figure(Gif).frames(3).step(4 * 10u128.pow(20)).follow(true), &glider);
    let far = parse_signed("2e20").unwrap();
    assert_eq!(drawing.origin, Some((far.clone(), far)));
    let frames = gif_frames(&bytes);
    let middle = |frame: usize| &frames[frame][frames[0].len() * 2 / 5];
    assert!(frames[1] != frames[2] && middle(1) == middle(2));
}
