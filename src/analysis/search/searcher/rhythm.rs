//! Guesses when a soup that stays awake has become periodic. It proves nothing.

/// The longest period that is noticed, in surveys.
const MAX_PERIOD: usize = 32;

/// A period is believed once it has held for this many surveys more than its length.
const CONFIRMATIONS: u8 = 1;

#[derive(Default)]
pub(super) struct Rhythm {
    /// The latest comes first.
    signatures: [u32; MAX_PERIOD],
    /// For each period, how many signatures in a row have been the same as that long before.
    streaks: [u8; MAX_PERIOD],
}

impl Rhythm {
    /// Takes a number that sums up a survey, and gives the shortest period that such numbers now have.
    pub fn hear(&mut self, signature: u32) -> Option<u32> {
        for (streak, &earlier) in self.streaks.iter_mut().zip(&self.signatures) {
            *streak = if earlier == signature { streak.saturating_add(1) } else { 0 };
        }
        self.signatures.copy_within(..MAX_PERIOD - 1, 1);
        self.signatures[0] = signature;
        let has_held = |&(period, streak): &(u8, u8)| streak >= period + CONFIRMATIONS;
        (1..).zip(self.streaks).find(has_held).map(|(period, _)| period.into())
    }
}
