//! Finds the islands of an orbit, and the dead cells that they share.
//!
//! The cells of all phases are numbered in order. Each phase is sorted, so neighbours are found by
//! cursors that only move forward.

use super::orbit::Orbit;
use crate::engine::Run;
use crate::error::Result;
use crate::geometry::Cell;
use crate::hash::HashSet;
use crate::rule::{cell, neighbourhood_offsets};

/// The cells between looks at the watch.
const CHECK_EVERY: usize = 4096;

/// Disjoint sets of numbers, each known by its least.
#[derive(Clone)]
pub(super) struct Sets(Vec<usize>);

impl Sets {
    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The set of each member.
    pub fn labels(&mut self) -> &[usize] {
        // A member points to a lesser one, which by then points to its set.
        (0..self.0.len()).for_each(|member| self.0[member] = self.0[self.0[member]]);
        &self.0
    }
}

/// One generation of an orbit.
#[derive(Clone, Copy)]
struct Phase<'a> {
    cells: &'a [Cell],
    /// The number of the first cell.
    first: usize,
    /// What takes a position to where it is in `cells`. It undoes the shift when the orbit wraps round.
    back: Cell,
}

/// Each phase, and the first again.
fn phases(orbit: &Orbit) -> Vec<Phase<'_>> {
    let mut next = 0;
    let numbered = orbit.phases.iter().map(|cells| {
        next += cells.len();
        Phase { cells, first: next - cells.len(), back: (0, 0) }
    });
    let back = (-orbit.shift.0, -orbit.shift.1);
    numbered.chain([Phase { cells: &orbit.phases[0], first: 0, back }]).collect()
}

/// A number that sorts as the cell does, and takes one branch to compare.
#[inline]
fn rank((x, y): Cell) -> i128 {
    (i128::from(x) << 64) + i128::from(y)
}

/// Looks through a phase with a square of `SIDE` cells, at positions that come in sorted order.
struct Sweep<'a, const SIDE: usize> {
    phase: Phase<'a>,
    cursors: [usize; SIDE],
}

impl<'a, const SIDE: usize> Sweep<'a, SIDE> {
    fn new(phase: Phase<'a>) -> Self {
        Self { phase, cursors: [0; SIDE] }
    }

    /// Shows `visit` the number and the offset of each live cell in the square round a position.
    #[inline]
    fn around(&mut self, (x, y): Cell, mut visit: impl FnMut(usize, Cell)) {
        let (Phase { cells, first, back }, radius) = (self.phase, SIDE as i64 / 2);
        let (x, y) = (x + back.0, y + back.1);
        for (column, cursor) in (x - radius..).zip(&mut self.cursors) {
            let (top, bottom) = (rank((column, y - radius)), rank((column, y + radius)));
            while cells.get(*cursor).is_some_and(|&cell| rank(cell) < top) {
                *cursor += 1;
            }
            let mut at = *cursor;
            while let Some(cell) = cells.get(at).filter(|&&cell| rank(cell) <= bottom) {
                visit(first + at, (cell.0 - x, cell.1 - y));
                at += 1;
            }
        }
    }
}

impl Sweep<'_, 1> {
    /// The number of the cell at a position, if it lives.
    fn at(&mut self, position: Cell) -> Option<usize> {
        let mut found = None;
        self.around(position, |member, _| found = Some(member));
        found
    }
}

/// Joins the cells that touch, in one generation or the next.
pub(super) fn islands(orbit: &Orbit, run: &Run) -> Result<Sets> {
    let mut islands = Sets((0..orbit.phases.iter().map(Vec::len).sum()).collect());
    let phases = phases(orbit);
    let mut beside = Sweep::<3>::new(phases[0]);
    for (member, &cell) in phases[0].cells.iter().enumerate() {
        if member.is_multiple_of(CHECK_EVERY) {
            run.check()?;
        }
        beside.around(cell, |other, _| islands.join(member, other));
    }
    let (mut births, mut newborn) = (Vec::new(), Vec::new());
    for &[before, now] in phases.array_windows() {
        // Round the period every cell comes from these, so if they are one island there is no other.
        if (before.first..).take(before.cells.len()).all(|member| islands.find(member) == 0) {
            islands.0.fill(0);
            break;
        }
        let mut earlier = Sweep::<1>::new(before);
        for (member, &(x, y)) in (now.first..).zip(now.cells) {
            if member.is_multiple_of(CHECK_EVERY) {
                run.check()?;
            }
            let cell = (x - now.back.0, y - now.back.1);
            match earlier.at(cell) {
                Some(same) => islands.join(member, same),
                None => {
                    births.push(cell);
                    newborn.push(member);
                }
            }
        }
        // A survivor touches nothing that it did not touch before, except cells that are born.
        let mut parents = Sweep::<3>::new(before);
        let mut siblings = Sweep::<3>::new(Phase { cells: &births, first: 0, back: (0, 0) });
        for (&member, &cell) in newborn.iter().zip(&births) {
            if member.is_multiple_of(CHECK_EVERY) {
                run.check()?;
            }
            parents.around(cell, |other, _| islands.join(member, other));
            siblings.around(cell, |other, _| islands.join(member, newborn[other]));
        }
        births.clear();
        newborn.clear();
    }
    Ok(islands)
}

/// The neighbours of a dead cell, each as its island and its bit of the neighbourhood, and whether
/// the generation is odd.
pub(super) type Shore = (Vec<(usize, usize)>, bool);

/// The distinct surroundings of the cells that stay dead beside more than one island.
pub(super) fn shores(orbit: &Orbit, islands: &mut Sets, run: &Run) -> Result<Vec<Shore>> {
    let labels = islands.labels();
    // Each such cell is beside an island other than the largest, so that one need not be looked at.
    let mut firsts = labels[..orbit.phases[0].len()].to_vec();
    firsts.sort_unstable();
    let largest = firsts.chunk_by(usize::eq).max_by_key(|same| same.len()).map(|same| same[0]);
    let (mut shores, mut between) = (HashSet::<Shore>::default(), Vec::new());
    let mut shore = Shore::default();
    for (time, &now) in phases(orbit)[..orbit.phases.len()].iter().enumerate() {
        let mut near = Sweep::<5>::new(now);
        for (member, &(x, y)) in (now.first..).zip(now.cells) {
            if member.is_multiple_of(CHECK_EVERY) {
                run.check()?;
            }
            if Some(labels[member]) == largest {
                continue;
            }
            near.around((x, y), |other, (to_x, to_y)| {
                if labels[other] != labels[member] {
                    let is_shared = |&(dx, dy): &Cell| (dx - to_x).abs().max((dy - to_y).abs()) < 2;
                    let shared = neighbourhood_offsets().filter(is_shared);
                    between.extend(shared.map(|(dx, dy)| (x + dx, y + dy)));
                }
            });
        }
        between.sort_unstable();
        between.dedup();
        // Islands do not touch, so none of these cells lives now or is born next.
        let mut beside = Sweep::<3>::new(now);
        for position in between.drain(..) {
            shore.0.clear();
            beside.around(position, |member, (dx, dy)| {
                shore.0.push((labels[member], cell::at(dx, dy)));
            });
            shore.1 = run.rule().alternates() && orbit.odd ^ (time % 2 == 1);
            shores.get_or_insert_with(&shore, Shore::clone);
        }
    }
    Ok(shores.into_iter().collect())
}
