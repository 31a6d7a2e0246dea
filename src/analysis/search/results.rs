//! What a search has found, as its caller sees it.

use super::Search;
use super::findings::{Count, UNMEASURED_NOTE};
use super::ids::Id;
use crate::analysis::census::name_of;
use crate::analysis::verdict::Analysis;
use crate::rule::Rule;
use crate::universe::SoupSymmetry;
use num_bigint::BigUint;
use std::cmp::Reverse;
use std::ops::Range;

/// How many there were of one object in the soups of a [`Search`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoupTally {
    /// Its canonical apgcode.
    pub apgcode: String,
    /// Its name in Life, if it is a common one.
    pub name: Option<&'static str>,
    /// The number of copies.
    pub count: BigUint,
    /// The ids of up to ten soups that have it: the lowest, by prefix and then by number.
    pub samples: Vec<String>,
}

/// One of the soups of a [`Search`] that took longest to settle or die.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LongLivedSoup {
    /// Its prefix and its number.
    pub id: String,
    /// As [`Analysis::lifespan`].
    pub lifespan: u64,
}

/// A soup of a [`Search`] that was not proved to settle, and so is not in its census.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnsettledSoup {
    /// Its prefix and its number.
    pub id: String,
    /// What an analysis with a bounded effort made of it. Only `kind`, `period`, `displacement`,
    /// `leaves`, `emits`, `debris`, `growth` and `stopped_by` are kept.
    pub analysis: Analysis,
}

impl Search {
    /// The rule that the soups are run under.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How the soups are laid out.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// How many soups it has counted, settled or not.
    pub fn soups(&self) -> u64 {
        self.ids.len()
    }

    /// The prefixes and the numbers of those soups, in order.
    pub fn ranges(&self) -> Vec<(&str, Range<u64>)> {
        self.ids.ranges().map(|(prefix, numbers)| (&**prefix, numbers)).collect()
    }

    /// The objects of the soups that settled, commonest first.
    pub fn census(&self) -> Vec<SoupTally> {
        let tally = |(apgcode, Count { copies, samples }): (&String, &Count)| SoupTally {
            apgcode: apgcode.clone(),
            name: name_of(&self.rule, apgcode),
            count: copies.clone(),
            samples: samples.iter().map(Id::to_string).collect(),
        };
        let mut census: Vec<_> = self.findings.census.iter().map(tally).collect();
        census.sort_by(|a, b| b.count.cmp(&a.count));
        census
    }

    /// Up to ten soups, the longest-lived first.
    pub fn longest_lived(&self) -> Vec<LongLivedSoup> {
        let soup = |(lifespan, id): &(Reverse<u64>, Id)| LongLivedSoup {
            id: id.to_string(),
            lifespan: lifespan.0,
        };
        self.findings.longest.iter().map(soup).collect()
    }

    /// The guns, puffers, rakes and undecided soups, in the order of their ids.
    pub fn unsettled(&self) -> Vec<UnsettledSoup> {
        let soup = |(id, analysis): (&Id, &Analysis)| UnsettledSoup {
            id: id.to_string(),
            analysis: analysis.clone(),
        };
        self.findings.unsettled.iter().map(soup).collect()
    }

    /// What to bear in mind about the census.
    pub fn notes(&self) -> Vec<&str> {
        let unmeasured = (!self.findings.unmeasured.is_empty()).then_some(UNMEASURED_NOTE);
        self.findings.notes.iter().map(String::as_str).chain(unmeasured).collect()
    }
}
