//! The owner of the memory limit.
//!
//! Whatever grows with the input holds a [`Reservation`], and enlarges it before it allocates. The
//! store takes what the others leave, and gives it back when they ask.

use super::machine::can_map;
use crate::error::{Error, ErrorKind};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// What the system must still be able to give after any growth, for stacks and small allocations.
const MARGIN: usize = 3 << 20;

/// The system is asked each time that the reservations have grown by this much.
const PROBE_EVERY: usize = 256 << 10;

/// There is no room for more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Full;

impl From<std::collections::TryReserveError> for Full {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self
    }
}

impl From<hashbrown::TryReserveError> for Full {
    fn from(_: hashbrown::TryReserveError) -> Self {
        Self
    }
}

/// A holder of memory that it could do without.
pub(crate) trait Elastic: Send + Sync {
    /// Releases what it can, or nothing if it is in use.
    fn give_back(&self);
}

/// A memory limit, and the sum of what is reserved under it. Clones are the same budget.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Totals>);

#[derive(Debug, Default)]
struct Totals {
    limit: AtomicUsize,
    reserved: AtomicUsize,
    /// The part of `reserved` that is not allocated yet, so that the system does not know of it.
    standby: AtomicUsize,
    system_refused: AtomicBool,
    is_prepaid: bool,
    elastic: Mutex<Vec<Weak<dyn Elastic>>>,
}

// No panic can leave the list half changed, and public types that hold a budget have always been unwind safe.
impl std::panic::RefUnwindSafe for Totals {}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self(Arc::new(Totals { limit: limit.into(), ..Totals::default() }))
    }

    /// One without a limit, for memory that another budget keeps on standby.
    pub fn prepaid() -> Self {
        Self(Arc::new(Totals { limit: usize::MAX.into(), is_prepaid: true, ..Totals::default() }))
    }

    /// Whether the two are clones.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn limit(&self) -> usize {
        self.0.limit.load(Relaxed)
    }

    pub fn set_limit(&self, limit: usize) {
        self.0.limit.store(limit, Relaxed);
    }

    pub fn reserved(&self) -> usize {
        self.0.reserved.load(Relaxed)
    }

    /// A reservation of nothing yet.
    pub fn reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0, standby: 0 }
    }

    /// Reserves `bytes`, taking them from idle caches if it must.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Full> {
        let mut reservation = self.reservation();
        reservation.resize_or_reclaim(bytes).map(|()| reservation)
    }

    pub fn add_elastic(&self, holder: Weak<dyn Elastic>) {
        let mut holders = self.0.elastic.lock();
        holders.retain(|holder| holder.strong_count() > 0);
        holders.push(holder);
    }

    /// Asks the elastic holders for what they can spare, and says whether they had any.
    pub fn reclaim(&self) -> bool {
        let (before, holders) = (self.reserved(), self.0.elastic.lock().clone());
        holders.iter().filter_map(Weak::upgrade).for_each(|holder| holder.give_back());
        self.reserved() < before
    }

    /// Whether the system refused the last growth that it was asked about.
    pub fn is_refused_by_system(&self) -> bool {
        self.0.system_refused.load(Relaxed)
    }

    /// The error for `what`, which was refused.
    pub fn refusal(&self, what: &str) -> Error {
        if self.is_refused_by_system() {
            let message = format!("{what} does not fit in the memory that the system allows");
            return Error::new(ErrorKind::Memory, message);
        }
        Error::memory(what, self.limit())
    }

    /// Whether the system would give this many bytes, whatever the limit, and still have some to spare.
    pub fn system_has(&self, bytes: usize) -> bool {
        can_map(bytes.saturating_add(self.0.standby.load(Relaxed) + PROBE_EVERY + MARGIN))
    }

    /// A limit such as `ulimit -v` shows only as a failed allocation, which would abort the
    /// process. So a mapping of the same size is tried first.
    fn system_allows(&self, growth: usize) -> bool {
        let allows = self.0.is_prepaid || self.system_has(growth);
        self.0.system_refused.store(!allows, Relaxed);
        allows
    }
}

/// Bytes that count against a budget until this is dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    budget: Budget,
    bytes: usize,
    standby: usize,
}

impl Reservation {
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Holds `bytes` in all, or fails and holds what it did.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Full> {
        let Some(growth) = bytes.checked_sub(self.bytes).filter(|&growth| growth > 0) else {
            self.force(bytes);
            return Ok(());
        };
        let (totals, limit) = (&self.budget.0, self.budget.limit());
        let within_limit = |total: usize| total.checked_add(growth).filter(|&total| total <= limit);
        let before =
            totals.reserved.fetch_update(Relaxed, Relaxed, within_limit).map_err(|_| Full)?;
        if (before + growth) / PROBE_EVERY > before / PROBE_EVERY
            && !self.budget.system_allows(growth)
        {
            totals.reserved.fetch_sub(growth, Relaxed);
            return Err(Full);
        }
        self.bytes = bytes;
        Ok(())
    }

    /// [`Self::resize`], taking the bytes from idle caches if it must.
    pub fn resize_or_reclaim(&mut self, bytes: usize) -> Result<(), Full> {
        self.resize(bytes).or_else(|Full| {
            let could_fit = bytes <= self.budget.limit();
            if could_fit && self.budget.reclaim() { self.resize(bytes) } else { Err(Full) }
        })
    }

    /// Holds `bytes` in all, even past the limit. It is for small things that cannot be done
    /// without; the store makes up for them at its next collection.
    pub fn force(&mut self, bytes: usize) {
        let old = std::mem::replace(&mut self.bytes, bytes);
        self.budget.0.reserved.fetch_add(bytes.wrapping_sub(old), Relaxed);
    }

    /// Says how much of this reservation is kept for later, and is not allocated now.
    pub fn set_standby(&mut self, standby: usize) {
        let old = std::mem::replace(&mut self.standby, standby);
        self.budget.0.standby.fetch_add(standby.wrapping_sub(old), Relaxed);
    }

    /// The most that this reservation could hold under the limit, beside all others.
    pub fn ceiling(&self) -> usize {
        self.budget.limit().saturating_sub(self.budget.reserved().saturating_sub(self.bytes))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.force(0);
        self.set_standby(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_add_up_and_are_released_when_dropped() {
        let budget = Budget::new(1000);
        let (first, mut second) = (budget.reserve(600).unwrap(), budget.reserve(300).unwrap());
        assert_eq!((second.resize(401), second.bytes(), second.ceiling()), (Err(Full), 300, 400));
        drop(first);
        assert_eq!((second.resize(1000), budget.reserved()), (Ok(()), 1000));
        drop(second);
        assert_eq!(budget.reserved(), 0);
    }

    #[test]
    fn what_the_system_would_refuse_is_refused_below_the_limit() {
        let budget = Budget::new(usize::MAX);
        assert_eq!(budget.reserve(usize::MAX / 2).err(), Some(Full));
        assert!(budget.refusal("it").to_string().contains("the system allows"));
        assert_eq!(budget.reserved(), 0);
    }
}
