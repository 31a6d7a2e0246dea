//! The rasteriser against the cells, and `farlife render` pixel by pixel.
#![cfg(feature = "cli")]

#[path = "library/viewer.rs"]
mod viewer;

use assert_cmd::cargo::cargo_bin_cmd;
use farlife::{BigInt, ErrorKind, Rect, Rule, Universe};
use proptest::prelude::*;
use serde_json::Value;
use std::process::Output;
use viewer::{Colour, gif_frames, png_rows};

const DEAD: Colour = [13, 17, 28];
const GRID: Colour = [29, 35, 51];
const OUTSIDE: Colour = [40, 44, 56];
const LIVE: Colour = [255, 236, 179];

#[derive(Debug, PartialEq)]
struct Picture(Vec<Vec<Colour>>);

impl Picture {
    fn size(&self) -> (usize, usize) {
        (self.0[0].len(), self.0.len())
    }

    fn count(&self, colour: Colour) -> usize {
        self.0.iter().flatten().filter(|&&pixel| pixel == colour).count()
    }
}

fn render(args: &str, input: &str) -> Output {
    cargo_bin_cmd!("farlife")
        .arg("render")
        .args(args.split(' '))
        .write_stdin(input)
        .output()
        .unwrap()
}

fn drawn(args: &str, input: &str) -> Vec<u8> {
    let output = render(args, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn text(args: &str) -> String {
    String::from_utf8(drawn(args, "")).unwrap()
}

fn png(args: &str, input: &str) -> Picture {
    Picture(png_rows(&drawn(&format!("{args} --format png -o -"), input)))
}

fn gif(args: &str) -> Vec<Picture> {
    let bytes = drawn(&format!("{args} --format gif -o -"), "");
    gif_frames(&bytes).into_iter().map(Picture).collect()
}

proptest! {
    #[test]
    fn each_dot_is_the_share_of_its_cells(
        cells in prop::collection::hash_set((-70i64..70, -70i64..70), 0..300),
        spread in prop::sample::select(vec![1i64, 1 << 40]),
        (left, top, width, height) in (-40i64..5, -40i64..5, 1i64..60, 1i64..60),
        zoom in 0u32..11,
    ) {
        let zoom = zoom + spread.ilog2();
        let cells: Vec<_> = cells.iter().map(|(x, y)| (x * spread, y * spread)).collect();
        let mut expected = vec![0.0; (width * height) as usize];
        for (x, y) in &cells {
            let (column, row) = ((x >> zoom) - left, ((y - 1) >> zoom) + 1 - top);
            if (0..width).contains(&column) && (0..height).contains(&row) {
                expected[(row * width + column) as usize] += 0.25f32.powi(zoom as i32);
            }
        }
        let mut universe = Universe::from_cells(Rule::default(), cells).unwrap();
        let dots = Rect::new(left, top, width, height).unwrap();
        prop_assert_eq!(universe.draw(&dots, zoom).unwrap(), expected);
    }
}

#[test]
fn cells_far_apart_are_drawn_at_every_zoom() {
    let far = BigInt::from(1) << 3000u32;
    let mut universe = Universe::new(Rule::default());
    let places = [-&far, BigInt::from(1 << 30), far];
    places.iter().for_each(|at| universe.set(at.clone(), at.clone(), true).unwrap());
    for (at, zoom) in places.iter().flat_map(|at| [0, 3, 20].map(|zoom| (at, zoom))) {
        let dot = Rect::new(at.clone(), at.clone(), 1, 1).unwrap().to_dots(zoom);
        let around = Rect::new(dot.min_x() - 1, dot.min_y() - 1, 3, 3).unwrap();
        let shares = universe.draw(&around, zoom).unwrap();
        assert!((0..9).all(|dot| (shares[dot] > 0.0) == (dot == 4)), "{shares:?}");
    }
    let all = universe.bounding_box().unwrap().to_dots(4096);
    assert!(
        universe
            .draw(&all, 4096)
            .unwrap()
            .iter()
            .map(|&share| share > 0.0)
            .eq([true, false, false, true])
    );
    assert_eq!(universe.draw(&all, 4097).unwrap_err().kind(), ErrorKind::Limit);
    let too_many = Rect::new(0, 0, 16_001, 16_000).unwrap();
    assert_eq!(universe.draw(&too_many, 0).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn densities_stay_right_across_collections() {
    let (mut tight, mut roomy) =
        (Universe::builtin("acorn").unwrap(), Universe::builtin("acorn").unwrap());
    tight.set_engine(farlife::Engine::Hashlife);
    tight.set_memory_limit(1 << 20);
    let dots = Rect::new(-8, -8, 16, 16).unwrap();
    for _ in 0..100 {
        tight.advance(37).unwrap();
        roomy.advance(37).unwrap();
        assert_eq!(tight.draw(&dots, 6).unwrap(), roomy.draw(&dots, 6).unwrap());
    }
    assert!(tight.statistics().collections > 0);
}

#[test]
fn zoomed_in_cells_are_squares_on_a_grid() {
    let picture = png("glider --crop 0,0,3,3 --size 36x30", "");
    assert_eq!(picture.size(), (36, 30));
    for (x, y) in (0..36usize).flat_map(|x| (0..30).map(move |y| (x, y))) {
        let expected = match x.checked_sub(3).filter(|&x| x < 30) {
            None => OUTSIDE,
            Some(x) if x % 10 == 9 || y % 10 == 9 => GRID,
            Some(x) if [b".O.", b"..O", b"OOO"][y / 10][x / 10] == b'O' => LIVE,
            Some(_) => DEAD,
        };
        assert_eq!(picture.0[y][x], expected, "at {x}, {y}");
    }
}

#[test]
fn the_whole_pattern_fits_any_size() {
    assert_eq!(png("glider -g 1e30", "").count(LIVE), 5 * 23 * 23);
    assert_eq!(png("glider --size 3x3", "").count(LIVE), 5);
    assert_eq!(png("gosper-gun -g 3000 --size 1000x777", "").count(LIVE), 536);
    assert_eq!(png("gosper-gun -g 1e100 --size 1x1", "").size(), (1, 1));
}

#[test]
fn zoomed_out_denser_is_brighter_and_a_glider_stays() {
    let picture = png("- --crop 0,1,12,4 --size 3x1", "x = 9, y = 5\n$4o4bo$4o$4o$4o!");
    let [full, empty, sparse] = picture.0[0][..] else { panic!("{picture:?}") };
    let light = |colour: Colour| colour.map(u32::from).iter().sum::<u32>();
    assert_eq!(empty, DEAD);
    assert!(light(full) > light(sparse) && light(sparse) > light(DEAD) + 200);

    let lone = png("glider -g 400 --crop -2^999,-2^999+1,2^1000,2^1000 --size 64", "");
    assert_eq!(lone.count(DEAD), 64 * 64 - 1);
    assert!(light(lone.0[32][32]) > light(DEAD) + 200);
}

#[test]
fn an_empty_pattern_gives_an_empty_picture() {
    let picture = png("diehard -g 130 --size 40x20", "");
    assert_eq!(picture.count(DEAD) + picture.count(GRID), 40 * 20);
    assert_eq!(text("diehard -g 130"), ".\n");
    assert!(text("diehard -g 130 --format svg").contains(r#"d=""/>"#));
    assert!(
        gif("diehard -g 130 --frames 2 --follow").iter().map(|frame| frame.count(LIVE)).eq([0, 0])
    );
}

#[test]
fn a_gif_keeps_one_frame_of_reference() {
    let frames = gif("glider --frames 3 --step 4");
    assert_eq!(frames.len(), 3);
    for (number, frame) in frames.iter().enumerate() {
        assert_eq!(frame.count(LIVE), 5 * 15 * 15);
        assert_eq!(frame.0[(2 + number) * 16][(3 + number) * 16], LIVE);
    }
    let gun = gif("gosper-gun -g 120 --crop -2,-2,50,32 --frames 31 --size 100x64");
    assert!(gun[0] == gun[30] && gun[0] != gun[15]);
}

#[test]
fn a_gif_follows_a_ship() {
    for args in ["glider --step 4e20", "lwss --step 4", "lwss --step 400 --crop -2,-2,9,9"] {
        let frames = gif(&format!("{args} --frames 3 --follow"));
        assert!(frames[0].count(LIVE) >= 5 * 15 * 15, "{args}");
        assert!(frames[0] == frames[1] && frames[0] == frames[2], "{args}");
    }
}

#[test]
fn text_and_svg_hold_the_cells() {
    assert_eq!(text("glider"), ".O.\n..O\nOOO\n");
    assert_eq!(text("glider --cells blocks"), " ▀▄\n▀▀▀\n");
    assert_eq!(text("glider --cells braille"), "⠬⠆\n");
    assert!(text("glider --format svg").contains(r#"d="M3 2h1v1h-1zM4 3h1v1h-1zM2 4h3v1h-3z""#));
    let report: Value = serde_json::from_str(&text("glider --json")).unwrap();
    assert_eq!(report["text"], ".O.\n..O\nOOO\n");
}

#[test]
fn a_figure_is_light_and_reports_where_its_axes_count_from() {
    let plain = png("glider --theme light", "");
    assert_eq!((plain.size(), plain.0[0][0]), ((168, 168), [255; 3]));
    let output = render("glider -g 4e30 --axes --scale-bar --format svg -o - --json", "");
    let svg = String::from_utf8(output.stdout).unwrap();
    assert!(svg.contains(">x − 10³⁰<") && svg.contains(">2 cells<"), "{svg}");
    let report: Value = serde_json::from_slice(&output.stderr).unwrap();
    assert_eq!(report["origin"]["y"], 10u128.pow(30).to_string());
}

#[test]
fn a_large_svg_stays_within_what_its_readers_take() {
    // libxml2 refuses an attribute of 10 MB, and librsvg a side of more than 32,767 pixels.
    let dots = format!("x = 2000, y = 900\n{}!", ("ob".repeat(1000) + "$\n").repeat(900));
    let svg = String::from_utf8(drawn("- --format svg --size 2000x900", &dots)).unwrap();
    assert!(svg.len() > 10_000_000 && svg.split('"').all(|value| value.len() < 100_000));
    assert_eq!(svg.matches("h1v1h-1z").count(), 900_000);
    let wide = text("glider --format svg --size 60000x100");
    assert!(wide.contains(r#"width="30000" height="50" viewBox"#), "{wide}");
}

#[test]
fn a_file_is_written_only_when_the_picture_is_complete() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let run = |args: &[&str]| {
        let output = cargo_bin_cmd!("farlife")
            .args(["render", "--json", "-o"])
            .arg(&path)
            .args(args)
            .output()
            .unwrap();
        (output.status.code(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let (status, report) = run(&["acorn", "--rule", "B2/S", "-g", "1e9", "--timeout", "50ms"]);
    assert_eq!((status, &report["complete"]), (Some(3), &false.into()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    let (status, report) = run(&["glider"]);
    assert_eq!(
        (status, &report["width"], &report["population"]),
        (Some(0), &168.into(), &"5".into())
    );
    assert!(std::fs::read(&path).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_requests_name_their_cause() {
    for (args, cause) in [
        ("glider --format png --size 16001x16000", "256 megapixels"),
        ("glider --format gif --size 70000x10", "65,535"),
        ("glider --format gif --size 9000 --memory 16M", "--memory"),
        ("glider --format png --frames 3", "GIF"),
        ("glider --format gif --step 0", "at least 1"),
        ("gosper-gun -g 1e6 --format svg", "small patterns"),
        ("glider --axes", "add -o FILE.png"),
        ("glider --format png --theme sepia", "dark, light"),
        ("glider --format png --axes --size 64", "with axes is at least"),
        ("glider -o glider.jpg", ".png"),
        ("glider -o no/such/folder.png", "cannot write"),
    ] {
        let output = render(args, "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{args}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{args}");
    }
}
