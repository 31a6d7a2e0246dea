//! Guesses the periods and velocities of the parts of a pattern, without listing its cells.
//!
//! The first is that of whatever stands where the pattern began. Then the cells are taken that none of
//! the motions so far accounts for, and the topmost of them is followed until it repeats. It must
//! belong to a head, the end of a trail or a stray object, since a straight trail has no top elsewhere.

use crate::engine::period::{End, PeriodSearch, Scope, square_around};
use crate::engine::run::Run;
use crate::engine::state::State;
use crate::error::Result;
use crate::geometry::{Axis, Point, Rect};
use crate::tree::{Root, SetOperation};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// The most parts that are followed.
const MAX_PARTS: usize = 24;

/// The most samples for one part, which find periods up to about two million.
const MAX_SAMPLES: u64 = 4096;

/// Something that is `shift` further on after every `period` generations.
#[derive(Clone)]
pub(super) struct Motion {
    pub period: u64,
    pub shift: Point,
}

impl Motion {
    /// How far it goes in a multiple of its period.
    pub fn shift_in(&self, generations: u64) -> Point {
        self.shift.times(generations / self.period)
    }
}

/// The least common multiple, if it is at most `longest`.
pub(super) fn common_period(a: u64, b: u64, longest: u64) -> Option<u64> {
    (a / a.gcd(&b)).checked_mul(b).filter(|&common| common <= longest)
}

/// Motions of different velocities that account for every cell, with periods up to `age`.
///
/// `state` is `age` generations on from when the pattern lay in `home`. The effort grows with that.
pub(super) fn motions(
    run: &mut Run,
    state: &State,
    home: &Rect,
    age: u64,
) -> Result<Option<Vec<Motion>>> {
    // In time a square of this radius holds any one part, and the others have left it.
    let radius = 1 << (2 * age.ilog2() / 3).saturating_sub(1);
    let samples = (age.isqrt() + 8).min(MAX_SAMPLES);
    let mut search = PeriodSearch::new(state, Scope::Within(home.grown(radius)));
    let cycle = (0..samples).find_map(|_| search.sample(run).transpose()).transpose()?;
    let Some(period) = cycle.and_then(|cycle| cycle.period.to_u64()) else { return Ok(None) };
    let mut motions = vec![Motion { period, shift: Point::default() }];

    for _ in 0..MAX_PARTS {
        let (mut unexplained, now) = Unexplained::new(run, state, &motions, radius)?;
        if unexplained.top(run, &now)?.tree().is_empty() {
            return Ok(Some(motions));
        }
        let Some(new) = unexplained.follow(run, &now, samples)? else { return Ok(None) };
        let is_alike =
            |known: &&mut Motion| known.shift.times(new.period) == new.shift.times(known.period);
        match motions.iter_mut().find(is_alike) {
            None => motions.push(new),
            Some(known) => match common_period(known.period, new.period, age) {
                Some(period) if period > known.period => {
                    *known = Motion { period, shift: known.shift_in(period) }
                }
                _ => return Ok(None),
            },
        }
    }
    Ok(None)
}

/// Takes from a generation the cells that some known motion has brought there.
#[derive(Clone)]
struct Unexplained {
    /// At a few generations, the latest used last: for each motion, the pattern a period earlier,
    /// shifted. A period search has two walkers, and each finds its own here to go on from.
    brought: Vec<(BigUint, Vec<State>)>,
    radius: u64,
}

impl Unexplained {
    /// Also gives the first generation for which it can answer.
    fn new(run: &mut Run, state: &State, known: &[Motion], radius: u64) -> Result<(Self, State)> {
        let longest = known.iter().map(|motion| motion.period).max().unwrap_or(0);
        let bring = |motion: &Motion| {
            let mut earlier = run.after(state, longest - motion.period)?;
            earlier.root = run.shifted(&earlier.root, &motion.shift)?;
            Ok(earlier)
        };
        let brought = known.iter().map(bring).collect::<Result<_>>()?;
        let now = run.after(state, longest)?;
        Ok((Self { brought: vec![(now.generation.clone(), brought)], radius }, now))
    }

    /// The cells that are left round the topmost one.
    fn top(&mut self, run: &mut Run, state: &State) -> Result<Root> {
        const MOST_KEPT: usize = 5;
        let earlier = self.brought.iter().filter(|(then, _)| *then <= state.generation);
        let (then, nearest) = earlier.max_by_key(|(then, _)| then).expect("the first is kept");
        let later = |copy: &State| run.after(copy, &state.generation - then);
        let brought = nearest.iter().map(later).collect::<Result<Vec<_>>>()?;
        let rest = brought.iter().try_fold(state.root.clone(), |rest, copy| {
            run.combined(&rest, SetOperation::Difference, &copy.root)
        })?;
        self.brought.push((state.generation.clone(), brought));
        if self.brought.len() > MOST_KEPT {
            self.brought.remove(1);
        }
        match (End { axis: Axis::Y, is_far: false }).outermost(run, &rest)? {
            Some(cell) => run.cropped(&rest, &square_around(&cell, self.radius)),
            None => Ok(rest),
        }
    }

    fn follow(&mut self, run: &mut Run, now: &State, samples: u64) -> Result<Option<Motion>> {
        let (first, mut copy) = (self.top(run, now)?, self.clone());
        let view = Box::new(move |run: &mut Run, state: &State| copy.top(run, state));
        let mut search = PeriodSearch::new(now, Scope::Seen(view));
        for _ in 0..samples {
            let Some(cycle) = search.sample(run)? else { continue };
            let period = cycle.period.to_u64().expect("a search counts in 64 bits");
            // A passing reaction can look like a ship or a still life, but not for long.
            let (motion, span) =
                (Motion { period, shift: cycle.shift }, (self.radius / period + 1) * period);
            let later = run.after(now, span)?;
            let seen = self.top(run, &later)?;
            if run.shift_between(&first, &seen, true)? == Some(motion.shift_in(span)) {
                return Ok(Some(motion));
            }
        }
        Ok(None)
    }
}
