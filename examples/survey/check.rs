//! Predicts generation 10^12 from a verdict and the first regular generations, and then runs there.

use farlife::{Analysis, BigInt, BigUint, Control, Engine, Kind, Loader, Result, Tally, Universe};
use num_integer::Integer;
use std::time::{Duration, Instant};

const FAR: u64 = 10u64.pow(12);

/// A verdict does not give the period of a wick or of its fixed end. This is a multiple of the usual ones.
const FENCEPOST_PERIODS: u8 = 120;

fn has_note(analysis: &Analysis, words: &str) -> bool {
    analysis.notes.iter().any(|note| note.contains(words))
}

/// Whether the time ended after the proof, and before the periods or the first generation that a prediction needs.
pub fn was_cut_short(analysis: &Analysis) -> bool {
    let lacks_start = analysis.growth.is_some() && analysis.since.is_none();
    lacks_start || analysis.period.is_none() && has_note(analysis, "objects were not named")
}

/// The period that an apgcode states.
fn period_of(tally: &Tally) -> BigUint {
    let prefix = tally.apgcode.strip_prefix("ov_").unwrap_or(&tally.apgcode[1..]);
    let digits = prefix.strip_prefix(['p', 'q']).and_then(|rest| rest.split('_').next());
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(1u8.into())
}

fn common_period<'a>(start: BigUint, tallies: impl Iterator<Item = &'a Tally>) -> BigUint {
    tallies.fold(start, |common, tally| common.lcm(&period_of(tally)))
}

/// Runs of one pattern by plain Hashlife, which never leaps.
struct Runs {
    pattern: Universe,
    deadline: Instant,
}

impl Runs {
    fn after(&self, pattern: &Universe, generations: &BigUint) -> Result<Universe> {
        let (mut later, left) =
            (pattern.clone(), self.deadline.saturating_duration_since(Instant::now()));
        later.advance_with(generations.clone(), &mut Control::new().time_limit(left))?;
        Ok(later)
    }

    fn at(&self, generation: &BigUint) -> Result<Universe> {
        self.after(&self.pattern, &(generation - self.pattern.generation()))
    }
}

/// What is wrong with a verdict, if anything.
pub fn fault(
    mut pattern: Universe,
    analysis: &Analysis,
    time: Duration,
) -> Result<Option<&'static str>> {
    if analysis.kind == Kind::Undecided {
        return Ok(None);
    }
    // Hashlife cannot run away on a bounded grid, so there the far run has to be a leap.
    if !pattern.rule().to_string().contains(':') {
        pattern.set_engine(Engine::Hashlife);
    }
    let runs = Runs { pattern, deadline: Instant::now() + time };
    let Analysis { period, census, leaves, emits, debris, since, lifespan, .. } = analysis;
    let objects = [census, leaves, emits].into_iter().chain(debris).flatten();
    let mut cycle = common_period(period.clone().unwrap_or(1u8.into()), objects);
    if has_note(analysis, "boat-bits") {
        cycle *= 2u8;
    }
    if has_note(analysis, "wick") {
        cycle = cycle.lcm(&FENCEPOST_PERIODS.into());
    }
    let regular = since.as_ref().or(lifespan.as_ref()).unwrap_or(runs.pattern.generation());
    let far = regular.clone().max(runs.pattern.generation() + FAR);
    let (cycles, phase) = (&far - regular).div_rem(&cycle);

    let first = runs.at(&(regular + phase))?;
    let second = runs.after(&first, &cycle)?;
    let gain = BigInt::from(second.population()) - BigInt::from(first.population());
    let last = runs.at(&far)?;
    if BigInt::from(last.population())
        != &gain * BigInt::from(cycles.clone()) + BigInt::from(first.population())
    {
        return Ok(Some("the far population is not as predicted"));
    }
    Ok(match analysis.kind {
        Kind::Gun | Kind::Puffer | Kind::Rake => {
            let in_first_phase = runs.pattern.generation()
                + (regular - runs.pattern.generation()).next_multiple_of(&cycle);
            growth_fault(&runs, analysis, &in_first_phase, &cycle)?
        }
        _ if gain != BigInt::ZERO => Some("it grows"),
        Kind::Empty | Kind::Dies => last.bounding_box().map(|_| "it does not die"),
        Kind::StillLife | Kind::Oscillator | Kind::Spaceship => {
            let (x, y) = analysis.displacement.clone().unwrap_or_default();
            let periods = BigInt::from(cycles * &cycle / period.as_ref().unwrap_or(&cycle));
            let moved = first.bounding_box().map(|it| it.translated(x * &periods, y * &periods));
            (moved != last.bounding_box()).then_some("it is not where it should be")
        }
        _ => None,
    })
}

/// Holds the rate, and in every phase the objects listed, against what a `cycle` adds from `start` on.
fn growth_fault(
    runs: &Runs,
    analysis: &Analysis,
    start: &BigUint,
    cycle: &BigUint,
) -> Result<Option<&'static str>> {
    let (Some(rate), Some(period)) = (&analysis.growth_rate, &analysis.period) else {
        return Ok(Some("it has no rate"));
    };
    let first = runs.at(start)?;
    let second = runs.after(&first, cycle)?;
    if (second.population() - first.population()) * &rate.denominator != &rate.numerator * cycle {
        return Ok(Some("the rate is not the gain"));
    }
    let objects = || analysis.leaves.iter().chain(&analysis.emits);
    if has_note(analysis, "wick") || objects().any(|tally| tally.apgcode.starts_with("ov_")) {
        return Ok(None);
    }
    let phases = common_period(1u8.into(), objects());
    let in_all_phases = |mut pattern: Universe| -> Result<BigUint> {
        let (mut cells, end) = (BigUint::ZERO, pattern.generation() + &phases);
        while *pattern.generation() < end {
            cells += pattern.population();
            pattern = runs.after(&pattern, &1u8.into())?;
        }
        Ok(cells)
    };
    let (options, mut listed) = (Loader::new().rule(first.rule().clone()), BigUint::ZERO);
    for tally in objects() {
        listed += in_all_phases(options.read(tally.apgcode.as_bytes())?)? * &tally.count;
    }
    let gain = in_all_phases(second)? - in_all_phases(first)?;
    Ok((listed * cycle != gain * period).then_some("the objects listed are not the gain"))
}
