//! Collects early where many small values come and go, so that memory stays level.
//!
//! Otherwise a store collects only at the memory limit, since the results of a long run are worth
//! their room. Those of small values are quickly found again.

use super::Store;

/// Fewer new entries than this are not worth a collection.
const LEAST_GROWTH: usize = 1 << 19;

/// Values are small if they have added no more entries than this, on average.
const SMALL_VALUE: usize = 1 << 11;

/// What has happened since the last early collection.
#[derive(Default)]
pub(super) struct Turnover {
    /// The fewest entries that the store has had.
    kept: usize,
    values: usize,
}

impl Store {
    /// Notes that a new value is about to be made. It may collect.
    pub fn count_value(&mut self) {
        let entries = self.entries();
        let Turnover { kept, values } = &mut self.turnover;
        (*kept, *values) = (entries.min(*kept), *values + 1);
        let growth = entries - *kept;
        if growth >= LEAST_GROWTH.max(*kept) && growth / SMALL_VALUE <= *values {
            self.keep_only_roots();
            self.turnover = Turnover { kept: self.entries(), values: 0 };
        }
    }

    fn entries(&self) -> usize {
        self.lens().nodes + self.lens().leaves
    }
}
