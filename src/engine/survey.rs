//! Quick measurements of a pattern's texture, for choosing an engine.

use super::Engine;
use super::hashlife::block_headings;
use crate::geometry::BLOCK_LEVEL;
use crate::hash::HashSet;
use crate::kernel::Kernel;
use crate::store::{Id, Store};
use crate::tree::Tree;

/// Chaos fills its space and never repeats itself, which leaves Hashlife nothing to reuse.
pub(super) fn first_engine(store: &Store, tree: Tree) -> Engine {
    const SAMPLE: usize = 256;
    let mut squares = vec![tree.id];
    for _ in crate::geometry::LEAF_LEVEL..tree.level {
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

/// Whether most of the squares that Hashlife made last hold only ships, flying opposite ways.
pub(super) fn streams_are_passing(store: &Store, kernel: &Kernel) -> bool {
    const SAMPLE: usize = 200;
    let (mut sampled, mut passing) = (0, 0);
    for id in store.recent_squares(SAMPLE * 8) {
        let mut level = BLOCK_LEVEL;
        let mut blocks = vec![id];
        while store.children(blocks[0]).iter().all(|child| !child.is_leaf()) && level < 16 {
            blocks = blocks
                .iter()
                .flat_map(|&id| store.children(id))
                .filter(|id| !id.is_empty())
                .take(32)
                .collect();
            level += 1;
        }
        if !(7..16).contains(&level) {
            continue;
        }
        let headings = blocks
            .iter()
            .map(|&block| block_headings(store, kernel, block))
            .filter(|headings| headings.count_ones() == 1);
        let (seen, ships) =
            headings.fold((0, 0), |(seen, ships), heading| (seen | heading, ships + 1));
        passing += usize::from(seen & seen >> 4 != 0 && 2 * ships > blocks.len());
        sampled += 1;
        if sampled == SAMPLE {
            break;
        }
    }
    if std::env::var("DBG").is_ok() {
        eprintln!("streams {passing}/{sampled}");
    }
    2 * passing > sampled
}
