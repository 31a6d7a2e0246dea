//! What a trail is made of.
//!
//! A tail's changes, summed back towards the head, are its trail and its strays with nothing else. A
//! stretch of that is run alone and watched from the tail, until it repeats. Its phases are then split
//! into objects as in any census, and those that the ends of the stretch have cut are left out.

use crate::analysis::analyser::Analyser;
use crate::analysis::census::split;
use crate::analysis::orbit::{Cluster, Orbit};
use crate::engine::{Model, State, Tail};
use crate::error::Result;
use crate::geometry::{Axis, Cell, Point, Rect};
use crate::hash::HashSet;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::ops::Range;
use std::rc::Rc;

/// The longest period of what a trail is made of.
const MAX_PERIOD: u64 = 1 << 14;

/// The most cells in all the phases of a stretch of trail, and of the strays, which a verdict can do without.
const MAX_CELLS: usize = 1 << 23;
const MAX_STRAY_CELLS: usize = 1 << 21;
const BYTES_PER_CELL: usize = 100;

/// A tail no larger than this leaves room in 64 bits for a stretch behind it.
const MAX_SIDE_BITS: u64 = 58;

/// An object may be twice as long as the distance at which the trail repeats, within these limits.
const OBJECT_LENGTH: Range<i64> = 64..2048;

/// Cells further apart than this share no neighbour.
const REACH: i64 = 2;

/// A tail with its trail, alone. Distances are along the main axis of its step, away from the head,
/// and the trail is regular at all that are negative.
struct Line {
    state: State,
    /// The corner of the tail that is nearest the head, from which cells are counted.
    anchor: Point,
    axis: Axis,
    sign: i64,
    /// The tail's length, and its step and its own shift in a lap.
    length: i64,
    step: Cell,
    shift: Point,
    lap: u64,
    /// Holds every phase that is looked at.
    bounds: Rect,
}

/// The phases of a stretch of a line, as objects.
struct Stretch {
    whole: Vec<Cluster>,
    cut: Vec<Cluster>,
    /// The cells of each phase in the part that was asked for.
    populations: Vec<u64>,
}

pub(super) struct Trail {
    line: Line,
    /// The generations in which the head makes one repeat of the trail.
    pub span: u64,
    /// The objects of one repeat, and its cells in each phase.
    pub objects: Vec<Cluster>,
    pub populations: Vec<u64>,
    pub has_wick: bool,
}

fn small(point: &Point) -> Cell {
    point.x.to_i64().zip(point.y.to_i64()).expect("it is no more than light goes in two laps")
}

impl Line {
    fn along(&self, (x, y): Cell) -> i64 {
        self.sign * if self.axis == Axis::X { x } else { y }
    }

    /// How far along the tail has gone after some generations.
    fn drift(&self, time: u64) -> i64 {
        let in_lap = i128::from(self.along(small(&self.shift)));
        (in_lap * i128::from(time)).div_euclid(self.lap.into()) as i64
    }

    /// The cells at these distances from the tail, after some generations.
    fn band(&self, range: &Range<i64>, time: u64) -> Rect {
        let ends = [range.start, range.end - 1].map(|at| self.sign * (at + self.drift(time)));
        let (low, high, mut band) =
            (ends[0].min(ends[1]), ends[0].max(ends[1]), self.bounds.clone());
        match self.axis {
            Axis::X => (band.min_x, band.max_x) = (&self.anchor.x + low, &self.anchor.x + high),
            Axis::Y => (band.min_y, band.max_y) = (&self.anchor.y + low, &self.anchor.y + high),
        }
        band
    }

    /// The shift by which the trail repeats, if the head makes one repeat in `span` generations.
    fn repeat(&self, span: u64) -> Option<Cell> {
        Point::new(self.step.0, self.step.1).part(span, self.lap).map(|repeat| small(&repeat))
    }

    /// One repeat of the regular trail, out of the tail's reach for the longest period.
    fn regular(&self, repeat: Cell) -> Range<i64> {
        let end = -Self::clearance(self.lap);
        end - self.along(repeat)..end
    }

    /// So far from a stretch, nothing can affect it while it is watched.
    fn clearance(lap: u64) -> i64 {
        2 * lap.min(MAX_PERIOD) as i64 + OBJECT_LENGTH.end
    }

