//! Runs one soup after another until it is proved to have settled, and tells its objects.
//!
//! The proof is that of an analysis: clusters that did not touch for as long as they take to repeat,
//! and whose paths never cross. So the census is the same, and only the way there is shorter.

mod area;
mod catalogue;
mod field;
mod fleet;
mod rhythm;
mod survey;
#[cfg(test)]
mod tests;

use crate::analysis::ash::Ash;
use crate::analysis::orbit::Cluster;
use crate::engine::Run;
use crate::error::Result;
use crate::geometry::Cell;
use crate::kernel::Kernel;
use crate::kernel::field::{Change, PASS};
use crate::store::Reservation;
use area::{Area, Shape, Strip};
use catalogue::{Catalogue, Entry};
use field::{Field, INTERIOR};
use fleet::Fleet;
use rhythm::Rhythm;
use std::rc::Rc;

/// The generations between looks for ships and for a period. The common periods divide it.
const SURVEY_EVERY: u32 = 48;

/// A soup is given up after this many generations, or passes over a stack of tiles, or with this many ships in flight.
const MAX_GENERATIONS: u32 = 1 << 17;
const MAX_WORK: u32 = 1 << 20;
const MAX_SHIPS: usize = 512;

/// What a soup has become.
pub(super) struct Settled<'a> {
    /// Its lifespan is at most this.
    pub by: u32,
    /// One number for each of its objects, which [`Searcher::apgcode`] explains.
    pub objects: &'a [usize],
    /// Whether none of them can be split further.
    pub is_thorough: bool,
}

pub(super) struct Searcher {
    field: Field,
    fleet: Fleet,
    catalogue: Catalogue,
    generation: u32,
    /// The passes over a stack of tiles that this soup has taken.
    work: u32,
    /// The end of the last pass in which a tile was awake.
    busy_until: u32,
    // These are kept only for their memory.
    changes: Vec<Change>,
    strips: Vec<Strip>,
    shape: Shape,
    clusters: Vec<(Rc<Entry>, Cell)>,
    objects: Vec<usize>,
    _reservation: Reservation,
}

impl Searcher {
    pub fn new(kernel: Kernel, run: &mut Run) -> Result<Self> {
        let mut reservation = run.reservation();
        run.reserve(&mut reservation, Field::BYTES, "a search")?;
        Ok(Self {
            field: Field::new(kernel),
            fleet: Fleet::default(),
            catalogue: Catalogue::new(run),
            generation: 0,
            work: 0,
            busy_until: 0,
            changes: Vec::new(),
            strips: Vec::new(),
            shape: Shape::default(),
            clusters: Vec::new(),
            objects: Vec::new(),
            _reservation: reservation,
        })
    }

    pub fn apgcode(&self, object: usize) -> &str {
        &self.catalogue.apgcodes[object]
    }

    /// Whether it is time to [`forget`](Self::forget).
    pub fn is_full(&self) -> bool {
        self.catalogue.is_full()
    }

    /// Frees what it has learnt. Earlier numbers of objects then mean nothing.
    pub fn forget(&mut self, run: &Run) {
        self.catalogue = Catalogue::new(run);
    }

