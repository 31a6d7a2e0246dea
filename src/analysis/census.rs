//! Splits clusters into true objects, and counts them.
//!
//! Cells that touch, in one generation or the next, form an island. Islands affect each other only
//! by crowding a dead cell that fewer of them would bring to life. So a set of islands can stand
//! alone exactly if it causes no birth at any cell that it shares with others.

use super::analyser::Analyser;
use super::islands::{Sets, Shore, islands, shores};
use super::names::NAMES;
use super::orbit::{Cluster, Orbit};
use super::symmetry::symmetries;
use super::verdict::Tally;
use crate::bits::set_bits;
use crate::engine::Run;
use crate::error::Result;
use crate::hash::{HashMap, HashSet};
use crate::rule::Rule;
use std::collections::BTreeMap;
use std::rc::Rc;

/// More islands than this that all depend on each other count as one object.
pub(super) const MAX_ISLANDS: usize = 16;

/// A dead cell beside several islands.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Crowding {
    /// Each island, with the neighbours that it gives the cell.
    parts: Vec<(usize, usize)>,
    /// Bit s is set if the subset s of `parts`, alone, would bring the cell to life.
    births: u16,
}

fn crowdings(neighbours: &[Shore], islands: &mut Sets, rule: &Rule) -> HashSet<Crowding> {
    let tables = rule.tables();
    let crowding = |(neighbours, odd): &Shore| {
        let mut parts = BTreeMap::new();
        neighbours
            .iter()
            .for_each(|&(member, bit)| *parts.entry(islands.find(member)).or_insert(0) |= bit);
        let parts: Vec<(usize, usize)> = parts.into_iter().collect();
        let cells_of = |subset: usize| {
            parts.iter().enumerate().map(|(at, &(_, cells))| cells * (subset >> at & 1)).sum()
        };
        let births = (0..1 << parts.len())
            .map(|subset| u16::from(tables[usize::from(*odd)].lives(cells_of(subset))) << subset)
            .sum();
        (parts.len() > 1 && births != 0).then_some(Crowding { parts, births })
    };
    neighbours.iter().filter_map(crowding).collect()
}

/// The most groups, as bit masks, into which `islands` can be split so that each stands alone.
fn finest_partition(islands: &[usize], crowdings: &[&Crowding]) -> Vec<usize> {
    let stands_alone = |group: &usize| {
        let is_in =
            |island: &usize| islands.binary_search(island).is_ok_and(|at| group >> at & 1 != 0);
        let subset = |crowding: &Crowding| {
            crowding
                .parts
                .iter()
                .rev()
                .fold(0, |subset, (island, _)| subset << 1 | usize::from(is_in(island)))
        };
        crowdings.iter().all(|crowding| crowding.births >> subset(crowding) & 1 == 0)
    };
    fn best(
        rest: usize,
        viable: &[usize],
        known: &mut HashMap<usize, Option<Vec<usize>>>,
    ) -> Option<Vec<usize>> {
        if rest == 0 {
            return Some(Vec::new());
        }
        if let Some(groups) = known.get(&rest) {
            return groups.clone();
        }
        let with_first = viable.iter().filter(|&&group| {
            group & !rest == 0 && group.trailing_zeros() == rest.trailing_zeros()
        });
        let groups = with_first
            .filter_map(|&group| Some([best(rest ^ group, viable, known)?, vec![group]].concat()))
            .max_by_key(Vec::len);
        known.insert(rest, groups.clone());
        groups
    }
    let all = (1 << islands.len()) - 1;
    let viable: Vec<usize> = (1..=all).filter(stands_alone).collect();
    best(all, &viable, &mut HashMap::default()).unwrap_or_else(|| vec![all])
}

