//! Building trees from cells, a leaf at a time.

use super::Tree;
use super::joiner::Joiner;
use super::pipeline::{Pipeline, Stage};
use crate::bits::set_bits;
use crate::geometry::{Cell, FIRST_ROW, Point};
use crate::hash::HashMap;
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::store::{Full, Reservation, Store};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use std::mem;
use std::ops::Range;

/// Leaves this near the start of a row are kept in an array, and the rest in a map.
const NEAR_LEAVES: u64 = 1 << 16;

/// A run that covers more leaves than this is kept as its two ends.
const LONG_RUN_LEAVES: u64 = 8;

/// Rows are built in their final places modulo this, so only larger squares are shifted afterwards.
/// Each doubling adds a level to the work on the smallest pattern.
const ALIGNMENT: u64 = 1 << 20;

/// Rows are joined once they have about this many leaves and toggles in all.
const BATCH_ITEMS: usize = 4096;
const SMALL_BATCH_ITEMS: usize = 16;

/// What a leaf takes in a map, with the map's growth and its sorted copy.
const BYTES_PER_MAPPED_LEAF: usize = 256;

/// Where a long run starts or ends: a column of leaves, with the run's row and state.
type Toggle = (u64, u8, u8);

/// Builds from runs of live cells whose rows come from the top, holding only a few rows of leaves.
pub(crate) struct RowBuilder {
    layout: Layout,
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
    toggles: Vec<Toggle>,
    strips: Strips,
    joiner: Pipeline<Joiner>,
    reservation: Reservation,
}

impl RowBuilder {
    pub fn new(store: &Store, origin: &Point) -> Self {
        let within = |at: BigInt| at.mod_floor(&ALIGNMENT.into()).to_u64().unwrap_or(0);
        let offset = (within(origin.x.clone()), within(&origin.y - FIRST_ROW));
        Self {
            layout: store.layout(),
            corner: origin.minus(&Point::new(offset.0, offset.1)),
            offset,
            first_leaf: offset.0 >> store.layout().leaf_level(),
            strip: 0,
            near: Vec::new(),
            touched: Vec::new(),
            far: HashMap::default(),
            toggles: Vec::new(),
            strips: Strips::default(),
            joiner: Pipeline::default(),
            reservation: store.budget().reservation(),
        }
    }

    /// Runs in one row must not overlap. Coordinates must be below 2^63, and the state must be live.
    #[inline(always)]
    pub fn run(
        &mut self,
        store: &mut Store,
        (x, y): (u64, u64),
        len: u64,
        state: u8,
    ) -> Result<(), Full> {
        match self.layout {
            // The largest files have two states, and gain by constants here.
            Layout::Bits => self.run_in(Layout::Bits, store, (x, y), len, 1),
            layout => self.run_in(layout, store, (x, y), len, state),
        }
    }

    #[inline(always)]
    fn run_in(
        &mut self,
        layout: Layout,
        store: &mut Store,
        (x, y): (u64, u64),
        len: u64,
        state: u8,
    ) -> Result<(), Full> {
        let side = layout.leaf_side() as u64;
        let (x, y) = (x + self.offset.0, y + self.offset.1);
        if y / side != self.strip {
            self.flush(store)?;
            self.strip = y / side;
        }
        let row = (y % side) as usize;
        if x % side + len <= side {
            let columns = ((1 << len) - 1) << (x % side);
            layout.set_state(self.leaf(store, x / side)?, row, columns, state);
            return Ok(());
        }
        self.run_across_leaves(store, x..x + len, row, state)
    }

    fn run_across_leaves(
        &mut self,
        store: &mut Store,
        cells: Range<u64>,
        row: usize,
        state: u8,
    ) -> Result<(), Full> {
        let (layout, side) = (self.layout, self.layout.leaf_side() as u64);
        let (first, last) = (cells.start / side, (cells.end - 1) / side);
        layout.set_state(self.leaf(store, first)?, row, u64::MAX << (cells.start % side), state);
        layout.set_state(self.leaf(store, last)?, row, (2 << ((cells.end - 1) % side)) - 1, state);
        if last - first > LONG_RUN_LEAVES {
            self.toggles.try_reserve(2)?;
            self.toggles.extend([(first + 1, row as u8, state), (last, row as u8, state)]);
            return self.reserve(store);
        }
        for column in first + 1..last {
            layout.set_state(self.leaf(store, column)?, row, u64::MAX, state);
        }
        Ok(())
    }