    /// Runs some `cells` near (0, 0). It gives `None` if they do not soon settle on the field.
    pub fn settle(&mut self, cells: &[Cell], run: &mut Run) -> Result<Option<Settled<'_>>> {
        self.load(cells);
        let Some(by) = self.evolve(run)? else { return Ok(None) };
        self.objects.clear();
        let mut is_thorough = true;
        for entry in self.clusters.iter().map(|(entry, _)| &**entry).chain(self.fleet.entries()) {
            self.objects.extend_from_slice(&entry.objects);
            is_thorough &= entry.is_thorough;
        }
        Ok(Some(Settled { by, objects: &self.objects, is_thorough }))
    }

    /// Runs `cells` to an even generation not long before `end`, and gives that and what they are then.
    pub fn replay(
        &mut self,
        cells: &[Cell],
        end: u32,
        run: &mut Run,
    ) -> Result<Option<(u32, Vec<Cell>)>> {
        self.load(cells);
        while self.generation + PASS as u32 <= end {
            if self.advance(false).is_none() {
                return Ok(None);
            } else if self.generation.is_multiple_of(SURVEY_EVERY) {
                run.check()?;
                self.survey(run)?;
            }
        }
        self.field.list_cells(self.field.extent(), &mut self.strips);
        let on_field = self.strips.iter().flat_map(|strip| strip.each_cell());
        Ok(Some((self.generation, on_field.chain(self.fleet.cells_at(self.generation)).collect())))
    }

    fn load(&mut self, cells: &[Cell]) {
        self.field.clear();
        self.fleet.clear();
        (self.generation, self.work, self.busy_until) = (0, 0, 0);
        let (x, y) = Field::CENTRE;
        let area = Area::around(cells.iter().copied()).union(Area::of_cell((0, 0))).moved((x, y));
        assert!(INTERIOR.contains(area), "a soup is far smaller than the field");
        self.field.add(cells.iter().map(|cell| (cell.0 + x, cell.1 + y)), area);
    }

    /// Goes on until `clusters` and `fleet` are all that there will ever be, and says from when.
    fn evolve(&mut self, run: &mut Run) -> Result<Option<u32>> {
        let (mut rhythm, mut next_try) = (Rhythm::default(), 0);
        while self.generation < MAX_GENERATIONS
            && self.work < MAX_WORK
            && self.fleet.len() < MAX_SHIPS
        {
            run.check()?;
            for _ in 0..SURVEY_EVERY / PASS as u32 {
                if self.advance(false).is_none() {
                    return Ok(None);
                }
                if self.field.is_asleep()
                    && self.fleet.has_left(self.field.extent(), self.generation)
                {
                    let by = self.busy_until;
                    return Ok((self.separate(PASS as u32, run)? == Some(true)).then_some(by));
                }
            }
            if self.field.is_asleep() {
                continue;
            }
            let period = rhythm.hear(self.survey(run)?);
            if let Some(period) = period.filter(|_| self.generation >= next_try) {
                let (start, window) = (self.generation, period * SURVEY_EVERY);
                let Some(is_separate) = self.separate(window, run)? else { return Ok(None) };
                if is_separate && self.never_meet(start, window, run)? {
                    return Ok(Some(start));
                }
                next_try = self.generation + self.generation / 4;
            }
        }
        Ok(None)
    }

    /// Goes on by a pass, unless the soup has outgrown the field, after which nothing of it is valid.
    #[inline]
    fn advance(&mut self, is_traced: bool) -> Option<()> {
        self.fleet.make_way(&mut self.field, self.generation)?;
        let stacks = self.field.advance(is_traced)?;
        (self.work, self.generation) = (self.work + stacks, self.generation + PASS as u32);
        if stacks > 0 {
            self.busy_until = self.generation;
        }
        Some(())
    }

    /// Goes on for `window` generations, and says whether the field was all `clusters` at their start:
    /// parts that repeat within that time, and that did not touch in it. `None` if it outgrew the field.
    fn separate(&mut self, window: u32, run: &mut Run) -> Result<Option<bool>> {
        let ships = self.fleet.len();
        self.field.start_trace();
        for _ in 0..window / PASS as u32 {
            let is_undisturbed = self.advance(true).map(|()| self.fleet.len() == ships);
            if is_undisturbed != Some(true) {
                self.field.forget_trace();
                return Ok(is_undisturbed);
            }
        }
        self.clusters.clear();
        let mut failure = Ok(());
        let all_repeat = self.field.take_clusters(&mut self.strips, |strips| {
            let origin = self.shape.set(strips);
            let entry = self.catalogue.find(&self.shape, window.into(), run);
            let entry = entry.map_err(|error| failure = Err(error)).ok().flatten();
            entry.map(|entry| self.clusters.push((entry, origin))).is_some()
        });
        failure.map(|()| Some(all_repeat))
    }

    /// Whether the `clusters`, which were watched from `start` for `window` generations, and the fleet stay apart.
    fn never_meet(&self, start: u32, window: u32, run: &Run) -> Result<bool> {
        let placed = |(entry, origin): &(Rc<Entry>, Cell)| Cluster {
            orbit: Rc::clone(&entry.orbit),
            origin: *origin,
        };
        let ash = Ash::of_clusters(self.clusters.iter().map(placed).collect(), window.into(), run);
        Ok(self.fleet.avoids(&ash.clusters, start) && ash.is_settled(run)?)
    }
}
