//! The states of a run's cells, their orientation, and their count from step to step.

use super::run::Run;
use super::state::Evolution;
use crate::error::Result;
use crate::geometry::{Cell, Point};
use crate::rule::Orientation;
use crate::tree::Root;
use num_bigint::BigUint;

impl Run<'_> {
    /// [`Self::cells`], each with its state.
    pub fn states(&self, root: &Root, origin: &Point) -> impl Iterator<Item = (Cell, u8)> {
        root.tree().flat_states(&self.contents.store, origin)
    }

    /// The cells turned or reflected about the centre of their tree.
    pub fn oriented(&mut self, root: &Root, orientation: Orientation) -> Result<Root> {
        Root::make(&mut self.contents.store, |store| root.tree().oriented(store, orientation))
    }

    /// Steps one generation and counts the cells, which stay in whatever form the engine left them.
    pub fn next_population(&mut self, evolution: &mut Evolution) -> Result<BigUint> {
        let target = &evolution.generation + 1u8;
        self.begin(evolution, &target)?;
        self.continue_to(evolution, &target)?;
        Ok(evolution.cells.population(|| &self.contents.store))
    }
}
