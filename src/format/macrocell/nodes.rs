//! The numbered nodes of a macrocell file, and their way into the store.

use crate::error::{Error, Result};
use crate::format::builder::Builder;
use crate::geometry::{FIRST_ROW, Level, Point, Quad};
use crate::layout::Layout;
use crate::store::{Full, Id, Reservation, Store};
use crate::tree::{Tree, check_level};

/// The level of the 8×8 squares that are written as pictures.
const PICTURE_LEVEL: Level = 3;

/// Nodes are interned this many at a time, level by level, so that their cache misses overlap.
const BATCH: usize = 4096;

#[derive(Clone, Copy, Default)]
struct Numbered {
    /// Below the leaf level, the cells, with a row in each byte.
    cells: u64,
    /// From the leaf level up, the square, once it is interned.
    id: Id,
    level: u16,
    is_used: bool,
}

/// The nodes of the file, by their numbers; number 0 is the empty square.
pub(super) struct Nodes {
    layout: Layout,
    list: Vec<Numbered>,
    /// The level, number and children of the nodes that have no id yet.
    waiting: Vec<(Level, usize, Quad<usize>)>,
    reservation: Reservation,
}

impl Nodes {
    pub fn new(store: &Store) -> Self {
        let list = vec![Numbered { is_used: true, ..Numbered::default() }];
        Self {
            layout: store.layout(),
            list,
            waiting: Vec::new(),
            reservation: store.budget().reservation(),
        }
    }

    /// The number of the last node.
    pub fn last(&self) -> usize {
        self.list.len() - 1
    }

    /// How many nodes, the last apart, are no other's child.
    pub fn unused(&self) -> usize {
        self.list[..self.last()].iter().filter(|node| !node.is_used).count()
    }

    /// Adds an 8×8 square, which has a row in each byte.
    #[inline]
    pub fn add_picture(&mut self, rows: u64, builder: &mut Builder) -> Result<()> {
        self.push(PICTURE_LEVEL, rows, builder)
    }

    /// Adds a node from its level and its children, which at level 1 are states.
    #[inline]
    pub fn add(&mut self, [level, nw, ne, sw, se]: [u64; 5], builder: &mut Builder) -> Result<()> {
        let level = Level::try_from(level).unwrap_or(Level::MAX);
        check_level(level)?;
        let children = [nw, ne, sw, se].map(|child| child as usize);
        let (number, mut small) = (self.list.len(), [0; 4]);
        for (cells, child) in small.iter_mut().zip(children) {
            match (level, self.list.get_mut(child)) {
                (0, _) => return Err(Error::invalid("a node has level 0")),
                (1, _) => *cells = builder.is_live(child as u64)?.into(),
                (_, None) => {
                    return Err(Error::invalid(format!(
                        "node {number} refers to node {child}, which does not come before it"
                    )));
                }
                (_, Some(Numbered { level: below, .. }))
                    if child != 0 && Level::from(*below) != level - 1 =>
                {
                    return Err(Error::invalid(format!(
                        "a node of level {level} has node {child}, of level {below}, as a child"
                    )));
                }
                (_, Some(node)) => (*cells, node.is_used) = (node.cells, true),
            }
        }
        if level >= self.layout.leaf_level() {
            self.waiting.push((level, number, children));
            return self.push(level, 0, builder);
        }
        let half = 1 << (level.min(PICTURE_LEVEL) - 1);
        let rows = small[0] | small[1] << half | small[2] << (8 * half) | small[3] << (9 * half);
        self.push(level, rows, builder)
    }

    #[inline(always)]
    fn push(&mut self, level: Level, cells: u64, builder: &mut Builder) -> Result<()> {
        if self.list.len() == self.list.capacity() {
            builder.with_store(|store| self.grow(store))?;
        }
        self.list.push(Numbered { cells, level: level as u16, ..Numbered::default() });
        if self.waiting.len() == BATCH {
            builder.with_store(|store| self.intern_waiting(store))?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, store: &mut Store) -> Result<(), Full> {
        let more = self.list.len() / 4 + 64;
        store.reserve(&mut self.reservation, (self.list.len() + more) * size_of::<Numbered>())?;
        Ok(self.list.try_reserve_exact(more)?)
    }

    fn intern_waiting(&mut self, store: &mut Store) -> Result<(), Full> {
        self.waiting.sort_by_key(|&(level, ..)| level);
        let mut ids = Vec::new();
        for batch in self.waiting.chunk_by(|a, b| a.0 == b.0).flat_map(|level| level.chunks(512)) {
            let quads = batch.iter().map(|(.., children)| children.map(|child| &self.list[child]));
            if batch[0].0 == self.layout.leaf_level() {
                let leaves =
                    quads.map(|quad| self.layout.leaf_of_quarters(quad.map(|node| node.cells)));
                store.add_leaves(&leaves.collect::<Vec<_>>(), &mut ids)?;
            } else {
                let keys = quads.map(|quad| quad.map(|node| node.id));
                store.join_all(&keys.collect::<Vec<_>>(), &mut ids)?;
            }
            for (&(_, number, _), &id) in batch.iter().zip(&ids) {
                self.list[number].id = id;
            }
        }
        self.waiting.clear();
        Ok(())
    }

    /// The node of this number, centred.
    pub fn into_tree(mut self, root: usize, builder: &mut Builder) -> Result<Tree> {
        builder.with_store(|store| self.centred(root, store))
    }

    fn centred(&mut self, root: usize, store: &mut Store) -> Result<Tree, Full> {
        self.intern_waiting(store)?;
        let (Numbered { cells, id, level, .. }, layout) = (self.list[root], self.layout);
        let leaf = match Level::from(level) {
            0 => return Ok(Tree::EMPTY),
            level if level > layout.leaf_level() => {
                return Tree::new(store, id, level).trimmed(store);
            }
            level if level == layout.leaf_level() => store.leaf(id),
            _ => layout.leaf_of_quarters([cells, 0, 0, 0]),
        };
        let half = 1 << (level - 1);
        Tree::from_cells(store, layout.cells(leaf), &Point::new(-half, FIRST_ROW - half))
    }
}
