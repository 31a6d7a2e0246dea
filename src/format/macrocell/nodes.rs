//! The numbered nodes of a macrocell file, and their way into the store.

use crate::error::{Error, Result};
use crate::format::builder::Builder;
use crate::geometry::{FIRST_ROW, Level, Point, Quad};
use crate::store::{Full, Id, Reservation, Store};
use crate::tree::{MIN_LEVEL, Pipeline, Stage, Tree, check_level};

/// The level of the 8×8 squares that are written as pictures.
const PICTURE_LEVEL: Level = 3;

/// Nodes are interned this many at a time, level by level, so that their cache misses overlap.
const BATCH: usize = 4096;

/// In the list of levels, marks a node that another has as a child.
const USED: u16 = 1 << 15;

/// The level, and the cells or the square.
const BYTES_PER_NODE: usize = size_of::<u16>() + size_of::<Value>();

/// A line of the file, whose numbers are known to be in order.
enum Line {
    /// A square that is smaller than a leaf, as a quarter of one.
    Cells(u64),
    /// An 8×8 square with a row in each byte, in a layout whose quarters are smaller.
    Picture(u64),
    Children(Level, Quad<usize>),
}

/// The nodes of the file, by their numbers; number 0 is the empty square.
pub(super) struct Nodes {
    levels: Vec<u16>,
    batch: Vec<Line>,
    values: Pipeline<Values>,
    reservation: Reservation,
}

impl Nodes {
    pub fn new(store: &Store) -> Self {
        let reservation = store.budget().reservation();
        Self {
            levels: vec![USED],
            batch: vec![Line::Cells(0)],
            values: Pipeline::default(),
            reservation,
        }
    }

    /// The number of the last node.
    pub fn last(&self) -> usize {
        self.levels.len() - 1
    }

    /// How many nodes, the last apart, are no other's child.
    pub fn unused(&self) -> usize {
        self.levels[..self.last()].iter().filter(|&&level| level & USED == 0).count()
    }

    /// Adds an 8×8 square, which has a row in each byte.
    #[inline]
    pub fn add_picture(&mut self, rows: u64, builder: &mut Builder) -> Result<()> {
        let is_quarter = builder.store().layout().leaf_level() > PICTURE_LEVEL;
        let line = if is_quarter { Line::Cells(rows) } else { Line::Picture(rows) };
        self.push(PICTURE_LEVEL, line, builder)
    }

    /// Adds a node from its level and its children, which at level 1 are states.
    #[inline]
    pub fn add(&mut self, [level, nw, ne, sw, se]: [u64; 5], builder: &mut Builder) -> Result<()> {
        let level = Level::try_from(level).unwrap_or(Level::MAX);
        check_level(level)?;
        if level == 0 {
            return Err(Error::invalid("a node has level 0"));
        }
        if level == 1 {
            let layout = builder.store().layout();
            let [nw, ne, sw, se] = [nw, ne, sw, se]
                .map(|state| builder.state(state).map(|state| layout.quarter_of_state(state)));
            let cells = layout.joined_quarters(0, [nw?, ne?, sw?, se?]);
            return self.push(level, Line::Cells(cells), builder);
        }
        let children = [nw, ne, sw, se].map(|child| usize::try_from(child).unwrap_or(usize::MAX));
        let number = self.levels.len();
        for child in children {
            let Some(marked) = self.levels.get_mut(child) else {
                return Err(Error::invalid(format!(
                    "node {number} refers to node {child}, which does not come before it"
                )));
            };
            let below = Level::from(*marked & !USED);
            if (child != 0) & (below != level - 1) {
                return Err(Error::invalid(format!(
                    "a node of level {level} has node {child}, of level {below}, as a child"
                )));
            }
            *marked |= USED;
        }
        self.push(level, Line::Children(level, children), builder)
    }

    #[inline(always)]
    fn push(&mut self, level: Level, line: Line, builder: &mut Builder) -> Result<()> {
        self.levels.push(level as u16);
        self.batch.push(line);
        if self.batch.len() == BATCH {
            builder.with_store(|store| self.flush(store))
        } else {
            Ok(())
        }
    }

