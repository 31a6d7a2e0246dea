//! Time against generations for each engine.
//!
//! Each point is a run of its own from the start. Stopping one run along the way would deny
//! Hashlife its long jumps, and show a cost that nobody pays.

use super::table::stop_reason;
use super::{Bench, Stored, Trial};
use crate::cli::chart::{Axis, Chart, ChartFile, Curve, Scale};
use crate::cli::failure::Outcome;
use crate::cli::progress::ProgressLine;
use farlife::{BigUint, Engine};
use std::ops::Range;
use std::time::Duration;

/// The most runs for one curve, apart from repeats.
const MOST_POINTS: usize = 30;

/// A quick run is at the mercy of the scheduler, so it is the best of a few.
const QUICK: Duration = Duration::from_millis(20);
const QUICK_TRIES: usize = 3;

/// An engine's colour and marker are its place here, so that they are the same in every plot.
const STYLES: [Engine; 4] = [Engine::Hashlife, Engine::Naive, Engine::Dense, Engine::Streamlife];

/// How long one engine took for each number of generations.
pub(super) struct Timings<'a> {
    trial: &'a Trial,
    runs: Vec<(BigUint, Duration)>,
}

impl Bench {
    /// Times shorter runs than that of `trial`, which started at `first`, within one more budget.
    pub(super) fn timings<'a>(
        &self,
        trial: &'a Trial,
        start: &Stored,
        first: &BigUint,
    ) -> Outcome<Timings<'a>> {
        let (line, longest) = (ProgressLine::new(self.printing), &trial.reached - first);
        let mut runs = Vec::new();
        'lengths: for generations in lengths_below(&longest) {
            let (target, mut best) = (first + &generations, Duration::MAX);
            for _ in 0..QUICK_TRIES {
                let time_left = self.budget().saturating_sub(line.elapsed());
                let mut universe = self.fresh(trial.engine, start)?;
                let (time, stop) = self.advance(&mut universe, &target, time_left, &line)?;
                if stop.is_some() {
                    break 'lengths;
                }
                best = best.min(time);
                if time > QUICK {
                    break;
                }
            }
            runs.push((generations, best));
        }
        if trial.reached > *first {
            runs.push((longest, trial.time));
        }
        Ok(Timings { trial, runs })
    }
}

/// 1, 2, 5, 10, … up to two thirds of `longest`, or an even choice among them.
fn lengths_below(longest: &BigUint) -> Vec<BigUint> {
    let powers = std::iter::successors(Some(BigUint::from(1u8)), |power| Some(power * 10u8));
    let round = powers.flat_map(|power| [1u8, 2, 5].map(|digit| &power * digit));
    let lengths: Vec<_> = round.take_while(|length| length * 3u8 <= longest * 2u8).collect();
    let stride = match lengths.len().div_ceil(MOST_POINTS) {
        ..=1 => 1,
        // Whole powers of ten keep the points evenly spaced.
        stride => stride.next_multiple_of(3),
    };
    lengths.into_iter().step_by(stride).collect()
}

pub(super) fn save(
    file: &ChartFile,
    title: &str,
    generations: &BigUint,
    all: &[Timings],
) -> Outcome<()> {
    let across = Axis::of_generations(true, &BigUint::ZERO, generations);
    let curve = |Timings { trial, runs }: &Timings| Curve {
        legend: [Some(trial.engine.to_string()), stop_reason(trial).map(String::from)]
            .into_iter()
            .flatten()
            .collect(),
        style: STYLES.iter().position(|&engine| engine == trial.engine).unwrap_or(STYLES.len()),
        points: runs.iter().map(|(length, time)| (across.place(length), place(*time))).collect(),
    };
    let curves: Vec<_> = all.iter().map(curve).collect();
    let times = || curves.iter().flat_map(|curve| &curve.points).map(|&(_, time)| time);
    let [low, high] = [f64::min, f64::max].map(|pick| times().reduce(pick).unwrap_or(0.0));
    // Both axes are logarithmic, and so run between whole powers of ten.
    let (x_range, y_range) =
        (across.range(0.0, across.place(generations)), across.range(low, high));
    let scale = |title: &str, range: Range<f64>, label| {
        let most_labels = ((range.end - range.start) as usize + 1).min(11);
        Scale { title: title.into(), range, most_labels, label }
    };
    let generation_label = |&at: &f64| across.label(at, x_range.end);
    file.save(&Chart {
        title,
        across: scale("generations", x_range.clone(), &generation_label),
        up: scale("time", y_range, &time_label),
        curves,
    })
}

/// The logarithm of the seconds.
fn place(time: Duration) -> f64 {
    time.max(Duration::from_nanos(1)).as_secs_f64().log10()
}

fn time_label(&at: &f64) -> String {
    let exponent = at.round() as i32;
    let (unit, unit_exponent) = match exponent {
        ..-6 => ("ns", -9),
        -6..-3 => ("µs", -6),
        -3..0 => ("ms", -3),
        0.. => ("s", 0),
    };
    format!("{} {unit}", 10f64.powi(exponent - unit_exponent))
}
