//! What an analysis says.

use super::rate::Rate;
use super::stream::Stream;
use crate::error::ErrorKind;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};
use std::fmt;

/// What a pattern is. Every kind but [`Undecided`](Self::Undecided) is proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It has no live cell.
    Empty,
    /// It never changes.
    StillLife,
    /// It returns to its first state, in place.
    Oscillator,
    /// It returns to its first state, elsewhere.
    Spaceship,
    /// A part of it comes to repeat, sending out ships that never return.
    Gun,
    /// It vanishes.
    Dies,
    /// It becomes still lifes, oscillators and ships that never meet again.
    Settles,
    /// None of the others was proved in the time allowed.
    #[default]
    Undecided,
    /// A moving head comes to repeat, leaving objects or a wick in place. It may send out ships too.
    Puffer,
    /// A moving head comes to repeat, sending out ships that never return, and nothing else.
    Rake,
}

/// Displays as in JSON: `still_life`.
impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Empty => "empty",
            Self::StillLife => "still_life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Undecided => "undecided",
        })
    }
}

/// How the population grows with time. It is an estimate if the kind is [`Kind::Undecided`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// Hardly at all.
    Bounded,
    /// About in proportion to time.
    Linear,
    /// About as the square of time.
    Quadratic,
}

impl fmt::Display for Growth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Bounded => "bounded",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
        })
    }
}

/// How many there are of one object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Its canonical apgcode.
    pub apgcode: String,
    /// Its name in Life, if it is a common one.
    pub name: Option<&'static str>,
    /// The number of copies.
    pub count: BigUint,
}

/// The result of [`Universe::analyze`](crate::Universe::analyze). Each field is set where it applies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// What the pattern is.
    pub kind: Kind,
    /// The least period of a still life, oscillator, spaceship, gun, puffer or rake, or of settled ash
    /// that repeats as a whole.
    pub period: Option<BigUint>,
    /// How far a spaceship, puffer or rake moves in each period, as (x, y). Under a rule of many
    /// states or long range, also that of one that a pattern settles into.
    pub displacement: Option<(BigInt, BigInt)>,
    /// The canonical apgcode of a pattern that repeats or, under such a rule, of what it settles into.
    pub apgcode: Option<String>,
    /// Its name in Life, if it is a common one.
    pub name: Option<&'static str>,
    /// The first generation that is empty, or made only of objects that never meet again.
    pub lifespan: Option<BigUint>,
    /// Those objects, or those of a repeating pattern that has several, commonest first.
    pub census: Vec<Tally>,
    /// The ships that a gun, puffer or rake sends out in each period.
    pub emits: Vec<Tally>,
    /// The heading and lane of each of those ships.
    pub streams: Vec<Stream>,
    /// The objects that a puffer leaves in place in each period.
    pub leaves: Vec<Tally>,
    /// The generation from which a gun, puffer or rake, with all that it has left, is regular.
    pub since: Option<BigUint>,
    /// The objects that its start left over, and those that only stand by a gun, if they were counted.
    pub debris: Option<Vec<Tally>>,
    /// The last generation that an undecided analysis looked at.
    pub checked_until: Option<BigUint>,
    /// Proved for a gun, puffer or rake. For an undecided pattern it is an estimate, and is linear or
    /// quadratic only if far-apart samples fit that exactly.
    pub growth: Option<Growth>,
    /// The coefficient of linear or quadratic growth, over whole periods from the first generation.
    pub growth_rate: Option<Rate>,
    /// What an undecided analysis ran out of, if more of it might decide:
    /// [`ErrorKind::TimedOut`] or [`ErrorKind::Memory`].
    pub stopped_by: Option<ErrorKind>,
    /// Which parts of the analysis were left out, and why.
    pub notes: Vec<String>,
}

impl Analysis {
    /// The speed of a spaceship, puffer or rake in lowest terms: `c/4 diagonal`, `17c/45 orthogonal`, `(23,5)c/79`.
    pub fn speed(&self) -> Option<String> {
        let ((x, y), period) = self.displacement.as_ref().zip(self.period.as_ref())?;
        let (long, short) = (x.magnitude().max(y.magnitude()), x.magnitude().min(y.magnitude()));
        let common = long.gcd(short).gcd(period);
        let (long, short, period) = (long / &common, short / &common, period / &common);
        let unless_one = |prefix: &str, number: &BigUint| {
            if number.is_one() { String::new() } else { format!("{prefix}{number}") }
        };
        let (cells, per) = (unless_one("", &long), unless_one("/", &period));
        Some(match short {
            _ if short.is_zero() => format!("{cells}c{per} orthogonal"),
            _ if short == long => format!("{cells}c{per} diagonal"),
            _ => format!("({long},{short})c{per}"),
        })
    }
}
