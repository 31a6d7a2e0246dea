//! Decides a small pattern that soon repeats, dies or settles, by looking at every generation.
//!
//! The proofs are those of the general search. This only saves what that costs to set up, which is
//! nearly all the time that it takes for a still life or for two gliders that collide.

use super::analyser::Analyser;
use super::ash::{BYTES_PER_CELL, components};
use super::verdict::{Analysis, Kind};
use crate::engine::{Cycle, Patch};
use crate::error::Result;
use crate::geometry::Point;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// Past any of these, the general search is about as fast. They bound the time lost to a few milliseconds.
const MAX_CELLS: usize = 4096;
const MAX_SIDE: u32 = 1024;
const MAX_GENERATIONS: usize = 2048;
const MAX_HISTORY_BYTES: usize = 4 << 20;

/// The populations are looked at, and the run is polled, after each this many generations.
const LOOK_EVERY: usize = 8;

/// The longest period of the populations that suggests ash, and for how long it must have held at least.
const MAX_ASH_PERIOD: usize = 30;
const LEAST_CALM: usize = 12;

/// The period of Life's common ships, which the population does not always show.
const SHIP_PERIOD: usize = 4;

/// For how many of the last generations to watch the ash, if the populations suggest that it is ash.
fn ash_window(populations: &[usize]) -> Option<usize> {
    let has_held = |&period: &usize| {
        let calm = LEAST_CALM.max(period.lcm(&SHIP_PERIOD));
        let start = populations.len().checked_sub(calm + period);
        start.is_some_and(|start| populations[start..][..calm] == populations[start + period..])
    };
    (1..=MAX_ASH_PERIOD).find(has_held).map(|period| period.lcm(&SHIP_PERIOD))
}

impl Analyser<'_, '_> {
    /// The verdict, or `None` if it takes the general search.
    pub(super) fn classify_small(&mut self) -> Result<Option<Analysis>> {
        let (run, origin) = (&*self.run, self.origin());
        if !run.is_auto() || !run.rule().has_census() || run.rule().has_grid() {
            return Ok(None);
        }
        let is_few =
            run.population(&origin.root).to_usize().is_some_and(|cells| cells <= MAX_CELLS);
        let bounds = is_few.then(|| run.bounding_box(&origin.root)).flatten();
        let Some(bounds) = bounds.filter(|bounds| bounds.longer_side() <= MAX_SIDE.into()) else {
            return Ok(None);
        };
        let anchor = bounds.corner();
        let cells: Vec<_> = run.cells(&origin.root, &anchor).collect();
        let first = run.patch_of(&cells, run.is_odd(&origin.generation));
        self.follow(first, &anchor)
    }

    fn follow(&mut self, first: Patch, anchor: &Point) -> Result<Option<Analysis>> {
        let start = self.origin().generation.clone();
        let (mut reservation, mut bytes) = (self.run.reservation(), first.bytes());
        let (mut populations, mut history) = (vec![first.population()], vec![first]);
        let mut next_try = 0;
        self.run.check()?;
        for time in 1..=MAX_GENERATIONS {
            let patch = self.run.next_patch(&history[time - 1]);
            if patch.is_empty() {
                let lifespan = Some(start + time);
                return Ok(Some(Analysis { kind: Kind::Dies, lifespan, ..Analysis::default() }));
            }
            if let Some((x, y)) = patch.shift_from(&history[0]) {
                drop((history, reservation));
                let cycle = Cycle { start, period: time.into(), shift: Point::new(x, y) };
                return self.periodic(cycle, None).map(Some);
            }
            bytes += patch.bytes();
            // Results are not worth giving up for this, so the room must be free.
            if bytes > MAX_HISTORY_BYTES || reservation.resize(bytes).is_err() {
                break;
            }
            populations.push(patch.population());
            history.push(patch);
            if time.is_multiple_of(LOOK_EVERY) {
                self.run.poll()?;
                // A try costs about as much as a generation for each cell.
                if let Some(window) = (time >= next_try.max(populations[time]))
                    .then(|| ash_window(&populations))
                    .flatten()
                {
                    if let Some(analysis) = self.settled_in(&history, window, anchor)? {
                        return Ok(Some(analysis));
                    }
                    next_try = time + time / 2;
                }
            }
        }
        Ok(None)
    }

    /// The verdict, if the last `window` generations of `history` show that it has settled.
    fn settled_in(
        &mut self,
        history: &[Patch],
        window: usize,
        anchor: &Point,
    ) -> Result<Option<Analysis>> {
        let (before, watched) = history.split_at(history.len() - 1 - window);
        let mut reservation = self.run.reservation();
        let most = watched.iter().map(Patch::population).sum::<usize>();
        if reservation.resize(most * BYTES_PER_CELL).is_err() {
            return Ok(None);
        }
        let cells = watched[0].cells();
        let envelope = watched[1..].iter().flat_map(Patch::cells);
        let parts = components(self.run, envelope, || cells.iter().copied())?;
        let ash = self.ash_of(parts, watched[0].odd, window as u64, anchor.clone(), reservation)?;
        if !ash.is_settled(self.run)? {
            return Ok(None);
        }
        let is_undisturbed = |(patch, ago): &(&Patch, i64)| {
            patch.has_cells(ash.clusters.iter().flat_map(|cluster| cluster.cells_at(-ago)))
        };
        let calm = before.iter().rev().zip(1..).take_while(is_undisturbed).count();
        let lifespan = &self.origin().generation + (before.len() - calm);
        self.settled_at(&ash, lifespan).map(Some)
    }
}
