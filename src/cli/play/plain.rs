//! Frames one below the other, for a pipe or a file.

use super::Play;
use crate::cli::args::parse_dimensions;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::{numbers, stop};
use farlife::pictures::{Glyphs, Picture, PictureFormat, small_board};
use farlife::{BigUint, Control, Rect, Universe};
use std::io::{self, BufWriter, Write};

const MAX_SIDE: u32 = 16_000;

pub fn parse_size(text: &str) -> Result<(u32, u32), String> {
    Some(parse_dimensions(text)?)
        .filter(|&(columns, rows)| columns.max(rows) <= MAX_SIDE)
        .ok_or_else(|| format!("a frame is at most {MAX_SIDE} characters a side"))
}

pub fn print(args: &Play, mut universe: Universe, start: BigUint) -> Outcome {
    let glyphs = args.cells.unwrap_or(Glyphs::Plain);
    let edges = args.crop.crop.clone().or_else(|| small_board(universe.rule()));
    let mut picture = Picture::new(PictureFormat::Text(glyphs));
    if let Some(edges) = &edges {
        picture = picture.crop(edges.clone());
    }
    let (columns, rows) = args.size.unwrap_or_else(|| picture.max_size(&universe));
    let (picture, size) = (picture.size(columns, rows), glyphs.dots_in((columns, rows)));
    let origin = Rect::new(0, 0, 1, 1).expect("it has an area");
    let mut out = BufWriter::new(io::stdout().lock());
    let mut view: Option<Rect> = None;
    let mut control = Control::new().cancelled_by(&stop::CANCEL);
    universe.advance_with(start - universe.generation(), &mut control).map_err(Failure::stop)?;
    for number in 0..args.frames.map_or(u64::MAX, u64::from) {
        if number > 0 {
            std::thread::sleep(args.delay);
            universe.advance_with(args.step.clone(), &mut control).map_err(Failure::stop)?;
            writeln!(out)?;
        }
        let subject = edges.clone().or_else(|| universe.bounding_box()).or_else(|| view.clone());
        let subject = subject.unwrap_or_else(|| origin.clone());
        let zoom = subject.zoom_to_fit(size);
        // The view only grows, so that motion shows, until that would cost detail.
        let grown = view.filter(|_| !args.follow).map(|view| view.union(&subject));
        let cells = grown.filter(|grown| grown.zoom_to_fit(size) == zoom).unwrap_or(subject);
        writeln!(
            out,
            "generation {}  population {}  corner {},{}  scale {}",
            universe.generation(),
            universe.population(),
            cells.min_x(),
            cells.min_y(),
            numbers::scale(zoom)
        )?;
        picture
            .clone()
            .crop(cells.clone())
            .write(&mut universe, &mut out)
            .map_err(Failure::stop)?;
        out.flush()?;
        view = Some(cells);
    }
    Ok(Status::Done)
}
