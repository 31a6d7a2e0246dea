//! The ticks of one axis, at any scale and any distance from the origin.
//!
//! A label has at most six digits. Beyond that it counts in a power of ten, or from a round number
//! nearby, or both, and the title says so: `(x − 2.5×10⁹⁹) / 10⁶`.

use super::decimal::{self, PLAIN_DIGITS, Round, power_of_ten};
use super::frame::Span;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

/// A sign and the digits.
pub const LONGEST_LABEL: usize = 1 + PLAIN_DIGITS as usize;

/// The origin has this many more zeros than the step between ticks.
const ORIGIN_ZEROS: u32 = 3;

pub struct Tick {
    /// Counted from the edge of the frame.
    pub pixel: u32,
    pub label: String,
}

pub struct Ruler {
    pub ticks: Vec<Tick>,
    /// The coordinate that the label 0 stands for.
    pub origin: BigInt,
    /// Labels count in units of 10^exponent cells.
    exponent: u32,
}

impl Ruler {
    /// Ticks at most `spacing` pixels apart, or further if their labels need it. `room` gives the
    /// pixels that a label of so many characters takes.
    pub fn new(span: &Span, spacing: u32, room: impl Fn(usize) -> u32) -> Self {
        // Round numbers are up to 2.5 times apart, so this one has room for any label.
        let widest = spacing.max(room(LONGEST_LABEL) * 5 / 2);
        let mut step = Round::up_to(&span.cells_in(widest));
        let mut ruler = Self::with_step(span, step);
        while let Some(smaller) = step.smaller() {
            let closer = Self::with_step(span, smaller);
            let is_crowded = span.pixels_in(&smaller.value()) < room(closer.longest_label());
            if ruler.ticks.is_empty() {
                ruler = closer;
                ruler.ticks.truncate(if is_crowded { 1 } else { usize::MAX });
            } else if is_crowded || span.pixels_in(&step.value()) <= spacing {
                break;
            } else {
                ruler = closer;
            }
            step = smaller;
        }
        ruler
    }

    fn with_step(span: &Span, step: Round) -> Self {
        let (first, last) = (&span.first_cell, span.last_cell());
        let is_short = |origin: &BigInt, exponent: u32| {
            let furthest = (first - origin).abs().max((&last - origin).abs());
            furthest < power_of_ten(PLAIN_DIGITS + exponent)
        };
        let origin = if is_short(&BigInt::ZERO, step.exponent) {
            BigInt::ZERO
        } else {
            decimal::rounded(first, step.exponent + ORIGIN_ZEROS)
        };
        let exponent = if is_short(&origin, 0) { 0 } else { step.exponent };
        let (step, unit) = (step.value(), power_of_ten(exponent));
        let cells =
            std::iter::successors(Some(first.next_multiple_of(&step)), |at| Some(at + &step));
        let tick = |cell: BigInt| {
            let label = decimal::plain(&((&cell - &origin) / &unit));
            Some(Tick { pixel: span.pixel_of(&cell)?, label })
        };
        let ticks = cells.take_while(|cell| *cell <= last).filter_map(tick).collect();
        Self { ticks, origin, exponent }
    }

    pub fn longest_label(&self) -> usize {
        self.ticks.iter().map(|tick| tick.label.chars().count()).max().unwrap_or(0)
    }

    /// What the labels measure, for the coordinate `name`.
    pub fn title(&self, name: char) -> String {
        let sign = if self.origin.is_negative() { '+' } else { '−' };
        let (distance, note) = match decimal::exact(&self.origin.abs()) {
            _ if self.origin.is_zero() => (name.into(), String::new()),
            Some(origin) => (format!("{name} {sign} {origin}"), String::new()),
            None => (
                format!("{name} − {name}₀"),
                format!(",  {name}₀ ≈ {}", decimal::approximate(&self.origin)),
            ),
        };
        let unit = decimal::approximate(&power_of_ten(self.exponent));
        match self.exponent {
            0 => format!("{distance}{note}"),
            _ if self.origin.is_zero() => format!("{distance} / {unit}"),
            _ => format!("({distance}) / {unit}{note}"),
        }
    }
}
