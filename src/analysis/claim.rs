//! Tests a claimed period.
//!
//! The direct test advances the pattern by the claim, and then by its divisors. Each bit of a count
//! is a step on a tree as deep as the count is long, and at the edge of a grid every generation
//! costs the same. But a verdict on the pattern answers any claim with one division, so for a long
//! claim the two take turns.

use super::analyser::Analyser;
use super::verdict::{Analysis, Kind};
use crate::engine::Cycle;
use crate::error::Result;
use crate::geometry::Point;
use num_bigint::BigUint;
use num_integer::Integer;
use std::time::Duration;

/// A claim of up to this many bits is only tested directly.
const SHORT_BITS: u64 = 10;

/// Each later turn is twice as long.
const FIRST_TURN: Duration = Duration::from_millis(20);

/// Going to a claim of up to 64 bits is likely to end first, so its turns are this many times as long.
const DIRECT_SHARE: u32 = 3;

impl Analyser<'_, '_> {
    /// The analysis, if the pattern repeats after `claim` generations.
    pub(super) fn test_claim(&mut self, claim: &BigUint) -> Result<Option<Analysis>> {
        let origin = self.origin().clone();
        if self.is_dead(&origin) {
            return self.classify().map(Some);
        }
        if self.run.is_odd(claim) {
            return Ok(None);
        }
        let (mut later, end) = (origin.clone(), &origin.generation + claim);
        let (mut turn, mut may_decide) = (FIRST_TURN, claim.bits() > SHORT_BITS);
        while may_decide && later.generation < end {
            let analysis = self.within(turn, |analyser| analyser.classify())?.unwrap_or_default();
            match (analysis.kind, analysis.period) {
                (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period)) => {
                    let (x, y) = analysis.displacement.unwrap_or_default();
                    let holds = claim.is_multiple_of(&period);
                    let cycle = Cycle { start: origin.generation, period, shift: Point { x, y } };
                    return holds.then(|| self.periodic(cycle, None)).transpose();
                }
                (Kind::Undecided, _) => may_decide = analysis.stopped_by.is_some(),
                _ => return Ok(None),
            }
            let share = if claim.bits() <= 64 { DIRECT_SHARE } else { 1 };
            self.within(turn.saturating_mul(share), |analyser| {
                analyser.run.advance(&mut later, &end)
            })?;
            turn = turn.saturating_mul(2);
        }
        self.run.advance(&mut later, &end)?;
        let may_move = !self.run.rule().has_grid();
        let Some(shift) = self.run.shift_between(&origin.root, &later.root, may_move)? else {
            return Ok(None);
        };
        let (cycle, is_least) =
            self.shortest(Cycle { start: origin.generation, period: claim.clone(), shift })?;
        let mut analysis = self.periodic(cycle, None)?;
        analysis.notes.extend((!is_least).then(|| {
            "the period could not be factored, so a divisor of it may be a period too".into()
        }));
        Ok(Some(analysis))
    }

    /// Does `work` in a new and brief analysis, or gives `None` if it fails for lack of `time`.
    fn within<T>(
        &mut self,
        time: Duration,
        work: impl FnOnce(&mut Analyser) -> Result<T>,
    ) -> Result<Option<T>> {
        let origin = self.origin().clone();
        let generation = origin.generation.clone();
        self.run.aside(time, &generation, |run| work(&mut Analyser::new(run, origin).brief()))
    }
}
