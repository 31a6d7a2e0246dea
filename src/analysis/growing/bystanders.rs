//! The objects that only stand by a gun.

use crate::analysis::analyser::Analyser;
use crate::analysis::ash::{components, components_within};
use crate::analysis::orbit::{Cluster, Orbit, normalise};
use crate::engine::{Model, Proof, State};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::hash::HashSet;
use crate::tree::SetOperation::Difference;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::rc::Rc;

/// A gun is watched for at most this many generations, and this many times its cells.
const MAX_WATCH: u64 = 1 << 12;
const MAX_WATCHING_WORK: u64 = 1 << 26;

/// Each object at the gun's rim costs a lap to try, so only this many are.
const MAX_NEAR: usize = 32;

#[derive(Default)]
pub(super) struct Bystanders {
    pub objects: Vec<Cluster>,
    /// The generations watched, if a part did not repeat in them and may yet be such an object.
    pub only_up_to: Option<u64>,
}

/// Objects that stay in place when they are taken alone.
struct Candidates {
    anchor: Point,
    /// Nothing came within two cells of these.
    far: Bystanders,
    /// These never touched the gun, but may have kept a cell beside it from being born.
    near: Vec<Cluster>,
}

impl Analyser<'_, '_> {
    /// The start of `proof` without what only stands by its gun, and those objects.
    pub(super) fn without_bystanders(
        &mut self,
        early: &Model,
        proof: &Proof,
        period: u64,
    ) -> Result<Option<(State, Bystanders)>> {
        let Some(Candidates { anchor, far: mut found, near }) = self.candidates(early, period)?
        else {
            return Ok(None);
        };
        let Model { start, lap, .. } = &proof.model;
        let Some(mut gun) = self.without(start, *lap, &found.objects, &anchor)? else {
            return Ok(None);
        };
        for object in near.into_iter().take(MAX_NEAR) {
            if let Some(rest) = self.without(&gun, *lap, std::slice::from_ref(&object), &anchor)? {
                gun = rest;
                found.objects.push(object);
            }
        }
        Ok(Some((gun, found)))
    }

    /// `state` without `objects`, if the rest goes through a lap just the same without them.
    fn without(
        &mut self,
        state: &State,
        lap: u64,
        objects: &[Cluster],
        anchor: &Point,
    ) -> Result<Option<State>> {
        let cells = self.run.tree_of(|| objects.iter().flat_map(|it| it.cells_at(0)), anchor)?;
        let mut alone = state.clone();
        alone.root = self.run.combined(&state.root, Difference, &cells)?;
        let (with, without) = (self.after(state, lap)?, self.after(&alone, lap)?);
        let rest = self.run.combined(&with.root, Difference, &cells)?;
        Ok((rest.tree() == without.root.tree()).then_some(alone))
    }

    fn candidates(&mut self, model: &Model, period: u64) -> Result<Option<Candidates>> {
        let state = self.after(&model.start, model.lap)?;
        let affordable = BigUint::from(MAX_WATCHING_WORK) / self.run.population(&state.root);
        let watch = period.min(MAX_WATCH).min(affordable.to_u64().unwrap_or(0));
        let mut reservation = self.run.reservation();
        let Some(envelope) = self.envelope(&state, watch, &mut reservation)? else {
            return Ok(None);
        };
        let anchor = self.run.bounding_box(&envelope).expect("it is not empty").anchor();
        let gained = self.run.combined(&state.root, Difference, &model.start.root)?;
        let gained: HashSet<Cell> = self.run.cells(&gained, &anchor).collect();
        // The gun itself is joined to the front of its stream, and need not be run to be ruled out.
        let is_gun = |part: &Vec<Cell>| part.iter().any(|cell| gained.contains(cell));
        let cells = |root| self.run.cells(root, &anchor);
        let parts = components(self.run, cells(&envelope), || cells(&state.root))?;
        let (guns, far): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_gun);

        let touching = components_within(1, self.run, std::iter::empty(), || cells(&envelope))?;
        let apart: HashSet<Cell> =
            touching.into_iter().filter(|part| !is_gun(part)).flatten().collect();
        let at_rim = || guns.iter().flatten().copied().filter(|cell| apart.contains(cell));
        let near = components(self.run, apart.iter().copied(), at_rim)?;

        let odd = self.run.is_odd(&state.generation);
        let (objects, all_repeat) = self.standing(far, odd, watch, period)?;
        let only_up_to = (!all_repeat && watch < period).then_some(watch);
        let (near, _) = self.standing(near, odd, watch, period)?;
        Ok(Some(Candidates { anchor, far: Bystanders { objects, only_up_to }, near }))
    }

    /// Those of `parts` that are back in place after `period`, and whether all repeat within `watch`.
    fn standing(
        &mut self,
        parts: Vec<Vec<Cell>>,
        odd: bool,
        watch: u64,
        period: u64,
    ) -> Result<(Vec<Cluster>, bool)> {
        let stands = |orbit: &Orbit| orbit.shift == (0, 0) && period.is_multiple_of(orbit.period());
        let (mut objects, mut all_repeat) = (Vec::new(), true);
        for mut cells in parts {
            let origin = normalise(&mut cells);
            let orbit = Orbit::find(&cells, odd, watch, self.run)?;
            all_repeat &= orbit.is_some();
            objects.extend(orbit.filter(stands).map(|it| Cluster { orbit: Rc::new(it), origin }));
        }
        Ok((objects, all_repeat))
    }
}