/// Joins the islands that cannot do without each other, and says whether it tried every way.
fn join_dependent(neighbours: &[Shore], islands: &mut Sets, run: &Run) -> Result<bool> {
    let crowdings = loop {
        run.check()?;
        let crowdings = crowdings(neighbours, islands, run.rule());
        let pairs: Vec<_> = crowdings.iter().filter(|crowding| crowding.parts.len() == 2).collect();
        if pairs.is_empty() {
            break crowdings;
        }
        pairs.iter().for_each(|pair| islands.join(pair.parts[0].0, pair.parts[1].0));
    };
    let mut tangles = islands.clone();
    crowdings.iter().for_each(|crowding| {
        crowding.parts.iter().for_each(|part| tangles.join(part.0, crowding.parts[0].0))
    });
    let mut by_tangle = BTreeMap::<_, Vec<_>>::new();
    crowdings.iter().for_each(|crowding| {
        by_tangle.entry(tangles.find(crowding.parts[0].0)).or_default().push(crowding)
    });
    let has_lone_birth = |crowding: &&Crowding| {
        (0..crowding.parts.len()).any(|part| crowding.births >> (1 << part) & 1 != 0)
    };
    let mut is_thorough = true;
    for crowdings in by_tangle.values().filter(|crowdings| crowdings.iter().any(has_lone_birth)) {
        run.check()?;
        let mut members: Vec<usize> = crowdings
            .iter()
            .flat_map(|crowding| crowding.parts.iter().map(|part| part.0))
            .collect();
        members.sort_unstable();
        members.dedup();
        if members.len() > MAX_ISLANDS {
            members.iter().for_each(|&member| islands.join(member, members[0]));
            is_thorough = false;
            continue;
        }
        for group in finest_partition(&members, crowdings) {
            set_bits(group as u64).for_each(|at| {
                islands.join(members[at as usize], members[group.trailing_zeros() as usize])
            });
        }
    }
    Ok(is_thorough)
}

/// The object of each cell of each phase, and whether none of them can be split further.
fn label_objects(orbit: &Orbit, run: &Run) -> Result<(Sets, bool)> {
    let mut islands = islands(orbit, run)?;
    let shores = shores(orbit, &mut islands, run)?;
    let is_thorough = join_dependent(&shores, &mut islands, run)?;
    Ok((islands, is_thorough))
}

/// Whether a cluster is certainly a single object.
pub(super) fn is_one_object(orbit: &Orbit, run: &Run) -> Result<bool> {
    let (mut objects, is_thorough) = label_objects(orbit, run)?;
    Ok(is_thorough && objects.labels().iter().all(|&label| label == 0))
}

/// The objects of a cluster, and whether none of them can be split further.
pub(super) fn split(orbit: &Orbit, run: &Run) -> Result<(Vec<Orbit>, bool)> {
    let (phases, shift) = (&orbit.phases, orbit.shift);
    let (mut labelled, is_thorough) = label_objects(orbit, run)?;
    let cells =
        (0..).zip(phases).flat_map(|(time, phase)| phase.iter().map(move |cell| (time, cell)));
    let mut objects = BTreeMap::new();
    for ((time, &cell), label) in cells.zip(labelled.labels()) {
        objects.entry(label).or_insert_with(|| vec![Vec::new(); phases.len()])[time].push(cell);
    }
    Ok((
        objects
            .into_values()
            .map(|phases| Orbit::reduced(phases, shift, orbit.odd, run.rule()))
            .collect(),
        is_thorough,
    ))
}

pub(super) fn name_of(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    NAMES
        .iter()
        .find(|&&(code, _)| code == apgcode && *rule == Rule::default())
        .map(|&(_, name)| name)
}

/// The note for a census in which some cluster could not be split thoroughly.
pub(super) fn tangle_note() -> String {
    format!("more than {MAX_ISLANDS} islands that depend on each other were counted as one object")
}

impl Analyser<'_, '_> {
    pub(super) fn name_of(&self, apgcode: &str) -> Option<&'static str> {
        name_of(self.run.rule(), apgcode)
    }

    /// The objects in `clusters`, commonest first.
    pub(super) fn census(
        &self,
        clusters: &[Cluster],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Tally>> {
        let mut copies = HashMap::<_, (&Orbit, u64)>::default();
        clusters.iter().for_each(|cluster| {
            copies.entry(Rc::as_ptr(&cluster.orbit)).or_insert((&cluster.orbit, 0)).1 += 1
        });
        let (symmetries, mut counts) =
            (symmetries(self.run.rule()), BTreeMap::<String, u64>::new());
        for (orbit, count) in copies.into_values() {
            let (objects, is_thorough) = split(orbit, self.run)?;
            let note = tangle_note();
            notes.extend((!is_thorough && !notes.contains(&note)).then_some(note));
            for object in objects {
                *counts.entry(object.apgcode(&symmetries, self.run)?).or_default() += count;
            }
        }
        let tally = |(apgcode, count): (String, u64)| Tally {
            name: self.name_of(&apgcode),
            apgcode,
            count: count.into(),
        };
        let mut census: Vec<Tally> = counts.into_iter().map(tally).collect();
        census.sort_by(|a, b| b.count.cmp(&a.count));
        Ok(census)
    }
}
