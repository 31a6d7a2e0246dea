//! Reading cells out of a tree.

use super::Tree;
use crate::geometry::{Cell, Level, NW, Point, QUADRANTS, Rect, SW, low_word, side};
use crate::store::{Epoch, Id, Store};
use num_bigint::{BigInt, Sign};

/// Squares that stand in one row and are not empty, from the left, each with its x.
pub(crate) struct Strip {
    pub y: i64,
    pub squares: Vec<(i64, Id)>,
}

impl Tree {
    pub fn state(self, store: &Store, cell: &Point) -> u8 {
        let offset = cell.minus(&self.corner());
        let is_outside = |at: &BigInt| at.sign() == Sign::Minus || at.bits() > self.level.into();
        if is_outside(&offset.x) || is_outside(&offset.y) {
            return 0;
        }
        let layout = store.layout();
        let leaf = store.leaf(self.square_at(store, &offset, layout.leaf_level()));
        let [x, y] = [&offset.x, &offset.y].map(|at| low_word(at) as usize % layout.leaf_side());
        layout.state(&leaf, x, y)
    }

    /// The square of `level` that holds the cell at `offset` from the tree's corner.
    fn square_at(self, store: &Store, Point { x, y }: &Point, level: Level) -> Id {
        let quadrant = |bit: u64| usize::from(x.bit(bit)) + 2 * usize::from(y.bit(bit));
        (level..self.level)
            .rev()
            .fold(self.id(store), |id, bit| store.children(id)[quadrant(bit.into())])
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
        let top =
            Strip { y: low_word(&corner.y), squares: vec![(low_word(&corner.x), self.id(store))] };
        let mut stack = if self.is_empty() { Vec::new() } else { vec![(self.level, top)] };
        std::iter::from_fn(move || {
            loop {
                let (above, strip) = stack.pop()?;
                if above == level {
                    return Some(strip);
                }
                let half = 1i64.checked_shl(above - 1).unwrap_or(0);
                for (first, down) in [(SW, half), (NW, 0)] {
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
        self.strips(store, store.layout().leaf_level(), origin).flat_map(row)
    }

    /// The live cells, on the terms of [`Self::strips`].
    pub fn flat_cells<'a>(
        self,
        store: &'a Store,
        origin: &Point,
    ) -> impl Iterator<Item = Cell> + use<'a> {
        self.leaves(store, origin).flat_map(|((left, top), id)| {
            store.layout().cells(store.leaf(id)).map(move |(x, y)| (left + x, top + y))
        })
    }

    /// The same, each with its state.
    pub fn flat_states<'a>(
        self,
        store: &'a Store,
        origin: &Point,
    ) -> impl Iterator<Item = (Cell, u8)> + use<'a> {
        self.leaves(store, origin).flat_map(|((left, top), id)| {
            let cells = store.layout().states(store.leaf(id));
            cells.map(move |((x, y), state)| ((left.wrapping_add(x), top.wrapping_add(y)), state))
        })
    }
}

/// A walk over the live cells in a rectangle, at any distance, that holds one path of the tree.
///
/// It borrows nothing, so the store may be collected between two of its steps.
pub(crate) struct CellCursor {
    rect: Rect,
    /// The squares still to visit, with their corners.
    stack: Vec<(Id, Level, Point)>,
    epoch: Epoch,
}

impl CellCursor {
    pub fn new(store: &Store, tree: Tree, rect: Rect) -> Self {
        Self {
            rect,
            stack: vec![(tree.id(store), tree.level, tree.corner())],
            epoch: store.epoch(),
        }
    }

    /// The cells and states of the next leaf that has any, or `None` at the end. `tree` must hold the same cells each time.
    pub fn next_cells(&mut self, store: &Store, tree: Tree) -> Option<Vec<(BigInt, BigInt, u8)>> {
        if std::mem::replace(&mut self.epoch, store.epoch()) != store.epoch() {
            for (id, level, corner) in &mut self.stack {
                *id = tree.square_at(store, &corner.minus(&tree.corner()), *level);
            }
        }
        let (layout, Rect { min_x, min_y, max_x, max_y }) = (store.layout(), &self.rect);
        loop {
            let (id, level, Point { x, y }) = self.stack.pop()?;
            let is_apart = |start: &BigInt, min, max| start > max || &(start + side(level)) <= min;
            if id.is_empty() || is_apart(&x, min_x, max_x) || is_apart(&y, min_y, max_y) {
                continue;
            }
            if level == layout.leaf_level() {
                let cells = layout
                    .states(store.leaf(id))
                    .map(|((dx, dy), state)| (&x + dx, &y + dy, state));
                let is_inside = |(x, y, _): &(BigInt, BigInt, u8)| {
                    (min_x..=max_x).contains(&x) && (min_y..=max_y).contains(&y)
                };
                return Some(cells.filter(is_inside).collect());
            }
            let (half, children) = (side(level - 1), store.children(id));
            let corner = |q: usize| Point::new(&x + &half * (q % 2), &y + &half * (q / 2));
            self.stack.extend(QUADRANTS.map(|q| (children[q], level - 1, corner(q))));
        }
    }
}
