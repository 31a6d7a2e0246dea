//! The census of any generation, on the tree.
//!
//! As in an analysis, cells are grouped by their envelope, a group that repeats alone is split into
//! objects, and those get their apgcodes. A long envelope holds the parts of an oscillator together,
//! but it also joins a stream to its gun. So the cells that are left get further rounds, with ever
//! shorter envelopes, and at last with none.

mod catalogue;
mod clusters;
mod result;

pub use result::{Census, CensusOptions, Object};

use super::analyser::Analyser;
use super::census::tangle_note;
use super::symmetry::caveat;
use super::verdict::Tally;
use crate::engine::{Control, State};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::layout::Layout;
use crate::rule::Grid;
use crate::store::Store;
use crate::tree::{Places, Root, Set, SetOperation, Tree};
use crate::universe::Universe;
use catalogue::{Catalogue, Round};
use clusters::{Clusters, MAX_SIDE, ZONE, ZONE_LEVEL};
use num_bigint::BigUint;
use num_traits::Zero;
use std::collections::BTreeMap;
use std::time::Instant;

const MAX_PERIOD: u64 = 1 << 16;

/// Each envelope is for this many times fewer generations than the last, down to this many.
const WINDOW_RATIO: u64 = 4;

/// However short the envelope, a group is run alone for this long.
const LEAST_RUN: u64 = 32;

/// Cells further apart than this share no neighbour.
const REACH: usize = 2;

impl Universe {
    /// Counts the objects that repeat when taken alone, whether or not the pattern has settled.
    ///
    /// They are told apart and named as by [`analyze`](Self::analyze), and can be up to 254 cells across.
    /// The cost follows the tree, not the population. It works on a copy, which counts against the
    /// memory limit. Fails unless the rule has two states and range 1.
    ///
    /// ```
    /// use farlife::{CensusOptions, Control, Universe};
    ///
    /// let mut gun = Universe::builtin("gosper-gun")?;
    /// gun.advance(30_000_000_000u64)?;
    /// let census = gun.census(&CensusOptions::new(), &mut Control::new())?;
    /// let commonest = &census.tallies[0];
    /// assert_eq!((commonest.name, &commonest.count), (Some("glider"), &1_000_000_000u32.into()));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn census(&self, options: &CensusOptions, control: &mut Control) -> Result<Census> {
        let (started, rule, budget) = (Instant::now(), self.rule(), self.budget());
        if !rule.has_census() {
            return Err(Error::unsupported(format!(
                "there is no census under {rule}: objects are told apart only under rules of two states and range 1"
            )));
        }
        if !(1..=MAX_PERIOD).contains(&options.max_period) {
            return Err(Error::invalid(format!("the longest period is from 1 to {MAX_PERIOD}")));
        }
        let trail = rule.with_trail(self.generation().bit(0), budget.limit());
        let trail = trail.ok_or_else(|| budget.refusal("the census"))?;
        let mut store = Store::new(budget, Layout::of(&trail))?;
        let cells = self.copy_into_with(&mut store, control, started)?;
        let mut marking = self.copy_under_with(trail, budget, control, started)?;
        let envelopes = control.after(started.elapsed(), |control| {
            marking.examine(control, |run, mut state| {
                let shorter =
                    |window: &u64| Some(window / WINDOW_RATIO).filter(|&w| w >= WINDOW_RATIO);
                let windows: Vec<_> =
                    std::iter::successors(Some(options.max_period), shorter).collect();
                let envelope = |window: u64| {
                    run.advance(&mut state, &(self.generation() + window))?;
                    Ok((window, run.copy_into(&state.root, &mut store)?))
                };
                windows.into_iter().rev().map(envelope).collect::<Result<Vec<_>>>()
            })
        })?;
        drop(marking);
        control.after(started.elapsed(), |control| {
            self.empty_under(rule.clone().on_grid(None))?.examine(control, |run, origin: State| {
                let catalogue = Catalogue::new(Analyser::new(run, origin));
                let longest =
                    envelopes.last().and_then(|(_, root)| root.tree().bounding_box(&store));
                let bounds = longest.unwrap_or_else(Rect::origin);
                let area = rule.grid().map(|grid| grid.spanning(&bounds));
                let bounds = area.as_ref().unwrap_or(&bounds);
                let places = Places::new(budget, bounds, ZONE.start as u64, ZONE_LEVEL, ZONE.start);
                let (grid, set) = (rule.grid(), Set::EMPTY);
                Count { catalogue, store, grid, area, rest: cells, places, set }
                    .of(envelopes, options)
            })
        })
    }
}

