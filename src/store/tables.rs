//! The table of nodes and the table of leaves, sized together to what the budget leaves for them.

use super::budget::{Budget, Full, Reservation};
use super::entry::{Node, StoredLeaf};
use super::id::Id;
use super::reuse::Reuse;
use super::table::Table;

const MIN_CAPACITY: usize = 128;

/// Each position keeps this much on standby for the memo of one walk, so that counting, hashing
/// and saving a pattern cannot fail, however full the store is.
const MEMO_BYTES: usize = size_of::<u64>();

/// The part of that which counts against the limit. A memo is that large only if the pattern fills
/// the store, and the rest then fits in the tenth by which the process may pass its limit.
const RESERVED_MEMO_BYTES: usize = 5;

/// A smaller table than this grows fourfold, since its memory costs less than making its index again.
const SMALL_CAPACITY: usize = 1 << 18;

/// A growth by a smaller factor than this would not pay for making the index again.
const LEAST_GROWTH: f64 = 1.1;

/// A number for each table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sizes {
    pub nodes: usize,
    pub leaves: usize,
}

impl Sizes {
    pub(super) fn map(self, change: impl Fn(usize) -> usize) -> Self {
        Self { nodes: change(self.nodes), leaves: change(self.leaves) }
    }

    fn zip(self, other: Self, merge: impl Fn(usize, usize) -> usize) -> Self {
        Self { nodes: merge(self.nodes, other.nodes), leaves: merge(self.leaves, other.leaves) }
    }

    fn scaled(self, factor: f64) -> Self {
        self.map(|size| (size as f64 * factor) as usize)
    }

    fn memo_bytes(self) -> usize {
        (self.nodes + self.leaves) * MEMO_BYTES
    }

    /// What tables of these capacities reserve.
    fn bytes(self) -> usize {
        self.nodes * Table::<Node>::BYTES_PER_ENTRY
            + self.leaves * Table::<StoredLeaf>::BYTES_PER_ENTRY
            + (self.nodes + self.leaves) * RESERVED_MEMO_BYTES
    }
}

pub(super) struct Tables {
    pub nodes: Table<Node>,
    pub leaves: Table<StoredLeaf>,
    pub reuse: Reuse,
    pub max_entries: usize,
    reservation: Reservation,
}

impl Tables {
    pub fn new(budget: &Budget) -> Result<Self, Full> {
        let capacity = (budget.limit() / 512).clamp(MIN_CAPACITY, 1024);
        let mut tables = Self {
            nodes: Table::new(capacity)?,
            leaves: Table::new(capacity)?,
            reuse: Reuse::default(),
            max_entries: Id::POSITIONS,
            reservation: budget.reservation(),
        };
        tables.account();
        Ok(tables)
    }

    pub fn budget(&self) -> &Budget {
        self.reservation.budget()
    }

    pub fn reserved(&self) -> usize {
        self.reservation.bytes()
    }

    /// The most that the budget would let them reserve.
    pub fn ceiling(&self) -> usize {
        self.reservation.ceiling()
    }

    pub fn lens(&self) -> Sizes {
        Sizes { nodes: self.nodes.len(), leaves: self.leaves.len() }
    }

    pub fn capacities(&self) -> Sizes {
        Sizes { nodes: self.nodes.capacity(), leaves: self.leaves.capacity() }
    }

    /// Whether entries can be added. The index is made again after any resizing or collection.
    pub fn is_indexed(&self) -> bool {
        self.nodes.is_indexed() && self.leaves.is_indexed()
    }

    /// The factor by which tables of these sizes could grow, if `spare` bytes are to be left.
    pub fn headroom(&self, sizes: Sizes, spare: usize) -> f64 {
        let copied = self.nodes.bytes_to_resize().max(self.leaves.bytes_to_resize());
        let room = self.reservation.ceiling().saturating_sub(spare.saturating_add(copied));
        let by_ids = self.max_entries as f64 / sizes.nodes.max(sizes.leaves) as f64;
        (room as f64 / sizes.bytes() as f64).min(by_ids)
    }

