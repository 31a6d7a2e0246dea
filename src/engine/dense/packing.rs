//! From a tree to tiles, and back.

use super::lattice::{SIDE, corner_of, tile_of};
use super::{BYTES_PER_PACKED_TILE, BYTES_PER_TILE, Dense};
use crate::geometry::Point;
use crate::kernel::{Kernel, Tile};
use crate::light_cone::LightCone;
use crate::rule::Grid;
use crate::store::{Budget, Full, Reservation, Sizes, Stop, Store};
use crate::tree::Tree;
use std::sync::{Arc, OnceLock};

/// The tiles that are made between chances to stop.
const UNPACKED_AT_A_TIME: usize = 1024;

impl Dense {
    /// The cells of `tree`, counted from `anchor`, in at most `max_tiles`. `None` if it was stopped.
    pub fn unpack(
        kernel: &Arc<Kernel>,
        (cone, grid): (LightCone, Option<Grid>),
        (store, tree): (&Store, Tree),
        anchor: &Point,
        max_tiles: usize,
        stop: Stop,
    ) -> Result<Option<Self>, Full> {
        let (layout, budget) = (store.layout(), store.budget());
        let max_tiles = max_tiles.min(budget.limit() / (BYTES_PER_TILE + BYTES_PER_PACKED_TILE));
        // Listing the leaves holds a whole row of them, which a small tree can make endless.
        // Counting them is a pass over the tree, so it is skipped where any row would be small.
        let max_leaves = (max_tiles * (SIDE as usize / layout.leaf_side()).pow(2)) as u64;
        let longest_row = 1u64.checked_shl(tree.level - layout.leaf_level());
        if longest_row.is_none_or(|row| row > max_leaves / 16)
            && tree.occupied(store, layout.leaf_level()) > max_leaves
        {
            return Err(Full);
        }
        let mut dense = Self::empty(kernel, (layout, cone), grid, anchor.clone(), budget)?;
        dense.grow_to(1, 0, &mut Reservation::resize)?;
        let mut last = None;
        for (corner, id) in tree.leaves(store, anchor) {
            let (at, known) = (tile_of(corner), dense.slots.len());
            let slot = match last {
                Some((last_at, slot)) if last_at == at => slot,
                _ => dense.slot_at(at, &mut Reservation::resize_or_reclaim)?,
            };
            if slot > max_tiles {
                return Err(Full);
            }
            if slot == known && slot.is_multiple_of(UNPACKED_AT_A_TIME) && stop() {
                return Ok(None);
            }
            let ((left, top), leaf, tile) =
                (corner_of(at), store.leaf(id), &mut dense.now.tiles[slot]);
            for (y, row) in ((corner.1 - top) as usize..).zip(0..layout.leaf_side()) {
                tile.set_row(y, tile.row(y) | layout.live_row(&leaf, row) << (corner.0 - left));
            }
            dense.now.mark_changed(slot);
            last = Some((at, slot));
        }
        dense.prune_at = 2 * dense.slots.len() + 64;
        dense.summarise();
        Ok(Some(dense))
    }

    pub fn pack(&self, store: &mut Store) -> Result<Tree, Full> {
        let (layout, tiles) = (self.layout, &self.now.tiles);
        let (side, across) = (layout.leaf_side(), SIDE / layout.leaf_side() as i64);
        let position = |slot: &usize| self.slots.list[*slot].at;
        let mut order: Vec<usize> =
            (1..self.slots.len()).filter(|&slot| tiles[slot] != Tile::EMPTY).collect();
        order.sort_unstable_by_key(|slot| (position(slot).1, position(slot).0));
        let furthest = order.iter().map(position).map(|(x, y)| x.abs().max(y.abs())).max();
        let reach = (furthest.unwrap_or(0) + 1) * across;

        let leaf_at = |slot: &usize, (x, y): (i64, i64)| {
            let (tile, at) = (&tiles[*slot], position(slot));
            let leaf =
                layout.leaf_of_rows(|row| tile.row(y as usize * side + row) >> (x as usize * side));
            (!leaf.is_empty()).then_some(((at.0 * across + x, at.1 * across + y), leaf))
        };
        let leaves = order.chunk_by(|a, b| position(a).1 == position(b).1).flat_map(|row| {
            (0..across).flat_map(move |y| {
                row.iter()
                    .flat_map(move |slot| (0..across).filter_map(move |x| leaf_at(slot, (x, y))))
            })
        });
        Tree::from_leaves(store, leaves, reach as u64, &self.anchor)
    }

    /// Runs `pack` with the memory that is on standby for it given back to the budget.
    pub fn lending_standby<T>(&mut self, pack: impl FnOnce(&Self) -> T) -> T {
        let (bytes, standby) = (self.reservation.bytes(), self.capacity * BYTES_PER_PACKED_TILE);
        self.packed = OnceLock::new();
        self.reservation.force(bytes - standby);
        self.reservation.set_standby(0);
        let outcome = pack(self);
        self.reservation.force(bytes);
        self.reservation.set_standby(standby);
        outcome
    }

    /// The cells as a tree, for a reader that may neither fail nor wait for the cache.
    pub fn as_tree(&self) -> (&Store, Tree) {
        let pack = || {
            let mut store = Store::new(&Budget::prepaid(), self.layout).ok()?;
            // Tables that grew by stages could take twice what is on standby.
            let of_tile = (SIDE as usize / self.layout.leaf_side()).pow(2);
            let leaves = self
                .now
                .populations(self.tiles())
                .map(|cells| of_tile.min(cells as usize / 4 + 1))
                .sum::<usize>();
            store.expect(Sizes { nodes: leaves / 2, leaves });
            let tree = self.pack(&mut store).ok()?;
            Some((store, tree))
        };
        let (store, tree) = self.packed.get_or_init(|| pack().expect("its memory was on standby"));
        (store, *tree)
    }
}
