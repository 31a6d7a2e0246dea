//! The mod of a pattern that repeats.
//!
//! If a symmetry of the rule takes the pattern to a later phase, doing so over and over goes round
//! the period. So the mod is the period divided by the order of a symmetry, and only those few
//! generations need a look, however long the period is.

use super::Details;
use crate::analysis::analyser::Analyser;
use crate::analysis::symmetry::{LatticeMap, symmetries};
use crate::engine::State;
use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::Orientation;
use crate::store::Reservation;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

/// The orders above 1 of the symmetries of the square and of the hexagon, highest first.
const ORDERS: [u8; 4] = [6, 4, 3, 2];

/// Turning a hexagonal lattice adds coordinates, which must stay within 64 bits.
const MAX_SIDE_BITS: u64 = 60;

impl Analyser<'_, '_> {
    pub(super) fn find_modulus(&mut self, period: &BigUint, details: &mut Details) -> Result<()> {
        let (rule, origin) = (self.run.rule(), self.origin().clone());
        if rule.has_grid() || self.run.is_triangular() {
            details.note("there is no mod on a bounded grid or on triangles");
            return Ok(());
        }
        let of_square = rule.symmetries();
        let of_hexagon = Some(symmetries(rule)).filter(|maps| maps.len() > of_square.len());
        for order in ORDERS {
            let (part, rest) = period.div_rem(&order.into());
            if rest.bits() > 0 || self.run.is_odd(&part) {
                continue;
            }
            let later = self.after(&origin, part.clone())?;
            if self.run.population(&later.root) != self.run.population(&origin.root) {
                continue;
            }
            let is_image = match &of_hexagon {
                Some(maps) => self.is_image_by_cells(&origin, &later, maps)?,
                None => Some(self.is_image_by_trees(&origin, &later, &of_square)?),
            };
            match is_image {
                Some(false) => continue,
                Some(true) => details.modulus = Some(part),
                None => details.note("there is no mod: the pattern is too large to turn"),
            }
            return Ok(());
        }
        details.modulus = Some(period.clone());
        Ok(())
    }

    fn is_image_by_trees(
        &mut self,
        from: &State,
        to: &State,
        turns: &[Orientation],
    ) -> Result<bool> {
        for &turn in turns {
            self.run.poll()?;
            let turned = self.run.oriented(&from.root, turn)?;
            if self.run.shift_between(&turned, &to.root, true)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A tree cannot be turned by a sixth, so the cells are listed. `None` if they cannot be.
    fn is_image_by_cells(
        &mut self,
        from: &State,
        to: &State,
        maps: &[LatticeMap],
    ) -> Result<Option<bool>> {
        let mut reservation = self.run.reservation();
        let Some(wanted) = self.mapped(to, LatticeMap::IDENTITY, &mut reservation)? else {
            return Ok(None);
        };
        for &map in maps {
            self.run.poll()?;
            match self.mapped(from, map, &mut reservation)? {
                Some(image) if image != wanted => {}
                image => return Ok(image.map(|_| true)),
            }
        }
        Ok(Some(false))
    }

    /// The sorted cells and states after `map`, counted from the first. Room is reserved for two such lists.
    fn mapped(
        &mut self,
        state: &State,
        map: LatticeMap,
        reservation: &mut Reservation,
    ) -> Result<Option<Vec<(Cell, u8)>>> {
        let bounds = self.run.bounding_box(&state.root);
        let bounds = bounds.filter(|bounds| bounds.longer_side().bits() <= MAX_SIDE_BITS);
        let Some((bounds, count)) = bounds.zip(self.run.population(&state.root).to_u32()) else {
            return Ok(None);
        };
        let bytes = (count as usize).saturating_mul(2 * size_of::<(Cell, u8)>());
        self.run.reserve(reservation, bytes, "a list of the cells")?;
        let mut cells = Vec::with_capacity(count as usize);
        let corner = bounds.corner();
        cells.extend(
            self.run.states(&state.root, &corner).map(|(at, state)| (map.apply(at), state)),
        );
        cells.sort_unstable();
        let (first, _) = cells[0];
        cells.iter_mut().for_each(|((x, y), _)| (*x, *y) = (*x - first.0, *y - first.1));
        Ok(Some(cells))
    }
}
