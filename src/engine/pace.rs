//! Cuts a count of generations into Hashlife steps.
//!
//! A count is taken one set bit at a time, lowest first, while the pattern is at its smallest.
//! A step that outlasts its allowance is given up for smaller ones, so that a stopped run has
//! progress to show. That loses almost nothing, since the results found so far are kept.

use super::hashlife::{Demand, Order, Outcome, Stride};
use super::{Engine, Evolver, State, Watch, survey};
use crate::error::Result;
use crate::kernel::Pass;
use crate::store::Store;
use crate::tree::check_level;
use num_bigint::BigUint;
use std::cell::OnceCell;
use std::time::{Duration, Instant};

/// Any step may take this long, if the time limit allows; later ones may take a share of the run.
const LONG_STEP: Duration = Duration::from_secs(2);
const SHARE_OF_RUN: f64 = 0.3;

/// Steps that must succeed before one that was too large for the memory is tried again.
const STEPS_BEFORE_RETRY: u32 = 16;

#[derive(Clone, Debug)]
pub(super) struct Pace {
    /// The exponent of the largest step to try.
    pub cap: u32,
    /// Steps to take before the cap may rise.
    hold: u32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { cap: u32::MAX, hold: 0 }
    }
}

/// What one step, finished or not, cost.
pub(super) struct StepCost {
    pub seconds: f64,
    /// The base-2 logarithm of the generations covered; an estimate if it was given up.
    pub reached: f64,
    pub finished: bool,
}

fn next_stride(remaining: &BigUint, cap: u32, alternates: bool, odd: bool) -> Stride {
    let low = (remaining.iter_u32_digits().next().unwrap_or(0) % 8) as u8;
    let short = |generations: u8| {
        Stride::Short(Pass { generations: generations.min(1 << cap.min(3)), odd })
    };
    // Full-speed results start at even generations, so an alternating rule's odd one comes last.
    let lowest = (remaining >> u8::from(alternates))
        .trailing_zeros()
        .map(|zeros| zeros as u32 + u32::from(alternates));
    match lowest {
        _ if odd => short(1),
        None => short(1),
        Some(..3) => short(low & !u8::from(alternates)),
        Some(_) if cap < 3 => short(4),
        Some(lowest) => Stride::Power(lowest.min(cap)),
    }
}

impl Evolver {
    /// How long a step may run before it is given up.
    pub(super) fn allowance(&self, state: &State, watch: &Watch) -> Duration {
        let spent = state.course.spent;
        let allowance = LONG_STEP.max(spent.mul_f64(SHARE_OF_RUN));
        let left =
            watch.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        left.map_or(allowance, |left| allowance.min((left / 2).max(Duration::from_millis(20))))
    }

    /// Takes one step of at most 2^`cap` generations towards `target`, or gives it up after `allowance`.
    pub(super) fn step(
        &mut self,
        state: &mut State,
        target: &BigUint,
        cap: u32,
        allowance: Duration,
        watch: &mut Watch,
    ) -> Result<StepCost> {
        let remaining = target - &state.generation;
        let stride = next_stride(
            &remaining,
            state.course.pace.cap.min(cap),
            self.rule.alternates(),
            self.rule.alternates() && state.generation.bit(0),
        );
        let exponent = stride.exponent();
        let (started, mut reached, mut stop) = (Instant::now(), f64::NEG_INFINITY, Ok(()));
        let (is_watching, saw_streams) =
            (self.looks_for_streams(&state.course) && exponent > 3, OnceCell::new());
        let inspect = |store: &Store| {
            let is_mostly_ships = || survey::is_mostly_ships(store, &self.kernel, state.tree());
            is_watching
                && survey::streams_are_passing(store, &self.kernel)
                && *saw_streams.get_or_init(is_mostly_ships)
        };
        let order = Order {
            kernel: &self.kernel,
            threads: self.threads,
            stride,
            layers: &state.layers,
            inspect: &inspect,
        };
        let outcome = self.hashlife.step(&mut self.store, &order, &mut |further, memory| {
            reached = further;
            stop = watch.poll(memory, |progress| {
                progress.generation.clone_from(&state.generation);
                (progress.step, progress.step_done) =
                    (stride.generations(), (further - f64::from(exponent)).exp2().min(1.0));
            });
            match stop {
                Err(_) if watch.is_over() => Demand::Stop,
                Err(_) => Demand::GiveUp,
                // Smaller steps than one pass of the kernel are no quicker.
                Ok(()) if exponent > 3 && started.elapsed() > allowance => Demand::GiveUp,
                Ok(()) => Demand::GoOn,
            }
        });
        let seconds = started.elapsed().as_secs_f64();
        let pace = &mut state.course.pace;
        match outcome {
            Outcome::Done(layers) => {
                layers.iter().try_for_each(|root| check_level(root.tree().level))?;
                state.layers = layers;
                state.generation += stride.generations();
                pace.hold = pace.hold.saturating_sub(1);
                if exponent >= pace.cap && pace.hold == 0 && seconds < allowance.as_secs_f64() / 3.0
                {
                    pace.cap += 1;
                }
                return Ok(StepCost { seconds, reached: exponent.into(), finished: true });
            }
            Outcome::Stopped if saw_streams.get() == Some(&true) => {
                state.course.switch_to(Engine::Streamlife)
            }
            Outcome::Stopped if stop.is_ok() => pace.cap = (reached as u32).clamp(3, exponent - 1),
            Outcome::Stopped => stop?,
            Outcome::Crowded if exponent == 0 => return Err(self.store.exhausted()),
            Outcome::Crowded => {
                *pace = Pace {
                    cap: (reached as u32).clamp(exponent / 2, exponent - 1),
                    hold: STEPS_BEFORE_RETRY,
                }
            }
        }
        Ok(StepCost { seconds, reached, finished: false })
    }
}
