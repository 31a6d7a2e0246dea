//! Looks for ships among the tiles that are awake.

use super::Searcher;
use super::area::Area;
use super::catalogue::Entry;
use super::fleet::CLEARANCE;
use crate::engine::Run;
use crate::error::Result;
use crate::geometry::Cell;
use crate::kernel::field::{Change, SIDE};
use std::rc::Rc;

/// A stack is searched for a ship if its population is steady, with at most this many births.
const MAX_SHIP_BIRTHS: u32 = 12;

/// Cells within this distance of a ship would soon have it put back, so they go with it or it stays.
const SHIP_MARGIN: i64 = CLEARANCE + 2;

/// Running a cluster alone costs as much as a soup, so in here only small ships that have been seen
/// before are taken off the field. Little but ships gets further out, so there any cluster is tried.
const CROWDED: Area = Area::inside(6);
const MAX_KNOWN_SHIP_SIDE: i64 = 8;
const MAX_NEW_SHIP_SIDE: i64 = 64;
const MAX_NEW_SHIP_PERIOD: u64 = 96;

impl Searcher {
    /// Takes ships off the field, and sums up what the last pass changed, wherever that was.
    pub(super) fn survey(&mut self, run: &mut Run) -> Result<u32> {
        self.field.list_changes(&mut self.changes);
        let mut signature = 0u32;
        for at in 0..self.changes.len() {
            let Change { stack, births, deaths } = self.changes[at];
            signature = signature.wrapping_add(births << 16 | deaths);
            let is_crowded =
                CROWDED.contains(Area::of_cell(((stack.column * SIDE) as i64, stack.top() as i64)));
            let may_be_ship = !is_crowded || births == deaths && births <= MAX_SHIP_BIRTHS;
            if births > 0
                && may_be_ship
                && let Some(seed) = self.field.newborn(stack)
            {
                self.launch(seed, is_crowded, run)?;
            }
        }
        Ok(signature)
    }

    /// Moves the cells round `seed` to the fleet, if they are a ship with room about it.
    fn launch(&mut self, seed: Cell, is_crowded: bool, run: &mut Run) -> Result<()> {
        let max_side = if is_crowded { MAX_KNOWN_SHIP_SIDE } else { MAX_NEW_SHIP_SIDE };
        let mut area = Area::of_cell(seed);
        loop {
            let wider = self.field.list_cells(area.grown(SHIP_MARGIN), &mut self.strips);
            if wider.longer_side() > max_side {
                return Ok(());
            } else if wider == area {
                break;
            }
            area = wider;
        }
        let origin = self.shape.set(&self.strips);
        let entry = match is_crowded {
            true => self.catalogue.get(&self.shape).cloned(),
            false => self.catalogue.find(&self.shape, MAX_NEW_SHIP_PERIOD, run)?,
        };
        let is_launched = |entry: Rc<Entry>| {
            entry.is_ship() && self.fleet.launch(&entry, origin, self.generation)
        };
        if entry.is_some_and(is_launched) {
            self.field.remove(&self.strips, area);
        }
        Ok(())
    }
}
