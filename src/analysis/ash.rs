//! Takes a pattern apart into clusters that do not touch, and finds which of them repeat.

use super::analyser::Analyser;
use super::motion::{Mover, Velocity};
use super::orbit::{Cluster, Orbit, normalise};
use crate::engine::{Run, State};
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::hash::HashMap;
use crate::store::Reservation;
use crate::tree::{Root, SetOperation};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The most cells that are listed, and about what each of them costs.
pub(super) const MAX_CELLS: usize = 1 << 23;
pub(super) const BYTES_PER_CELL: usize = 200;

/// Offsets from the anchor stay so far below 2^63 that a ship's whole journey can be added.
const MAX_SIDE_BITS: u64 = 60;

/// The cells or clusters between looks at the watch.
const CHECK_EVERY: usize = 4096;

/// Cells further apart than this share no neighbour.
const REACH: i64 = 2;

/// A pattern at one generation, which is time 0 for its clusters.
pub(super) struct Ash {
    /// Cells are counted from here.
    pub anchor: Point,
    pub clusters: Vec<Cluster>,
    /// The cells of the clusters that did not repeat.
    pub restless: Vec<Cell>,
    /// No two clusters touch for this many generations.
    window: u64,
    _reservation: Reservation,
}

pub(super) fn by_velocity(clusters: &[Cluster]) -> BTreeMap<Velocity, Vec<&Cluster>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    clusters
        .iter()
        .for_each(|cluster| groups.entry(cluster.mover().velocity).or_default().push(cluster));
    groups
}

/// The least common multiple of the periods, unless it is absurd.
pub(super) fn common_period<'a>(
    clusters: impl IntoIterator<Item = &'a Cluster>,
    start: u64,
) -> Option<u64> {
    clusters.into_iter().try_fold(start, |common, cluster| {
        (common / common.gcd(&cluster.orbit.period())).checked_mul(cluster.orbit.period())
    })
}

impl Ash {
    /// Clusters that are known to repeat, and not to touch for `window` generations.
    pub fn of_clusters(clusters: Vec<Cluster>, window: u64, run: &Run) -> Self {
        let (anchor, restless) = Default::default();
        Self { anchor, clusters, restless, window, _reservation: run.reservation() }
    }

    /// Whether it is all clusters, no two of which ever meet after time 0.
    pub fn is_settled(&self, run: &Run) -> Result<bool> {
        // Ships that fly together have been seen in every pairing of their phases.
        let was_watched = |(velocity, group): (Velocity, Vec<&Cluster>)| {
            velocity.is_zero()
                || common_period(group, 1).is_some_and(|period| period <= self.window)
        };
        Ok(self.restless.is_empty()
            && by_velocity(&self.clusters).into_iter().all(was_watched)
            && self.encounters(0..=i128::MAX, run, |_| false)?)
    }

