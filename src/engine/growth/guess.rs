//! Guesses which of a pattern's motions is its head, and what each of the others changes in a lap.

use super::model::{Model, Tail};
use super::motions::{common_period, motions};
use crate::engine::run::Run;
use crate::engine::state::State;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::tree::{Root, SetOperation};
use std::cmp::Reverse;

/// Models that fit the first laps from `state`, the likeliest head first.
///
/// There can be several, since either end of a single trail will do as its head. `state` is `age`
/// generations on from when the pattern lay in `home`, and the work is about that of going as far again.
pub(crate) fn guess(run: &mut Run, state: &State, home: &Rect, age: u64) -> Result<Vec<Model>> {
    let mut models = Vec::new();
    let Some(mut motions) = motions(run, state, home, age)? else { return Ok(models) };
    let lap = motions.iter().try_fold(1, |lap, motion| common_period(lap, motion.period, age));
    let Some(lap) = lap else { return Ok(models) };
    motions.sort_by_key(|motion| Reverse(motion.period));
    let shifts: Vec<Point> = motions.iter().map(|motion| motion.shift_in(lap)).collect();
    for shift in &shifts {
        let mut model =
            Model { start: state.clone(), lap, shift: shift.clone(), tails: Vec::new() };
        let steps = shifts.iter().filter(|other| *other != shift).map(|other| other.minus(shift));
        if let Some(tails) = model.tails_with(run, steps, (age / 2 / lap).max(2))? {
            model.tails = tails;
            models.push(model);
        }
    }
    Ok(models)
}

impl Model {
    /// What really changes in the lap after `laps` others, as seen from the head.
    fn real_change(&self, run: &mut Run, laps: u64) -> Result<Root> {
        let before = run.after(&self.start, laps * self.lap)?;
        let after = run.after(&before, self.lap)?;
        let change = run.change(&before, &after, &self.shift)?;
        run.shifted(&change, &self.shift.times(laps).times(-1))
    }

    /// Shares out the first lap's change, by where its cells are in the next lap and in a `far` one.
    fn tails_with(
        &self,
        run: &mut Run,
        steps: impl Iterator<Item = Point>,
        far: u64,
    ) -> Result<Option<Vec<Tail>>> {
        let (mut rest, next) = (self.real_change(run, 0)?, self.real_change(run, 1)?);
        if run.population(&rest) != run.population(&next) {
            return Ok(None);
        }
        let later = [(1, next), (far, self.real_change(run, far)?)];
        let mut tails = Vec::new();
        for step in steps {
            let mut change = rest.clone();
            for (laps, later) in &later {
                let back = run.shifted(later, &step.times(*laps).times(-1))?;
                let elsewhere = run.combined(&change, SetOperation::Difference, &back)?;
                change = run.combined(&change, SetOperation::Difference, &elsewhere)?;
            }
            rest = run.combined(&rest, SetOperation::Difference, &change)?;
            tails.extend((!change.tree().is_empty()).then_some(Tail { change, step }));
        }
        Ok((rest.tree().is_empty() && !tails.is_empty()).then_some(tails))
    }
}
