//! What a transition asks of the cells that have not been looked at yet. Equal patterns share a number.

use crate::error::Result;
use crate::rule::builder::{Budget, Numbering};
use ahash::AHashMap;

/// A set of states, with a bit for each.
type Bits = [u64; 4];

/// Each is the number of a set that holds the next cell's state, and of a pattern for the cells after it.
type Choices = Vec<(u32, u32)>;

/// The pattern for no cells.
const END: u32 = 0;

pub(super) struct Patterns {
    sets: Vec<Bits>,
    set_numbers: Numbering<Bits>,
    /// A pattern matches if any of its choices does.
    choices: Numbering<Choices>,
    multisets: AHashMap<Vec<u32>, u32>,
}

impl Patterns {
    pub fn new() -> Self {
        let mut choices = Numbering::new();
        choices.number(Vec::new());
        Self {
            sets: Vec::new(),
            set_numbers: Numbering::new(),
            choices,
            multisets: AHashMap::new(),
        }
    }

    pub fn set(&mut self, states: impl IntoIterator<Item = u8>) -> u32 {
        let mut bits = [0; 4];
        states.into_iter().for_each(|state| bits[usize::from(state / 64)] |= 1 << (state % 64));
        self.number_set(bits)
    }

    fn number_set(&mut self, bits: Bits) -> u32 {
        let number = self.set_numbers.number(bits);
        if self.set_numbers.len() > self.sets.len() {
            self.sets.push(bits);
        }
        number
    }

    /// The pattern of cells whose states are in these sets, in this order.
    pub fn sequence(
        &mut self,
        sets: impl DoubleEndedIterator<Item = u32>,
        budget: &mut Budget,
    ) -> Result<u32> {
        sets.rev().try_fold(END, |rest, set| {
            budget.work(8)?;
            self.choices.number_list(&[(set, rest)], budget)
        })
    }

    /// The pattern of cells whose states are in these sets, in any order. They must be sorted.
    pub fn multiset(&mut self, sets: &[u32], budget: &mut Budget) -> Result<u32> {
        budget.work(16)?;
        if sets.is_empty() {
            return Ok(END);
        }
        if let Some(&pattern) = self.multisets.get(sets) {
            return Ok(pattern);
        }
        let mut choices = Vec::new();
        for at in (0..sets.len()).filter(|&at| at == 0 || sets[at] != sets[at - 1]) {
            // A state that also fits a subset goes there, since that leaves more for the other cells.
            let whole = self.sets[sets[at] as usize];
            let others = sets.iter().map(|&other| self.sets[other as usize]);
            let subsets = others.filter(|&other| other != whole && less(other, whole) == [0; 4]);
            let own = subsets.fold(whole, less);
            let rest = self.multiset(&[&sets[..at], &sets[at + 1..]].concat(), budget)?;
            choices.push((self.number_set(own), rest));
        }
        let pattern = self.choices.number_list(&choices, budget)?;
        budget.memory(size_of_val(sets) + 96)?;
        self.multisets.insert(sets.to_vec(), pattern);
        Ok(pattern)
    }

    /// The states of each set, and the choices of each pattern.
    pub fn finish(self, budget: &mut Budget) -> Result<(Vec<Vec<u8>>, Vec<Choices>)> {
        budget.memory(self.sets.len() * 400)?;
        let holds = |bits: &Bits, state: u8| bits[usize::from(state / 64)] >> (state % 64) & 1 != 0;
        let members = |bits| (0..=u8::MAX).filter(|&state| holds(bits, state)).collect();
        Ok((self.sets.iter().map(members).collect(), self.choices.into_values()))
    }
}

fn less(set: Bits, other: Bits) -> Bits {
    std::array::from_fn(|word| set[word] & !other[word])
}
