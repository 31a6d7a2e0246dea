//! The generations at which a series looks at a pattern.

use crate::error::{Error, Result};
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

const DEFAULT_STEPS: u8 = 100;

/// How far apart the samples of a run are.
///
/// ```
/// let steps = farlife::Spacing::Doubling.steps(10u8.into())?;
/// assert!(steps.eq([1u8, 1, 2, 4, 2].map(Into::into)));
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spacing {
    /// A hundredth of the run, rounded up.
    #[default]
    Hundredths,
    /// This many generations.
    Every(BigUint),
    /// After 1, 2, 4, 8, … generations.
    Doubling,
}

impl Spacing {
    /// The generations from each sample to the next. The last is cut short, so that they add up to `total`.
    ///
    /// # Errors
    ///
    /// For samples that are 0 generations apart.
    pub fn steps(&self, total: BigUint) -> Result<impl Iterator<Item = BigUint> + use<>> {
        let every = match self {
            Self::Hundredths => Some(total.div_ceil(&DEFAULT_STEPS.into())),
            Self::Every(every) if every.is_zero() => {
                return Err(Error::invalid("samples must be at least 1 generation apart"));
            }
            Self::Every(every) => Some(every.clone()),
            Self::Doubling => None,
        };
        let mut done = BigUint::ZERO;
        Ok(std::iter::from_fn(move || {
            let step = every.clone().unwrap_or_else(|| done.clone().max(BigUint::one()));
            let step = step.min(&total - &done);
            done += &step;
            Some(step).filter(|step| !step.is_zero())
        }))
    }
}
