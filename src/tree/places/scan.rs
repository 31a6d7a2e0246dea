//! The walk that finds places.
//!
//! What is anchored in a square is decided by that square and the three to its east and south. Those
//! four hold nine overlapping squares of the same kind at half the scale, as in Hashlife, and four of
//! the nine decide the square's quadrants. Each distinct four is visited once.

use super::{Place, Places, Set, Table};
use crate::error::Result;
use crate::geometry::{Level, QUADRANTS, Quad};
use crate::store::{Full, Id, Store};
use crate::tree::{Tree, deeper};

/// The squares that are visited between polls.
const POLL_EVERY: usize = 32;

/// Two by two of the smallest squares of a [`Places`], with the cells that a tree has there.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    store: &'a Store,
    squares: Quad<Id>,
    level: Level,
}

impl Block<'_> {
    /// Shows every row of every leaf that has cells, as (plane, x, y, columns). A row lies within one word.
    #[inline]
    pub fn for_each_row(self, mut show: impl FnMut(usize, usize, usize, u64)) {
        self.read(self.squares, self.level, (0, 0), &mut show);
    }

    fn read(
        self,
        squares: Quad<Id>,
        level: Level,
        (left, top): (usize, usize),
        show: &mut impl FnMut(usize, usize, usize, u64),
    ) {
        let layout = self.store.layout();
        for (q, id) in squares.into_iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            let (x, y) = (left + ((q % 2) << level), top + ((q / 2) << level));
            if level > layout.leaf_level() {
                self.read(self.store.children(id), level - 1, (x, y), show);
                continue;
            }
            let leaf = self.store.leaf(id);
            for plane in 0..layout.planes() {
                for dy in 0..layout.leaf_side() {
                    show(plane, x, y + dy, layout.row(&leaf, plane, dy));
                }
            }
        }
    }
}

/// Looks at the same block of `N` trees.
pub(crate) trait Scanner<const N: usize> {
    /// Fails if the work must stop.
    fn poll(&mut self) -> Result<()>;

    /// Changes `places` to those that the blocks show. They come empty, or as the candidates.
    fn scan(&mut self, blocks: [Block; N], places: &mut Vec<Place>) -> Result<()>;
}

type Key<const N: usize> = (Option<Set>, [Quad<Id>; N]);

struct Walk<'a, S, const N: usize> {
    places: &'a mut Places,
    store: &'a Store,
    scanner: &'a mut S,
    offset: (u64, u64),
    known: Table<Key<N>, Set>,
    found: Vec<Place>,
}

impl<S: Scanner<N>, const N: usize> Walk<'_, S, N> {
    fn visit(&mut self, key @ (candidates, layers): Key<N>, level: Level) -> Result<Set> {
        if candidates.map_or(layers[0] == [Id::EMPTY; 4], Set::is_empty) {
            return Ok(Set::EMPTY);
        }
        if let Some(&set) = self.known.map.get(&key) {
            return Ok(set);
        }
        if self.known.map.len().is_multiple_of(POLL_EVERY) {
            self.scanner.poll()?;
        }
        let store = self.store;
        if level == self.places.leaf_level {
            self.found.clear();
            self.found.extend(self.places.listed(candidates.unwrap_or_default()));
            let blocks = layers.map(|squares| Block { store, squares, level });
            self.scanner.scan(blocks, &mut self.found)?;
            return self.known.insert(key, self.places.leaf(&mut self.found)?);
        }
        let below = layers.map(|squares| squares.map(|id| store.children(id)));
        let [left, top] = [self.offset.0, self.offset.1]
            .map(|at| (at.checked_shr(level - 1).unwrap_or(0) & 1) as usize);
        let mut quad = [Set::EMPTY; 4];
        for q in QUADRANTS {
            let layers = below.map(|sixteen| {
                QUADRANTS.map(|r| {
                    let (x, y) = (left + q % 2 + r % 2, top + q / 2 + r / 2);
                    sixteen[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]
                })
            });
            let candidates = candidates.map(|set| self.places.children(set)[q]);
            quad[q] = deeper(level, || self.visit((candidates, layers), level - 1))?;
        }
        self.known.insert(key, self.places.join(level, quad)?)
    }
}

impl Places {
    /// All that `scanner` finds. It must find nothing where the first of `trees` is empty, unless it
    /// only chooses among `candidates`.
    ///
    /// For each smallest square it is shown the block that starts `offset` such squares further on.
    /// The offset must be within the margin.
    pub fn scan<const N: usize>(
        &mut self,
        store: &mut Store,
        trees: [Tree; N],
        offset: (u64, u64),
        candidates: Option<Set>,
        scanner: &mut impl Scanner<N>,
    ) -> Result<Set> {
        let (level, mut layers) = (self.level, [[Id::EMPTY; 4]; N]);
        for (squares, tree) in layers.iter_mut().zip(trees) {
            assert!(tree.level <= level, "a tree is larger than the bounds that were given");
            squares[0] = tree.expanded(store, level).map_err(|Full| store.exhausted())?.id(store);
        }
        let offset = (offset.0 << self.leaf_level, offset.1 << self.leaf_level);
        let (known, found) = (self.table(), Vec::new());
        Walk { places: self, store, scanner, offset, known, found }
            .visit((candidates, layers), level)
    }
}
