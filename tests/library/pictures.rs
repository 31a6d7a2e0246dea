use crate::viewer::gif_frames;
use farlife::pictures::{Glyphs, Picture, PictureFormat};
use farlife::{ErrorKind, Rect, Rule, Universe};
use std::io;

const TEXT: PictureFormat = PictureFormat::Text(Glyphs::Plain);

#[test]
fn a_crop_hides_cells_that_share_a_dot_with_it_and_the_universe_keeps_them() {
    let mut universe = Universe::from_cells(Rule::default(), [(0, 1), (7, 1)]).unwrap();
    let (before, mut text) = (universe.digest(), Vec::new());
    let picture = Picture::new(TEXT).crop(Rect::new(1, 1, 7, 1).unwrap()).size(2, 1);
    let drawing = picture.write(&mut universe, &mut text).unwrap();
    assert_eq!((&text[..], drawing.zoom, universe.digest()), (&b".O\n"[..], 2, before));
}

#[test]
fn an_animation_that_follows_a_ship_over_whole_periods_has_equal_frames() {
    let (mut glider, mut bytes) = (Universe::builtin("glider").unwrap(), Vec::new());
    let crop = Rect::new(-1, -1, 5, 5).unwrap();
    let picture = Picture::new(PictureFormat::Gif).crop(crop.clone()).frames(3).step(8u8);
    let drawing = picture.follow(true).write(&mut glider, &mut bytes).unwrap();
    assert_eq!((glider.generation(), drawing.crop), (&16u8.into(), Some(crop.translated(4, 4))));
    let frames = gif_frames(&bytes);
    assert!(frames.len() == 3 && frames.iter().all(|frame| *frame == frames[0]));
    assert!(frames[0].iter().any(|row| *row != frames[0][0]));
}

#[test]
fn the_callers_error_stops_any_picture() {
    for format in [PictureFormat::Png, PictureFormat::Svg, PictureFormat::Gif, TEXT] {
        let mut glider = Universe::builtin("glider").unwrap();
        let stop = |_: &mut Universe, _| Err(io::Error::other("enough").into());
        let error = Picture::new(format).write_with(&mut glider, io::sink(), stop).unwrap_err();
        assert_eq!(error.to_string(), "enough");
    }
}

#[test]
fn a_refusal_comes_before_any_byte_and_names_no_flag() {
    let mut gun = Universe::builtin("gosper-gun").unwrap();
    gun.advance(100_000).unwrap();
    let gif = Picture::new(PictureFormat::Gif);
    for (picture, kind) in [
        (Picture::new(PictureFormat::Png).size(16_001, 16_000), ErrorKind::Limit),
        (Picture::new(PictureFormat::Svg), ErrorKind::Limit),
        (Picture::new(TEXT).size(0, 9), ErrorKind::Invalid),
        (gif.clone().size(70_000, 1), ErrorKind::Limit),
        (gif.clone().frames(0), ErrorKind::Invalid),
        (gif.frames(u32::MAX), ErrorKind::Limit),
    ] {
        let mut bytes = Vec::new();
        let error = picture.write(&mut gun, &mut bytes).unwrap_err();
        assert_eq!((error.kind(), bytes.len()), (kind, 0), "{error}");
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn a_picture_shares_the_memory_limit_with_what_the_caller_reserves() {
    let mut glider = Universe::builtin("glider").unwrap();
    glider.set_memory_limit(8 << 20);
    let picture = Picture::new(PictureFormat::Gif).size(1500, 1500);
    let reserved = glider.reserve_memory(4 << 20).unwrap();
    assert_eq!(picture.check(&glider).unwrap_err().kind(), ErrorKind::Memory);
    drop(reserved);
    picture.check(&glider).unwrap();
}