    /// How full the fuller table would be with this many entries, at the best that the tables could do.
    pub fn load(&self, lens: Sizes) -> f64 {
        let capacities = self.capacities();
        let as_they_are = (lens.nodes as f64 / capacities.nodes as f64)
            .max(lens.leaves as f64 / capacities.leaves as f64);
        let reshaped = 1.0 / self.headroom(lens, 0);
        // When the system refuses to let them grow, the budget's room is of no use.
        if self.budget().is_refused_by_system() { as_they_are.max(reshaped) } else { reshaped }
    }

    /// Makes room for more entries, if the budget allows.
    pub fn grow(&mut self) -> bool {
        let lens = self.lens().map(|len| len.max(MIN_CAPACITY / 2));
        let doubled = lens.zip(self.capacities(), |len, capacity| match capacity {
            roomy if len < roomy / 8 * 7 => roomy,
            small @ ..SMALL_CAPACITY => small * 4,
            large => large * 2,
        });
        if doubled != self.capacities()
            && self.headroom(doubled, 0) >= 1.0
            && self.resize(doubled).is_ok()
        {
            return true;
        }
        // What is left is shared out as the two tables are using it. The system may allow less.
        let mut factor = self.headroom(lens, 0).min(2.0);
        while factor >= LEAST_GROWTH {
            if self.resize(lens.scaled(factor)).is_ok() {
                return true;
            }
            factor = (1.0 + factor) / 2.0;
        }
        false
    }

    /// Grows to hold `lens`, unless that would take the larger part of what the budget has left.
    pub fn grow_to(&mut self, lens: Sizes) {
        let wanted = lens.scaled(LEAST_GROWTH).zip(self.capacities(), usize::max);
        if self.headroom(wanted, 0) >= 2.0 {
            // On failure the tables grow later, as far as they can.
            let _ = self.resize(wanted);
        }
    }

    /// Gives up empty positions until the budget has `spare` bytes free, or all if that is not enough.
    pub fn trim(&mut self, spare: usize) {
        let (lens, capacities) = (self.lens(), self.capacities());
        // Half of what could be kept is given up as well, so that the next request finds room.
        let factor = ((1.0 + self.headroom(lens, spare)) / 2.0).max(1.0);
        let wanted =
            lens.scaled(factor).map(|len| len.max(MIN_CAPACITY)).zip(capacities, usize::min);
        // On failure a table stays larger than it need be, which the reservation shows.
        let _ = self.resize(wanted);
    }

    /// Shrinks both tables alike until they are within the budget, as far as their entries allow.
    pub fn fit(&mut self) {
        let capacities = self.capacities();
        let wanted = capacities.scaled(self.headroom(capacities, 0).min(1.0));
        let least = self.lens().map(|len| len.max(MIN_CAPACITY));
        let _ = self.resize(wanted.zip(least, usize::max));
    }

    /// Shrinks before it grows, so that the peak stays under the limit.
    fn resize(&mut self, wanted: Sizes) -> Result<(), Full> {
        self.reservation.resize(wanted.bytes().max(self.reservation.bytes()))?;
        let mut resize = || {
            if wanted.leaves < self.leaves.capacity() {
                self.leaves.resize(wanted.leaves)?;
            }
            if wanted.nodes != self.nodes.capacity() {
                self.nodes.resize(wanted.nodes)?;
            }
            if wanted.leaves > self.leaves.capacity() {
                self.leaves.resize(wanted.leaves)?;
            }
            Ok(())
        };
        let outcome = resize();
        self.account();
        outcome
    }

    fn account(&mut self) {
        self.reservation.force(self.capacities().bytes());
        self.reservation.set_standby(self.capacities().memo_bytes());
        if self.reuse.is_on() || self.headroom(self.capacities(), 0) < 2.0 {
            self.reuse.cover(self.nodes.capacity());
        }
    }
}
