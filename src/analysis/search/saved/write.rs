//! Writes a search.

use super::json::Value;
use super::{MARK, VERSION};
use crate::analysis::search::ids::Id;
use crate::analysis::search::{LongLivedSoup, Search, SoupTally, UnsettledSoup};
use crate::analysis::verdict::Tally;
use crate::error::ErrorKind;
use std::cmp::Reverse;
use std::ops::Range;

impl Search {
    /// All that it has found, as one line of JSON that [`read`](Self::read) takes back in every later release.
    pub fn to_json(&self) -> String {
        let notes = Some(self.notes()).filter(|notes| !notes.is_empty());
        let unmeasured = Some(&self.findings.unmeasured).filter(|soups| !soups.is_empty());
        let saved = Value::object([
            (MARK, Value::Number(VERSION)),
            ("rule", Value::text(self.rule())),
            ("symmetry", Value::text(self.symmetry())),
            ("soups", Value::text(self.soups())),
            ("ranges", Value::list(self.ranges(), range)),
            ("census", Value::list(self.census(), object)),
            ("longest_lived", Value::list(self.longest_lived(), long_lived)),
            ("unmeasured", Value::optional(unmeasured, |soups| Value::list(soups, bounded))),
            ("unsettled", Value::list(self.unsettled(), unsettled)),
            ("notes", Value::optional(notes, |notes| Value::list(notes, Value::text))),
        ]);
        saved.to_line()
    }
}

fn range((prefix, Range { start, end }): (&str, Range<u64>)) -> Value {
    Value::object([
        ("prefix", Value::text(prefix)),
        ("from", Value::text(start)),
        ("soups", Value::text(end - start)),
    ])
}

fn object(SoupTally { apgcode, name, count, samples }: SoupTally) -> Value {
    Value::object([
        ("apgcode", Value::text(apgcode)),
        ("name", Value::optional(name, Value::text)),
        ("count", Value::text(count)),
        ("samples", Value::list(samples, Value::text)),
    ])
}

fn long_lived(LongLivedSoup { id, lifespan }: LongLivedSoup) -> Value {
    Value::object([("id", Value::text(id)), ("lifespan", Value::text(lifespan))])
}

fn bounded((Reverse(bound), id): &(Reverse<u32>, Id)) -> Value {
    Value::object([("id", Value::text(id)), ("settled_by", Value::text(bound))])
}

fn unsettled(UnsettledSoup { id, analysis }: UnsettledSoup) -> Value {
    let point = |(x, y): &(_, _)| Value::object([("x", Value::text(x)), ("y", Value::text(y))]);
    let unless_empty = |list: &[Tally]| if list.is_empty() { Value::Null } else { tallies(list) };
    let cause = |kind| Value::text(if kind == ErrorKind::Memory { "memory" } else { "time" });
    Value::object([
        ("id", Value::text(id)),
        ("kind", Value::text(analysis.kind)),
        ("period", Value::optional(analysis.period.as_ref(), Value::text)),
        ("displacement", Value::optional(analysis.displacement.as_ref(), point)),
        ("speed", Value::optional(analysis.speed(), Value::text)),
        ("leaves", unless_empty(&analysis.leaves)),
        ("emits", unless_empty(&analysis.emits)),
        ("debris", Value::optional(analysis.debris.as_deref(), tallies)),
        ("growth", Value::optional(analysis.growth, Value::text)),
        ("stopped_by", Value::optional(analysis.stopped_by, cause)),
    ])
}

fn tallies(tallies: &[Tally]) -> Value {
    Value::list(tallies, |Tally { apgcode, name, count }| {
        Value::object([
            ("apgcode", Value::text(apgcode)),
            ("name", Value::optional(*name, Value::text)),
            ("count", Value::text(count)),
        ])
    })
}
