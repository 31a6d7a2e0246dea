//! Counts the cells of every state in one walk, by counting the copies of each square from the top.

use super::Tree;
use crate::hash::HashMap;
use crate::store::{Full, Id, Store};
use num_bigint::BigUint;
use num_traits::{One, Zero};
use std::ops::AddAssign;

impl Tree {
    /// The live states that some cell has, lowest first, each with its count of cells.
    pub fn state_counts(self, store: &Store) -> Vec<(u8, BigUint)> {
        let counts = match self.level {
            ..32 => self.count_states::<u64>(store),
            32..64 => self.count_states::<u128>(store),
            _ => self.count_states::<BigUint>(store),
        };
        // A walk for each state is slower, but needs only the memo that is kept on standby.
        counts.unwrap_or_else(|Full| {
            let count = |state| (state, self.population_in(store, state));
            self.states(store).into_iter().map(count).collect()
        })
    }

    /// `N` must hold the area of the tree.
    fn count_states<N>(self, store: &Store) -> Result<Vec<(u8, BigUint)>, Full>
    where
        N: Clone + Zero + One + Into<BigUint> + for<'a> AddAssign<&'a N>,
    {
        let (layout, mut reservation) = (store.layout(), store.budget().reservation());
        let bytes_per_square = 4 * (size_of::<(Id, N)>() + self.level as usize / 4);
        let mut squares = HashMap::<Id, N>::from_iter([(self.id(store), N::one())]);
        for _ in layout.leaf_level()..self.level {
            let above = std::mem::take(&mut squares);
            for (&id, copies) in &above {
                if squares.capacity() - squares.len() < 4 {
                    reservation.resize((above.len() + squares.len()) * bytes_per_square)?;
                    squares.try_reserve(above.len().max(4))?;
                }
                for child in store.children(id).into_iter().filter(|child| !child.is_empty()) {
                    *squares.entry(child).or_insert_with(N::zero) += copies;
                }
            }
        }
        let mut counts = vec![N::zero(); 256];
        for (&id, copies) in &squares {
            for (_, state) in layout.states(store.leaf(id)) {
                counts[usize::from(state)] += copies;
            }
        }
        let occurring = (0..=u8::MAX).zip(counts).filter(|(_, count)| !count.is_zero());
        Ok(occurring.map(|(state, count)| (state, count.into())).collect())
    }
}