    #[inline(always)]
    fn leaf(&mut self, store: &mut Store, column: u64) -> Result<&mut Leaf, Full> {
        let at = (column - self.first_leaf) as usize;
        if at < self.near.len() {
            self.touched[at / 64] |= 1 << (at % 64);
            return Ok(&mut self.near[at]);
        }
        self.new_leaf(store, column)
    }

    #[cold]
    fn new_leaf(&mut self, store: &mut Store, column: u64) -> Result<&mut Leaf, Full> {
        if column - self.first_leaf < NEAR_LEAVES {
            let len = ((column - self.first_leaf) as usize + 1).next_multiple_of(64);
            self.near.try_reserve(len - self.near.len())?;
            self.near.resize(len, Leaf::EMPTY);
            self.touched.resize(len / 64, 0);
            self.reserve(store)?;
            return self.leaf(store, column);
        }
        self.far.try_reserve(1)?;
        self.reserve(store)?;
        Ok(self.far.entry(column).or_default())
    }

    /// Counts what the strip holds against the budget.
    fn reserve(&mut self, store: &mut Store) -> Result<(), Full> {
        let mapped = self.far.len() + self.toggles.len() / 4;
        let bytes = size_of_val(&*self.near) + mapped * BYTES_PER_MAPPED_LEAF;
        store.reserve(&mut self.reservation, bytes)
    }

    #[cold]
    fn flush(&mut self, store: &mut Store) -> Result<(), Full> {
        let count = self.touched.iter().map(|word| word.count_ones() as usize).sum::<usize>()
            + self.far.len();
        if count == 0 {
            return Ok(());
        }
        if self.strips.items + count > BATCH_ITEMS {
            self.send(store)?;
        }
        let Strips { rows, columns, leaves, items } = &mut self.strips;
        // Unless the pattern is small, a batch has all its room at once, and so is not copied.
        let room = if *items < SMALL_BATCH_ITEMS { count } else { count.max(BATCH_ITEMS - *items) };
        columns.try_reserve_exact(room)?;
        leaves.try_reserve_exact(room)?;
        for (word, touched) in self.touched.iter_mut().enumerate() {
            for at in set_bits(mem::take(touched)).map(|bit| word * 64 + bit as usize) {
                columns.push(self.first_leaf + at as u64);
                leaves.push(mem::take(&mut self.near[at]));
            }
        }
        let far = mem::take(&mut self.far);
        columns.extend(far.keys());
        columns[leaves.len()..].sort_unstable();
        leaves.extend(columns[leaves.len()..].iter().map(|column| far[column]));
        *items += count + self.toggles.len();
        rows.push(Strip { y: self.strip, len: count, toggles: mem::take(&mut self.toggles) });
        if *items >= BATCH_ITEMS { self.send(store) } else { Ok(()) }
    }

    fn send(&mut self, store: &mut Store) -> Result<(), Full> {
        let strips = mem::take(&mut self.strips);
        let items = strips.items;
        self.joiner.add(store, strips, items)
    }

    pub fn finish(mut self, store: &mut Store) -> Result<Tree, Full> {
        self.flush(store)?;
        self.send(store)?;
        self.joiner.finish(store)?.finish(store, &self.corner)
    }
}

/// Rows of leaves, each from the left, one after the other. Another core reads such long lists fastest.
#[derive(Default)]
pub(super) struct Strips {
    rows: Vec<Strip>,
    columns: Vec<u64>,
    leaves: Vec<Leaf>,
    /// The leaves and toggles of all the rows.
    items: usize,
}

struct Strip {
    y: u64,
    len: usize,
    toggles: Vec<Toggle>,
}

impl Stage for Joiner {
    type Batch = Strips;

    fn add(&mut self, store: &mut Store, strips: Strips) -> Result<(), Full> {
        let mut first = 0;
        for Strip { y, len, mut toggles } in strips.rows {
            let (columns, leaves) =
                (&strips.columns[first..][..len], &strips.leaves[first..][..len]);
            first += len;
            if toggles.is_empty() {
                self.push_leaves(store, y, columns, leaves)?;
            } else {
                toggles.sort_unstable();
                let leaves = columns.iter().copied().zip(leaves.iter().copied());
                self.push(store, y, with_long_runs(store.layout(), leaves, toggles.into_iter()))?;
            }
        }
        Ok(())
    }
}

