//! One axis of a plot.
//!
//! Values pass what a float holds, so an axis plots either their logarithms, or the values divided
//! by a power of ten, and only the labels know their true size. Values that differ only in their
//! last digits are counted from an origin, which the title names.

use crate::cli::numbers;
use farlife::BigUint;
use num_traits::{Pow, ToPrimitive, Zero};
use std::ops::Range;

/// Labels from here on have an exponent.
const LEAST_ABBREVIATED: u32 = 1_000_000_000;

/// The digits that a float holds exactly.
const FLOAT_DIGITS: usize = 15;

/// A longer origin does not fit in the title.
const ORIGIN_DIGITS: usize = 24;

pub struct Axis {
    origin: BigUint,
    scale: Scale,
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Logarithmic,
    /// In units of 10^exponent.
    Linear {
        exponent: usize,
    },
}

impl Axis {
    pub fn of_generations(is_logarithmic: bool, first: &BigUint, last: &BigUint) -> Self {
        // The rows of a logarithmic series double their distance from the first, not from 0.
        let counts_from_first = is_logarithmic || *last >= LEAST_ABBREVIATED.into();
        Self::new(is_logarithmic, if counts_from_first { first } else { &BigUint::ZERO }, last)
    }

    pub fn of_populations(is_logarithmic: bool, least: &BigUint, largest: &BigUint) -> Self {
        // From 0, a change of under a hundredth would look like none.
        if least < largest && (largest - least) * 100u8 < *largest {
            return Self::new(false, least, largest);
        }
        Self::new(is_logarithmic, &BigUint::ZERO, largest)
    }

    fn new(is_logarithmic: bool, origin: &BigUint, largest: &BigUint) -> Self {
        let exponent = (largest - origin).to_string().len().saturating_sub(FLOAT_DIGITS);
        let scale = if is_logarithmic { Scale::Logarithmic } else { Scale::Linear { exponent } };
        Self { origin: origin.clone(), scale }
    }

    pub fn is_logarithmic(&self) -> bool {
        self.scale == Scale::Logarithmic
    }

    /// The origin has no logarithm.
    pub fn holds(&self, value: &BigUint) -> bool {
        !self.is_logarithmic() || *value > self.origin
    }

    pub fn place(&self, value: &BigUint) -> f64 {
        let value = value - &self.origin;
        let float = |value: BigUint| value.to_f64().unwrap_or(f64::MAX);
        match self.scale {
            Scale::Logarithmic => {
                let dropped = value.bits().saturating_sub(64);
                float(value >> dropped).max(1.0).log10() + dropped as f64 * 2f64.log10()
            }
            Scale::Linear { exponent } => float(value / BigUint::from(10u8).pow(exponent)),
        }
    }

    /// `plain`, or `relative` and the origin.
    pub fn title(&self, plain: &str, relative: &str) -> String {
        if self.origin.is_zero() {
            plain.into()
        } else if self.origin.to_string().len() <= ORIGIN_DIGITS {
            format!("{relative} {}", numbers::grouped(&self.origin))
        } else {
            format!("{relative} about {}", numbers::brief(&self.origin))
        }
    }

    /// Ticks between whole numbers, or between powers of ten, go unlabelled. The axis ends at `end`.
    pub fn label(&self, at: f64, end: f64) -> String {
        match self.scale {
            _ if at < 1e6 && (at - at.round()).abs() > 1e-6 => String::new(),
            Scale::Logarithmic if at < 4.0 => numbers::grouped(10u32.pow(at.round() as u32)),
            Scale::Logarithmic => format!("1e{at:.0}"),
            Scale::Linear { exponent }
                if at == 0.0 || exponent == 0 && end < LEAST_ABBREVIATED.into() =>
            {
                numbers::grouped(at.round())
            }
            Scale::Linear { exponent } => {
                let text = format!("{at:.3e}");
                let (mantissa, power) = text.split_once('e').unwrap_or((&text, "0"));
                let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
                format!("{mantissa}e{}", power.parse().unwrap_or(0) + exponent)
            }
        }
    }

    pub fn range(&self, low: f64, high: f64) -> Range<f64> {
        let (low, high) =
            if self.is_logarithmic() { (low.floor(), high.ceil()) } else { (low, high) };
        low..high.max(low + 1.0)
    }
}
