//! How much time the search for a gun, puffer or rake gets.

use super::leap::Outlook;
use super::tuning::*;

/// What that search has seen so far.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Promise {
    Unknown,
    /// The population is rising, and not as a square.
    Growing,
    /// A model fits, and has only to be proved.
    Guessed,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GrowthPlanner {
    searched: f64,
    /// The time in which the task in hand was not done.
    too_short: f64,
}

impl GrowthPlanner {
    /// The time that the next task may take.
    pub fn seconds(&self, promise: Promise, outlook: Outlook) -> Option<f64> {
        let Outlook { spent, foreseen, covered, remaining, .. } = outlook;
        // If there is a head, Hashlife takes about as long over each doubling as over the last.
        let doublings = (covered / FREE_GENERATIONS).log2().max(1.0);
        let foreseen = foreseen.min(spent / doublings * (remaining / covered).log2().max(1.0));
        let usual = spent * GROWTH_SHARE;
        let allowed = match promise {
            Promise::Unknown if remaining >= VERY_FAR_RUN => spent * GUESSES_OF_SPENT,
            Promise::Unknown => usual,
            Promise::Growing if remaining >= VERY_FAR_RUN => spent,
            Promise::Growing => {
                (spent * GUESSES_OF_SPENT).min(usual + (foreseen * LEAP_SHARE).min(GROWTH_EXTRA))
            }
            Promise::Guessed => (spent * PROOF_OF_SPENT).min(usual + foreseen),
        };
        let least = LEAST_GROWTH_TASK.max(2.0 * self.too_short);
        Some(allowed - self.searched).filter(|&seconds| seconds >= least && remaining >= FAR_RUN)
    }

    pub fn record(&mut self, seconds: f64, is_done: bool) {
        self.searched += seconds;
        self.too_short = if is_done { 0.0 } else { seconds };
    }
}
