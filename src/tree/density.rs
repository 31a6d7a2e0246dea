//! The live share and the mean colour of each square, remembered from one picture to the next.

use super::Memo;
use super::measure::{Measure, fold};
use crate::geometry::{Level, Quad};
use crate::layout::Layout;
use crate::leaf::Leaf;
use crate::store::{Budget, Id, PerEpoch, Reservation, Store};
use std::array;

/// Red, green and blue.
pub(crate) type Rgb = [u8; 3];

/// The mean of some colours that each have a weight. With no weight at all it is 0.
fn weighted_mean(colours: impl Iterator<Item = (f64, [f64; 3])>) -> [f64; 3] {
    let (total, sums) = colours.fold((0.0, [0.0; 3]), |(total, sums), (weight, colour)| {
        (total + weight, array::from_fn(|channel| sums[channel] + weight * colour[channel]))
    });
    sums.map(|sum| sum / total.max(f64::MIN_POSITIVE))
}

/// The mean of some colours, or black if there are none.
pub(crate) fn mean_colour(colours: impl Iterator<Item = Rgb>) -> Rgb {
    weighted_mean(colours.map(|colour| (1.0, colour.map(f64::from)))).map(|mean| mean.round() as u8)
}

struct LiveShare;

impl Measure for LiveShare {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        (f64::from(layout.population(leaf)) / layout.leaf_side().pow(2) as f64).to_bits()
    }

    fn node(&self, _: Level, children: Quad<u64>) -> u64 {
        (children.into_iter().map(f64::from_bits).sum::<f64>() / 4.0)
            .max(f64::MIN_POSITIVE)
            .to_bits()
    }
}

/// [`LiveShare`], with the mean colour of the live cells in place of its last bits, since the store
/// has room on standby for one word a node. It holds the colour of each state.
struct ColouredShare<'a>(&'a [Rgb]);

impl ColouredShare<'_> {
    /// Two bits of each channel are a fraction, so that rounding at every level adds up to little.
    const CHANNEL_BITS: usize = 10;
    const UNIT: f64 = (1 << (Self::CHANNEL_BITS - 8)) as f64;
    const SHARE_MASK: u64 = !0 << (3 * Self::CHANNEL_BITS);

    fn pack(share: u64, colour: [f64; 3]) -> u64 {
        let channel = |at: usize| (colour[at] * Self::UNIT).round() as u64;
        (0..3).fold(share & Self::SHARE_MASK, |word, at| {
            word | channel(at) << (at * Self::CHANNEL_BITS)
        })
    }

    fn unpack(word: u64) -> (f64, [f64; 3]) {
        let channel = |at: usize| (word >> (at * Self::CHANNEL_BITS)) % (1 << Self::CHANNEL_BITS);
        let colour = array::from_fn(|at| channel(at) as f64 / Self::UNIT);
        (f64::from_bits(word & Self::SHARE_MASK), colour)
    }
}

impl Measure for ColouredShare<'_> {
    fn leaf(&self, layout: Layout, leaf: &Leaf) -> u64 {
        let colour = |(_, state): (_, u8)| (1.0, self.0[usize::from(state)].map(f64::from));
        Self::pack(LiveShare.leaf(layout, leaf), weighted_mean(layout.states(*leaf).map(colour)))
    }

    fn node(&self, level: Level, children: Quad<u64>) -> u64 {
        let share = LiveShare.node(level, children.map(|word| word & Self::SHARE_MASK));
        Self::pack(share, weighted_mean(children.into_iter().map(Self::unpack)))
    }
}

/// What earlier pictures have found. One store's squares are always asked for with the same colours, or none.
#[derive(Default)]
pub(crate) struct Density {
    memo: PerEpoch<Memo<u64>>,
    /// It outlasts its walk, so the store's standby for one memo does not cover it.
    reservation: Option<Reservation>,
}

/// A clone starts with nothing remembered.
impl Clone for Density {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Density {
    /// The live share, which is above 0 for any square that has a live cell.
    pub fn of(&mut self, store: &Store, id: Id, level: Level) -> f64 {
        f64::from_bits(fold(store, self.memo.of(store.epoch()), &LiveShare, id, level))
    }

    /// The same, with the mean colour of the live cells, given that of each state.
    pub fn with_colour(
        &mut self,
        store: &Store,
        colours: &[Rgb],
        id: Id,
        level: Level,
    ) -> (f64, Rgb) {
        let word = fold(store, self.memo.of(store.epoch()), &ColouredShare(colours), id, level);
        let (share, colour) = ColouredShare::unpack(word);
        (share, colour.map(|channel| channel.round() as u8))
    }

    /// Keeps the shares for the next picture only if the budget has room for them.
    pub fn keep_if_room(&mut self, store: &Store, budget: &Budget) {
        let reservation = self.reservation.get_or_insert_with(|| budget.reservation());
        if reservation.resize(self.memo.of(store.epoch()).bytes()).is_err() {
            *self = Self::default();
        }
    }
}
