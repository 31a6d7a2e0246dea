//! Sizes the tables to the memory limit.

use super::table::Table;
use super::{Full, MIN_CAPACITY, Node, Store};
use crate::leaf::Leaf;

/// The tables' share of the limit; the rest is for the memos of counting and bounding.
const TABLE_SHARE: f64 = 0.85;

impl Store {
    /// Makes room without renumbering anything, if the limit allows.
    ///
    /// If `stop` says so meanwhile, the store stays full until the next call.
    #[cold]
    pub fn grow(&mut self, stop: &mut dyn FnMut() -> bool) -> bool {
        if self.is_indexed() {
            let (lens, capacities) = (self.lens(), self.capacities());
            let doubled = [0, 1].map(|table| match capacities[table] {
                roomy if lens[table] < roomy / 8 * 7 => roomy,
                small @ ..0x1_0000 => small * 4,
                large => large * 2,
            });
            let wanted = if doubled != capacities && self.headroom(doubled) >= 1.0 {
                doubled
            } else {
                // Share out what the limit allows as the two tables are using it.
                let lens = lens.map(|len| len.max(MIN_CAPACITY / 2));
                let headroom = self.headroom(lens).min(2.0);
                if headroom < 1.2 {
                    return false;
                }
                lens.map(|len| (len as f64 * headroom) as usize)
            };
            if self.resize(wanted).is_err() {
                return false;
            }
        }
        self.finish_index(stop);
        true
    }

    /// Shrinks before it grows, so that the peak stays under the limit.
    fn resize(&mut self, [nodes, leaves]: [usize; 2]) -> Result<(), Full> {
        if leaves < self.leaves.capacity() {
            self.leaves.resize(leaves)?;
        }
        if nodes != self.nodes.capacity() {
            self.nodes.resize(nodes)?;
        }
        if leaves > self.leaves.capacity() {
            self.leaves.resize(leaves)?;
        }
        Ok(())
    }

    /// Whether entries can be added; a stop may leave the index half made.
    pub fn is_indexed(&self) -> bool {
        self.nodes.is_indexed() && self.leaves.is_indexed()
    }

    /// Returns false if `stop` said so first.
    pub fn finish_index(&mut self, stop: &mut dyn FnMut() -> bool) -> bool {
        while self.nodes.index_some() || self.leaves.index_some() {
            if stop() {
                return false;
            }
        }
        true
    }

    /// Gives back all the memory that the pinned patterns do not need.
    pub fn shrink(&mut self) {
        self.keep_only_pinned();
        let (lens, capacities) = (self.lens(), self.capacities());
        // On failure a table stays larger than it need be, which is only wasteful.
        let _ = self.resize(
            [0, 1].map(|table| (lens[table] / 8 * 9 + MIN_CAPACITY).min(capacities[table])),
        );
        self.finish_index(&mut || false);
    }

    /// The factor by which tables of these capacities could grow.
    pub(super) fn headroom(&self, [nodes, leaves]: [usize; 2]) -> f64 {
        let budget = self.limit.saturating_sub(self.lent) as f64 * TABLE_SHARE;
        let by_ids = self.max_entries as f64 / nodes.max(leaves) as f64;
        (budget / (Self::bytes_for([nodes, leaves]) + nodes * self.extra_per_node) as f64)
            .min(by_ids)
    }

    fn bytes_for([nodes, leaves]: [usize; 2]) -> usize {
        Table::<Node>::bytes_for(nodes) + Table::<Leaf>::bytes_for(leaves)
    }

    /// The memory in use: the indexes, and the arenas as far as they are filled.
    pub fn bytes(&self) -> usize {
        let (lens, capacities) = (self.lens(), self.capacities());
        Self::bytes_for(capacities)
            - (capacities[0] - lens[0]) * size_of::<Node>()
            - (capacities[1] - lens[1]) * size_of::<Leaf>()
    }

    /// Whether a pass over the whole store takes longer than a stop should wait.
    pub fn is_large(&self) -> bool {
        self.bytes() > 1 << 29
    }

    /// The memory that the tables may come to use without growing.
    pub fn reserved_bytes(&self) -> usize {
        Self::bytes_for(self.capacities())
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        if self.headroom(self.capacities()) < 1.0 {
            self.shrink();
        }
    }

    /// Counts `bytes` held elsewhere against the limit, in place of the last such amount.
    pub fn lend(&mut self, bytes: usize) {
        self.lent = bytes;
    }

    /// Counts `bytes` held elsewhere for each node against the limit.
    pub fn budget_per_node(&mut self, bytes: usize) {
        if std::mem::replace(&mut self.extra_per_node, bytes) != bytes {
            self.set_limit(self.limit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_growth_that_is_stopped_half_way_keeps_every_id() {
        let leaf = |n: u32| Leaf(std::array::from_fn(|row| (n >> (row % 2 * 16)) as u16));
        let (mut store, mut ids) = (Store::new(1 << 30), Vec::new());
        while ids.len() < 100_000 || store.lens()[1] < store.capacities()[1] / 16 * 15 {
            ids.push(store.add_leaf(&leaf(ids.len() as u32 + 1)).unwrap());
        }
        assert!(store.grow(&mut || true) && !store.is_indexed());
        for (n, id) in (1..).zip(ids) {
            assert_eq!(store.add_leaf(&leaf(n)).unwrap(), id);
        }
        assert!(store.is_indexed());
    }
}
