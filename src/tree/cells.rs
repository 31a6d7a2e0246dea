//! Reading cells out of a tree.

use super::Tree;
use crate::geometry::{Cell, LEAF_LEVEL, Level, Point, Rect, side};
use crate::store::{Id, Store};
use num_bigint::{BigInt, Sign};

/// Squares that stand in one row and are not empty, from the left, each with its x.
pub(crate) struct Strip {
    pub y: i64,
    pub squares: Vec<(i64, Id)>,
}

fn low_word(number: &BigInt) -> i64 {
    let magnitude = number.iter_u64_digits().next().unwrap_or(0) as i64;
    if number.sign() == Sign::Minus { magnitude.wrapping_neg() } else { magnitude }
}

impl Tree {
    pub fn get(self, store: &Store, cell: &Point) -> bool {
        let Point { x, y } = cell.minus(&self.corner());
        if [&x, &y].iter().any(|at| at.sign() == Sign::Minus || at.bits() > self.level.into()) {
            return false;
        }
        let quadrant =
            |level: Level| usize::from(x.bit(level.into())) + 2 * usize::from(y.bit(level.into()));
        let leaf = (LEAF_LEVEL..self.level)
            .rev()
            .fold(self.id, |id, level| store.children(id)[quadrant(level)]);
        store.leaf(leaf).0[low_word(&y) as usize % 16] >> (low_word(&x) as usize % 16) & 1 != 0
    }

    /// The squares of `level` in rows from the top, placed relative to `origin`.
    ///
    /// All of them must be within 64-bit reach of it. Their ancestors need not be: the arithmetic
    /// wraps, and is right again by the end.
    pub fn strips<'a>(
        self,
        store: &'a Store,
        level: Level,
        origin: &Point,
    ) -> impl Iterator<Item = Strip> + use<'a> {
        let corner = self.corner().minus(origin);
        let top = Strip { y: low_word(&corner.y), squares: vec![(low_word(&corner.x), self.id)] };
        let mut stack = if self.is_empty() { Vec::new() } else { vec![(self.level, top)] };
        std::iter::from_fn(move || {
            loop {
                let (above, strip) = stack.pop()?;
                if above == level {
                    return Some(strip);
                }
                let half = 1i64.checked_shl(above - 1).unwrap_or(0);
                for (first, down) in [(2, half), (0, 0)] {
                    let halves = |&(x, id): &(i64, Id)| {
                        let children = store.children(id);
                        [(x, children[first]), (x.wrapping_add(half), children[first + 1])]
                    };
                    let squares: Vec<_> = strip
                        .squares
                        .iter()
                        .flat_map(halves)
                        .filter(|(_, id)| !id.is_empty())
                        .collect();
                    if !squares.is_empty() {
                        stack.push((above - 1, Strip { y: strip.y.wrapping_add(down), squares }));
                    }
                }
            }
        })
    }

    /// The leaves with their corners, on the terms of [`Self::strips`].
    pub fn leaves<'a>(
        self,
        store: &'a Store,
        origin: &Point,
    ) -> impl Iterator<Item = (Cell, Id)> + use<'a> {
        let row = |strip: Strip| strip.squares.into_iter().map(move |(x, id)| ((x, strip.y), id));
        self.strips(store, LEAF_LEVEL, origin).flat_map(row)
    }

    /// The live cells, on the terms of [`Self::strips`].
    pub fn flat_cells<'a>(
        self,
        store: &'a Store,
        origin: &Point,
    ) -> impl Iterator<Item = Cell> + use<'a> {
        self.leaves(store, origin).flat_map(|((left, top), id)| {
            store.leaf(id).cells().map(move |(x, y)| (left + x, top + y))
        })
    }

    /// The live cells in `rect`, at any distance, without holding more than one path of the tree.
    pub fn cells_in(self, store: &Store, rect: Rect) -> impl Iterator<Item = (BigInt, BigInt)> {
        let mut stack = vec![(self.id, self.level, self.corner())];
        let mut found = Vec::new();
        std::iter::from_fn(move || {
            while found.is_empty() {
                let (id, level, Point { x, y }) = stack.pop()?;
                let apart = |start: &BigInt, min: &BigInt, max: &BigInt| {
                    start > max || start + side(level) <= *min
                };
                if id.is_empty()
                    || apart(&x, &rect.min_x, &rect.max_x)
                    || apart(&y, &rect.min_y, &rect.max_y)
                {
                    continue;
                }
                if level == LEAF_LEVEL {
                    let cells =
                        store.leaf(id).cells().map(|(across, down)| (&x + across, &y + down));
                    found.extend(cells.filter(|(x, y)| {
                        (&rect.min_x..=&rect.max_x).contains(&x)
                            && (&rect.min_y..=&rect.max_y).contains(&y)
                    }));
                    continue;
                }
                let half = side(level - 1);
                let corner = |q: usize| Point::new(&x + &half * (q % 2), &y + &half * (q / 2));
                stack.extend(
                    store
                        .children(id)
                        .into_iter()
                        .enumerate()
                        .map(|(q, child)| (child, level - 1, corner(q))),
                );
            }
            found.pop()
        })
    }
}
