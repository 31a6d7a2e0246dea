//! Figures about a run, for people.

use super::Engine;
use num_bigint::BigUint;
use std::time::Duration;

/// What the engines have done so far. The figures are for people, and vary between runs and releases.
///
/// Those about nodes, hits and collections are of the cache, which clones share.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// The form of the vector code: `avx512`, `avx2`, `neon` or `portable`.
    pub kernel: &'static str,
    /// The time spent in each engine, in order of first use.
    pub engines: Vec<(Engine, Duration)>,
    /// The nodes and leaves held, garbage included.
    pub nodes: usize,
    /// The bytes that they and their index take.
    pub memory: usize,
    /// The share of Hashlife's questions that had an answer already.
    pub hit_rate: f64,
    /// Garbage collections.
    pub collections: u64,
    /// Cells times generations computed by the dense engine.
    pub cell_updates: u128,
    /// The period, or a multiple of it, by which the run leapt.
    pub leap_period: Option<BigUint>,
}

impl Statistics {
    pub(super) fn add_time(&mut self, engine: Engine, time: Duration) {
        match self.engines.iter_mut().find(|(used, _)| *used == engine) {
            Some((_, total)) => *total += time,
            None => self.engines.push((engine, time)),
        }
    }
}