    fn margin(&self, repeat: Cell) -> i64 {
        (2 * self.along(repeat)).clamp(OBJECT_LENGTH.start, OBJECT_LENGTH.end)
    }

    fn start_of(&self, object: &Cluster) -> Option<i64> {
        object.cells_at(0).map(|cell| self.along(cell)).min()
    }

    /// Whether no gap across the line breaks an object.
    fn is_unbroken(&self, object: &Cluster) -> bool {
        let mut distances: Vec<i64> = object.cells_at(0).map(|cell| self.along(cell)).collect();
        distances.sort_unstable();
        distances.windows(2).all(|pair| pair[1] - pair[0] <= REACH)
    }
}

impl Trail {
    pub fn is_empty(&self) -> bool {
        self.populations[0] == 0
    }

    pub fn moves(&self) -> bool {
        self.line.shift != Point::default()
    }

    /// Where the objects' cells are counted from.
    pub fn anchor(&self) -> &Point {
        &self.line.anchor
    }

    /// The cells that a lap adds, at one phase.
    pub fn gain(&self, phase: usize, lap: u64) -> BigUint {
        BigUint::from(self.populations[phase % self.populations.len()]) * (lap / self.span)
    }
}

impl Analyser<'_, '_> {
    /// The trails of a head with this `period`, if each is of a kind that lasts for ever.
    pub(super) fn trails(&mut self, model: &Model, period: u64) -> Result<Option<Vec<Trail>>> {
        model
            .tails
            .iter()
            .map(|tail| self.trail(model, tail, period).transpose())
            .collect::<Option<Result<_>>>()
            .transpose()
    }

    fn trail(&mut self, model: &Model, tail: &Tail, head_period: u64) -> Result<Option<Trail>> {
        let Some(line) = self.line(model, tail)? else { return Ok(None) };
        let Some(period) = self.period_of(&line, &line.regular(line.step))? else {
            return Ok(None);
        };
        let span = period.lcm(&head_period);
        let Some(repeat) = line.repeat(span) else { return Ok(None) };
        let range = line.regular(repeat);
        let Some(Stretch { mut whole, mut cut, populations }) =
            self.stretch(&line, &range, line.margin(repeat), period, MAX_CELLS)?
        else {
            return Ok(None);
        };
        whole.retain(|object| line.start_of(object).is_some_and(|at| range.contains(&at)));
        cut.retain(|object| object.cells_at(0).any(|cell| range.contains(&line.along(cell))));
        // Ships that do not keep pace take each other's places, and so seem one object with gaps.
        let is_wick = |object: &Cluster| line.shift == Point::default() && line.is_unbroken(object);
        let (lasts, has_wick) = (cut.iter().all(is_wick), !cut.is_empty());
        Ok(lasts.then_some(Trail { line, span, objects: whole, populations, has_wick }))
    }

    /// The objects at a trail's tail that are not where the regular trail would have them.
    pub(super) fn strays(&mut self, trail: &Trail) -> Result<Option<Vec<Cluster>>> {
        let line = &trail.line;
        let repeat = line.repeat(trail.span).expect("it was found to repeat");
        let (range, margin) = (-line.along(repeat)..line.length, line.margin(repeat));
        let Some(period) = self.period_of(line, &range)? else { return Ok(None) };
        let Some(Stretch { mut whole, .. }) =
            self.stretch(line, &range, margin + period as i64, period, MAX_STRAY_CELLS)?
        else {
            return Ok(None);
        };
        let in_first_repeat = |object: &Cluster| -> Vec<Cell> {
            let back = line.start_of(object).unwrap_or(0).div_euclid(line.along(repeat));
            object.cells_at(0).map(|(x, y)| (x - back * repeat.0, y - back * repeat.1)).collect()
        };
        let regular: HashSet<Vec<Cell>> = trail.objects.iter().map(in_first_repeat).collect();
        whole.retain(|object| {
            object.cells_at(0).any(|cell| line.along(cell) >= range.start)
                && !regular.contains(&in_first_repeat(object))
        });
        Ok(Some(whole))
    }

