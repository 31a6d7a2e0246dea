//! Tells what a cluster is made of, and remembers it.

use super::clusters::{Clusters, ZONE};
use crate::analysis::analyser::Analyser;
use crate::analysis::census::split;
use crate::analysis::orbit::{Orbit, normalise};
use crate::analysis::symmetry::{LatticeMap, symmetries};
use crate::error::Result;
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::store::Reservation;
use crate::tree::{Block, Place, Scanner};

/// What an entry of a map takes beside its cells.
const BYTES_PER_ENTRY: usize = 192;

/// What is known of clusters is forgotten when it passes this part of the memory limit.
const CLUSTERS_DIVISOR: usize = 8;

/// An object in one phase and orientation.
pub(super) struct Shape {
    /// Counted from the corner of their box.
    pub cells: Vec<Cell>,
    pub apgcode: String,
}

enum Verdict {
    /// Its period, and the corner and the shape of each of its objects.
    Repeats(u64, Vec<(Cell, u32)>),
    /// It does not within this many generations.
    Restless(u64),
}

pub(super) struct Catalogue<'a, 'r> {
    pub analyser: Analyser<'a, 'r>,
    pub shapes: Vec<Shape>,
    /// Whether every cluster was split as far as it can be.
    pub is_thorough: bool,
    symmetries: Vec<LatticeMap>,
    numbers: HashMap<Vec<Cell>, u32>,
    verdicts: HashMap<Vec<Cell>, Verdict>,
    shape_bytes: usize,
    verdict_bytes: usize,
    reservation: Reservation,
}

impl<'a, 'r> Catalogue<'a, 'r> {
    pub fn new(analyser: Analyser<'a, 'r>) -> Self {
        Self {
            shapes: Vec::new(),
            is_thorough: true,
            symmetries: symmetries(analyser.run.rule()),
            numbers: HashMap::default(),
            verdicts: HashMap::default(),
            shape_bytes: Clusters::BYTES,
            verdict_bytes: 0,
            reservation: analyser.run.reservation(),
            analyser,
        }
    }

    /// The objects of normalised `cells`, or none unless they repeat within `most` generations.
    fn objects(&mut self, cells: &[Cell], most: u64) -> Result<&[(Cell, u32)]> {
        let is_open =
            |verdict: &Verdict| matches!(verdict, &Verdict::Restless(tried) if tried < most);
        if self.verdicts.get(cells).is_none_or(is_open) {
            let verdict = self.judge(cells, most)?;
            if self.verdict_bytes > self.reservation.budget().limit() / CLUSTERS_DIVISOR {
                (self.verdicts, self.verdict_bytes) = Default::default();
            }
            self.verdict_bytes += BYTES_PER_ENTRY + 2 * size_of_val(cells);
            let bytes = self.shape_bytes + self.verdict_bytes;
            self.analyser.run.reserve(&mut self.reservation, bytes, "the census")?;
            self.verdicts.insert(cells.to_vec(), verdict);
        }
        Ok(match &self.verdicts[cells] {
            Verdict::Repeats(period, objects) if *period <= most => objects,
            _ => &[],
        })
    }

    fn judge(&mut self, cells: &[Cell], most: u64) -> Result<Verdict> {
        let odd = self.analyser.run.is_odd(&self.analyser.origin().generation);
        let run = &mut *self.analyser.run;
        run.poll()?;
        let Some(orbit) = Orbit::find_or_fail(cells, odd, most, run)? else {
            return Ok(Verdict::Restless(most));
        };
        let (parts, is_thorough) = split(&orbit, run)?;
        self.is_thorough &= is_thorough;
        let mut objects = Vec::new();
        for part in parts {
            let mut cells = part.phases[0].clone();
            let corner = normalise(&mut cells);
            if !self.numbers.contains_key(&cells) {
                let apgcode = part.apgcode(&self.symmetries, run)?;
                self.shape_bytes += 2 * (BYTES_PER_ENTRY + size_of_val(&*cells) + apgcode.len());
                self.numbers.insert(cells.clone(), self.shapes.len() as u32);
                self.shapes.push(Shape { cells: cells.clone(), apgcode });
            }
            objects.push((corner, self.numbers[&cells]));
        }
        Ok(Verdict::Repeats(orbit.period(), objects))
    }
}

/// Finds the objects of the clusters that repeat within `most` generations.
pub(super) struct Round<'c, 'a, 'r> {
    pub catalogue: &'c mut Catalogue<'a, 'r>,
    pub clusters: Clusters,
    pub most: u64,
}

impl Scanner<2> for Round<'_, '_, '_> {
    fn poll(&mut self) -> Result<()> {
        self.catalogue.analyser.run.poll()
    }

    fn scan(&mut self, [cells, envelope]: [Block; 2], places: &mut Vec<Place>) -> Result<()> {
        self.poll()?;
        self.clusters.load(cells, envelope);
        while let Some(mut cells) = self.clusters.next_cells() {
            let (left, top) = normalise(&mut cells);
            for &((x, y), kind) in self.catalogue.objects(&cells, self.most)? {
                let (x, y) = (left + x, top + y);
                if ZONE.contains(&x) && ZONE.contains(&y) {
                    let [x, y] = [x, y].map(|at| (at - ZONE.start) as u16);
                    places.push(Place { x, y, kind });
                }
            }
        }
        Ok(())
    }
}
