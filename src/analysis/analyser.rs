//! What the parts of one analysis share.

use super::orbit::Orbit;
use super::symmetry;
use super::verdict::Analysis;
use crate::engine::{Cycle, PeriodSearch, Run, State};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::rule::{Family, Rule};
use num_bigint::BigUint;
use std::rc::Rc;

/// Where an analysis gives up, if it is not to go on until it is stopped.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub generations_log2: u32,
    pub population: u32,
}

/// One analysis in progress.
pub(super) struct Analyser<'a, 'r> {
    pub run: &'a mut Run<'r>,
    /// Whether codes and counts of objects are left out.
    is_brief: bool,
    /// Generations to go on from, in order; the first is the pattern itself.
    timeline: Vec<State>,
    /// The clusters known to repeat, by their cells and whether their generation is odd.
    pub orbits: HashMap<(Vec<Cell>, bool), Rc<Orbit>>,
    /// Whether a pattern was not taken apart that would have been with more memory.
    pub lacked_room: bool,
    pub effort: Option<Effort>,
}

/// Whether an error only means that the looking is over.
pub(super) fn is_exhaustion(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Memory | ErrorKind::Limit)
}

impl Rule {
    /// Whether an analysis takes patterns apart, for a census, a gun or ash that flies apart.
    ///
    /// The proofs of those take two states, and neighbours no further than the next cell.
    #[doc(hidden)]
    pub fn has_census(&self) -> bool {
        matches!(self.family(), Family::TwoState(_))
    }
}

/// Notes on what an analysis on the plane cannot do under `rule`.
pub(super) fn limits(rule: &Rule) -> impl Iterator<Item = String> {
    let whole = (!rule.has_census() && !rule.has_grid()).then_some(
        "under this rule only repeats of the whole pattern are found: there is no census, and guns and objects that fly apart stay undecided",
    );
    let marks = (rule.without_marks().is_some() && !rule.has_grid())
        .then_some("marks and trails count as cells, so a ship that leaves a trail never repeats");
    whole.into_iter().chain(marks).map(String::from)
}

impl<'a, 'r> Analyser<'a, 'r> {
    pub fn new(run: &'a mut Run<'r>, origin: State) -> Self {
        Self {
            run,
            is_brief: false,
            timeline: vec![origin],
            orbits: HashMap::default(),
            lacked_room: false,
            effort: None,
        }
    }

    /// The same, but for a verdict alone.
    pub fn brief(self) -> Self {
        Self { is_brief: true, ..self }
    }

    pub fn origin(&self) -> &State {
        &self.timeline[0]
    }

    /// Whether no cell is alive, or ever will be.
    pub fn is_dead(&self, state: &State) -> bool {
        state.is_empty() && !self.run.rule().fills_space()
    }

    pub fn after(&mut self, state: &State, generations: impl Into<BigUint>) -> Result<State> {
        self.run.after(state, generations)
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
        if self.is_brief {
            return Ok(());
        }
        let rule = self.run.rule();
        if rule.grid().is_some() {
            analysis.notes.push("on a bounded grid only repeats in place count, and there are no apgcodes or census".into());
            return Ok(());
        }
        if rule.alternates() {
            analysis.notes.push("the background blinks under this rule, so periods are even, and apgcodes show even generations".into());
        }
        analysis.notes.extend(limits(rule));
        analysis.notes.extend(symmetry::caveat(rule).map(String::from));
        match add(self, analysis) {
            Err(error) if is_exhaustion(&error) => {
                analysis.notes.push(format!("objects were not named or counted: {error}"))
            }
            outcome => outcome?,
        }
        Ok(())
    }
}
