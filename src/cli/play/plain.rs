//! Frames one below the other, for a pipe or a file.

use super::Play;
use crate::cli::args::parse_dimensions;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::render::frame::{Frame, Subject, scale_text, zoom_to_fit};
use crate::cli::render::text::{self, Glyphs};
use crate::cli::stop;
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
        let bounds = universe.bounding_box().or_else(|| view.clone());
        let subject = Subject::choose(args.crop.crop.as_ref(), &universe, bounds);
        let size = glyphs.dots_in(args.size.unwrap_or(text::default_size(subject.has_edges)));
        // The view only grows, so that motion shows, until that would cost detail.
        let grown = view.filter(|_| !args.follow).map(|view| view.union(&subject.cells));
        let cells = grown
            .filter(|grown| zoom_to_fit(grown, size) == zoom_to_fit(&subject.cells, size))
            .unwrap_or(subject.cells);
        let frame = Frame::tight(&cells, size);
        writeln!(
            out,
            "generation {}  population {}  corner {},{}  scale {}",
            universe.generation(),
            universe.population(),
            cells.min_x(),
            cells.min_y(),
            scale_text(frame.zoom)
        )?;
        glyphs.write(&mut out, &frame, &mut universe)?;
        out.flush()?;
        view = Some(cells);
    }
    Ok(Status::Done)
}
