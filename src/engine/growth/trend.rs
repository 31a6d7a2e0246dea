//! What the populations after 2^n generations suggest. It only chooses when to try for a proof or a fit.

use crate::geometry::Rect;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

/// A head is sought from the first of these rounds if the growth is plainly linear, and from the
/// second if there is any.
const FIRST_PLAIN_ROUND: u32 = 8;
const FIRST_NOISY_ROUND: u32 = 12;

/// From this round on, few patterns are still to become regular, so only every few rounds try.
const LATE_ROUND: u32 = 22;
const FEW: u32 = 4;

/// The box of a ship or an oscillator may change by this much from phase to phase.
const LEAST_WIDENING: u8 = 32;

#[derive(Default)]
pub(crate) struct Trend {
    /// The population and the box of each round, of which the last is 2^`round` generations on.
    pub seen: Vec<(BigUint, Rect)>,
    pub round: u32,
}

impl Trend {
    pub fn record(&mut self, round: u32, population: BigUint, bounds: Rect) {
        self.seen.push((population, bounds));
        self.round = round;
    }

    /// The cells gained in a round, counted back from the last, if there are any.
    fn gain(&self, back: usize) -> Option<f64> {
        let [(before, _), (after, _)] = self.seen.windows(2).nth_back(back)? else { return None };
        let gain = BigInt::from(after.clone()) - BigInt::from(before.clone());
        gain.to_f64().filter(|_| gain.is_positive())
    }

    /// Whether the gains of the last rounds are about those of this power of time.
    pub fn follows(&self, power: i32, rounds: usize) -> bool {
        let ratio = |back| Some(self.gain(back)? / self.gain(back + 1)? / 2f64.powi(power));
        (0..rounds).all(|back| ratio(back).is_some_and(|ratio| (0.75..1.33).contains(&ratio)))
    }

    /// Whether it has gained cells for so long that it has hardly settled.
    pub fn is_rising(&self) -> bool {
        self.round >= FIRST_PLAIN_ROUND && (0..3).all(|back| self.gain(back).is_some())
    }

    /// Whether its box is growing steadily, however large it was before, so that it hardly repeats.
    pub fn is_widening(&self) -> bool {
        let [.., (_, first), (_, second), (_, third)] = &self.seen[..] else { return false };
        let [first, second, third] = [first, second, third].map(|it| it.width() + it.height());
        first < second && (&second - first) * 3u8 / 2u8 + second + LEAST_WIDENING <= third
    }

    pub fn may_have_head(&self) -> bool {
        let [.., (before, _), (_, earlier), (now, bounds)] = &self.seen[..] else { return false };
        let is_growing = self.follows(1, 2) || now > before && self.is_widening();
        match self.round {
            ..FIRST_PLAIN_ROUND => false,
            FIRST_PLAIN_ROUND..FIRST_NOISY_ROUND => self.follows(1, 2) && bounds != earlier,
            round => {
                is_growing
                    && !self.follows(2, 2)
                    && (round < LATE_ROUND || round.is_multiple_of(FEW))
            }
        }
    }
}
