//! Writes RLE as Golly does: a tight box, and lines of at most 70 characters.

use crate::error::Result;
use crate::format::embedded;
use crate::format::runs::{self, Alphabet};
use crate::format::saved::Saved;
use crate::geometry::Point;
use num_traits::{ToPrimitive, Zero};
use std::io::Write;

pub(in crate::format) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    let bounds = saved.flat_bounds("RLE")?;
    let corner = bounds.as_ref().map(|bounds| bounds.corner()).unwrap_or_default();
    // On a grid, a body without a position is centred.
    if corner != Point::default() || !saved.generation.is_zero() || saved.rule.grid().is_some() {
        let generation = if saved.generation.is_zero() {
            String::new()
        } else {
            format!(" Gen={}", saved.generation)
        };
        writeln!(out, "#CXRLE Pos={},{}{generation}", corner.x, corner.y)?;
    }
    saved.write_hash_lines(&mut out)?;
    let (width, height) =
        bounds.as_ref().map(|bounds| (bounds.width(), bounds.height())).unwrap_or_default();
    writeln!(out, "x = {width}, y = {height}, rule = {}", saved.rule)?;

    let alphabet = match saved.rule.states() {
        2 => Alphabet::TwoStates,
        _ => Alphabet::States { first_prefix: b'p' },
    };
    runs::write(saved, bounds.as_ref(), alphabet, ("", Some(b'!')), &mut out)?;
    embedded::write(saved.rule, &mut out)?;

    let mut edges = bounds
        .iter()
        .flat_map(|bounds| [bounds.min_x(), bounds.min_y(), bounds.max_x(), bounds.max_y()]);
    let too_far = edges.any(|edge| edge.to_i32().is_none()) || width.max(height).to_i32().is_none();
    let warning = "Golly reads RLE positions of only 32 bits and will misplace this pattern; for Golly, save it as macrocell (.mc)";
    Ok(too_far.then(|| warning.into()).into_iter().collect())
}
