//! From a tree to tiles, and back.

use super::Dense;
use super::lattice::{corner_of, tile_of};
use crate::geometry::Point;
use crate::kernel::{Kernel, TILE_SIDE};
use crate::leaf::Leaf;
use crate::rule::{Grid, Rule};
use crate::store::{Budget, Full, Reservation, Sizes, Stop, Store};
use crate::tree::Tree;
use std::sync::{Arc, OnceLock};

/// The units that are made between chances to stop.
const UNPACKED_AT_A_TIME: usize = 1024;

impl Dense {
    /// The cells of `tree`, counted from `anchor`, in at most `max_tiles`. `None` if it was stopped.
    pub fn unpack(
        kernel: &Arc<Kernel>,
        rule: &Rule,
        (store, tree): (&Store, Tree),
        anchor: &Point,
        max_tiles: usize,
        stop: Stop,
    ) -> Result<Option<Self>, Full> {
        let (layout, budget) = (store.layout(), store.budget());
        let (shape, grid, fills_space) =
            (kernel.tile_shape(), rule.grid().copied(), rule.fills_space());
        let mut dense = Self::empty(kernel, (layout, fills_space), grid, anchor.clone(), budget)?;
        let max_tiles = max_tiles
            .min(budget.limit() / (dense.bytes_per_tile() + dense.bytes_per_packed_tile()));
        let tiles_along = |length: i64| length as u64 / shape.side() as u64 + 2;
        let is_too_large =
            |grid: Grid| tiles_along(grid.width) * tiles_along(grid.height) > max_tiles as u64;
        if fills_space && grid.is_none_or(is_too_large) {
            return Err(Full);
        }
        // Listing the leaves holds a whole row of them, which a small tree can make endless.
        // Counting them is a pass over the tree, so it is skipped where any row would be small.
        let max_leaves = (max_tiles * dense.leaves_per_tile()) as u64;
        let longest_row = 1u64.checked_shl(tree.level - layout.leaf_level());
        if longest_row.is_none_or(|row| row > max_leaves / 16)
            && tree.occupied(store, layout.leaf_level()) > max_leaves
        {
            return Err(Full);
        }
        dense.grow_to(1, 0, &mut Reservation::resize)?;
        let mut last = None;
        for (corner, id) in tree.leaves(store, anchor) {
            let (at, known) = (tile_of(shape, corner), dense.slots.len());
            let slot = match last {
                Some((last_at, slot)) if last_at == at => slot,
                _ => dense.slot_at(at, &mut Reservation::resize_or_reclaim)?,
            };
            if slot > max_tiles {
                return Err(Full);
            }
            if slot == known
                && slot.is_multiple_of(UNPACKED_AT_A_TIME / shape.units_in_plane())
                && stop()
            {
                return Ok(None);
            }
            let (left, top) = corner_of(shape, at);
            dense.add_leaf(
                slot,
                ((corner.0 - left) as usize, (corner.1 - top) as usize),
                &store.leaf(id),
            );
            dense.now.mark_changed(slot);
            last = Some((at, slot));
        }
        dense.prune_at = 2 * dense.slots.len() + 64;
        dense.summarise();
        Ok(Some(dense))
    }

    /// Writes a leaf whose corner is at (`x`, `y`) in a tile. Its cells count as having just changed.
    #[inline]
    fn add_leaf(&mut self, slot: usize, (x, y): (usize, usize), leaf: &Leaf) {
        let (layout, shape) = (self.layout, self.shape());
        let units = self.now.tile_mut(slot)[shape.unit_at(x, y)..].iter_mut();
        for (plane, unit) in units.step_by(shape.units_in_plane()).enumerate() {
            for (y, row) in (y % TILE_SIDE..).zip(0..layout.leaf_side()) {
                let is_state = plane < shape.planes;
                let cells = if is_state {
                    layout.row(leaf, plane, row)
                } else {
                    layout.live_row(leaf, row)
                };
                unit.set_row(y, unit.row(y) | cells << (x % TILE_SIDE));
            }
        }
    }

    /// The leaf whose corner is at (`x`, `y`) in a tile.
    #[inline]
    fn leaf_at(&self, slot: usize, (x, y): (usize, usize)) -> Leaf {
        let shape = self.shape();
        let units = &self.now.tile(slot)[shape.unit_at(x, y)..];
        self.layout.leaf_of_rows(shape.planes, |plane, row| {
            units[plane * shape.units_in_plane()].row(y % TILE_SIDE + row) >> (x % TILE_SIDE)
        })
    }

    pub fn pack(&self, store: &mut Store) -> Result<Tree, Full> {
        let side = self.layout.leaf_side();
        let across = (self.shape().side() / side) as i64;
        let position = |slot: &usize| self.slots.list[*slot].at;
        let mut order: Vec<usize> =
            (1..self.slots.len()).filter(|&slot| !self.now.is_empty(slot)).collect();
        order.sort_unstable_by_key(|slot| (position(slot).1, position(slot).0));
        let furthest = order.iter().map(position).map(|(x, y)| x.abs().max(y.abs())).max();
        let reach = (furthest.unwrap_or(0) + 1) * across;

        let leaf_at = |slot: &usize, (x, y): (i64, i64)| {
            let (at, leaf) =
                (position(slot), self.leaf_at(*slot, (x as usize * side, y as usize * side)));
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
        let (bytes, standby) =
            (self.reservation.bytes(), self.capacity * self.bytes_per_packed_tile());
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
            let of_tile = self.leaves_per_tile();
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
