//! Takes a pattern apart into clusters that do not touch, and finds which of them repeat.

use super::Inquiry;
use super::motion::{Mover, Velocity};
use super::orbit::{Body, Orbit, normalise};
use crate::engine::State;
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::hash::HashMap;
use crate::tree::{Merge, Root, Tree};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The most cells that are listed, and about what each of them costs.
const MAX_CELLS: usize = 1 << 23;
const BYTES_PER_CELL: usize = 200;

/// Offsets from the anchor stay so far below 2^63 that a ship's whole journey can be added.
const MAX_SIDE_BITS: u64 = 60;

/// Cells further apart than this share no neighbour.
const REACH: i64 = 2;

/// A pattern at one generation, which is time 0 for its bodies.
pub(super) struct Ash {
    /// Cells are counted from here.
    pub anchor: Point,
    pub bodies: Vec<Body>,
    /// The cells of the clusters that did not repeat.
    pub restless: Vec<Cell>,
    /// No two clusters touch for this many generations.
    window: u64,
}

pub(super) fn by_velocity(bodies: &[Body]) -> BTreeMap<Velocity, Vec<&Body>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    bodies.iter().for_each(|body| groups.entry(body.mover().velocity).or_default().push(body));
    groups
}

/// The least common multiple of the periods, unless it is absurd.
pub(super) fn common_period<'a>(
    bodies: impl IntoIterator<Item = &'a Body>,
    start: u64,
) -> Option<u64> {
    bodies.into_iter().try_fold(start, |common, body| {
        (common / common.gcd(&body.orbit.period())).checked_mul(body.orbit.period())
    })
}

impl Ash {
    /// Whether it is all bodies, no two of which ever meet after time 0.
    pub fn is_settled(&self) -> bool {
        // Ships that fly together have been seen in every pairing of their phases.
        let was_watched = |(velocity, group): (Velocity, Vec<&Body>)| {
            velocity.is_zero()
                || common_period(group, 1).is_some_and(|period| period <= self.window)
        };
        self.restless.is_empty()
            && by_velocity(&self.bodies).into_iter().all(was_watched)
            && self.encounters(0..=i128::MAX, |_| false)
    }

    /// Shows `go_on` the spans of `times` in which bodies of different velocities may touch, and
    /// says whether it took them all.
    pub fn encounters(
        &self,
        times: RangeInclusive<i128>,
        mut go_on: impl FnMut(RangeInclusive<i128>) -> bool,
    ) -> bool {
        let groups: Vec<Vec<Mover>> = by_velocity(&self.bodies)
            .values()
            .map(|group| group.iter().map(|body| body.mover()).collect())
            .collect();
        let wholes: Vec<Mover> =
            groups.iter().filter_map(|group| Mover::together(group.iter().copied())).collect();
        let meeting = |a: Mover, b: Mover| {
            let overlap = a.grown(REACH.into()).overlap(b);
            Some(*overlap.start().max(times.start())..=*overlap.end().min(times.end()))
                .filter(|span| !span.is_empty())
        };
        (0..groups.len()).flat_map(|a| (0..a).map(move |b| (a, b))).all(|(a, b)| {
            let (few, many) = if groups[a].len() < groups[b].len() { (a, b) } else { (b, a) };
            let near = groups[few].iter().filter(|&&mover| meeting(mover, wholes[many]).is_some());
            near.flat_map(|&mover| {
                groups[many].iter().filter_map(move |&other| meeting(mover, other))
            })
            .all(&mut go_on)
        })
    }
}

impl Inquiry<'_, '_> {
    /// The most cells that may be listed.
    pub(super) fn max_cells(&self) -> usize {
        (self.evolver.store.limit() / 4 / BYTES_PER_CELL).min(MAX_CELLS)
    }

