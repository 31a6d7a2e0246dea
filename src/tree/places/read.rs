//! Counting and listing places.

use super::{BYTES_PER_ENTRY, Places, Poll, Set, hold};
use crate::error::Result;
use crate::geometry::{Point, QUADRANTS, side};
use crate::hash::HashMap;
use num_bigint::BigUint;

impl Places {
    /// How many places `set` has of each kind below `kinds`, found by counting the copies of each
    /// square from the top.
    pub fn counts(&self, set: Set, kinds: usize, poll: Poll) -> Result<Vec<BigUint>> {
        let mut reservation = self.reservation.budget().reservation();
        let bytes_per_square = BYTES_PER_ENTRY + self.level as usize / 4;
        let mut squares = HashMap::<Set, BigUint>::from_iter([(set, 1u8.into())]);
        for _ in self.leaf_level..self.level {
            poll()?;
            let above = std::mem::take(&mut squares);
            for (&set, copies) in &above {
                hold(&mut reservation, (above.len() + squares.len()) * bytes_per_square)?;
                for child in self.children(set).into_iter().filter(|child| !child.is_empty()) {
                    *squares.entry(child).or_default() += copies;
                }
            }
        }
        let mut counts = vec![BigUint::ZERO; kinds];
        for (&set, copies) in &squares {
            self.listed(set).iter().for_each(|place| counts[place.kind as usize] += copies);
        }
        Ok(counts)
    }

    /// Each place with its kind: quadrant by quadrant, and in reading order within the smallest squares.
    pub fn iter(&self, set: Set) -> impl Iterator<Item = (Point, usize)> + use<'_> {
        let mut stack = vec![(set, self.level, self.corner())];
        let leaves = std::iter::from_fn(move || {
            loop {
                let (set, level, corner) = stack.pop()?;
                if level == self.leaf_level {
                    return Some((set, corner));
                }
                let (half, children) = (side(level - 1), self.children(set));
                for q in QUADRANTS.into_iter().rev().filter(|&q| !children[q].is_empty()) {
                    let at = Point::new(&corner.x + &half * (q % 2), &corner.y + &half * (q / 2));
                    stack.push((children[q], level - 1, at));
                }
            }
        });
        leaves.flat_map(|(set, Point { x, y })| {
            let places = self.listed(set).iter();
            places.map(move |place| (Point::new(&x + place.x, &y + place.y), place.kind as usize))
        })
    }
}
