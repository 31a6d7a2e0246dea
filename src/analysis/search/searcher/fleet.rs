//! Ships that have been taken off the field, so that their tiles can sleep.
//!
//! Nothing is assumed about where they are going. Before each pass, a ship is either proved to be
//! out of reach of the field's cells and of the other ships for that pass, or it is put back.

use super::area::Area;
use super::catalogue::Entry;
use super::field::{Field, INTERIOR, REACH};
use crate::analysis::motion::{Bounds, Mover};
use crate::analysis::orbit::Cluster;
use crate::geometry::Cell;
use crate::kernel::field::PASS;
use std::rc::Rc;

/// No cell further than this from a ship's path can come within its reach before a pass ends.
pub(super) const CLEARANCE: i64 = (REACH + PASS - 1) as i64;

const NEVER: u32 = u32::MAX;

struct Ship {
    entry: Rc<Entry>,
    /// The corner of its first phase, and the generation of that.
    origin: Cell,
    launched: u32,
    /// It is clear of the field's cells before this generation.
    clear_until: u32,
    /// It is clear of the other ships before this generation.
    alone_until: u32,
}

impl Ship {
    /// Holds its cells for the period that `generation` is in.
    fn hull_at(&self, generation: u32) -> Area {
        let orbit = &self.entry.orbit;
        let laps = i64::from((generation - self.launched) / orbit.period() as u32);
        let (dx, dy) = orbit.shift;
        self.entry.hull.moved((self.origin.0 + laps * dx, self.origin.1 + laps * dy))
    }

    /// What must be empty for it to fly undisturbed through the pass that starts at `generation`.
    fn zone(&self, generation: u32) -> Area {
        self.hull_at(generation).union(self.hull_at(generation + PASS as u32 - 1)).grown(CLEARANCE)
    }

    /// A box that holds it at all times, if it is moved smoothly from where it is at `generation`.
    fn bounds(&self, generation: u32) -> Area {
        let (hull, (dx, dy)) = (self.hull_at(generation), self.entry.orbit.shift);
        // Such a box is up to a period ahead of the hull, or behind it.
        hull.moved((dx, dy)).union(hull.moved((-dx, -dy)))
    }

    fn mover(&self, generation: u32) -> Mover {
        let (Area { min, max }, orbit) = (self.bounds(generation), &self.entry.orbit);
        Mover::new(Bounds::around([min, max].into_iter()), orbit.shift, orbit.period())
    }

    /// [`Self::meeting`] for another ship. Most are parting, which is told without a division.
    fn meeting_with(&self, other: &Self, generation: u32) -> u32 {
        let (mine, theirs) = (&self.entry.orbit, &other.entry.orbit);
        let gain = |my: i64, their: i64| my * theirs.period() as i64 - their * mine.period() as i64;
        let gain = (gain(mine.shift.0, theirs.shift.0), gain(mine.shift.1, theirs.shift.1));
        match self.bounds(generation).recedes_from(other.bounds(generation), REACH as i64, gain) {
            true => NEVER,
            false => self.meeting(other.mover(generation), generation),
        }
    }

    /// The first generation from `generation` on at which it may touch `other`, whose time 0 that is.
    fn meeting(&self, other: Mover, generation: u32) -> u32 {
        let times = self.mover(generation).grown(REACH as i128).overlap(other);
        let first = *times.start().max(&0);
        if first > *times.end() {
            return NEVER;
        }
        // A meeting that is too far off to count up to is still a meeting.
        (first + i128::from(generation)).min((NEVER - 1).into()) as u32
    }

    fn cells_at(&self, generation: u32) -> Vec<Cell> {
        let cluster = Cluster { orbit: Rc::clone(&self.entry.orbit), origin: self.origin };
        cluster.cells_at((generation - self.launched).into()).collect()
    }
}

#[derive(Default)]
pub(super) struct Fleet {
    ships: Vec<Ship>,
    /// When a newcomer may meet each of them.
    meetings: Vec<u32>,
    /// Every ship is clear of the field's cells and of the others before this generation.
    clear_until: u32,
}