    fn line(&mut self, model: &Model, tail: &Tail) -> Result<Option<Line>> {
        let (ends, step) = (tail.bounds(self.run), small(&tail.step));
        if ends.longer_side().bits() > MAX_SIDE_BITS {
            return Ok(None);
        }
        let (axis, stride, length) = match step.0.abs() >= step.1.abs() {
            true => (Axis::X, step.0, ends.width()),
            false => (Axis::Y, step.1, ends.height()),
        };
        let length = length.to_i64().expect("it is not too large");
        let anchor = match stride > 0 {
            true => ends.corner(),
            false => Point::new(ends.max_x().clone(), ends.max_y().clone()),
        };
        let laps = (length + 2 * Line::clearance(model.lap)) / stride.abs() + 3;
        let behind = tail.trail(self.run, &BigInt::from(-laps))?;
        let mut state = model.start.clone();
        state.root = self.run.shifted(&behind, &tail.step)?;
        let bounds = self.run.bounding_box(&state.root).expect("its far end has cells");
        let (bounds, shift, lap) = (bounds.grown(MAX_PERIOD), model.shift_of(tail), model.lap);
        Ok(Some(Line {
            state,
            anchor,
            axis,
            sign: stride.signum(),
            length,
            step,
            shift,
            lap,
            bounds,
        }))
    }

    /// The least period of a range that holds a whole repeat of the trail, as seen from the tail.
    fn period_of(&mut self, line: &Line, range: &Range<i64>) -> Result<Option<u64>> {
        let mut later = line.state.clone();
        for period in (1..=line.lap.min(MAX_PERIOD)).filter(|&it| line.lap.is_multiple_of(it)) {
            let shift = line.shift.part(period, line.lap);
            let Some(shift) = shift.filter(|_| !self.run.is_odd(&period.into())) else { continue };
            self.run.advance(&mut later, &(&line.state.generation + period))?;
            let change = self.run.change(&line.state, &later, &shift)?;
            if self.run.cropped(&change, &line.band(range, 0))?.tree().is_empty() {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }

    /// The objects in `range` and a `margin` on either side, unless their phases have over `most` cells.
    fn stretch(
        &mut self,
        line: &Line,
        range: &Range<i64>,
        margin: i64,
        period: u64,
        most: usize,
    ) -> Result<Option<Stretch>> {
        let seen = range.start - margin..range.end + margin;
        let (mut state, mut reservation) = (line.state.clone(), self.run.reservation());
        let (mut phases, mut populations, mut held) = (Vec::new(), Vec::new(), 0);
        for time in 0..period {
            self.run.advance(&mut state, &(&line.state.generation + time))?;
            let part = self.run.cropped(&state.root, &line.band(&seen, time))?;
            let count = self.run.population(&part).to_usize();
            let Some(count) = count.filter(|&count| count <= most - held) else { return Ok(None) };
            held += count;
            self.run.reserve(&mut reservation, held * BYTES_PER_CELL, "a list of a trail")?;
            let mut cells: Vec<Cell> = self.run.cells(&part, &line.anchor).collect();
            cells.sort_unstable();
            let is_counted =
                |cell: &&Cell| range.contains(&(line.along(**cell) - line.drift(time)));
            populations.push(cells.iter().filter(is_counted).count() as u64);
            phases.push(cells);
        }
        let mut objects = Vec::new();
        if held > 0 {
            let shift = small(&line.shift.part(period, line.lap).expect("it has repeated"));
            let odd = self.run.is_odd(&line.state.generation);
            objects = split(&Orbit::new(phases, shift, odd), self.run)?.0;
        }
        // Beyond this a cell may have neighbours, or neighbours of neighbours, that were cropped.
        let inner = seen.start + 2 * REACH..seen.end - 2 * REACH;
        let is_whole = |object: &Cluster| {
            (0..object.orbit.period()).all(|time| {
                let mut cells = object.cells_at(time as i64);
                cells.all(|cell| inner.contains(&(line.along(cell) - line.drift(time))))
            })
        };
        let (whole, cut) = (objects.into_iter())
            .map(|orbit| Cluster { orbit: Rc::new(orbit), origin: (0, 0) })
            .partition(is_whole);
        Ok(Some(Stretch { whole, cut, populations }))
    }
}
