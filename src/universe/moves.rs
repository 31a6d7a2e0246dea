//! The same pattern in another place, another way round, or at a later time.

use super::{Symmetry, Universe};
use crate::engine::Control;
use crate::error::Result;
use crate::geometry::{FIRST_ROW, Point};
use crate::rule::{Grid, Topology};
use crate::store::Store;
use num_bigint::BigInt;

impl Universe {
    /// The same cells, `dx` to the right and `dy` down. What leaves a torus comes back in.
    ///
    /// # Errors
    ///
    /// If a cell would leave any other bounded grid, or the result does not fit in memory.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        self.shifted_with(dx, dy, &mut Control::new())
    }

    /// [`shifted`](Self::shifted) with limits and progress reports.
    pub fn shifted_with(
        &self,
        dx: impl Into<BigInt>,
        dy: impl Into<BigInt>,
        control: &mut Control,
    ) -> Result<Self> {
        let by = Point::new(dx, dy);
        self.derive(control, |run, root| run.shifted_on(&root, self.rule().grid(), &by))
    }

    /// The same cells, turned about the cell (0, 0). States and the rule stay as they are, so
    /// under a rule that lacks this symmetry the result may evolve differently.
    ///
    /// ```
    /// use farlife::{Symmetry, Universe};
    ///
    /// let row = Universe::parse("3o!")?;
    /// assert!(row.transformed(Symmetry::RotateClockwise)?.shifted(10, 0)?.get(10, 2));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a cell would leave a bounded grid, unless that is a torus which has this symmetry, or if
    /// the result does not fit in memory.
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        self.transformed_with(symmetry, &mut Control::new())
    }

    /// [`transformed`](Self::transformed) with limits and progress reports.
    pub fn transformed_with(&self, symmetry: Symmetry, control: &mut Control) -> Result<Self> {
        let orientation = symmetry.orientation();
        // A tree turns about its centre, which is given here in half cells.
        let centre = (-1, 2 * FIRST_ROW - 1);
        let turned = orientation.apply(centre);
        let by = Point::new((turned.0 - centre.0) / 2, (turned.1 - centre.1) / 2);
        let has_symmetry = |grid: &&Grid| {
            grid.topology == Topology::TORUS
                && (!orientation.transpose || grid.width == grid.height)
        };
        let torus = self.rule().grid().filter(has_symmetry);
        self.derive(control, |run, root| {
            let turned =
                run.walk(|store, memo| root.tree().oriented_resuming(store, orientation, memo))?;
            run.shifted_on(&turned, torus, &by)
        })
    }

    /// The pattern after some generations, while this one stays as it is.
    ///
    /// # Errors
    ///
    /// As for [`advance`](Self::advance).
    pub fn advanced(&self, generations: impl Into<BigInt>) -> Result<Self> {
        self.advanced_with(generations, &mut Control::new())
    }

    /// [`advanced`](Self::advanced) with limits and progress reports.
    pub fn advanced_with(
        &self,
        generations: impl Into<BigInt>,
        control: &mut Control,
    ) -> Result<Self> {
        self.cache.try_edit(Store::count_value);
        let mut later = self.clone();
        later.advance_with(generations, control).map(|()| later)
    }
}