impl Fleet {
    pub fn clear(&mut self) {
        self.ships.clear();
    }

    pub fn len(&self) -> usize {
        self.ships.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.ships.iter().map(|ship| &*ship.entry)
    }

    pub fn cells_at(&self, generation: u32) -> impl Iterator<Item = Cell> {
        self.ships.iter().flat_map(move |ship| ship.cells_at(generation))
    }

    /// Takes in a ship whose first phase is at `origin`, unless it would have to be put back at once.
    pub fn launch(&mut self, entry: &Rc<Entry>, origin: Cell, generation: u32) -> bool {
        let entry = Rc::clone(entry);
        let ship = Ship { entry, origin, launched: generation, clear_until: 0, alone_until: NEVER };
        self.meetings.clear();
        self.meetings.extend(self.ships.iter().map(|other| other.meeting_with(&ship, generation)));
        let alone_until = self.meetings.iter().copied().min().unwrap_or(NEVER);
        if alone_until < generation + PASS as u32 {
            return false;
        }
        for (other, &meeting) in self.ships.iter_mut().zip(&self.meetings) {
            other.alone_until = other.alone_until.min(meeting);
        }
        self.ships.push(Ship { alone_until, ..ship });
        self.clear_until = 0;
        true
    }

    /// Puts back each ship that is not proved clear for the pass that starts at `generation`, unless
    /// one of those is off the field.
    #[inline]
    pub fn make_way(&mut self, field: &mut Field, generation: u32) -> Option<()> {
        if self.clear_until < generation + PASS as u32 {
            self.prove_clear(field, generation)?;
            let until = self.ships.iter().map(|ship| ship.clear_until.min(ship.alone_until));
            self.clear_until = until.min().unwrap_or(NEVER);
        }
        Some(())
    }

    fn prove_clear(&mut self, field: &mut Field, generation: u32) -> Option<()> {
        let end = generation + PASS as u32;
        let mut at = 0;
        while let Some(ship) = self.ships.get_mut(at) {
            at += 1;
            if ship.clear_until < end {
                let zone = ship.zone(generation);
                let gap = zone.leads(field.extent()).into_iter().fold(0, i64::max);
                if gap > 0 || field.is_clear(zone) {
                    // Neither the ship nor the field's cells are faster than light.
                    ship.clear_until = end.max(generation + gap as u32 / 2);
                }
            }
            if ship.clear_until.min(ship.alone_until) < end {
                let ship = self.ships.swap_remove(at - 1);
                let hull = ship.hull_at(generation);
                if !INTERIOR.contains(hull) {
                    return None;
                }
                field.add(ship.cells_at(generation).into_iter(), hull);
                // The field now has cells that did not spread from those that the proofs saw.
                self.ships.iter_mut().for_each(|ship| ship.clear_until = 0);
                at = 0;
            }
        }
        Some(())
    }

    /// Whether no ship will ever meet another, or come near `area`, after `generation`.
    pub fn has_left(&self, area: Area, generation: u32) -> bool {
        self.ships.iter().all(|ship| {
            ship.alone_until == NEVER
                && ship.hull_at(generation).recedes_from(area, CLEARANCE, ship.entry.orbit.shift)
        })
    }

    /// Whether no ship will ever meet another, or any of `clusters`, whose time 0 is `generation`.
    pub fn avoids(&self, clusters: &[Cluster], generation: u32) -> bool {
        let (still, moving): (Vec<_>, Vec<_>) =
            clusters.iter().map(Cluster::mover).partition(|mover| mover.velocity.is_zero());
        let all_still = Mover::together(still.iter().copied());
        self.ships.iter().all(|ship| {
            let misses = |&mover: &Mover| ship.meeting(mover, generation) == NEVER;
            ship.alone_until == NEVER
                && moving.iter().all(misses)
                && (all_still.iter().all(misses) || still.iter().all(misses))
        })
    }
}