/// One census in progress.
struct Count<'a, 'r> {
    catalogue: Catalogue<'a, 'r>,
    store: Store,
    grid: Option<&'a Grid>,
    /// The part of the grid that can have cells.
    area: Option<Rect>,
    /// The cells that are in no object yet.
    rest: Root,
    places: Places,
    /// The objects so far.
    set: Set,
}

impl Count<'_, '_> {
    /// `envelopes` are the cells that are alive at some time in each window, the shortest first.
    fn of(mut self, mut envelopes: Vec<(u64, Root)>, options: &CensusOptions) -> Result<Census> {
        let most = |window: u64| window.max(LEAST_RUN).min(options.max_period);
        while let Some((window, envelope)) = envelopes.pop() {
            self.round(envelope, REACH, most(window))?;
        }
        for reach in [REACH, 1] {
            self.round(self.rest.clone(), reach, most(0))?;
        }
        let Self { catalogue, mut store, mut rest, mut places, mut set, .. } = self;
        let Catalogue { analyser, shapes, is_thorough, .. } = catalogue;
        if let Some(rect) = &options.within {
            set = places.cropped(set, rect)?;
            rest = Root::make(&mut store, |store| rest.tree().cropped(store, rect))?;
        }
        let mut counts = BTreeMap::<&str, BigUint>::new();
        for (shape, count) in
            shapes.iter().zip(places.counts(set, shapes.len(), &mut || analyser.run.poll())?)
        {
            *counts.entry(&shape.apgcode).or_default() += count;
        }
        let tally = |(apgcode, count): (&str, BigUint)| Tally {
            apgcode: apgcode.into(),
            name: analyser.name_of(apgcode),
            count,
        };
        let mut tallies: Vec<_> =
            counts.into_iter().filter(|(_, count)| !count.is_zero()).map(tally).collect();
        tallies.sort_by(|a, b| b.count.cmp(&a.count));

        let active = rest.tree().population(&store);
        let limits = (!active.is_zero()).then(|| format!(
            "an object with a period above {}, or more than {MAX_SIDE} cells across, is among the active cells",
            options.max_period
        ));
        let tangles = (!is_thorough).then(tangle_note);
        let turns = caveat(analyser.run.rule()).map(String::from);
        let notes = [limits, tangles, turns].into_iter().flatten().collect();
        let kinds = shapes.into_iter().map(|shape| {
            let name = analyser.name_of(&shape.apgcode);
            (shape.apgcode, name)
        });
        Ok(Census { tallies, active, notes, kinds: kinds.collect(), places, set })
    }

    /// Takes out the groups that repeat within `most` generations.
    fn round(&mut self, envelope: Root, reach: usize, most: u64) -> Result<()> {
        if self.rest.tree().is_empty() {
            return Ok(());
        }
        let Self { catalogue, store, places, .. } = self;
        store.keep_only_roots();
        // Nothing is followed across a twisted edge, so there it only has to be out of reach.
        let margin =
            if self.grid.is_some_and(Grid::is_twisted) { REACH as i64 } else { ZONE.start };
        let mut unrolled = |tree: Tree| tree.unrolled(store, self.grid, margin as u64);
        let trees = [unrolled(self.rest.tree())?, unrolled(envelope.tree())?];
        let mut round = Round { catalogue, clusters: Clusters::new(reach), most };
        let mut found = places.scan(store, trees, (0, 0), None, &mut round)?;
        if let Some(area) = &self.area {
            found = places.cropped(found, area)?;
        }
        let Catalogue { analyser, shapes, .. } = catalogue;
        let poll = &mut || analyser.run.poll();
        let cells = places.with_cells(store, found, |kind| &shapes[kind].cells, poll)?;
        let cells = cells.rolled(store, self.grid)?;
        let cells = Root::new(store, cells);
        self.rest = Root::make(store, |store| {
            self.rest.tree().combined(store, SetOperation::Difference, cells.tree())
        })?;
        self.set = places.union(self.set, found, poll)?;
        Ok(())
    }
}
