//! Estimates the growth of a pattern that is not decided.

use super::analyser::Analyser;
use super::fit::{Fit, SAMPLES};
use super::verdict::{Analysis, Growth};
use crate::engine::Trend;
use crate::error::Result;
use crate::geometry::Rect;
use num_bigint::BigUint;

/// A fit is tried in every few rounds, from this one on.
const FIRST_ROUND: u32 = 12;
const FEW: u32 = 4;

/// Samples are these times a power of two apart. One that the pattern's periods divide gives a fit.
const ODD_STRIDES: [u64; 4] = [1, 15, 9 * 5 * 7 * 23, 27 * 25 * 49 * 11 * 13 * 17 * 19 * 23];
const LEAST_TWOS: u32 = 5;

/// `bounded` takes this many rounds without a record, after as many others.
const QUIET_ROUNDS: usize = 6;

#[derive(Default)]
pub(super) struct Estimate {
    pub trend: Trend,
    /// The last fit, unless the rounds since have gone against it.
    fit: Option<Fit>,
}

impl Estimate {
    pub fn record(&mut self, round: u32, population: BigUint, bounds: Rect) {
        self.trend.record(round, population, bounds);
        let power = |fit: &Fit| if fit.growth == Growth::Linear { 1 } else { 2 };
        self.fit = self.fit.take().filter(|fit| self.trend.follows(power(fit), 1));
    }

    /// Whether the population has long set no record, and the pattern has not spread unless it kept its cells.
    fn seems_bounded(&self) -> bool {
        let Some(first) = self.trend.seen.len().checked_sub(2 * QUIET_ROUNDS) else { return false };
        let (earlier, lately) = self.trend.seen[first..].split_at(QUIET_ROUNDS);
        let records = |rounds: &[(BigUint, Rect)]| {
            let most = rounds.iter().map(|(population, _)| population).max().cloned();
            (most, rounds.iter().map(|(_, bounds)| bounds.longer_side()).max())
        };
        let ((cells, side), (most_cells, longest_side)) = (records(lately), records(earlier));
        // A large part that dies or shrinks could hide a small one that grows.
        let is_rising = lately.is_sorted_by(|a, b| a.0 < b.0);
        let is_constant = lately.iter().all(|(population, _)| *population == lately[0].0);
        is_constant || cells <= most_cells && side <= longest_side && !is_rising
    }

    pub fn add_to(self, is_finite: bool, analysis: &mut Analysis) {
        if is_finite || self.seems_bounded() {
            analysis.growth = Some(Growth::Bounded);
        } else if let Some(fit) = self.fit {
            fit.add_to(analysis);
        }
    }
}

impl Analyser<'_, '_> {
    /// Every few rounds, fits the last three quarters of the time.
    pub(super) fn refit(&mut self, estimate: &mut Estimate) -> Result<()> {
        let round = estimate.trend.round;
        if round < FIRST_ROUND || !round.is_multiple_of(FEW) {
            return Ok(());
        }
        // One slope of a sawtooth is a straight line too, so many rounds must agree.
        let is_steady = |power| estimate.trend.follows(power, round as usize / 3 - 2);
        let mut fit = None;
        if is_steady(1) || is_steady(2) {
            let first = self.state_at(&(&self.origin().generation + (1u64 << (round - 2))))?;
            let longest = (3u64 << (round - 2)) / SAMPLES as u64;
            for odd in ODD_STRIDES.into_iter().filter(|odd| longest / odd >= 1 << LEAST_TWOS) {
                let stride = odd << (longest / odd).ilog2();
                fit = self.fit(&first, &stride.into())?;
                if fit.is_some() {
                    break;
                }
            }
        }
        estimate.fit = fit;
        Ok(())
    }
}