/// Fills in the rows that long runs cover. Both ends of such a run are among `leaves`.
fn with_long_runs(
    layout: Layout,
    leaves: impl Iterator<Item = (u64, Leaf)>,
    toggles: impl Iterator<Item = Toggle>,
) -> impl Iterator<Item = (Range<u64>, Leaf)> {
    let (mut toggles, mut states, mut next) = (toggles.peekable(), [0u8; 16], 0);
    let mut covered_at = move |column: u64| {
        while let Some((_, row, state)) = toggles.next_if(|&(at, ..)| at <= column) {
            states[usize::from(row)] ^= state;
        }
        let row = |plane: usize, y: usize| u64::from(states[y] >> plane & 1).wrapping_neg();
        (states != [0; 16]).then(|| layout.leaf_of_rows(8, row))
    };
    leaves.flat_map(move |(column, leaf)| {
        let gap = covered_at(next).filter(|_| next < column).map(|covered| (next..column, covered));
        let leaf = covered_at(column).map_or(leaf, |covered| layout.union(&leaf, &covered));
        next = column + 1;
        gap.into_iter().chain([(column..next, leaf)])
    })
}

/// Builds from cells in any order.
pub(crate) struct LeafMap {
    leaves: HashMap<Cell, Leaf>,
    reservation: Reservation,
}

impl LeafMap {
    pub fn new(store: &Store) -> Self {
        Self { leaves: HashMap::default(), reservation: store.budget().reservation() }
    }

    /// The state replaces any that the cell had.
    #[inline]
    pub fn set(&mut self, store: &mut Store, (x, y): Cell, state: u8) -> Result<(), Full> {
        if self.leaves.len() == self.leaves.capacity() {
            store.reserve(&mut self.reservation, self.leaves.len() * BYTES_PER_MAPPED_LEAF)?;
            self.leaves.try_reserve(1)?;
        }
        let layout = store.layout();
        let (level, last) = (layout.leaf_level(), layout.leaf_side() as i64 - 1);
        let strip = ((i128::from(y) - i128::from(FIRST_ROW)) >> level) as i64;
        let leaf = self.leaves.entry((x >> level, strip)).or_default();
        let (x, y) = ((x & last) as usize, (y.wrapping_sub(FIRST_ROW) & last) as usize);
        if (layout != Layout::Bits || state == 0) && layout.state(leaf, x, y) != 0 {
            let mut old = Leaf::EMPTY;
            layout.set_state(&mut old, y, 1 << x, 1);
            *leaf = layout.difference(leaf, &old);
        }
        layout.set_state(leaf, y, 1 << x, state);
        Ok(())
    }

    /// The cells, moved by `offset`.
    pub fn into_tree(self, store: &mut Store, offset: &Point) -> Result<Tree, Full> {
        let mut leaves = Vec::new();
        leaves.try_reserve_exact(self.leaves.len())?;
        leaves.extend(self.leaves);
        leaves.sort_unstable_by_key(|&((x, y), _)| (y, x));
        let distances = leaves.iter().map(|((x, y), _)| x.unsigned_abs().max(y.unsigned_abs()));
        let reach = distances.max().unwrap_or(0);
        Tree::from_leaves(store, leaves.into_iter(), reach, offset)
    }
}

impl Tree {
    /// Each cell gets state 1.
    pub fn from_cells(
        store: &mut Store,
        cells: impl IntoIterator<Item = Cell>,
        offset: &Point,
    ) -> Result<Self, Full> {
        Self::from_states(store, cells.into_iter().map(|cell| (cell, 1)), offset)
    }

    /// Every state must be live.
    pub fn from_states(
        store: &mut Store,
        cells: impl IntoIterator<Item = (Cell, u8)>,
        offset: &Point,
    ) -> Result<Self, Full> {
        let mut leaves = LeafMap::new(store);
        cells.into_iter().try_for_each(|(cell, state)| leaves.set(store, cell, state))?;
        leaves.into_tree(store, offset)
    }

    /// Joins leaves that come in reading order, none with a coordinate beyond `reach`.
    ///
    /// Their coordinates count leaves, from the one whose corner is at `offset` + (0, [`FIRST_ROW`]).
    pub fn from_leaves(
        store: &mut Store,
        leaves: impl Iterator<Item = (Cell, Leaf)>,
        reach: u64,
        offset: &Point,
    ) -> Result<Self, Full> {
        let half = (reach + 1).next_power_of_two();
        let (mut joiner, mut leaves) = (Joiner::default(), leaves.peekable());
        while let Some(&((_, y), _)) = leaves.peek() {
            let row = std::iter::from_fn(|| leaves.next_if(|(at, _)| at.1 == y));
            let spans = row.map(|((x, _), leaf)| {
                (half.wrapping_add_signed(x)..half.wrapping_add_signed(x + 1), leaf)
            });
            joiner.push(store, half.wrapping_add_signed(y), spans)?;
        }
        let half = BigInt::from(half) << store.layout().leaf_level();
        joiner.finish(store, &Point::new(&offset.x - &half, &offset.y + FIRST_ROW - &half))
    }
}
