//! The ids of soups, each a prefix and a number, and sets of them.

use crate::error::{Error, Result, quoted};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Id {
    pub prefix: Arc<str>,
    pub number: u64,
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.prefix, self.number)
    }
}

/// Fewer than 2^64 ids. The ranges of a prefix are in order, and none is empty or touches the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ids(BTreeMap<Arc<str>, Vec<Range<u64>>>);

impl Ids {
    pub fn ranges(&self) -> impl Iterator<Item = (&Arc<str>, Range<u64>)> {
        self.0
            .iter()
            .flat_map(|(prefix, ranges)| ranges.iter().map(move |range| (prefix, range.clone())))
    }

    pub fn len(&self) -> u64 {
        self.ranges().map(|(_, range)| range.end - range.start).sum()
    }

    /// The member that is written so.
    pub fn find(&self, text: &str) -> Option<Id> {
        self.ranges().find_map(|(prefix, range)| {
            let number = parse_number(text.strip_prefix(&**prefix)?)?;
            range.contains(&number).then(|| Id { prefix: Arc::clone(prefix), number })
        })
    }

    /// The parts of `numbers` that it lacks under `prefix`.
    pub fn gaps(&self, prefix: &str, numbers: Range<u64>) -> Vec<Range<u64>> {
        let (mut gaps, mut start) = (Vec::new(), numbers.start);
        for range in self.0.get(prefix).into_iter().flatten() {
            gaps.push(start..range.start.min(numbers.end));
            start = start.max(range.end);
        }
        gaps.push(start..numbers.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// Fails if any of these ids is a member, under whatever prefix, or if there would be too many.
    pub fn check_new(&self, prefix: &str, numbers: &Range<u64>) -> Result<()> {
        let shared = self.ranges().find_map(|(other, range)| {
            shared_id((prefix, numbers), (other, &range))
                .or_else(|| shared_id((other, &range), (prefix, numbers)))
        });
        if let Some(id) = shared {
            let id = quoted(id);
            return Err(Error::invalid(format!(
                "the ranges overlap: the soup {id} would count twice"
            )));
        }
        let total = self.len().checked_add(numbers.end.saturating_sub(numbers.start));
        total.map(drop).ok_or_else(|| Error::limit("a search holds fewer than 2^64 soups"))
    }

    /// Adds ids that have passed [`Self::check_new`].
    pub fn add(&mut self, prefix: &Arc<str>, numbers: Range<u64>) {
        if numbers.is_empty() {
            return;
        }
        let ranges = self.0.entry(Arc::clone(prefix)).or_default();
        ranges.insert(ranges.partition_point(|range| range.start < numbers.start), numbers);
        ranges.dedup_by(|later, earlier| {
            let touches = earlier.end == later.start;
            if touches {
                earlier.end = later.end;
            }
            touches
        });
    }
}

/// A number in the one way that we write it.
pub(super) fn parse_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|number: &u64| number.to_string() == text)
}

/// The first id of both, if the prefix of `long` starts with that of `short`: `a1` and 5 is also `a` and 15.
fn shared_id(short: (&str, &Range<u64>), long: (&str, &Range<u64>)) -> Option<String> {
    let wide = |range: &Range<u64>| u128::from(range.start)..u128::from(range.end);
    let (numbers, others) = (wide(short.1), wide(long.1));
    let lead = match long.0.strip_prefix(short.0)? {
        "" => 0,
        digits => parse_number(digits).filter(|&lead| lead > 0)?.into(),
    };
    (1..=20).find_map(|digits| {
        let (least, limit) =
            (if digits == 1 { 0 } else { 10u128.pow(digits - 1) }, 10u128.pow(digits));
        let offset = limit.checked_mul(lead).filter(|&offset| offset < numbers.end)?;
        let first = numbers.start.max(offset + others.start.max(least));
        let end = numbers.end.min(offset + others.end.min(limit));
        (first < end).then(|| format!("{}{first}", short.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn ranges_overlap_just_when_they_share_an_id() {
        let ranges = [0..1, 0..10, 1..3, 5..5, 9..12, 10..20, 19..101, 100..130, 120..1300];
        let sets = ["", "a", "a0", "a1", "a12", "a+1", "1", "ab"].map(|prefix| {
            ranges.clone().map(|range| {
                let ids: BTreeSet<_> =
                    range.clone().map(|number| format!("{prefix}{number}")).collect();
                (prefix, range, ids)
            })
        });
        for (prefix, range, members) in sets.as_flattened() {
            let mut ids = Ids::default();
            ids.add(&(*prefix).into(), range.clone());
            for (other, numbers, others) in sets.as_flattened() {
                let is_new = ids.check_new(other, numbers).is_ok();
                assert_eq!(
                    is_new,
                    members.is_disjoint(others),
                    "{prefix} {range:?}, {other} {numbers:?}"
                );
            }
        }
    }
}
