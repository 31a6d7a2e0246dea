//! The figures that describe a pattern once it is known to repeat, settle or die.

mod modulus;
mod phases;
mod result;

pub use result::{Details, RuleRange};

use super::analyser::{Analyser, is_exhaustion};
use super::verdict::{Analysis, Kind};
use crate::engine::{Control, Evolution};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::universe::Universe;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Most figures need a look at every generation, and more than this many would take hours.
const MAX_GENERATIONS: u64 = 100_000_000;

impl Universe {
    /// The figures of a pattern that repeats, settles or dies. Its cells and generation stay as they are.
    ///
    /// `analysis` is what [`analyze`](Self::analyze) or [`test_period`](Self::test_period) said of
    /// these cells. Running out of time or memory is not an error: the figures found until then are
    /// given, with [`Details::stopped_by`].
    ///
    /// ```
    /// use farlife::{Control, Universe};
    ///
    /// let mut glider = Universe::builtin("glider")?;
    /// let analysis = glider.analyze(&mut Control::new())?;
    /// let details = glider.details(&analysis, &mut Control::new())?;
    /// assert_eq!((details.modulus, details.heat), (Some(2u8.into()), Some(4.0)));
    /// assert_eq!(details.rule_range.unwrap().max.to_string(), "B3678/S0235678");
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is cancelled, if the pattern lacks the period of `analysis`, or if it is past its lifespan.
    pub fn details(&mut self, analysis: &Analysis, control: &mut Control) -> Result<Details> {
        self.examine(control, |run, origin| {
            let (mut analyser, mut details) = (Analyser::new(run, origin), Details::default());
            let outcome = match (analysis.kind, &analysis.period, &analysis.lifespan) {
                (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period), _) => {
                    analyser.measure_cycle(period, &mut details)
                }
                (Kind::Settles | Kind::Dies, _, Some(lifespan)) => {
                    analyser.measure_life(lifespan, &mut details)
                }
                _ => {
                    details
                        .note("there are details only for a pattern that repeats, settles or dies");
                    Ok(())
                }
            };
            match outcome {
                Err(error) if is_exhaustion(&error) => {
                    details.stopped_by =
                        Some(error.kind()).filter(|&kind| kind != ErrorKind::Limit);
                    details.note(format!("some details were left out because {error}"));
                }
                outcome => outcome?,
            }
            Ok(details)
        })
    }
}

impl Details {
    fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The count, if each of so many generations can be looked at. If not, a note says that `what` is missing.
    fn affordable(&mut self, generations: &BigUint, what: &str) -> Option<u64> {
        let count = generations.to_u64().filter(|&count| count <= MAX_GENERATIONS);
        if count.is_none() {
            self.note(format!("{what} would take a look at more than 100 million generations"));
        }
        count
    }
}

fn mismatch() -> Error {
    Error::invalid("the analysis is not of this pattern at this generation")
}

impl Analyser<'_, '_> {
    /// The cheapest figures come first, so that a stop leaves the most.
    fn measure_cycle(&mut self, period: &BigUint, details: &mut Details) -> Result<()> {
        let origin = self.origin().clone();
        let shift = self.repeats(&origin, period)?.filter(|_| period.bits() > 0);
        let is_in_place = shift.ok_or_else(mismatch)? == Point::default();
        self.find_modulus(period, details)?;
        let missing = "the heat, rotor, stator, populations and range of rules";
        let Some(period) = details.affordable(period, missing) else { return Ok(()) };
        self.count_changes(period, is_in_place, details)?;
        self.find_rule_ranges(period, details)
    }

    fn measure_life(&mut self, lifespan: &BigUint, details: &mut Details) -> Result<()> {
        let origin = self.origin().clone();
        if *lifespan < origin.generation {
            return Err(mismatch());
        }
        let last = self.state_at(lifespan)?;
        details.final_population = Some(self.run.population(&last.root));
        let Some(steps) = details.affordable(&(lifespan - &origin.generation), "the peak") else {
            return Ok(());
        };
        let mut peak = (self.run.population(&origin.root), origin.generation.clone());
        let mut evolution = Evolution::from(origin);
        for _ in 0..steps {
            let population = self.run.next_population(&mut evolution)?;
            self.run.show_only(&evolution.generation);
            if population > peak.0 {
                peak = (population, evolution.generation.clone());
            }
        }
        (details.max_population, details.max_population_at) = (Some(peak.0), Some(peak.1));
        Ok(())
    }
}
