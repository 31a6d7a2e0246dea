//! Building trees from cells, a leaf at a time.

use super::Tree;
use super::joiner::Joiner;
use crate::geometry::{Cell, Point};
use crate::hash::HashMap;
use crate::leaf::Leaf;
use crate::store::{Full, Store};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::ops::Range;

/// Leaves this near the start of a row are kept in an array, and the rest in a map.
const NEAR_LEAVES: u64 = 1 << 16;

/// A run that covers more leaves than this is kept as its two ends.
const LONG_RUN_LEAVES: u64 = 8;

/// Builds from runs of live cells whose rows come from the top, holding only sixteen rows.
pub(crate) struct RowBuilder {
    /// The corner of the joiner's square, on the lattice of the final tree's large squares.
    corner: Point,
    /// The caller's origin, from that corner.
    offset: (u64, u64),
    first_leaf: u64,
    strip: u64,
    near: Vec<Leaf>,
    /// A bit for each of `near` that has been written.
    touched: Vec<u64>,
    far: HashMap<u64, Leaf>,
    /// Where long runs start and end: a column of leaves, and the row as a bit.
    toggles: Vec<(u64, u16)>,
    joiner: Joiner,
}

impl RowBuilder {
    pub fn new(origin: &Point) -> Self {
        let within = |at: BigInt| at.mod_floor(&(1u64 << 40).into()).to_u64().unwrap_or(0);
        let offset = (within(origin.x.clone()), within(&origin.y - 1));
        Self {
            corner: origin.minus(&Point::new(offset.0, offset.1)),
            offset,
            first_leaf: offset.0 / 16,
            strip: 0,
            near: Vec::new(),
            touched: Vec::new(),
            far: HashMap::default(),
            toggles: Vec::new(),
            joiner: Joiner::default(),
        }
    }

    /// Runs in one row must not overlap. Coordinates must be below 2^63.
    #[inline(always)]
    pub fn run(&mut self, store: &mut Store, x: u64, y: u64, len: u64) -> Result<(), Full> {
        let (x, y) = (x + self.offset.0, y + self.offset.1);
        if y / 16 != self.strip {
            self.flush(store)?;
            self.strip = y / 16;
        }
        if x % 16 + len <= 16 {
            self.leaf(store, x / 16)?.0[y as usize % 16] |=
                (((1u32 << len) - 1) << (x % 16)) as u16;
            return Ok(());
        }
        self.run_across_leaves(store, x..x + len, y as usize % 16)
    }

    fn run_across_leaves(
        &mut self,
        store: &Store,
        cells: Range<u64>,
        row: usize,
    ) -> Result<(), Full> {
        let (first, last) = (cells.start / 16, (cells.end - 1) / 16);
        self.leaf(store, first)?.0[row] |= u16::MAX << (cells.start % 16);
        self.leaf(store, last)?.0[row] |= u16::MAX >> (15 - (cells.end - 1) % 16);
        if last - first > LONG_RUN_LEAVES {
            self.toggles.extend([(first + 1, 1 << row), (last, 1 << row)]);
            return check_room(store, self.held());
        }
        (first + 1..last)
            .try_for_each(|column| self.leaf(store, column).map(|leaf| leaf.0[row] = u16::MAX))
    }

    #[inline(always)]
    fn leaf(&mut self, store: &Store, column: u64) -> Result<&mut Leaf, Full> {
        let at = (column - self.first_leaf) as usize;
        if at < self.near.len() {
            self.touched[at / 64] |= 1 << (at % 64);
            return Ok(&mut self.near[at]);
        }
        self.new_leaf(store, column)
    }

    #[cold]
    fn new_leaf(&mut self, store: &Store, column: u64) -> Result<&mut Leaf, Full> {
        if column - self.first_leaf < NEAR_LEAVES {
            let len = ((column - self.first_leaf) as usize + 1).next_multiple_of(64);
            self.near.resize(len, Leaf::EMPTY);
            self.touched.resize(len / 64, 0);
            return self.leaf(store, column);
        }
        check_room(store, self.held())?;
        Ok(self.far.entry(column).or_default())
    }

    /// What the strip holds beyond the array, counted in leaves.
    fn held(&self) -> usize {
        self.far.len() + self.toggles.len() / 8
    }

