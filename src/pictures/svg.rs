//! SVG: paths with a rectangle for each run of one live state, and the axes as lines and text.

use super::bitmap::{MIN_GRID_PIXELS, write_png};
use super::colours::{Colours, ink};
use super::frame::{Frame, Source};
use super::marks::{Anchor, Mark};
use super::page::Page;
use super::palette::{self, DEAD, GRID, LIVE, OUTSIDE};
use crate::error::{Error, Result};
use crate::render::Tint;
use crate::tree::Rgb;
use base64::{prelude::BASE64_STANDARD, write::EncoderWriter};
use std::io::{self, Write};

/// Viewers are too slow with more live cells than this.
const MAX_CELLS: u32 = 1_000_000;

/// A path has at most this many runs, since libxml2 refuses an attribute of 10 MB.
const PATH_RUNS: usize = 100;

/// librsvg draws nothing with a longer side.
const MAX_SHOWN_SIDE: u32 = 32_767;

fn paint([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The runs of one state that are not yet written.
struct Path {
    start: String,
    outline: Vec<u8>,
    runs: usize,
}

impl Path {
    fn new(colour: Rgb, cell_pixels: u32) -> Self {
        let start =
            format!(r#"<path fill="{}" transform="scale({cell_pixels})" d=""#, paint(colour));
        Self { start, outline: Vec::new(), runs: 0 }
    }

    fn add(&mut self, out: &mut dyn Write, x: usize, y: u32, length: usize) -> io::Result<()> {
        if self.runs == PATH_RUNS {
            self.flush(out)?;
        }
        self.runs += 1;
        write!(self.outline, "M{x} {y}h{length}v1h-{length}z")
    }

    fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.start.as_bytes())?;
        out.write_all(&self.outline)?;
        self.outline.clear();
        self.runs = 0;
        writeln!(out, r#""/>"#)
    }
}

/// The colour of each state, and those of the grid and of the area beyond the edges.
fn colours(page: &Page, source: &Source) -> (Vec<Rgb>, [Rgb; 2]) {
    let plain = |number| palette::colour(number, page.theme);
    match Colours::of(source.universe.rule(), 0, page.theme) {
        Some(colours) => (colours.states.clone(), [colours.grid(), colours.outside()]),
        None => ([DEAD, LIVE].map(plain).into(), [GRID, OUTSIDE].map(plain)),
    }
}

pub fn write(out: &mut dyn Write, page: &Page, source: &mut Source) -> Result<()> {
    let Frame { size: (width, height), cut, zoom, .. } = page.frame;
    let is_small = zoom == 0 && source.universe.population() <= MAX_CELLS.into();
    if !page.margins.guides.any() {
        if !is_small {
            return Err(Error::limit(
                "SVG is for small patterns, with a pixel or more to a cell and at most a million live cells, unless it has axes or a scale bar",
            ));
        }
        start(out, cut, page.size())?;
        write_cells(out, page, source)?;
        return Ok(writeln!(out, "</svg>")?);
    }
    let [background, .., ink] = ink(colours(page, source).0[0]).map(paint);
    start(out, (0, 0), page.size())?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="{background}"/>"#)?;
    let (x, y) = (page.margins.left, page.margins.top);
    let place = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
    if is_small {
        writeln!(out, r#"<svg {place} viewBox="{} {} {width} {height}">"#, cut.0, cut.1)?;
        write_cells(out, page, source)?;
        writeln!(out, "</svg>")?;
    } else {
        write_image(out, &place, page, source)?;
    }
    writeln!(out, r#"<g fill="{ink}" font-family="DejaVu Sans, Verdana, sans-serif">"#)?;
    page.marks().iter().try_for_each(|mark| write_mark(out, mark))?;
    Ok(writeln!(out, "</g>\n</svg>")?)
}

fn start(
    out: &mut dyn Write,
    (left, top): (u32, u32),
    (width, height): (u32, u32),
) -> io::Result<()> {
    let shrink = width.max(height).div_ceil(MAX_SHOWN_SIDE);
    let (shown_width, shown_height) = (width.div_ceil(shrink), height.div_ceil(shrink));
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{shown_width}" height="{shown_height}" viewBox="{left} {top} {width} {height}" shape-rendering="crispEdges">"#
    )
}

/// A mark's text is numbers and our own words, so it needs no escapes.
fn write_mark(out: &mut dyn Write, mark: &Mark) -> io::Result<()> {
    match mark {
        Mark::Bar { x, y, width, height } => {
            writeln!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
        }
        Mark::Text { text, x, baseline, em, anchor } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            writeln!(
                out,
                r#"<text x="{x}" y="{baseline}" font-size="{em}" text-anchor="{anchor}">{text}</text>"#
            )
        }
    }
}

/// The cells as a PNG inside the SVG.
fn write_image(out: &mut dyn Write, place: &str, page: &Page, source: &mut Source) -> Result<()> {
    write!(
        out,
        r#"<image {place} image-rendering="optimizeSpeed" style="image-rendering:pixelated" xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="data:image/png;base64,"#
    )?;
    let mut encoded = EncoderWriter::new(out, &BASE64_STANDARD);
    write_png(&mut encoded, &Page::bare(page.frame.clone(), page.theme), source)?;
    Ok(writeln!(encoded.finish()?, r#""/>"#)?)
}

fn write_cells(out: &mut dyn Write, page: &Page, source: &mut Source) -> Result<()> {
    let frame = &page.frame;
    let Frame { size: (width, height), cut: (left, top), dot_pixels: cell, .. } = *frame;
    let (states, [grid, outside]) = colours(page, source);
    let [dead, grid, outside] = [states[0], grid, outside].map(paint);
    let (columns, rows) = frame.inside();
    let board = format!(
        r#"x="{}" y="{}" width="{}" height="{}""#,
        columns.start * cell,
        rows.start * cell,
        columns.len() as u32 * cell,
        rows.len() as u32 * cell
    );
    writeln!(
        out,
        r#"<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{outside}"/>
<rect {board} fill="{dead}"/>"#
    )?;
    let mut paths: Vec<_> = states[1..].iter().map(|&colour| Path::new(colour, cell)).collect();
    frame.each_row(source, |y, shares, tints| {
        let state =
            |x: usize| tints.get(x).map_or(u8::from(shares[x] > 0.0), |tint: &Tint| tint.state);
        let mut x = 0;
        for run in (0..shares.len()).map(state).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            if let Some(live) = run[0].checked_sub(1) {
                paths[usize::from(live)].add(out, x, y, run.len())?;
            }
            x += run.len();
        }
        Ok(())
    })?;
    // Even an empty picture has its first path.
    for (_, path) in paths.iter_mut().enumerate().filter(|(at, path)| *at == 0 || path.runs > 0) {
        path.flush(out)?;
    }
    if cell >= MIN_GRID_PIXELS {
        let last = cell - 1;
        writeln!(
            out,
            r#"<pattern id="grid" width="{cell}" height="{cell}" patternUnits="userSpaceOnUse"><path fill="{grid}" d="M{last} 0h1V{cell}H0v-1H{last}z"/></pattern>
<rect {board} fill="url(#grid)"/>"#
        )?;
    }
    Ok(())
}
