//! Carries out the planner's steps of Hashlife and StreamLife.

use super::cache::Contents;
use super::control::Progress;
use super::hashlife::{self, Reach, Request, Signal, Stride};
use super::names::Engine;
use super::planner::{Outcome, StepEnd, StepPlan};
use super::run::Run;
use super::state::{Cells, Evolution};
use crate::error::Result;
use crate::store::{Full, Kept};
use crate::tree::{Root, SetOperation, Tree, check_level};
use num_bigint::BigUint;
use std::sync::Arc;
use std::time::Instant;

impl Run<'_> {
    /// Works on one step towards `target`, until it is done or has had its time.
    pub(super) fn step(
        &mut self,
        evolution: &mut Evolution,
        target: &BigUint,
        plan: StepPlan,
    ) -> Result<Outcome> {
        let started = Instant::now();
        let odd = self.rule().alternates().then(|| evolution.generation.bit(0));
        let stride =
            Stride::towards(&(target - &evolution.generation), plan.max_exponent, self.cone, odd);
        let layers = self.layers(evolution, plan.engine)?;
        let threads = self.settings.threads();
        let request = Request {
            kernel: self.kernel,
            cone: self.cone,
            threads,
            stride,
            layers: &layers,
            done: plan.done,
            is_fused: plan.is_fused,
        };
        let describe = |progress: &mut Progress, reach: Reach| {
            progress.generation.clone_from(&evolution.generation);
            progress.step = stride.generations();
            progress.step_done = reach.generations / stride.length();
        };

        // A callback may use a clone, so with clones about, the step pauses and lets go of the cache.
        let (has_clones, watch) = (Arc::strong_count(self.cache) > 1, &mut self.watch);
        let mut reach = Reach::default();
        let poll = &mut |further: Reach, memory| {
            reach = further;
            if !has_clones && watch.is_report_due() {
                watch.report(memory, |progress| describe(progress, reach));
            }
            let must_pause = started.elapsed().as_secs_f64() >= plan.seconds
                || has_clones && watch.is_report_due();
            match watch.check() {
                Err(_) if watch.is_over() => Signal::Stop,
                Ok(()) if !must_pause => Signal::Continue,
                _ => Signal::Pause,
            }
        };
        let Contents { store, hashlife, .. } = &mut *self.contents;
        let end = match hashlife.step(store, &request, poll) {
            Ok(hashlife::Outcome::Done(layers)) => {
                evolution.cells = self.cells_of(layers)?;
                evolution.generation += stride.generations();
                StepEnd::Done
            }
            Ok(hashlife::Outcome::Paused) => {
                // A stop is for good, so the next poll will see it too.
                let _ = self.poll_with(0, |progress| describe(progress, reach));
                StepEnd::Paused
            }
            Ok(hashlife::Outcome::Collected(Kept::Roots)) | Err(Full) => StepEnd::Emptied,
            Ok(hashlife::Outcome::Collected(_)) => StepEnd::Collected,
        };
        Ok(Outcome::Step { exponent: stride.exponent(), generations: stride.length(), reach, end })
    }

    fn layers(&mut self, evolution: &mut Evolution, engine: Engine) -> Result<Vec<Root>> {
        let store = &mut self.contents.store;
        Ok(match (&mut evolution.cells, engine) {
            (Cells::Layers(_, layers), Engine::Streamlife) => layers.to_vec(),
            (cells, Engine::Streamlife) => vec![cells.pack(store)?, Root::new(store, Tree::EMPTY)],
            (cells, _) => vec![cells.pack(store)?],
        })
    }

    fn cells_of(&mut self, layers: Vec<Root>) -> Result<Cells> {
        layers.iter().try_for_each(|root| check_level(root.tree().level))?;
        Ok(match <[Root; 2]>::try_from(layers) {
            Ok(layers) => {
                Cells::Layers(self.combined(&layers[0], SetOperation::Union, &layers[1])?, layers)
            }
            Err(mut alone) => Cells::Tree(alone.swap_remove(0)),
        })
    }
}
