//! What some soups have given, in a form that adds up in any order.

use super::ids::Id;
use crate::analysis::verdict::Analysis;
use num_bigint::BigUint;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The most soups that are kept as samples of an object, or as the longest-lived.
pub(super) const KEPT: usize = 10;

/// More would be needed only if this many soups lived about as long as the longest.
const MAX_UNMEASURED: usize = 256;

pub(super) const UNMEASURED_NOTE: &str = "some long-lived soups were not measured before the stop, and are not listed; resuming the search measures them";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Count {
    pub copies: BigUint,
    /// The lowest ids that have any, in order.
    pub samples: Vec<Id>,
}

impl Count {
    pub fn add(&mut self, other: Self) {
        self.copies += other.copies;
        other.samples.into_iter().for_each(|id| keep_least(&mut self.samples, id));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Findings {
    /// By apgcode.
    pub census: BTreeMap<String, Count>,
    /// Lifespans, in order from the longest.
    pub longest: Vec<(Reverse<u64>, Id)>,
    /// Soups that may belong among those, each with a generation by which it had settled.
    pub unmeasured: BTreeSet<(Reverse<u32>, Id)>,
    pub unsettled: BTreeMap<Id, Analysis>,
    pub notes: BTreeSet<String>,
}

impl Findings {
    /// Adds what other soups have given.
    pub fn add(&mut self, other: Self) {
        for (apgcode, count) in other.census {
            self.census.entry(apgcode).or_default().add(count);
        }
        other.longest.into_iter().for_each(|(lifespan, id)| self.add_lifespan(lifespan.0, id));
        other.unmeasured.into_iter().for_each(|(bound, id)| self.add_bound(bound.0, id));
        self.unsettled.extend(other.unsettled);
        self.notes.extend(other.notes);
    }

    pub fn add_lifespan(&mut self, lifespan: u64, id: Id) {
        keep_least(&mut self.longest, (Reverse(lifespan), id));
    }

    pub fn add_bound(&mut self, bound: u32, id: Id) {
        let soup = (Reverse(bound), id);
        if self.unmeasured.len() < MAX_UNMEASURED {
            self.unmeasured.insert(soup);
        } else if self.unmeasured.last() > Some(&soup) && self.unmeasured.insert(soup) {
            self.unmeasured.pop_last();
        }
    }

    /// Whether a soup with this lifespan would be among the longest-lived.
    pub fn would_keep(&self, lifespan: u64, id: &Id) -> bool {
        self.longest.get(KEPT - 1).is_none_or(|last| (Reverse(lifespan), id) < (last.0, &last.1))
    }
}

fn keep_least<T: Ord>(sorted: &mut Vec<T>, item: T) {
    if let Err(at) = sorted.binary_search(&item) {
        sorted.insert(at, item);
        sorted.truncate(KEPT);
    }
}
