//! Which lanes a square has cells on.

use crate::geometry::{Cell, Level};
use crate::hash::HashMap;
use crate::store::{Id, Store};
use std::ops::Range;

/// Ships on lanes further apart than this never touch, as `traffic` proves.
const CLEARANCE: i64 = 10;

/// A square's lanes are kept as at most this many spans, by filling the narrowest gaps.
const MAX_SPANS: usize = 24;

/// The first and the last of some adjacent lanes.
type Span = (i64, i64);

/// One thread's memo of the lanes of squares, along each axis.
#[derive(Default)]
pub(super) struct Lanes {
    known: HashMap<(Id, (i8, i8)), Range<u32>>,
    spans: Vec<Span>,
    /// The memo starts afresh when it has grown to this.
    pub max_bytes: usize,
}

impl Lanes {
    /// Whether two squares of `level` keep apart, if their cells move along `heading` or against it.
    pub fn are_clear(&mut self, store: &Store, a: Id, b: Id, level: Level, heading: Cell) -> bool {
        if (self.known.len() + self.spans.len()) * 2 * size_of::<Span>() > self.max_bytes {
            self.known.clear();
            self.spans.clear();
        }
        let axis = (heading.0.signum() as i8, heading.1.signum() as i8);
        let (a, b) = (self.of(store, a, level, axis), self.of(store, b, level, axis));
        let (mut a, mut b) = (&self.spans[a], &self.spans[b]);
        while let ([first_a, rest_a @ ..], [first_b, rest_b @ ..]) = (a, b) {
            if first_a.1 + CLEARANCE < first_b.0 {
                a = rest_a;
            } else if first_b.1 + CLEARANCE < first_a.0 {
                b = rest_b;
            } else {
                return false;
            }
        }
        true
    }

    /// Where in `spans` the lanes of a square are, in order, counted from its corner.
    fn of(&mut self, store: &Store, id: Id, level: Level, axis: (i8, i8)) -> Range<usize> {
        if id.is_empty() {
            return 0..0;
        }
        if let Some(known) = self.known.get(&(id, axis)) {
            return known.start as usize..known.end as usize;
        }
        let lane = |(x, y): Cell| x * i64::from(axis.1) - y * i64::from(axis.0);
        let layout = store.layout();
        let start;
        if level == layout.block_level() {
            // A leaf is too small to have a gap that another layer could use.
            start = self.spans.len();
            for (leaf, quadrant) in
                store.block(id).iter().zip(0..).filter(|(leaf, _)| !leaf.is_empty())
            {
                let offset = lane((quadrant % 2, quadrant / 2)) << (level - 1);
                let rows = (0..layout.leaf_side()).map(|y| (layout.live_row(leaf, y), y as i64));
                let ends = rows.filter(|&(row, _)| row != 0).flat_map(|(row, y)| {
                    [row.trailing_zeros(), row.ilog2()].map(|x| offset + lane((x.into(), y)))
                });
                self.spans.push(
                    ends.fold((i64::MAX, i64::MIN), |(first, last), at| {
                        (first.min(at), last.max(at))
                    }),
                );
            }
        } else {
            let below = store.children(id).map(|child| self.of(store, child, level - 1, axis));
            start = self.spans.len();
            for (spans, quadrant) in below.into_iter().zip(0..) {
                let offset = lane((quadrant % 2, quadrant / 2)) << (level - 1);
                for at in spans {
                    self.spans.push((self.spans[at].0 + offset, self.spans[at].1 + offset));
                }
            }
        }
        let end = start + join_near(&mut self.spans[start..]);
        self.spans.truncate(end);
        self.known.insert((id, axis), start as u32..end as u32);
        start..end
    }
}

/// Sorts the spans and joins those that are near, and says how many are left at the front.
fn join_near(mut spans: &mut [Span]) -> usize {
    spans.sort_unstable();
    // A ship of the other layer needs the clearance on both sides, so a narrower gap is of no use to it.
    let mut gap = 2 * CLEARANCE;
    loop {
        let mut last = 0;
        for next in 1..spans.len() {
            if spans[next].0 - spans[last].1 <= gap {
                spans[last].1 = spans[last].1.max(spans[next].1);
            } else {
                last += 1;
                spans[last] = spans[next];
            }
        }
        if last < MAX_SPANS {
            return last + 1;
        }
        (spans, gap) = (&mut spans[..=last], 2 * gap);
    }
}
