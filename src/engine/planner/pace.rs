//! How large a step of Hashlife or StreamLife may be.
//!
//! Steps start as large as the count allows, since that reuses the most. One that outlasts its
//! allowance, or does not fit in memory, is given up for smaller ones.

use super::terms::{Facts, StepEnd};
use super::tuning::*;
use crate::engine::hashlife::Reach;

#[derive(Clone, Debug, Default)]
pub(super) struct Pace {
    /// The exponent of the largest step to try, if one has been given up.
    cap: Option<u32>,
    /// Steps to take before the cap may rise.
    hold: u32,
    attempt: Option<Attempt>,
    is_stuck: bool,
}

/// The step in hand.
#[derive(Clone, Debug)]
struct Attempt {
    seconds: f64,
    allowance: f64,
    pass_exponent: u32,
    collections: u32,
    was_emptied: bool,
}

impl Pace {
    /// Forgets the step in hand, and any failure.
    pub fn restart(&mut self) {
        (self.attempt, self.is_stuck) = (None, false);
    }

    /// The largest exponent and the time that the step has left, unless no step fits in memory.
    pub fn next(&mut self, facts: &Facts, spent: f64) -> Option<(u32, f64)> {
        let attempt = self.attempt.get_or_insert_with(|| {
            let of_time_left = (facts.seconds_left * STEP_OF_TIME_LEFT).max(SHORTEST_ALLOWANCE);
            let allowance = LONG_STEP.max(spent * STEP_OF_SPENT).min(of_time_left);
            let pass_exponent = facts.pass_exponent;
            Attempt { seconds: 0.0, allowance, pass_exponent, collections: 0, was_emptied: false }
        });
        let max_exponent = self.cap.unwrap_or(u32::MAX).min(facts.clearance);
        (!self.is_stuck).then_some((max_exponent, attempt.allowance - attempt.seconds))
    }

    pub fn record(&mut self, seconds: f64, exponent: u32, reach: Reach, end: StepEnd) {
        let Some(mut attempt) = self.attempt.take() else { return };
        attempt.seconds += seconds;
        attempt.collections += u32::from(end == StepEnd::Collected);
        let most = if exponent == 0 { MAX_COLLECTIONS_OF_GENERATION } else { MAX_COLLECTIONS };
        // With nothing but the pattern kept, a second try would end as the first did.
        let is_too_large =
            end == StepEnd::Emptied && attempt.was_emptied || attempt.collections > most;
        attempt.was_emptied |= end == StepEnd::Emptied;
        let reached = (reach.generations.log2() as u32).max(reach.complete.unwrap_or(0));
        let smaller = |least: u32| reached.max(least).min(exponent.saturating_sub(1));

        if end == StepEnd::Done {
            self.hold = self.hold.saturating_sub(1);
            let may_rise = self.hold == 0 && attempt.seconds < attempt.allowance * QUICK_STEP;
            self.cap = self.cap.map(|cap| cap + u32::from(may_rise && exponent >= cap));
        } else if is_too_large {
            (self.cap, self.hold) = (Some(smaller(exponent / 2)), STEPS_BEFORE_RETRY);
            self.is_stuck = exponent == 0;
        } else if attempt.seconds < attempt.allowance {
            self.attempt = Some(attempt);
        } else if exponent > attempt.pass_exponent {
            self.cap = Some(smaller(attempt.pass_exponent));
        } else {
            self.attempt = Some(Attempt { seconds: 0.0, ..attempt });
        }
    }
}
