//! The shapes, masks and weights that follow `N`.

use crate::error::quoted;
use crate::geometry::Cell;
use crate::rule::table::Orientation;
use std::ops::RangeInclusive;

/// What each cell around a centre adds to its sum.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Neighbourhood {
    pub reach: usize,
    /// The square within the reach, in reading order, with 0 at its centre.
    weights: Vec<i16>,
    /// The sums of the negative and of the positive weights.
    totals: [i64; 2],
    /// What each state counts for.
    pub values: Vec<u8>,
    /// Whether odd cells have a different neighbourhood, which is this one upside down.
    pub is_triangular: bool,
}

/// The square within `reach`, in reading order.
fn square(reach: i64, weight: impl Fn(i64, i64) -> i64) -> Vec<i16> {
    let mut weights = Vec::with_capacity((2 * reach + 1).pow(2) as usize);
    for y in -reach..=reach {
        weights.extend((-reach..reach + 1).map(|x| weight(x, y) as i16));
    }
    weights
}

/// A shape whose cells all count once. The rule's `M` decides about the centre.
fn shape(reach: i64, holds: impl Fn(i64, i64) -> bool) -> Vec<i16> {
    square(reach, |x, y| i64::from(holds(x, y) && (x, y) != (0, 0)))
}

fn named(letter: &str, r: i64) -> Result<Vec<i16>, String> {
    Ok(match letter {
        "M" => shape(r, |_, _| true),
        "N" => shape(r, |x, y| x.abs() + y.abs() <= r),
        "C" => shape(r, |x, y| x * x + y * y <= r * r + r),
        "2" => shape(r, |x, y| x * x + y * y <= r * r),
        "B" => shape(r, |x, y| (x + y) % 2 != 0),
        "D" => shape(r, |x, y| (x + y) % 2 == 0),
        "+" => shape(r, |x, y| x == 0 || y == 0),
        "X" => shape(r, |x, y| x.abs() == y.abs()),
        "*" => shape(r, |x, y| x == 0 || y == 0 || x.abs() == y.abs()),
        "#" => shape(r, |x, y| x.abs() == 1 || y.abs() == 1),
        "H" => shape(r, |x, y| (x - y).abs() <= r),
        "A" => shape(r, |x, y| x == 0 || y == 0 || x == y),
        "3" => shape(r, |x, y| x == 0 && y < 0 || y == 0 && x < 0 || x == y && x > 0),
        "G" if r > 50 => return Err("the range of NG is at most 50".into()),
        "G" => square(r, |x, y| (r + 1 - x.abs()) * (r + 1 - y.abs())),
        "L" if r > 250 => return Err("the range of NL is at most 250".into()),
        "L" => shape(2 * r, |x, y| y.abs() <= r && x.abs() <= 2 * r - y.max(-1 - y)),
        _ => {
            return Err(format!(
                "{} is not a neighbourhood; N takes one of M N C 2 B D + X * # H A 3 G L @ W",
                quoted(format!("N{letter}"))
            ));
        }
    })
}

fn hex_digits(text: &str) -> Result<Vec<u8>, String> {
    let digit = |symbol: char| {
        let value = symbol.to_digit(16).map(|value| value as u8);
        value.ok_or_else(|| format!("{} is not a hex digit", quoted(symbol.to_string())))
    };
    text.chars().map(digit).collect()
}

fn masked(digits: &[u8], range: usize) -> Result<Vec<i16>, String> {
    let wanted = range * (range + 1);
    if digits.len() != wanted {
        return Err(format!("N@ takes {wanted} hex digits at this range, not {}", digits.len()));
    }
    let bits = digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| i16::from(digit >> bit & 1)));
    let mut weights: Vec<_> = bits.collect();
    weights.insert(2 * wanted, 0);
    Ok(weights)
}

fn weighted(digits: &[u8], range: usize) -> Result<Vec<i16>, String> {
    let (cells, given) = ((2 * range + 1).pow(2), digits.len());
    if given != cells && given != 2 * cells {
        let both = format!("{cells} or {}", 2 * cells);
        return Err(format!("NW takes {both} hex digits at this range, not {given}"));
    }
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |high, low| high << 4 | low);
        if digits[0] < 8 { i16::from(size) } else { -i16::from(size) }
    };
    Ok(digits.chunks(given / cells).map(weight).collect())
}

impl Neighbourhood {
    /// Reads what follows `N`, in upper case. The weight of the centre is returned apart.
    pub fn parse(text: &str, range: usize, states: usize) -> Result<(Self, i64), String> {
        let mut values: Vec<_> = (0..states).map(|state| u8::from(state == 1)).collect();
        let Some(rest) = text.strip_prefix(['@', 'W']) else {
            return Ok(Self::new(named(text, range as i64)?, values, text == "L"));
        };
        let digits = |text: &str| hex_digits(text.strip_suffix(['H', 'L']).unwrap_or(text));
        let weights = match rest.split_once(',') {
            _ if text.starts_with('@') => masked(&digits(rest)?, range)?,
            None => weighted(&digits(rest)?, range)?,
            Some((cells, for_states)) => {
                values = digits(for_states)?;
                if values.len() != states {
                    let given = values.len();
                    return Err(format!("{states} states take {states} weights, not {given}"));
                }
                weighted(&digits(cells)?, range)?
            }
        };
        Ok(Self::new(weights, values, rest.contains('L')))
    }

    fn new(mut weights: Vec<i16>, values: Vec<u8>, flips: bool) -> (Self, i64) {
        let (side, middle) = (weights.len().isqrt(), weights.len() / 2);
        let centre = std::mem::take(&mut weights[middle]).into();
        let is_triangular = flips && !weights.chunks(side).eq(weights.chunks(side).rev());
        let total = |part: fn(i16) -> i16| weights.iter().map(|&w| i64::from(part(w))).sum();
        let totals = [total(|weight| weight.min(0)), total(|weight| weight.max(0))];
        (Self { reach: side / 2, weights, totals, values, is_triangular }, centre)
    }

    #[inline]
    pub fn weight(&self, (x, y): Cell) -> i64 {
        let reach = self.reach as i64;
        if x.abs().max(y.abs()) > reach {
            return 0;
        }
        self.weights[((y + reach) * (2 * reach + 1) + x + reach) as usize].into()
    }

    /// Visits each neighbour's offset and weight.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Cell, i64)) {
        let first = -(self.reach as i64);
        for (y, row) in (first..).zip(self.weights.chunks(2 * self.reach + 1)) {
            for (x, &weight) in (first..).zip(row).filter(|(_, weight)| **weight != 0) {
                visit((x, y), weight.into());
            }
        }
    }

    #[inline]
    pub fn value(&self, state: u8) -> i64 {
        self.values.get(usize::from(state)).map_or(0, |&value| value.into())
    }

    pub fn largest_value(&self) -> i64 {
        self.values.iter().max().map_or(0, |&value| value.into())
    }

    pub fn sums(&self) -> RangeInclusive<i64> {
        let [least, most] = self.totals.map(|total| total * self.largest_value());
        least..=most
    }

    pub fn respects(&self, orientation: Orientation) -> bool {
        let mut is_same = true;
        self.for_each(|at, weight| is_same &= self.weight(orientation.apply(at)) == weight);
        is_same
    }
}
