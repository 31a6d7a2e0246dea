//! Fits a line or a parabola to the population, exactly or not at all. A fit proves nothing.

use super::analyser::Analyser;
use super::rate::Rate;
use super::verdict::{Analysis, Growth};
use crate::engine::State;
use crate::error::Result;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};

/// Three samples fix a parabola, and the rest must lie on it.
pub(super) const SAMPLES: usize = 7;

pub(super) struct Fit {
    pub growth: Growth,
    rate: Rate,
}

impl Fit {
    pub fn add_to(self, analysis: &mut Analysis) {
        (analysis.growth, analysis.growth_rate) = (Some(self.growth), Some(self.rate));
    }
}

/// The differences of some order between successive populations.
fn differences(populations: &[BigInt], order: usize) -> Vec<BigInt> {
    (0..order)
        .fold(populations.to_vec(), |row, _| row.windows(2).map(|it| &it[1] - &it[0]).collect())
}

impl Analyser<'_, '_> {
    /// The fit to samples after `state`, at multiples of `stride` from the first generation.
    pub(super) fn fit(&mut self, state: &State, stride: &BigUint) -> Result<Option<Fit>> {
        let (mut sample, mut populations) = (state.clone(), Vec::new());
        while populations.len() < SAMPLES {
            let past = (&sample.generation - &self.origin().generation) % stride;
            sample = self.after(&sample, stride - past)?;
            populations.push(self.run.population(&sample.root).into());
            if !differences(&populations, 3).iter().all(Zero::is_zero) {
                return Ok(None);
            }
        }
        let (growth, order, time) = match differences(&populations, 2)[0].is_zero() {
            true => (Growth::Linear, 1, stride.clone()),
            false => (Growth::Quadratic, 2, stride * stride * 2u8),
        };
        let gain = &differences(&populations, order)[0];
        Ok(gain.is_positive().then(|| Fit { growth, rate: Rate::new(gain.magnitude(), &time) }))
    }
}