    /// Shows `go_on` the spans of `times` in which clusters of different velocities may touch, and
    /// says whether it took them all.
    pub fn encounters(
        &self,
        times: RangeInclusive<i128>,
        run: &Run,
        mut go_on: impl FnMut(RangeInclusive<i128>) -> bool,
    ) -> Result<bool> {
        let groups: Vec<Vec<Mover>> = by_velocity(&self.clusters)
            .values()
            .map(|group| group.iter().map(|cluster| cluster.mover()).collect())
            .collect();
        let wholes: Vec<Mover> =
            groups.iter().filter_map(|group| Mover::together(group.iter().copied())).collect();
        let meeting = |a: Mover, b: Mover| {
            let overlap = a.grown(REACH.into()).overlap(b);
            Some(*overlap.start().max(times.start())..=*overlap.end().min(times.end()))
                .filter(|span| !span.is_empty())
        };
        for (a, b) in (0..groups.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (few, many) = if groups[a].len() < groups[b].len() { (a, b) } else { (b, a) };
            for &mover in
                groups[few].iter().filter(|&&mover| meeting(mover, wholes[many]).is_some())
            {
                run.check()?;
                if !groups[many].iter().filter_map(|&other| meeting(mover, other)).all(&mut go_on) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl Analyser<'_, '_> {
    /// Whether the cells can be listed. If they can, `reservation` has room for that.
    fn is_listable(&mut self, root: &Root, reservation: &mut Reservation) -> bool {
        let bounds = self.run.bounding_box(root);
        let is_near = bounds.is_none_or(|bounds| bounds.longer_side().bits() <= MAX_SIDE_BITS);
        let cells =
            self.run.population(root).to_usize().filter(|&cells| is_near && cells <= MAX_CELLS);
        cells.is_some_and(|cells| {
            let has_room = self.run.reserve(reservation, cells * BYTES_PER_CELL, "a list").is_ok();
            self.lacked_room |= !has_room;
            has_room
        })
    }

    /// Watches `state` for `window` generations, unless it has too many cells to list.
    pub(super) fn separate(
        &mut self,
        state: &State,
        window: u64,
        anchor: Option<&Point>,
    ) -> Result<Option<Ash>> {
        let mut reservation = self.run.reservation();
        let Some(envelope) = self.envelope(state, window, &mut reservation)? else {
            return Ok(None);
        };
        let near = || self.run.bounding_box(&envelope).map(|bounds| bounds.anchor());
        let anchor = anchor.cloned().or_else(near).unwrap_or_default();
        let cells = |root| self.run.cells(root, &anchor);
        let parts = components(self.run, cells(&envelope), || cells(&state.root))?;
        let odd = self.run.is_odd(&state.generation);
        self.ash_of(parts, odd, window, anchor, reservation).map(Some)
    }

    /// Finds which of some `parts` repeat, given that no two touch for `window` generations.
    pub(super) fn ash_of(
        &mut self,
        parts: Vec<Vec<Cell>>,
        odd: bool,
        window: u64,
        anchor: Point,
        reservation: Reservation,
    ) -> Result<Ash> {
        let (mut clusters, mut restless) = (Vec::new(), Vec::new());
        for (seen, mut cells) in parts.into_iter().enumerate() {
            if seen.is_multiple_of(CHECK_EVERY) {
                self.run.poll()?;
            }
            let origin = normalise(&mut cells);
            let key = (cells, odd);
            let orbit = match self.orbits.get(&key).filter(|orbit| orbit.period() <= window) {
                Some(known) => Some(Rc::clone(known)),
                None => Orbit::find(&key.0, odd, window, self.run)?.map(Rc::new),
            };
            match orbit {
                Some(orbit) => {
                    self.orbits.entry(key).or_insert_with(|| Rc::clone(&orbit));
                    clusters.push(Cluster { orbit, origin });
                }
                None => restless.extend(key.0.iter().map(|(x, y)| (x + origin.0, y + origin.1))),
            }
        }
        Ok(Ash { anchor, clusters, restless, window, _reservation: reservation })
    }

    /// Every cell that is alive at some time in the window.
    pub(super) fn envelope(
        &mut self,
        state: &State,
        window: u64,
        reservation: &mut Reservation,
    ) -> Result<Option<Root>> {
        let (mut envelope, mut later) = (state.root.clone(), state.clone());
        for done in 0..window {
            if (done == 0 || done.is_power_of_two()) && !self.is_listable(&envelope, reservation) {
                return Ok(None);
            }
            later = self.after(&later, 1u8)?;
            envelope = self.run.combined(&envelope, SetOperation::Union, &later.root)?;
        }
        Ok(self.is_listable(&envelope, reservation).then_some(envelope))
    }
}

/// The `live` cells, grouped by the connected parts that they form with `envelope`.
pub(super) fn components<I: Iterator<Item = Cell>>(
    run: &Run,
    envelope: impl Iterator<Item = Cell>,
    live: impl Fn() -> I,
) -> Result<Vec<Vec<Cell>>> {
    components_within(REACH, run, envelope, live)
}

/// [`components`], in which cells that are up to `reach` apart are connected.
pub(super) fn components_within<I: Iterator<Item = Cell>>(
    reach: i64,
    run: &Run,
    envelope: impl Iterator<Item = Cell>,
    live: impl Fn() -> I,
) -> Result<Vec<Vec<Cell>>> {
    let mut steps = 0usize;
    let mut check = || {
        steps += 1;
        if steps.is_multiple_of(CHECK_EVERY) { run.check() } else { Ok(()) }
    };
    let mut unvisited = HashMap::<Cell, bool>::default();
    for (cell, is_live) in envelope.map(|cell| (cell, false)).chain(live().map(|cell| (cell, true)))
    {
        check()?;
        unvisited.insert(cell, is_live);
    }
    let (mut components, mut stack) = (Vec::new(), Vec::new());
    for seed in live() {
        stack.extend(unvisited.remove_entry(&seed));
        let mut component = Vec::new();
        while let Some(((x, y), is_live)) = stack.pop() {
            check()?;
            component.extend(is_live.then_some((x, y)));
            let around =
                (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (x + dx, y + dy)));
            stack.extend(around.filter_map(|cell| unvisited.remove_entry(&cell)));
        }
        components.extend((!component.is_empty()).then_some(component));
    }
    Ok(components)
}
