//! The numbered nodes of a macrocell file, and their way into the store.

use crate::error::{Error, Result};
use crate::format::builder::Builder;
use crate::geometry::{BLOCK_LEVEL, LEAF_LEVEL, Level, Point, Quad};
use crate::leaf::Leaf;
use crate::store::{Full, Id, Store};
use crate::tree::{Tree, check_level};

/// The level of the 8×8 squares that are written as pictures.
const PICTURE_LEVEL: Level = 3;

/// Nodes are interned this many at a time, level by level, so that their cache misses overlap.
const BATCH: usize = 4096;

const BYTES_PER_NODE: usize = 11;

/// The nodes of the file, by their numbers; number 0 is the empty square.
pub(super) struct Nodes {
    /// Below the leaf level, cells with a row in each byte; from there up, an id.
    values: Vec<u64>,
    levels: Vec<u16>,
    is_used: Vec<bool>,
    /// The level, number and children of the nodes that have no id yet.
    waiting: Vec<(Level, usize, Quad<usize>)>,
}

impl Nodes {
    pub fn new() -> Self {
        Self { values: vec![0], levels: vec![0], is_used: vec![true], waiting: Vec::new() }
    }

    /// The number of the last node.
    pub fn last(&self) -> usize {
        self.values.len() - 1
    }

    /// How many nodes, the last apart, are no other's child.
    pub fn unused(&self) -> usize {
        self.is_used[..self.last()].iter().filter(|&&is_used| !is_used).count()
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
        let mut small = [0; 4];
        for (value, child) in small.iter_mut().zip(children) {
            match (level, self.levels.get(child)) {
                (0, _) => return Err(Error::invalid("a node has level 0")),
                (1, _) => *value = builder.is_live(child as u64)?.into(),
                (_, None) => {
                    return Err(Error::invalid(format!(
                        "node {} refers to node {child}, which does not come before it",
                        self.levels.len()
                    )));
                }
                (_, Some(&below)) if child != 0 && Level::from(below) != level - 1 => {
                    return Err(Error::invalid(format!(
                        "a node of level {level} has node {child}, of level {below}, as a child"
                    )));
                }
                (..LEAF_LEVEL, _) => (*value, self.is_used[child]) = (self.values[child], true),
                _ => self.is_used[child] = true,
            }
        }
        if level >= LEAF_LEVEL {
            self.waiting.push((level, self.values.len(), children));
        }
        let half = 1 << (level.min(PICTURE_LEVEL) - 1);
        let rows = small[0] | small[1] << half | small[2] << (8 * half) | small[3] << (9 * half);
        self.push(level, rows, builder)
    }

    #[inline(always)]
    fn push(&mut self, level: Level, value: u64, builder: &mut Builder) -> Result<()> {
        self.values.push(value);
        self.levels.push(level as u16);
        self.is_used.push(false);
        if self.waiting.len() == BATCH {
            builder.with_store(|store| self.intern_waiting(store))?;
        }
        if self.values.len().is_multiple_of(BATCH) {
            builder.hold(self.values.len() * BYTES_PER_NODE)?;
        }
        Ok(())
    }

    fn intern_waiting(&mut self, store: &mut Store) -> Result<(), Full> {
        self.waiting.sort_by_key(|&(level, ..)| level);
        let mut ids = Vec::new();
        for batch in self.waiting.chunk_by(|a, b| a.0 == b.0).flat_map(|level| level.chunks(512)) {
            let values =
                batch.iter().map(|(.., children)| children.map(|child| self.values[child]));
            if batch[0].0 == LEAF_LEVEL {
                store.add_leaves(&values.map(Leaf::from_quarters).collect::<Vec<_>>(), &mut ids)?;
            } else {
                store.join_all(
                    &values.map(|quad| quad.map(|id| Id::from_bits(id as u32))).collect::<Vec<_>>(),
                    &mut ids,
                )?;
            }
            for (&(_, number, _), id) in batch.iter().zip(&ids) {
                self.values[number] = id.to_bits().into();
            }
        }
        self.waiting.clear();
        Ok(())
    }

    /// The node of this number, centred.
    pub fn into_tree(mut self, root: usize, builder: &mut Builder) -> Result<Tree> {
        let tree = builder.with_store(|store| self.centred(root, store))?;
        builder.release();
        Ok(tree)
    }

    fn centred(&mut self, root: usize, store: &mut Store) -> Result<Tree, Full> {
        self.intern_waiting(store)?;
        let (value, level) = (self.values[root], Level::from(self.levels[root]));
        let leaf = match level {
            0 => return Ok(Tree::EMPTY),
            BLOCK_LEVEL.. => return Tree { id: Id::from_bits(value as u32), level }.trimmed(store),
            LEAF_LEVEL => *store.leaf(Id::from_bits(value as u32)),
            _ => Leaf::from_quarters([value, 0, 0, 0]),
        };
        let half = 1 << (level - 1);
        Tree::from_cells(store, leaf.cells(), &Point::new(-half, 1 - half))
    }
}
