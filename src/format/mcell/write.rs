//! Writes MCell.

use crate::error::{Error, Result};
use crate::format::embedded;
use crate::format::placement::corner_on_board;
use crate::format::runs::{self, Alphabet};
use crate::format::saved::Saved;
use crate::rule::{Family, Rule, Topology};
use std::io::Write;

const ALPHABET: Alphabet = Alphabet::States { first_prefix: b'a' };

/// MCell's name for the family and its spelling of `name`, if it has them.
fn game(rule: &Rule, name: &str) -> Option<(&'static str, String)> {
    let is_lists = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'/');
    match rule.family() {
        Family::Generations { .. } if is_lists(name) => Some(("Generations", name.into())),
        Family::TwoState(_) => {
            let (birth, survival) = name.strip_prefix('B')?.split_once("/S")?;
            Some(("Life", format!("{survival}/{birth}"))).filter(|(_, lists)| is_lists(lists))
        }
        // Golly gives this game a tiny board if it has none.
        Family::LargerThanLife(_) if rule.has_grid() => Some(("Larger than Life", name.into())),
        _ => None,
    }
}

pub(in crate::format) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    let (rule, bounds) = (saved.rule, saved.flat_bounds("MCell")?);
    if let Some(grid) = rule.grid()
        && (rule.grid_area().is_none()
            || ![Topology::Plane, Topology::TORUS].contains(&grid.topology))
    {
        return Err(Error::unsupported(format!(
            "MCell cannot hold the grid :{grid}, since its board is a finite plane or torus; save it as RLE or macrocell (.mc)"
        )));
    }
    let text = rule.to_string();
    let name = text.split(':').next().unwrap_or_default();
    writeln!(out, "#MCell 4.20")?;
    match game(rule, name) {
        Some((game, spelling)) => writeln!(out, "#GAME {game}\n#RULE {spelling}")?,
        None => writeln!(out, "#GOLLY {name}")?,
    }
    if let Some(grid) = rule.grid() {
        let wraps = u8::from(grid.topology == Topology::TORUS);
        writeln!(out, "#BOARD {}x{}\n#WRAP {wraps}", grid.width, grid.height)?;
    }
    saved.notes.write(&mut out, ["#D Name: ", "#D Author: ", "#D "])?;
    embedded::write_hash_lines(rule, &mut out)?;
    runs::write(saved, bounds.as_ref(), ALPHABET, ("#L ", None), &mut out)?;

    let corner =
        |bounds| rule.grid().map(|grid| corner_on_board((grid.width, grid.height), bounds));
    let is_moved =
        bounds.iter().any(|bounds| bounds.corner() != corner(bounds).unwrap_or_default());
    let mut warnings = saved.lost("MCell", false, is_moved);
    warnings.extend(embedded::hidden_from_golly(rule));
    Ok(warnings)
}