    fn is_listable(&mut self, tree: Tree) -> bool {
        let store = &self.evolver.store;
        let is_near = tree
            .bounding_box(store)
            .is_none_or(|bounds| bounds.longer_side().bits() <= MAX_SIDE_BITS);
        let Some(cells) =
            tree.population(store).to_usize().filter(|&cells| is_near && cells <= MAX_CELLS)
        else {
            return false;
        };
        self.lacked_room |= cells > self.max_cells();
        cells <= self.max_cells()
    }

    /// Watches `state` for `window` generations, unless it has too many cells to list.
    pub(super) fn sift(
        &mut self,
        state: &State,
        window: u64,
        anchor: Option<&Point>,
    ) -> Result<Option<Ash>> {
        let Some(envelope) = self.envelope(state, window)? else { return Ok(None) };
        let store = &self.evolver.store;
        let coarse = |at: &BigInt| at / (1u64 << 32) * (1u64 << 32);
        let near = || {
            envelope
                .tree()
                .bounding_box(store)
                .map(|bounds| Point::new(coarse(bounds.min_x()), coarse(bounds.min_y())))
        };
        let anchor = anchor.cloned().or_else(near).unwrap_or_default();
        let mut ash = Ash { anchor, bodies: Vec::new(), restless: Vec::new(), window };
        let odd = self.evolver.is_odd(&state.generation);
        for mut cells in self.clusters(envelope.tree(), state.tree(), &ash.anchor)? {
            let origin = normalise(&mut cells);
            let mut key = (cells, odd);
            let orbit = match self.orbits.get(&key).filter(|orbit| orbit.period() <= window) {
                Some(known) => Some(Rc::clone(known)),
                None => Orbit::find(
                    &key.0,
                    &self.evolver.rule,
                    odd,
                    window,
                    self.evolver.store.limit() / 8,
                    self.watch,
                )?
                .map(Rc::new),
            };
            match orbit {
                Some(orbit) => {
                    self.orbits.entry(key).or_insert_with(|| Rc::clone(&orbit));
                    ash.bodies.push(Body { orbit, origin });
                }
                None => {
                    ash.restless.extend(key.0.drain(..).map(|(x, y)| (x + origin.0, y + origin.1)))
                }
            }
        }
        Ok(Some(ash))
    }

    /// Every cell that is alive at some time in the window.
    fn envelope(&mut self, state: &State, window: u64) -> Result<Option<Root>> {
        let (mut envelope, mut later) = (state.root().clone(), state.clone());
        for done in 0..window {
            if (done == 0 || done.is_power_of_two()) && !self.is_listable(envelope.tree()) {
                return Ok(None);
            }
            later = self.after(&later, 1u8)?;
            envelope = Root::make(&mut self.evolver.store, |store| {
                envelope.tree().merged(store, Merge::Union, later.tree())
            })?;
        }
        Ok(self.is_listable(envelope.tree()).then_some(envelope))
    }

    /// The cells of `tree`, grouped by the connected parts of `envelope`.
    fn clusters(&self, envelope: Tree, tree: Tree, anchor: &Point) -> Result<Vec<Vec<Cell>>> {
        let store = &self.evolver.store;
        let mut unvisited: HashMap<Cell, bool> =
            envelope.flat_cells(store, anchor).map(|cell| (cell, false)).collect();
        unvisited.extend(tree.flat_cells(store, anchor).map(|cell| (cell, true)));
        let (mut clusters, mut stack) = (Vec::new(), Vec::new());
        for seed in tree.flat_cells(store, anchor) {
            stack.extend(unvisited.remove_entry(&seed));
            let mut cluster = Vec::new();
            while let Some(((x, y), is_live)) = stack.pop() {
                if unvisited.len().is_multiple_of(4096) {
                    self.watch.check()?;
                }
                cluster.extend(is_live.then_some((x, y)));
                let around = (-REACH..=REACH)
                    .flat_map(|dy| (-REACH..=REACH).map(move |dx| (x + dx, y + dy)));
                stack.extend(around.filter_map(|cell| unvisited.remove_entry(&cell)));
            }
            clusters.extend((!cluster.is_empty()).then_some(cluster));
        }
        Ok(clusters)
    }
}
