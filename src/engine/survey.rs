//! Quick measurements of a pattern, from samples, for the planner.

use super::hashlife::block_headings;
use super::names::Engine;
use super::planner::{Shape, Streams};
use crate::geometry::Level;
use crate::hash::HashSet;
use crate::kernel::Kernel;
use crate::rule::Family;
use crate::store::{Id, Store};
use crate::tree::{Density, Tree};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The squares of each level that stand for all the others.
const SQUARES_OF_LEVEL: usize = 256;

/// The blocks that stand for one of Hashlife's squares, and for the whole pattern.
const BLOCKS_OF_SQUARE: u64 = 16;
const BLOCKS_OF_PATTERN: u64 = 100;

/// No tree above this level fits the dense engine's coordinates.
const MAX_FLAT_LEVEL: Level = 64;

/// Walks down the tree, keeping an even sample of each level.
pub(super) fn shape(store: &Store, family: &Family, tree: Tree) -> Shape {
    let layout = store.layout();
    let suited = match family {
        // Machines fill their small leaves as chaos does, and tiles walk a tree no faster than Hashlife.
        Family::Tree(_) => Some(Engine::Hashlife),
        // Hashlife advances a wide rim for every few generations that it gains.
        Family::LargerThanLife(_) => Some(Engine::Dense),
        _ => None,
    };
    let mut shape = Shape { squares: f64::INFINITY, ..Shape::default() };
    if tree.level > MAX_FLAT_LEVEL {
        return shape;
    }
    let (mut sample, mut copies) = (vec![tree.id(store)], 1.0);
    shape.squares = 1.0;
    for level in (layout.leaf_level()..tree.level).rev() {
        let below: Vec<Id> =
            sample.iter().flat_map(|&id| store.children(id)).filter(|id| !id.is_empty()).collect();
        if level == Shape::LEVEL {
            shape.squares = below.len() as f64 * copies;
        }
        // An odd stride does not keep to one quadrant.
        let stride = below.len().div_ceil(SQUARES_OF_LEVEL) | 1;
        sample = below.iter().copied().step_by(stride).collect();
        copies *= below.len() as f64 / sample.len() as f64;
    }
    let is_crowded =
        |&id: &Id| 8 * layout.population(&store.leaf(id)) as usize >= layout.leaf_side().pow(2);
    let crowded: HashSet<Id> = sample.iter().copied().filter(is_crowded).collect();
    Shape { crowded_leaves: crowded.len(), leaves: sample.len(), suited, ..shape }
}

/// `computed` is a sample of the squares that Hashlife has lately worked on.
pub(super) fn streams(
    store: &Store,
    kernel: &Kernel,
    tree: Tree,
    computed: &[Id],
    least_passing: f64,
) -> Streams {
    let is_passing = |&&square: &&Id| {
        let block = |seed| some_block(store, square, seed, |_, _| 1.0);
        let mut headings =
            (0..BLOCKS_OF_SQUARE).map(|seed| block_headings(store, kernel, block(seed)));
        let seen = headings.try_fold(0, |seen: u8, headings| match headings.count_ones() {
            0 => None,
            1 => Some(seen | headings),
            _ => Some(seen),
        });
        seen.is_some_and(|seen| seen & seen >> 4 != 0)
    };
    let passing = computed.iter().filter(is_passing).count() as f64 / computed.len().max(1) as f64;
    if passing < least_passing {
        return Streams { passing, ships: 0.0 };
    }
    let mut density = Density::default();
    let is_ships = |&seed: &u64| {
        let weight = |id, depth| density.of(store, id, tree.level - depth);
        block_headings(store, kernel, some_block(store, tree.id(store), seed, weight)) != 0
    };
    let ships = (0..BLOCKS_OF_PATTERN).filter(is_ships).count();
    Streams { passing, ships: ships as f64 / BLOCKS_OF_PATTERN as f64 }
}

/// A block of `square` that is not empty, chosen at random by the weights of squares at each depth.
fn some_block(
    store: &Store,
    mut square: Id,
    seed: u64,
    mut weight: impl FnMut(Id, Level) -> f64,
) -> Id {
    for depth in 1.. {
        let children = store.children(square);
        if children.iter().all(|child| child.is_leaf() || child.is_empty()) {
            break;
        }
        let weights =
            children.map(|child| if child.is_empty() { 0.0 } else { weight(child, depth) });
        let chance = xxh3_64_with_seed(&depth.to_le_bytes(), seed) as f64 / u64::MAX as f64;
        let mut left = chance * weights.iter().sum::<f64>();
        for (child, weight) in children.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0)
        {
            square = if left >= 0.0 { child } else { square };
            left -= weight;
        }
    }
    square
}
