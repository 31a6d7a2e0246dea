//! Proves that a pattern is a gun.
//!
//! The guess: a core comes back every p generations with some new ships beside it, and all other
//! ships are leaving. Take the pattern every q generations, q being a common period of them all.
//! By the guess, one such state differs from the next only at the head of each fleet of ships,
//! and there by a shift. A cell's fate over q generations depends only on the cells within q of it.
//! So once every head is well clear of all else, and stays so, one step that goes as guessed
//! proves all later ones.

use super::analyser::Analyser;
use super::ash::{Ash, MAX_CELLS, by_velocity, common_period};
use super::motion::{Bounds, Mover};
use super::orbit::Cluster;
use super::repeat::factors;
use super::verdict::{Analysis, Kind};
use crate::engine::{PeriodSearch, Scope, State};
use crate::error::Result;
use crate::geometry::{Cell, Rect};
use crate::tree::SetOperation;
use num_traits::ToPrimitive;

/// Periods and journeys beyond this are not followed.
const MAX_TIME: i128 = 1 << 58;

/// What a core sends out, at time 0 as the first period ends.
struct Salvo {
    period: u64,
    ships: Vec<Cluster>,
}

impl Analyser<'_, '_> {
    /// `ash` is `state` taken apart, and has restless cells.
    pub(super) fn gun(
        &mut self,
        state: &State,
        ash: &Ash,
        window: u64,
    ) -> Result<Option<Analysis>> {
        // Oscillators that only stand by are no part of the gun, and would lengthen its period.
        if ash.clusters.iter().any(is_oscillator)
            && let Some(gun) = self.gun_without(state, ash, window, is_oscillator)?
        {
            return Ok(Some(gun));
        }
        self.gun_without(state, ash, window, |_| false)
    }

    fn gun_without(
        &mut self,
        state: &State,
        ash: &Ash,
        window: u64,
        stands_by: fn(&Cluster) -> bool,
    ) -> Result<Option<Analysis>> {
        let standing = ash
            .clusters
            .iter()
            .filter(|cluster| !cluster.is_ship())
            .map(|cluster| cluster.mover().bounds);
        let area = standing.fold(Bounds::around(ash.restless.iter().copied()), Bounds::union);
        let is_outside =
            |cluster: &&Cluster| !cluster.mover().overlap(Mover::still(area.grown(2))).contains(&0);
        let (leaving, staying): (Vec<&Cluster>, Vec<&Cluster>) =
            ash.clusters.iter().partition(is_outside);
        let (bystanders, staying): (Vec<&Cluster>, Vec<&Cluster>) =
            staying.into_iter().partition(|cluster| stands_by(cluster));
        let mut cells: Vec<Cell> = staying
            .iter()
            .flat_map(|cluster| cluster.cells_at(0))
            .chain(ash.restless.iter().copied())
            .collect();
        let root = self.run.tree_of(|| cells.iter().copied(), &ash.anchor)?;
        let core = State::new(root, state.generation.clone());

        let Bounds { min, max } = area;
        let area = Rect::new(min.0, min.1, max.0 - min.0 + 1, max.1 - min.1 + 1)
            .expect("it has a cell")
            .moved(&ash.anchor);
        let Some(salvo) = self.salvo(&core, area, ash, window)? else { return Ok(None) };
        let leaving: Vec<Cluster> = leaving.into_iter().cloned().collect();
        cells.extend(bystanders.iter().flat_map(|cluster| cluster.cells_at(0)));
        let Some((stride, laps)) = proving_time(&cells, &salvo, &leaving, &bystanders) else {
            return Ok(None);
        };
        let salvo_cells: usize = salvo.ships.iter().map(|ship| ship.cells_at(0).count()).sum();
        if (salvo_cells as u64).saturating_mul((laps + 1) * stride / salvo.period)
            > 16 * MAX_CELLS as u64
        {
            return Ok(None);
        }
        let mut later = state.clone();
        for time in [laps * stride, (laps + 1) * stride] {
            self.run.advance(&mut later, &(&state.generation + time))?;
            let guess = || {
                let ages = (0..time / salvo.period).map(|periods| (periods * salvo.period) as i64);
                let sent = ages
                    .flat_map(|age| salvo.ships.iter().flat_map(move |ship| ship.cells_at(age)));
                cells
                    .iter()
                    .copied()
                    .chain(sent)
                    .chain(leaving.iter().flat_map(move |ship| ship.cells_at(time as i64)))
            };
            if !self.has_cells(&later, &ash.anchor, guess)? {
                return Ok(None);
            }
        }
        let mut analysis =
            Analysis { kind: Kind::Gun, period: Some(salvo.period.into()), ..Analysis::default() };
        self.add_objects(&mut analysis, |analyser, analysis| {
            analyser.census(&salvo.ships, &mut analysis.notes).map(|ships| analysis.emits = ships)
        })?;
        Ok(Some(analysis))
    }

