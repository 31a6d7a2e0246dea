//! What the parts of one analysis share.

use super::orbit::Orbit;
use super::symmetry::symmetries;
use super::verdict::Analysis;
use crate::engine::{Cycle, PeriodSearch, Run, State};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Cell;
use crate::hash::HashMap;
use num_bigint::BigUint;
use std::rc::Rc;

/// One analysis in progress.
pub(super) struct Analyser<'a, 'r> {
    pub run: &'a mut Run<'r>,
    /// Generations to go on from, in order; the first is the pattern itself.
    timeline: Vec<State>,
    /// The clusters known to repeat, by their cells and whether their generation is odd.
    pub orbits: HashMap<(Vec<Cell>, bool), Rc<Orbit>>,
    /// Whether a pattern was not taken apart that would have been with more memory.
    pub lacked_room: bool,
}

/// Whether an error only means that the looking is over.
pub(super) fn is_exhaustion(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Memory | ErrorKind::Limit)
}

impl<'a, 'r> Analyser<'a, 'r> {
    pub fn new(run: &'a mut Run<'r>, origin: State) -> Self {
        Self { run, timeline: vec![origin], orbits: HashMap::default(), lacked_room: false }
    }

    pub fn origin(&self) -> &State {
        &self.timeline[0]
    }

    pub fn after(&mut self, state: &State, generations: impl Into<BigUint>) -> Result<State> {
        let mut later = state.clone();
        self.run.advance(&mut later, &(&state.generation + generations.into()))?;
        Ok(later)
    }

    /// The pattern at `generation`, which is kept to go on from.
    pub fn state_at(&mut self, generation: &BigUint) -> Result<State> {
        const MOST_KEPT: usize = 24;
        let at = self.timeline.partition_point(|state| state.generation <= *generation);
        let nearest = self.timeline[at - 1].clone();
        if nearest.generation == *generation {
            return Ok(nearest);
        }
        let state = self.after(&nearest, generation - &nearest.generation)?;
        self.timeline.insert(at, state.clone());
        if self.timeline.len() > MOST_KEPT {
            self.timeline.remove(if at > MOST_KEPT / 2 { 1 } else { MOST_KEPT - 1 });
        }
        Ok(state)
    }

    pub fn search(&mut self, mut search: PeriodSearch, samples: u64) -> Result<Option<Cycle>> {
        (0..samples).find_map(|_| search.sample(self.run).transpose()).transpose()
    }

    /// Adds codes or a census to a verdict that stands even if there is no time or room for them.
    pub fn add_objects(
        &mut self,
        analysis: &mut Analysis,
        add: impl FnOnce(&mut Self, &mut Analysis) -> Result<()>,
    ) -> Result<()> {
        let rule = self.run.rule();
        if rule.grid().is_some() {
            analysis.notes.push("on a bounded grid only repeats in place count, and there are no apgcodes or census".into());
            return Ok(());
        }
        if rule.alternates() {
            analysis.notes.push("the background blinks under this rule, so periods are even, and apgcodes show even generations".into());
        }
        if symmetries(rule).len() < 8 {
            analysis.notes.push("apgcodes are canonical only over the rotations and reflections that this rule respects".into());
        }
        match add(self, analysis) {
            Err(error) if is_exhaustion(&error) => {
                analysis.notes.push(format!("objects were not named or counted: {error}"))
            }
            outcome => outcome?,
        }
        Ok(())
    }
}
