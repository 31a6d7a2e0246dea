//! Finds the longest-lived soups.
//!
//! The searcher only bounds a lifespan, and an analysis costs as much as hundreds of soups. So the
//! soups with the highest bounds are kept, and analysed until no other could be among the longest.

use super::findings::Findings;
use super::job::Job;
use crate::engine::Cancel;
use parking_lot::Mutex;
use std::cmp::Reverse;

const NOT_FOUND: &str = "the lifespan of a long-lived soup was not found in the memory or the time allowed, so it is not listed";

/// One thread's part in measuring the `unmeasured` soups. A stop leaves the rest there.
pub(super) fn measure(job: &Job, findings: &Mutex<&mut Findings>, stop: &Cancel) {
    let next = || {
        let mut findings = findings.lock();
        let (Reverse(bound), id) = findings.unmeasured.pop_first()?;
        if !findings.would_keep(bound.into(), &id) {
            findings.unmeasured.clear();
            return None;
        }
        Some((bound, id))
    };
    while let Some((bound, id)) = next() {
        let lifespan = job.lifespan(&id, bound, stop);
        let mut findings = findings.lock();
        match lifespan {
            _ if stop.is_cancelled() => return findings.add_bound(bound, id),
            Some(lifespan) => findings.add_lifespan(lifespan, id),
            None => drop(findings.notes.insert(NOT_FOUND.into())),
        }
    }
}
