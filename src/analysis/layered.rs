//! The apgcode of a pattern under a rule of many states or long range.

use super::analyser::Analyser;
use super::code::{MAX_CODE_AREA, TOO_MANY_PHASES, best_body, code, code_prefix, is_far_too_large};
use super::symmetry::{LatticeMap, symmetries};
use super::verdict::Analysis;
use crate::engine::{Cycle, State};
use crate::error::Result;
use crate::format::{encode_layers, state_number};
use crate::geometry::{Cell, Point, Rect};
use crate::rule::Family;

fn turned_body(cells: &[(Cell, u16)], map: LatticeMap) -> String {
    let mut cells: Vec<_> = cells.iter().map(|&(cell, number)| (map.apply(cell), number)).collect();
    let (left, top) = cells
        .iter()
        .fold((i64::MAX, i64::MAX), |(left, top), &((x, y), _)| (left.min(x), top.min(y)));
    cells.iter_mut().for_each(|((x, y), _)| (*x, *y) = (*x - left, *y - top));
    encode_layers(&cells)
}

impl Analyser<'_, '_> {
    /// Gives the code of what repeats in `cycle`. The engines step it, so any rule will do.
    pub(super) fn encode_states(&mut self, cycle: &Cycle, analysis: &mut Analysis) -> Result<()> {
        let mut phase = self.state_at(&cycle.start)?;
        let moves = cycle.shift != Point::default();
        let prefix = code_prefix(moves, &cycle.period, || self.run.population(&phase.root));
        let mut decline = |note: &str| {
            analysis.notes.push(note.into());
            Ok(())
        };
        if matches!(self.run.rule().family(), Family::LargerThanLife(rule) if rule.is_triangular())
        {
            return decline("there is no apgcode: one cannot say which way a triangle points");
        }
        let mut best = None;
        if self.run.bounding_box(&phase.root).is_some_and(|bounds| !is_far_too_large(&bounds)) {
            let Some(period) = self.listable_period(&phase, &cycle.period) else {
                return decline(TOO_MANY_PHASES);
            };
            let maps = symmetries(self.run.rule());
            for _ in 0..period {
                let Some(cells) = self.numbered_cells(&phase) else {
                    return decline(
                        "there is no apgcode: one cannot hold state 6 of a History rule",
                    );
                };
                let bodies = maps.iter().filter(|_| !cells.is_empty());
                best = best_body(bodies.map(|&map| turned_body(&cells, map)).chain(best));
                phase = self.after(&phase, 1u8)?;
            }
        }
        analysis.apgcode = Some(code(&prefix, best));
        Ok(())
    }

    /// The cells with the numbers of their states, or none if the phase has no code.
    /// `None` if a state has no number.
    fn numbered_cells(&self, phase: &State) -> Option<Vec<(Cell, u16)>> {
        let is_codable = |bounds: &Rect| {
            (bounds.width() + 2u8) * (bounds.height() + 2u8) <= (MAX_CODE_AREA as u64).into()
                && !self.run.is_odd(&phase.generation)
        };
        let Some(bounds) = self.run.bounding_box(&phase.root).filter(is_codable) else {
            return Some(Vec::new());
        };
        let numbered = |(cell, state)| Some((cell, state_number(self.run.rule(), state)?));
        self.run.states(&phase.root, &bounds.corner()).map(numbered).collect()
    }
}
