//! Quick measurements of a pattern's texture, for choosing an engine.

use super::Engine;
use super::hashlife::block_headings;
use crate::geometry::{LEAF_LEVEL, Level};
use crate::hash::HashSet;
use crate::kernel::Kernel;
use crate::store::{Id, Store};
use crate::tree::{Density, Tree};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Chaos fills its space and never repeats itself, which leaves Hashlife nothing to reuse.
pub(super) fn first_engine(store: &Store, tree: Tree) -> Engine {
    const SAMPLE: usize = 256;
    let mut squares = vec![tree.id];
    for _ in LEAF_LEVEL..tree.level {
        squares =
            squares.iter().flat_map(|&id| store.children(id)).filter(|id| !id.is_empty()).collect();
        let keep_every = squares.len().div_ceil(SAMPLE).max(1) | 1;
        squares = squares.into_iter().step_by(keep_every).collect();
    }
    let crowded: HashSet<Id> =
        squares.iter().copied().filter(|&leaf| store.leaf(leaf).population() >= 32).collect();
    if crowded.len() >= 16 && 2 * crowded.len() > squares.len() {
        Engine::Dense
    } else {
        Engine::Hashlife
    }
}

/// Whether some of Hashlife's latest work has gone into squares where ships fly opposite ways.
pub(super) fn streams_are_passing(store: &Store, kernel: &Kernel) -> bool {
    const SQUARES: usize = 64;
    // In a small store, Hashlife has yet to show whether the pairings recur.
    const MIN_NODES: usize = 60_000;
    let is_passing = |&square: &Id| {
        let mut headings = (0..16)
            .map(|seed| block_headings(store, kernel, some_block(store, square, seed, |_, _| 1.0)));
        let seen = headings.try_fold(0, |seen: u8, headings| match headings.count_ones() {
            0 => None,
            1 => Some(seen | headings),
            _ => Some(seen),
        });
        seen.is_some_and(|seen| seen & seen >> 4 != 0)
    };
    store.lens()[0] >= MIN_NODES
        && store.recent_squares(SQUARES).filter(is_passing).count() >= SQUARES / 16
}

pub(super) fn is_mostly_ships(store: &Store, kernel: &Kernel, tree: Tree) -> bool {
    let mut density = Density::default();
    let blocks = (0..100).map(|seed| {
        some_block(store, tree.id, seed, |id, depth| density.of(store, id, tree.level - depth))
    });
    blocks.filter(|&block| block_headings(store, kernel, block) != 0).count() >= 80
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
