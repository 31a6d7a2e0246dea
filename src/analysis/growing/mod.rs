//! Guns, puffers and rakes.
//!
//! The engine proves that a pattern grows for ever from one head, in straight trails that nothing
//! disturbs: the argument is in `engine/growth/proof.rs`. What is left is to see what the trails are
//! made of. The kind is given only if each is separate objects that keep pace with its far end, and so
//! last for ever, or is a wick whose far end stands still.

mod bystanders;
mod head;
mod streams;
mod trail;

use super::analyser::Analyser;
use super::orbit::Cluster;
use super::rate::Rate;
use super::verdict::{Analysis, Growth, Kind, Tally};
use crate::engine::{Proof, State, guess};
use crate::error::Result;
use crate::geometry::Point;
use head::Head;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;
use trail::Trail;

/// A proof, with what its head and trails turned out to be.
struct Grower {
    proof: Proof,
    head: Head,
    trails: Vec<Trail>,
}

impl Grower {
    fn has_wick(&self) -> bool {
        self.trails.iter().any(|trail| trail.has_wick)
    }

    fn kind(&self) -> Kind {
        let is_left = |trail: &Trail| !trail.is_empty() && !trail.moves();
        if self.head.shift == Point::default() {
            Kind::Gun
        } else if self.trails.iter().any(is_left) {
            Kind::Puffer
        } else {
            Kind::Rake
        }
    }

    /// The rate in the phase of the generation `first`, with a note if other phases have others.
    fn rate(&self, first: &BigUint) -> (Rate, Option<String>) {
        let (lap, start) = (self.proof.model.lap, &self.proof.model.start.generation);
        let phases = self.trails.iter().fold(1, |all, trail| all.lcm(&trail.populations.len()));
        let gain = |phase| -> BigUint { self.trails.iter().map(|it| it.gain(phase, lap)).sum() };
        let rate = |gain: BigUint| Rate::new(&gain, &lap.into());
        let extremes = (0..phases).map(gain).min().zip((0..phases).map(gain).max());
        let note = extremes.filter(|(least, most)| least != most).map(|(least, most)| {
            let (least, most) = (rate(least), rate(most));
            format!("the growth rate is that of the first generation's phase; over all it is from {least} to {most}")
        });
        let behind = ((start - first) % phases).to_usize().expect("it is a remainder");
        (rate(gain(phases - behind)), note)
    }
}

impl Analyser<'_, '_> {
    /// The verdict, if the pattern can be proved to grow for ever from `state`, `age` generations on.
    pub(super) fn growing(&mut self, state: &State, age: u64) -> Result<Option<Analysis>> {
        let home = self.run.bounding_box(&self.origin().root).expect("it is not empty");
        let (mut best, mut unnamed) = (None, None);
        for model in guess(self.run, state, &home, age)? {
            let Some(proof) = model.prove(self.run)? else { break };
            if !self.gains_cells(&proof)? {
                break;
            }
            let head = self.head(&model, &proof)?;
            match self.trails(&proof.model, head.period)? {
                Some(trails) => best = Some(Grower { proof, head, trails }),
                None => unnamed = Some(proof),
            }
            // From its other end, a close stream of ships looks like a wick.
            if best.as_ref().is_some_and(|grower| !grower.has_wick()) {
                break;
            }
        }
        match (best, unnamed) {
            (Some(grower), _) => self.describe(&grower, &state.generation).map(Some),
            (None, Some(proof)) => self.unnamed(&proof).map(Some),
            (None, None) => Ok(None),
        }
    }

    fn gains_cells(&mut self, proof: &Proof) -> Result<bool> {
        let later = proof.model.cells_after(self.run, &proof.cycle.into())?;
        Ok(self.run.population(&later) > self.run.population(&proof.model.start.root))
    }

    /// More time would not tell more of a pattern that is known to go on as it does now.
    fn unnamed(&mut self, Proof { model, cycle, .. }: &Proof) -> Result<Analysis> {
        let why = "it grows for ever in straight lines, but is none of the kinds: it has several heads, a trail is used up or is a moving wick, or a trail has too many cells to list";
        let mut analysis = Analysis {
            checked_until: Some(model.start.generation.clone()),
            notes: vec![why.into()],
            ..Analysis::default()
        };
        if let Some(fit) = self.fit(&model.start, &(BigUint::from(model.lap) * *cycle))? {
            fit.add_to(&mut analysis);
        }
        Ok(analysis)
    }

    /// The model holds from the generation `seen` on.
    fn describe(&mut self, grower: &Grower, seen: &BigUint) -> Result<Analysis> {
        let (Grower { proof, head, trails }, kind) = (grower, grower.kind());
        let (rate, swing) = grower.rate(&self.origin().generation);
        let wick = grower
            .has_wick()
            .then(|| "it stretches a wick, which is not counted as objects".into());
        let bits = head.has_bits.then(|| {
            format!(
                "the period leaves out still lifes that come and go, such as boat-bits; with them it is {}",
                2 * head.period
            )
        });
        let unseen = head.bystanders.as_ref().and_then(|found| found.only_up_to).map(|most| {
            format!("an oscillator that only stands by counts as part of the gun, and of its period, if its own is above {most}")
        });
        let mut analysis = Analysis {
            kind,
            period: Some(head.period.into()),
            displacement: (kind != Kind::Gun).then(|| (head.shift.x.clone(), head.shift.y.clone())),
            growth: Some(Growth::Linear),
            growth_rate: Some(rate),
            notes: swing.into_iter().chain(wick).chain(bits).chain(unseen).collect(),
            ..Analysis::default()
        };
        self.add_objects(&mut analysis, |analyser, analysis| {
            let (flying, staying): (Vec<&Trail>, _) = trails.iter().partition(|trail| trail.moves());
            analysis.leaves = analyser.per_period(&staying, head.period, &mut analysis.notes)?;
            analysis.emits = analyser.per_period(&flying, head.period, &mut analysis.notes)?;
            analysis.streams = analyser.streams(&flying, head)?;
            analysis.since = Some(analyser.since(proof, seen)?);
            match analyser.debris(head, trails)? {
                Some(debris) => analysis.debris = Some(analyser.census(&debris, &mut analysis.notes)?),
                None => analysis.notes.push(match kind {
                    Kind::Gun if head.bystanders.is_none() => "there is no census of the debris, and the period counts any oscillators that only stand by: there are too many cells or phases to list",
                    _ => "there is no census of the debris: it has too many cells or phases to list",
                }.into()),
            }
            Ok(())
        })?;
        Ok(analysis)
    }

    /// The objects that some trails gain in each period of the head, commonest first.
    fn per_period(
        &self,
        trails: &[&Trail],
        period: u64,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Tally>> {
        let span = trails.iter().fold(period, |span, trail| span.lcm(&trail.span));
        let repeated = |trail: &&Trail| vec![trail.objects.clone(); (span / trail.span) as usize];
        let objects: Vec<Cluster> = trails.iter().flat_map(repeated).flatten().collect();
        let mut tallies = self.census(&objects, notes)?;
        tallies.iter_mut().for_each(|tally| tally.count /= span / period);
        Ok(tallies)
    }

    /// The objects that belong neither to the head nor to the regular part of a trail.
    fn debris(&mut self, head: &Head, trails: &[Trail]) -> Result<Option<Vec<Cluster>>> {
        let Some(bystanders) = &head.bystanders else { return Ok(None) };
        let mut debris = bystanders.objects.clone();
        for trail in trails {
            let Some(strays) = self.strays(trail)? else { return Ok(None) };
            debris.extend(strays);
        }
        Ok(Some(debris))
    }
}
