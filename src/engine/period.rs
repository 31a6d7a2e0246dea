//! Finds a period in about √period samples, by baby steps and giant steps.
//!
//! One copy of the pattern walks a generation at a time and leaves fingerprints. Another strides
//! no further than that trail is long, so it cannot pass over a repeat. An exact comparison
//! confirms each match.

use super::run::Run;
use super::state::State;
use crate::error::Result;
use crate::geometry::{Axis, Point, Rect};
use crate::hash::HashMap;
use crate::tree::{Fingerprints, Root};
use num_bigint::BigUint;

/// From the generation `start` on, every `period` generations move the pattern by `shift`.
#[derive(Clone, Debug)]
pub(crate) struct Cycle {
    pub start: BigUint,
    pub period: BigUint,
    pub shift: Point,
}

/// What counts as a repeat.
pub(crate) enum Scope {
    /// The same cells, wherever they are.
    Anywhere,
    InPlace,
    /// The same cells in this rectangle, whatever is outside it.
    Within(Rect),
    /// The same cells round the outermost one in an area, wherever that is.
    Tip(Tip),
    /// The same cells in what this makes of a generation, wherever they are.
    Seen(Box<View>),
}

type View = dyn FnMut(&mut Run, &State) -> Result<Root> + Send + Sync;

pub(crate) struct Tip {
    pub area: Rect,
    pub end: End,
    pub radius: u64,
}

/// One of the four sides of a pattern.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub axis: Axis,
    pub is_far: bool,
}

impl End {
    /// The first live cell on this side of the bounding box.
    pub fn outermost(self, run: &mut Run, root: &Root) -> Result<Option<Point>> {
        let Some(mut line) = run.bounding_box(root) else { return Ok(None) };
        let (min, max) = match self.axis {
            Axis::X => (&mut line.min_x, &mut line.max_x),
            Axis::Y => (&mut line.min_y, &mut line.max_y),
        };
        if self.is_far {
            min.clone_from(max)
        } else {
            max.clone_from(min)
        }
        let edge = run.cropped(root, &line)?;
        Ok(run.bounding_box(&edge).map(|edge| edge.corner()))
    }
}

pub(super) fn square_around(Point { x, y }: &Point, radius: u64) -> Rect {
    Rect { min_x: x - radius, min_y: y - radius, max_x: x + radius, max_y: y + radius }
}

/// If the pattern is periodic from the start, the period found is the least.
pub(crate) struct PeriodSearch {
    origin: State,
    /// The baby and the giant, each with the generations that it has gone and been sampled at.
    walkers: [(State, u64); 2],
    trail: HashMap<u64, u64>,
    samples: u64,
    scope: Scope,
    fingerprints: Fingerprints,
}

impl PeriodSearch {
    pub fn new(origin: &State, scope: Scope) -> Self {
        let walkers = [(origin.clone(), 0), (origin.clone(), 0)];
        Self {
            origin: origin.clone(),
            walkers,
            trail: HashMap::default(),
            samples: 0,
            scope,
            fingerprints: Fingerprints::default(),
        }
    }

    /// No period up to this has been missed.
    pub fn covered(&self) -> u64 {
        self.walkers[1].1
    }

    /// Takes one sample. After an error it can be called again.
    pub fn sample(&mut self, run: &mut Run) -> Result<Option<Cycle>> {
        run.poll()?;
        let is_giant = self.samples > 0 && self.samples.is_multiple_of(2);
        let (babies, covered) = (self.walkers[0].1, self.covered());
        // Strides that keep to multiples of themselves meet the most results already known.
        let stride = 1 << (babies + 1).ilog2().min(covered.trailing_zeros());
        let offset = if is_giant { covered + stride } else { babies + self.samples.min(1) };
        let walker = &mut self.walkers[usize::from(is_giant)].0;
        let target = &self.origin.generation + offset;
        if walker.generation < target {
            run.advance(walker, &target)?;
        }
        let seen = view(run, walker, &mut self.scope)?;
        let moves = matches!(self.scope, Scope::Anywhere | Scope::Tip(_) | Scope::Seen(_));
        let bounds = moves.then(|| run.bounding_box(&seen)).flatten();
        let corner = bounds.map_or_else(Point::default, |bounds| bounds.corner());
        let fingerprint = self.fingerprints.of(&run.contents.store, seen.tree(), &corner);
        // A copy on triangles that point the other way is no repeat, and must not hide one in the trail.
        let is_flipped = run.is_triangular() && corner.x.bit(0) != corner.y.bit(0);
        let key = fingerprint << 2 | u64::from(is_flipped) << 1 | u64::from(run.is_odd(&target));

        let mut cycle = None;
        if let Some(&earlier) = self.trail.get(&key).filter(|&&earlier| earlier < offset) {
            let mut before = self.origin.clone();
            run.advance(&mut before, &(&self.origin.generation + earlier))?;
            let seen_before = view(run, &before, &mut self.scope)?;
            let shift = run.shift_between(&seen_before, &seen, moves)?;
            cycle = shift.map(|shift| Cycle {
                start: before.generation,
                period: (offset - earlier).into(),
                shift,
            });
        }
        if !is_giant {
            self.trail.insert(key, offset);
        }
        self.walkers[usize::from(is_giant)].1 = offset;
        self.samples += 1;
        Ok(cycle)
    }
}

fn view(run: &mut Run, state: &State, scope: &mut Scope) -> Result<Root> {
    match scope {
        Scope::Within(window) => run.cropped(&state.root, window),
        Scope::Tip(tip) => {
            let near = run.cropped(&state.root, &tip.area)?;
            let outermost = tip.end.outermost(run, &near)?;
            outermost.map_or(Ok(near.clone()), |cell| {
                run.cropped(&near, &square_around(&cell, tip.radius))
            })
        }
        Scope::Seen(view) => view(run, state),
        _ => Ok(state.root.clone()),
    }
}
