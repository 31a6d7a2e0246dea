//! Compiles a table to a decision tree, by following the transitions that still match.

use super::neighbourhood::Symmetry;
use super::patterns::Patterns;
use super::table::{Table, Transition};
use crate::error::Result;
use crate::rule::builder::{Budget, Builder, Numbering};
use crate::rule::decision::DecisionTree;
use std::iter;

/// The rest of a transition: a pattern's number above the result's eight bits. The budget runs out
/// long before the patterns' numbers do.
type Candidate = u32;

fn candidate(pattern: u32, result: u8) -> Candidate {
    pattern << 8 | u32::from(result)
}

fn pattern(candidate: Candidate) -> usize {
    candidate as usize >> 8
}

fn result(candidate: Candidate) -> u8 {
    candidate as u8
}

pub(super) fn compile(table: &Table, budget: &mut Budget) -> Result<DecisionTree> {
    let (states, neighbours) = (table.states, table.neighbourhood.cells);
    let mut patterns = Patterns::new();
    // The patterns that match whatever the last cells are come first, so one comparison finds them.
    let any_state = patterns.set((0..states).map(|state| state as u8));
    let anything = patterns.sequence(iter::repeat_n(any_state, neighbours.len()), budget)?;

    let sets: Vec<_> = table.lists.iter().map(|list| patterns.set(list.iter().copied())).collect();
    let mut by_centre = vec![Vec::new(); states];
    for transition in &table.transitions {
        expand(table, transition, &sets, &mut patterns, &mut by_centre, budget)
            .map_err(|error| error.at_line(transition.line))?;
    }
    for (centre, candidates) in by_centre.iter_mut().enumerate() {
        candidates.push(candidate(anything, centre as u8));
    }

    let (mut members, choices) = patterns.finish(budget)?;
    let mut is_used = vec![false; members.len()];
    choices.iter().flatten().for_each(|&(set, _)| is_used[set as usize] = true);
    let first_alike = first_alike(
        states,
        iter::zip(&members, is_used).filter_map(|(set, is_used)| is_used.then_some(set)),
    );
    members
        .iter_mut()
        .for_each(|set| set.retain(|&s| first_alike[usize::from(s)] == usize::from(s)));

    let mut pruner =
        Pruner { anything: anything as usize, last_seen: vec![0; choices.len()], round: 0 };
    let mut by_state = by_centre;
    let branch = |candidates: &Vec<Candidate>,
                  cell,
                  next: &mut Numbering<_>,
                  edges: &mut Vec<u32>,
                  budget: &mut Budget| {
        for &before in candidates {
            for &(set, rest) in &choices[pattern(before)] {
                let set = &members[set as usize];
                budget.work(1 + set.len())?;
                set.iter()
                    .for_each(|&s| by_state[usize::from(s)].push(candidate(rest, result(before))));
            }
        }
        let first_edge = edges.len();
        for (state, candidates) in by_state.iter_mut().enumerate() {
            let edge = if cell != (0, 0) && first_alike[state] < state {
                edges[first_edge + first_alike[state]]
            } else {
                pruner.prune(candidates);
                budget.work(8 + candidates.len())?;
                next.number_list(candidates, budget)?
            };
            edges.push(edge);
            candidates.clear();
        }
        Ok(())
    };
    let order = iter::once((0, 0)).chain(neighbours.iter().copied()).collect();
    Builder { states, order, budget }.walk(Vec::new(), branch, |left| result(left[0]))
}

/// Adds a candidate for each value of the bound variables and each symmetric form.
fn expand(
    table: &Table,
    Transition { entries, bound, .. }: &Transition,
    sets: &[u32],
    patterns: &mut Patterns,
    by_centre: &mut [Vec<Candidate>],
    budget: &mut Budget,
) -> Result<()> {
    let bindings = bound.iter().fold(1, |all, &list| table.lists[list].len().saturating_mul(all));
    budget.work(bindings.saturating_mul(16))?;
    for mut binding in 0..bindings {
        // A state's own list has its number, and the first variable changes fastest.
        let mut lists = entries.clone();
        for &variable in bound {
            let values = &table.lists[variable];
            let value = usize::from(values[binding % values.len()]);
            lists.iter_mut().filter(|list| **list == variable).for_each(|list| *list = value);
            binding /= values.len();
        }
        let (centres, result) = (&table.lists[lists[0]], table.lists[lists[lists.len() - 1]][0]);
        let mut around: Vec<_> = lists[1..lists.len() - 1].iter().map(|&list| sets[list]).collect();
        let mut forms = match &table.symmetry {
            Symmetry::Permute => {
                around.sort_unstable();
                vec![patterns.multiset(&around, budget)?]
            }
            Symmetry::Forms(forms) => forms
                .iter()
                .map(|form| patterns.sequence(form.iter().map(|&at| around[at]), budget))
                .collect::<Result<_>>()?,
        };
        forms.sort_unstable();
        forms.dedup();
        budget.memory(2 * size_of::<Candidate>() * forms.len() * centres.len())?;
        for &centre in centres {
            by_centre[usize::from(centre)]
                .extend(forms.iter().map(|&form| candidate(form, result)));
        }
    }
    Ok(())
}

/// For each state, the lowest that is in just the same sets. As neighbours, the two act alike.
fn first_alike<'a>(states: usize, sets: impl Iterator<Item = &'a Vec<u8>>) -> Vec<usize> {
    let mut holders = vec![Vec::new(); states];
    for (number, set) in (0u32..).zip(sets) {
        set.iter().for_each(|&state| holders[usize::from(state)].push(number));
    }
    (0..states)
        .map(|state| (0..state).find(|&s| holders[s] == holders[state]).unwrap_or(state))
        .collect()
}

/// Brings lists of candidates that have the same effect to one form, so that they are walked once.
struct Pruner {
    /// The last of the patterns that match anything.
    anything: usize,
    /// The round in which each pattern was last met.
    last_seen: Vec<u32>,
    round: u32,
}

impl Pruner {
    fn prune(&mut self, candidates: &mut Vec<Candidate>) {
        // There is always one that matches anything: at the latest, the one that changes nothing.
        let end = candidates.iter().position(|&c| pattern(c) <= self.anything);
        let end = end.expect("the last candidate matches anything");
        let last = candidates[end];
        candidates.truncate(end);
        self.round += 1;
        let round = self.round;
        candidates.retain(|&c| std::mem::replace(&mut self.last_seen[pattern(c)], round) != round);
        while candidates.pop_if(|c| result(*c) == result(last)).is_some() {}
        candidates.chunk_by_mut(|&a, &b| result(a) == result(b)).for_each(<[_]>::sort_unstable);
        candidates.push(last);
    }
}