    /// Guesses the period from the cells in `area`, and finds what the core gains in that time.
    fn salvo(&mut self, core: &State, area: Rect, ash: &Ash, window: u64) -> Result<Option<Salvo>> {
        let Some(cycle) = self.search(PeriodSearch::new(core, Scope::Within(area)), 4 * window)?
        else {
            return Ok(None);
        };
        let Some(mut gained) =
            self.gain(core, cycle.period.to_u64().expect("a search counts in 64 bits"))?
        else {
            return Ok(None);
        };
        for factor in factors(&cycle.period).iter().filter_map(ToPrimitive::to_u64) {
            while gained.0 % factor == 0
                && let Some(sooner) = self.gain(core, gained.0 / factor)?
            {
                gained = sooner;
            }
        }
        let (period, new_cells) = gained;
        let ships = self.separate(&new_cells, window, Some(&ash.anchor))?;
        let ships = ships
            .filter(|new| new.restless.is_empty() && new.clusters.iter().all(Cluster::is_ship));
        Ok(ships.map(|new| Salvo { period, ships: new.clusters }))
    }

    /// The new cells after `period` generations, if there are some and all the old ones are back.
    fn gain(&mut self, core: &State, period: u64) -> Result<Option<(u64, State)>> {
        let later = self.after(core, period)?;
        let mut without =
            |a: &State, b: &State| self.run.combined(&a.root, SetOperation::Difference, &b.root);
        let (lost, gained) = (without(core, &later)?, without(&later, core)?);
        let is_gain =
            lost.tree().is_empty() && !gained.tree().is_empty() && !self.run.is_odd(&period.into());
        Ok(is_gain.then(|| (period, State::new(gained, later.generation))))
    }
}

fn is_oscillator(cluster: &Cluster) -> bool {
    !cluster.is_ship() && cluster.orbit.period() > 1
}

/// The common period q, and after how many of them every head is clear for good.
fn proving_time(
    core: &[Cell],
    salvo: &Salvo,
    leaving: &[Cluster],
    bystanders: &[&Cluster],
) -> Option<(u64, u64)> {
    let stride = common_period(
        salvo.ships.iter().chain(leaving).chain(bystanders.iter().copied()),
        salvo.period,
    )
    .filter(|&stride| stride < 1 << 40)?;
    // Nothing moves more than q in q generations. A head spans the states on either side of its
    // own, and a cell that it can affect looks as far again, at the state before.
    let margin = 5 * i128::from(stride);
    let fleet =
        |clusters: &Vec<&Cluster>| Mover::together(clusters.iter().map(|cluster| cluster.mover()));
    let streams: Vec<Mover> = by_velocity(&salvo.ships).values().filter_map(fleet).collect();
    let heads: Vec<Mover> =
        by_velocity(&[&salvo.ships[..], leaving].concat()).values().filter_map(fleet).collect();
    let base = streams
        .iter()
        .fold(Bounds::around(core.iter().copied()), |base, stream| base.union(stream.bounds));

    let mut time = 0;
    for head in heads.iter().map(|head| head.grown(margin)) {
        let is_other = |other: &&Mover| other.velocity != head.velocity;
        let trails = streams
            .iter()
            .filter(is_other)
            .map(|&stream| vec![Mover::still(stream.bounds), stream]);
        for obstacle in trails
            .chain(heads.iter().filter(is_other).map(|&other| vec![other]))
            .chain([vec![Mover::still(base)]])
        {
            time = time.max(head.clear_of(&obstacle).filter(|&time| time < MAX_TIME)?);
        }
    }
    Some((stride, time as u64 / stride + 1))
}