    #[cold]
    fn flush(&mut self, store: &mut Store) -> Result<(), Full> {
        let mut leaves =
            Vec::with_capacity(self.touched.iter().map(|word| word.count_ones() as usize).sum());
        for (word, touched) in self.touched.iter_mut().enumerate() {
            for at in
                crate::leaf::set_bits(std::mem::take(touched)).map(|bit| word * 64 + bit as usize)
            {
                leaves.push((self.first_leaf + at as u64, std::mem::take(&mut self.near[at])));
            }
        }
        let near = leaves.len();
        leaves.extend(std::mem::take(&mut self.far));
        leaves[near..].sort_unstable_by_key(|&(column, _)| column);
        if leaves.is_empty() {
            return Ok(());
        }
        if self.toggles.is_empty() {
            return self.joiner.push(
                store,
                self.strip,
                leaves.into_iter().map(|(column, leaf)| (column..column + 1, leaf)),
            );
        }
        self.toggles.sort_unstable();
        self.joiner.push(store, self.strip, with_long_runs(leaves, self.toggles.drain(..)))
    }

    pub fn finish(mut self, store: &mut Store) -> Result<Tree, Full> {
        self.flush(store)?;
        self.joiner.finish(store, &self.corner)
    }
}

/// Fills in the rows that long runs cover. Both ends of such a run are among `leaves`.
fn with_long_runs(
    leaves: Vec<(u64, Leaf)>,
    toggles: impl Iterator<Item = (u64, u16)>,
) -> impl Iterator<Item = (Range<u64>, Leaf)> {
    let (mut toggles, mut rows, mut next) = (toggles.peekable(), 0u16, 0);
    let mut covered_at = move |column: u64| {
        while let Some((_, row)) = toggles.next_if(|&(at, _)| at <= column) {
            rows ^= row;
        }
        (rows != 0).then(|| Leaf(std::array::from_fn(|y| (rows >> y & 1).wrapping_neg())))
    };
    leaves.into_iter().flat_map(move |(column, leaf)| {
        let gap = covered_at(next).filter(|_| next < column).map(|covered| (next..column, covered));
        let leaf = covered_at(column).map_or(leaf, |covered| leaf.zip(&covered, |a, b| a | b));
        next = column + 1;
        gap.into_iter().chain([(column..next, leaf)])
    })
}

/// Refuses a map of leaves that, with its growth and its sorted copy, would pass the limit.
fn check_room(store: &Store, leaves: usize) -> Result<(), Full> {
    const BYTES_PER_LEAF: usize = 256;
    if leaves * BYTES_PER_LEAF + store.bytes() > store.limit() { Err(Full) } else { Ok(()) }
}

/// Builds from cells in any order.
#[derive(Default)]
pub(crate) struct LeafMap(HashMap<Cell, Leaf>);

impl LeafMap {
    #[inline]
    pub fn set(&mut self, store: &Store, (x, y): Cell) -> Result<(), Full> {
        check_room(store, self.0.len())?;
        // Leaves start at the rows 1, 17, 33, ….
        let (strip, row) = ((y >> 4) - i64::from(y & 15 == 0), y.wrapping_sub(1) & 15);
        self.0.entry((x >> 4, strip)).or_default().0[row as usize] |= 1 << (x & 15);
        Ok(())
    }

    /// The cells, moved by `offset`.
    pub fn into_tree(self, store: &mut Store, offset: &Point) -> Result<Tree, Full> {
        Tree::from_leaves(store, self.0.into_iter().collect(), offset)
    }
}

impl Tree {
    pub fn from_cells(
        store: &mut Store,
        cells: impl IntoIterator<Item = Cell>,
        offset: &Point,
    ) -> Result<Self, Full> {
        let mut leaves = LeafMap::default();
        cells.into_iter().try_for_each(|cell| leaves.set(store, cell))?;
        leaves.into_tree(store, offset)
    }

    /// The leaf at (x, y) has its corner at `offset` + (16x, 16y + 1).
    pub fn from_leaves(
        store: &mut Store,
        mut leaves: Vec<(Cell, Leaf)>,
        offset: &Point,
    ) -> Result<Self, Full> {
        leaves.sort_unstable_by_key(|&((x, y), _)| (y, x));
        let reach = leaves
            .iter()
            .map(|&((x, y), _)| x.unsigned_abs().max(y.unsigned_abs()))
            .max()
            .unwrap_or(0);
        let half = (reach + 1).next_power_of_two();
        let mut joiner = Joiner::default();
        for row in leaves.chunk_by(|a, b| a.0.1 == b.0.1) {
            let spans = row.iter().map(|&((x, _), leaf)| {
                (half.wrapping_add_signed(x)..half.wrapping_add_signed(x + 1), leaf)
            });
            joiner.push(store, half.wrapping_add_signed(row[0].0.1), spans)?;
        }
        let half = BigInt::from(half) * 16;
        joiner.finish(store, &Point::new(&offset.x - &half, &offset.y + 1 - &half))
    }
}
