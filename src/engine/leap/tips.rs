//! Guesses the period of a long ship from its two ends.
//!
//! For a while, the cells near an end evolve as they would with all the rest cut away. So following
//! the Caterpillar's tips for a period costs a hundredth of following all of it.

use crate::engine::period::{Cycle, End, PeriodSearch, Scope, Tip, square_around};
use crate::engine::run::Run;
use crate::engine::state::State;
use crate::error::Result;
use crate::geometry::{Axis, Point, Rect};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

/// The generations that a tip is followed for. The known caterpillars have periods of 158 to 270.
pub(super) const GENERATIONS: u64 = 768;

/// The cells this near a tip must repeat. That is more than any one ship at the tip.
const VIEW_RADIUS: u64 = 256;

/// A tip is cut out only of a pattern that is this many times as long as the piece.
const LEAST_PIECES: u64 = 4;

/// The radius in which a tip stays in view, at half the speed of light, and that of the piece that decides it.
fn radii(run: &Run) -> (u64, u64) {
    let area = VIEW_RADIUS + run.cone.cells_in(GENERATIONS) / 2;
    (area, area + run.cone.cells_in(GENERATIONS))
}

pub(super) fn is_long(run: &Run, bounds: &Rect) -> bool {
    bounds.longer_side() > (2 * radii(run).1 * LEAST_PIECES).into()
}

/// A period after which both ends repeat, if they move at one velocity.
pub(super) fn guess(run: &mut Run, state: &State, bounds: &Rect) -> Result<Option<BigUint>> {
    let axis = if bounds.width() > bounds.height() { Axis::X } else { Axis::Y };
    let Some(first) = follow(run, state, End { axis, is_far: false })? else { return Ok(None) };
    let Some(second) = follow(run, state, End { axis, is_far: true })? else { return Ok(None) };
    let period = first.period.lcm(&second.period);
    let shift = |cycle: &Cycle| {
        let times = BigInt::from(&period / &cycle.period);
        Point::new(&cycle.shift.x * &times, &cycle.shift.y * &times)
    };
    Ok((shift(&first) == shift(&second)).then_some(period))
}

/// How one end repeats, if it does and it moves.
fn follow(run: &mut Run, state: &State, end: End) -> Result<Option<Cycle>> {
    let Some(cell) = end.outermost(run, &state.root)? else { return Ok(None) };
    let (area, piece) = radii(run);
    let piece = State::new(
        run.cropped(&state.root, &square_around(&cell, piece))?,
        state.generation.clone(),
    );
    let tip = Tip { area: square_around(&cell, area), end, radius: VIEW_RADIUS };
    let mut search = PeriodSearch::new(&piece, Scope::Tip(tip));
    while search.covered() < GENERATIONS {
        if let Some(cycle) = search.sample(run)? {
            return Ok(Some(cycle).filter(|cycle| cycle.shift != Point::default()));
        }
    }
    Ok(None)
}
