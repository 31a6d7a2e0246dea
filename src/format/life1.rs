//! Life 1.05 (blocks of pictures) and Life 1.06 (a list of coordinates). Golly lets them mix.

use super::reader::{Reader, flat_number, too_far, words};
use super::sniff::is_fence;
use super::source::{Source, trim};
use super::{Saved, lost};
use crate::error::{Error, Result, quoted};
use crate::geometry::{Cell, Point};
use crate::rule::Rule;
use crate::tree::{LeafMap, Tree};
use num_traits::ToPrimitive;
use std::io::Write;

fn coordinates(text: &[u8]) -> Result<Cell> {
    let mut numbers = text.split(|byte| b" \t,".contains(byte)).filter(|word| !word.is_empty());
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(x), Some(y), None) => Ok((flat_number(x)?, flat_number(y)?)),
        _ => Err(Error::invalid(format!("expected two numbers, x and y, not {}", quoted(text)))),
    }
}

pub(super) fn read(source: &mut Source, reader: &mut Reader) -> Result<Tree> {
    let (mut cells, mut pen) = (LeafMap::default(), (0, 0));
    while let Some((number, line)) = source.next_line()? {
        let line = trim(line);
        let outcome = match line {
            [b'0'..=b'9' | b'-' | b'+', ..] => {
                coordinates(line).and_then(|cell| reader.build(|store| cells.set(store, cell)))
            }
            [b'.' | b'*', ..] if line.iter().all(|byte| b".*".contains(byte)) => {
                let mut live = line.iter().zip(pen.0..).filter(|&(&symbol, _)| symbol == b'*');
                pen.1 += 1;
                reader.build(|store| live.try_for_each(|(_, x)| cells.set(store, (x, pen.1 - 1))))
            }
            _ if line.is_empty() || is_fence(line) => Ok(()),
            _ if reader.meets_second_pattern(number, line) => break,
            [b'#', b'P'] => Ok(()),
            [b'#', b'P', corner @ ..] if !corner[0].is_ascii_alphabetic() => {
                coordinates(corner).map(|corner| pen = corner)
            }
            [b'#', b'R', rule @ ..]
                if words(rule).next().is_some() && !rule[0].is_ascii_lowercase() =>
            {
                reader.set_rule(rule)
            }
            [b'#', b'N'] => reader.set_rule(b"B3/S23"),
            [b'#', b'D' | b'C' | b'N' | b'O', text @ ..] | [b'#', text @ ..] => {
                reader.notes.labelled_line(text);
                Ok(())
            }
            _ => Err(Error::invalid(format!(
                "{} is neither a row of `.` and `*` nor a pair of coordinates",
                quoted(line)
            ))),
        };
        outcome.map_err(|error| error.at_line(number))?;
    }
    reader.build(|store| cells.into_tree(store, &Point::default()))
}

pub(super) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    let bounds = saved.flat_bounds("Life 1.06")?;
    let edges = || {
        bounds
            .iter()
            .flat_map(|bounds| [bounds.min_x(), bounds.min_y(), bounds.max_x(), bounds.max_y()])
    };
    if edges().any(|edge| edge.magnitude().bits() > 62) {
        return Err(too_far());
    }
    saved.check_size("Life 1.06", saved.tree.population(saved.store) * 8u8)?;
    writeln!(out, "#Life 1.06")?;
    saved.notes.write(&mut out, ["#D Name: ", "#D Author: ", "#D "])?;
    if *saved.rule != Rule::default() {
        writeln!(out, "#R {}", saved.rule)?;
    }
    if let Some(bounds) = &bounds {
        let [left, top] =
            [bounds.min_x(), bounds.min_y()].map(|edge| edge.to_i64().expect("it was checked"));
        saved.for_each_run(bounds, |x, y, len| {
            (x..x + len).try_for_each(|x| writeln!(out, "{} {}", left + x as i64, top + y as i64))
        })?;
    }
    let mut warnings = lost(saved, "Life 1.06", false, false);
    if edges().any(|edge| edge.to_i32().is_none()) {
        warnings.push("Golly reads coordinates of only 32 bits; for Golly, save this pattern as macrocell (.mc)".into());
    }
    Ok(warnings)
}
