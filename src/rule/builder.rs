//! Builds a decision tree from a walk that keeps a summary of the cells seen so far.

use super::decision::DecisionTree;
use crate::error::{Error, Result};
use crate::geometry::Cell;
use ahash::AHashMap;
use std::hash::Hash;

/// A step takes a few nanoseconds, so this is a second or two.
const MAX_STEPS: usize = 200_000_000;
const DEFAULT_MEMORY_LIMIT: usize = 1 << 30;

/// The work and memory that compiling has left. It counts, so every machine refuses the same rules.
pub(super) struct Budget {
    steps: usize,
    bytes: usize,
    memory_limit: usize,
}

impl Budget {
    pub fn new(memory_limit: Option<usize>) -> Self {
        let memory_limit = memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT);
        Self { steps: MAX_STEPS, bytes: memory_limit, memory_limit }
    }

    pub fn work(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.checked_sub(steps).ok_or_else(|| {
            Error::limit(format!(
                "the rule is too large to compile: it takes more than {MAX_STEPS} steps"
            ))
        })?;
        Ok(())
    }

    pub fn memory(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or_else(|| {
            Error::memory("the rule is too large to compile: it", self.memory_limit)
        })?;
        self.work(bytes / 4)
    }
}

/// Gives each distinct value a number, counting from 0.
pub(super) struct Numbering<T>(AHashMap<T, u32>);

impl<T: Hash + Eq> Numbering<T> {
    pub fn new() -> Self {
        Self(AHashMap::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn number(&mut self, value: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(value).or_insert(next)
    }

    pub fn into_values(self) -> Vec<T> {
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(value, _)| value).collect()
    }
}

impl<T: Hash + Eq + Clone> Numbering<Vec<T>> {
    /// Copies the list only if it is new, and then at the budget's cost.
    pub fn number_list(&mut self, list: &[T], budget: &mut Budget) -> Result<u32> {
        if let Some(&number) = self.0.get(list) {
            return Ok(number);
        }
        budget.memory(size_of_val(list) + 96)?;
        // An allocation and a miss in the cache.
        budget.work(100)?;
        Ok(self.number(list.to_vec()))
    }
}

pub(super) struct Builder<'a> {
    pub states: usize,
    pub order: Vec<Cell>,
    pub budget: &'a mut Budget,
}

impl Builder<'_> {
    /// `add` gives the summary once one more cell, at an offset, is known to have a state.
    pub fn fold<K: Hash + Eq>(
        self,
        start: K,
        add: impl Fn(&K, Cell, u8) -> K,
        next_state: impl Fn(&K) -> u8,
    ) -> Result<DecisionTree> {
        let states = self.states;
        let branch =
            |summary: &K, cell, next: &mut Numbering<K>, edges: &mut Vec<u32>, _: &mut _| {
                edges.extend((0..states).map(|state| next.number(add(summary, cell, state as u8))));
                Ok(())
            };
        self.walk(start, branch, next_state)
    }

    /// For each state of a cell, `branch` numbers the summary that follows and appends that number.
    ///
    /// Each distinct summary is visited once, so the less they hold, the quicker this is.
    pub fn walk<K: Hash + Eq>(
        self,
        start: K,
        mut branch: impl FnMut(&K, Cell, &mut Numbering<K>, &mut Vec<u32>, &mut Budget) -> Result<()>,
        next_state: impl Fn(&K) -> u8,
    ) -> Result<DecisionTree> {
        let Self { states, order, budget } = self;
        let (mut summaries, mut levels) = (vec![start], Vec::new());
        for &cell in &order {
            budget.memory(summaries.len().saturating_mul(states * size_of::<u32>()))?;
            let mut edges = Vec::with_capacity(summaries.len() * states);
            let mut next = Numbering::new();
            for summary in &summaries {
                branch(summary, cell, &mut next, &mut edges, budget)?;
            }
            summaries = next.into_values();
            levels.push(edges);
        }
        // From the last level up, summaries with the same future become one node.
        let mut below: Vec<u32> = summaries.iter().map(|end| next_state(end).into()).collect();
        let mut entries = Vec::new();
        while let Some(mut edges) = levels.pop() {
            edges.iter_mut().for_each(|edge| *edge = below[*edge as usize]);
            let (first, mut nodes) = (entries.len(), Numbering::new());
            below.clear();
            for node in edges.chunks(states) {
                let start = first + nodes.number(node) as usize * states;
                if start == entries.len() {
                    budget.memory(size_of_val(node))?;
                    entries.extend_from_slice(node);
                }
                below.push(start as u32);
            }
        }
        entries.shrink_to_fit();
        Ok(DecisionTree { states, order, entries, root: below[0] })
    }
}
