//! How fast one cell can affect another. Nothing else but the kernel knows the speed of light.

use crate::geometry::Level;

/// Relates the size of a square to the generations for which its centre can be known.
///
/// Counts of generations are powers of two here, and are given by their exponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LightCone {
    /// The level of the smallest square that the kernel advances.
    base_level: Level,
    /// The generations for which the central half of that square is known.
    base_exponent: u32,
}

impl LightCone {
    /// That of a rule whose neighbours are up to `reach` cells away, with leaves of `leaf_level`.
    ///
    /// The base is a block of four leaves, unless one generation needs a wider rim than that has.
    pub fn new(leaf_level: Level, reach: usize) -> Self {
        let reach_level = reach.next_power_of_two().ilog2();
        let base_level = (leaf_level + 1).max(reach_level + 2);
        Self { base_level, base_exponent: base_level - 2 - reach_level }
    }

    pub fn base_level(self) -> Level {
        self.base_level
    }

    /// The exponent of the longest pass of the kernel over the smallest square.
    #[inline(always)]
    pub fn pass_exponent(self) -> u32 {
        self.base_exponent
    }

    /// The generations in that pass.
    #[inline(always)]
    pub fn pass_generations(self) -> u8 {
        1 << self.base_exponent
    }

    /// How long the central half of a square of `level` depends on that square alone.
    #[inline(always)]
    pub fn exponent_at(self, level: Level) -> u32 {
        level + self.base_exponent - self.base_level
    }

    /// The lowest level at which cells that start in the central quarter of a square's side
    /// cannot leave its central half in 2^`exponent` generations.
    pub fn level_to_contain(self, exponent: u32) -> Level {
        exponent + self.base_level - self.base_exponent + 1
    }

    /// The exponent of the longest step in which nothing can travel further than `cells`.
    pub fn exponent_within(self, cells: u64) -> u32 {
        let rim = 1 << (self.base_level - 2);
        (cells.saturating_mul(self.pass_generations().into()) / rim).checked_ilog2().unwrap_or(0)
    }

    /// How far an influence can travel in this many generations.
    pub fn cells_in(self, generations: u64) -> u64 {
        generations << (self.base_level - 2 - self.base_exponent)
    }
}
