//! The figures that take a look at every phase of a period.

use super::{Details, RuleRange};
use crate::analysis::analyser::Analyser;
use crate::engine::Naive;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::rule::RuleSpace;
use crate::tree::SetOperation::{Difference, Union, Unmatched};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A quotient of numbers that may each be too large for an `f64`, unless it is so itself.
fn ratio(above: &BigUint, below: &BigUint) -> Option<f64> {
    let excess = above.bits().max(below.bits()).saturating_sub(f64::MAX_EXP as u64 - 1);
    Some((above >> excess).to_f64()? / (below >> excess).to_f64()?)
        .filter(|ratio| ratio.is_finite())
}

impl Analyser<'_, '_> {
    /// Finds the populations, heat, rotor and stator. It works on trees, so size is no obstacle.
    pub(super) fn count_changes(
        &mut self,
        period: u64,
        is_in_place: bool,
        details: &mut Details,
    ) -> Result<()> {
        let origin = self.origin().clone();
        let mut least = self.run.population(&origin.root);
        let (mut most, mut changes) = (least.clone(), BigUint::ZERO);
        let mut rotor = self.run.tree_of(std::iter::empty, &Point::default())?;
        let mut phase = origin.clone();
        for _ in 0..period {
            let next = self.after(&phase, 1u8)?;
            let run = &mut *self.run;
            run.show_only(&next.generation);
            let population = run.population(&next.root);
            (least, most) = (least.min(population.clone()), most.max(population));
            let altered = run.combined(&phase.root, Unmatched, &next.root)?;
            let born = run.combined(&next.root, Difference, &phase.root)?;
            let changed = run.combined(&altered, Union, &born)?;
            changes += run.population(&changed);
            if is_in_place {
                rotor = run.combined(&rotor, Union, &changed)?;
            }
            phase = next;
        }
        (details.min_population, details.max_population) = (Some(least), Some(most));
        if self.run.rule().alternates() {
            details.note("there is no heat, rotor or stator, since the whole background blinks");
            return Ok(());
        }
        details.heat = ratio(&changes, &period.into());
        if details.heat.is_none() {
            details.note("the heat is too large for a floating-point number");
        }
        if is_in_place {
            let stator = self.run.combined(&origin.root, Difference, &rotor)?;
            let [rotor, stator] = [rotor, stator].map(|cells| self.run.population(&cells));
            details.volatility = ratio(&rotor, &(&rotor + &stator));
            (details.rotor, details.stator) = (Some(rotor), Some(stator));
        }
        Ok(())
    }

    /// A rule runs the pattern alike exactly if it agrees on every neighbourhood that occurs.
    pub(super) fn find_rule_ranges(&mut self, period: u64, details: &mut Details) -> Result<()> {
        let rule = self.run.rule();
        if !rule.has_range() {
            details.note(
                "there is a range of rules only for two states, the nearest neighbours and no B0",
            );
            return Ok(());
        }
        let Some(used) = self.neighbourhoods(period)? else {
            details.note("there is no range of rules: the pattern is too large to list");
            return Ok(());
        };
        let mut range = |space, kind: &str| {
            let range = rule.range(&used, space).map(|[min, max]| RuleRange { min, max });
            details.notes.extend(range.is_none().then(|| format!("it works in no {kind} rule")));
            range
        };
        (details.rule_range, details.isotropic_rule_range) = (
            range(RuleSpace::OuterTotalistic, "outer-totalistic"),
            range(RuleSpace::Isotropic, "isotropic"),
        );
        Ok(())
    }

    /// Which neighbourhoods occur in a period, unless the cells cannot be listed.
    fn neighbourhoods(&mut self, period: u64) -> Result<Option<[bool; 512]>> {
        let origin = self.origin().clone();
        let bounds = self.run.bounding_box(&origin.root).filter(Rect::is_flat);
        let Some((bounds, cells)) = bounds.zip(self.run.population(&origin.root).to_u32()) else {
            return Ok(None);
        };
        let (run, what) = (&mut *self.run, "the list of cells for the range of rules");
        let mut reservation = run.reservation();
        run.reserve(&mut reservation, Naive::bytes_for(cells as usize), what)?;
        let mut naive = Naive::new(run.rule(), run.cells(&origin.root, &bounds.anchor()));
        let mut used = [false; 512];
        for done in 0..period {
            run.show_only(&(&origin.generation + done));
            naive.step(false, |bytes| {
                run.poll()?;
                run.reserve(&mut reservation, bytes, what)
            })?;
            naive.neighbourhoods().for_each(|cells| used[cells] = true);
        }
        Ok(Some(used))
    }
}
