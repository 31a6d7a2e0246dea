//! Forms cut into squares of 32×32, each of which is tried at 32 columns at once.

use super::forms::Form;
use crate::bits::set_bits;
use crate::engine::Run;
use crate::error::Result;
use crate::geometry::{Level, Point};
use crate::hash::HashMap;
use crate::rule::neighbourhood_offsets;
use crate::store::{Reservation, Store};
use crate::tree::{Block, Place, Scanner};
use std::cmp::Reverse;

pub(super) const PIECE_LEVEL: Level = 5;
const SIDE: usize = 1 << PIECE_LEVEL;

/// What a piece takes in a map that has just grown, and what a live cell does with the dead ones round it.
const BYTES_PER_PIECE: usize = 4 * size_of::<Piece>();
const BYTES_PER_CELL: usize = 12 * size_of::<Test>();

/// The cells between polls.
const POLL_EVERY: usize = 1 << 12;

/// A cell of a piece, with the state that it must have.
#[derive(Clone, Copy)]
struct Test {
    x: u8,
    y: u8,
    state: u8,
}

#[derive(Default)]
pub(super) struct Piece {
    /// Its position in the form, counted in pieces. The form's own corner is at (1, 1) in the first.
    pub offset: (u64, u64),
    /// The number of the form.
    kind: u32,
    /// The live cells first, since they rule out the most.
    tests: Vec<Test>,
    /// The columns of each row that are alive or touch a live cell.
    near: [u32; SIDE],
}

/// The pieces of a form, the fullest first, with the memory that they take.
pub(super) fn pieces(
    run: &mut Run,
    store: &Store,
    form: &Form,
    kind: u32,
    is_loose: bool,
) -> Result<(Vec<Piece>, Reservation)> {
    let (mut by_offset, mut reservation) = (HashMap::<_, Piece>::default(), run.reservation());
    let locate = |x: i64, y: i64| {
        let (x, y) = (x as u64, y as u64);
        ((x >> PIECE_LEVEL, y >> PIECE_LEVEL), x as u8 % SIDE as u8, y as u8 % SIDE as u8)
    };
    let cells = form.cells.tree().flat_states(store, &Point::new(-1, -1));
    for (seen, ((x, y), state)) in cells.enumerate() {
        if seen.is_multiple_of(POLL_EVERY) {
            run.poll()?;
        }
        let bytes = (by_offset.len() + 1) * BYTES_PER_PIECE + seen * BYTES_PER_CELL;
        run.reserve(&mut reservation, bytes, "the needle")?;
        for (dx, dy) in neighbourhood_offsets().filter(|_| !is_loose) {
            let (offset, x, y) = locate(x + dx, y + dy);
            by_offset.entry(offset).or_default().near[usize::from(y)] |= 1 << x;
        }
        let (offset, x, y) = locate(x, y);
        by_offset.entry(offset).or_default().tests.push(Test { x, y, state });
    }
    let mut pieces: Vec<_> =
        by_offset.into_iter().map(|(offset, piece)| Piece { offset, kind, ..piece }).collect();
    pieces.sort_unstable_by_key(|piece| (Reverse(piece.tests.len()), piece.offset));
    for Piece { tests, near, .. } in &mut pieces {
        tests.iter().for_each(|test| near[usize::from(test.y)] &= !(1 << test.x));
        tests.reserve_exact(near.iter().map(|dead| dead.count_ones() as usize).sum());
        for (y, &dead) in (0..).zip(&*near) {
            tests.extend(set_bits(dead.into()).map(|x| Test { x: x as u8, y, state: 0 }));
        }
    }
    Ok((pieces, reservation))
}

/// Finds where any of some pieces fits, or at which candidates the one piece does.
pub(super) struct Matcher<'a, 'r> {
    run: &'a mut Run<'r>,
    pieces: &'a [Piece],
    /// How many bit planes the rule's states have.
    planes: usize,
}

impl<'a, 'r> Matcher<'a, 'r> {
    pub fn new(run: &'a mut Run<'r>, pieces: &'a [Piece]) -> Self {
        let planes = (run.rule().states() - 1).ilog2() as usize + 1;
        Self { run, pieces, planes }
    }
}

type Rows = [u64; 2 * SIDE];

/// Those of `columns` at which a piece fits with its top in the row `y`.
#[inline(always)]
fn fitting(piece: &Piece, planes: &[Rows], y: usize, mut columns: u64) -> u64 {
    for test in &piece.tests {
        for (plane, rows) in planes.iter().enumerate() {
            let unless_set = u64::from(test.state >> plane & 1).wrapping_sub(1);
            columns &= (rows[(y + usize::from(test.y)) % (2 * SIDE)] >> test.x) ^ unless_set;
        }
        if columns == 0 {
            break;
        }
    }
    columns
}

impl Scanner<1> for Matcher<'_, '_> {
    fn poll(&mut self) -> Result<()> {
        self.run.poll()
    }

    fn scan(&mut self, [block]: [Block; 1], places: &mut Vec<Place>) -> Result<()> {
        let mut planes = [[0; 2 * SIDE]; 8];
        block.for_each_row(|plane, x, y, columns| planes[plane][y] |= columns << x);
        let planes = &planes[..self.planes];
        if !places.is_empty() {
            places.retain(|at| fitting(&self.pieces[0], planes, at.y.into(), 1 << at.x) != 0);
            return Ok(());
        }
        let has_cells = |y: &usize| planes.iter().any(|rows| rows[*y] != 0);
        let used = (0..2 * SIDE).filter(has_cells).fold(0u64, |used, y| used | 1 << y);
        for piece in self.pieces {
            for y in set_bits(used >> piece.tests[0].y & u64::from(u32::MAX)) {
                let columns = set_bits(fitting(piece, planes, y as usize, u32::MAX.into()));
                places.extend(columns.map(|x| Place {
                    x: x as u16,
                    y: y as u16,
                    kind: piece.kind,
                }));
            }
        }
        Ok(())
    }
}
