//! Writes Life 1.06.

use crate::error::Result;
use crate::format::numbers::too_far;
use crate::format::saved::Saved;
use crate::rule::Rule;
use num_traits::ToPrimitive;
use std::io::Write;

pub(in crate::format) fn write(saved: &Saved, mut out: impl Write) -> Result<Vec<String>> {
    saved.check_two_states("Life 1.06")?;
    let bounds = saved.flat_bounds("Life 1.06")?;
    let edges = || {
        bounds
            .iter()
            .flat_map(|bounds| [bounds.min_x(), bounds.min_y(), bounds.max_x(), bounds.max_y()])
    };
    if edges().any(|edge| edge.magnitude().bits() > 62) {
        return Err(too_far());
    }
    saved.check_size("Life 1.06", saved.population() * 8u8)?;
    writeln!(out, "#Life 1.06")?;
    saved.notes.write(&mut out, ["#D Name: ", "#D Author: ", "#D "])?;
    if *saved.rule != Rule::default() {
        writeln!(out, "#R {}", saved.rule)?;
    }
    if let Some(bounds) = &bounds {
        let [left, top] =
            [bounds.min_x(), bounds.min_y()].map(|edge| edge.to_i64().expect("it was checked"));
        saved.for_each_run(bounds, |x, y, len, _| {
            (x..x + len).try_for_each(|x| writeln!(out, "{} {}", left + x as i64, top + y as i64))
        })?;
    }
    let mut warnings = saved.lost("Life 1.06", false, false);
    if saved.rule.embedded_text().is_some() {
        warnings.push("Life 1.06 cannot hold the rule's file; RLE and macrocell can".into());
    }
    if edges().any(|edge| edge.to_i32().is_none()) {
        warnings.push("Golly reads coordinates of only 32 bits; for Golly, save this pattern as macrocell (.mc)".into());
    }
    Ok(warnings)
}
