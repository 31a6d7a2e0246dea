//! The sizes of step that the recursion takes.

use super::progress::power_of_two;
use crate::geometry::Level;
use crate::kernel::Pass;
use crate::light_cone::LightCone;
use crate::store::Question;
use num_bigint::BigUint;
use num_traits::One;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    /// Fewer generations than a whole pass of the kernel.
    Short(Pass),
    /// 2^k generations, of at least a whole pass, starting at an even one if the rule alternates.
    Power(u32),
}

/// Whether the recursion follows one tree or, for StreamLife, two whose union is the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layers {
    One,
    Two,
}

impl Stride {
    /// The next stride towards a generation that is `remaining` away, of at most 2^`max_exponent`.
    ///
    /// A count is taken one set bit at a time, lowest first, while the pattern is at its smallest.
    /// `odd` is the parity of the present generation, under a rule that alternates.
    pub fn towards(
        remaining: &BigUint,
        max_exponent: u32,
        cone: LightCone,
        odd: Option<bool>,
    ) -> Self {
        let short = |generations: u8| Self::Short(Pass { generations, odd: odd == Some(true) });
        // Full-speed results start at even generations, so an alternating rule's odd one comes last.
        let skipped = u32::from(odd.is_some());
        let lowest = (remaining >> skipped).trailing_zeros().map(|zeros| zeros as u32 + skipped);
        let Some(lowest) = lowest.filter(|_| odd != Some(true)) else { return short(1) };
        let most = 1 << max_exponent.min(cone.pass_exponent());
        if lowest < cone.pass_exponent() {
            let low_word = remaining.iter_u32_digits().next().unwrap_or(0);
            let uneven = (low_word % u32::from(cone.pass_generations())) >> skipped << skipped;
            short((uneven as u8).min(most))
        } else if max_exponent < cone.pass_exponent() {
            short(most)
        } else {
            Self::Power(lowest.min(max_exponent))
        }
    }

    pub fn generations(self) -> BigUint {
        match self {
            Self::Short(pass) => pass.generations.into(),
            Self::Power(exponent) => BigUint::one() << exponent,
        }
    }

    /// The generations, as progress counts them.
    pub fn length(self) -> f64 {
        match self {
            Self::Short(pass) => pass.generations.into(),
            Self::Power(exponent) => power_of_two(exponent),
        }
    }

    /// The logarithm of the generations, rounded up.
    pub fn exponent(self) -> u32 {
        match self {
            Self::Short(pass) => pass.generations.next_power_of_two().ilog2(),
            Self::Power(exponent) => exponent,
        }
    }

    /// What the kernel does to a square of `level`.
    pub(super) fn pass(self, cone: LightCone, level: Level) -> Pass {
        match self {
            Self::Short(pass) => pass,
            Self::Power(exponent) => {
                Pass { generations: 1 << exponent.min(cone.exponent_at(level)), odd: false }
            }
        }
    }

    /// Whether squares of `level` go as far as they can see.
    #[inline]
    pub(super) fn is_full_at(self, cone: LightCone, level: Level) -> bool {
        matches!(self, Self::Power(exponent) if exponent >= cone.exponent_at(level))
    }

    /// The question for squares of `level`, which is the same for all strides that they fill.
    pub(super) fn question(self, cone: LightCone, layers: Layers, level: Level) -> Question {
        let is_layered = layers == Layers::Two;
        match self {
            Self::Short(Pass { generations, odd }) => {
                Question::AfterFew { generations, odd, is_layered }
            }
            Self::Power(exponent) => {
                Question::AfterPower { exponent: exponent.min(cone.exponent_at(level)), is_layered }
            }
        }
    }
}
