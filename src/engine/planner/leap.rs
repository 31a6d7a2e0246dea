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

/// How the stepping stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    /// The seconds that it has taken, and those that it would still take at its present speed.
    pub spent: f64,
    pub foreseen: f64,
    /// The generations that it has covered, and those to go.
    pub covered: f64,
    pub remaining: f64,
    /// The seconds that it takes to get the cells as a tree, and to step a copy once.
    pub repacking: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LeapPlanner {
    searched: f64,
    /// The part of that which went to searches since dropped.
    dropped: f64,
    guessed: f64,
    /// The time that had been spent stepping when the search in hand began.
    began: Option<f64>,
}

impl LeapPlanner {
    /// Whether there is time to follow a pattern's tips for this many generations.
    pub fn may_follow_tips(&self, outlook: Outlook, generations: f64) -> bool {
        self.may_guess(outlook, generations, TIPS_GUESS)
    }

    /// Whether there is time to read a tape of this many cells, `watched` generations after it was first read.
    pub fn may_read_tape(&self, outlook: Outlook, watched: f64, cells: f64) -> bool {
        self.may_guess(outlook, watched, cells * TAPE_GUESS_OF_CELL)
    }

    fn may_guess(
        &self,
        Outlook { spent, foreseen, remaining, .. }: Outlook,
        period: f64,
        seconds: f64,
    ) -> bool {
        let allowed = (spent * GUESSES_OF_SPENT).min(foreseen * LEAP_SHARE);
        remaining >= period * LONG_RUN && self.guessed + seconds <= allowed
    }

    pub fn record_guess(&mut self, seconds: f64) {
        self.guessed += seconds;
    }

    /// The time that the search may take now, after `watched` generations without growth.
    pub fn seconds(&mut self, prospect: Prospect, outlook: Outlook, watched: f64) -> Option<f64> {
        let Outlook { spent: stepping, remaining, repacking, .. } = outlook;
        if watched == 0.0 || remaining < watched * LONG_RUN {
            return None;
        }
        let share = match prospect {
            Prospect::Travelling => LEAP_SHARE_OF_TRAVELLER,
            // Edges cost the same every generation, so the whole run's length can be foreseen.
            Prospect::Finite => {
                let rest = remaining / watched;
                // A search that began before the pattern settled must not use up the next one's time.
                let early = (self.dropped + EARLY_LEAP_SEARCH) / stepping;
                let early = (EARLY_LEAP_SHARE * rest).min(early);
                (LEAP_SHARE * rest).max(early).min(1.0)
            }
            Prospect::Unknown => LEAP_SHARE,
        };
        let seconds =
            Some(stepping * share - self.searched).filter(|&seconds| seconds > repacking)?;
        self.began.get_or_insert(stepping);
        Some(seconds)
    }

    pub fn record_search(&mut self, seconds: f64) {
        self.searched += seconds;
    }

    /// Whether the search in hand should be dropped for one from a later generation.
    pub fn is_stale(&self, prospect: Prospect, stepping: f64) -> bool {
        let factor = match prospect {
            Prospect::Finite => FINITE_RESTART_FACTOR,
            _ => LEAP_RESTART_FACTOR,
        };
        self.began.is_some_and(|began| stepping > began * factor)
    }

    pub fn restart(&mut self) {
        (self.began, self.dropped) = (None, self.searched);
    }
}