    fn flush(&mut self, store: &mut Store) -> Result<(), Full> {
        store.reserve(&mut self.reservation, (self.levels.len() + BATCH) * BYTES_PER_NODE)?;
        self.levels.try_reserve(BATCH)?;
        let batch = std::mem::replace(&mut self.batch, Vec::with_capacity(BATCH));
        self.values.add(store, batch, BATCH)
    }

    /// The node of this number, centred.
    pub fn into_tree(mut self, root: usize, builder: &mut Builder) -> Result<Tree> {
        builder.with_store(|store| {
            self.flush(store)?;
            let (value, layout) = (self.values.finish(store)?.0[root], store.layout());
            let level = Level::from(self.levels[root] & !USED);
            let leaf = match level {
                0 => return Ok(Tree::EMPTY),
                _ if level > layout.leaf_level() => {
                    let tree = Tree::new(store, value.id(), level);
                    return tree.expanded(store, MIN_LEVEL)?.trimmed(store);
                }
                _ if level == layout.leaf_level() => store.leaf(value.id()),
                _ => layout.leaf_of_quarters([value.cells(), 0, 0, 0]),
            };
            let half = 1 << (level - 1);
            Tree::from_states(store, layout.states(leaf), &Point::new(-half, FIRST_ROW - half))
        })
    }
}

/// The square of `level` whose top-left cell is the lowest bit of a picture's `rows`.
fn picture_square(store: &mut Store, level: Level, rows: u64) -> Result<Id, Full> {
    let (layout, half) = (store.layout(), 1 << (level - 1));
    if level == layout.leaf_level() {
        return store.add_leaf(&layout.leaf_of_rows(1, |_, y| rows >> (8 * y)));
    }
    let [nw, ne, sw, se] =
        [0, half, 8 * half, 9 * half].map(|at| picture_square(store, level - 1, rows >> at));
    store.join([nw?, ne?, sw?, se?])
}

/// A node's cells if it is smaller than a leaf, and otherwise its square. All zeros is empty as either.
#[derive(Clone, Copy, Default)]
struct Value([Id; 2]);

impl Value {
    fn cells(self) -> u64 {
        bytemuck::cast(self.0)
    }

    fn id(self) -> Id {
        self.0[0]
    }
}

#[derive(Default)]
struct Values(Vec<Value>);

impl Stage for Values {
    type Batch = Vec<Line>;

    fn add(&mut self, store: &mut Store, lines: Vec<Line>) -> Result<(), Full> {
        let (layout, values) = (store.layout(), &mut self.0);
        values.try_reserve(lines.len())?;
        // The numbers and children of the nodes to intern, for each level from that of a leaf.
        let mut by_level: Vec<Vec<(usize, Quad<usize>)>> = Vec::new();
        for line in lines {
            let cells = match line {
                Line::Cells(cells) => cells,
                Line::Picture(rows) => {
                    bytemuck::cast([picture_square(store, PICTURE_LEVEL, rows)?, Id::EMPTY])
                }
                Line::Children(level, children) if level < layout.leaf_level() => {
                    layout.joined_quarters(level - 1, children.map(|child| values[child].cells()))
                }
                Line::Children(level, children) => {
                    let height = (level - layout.leaf_level()) as usize;
                    by_level.resize_with(by_level.len().max(height + 1), Vec::new);
                    by_level[height].push((values.len(), children));
                    0
                }
            };
            values.push(Value(bytemuck::cast(cells)));
        }
        let mut ids = Vec::new();
        for (height, nodes) in by_level.iter().enumerate() {
            let quads = nodes.iter().map(|(_, children)| children.map(|child| values[child]));
            if height == 0 {
                let leaves = quads.map(|quad| layout.leaf_of_quarters(quad.map(Value::cells)));
                store.add_leaves(&leaves.collect::<Vec<_>>(), &mut ids)?;
            } else {
                store.join_all(
                    &quads.map(|quad| quad.map(Value::id)).collect::<Vec<_>>(),
                    &mut ids,
                )?;
            }
            for (&(number, _), &id) in nodes.iter().zip(&ids) {
                values[number] = Value([id, Id::EMPTY]);
            }
        }
        Ok(())
    }
}
