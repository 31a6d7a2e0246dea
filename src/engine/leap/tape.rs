//! Guesses the period of a ship that builds itself from a tape of smaller ships.
//!
//! Gemini and the Demonoids have periods of up to millions, which no search by samples finds soon.
//! But their tapes fly up and down, and no stretch of a tape is like another. So where a stretch is
//! seen again, its place tells how far the pattern is from having repeated. That is `k` steps of its
//! ships, if the stretches flying one way are `k` steps ahead and those flying back `k` behind.

use crate::engine::hashlife::HEADINGS;
use crate::engine::run::Run;
use crate::engine::state::State;
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::hash::{HashMap, HashSet};
use crate::store::Reservation;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use xxhash_rust::xxh3::xxh3_64;

/// The generations in which a ship makes its step.
const STEP: usize = 4;

/// The cells in a stretch: some eight gliders.
const STRETCH_CELLS: usize = 40;

/// One stretch in this many is looked for, chosen by its hash.
const KEEP_ONE_IN: u64 = 8;

/// This many stretches must agree on how far they have moved.
const LEAST_VOTES: usize = 8;

/// Two sets of the cells, and their stretches.
const BYTES_PER_CELL: usize = 128;

/// Offsets between any cells of both generations must fit in a word.
const MAX_SIDE_BITS: u64 = 60;

/// The stretches of one generation and of the three after it.
pub(super) struct Tape {
    pub start: State,
    anchor: Point,
    /// For each heading and hash, the phase and the first cell, unless several stretches are alike.
    stretches: HashMap<(usize, u64), Option<(usize, Cell)>>,
    _reservation: Reservation,
}

impl Tape {
    pub fn read(run: &mut Run, start: State) -> Result<Self> {
        let anchor =
            run.bounding_box(&start.root).map(|bounds| bounds.corner()).unwrap_or_default();
        let (mut reservation, mut stretches) = (run.reservation(), HashMap::default());
        let mut phase = start.clone();
        for number in 0..STEP {
            run.advance(&mut phase, &(&start.generation + number))?;
            for (key, cell) in stretches_of(run, &phase, &anchor)? {
                stretches
                    .entry(key)
                    .and_modify(|place| *place = None)
                    .or_insert(Some((number, cell)));
            }
            run.reserve(&mut reservation, stretches.allocation_size(), "a tape")?;
        }
        Ok(Self { start, anchor, stretches, _reservation: reservation })
    }

    /// A period that `later` suggests. It may be wrong.
    pub fn guess(&self, run: &mut Run, later: &State) -> Result<Option<BigUint>> {
        let mut votes = HashMap::<(usize, usize, Cell), usize>::default();
        for (key, (x, y)) in stretches_of(run, later, &self.anchor)? {
            if let Some(&Some((phase, first))) = self.stretches.get(&key) {
                *votes.entry((key.0, phase, (x - first.0, y - first.1))).or_default() += 1;
            }
        }
        let mut shifts: Vec<_> =
            votes.into_iter().filter(|&(_, count)| count >= LEAST_VOTES).collect();
        shifts.sort_unstable_by_key(|&(shift, count)| (std::cmp::Reverse(count), shift));
        shifts.truncate(HEADINGS.len() * STEP);

        let Some(elapsed) = (&later.generation - &self.start.generation).to_i64() else {
            return Ok(None);
        };
        let pairs =
            (0..shifts.len()).flat_map(|worse| (0..worse).map(move |better| (better, worse)));
        let mut periods = pairs.filter_map(|(a, b)| {
            let ((heading, phase, ahead), (other, other_phase, behind)) =
                (shifts[a].0, shifts[b].0);
            let ((dx, dy), apart) = (HEADINGS[heading], (ahead.0 - behind.0, ahead.1 - behind.1));
            let steps = if dx == 0 { apart.1 / dy } else { apart.0 / dx } / 2;
            let is_consistent = HEADINGS[other] == (-dx, -dy)
                && phase == other_phase
                && apart == (2 * steps * dx, 2 * steps * dy);
            let period = i128::from(elapsed) - phase as i128 - STEP as i128 * i128::from(steps);
            u64::try_from(period).ok().filter(|&period| is_consistent && period > 0)
        });
        Ok(periods.next().map(Into::into))
    }
}

/// Some of the stretches of cells that move together, each with its heading and hash, and its first cell.
fn stretches_of(run: &mut Run, state: &State, anchor: &Point) -> Result<Vec<((usize, u64), Cell)>> {
    let is_near = run.bounding_box(&state.root).is_some_and(|bounds| {
        let offset = bounds.corner().minus(anchor);
        [bounds.longer_side().bits(), offset.x.bits(), offset.y.bits()]
            .iter()
            .all(|&bits| bits <= MAX_SIDE_BITS)
    });
    if !is_near {
        return Ok(Vec::new());
    }
    let mut stepped = state.clone();
    run.advance(&mut stepped, &(&state.generation + STEP))?;
    let population = run.population(&state.root).max(run.population(&stepped.root));
    let bytes = population.to_usize().unwrap_or(usize::MAX).saturating_mul(BYTES_PER_CELL);
    let mut reservation = run.reservation();
    run.reserve(&mut reservation, bytes, "a tape")?;

    let later: HashSet<Cell> = run.cells(&stepped.root, anchor).collect();
    let mut cells: Vec<Cell> = run.cells(&state.root, anchor).collect();
    cells.sort_unstable();
    let mut stretches = Vec::new();
    for (heading, (dx, dy)) in HEADINGS.into_iter().enumerate() {
        run.check()?;
        let moving: Vec<Cell> =
            cells.iter().copied().filter(|&(x, y)| later.contains(&(x + dx, y + dy))).collect();
        let gaps: Vec<[i64; 2]> =
            moving.windows(2).map(|pair| [pair[1].0 - pair[0].0, pair[1].1 - pair[0].1]).collect();
        let hashes = gaps.windows(STRETCH_CELLS).map(|gaps| xxh3_64(bytemuck::cast_slice(gaps)));
        let kept = hashes.zip(moving).filter(|(hash, _)| hash.is_multiple_of(KEEP_ONE_IN));
        stretches.extend(kept.map(|(hash, cell)| ((heading, hash), cell)));
    }
    Ok(stretches)
}
