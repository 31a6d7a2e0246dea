//! What each shape is made of, as the census of an analysis finds it, kept from soup to soup.

use super::area::{Area, Shape};
use crate::analysis::census::split;
use crate::analysis::orbit::Orbit;
use crate::analysis::symmetry::{LatticeMap, symmetries};
use crate::engine::Run;
use crate::error::Result;
use crate::hash::HashMap;
use crate::store::Reservation;
use std::rc::Rc;

/// What an entry takes beside its shape and its cells.
const BYTES_PER_ENTRY: usize = 512;

/// All is forgotten past this size, or past this part of the memory limit.
const MAX_BYTES: usize = 16 << 20;
const LIMIT_DIVISOR: usize = 8;

/// A cluster that repeats when it is alone.
pub(super) struct Entry {
    pub orbit: Rc<Orbit>,
    /// Holds the cells of its first period.
    pub hull: Area,
    /// The number of each of its objects' apgcodes.
    pub objects: Vec<usize>,
    /// Whether none of them can be split further.
    pub is_thorough: bool,
}

impl Entry {
    pub fn is_ship(&self) -> bool {
        self.orbit.shift != (0, 0)
    }
}

pub(super) struct Catalogue {
    symmetries: Vec<LatticeMap>,
    entries: HashMap<Vec<u64>, Rc<Entry>>,
    pub apgcodes: Vec<String>,
    numbers: HashMap<String, usize>,
    /// Each orbit has a reservation of its own, so this counts it a second time, but bounds the sum.
    reservation: Reservation,
}

impl Catalogue {
    pub fn new(run: &Run) -> Self {
        Self {
            symmetries: symmetries(run.rule()),
            entries: HashMap::default(),
            apgcodes: Vec::new(),
            numbers: HashMap::default(),
            reservation: run.reservation(),
        }
    }

    pub fn is_full(&self) -> bool {
        let Self { reservation, .. } = self;
        reservation.bytes() > MAX_BYTES.min(reservation.budget().limit() / LIMIT_DIVISOR)
    }

    pub fn get(&self, shape: &Shape) -> Option<&Rc<Entry>> {
        self.entries.get(&shape.0)
    }

    /// The entry of a shape at an even generation, if it repeats within `most` generations.
    pub fn find(&mut self, shape: &Shape, most: u64, run: &mut Run) -> Result<Option<Rc<Entry>>> {
        if let Some(entry) = self.get(shape) {
            return Ok((entry.orbit.period() <= most).then(|| Rc::clone(entry)));
        }
        let Some(orbit) = Orbit::find_or_fail(&shape.cells(), false, most, run)? else {
            return Ok(None);
        };
        let cells: usize = orbit.phases.iter().map(|phase| size_of_val(&**phase)).sum();
        let bytes = self.reservation.bytes() + BYTES_PER_ENTRY + size_of_val(&*shape.0) + cells;
        run.reserve(&mut self.reservation, bytes, "the census")?;
        let (parts, is_thorough) = split(&orbit, run)?;
        let mut objects = Vec::new();
        for part in parts {
            let apgcode = part.apgcode(&self.symmetries, run)?;
            objects.push(*self.numbers.entry(apgcode).or_insert_with_key(|apgcode| {
                self.apgcodes.push(apgcode.clone());
                self.apgcodes.len() - 1
            }));
        }
        let hull = Area::around(orbit.phases.iter().flatten().copied());
        let entry = Rc::new(Entry { orbit: Rc::new(orbit), hull, objects, is_thorough });
        self.entries.insert(shape.0.clone(), Rc::clone(&entry));
        Ok(Some(entry))
    }
}
