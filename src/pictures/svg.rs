//! SVG: paths with a rectangle for each run of live cells.

use super::bitmap::MIN_GRID_PIXELS;
use super::frame::{Frame, Source};
use super::palette::{self, DEAD, GRID, LIVE, OUTSIDE};
use crate::error::{Error, Result};
use std::io::Write;

/// Viewers are too slow with more live cells than this.
const MAX_CELLS: u32 = 1_000_000;

/// A path has at most this many runs, since libxml2 refuses an attribute of 10 MB.
const PATH_RUNS: usize = 100;

/// librsvg draws nothing with a longer side.
const MAX_SHOWN_SIDE: u32 = 32_767;

fn paint(number: u8) -> String {
    let [red, green, blue] = palette::colour(number);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub fn write(out: &mut dyn Write, frame: &Frame, source: &mut Source) -> Result<()> {
    if frame.zoom > 0 || source.universe.population() > MAX_CELLS.into() {
        return Err(Error::limit(
            "SVG is for small patterns, with a pixel or more to a cell and at most a million live cells",
        ));
    }
    let Frame { size: (width, height), cut: (left, top), dot_pixels: cell, .. } = *frame;
    let [dead, grid, live, outside] = [DEAD, GRID, LIVE, OUTSIDE].map(paint);
    let (columns, rows) = frame.inside();
    let board = format!(
        r#"x="{}" y="{}" width="{}" height="{}""#,
        columns.start * cell,
        rows.start * cell,
        columns.len() as u32 * cell,
        rows.len() as u32 * cell
    );
    let shrink = width.max(height).div_ceil(MAX_SHOWN_SIDE);
    let (shown_width, shown_height) = (width.div_ceil(shrink), height.div_ceil(shrink));
    let path = format!(r#"<path fill="{live}" transform="scale({cell})" d=""#);
    write!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{shown_width}" height="{shown_height}" viewBox="{left} {top} {width} {height}" shape-rendering="crispEdges">
<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{outside}"/>
<rect {board} fill="{dead}"/>
{path}"#
    )?;
    let mut runs = 0;
    frame.each_row(source, |y, shares| {
        let mut x = 0;
        for run in shares.chunk_by(|a, b| a == b) {
            if run[0] > 0.0 {
                if runs > 0 && runs % PATH_RUNS == 0 {
                    write!(out, "\"/>\n{path}")?;
                }
                runs += 1;
                write!(out, "M{x} {y}h{0}v1h-{0}z", run.len())?;
            }
            x += run.len();
        }
        Ok(())
    })?;
    writeln!(out, r#""/>"#)?;
    if cell >= MIN_GRID_PIXELS {
        let last = cell - 1;
        writeln!(
            out,
            r#"<pattern id="grid" width="{cell}" height="{cell}" patternUnits="userSpaceOnUse"><path fill="{grid}" d="M{last} 0h1V{cell}H0v-1H{last}z"/></pattern>
<rect {board} fill="url(#grid)"/>"#
        )?;
    }
    Ok(writeln!(out, "</svg>")?)
}
