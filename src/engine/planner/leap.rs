//! How much time the search for a period gets.

use super::tuning::*;

/// What the bounding box and the grid suggest of a pattern that has not grown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prospect {
    /// The whole box is on the move.
    Travelling,
    /// The grid is finite, so the cells repeat in the end.
    Finite,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LeapPlanner {
    searched: f64,
    /// The time that had been spent stepping when the search in hand began.
    began: Option<f64>,
}

impl LeapPlanner {
    /// The time that the search may take now, after `stepping` seconds and `watched` generations without growth.
    pub fn seconds(
        &mut self,
        prospect: Prospect,
        stepping: f64,
        watched: f64,
        remaining: f64,
    ) -> Option<f64> {
        if watched == 0.0 || remaining < watched * LONG_RUN {
            return None;
        }
        let share = match prospect {
            Prospect::Travelling => LEAP_SHARE_OF_TRAVELLER,
            // Edges cost the same every generation, so the whole run's length can be foreseen.
            Prospect::Finite => (LEAP_SHARE * remaining / watched).min(1.0),
            Prospect::Unknown => LEAP_SHARE,
        };
        let seconds = Some(stepping * share - self.searched).filter(|&seconds| seconds > 0.0)?;
        self.began.get_or_insert(stepping);
        Some(seconds)
    }

    pub fn record(&mut self, seconds: f64) {
        self.searched += seconds;
    }

    /// Whether the search in hand should be dropped for one from a later generation.
    pub fn is_stale(&self, stepping: f64) -> bool {
        self.began.is_some_and(|began| stepping > began * LEAP_RESTART_FACTOR)
    }

    pub fn restart(&mut self) {
        self.began = None;
    }
}
