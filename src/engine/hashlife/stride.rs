//! The sizes of step that the recursion takes.

use crate::geometry::Level;
use crate::kernel::Pass;
use num_bigint::BigUint;
use num_traits::One;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    /// Fewer than eight generations.
    Short(Pass),
    /// 2^k generations, for k from 3, starting at an even one if the rule alternates.
    Power(u32),
}

/// Whether the recursion follows one tree or, for StreamLife, two whose union is the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layers {
    One,
    Two,
}

/// The question of a job that only holds two squares together.
pub(super) const PAIR: u32 = 0;

impl Stride {
    pub fn generations(self) -> BigUint {
        match self {
            Self::Short(pass) => pass.generations.into(),
            Self::Power(exponent) => BigUint::one() << exponent,
        }
    }

    /// The logarithm of the generations, rounded up.
    pub fn exponent(self) -> u32 {
        match self {
            Self::Short(pass) => pass.generations.next_power_of_two().ilog2(),
            Self::Power(exponent) => exponent,
        }
    }

    pub(super) fn pass(self) -> Pass {
        match self {
            Self::Short(pass) => pass,
            Self::Power(_) => Pass::FULL,
        }
    }

    /// Whether squares of `level` go as far as they can, which is 2^(level - 2) generations.
    #[inline]
    pub(super) fn is_full_at(self, level: Level) -> bool {
        matches!(self, Self::Power(exponent) if exponent + 2 >= level)
    }

    /// The job question for squares of `level`, which is the same for all strides that they fill.
    pub(super) fn question(self, layers: Layers, level: Level) -> u32 {
        let step = match self {
            Self::Short(pass) => u32::from(pass.generations) | u32::from(pass.odd) << 3,
            Self::Power(exponent) => exponent.min(level - 2) << 4,
        };
        step << 1 | layers as u32
    }
}
