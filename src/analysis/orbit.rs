//! Small patterns that repeat, with every phase listed.

use super::code::{MAX_CODE_AREA, best_body_of, code, code_prefix};
use super::motion::{Bounds, Mover};
use super::symmetry::LatticeMap;
use crate::engine::Run;
use crate::error::{ErrorKind, Result};
use crate::geometry::Cell;
use crate::rule::Rule;
use crate::store::Reservation;
use std::rc::Rc;

/// The cells in all the phases of one orbit.
const MAX_CELLS: usize = 1 << 23;

/// The first patch, the last, and the next, which may be larger.
const PATCHES_HELD: usize = 4;

/// Sorts `cells` and moves their box's corner to (0, 0), and returns where the corner was.
pub(super) fn normalise(cells: &mut [Cell]) -> Cell {
    let corner =
        cells.iter().fold((i64::MAX, i64::MAX), |(left, top), &(x, y)| (left.min(x), top.min(y)));
    cells.iter_mut().for_each(|(x, y)| (*x, *y) = (*x - corner.0, *y - corner.1));
    cells.sort_unstable();
    corner
}

pub(super) struct Orbit {
    /// The sorted cells of each generation of one period.
    pub phases: Vec<Vec<Cell>>,
    pub shift: Cell,
    /// Whether the first phase is at an odd generation of a rule that alternates.
    pub odd: bool,
    /// Holds every phase, if it is moved smoothly at the orbit's speed.
    bounds: Bounds,
    /// Counts the phases against the budget, unless they are a part of another orbit's.
    _reservation: Option<Reservation>,
}

impl Orbit {
    /// Runs normalised `cells` alone until they repeat, for at most `most` generations, and while there is room.
    pub fn find(cells: &[Cell], odd: bool, most: u64, run: &mut Run) -> Result<Option<Self>> {
        match Self::find_or_fail(cells, odd, most, run) {
            Err(error) if error.kind() == ErrorKind::Memory => Ok(None),
            outcome => outcome,
        }
    }

    /// [`Self::find`], for which a lack of room is an error.
    pub fn find_or_fail(
        cells: &[Cell],
        odd: bool,
        most: u64,
        run: &mut Run,
    ) -> Result<Option<Self>> {
        let mut reservation = run.reservation();
        let first = run.patch_of(cells, odd);
        // Most clusters do not repeat, so no phase is listed until one is known to.
        let (mut patch, mut held) = (first.clone(), cells.len());
        for period in 1..=most {
            run.check()?;
            run.reserve(&mut reservation, PATCHES_HELD * patch.bytes(), "an orbit")?;
            patch = run.next_patch(&patch);
            held += patch.population();
            if patch.is_empty() || held > MAX_CELLS {
                break;
            }
            let Some(shift) = patch.shift_from(&first) else { continue };
            let listed = held * size_of::<Cell>() + period as usize * size_of::<Vec<Cell>>();
            run.reserve(&mut reservation, listed + PATCHES_HELD * patch.bytes(), "an orbit")?;
            let mut phases = vec![cells.to_vec()];
            patch = first;
            for _ in 1..period {
                run.check()?;
                patch = run.next_patch(&patch);
                phases.push(patch.cells());
            }
            reservation.force(listed);
            return Ok(Some(Self {
                _reservation: Some(reservation),
                ..Self::new(phases, shift, odd)
            }));
        }
        Ok(None)
    }

    pub fn new(phases: Vec<Vec<Cell>>, shift: Cell, odd: bool) -> Self {
        let all = Bounds::around(phases.iter().flatten().copied());
        Self {
            bounds: all.union(all.moved((-shift.0, -shift.1))),
            phases,
            shift,
            odd,
            _reservation: None,
        }
    }

    /// An orbit of the least period that these phases have.
    pub fn reduced(mut phases: Vec<Vec<Cell>>, shift: Cell, odd: bool, rule: &Rule) -> Self {
        let period = phases.len();
        let part = |length: usize| {
            (shift.0 * length as i64 / period as i64, shift.1 * length as i64 / period as i64)
        };
        let repeats = |&length: &usize| {
            period.is_multiple_of(length)
                && !(rule.alternates() && length % 2 == 1)
                // The first phase decides, unless the object was cut out of something longer.
                && (phases.iter().zip(&phases[length..]))
                    .all(|(phase, later)| moved(phase, part(length)).eq(later.iter().copied()))
        };
        let least = (1..period).find(repeats).unwrap_or(period);
        phases.truncate(least);
        Self::new(phases, part(least), odd)
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// The shortest code, then the first in ASCII order, over the phases and these orientations.
    pub fn apgcode(&self, symmetries: &[LatticeMap], run: &Run) -> Result<String> {
        let alternates = run.rule().alternates();
        let is_codable = |(at, phase): &(usize, &Vec<Cell>)| {
            let Bounds { min, max } = Bounds::around(phase.iter().copied());
            (max.0 - min.0 + 3).saturating_mul(max.1 - min.1 + 3) <= MAX_CODE_AREA
                && !(alternates && self.odd != (at % 2 == 1))
        };
        let phases = self.phases.iter().enumerate().take_while(|_| run.check().is_ok());
        let best = best_body_of(phases.filter(is_codable).map(|(_, phase)| &phase[..]), symmetries);
        let prefix = code_prefix(self.shift != (0, 0), &self.period().into(), || {
            self.phases[0].len().into()
        });
        run.check()?;
        Ok(code(&prefix, best))
    }
}

fn moved(cells: &[Cell], (dx, dy): Cell) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&(x, y)| (x + dx, y + dy))
}

/// Cells that touch no others: an orbit at a place, in its first phase at time 0.
#[derive(Clone)]
pub(super) struct Cluster {
    pub orbit: Rc<Orbit>,
    pub origin: Cell,
}

impl Cluster {
    /// Where its cells are, or would have been, if nothing disturbs it.
    pub fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let (period, shift) = (self.orbit.period() as i64, self.orbit.shift);
        let (laps, phase) = (time.div_euclid(period), time.rem_euclid(period) as usize);
        moved(
            &self.orbit.phases[phase],
            (self.origin.0 + laps * shift.0, self.origin.1 + laps * shift.1),
        )
    }

    pub fn mover(&self) -> Mover {
        Mover::new(self.orbit.bounds.moved(self.origin), self.orbit.shift, self.orbit.period())
    }
}
