//! The distinct orientations and phases of a needle.

use crate::analysis::analyser::Analyser;
use crate::analysis::symmetry::symmetries;
use crate::engine::{PeriodSearch, Run, Scope, State};
use crate::error::{Error, Result};
use crate::geometry::{Cell, Point};
use crate::hash::HashMap;
use crate::rule::{Family, Grid, Orientation, Topology};
use crate::store::Store;
use crate::tree::Root;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::BTreeSet;

const MAX_PERIOD: u64 = 4096;
const MAX_CELLS: u32 = 1 << 24;
const MAX_SIDE_BITS: u64 = 60;

/// A needle that grows to this many times its cells, and to more than a small pattern has, is not followed further.
const MAX_GROWTH: u32 = 16;
const SMALL_POPULATION: u32 = 20_000;

/// A needle that is advanced, turned, and then shifted so that its box starts at (0, 0).
pub(super) struct Form {
    pub cells: Root,
    pub phase: u64,
    /// Its place in [`Orientation::all`].
    pub turn: usize,
    shift: Point,
}

fn turned(store: &mut Store, root: &Root, turn: usize) -> Result<Root> {
    let orientation = Orientation::all().nth(turn).expect("there are eight");
    Root::make(store, |store| root.tree().oriented(store, orientation))
}

impl Form {
    /// `other`, turned and shifted as the needle was.
    pub fn image_of(&self, store: &mut Store, other: &Root) -> Result<Root> {
        let other = turned(store, other, self.turn)?;
        Root::make(store, |store| other.tree().shifted(store, &self.shift))
    }

    /// On a torus, a form must leave a wider gap round the back than it has inside. Otherwise the same
    /// cells could be that form in two ways.
    pub fn check_fit(&self, store: &Store, grid: Option<&Grid>) -> Result<()> {
        let Some(grid @ Grid { topology: Topology::Torus { .. }, .. }) = grid else {
            return Ok(());
        };
        let fits = |lap: i64, coordinate: fn(Cell) -> i64| {
            let cells = self.cells.tree().flat_cells(store, &Point::default());
            let mut lines = BTreeSet::new();
            lines.extend(cells.map(coordinate));
            let gap = lines.iter().zip(lines.iter().skip(1)).map(|(a, b)| b - a).fold(1, i64::max);
            lap == 0 || lines.last().is_some_and(|last| lap - last > gap)
        };
        if fits(grid.width, |(x, _)| x) && fits(grid.height, |(_, y)| y) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the needle is too large for the torus :{grid}, on which it would meet itself"
        )))
    }
}

pub(super) struct Forms {
    /// By phase, and then by orientation.
    pub all: Vec<Form>,
    pub longest_side: u64,
    /// That of the needle.
    pub generation: BigUint,
    pub period: Option<u64>,
    pub notes: Vec<String>,
}

impl Forms {
    /// The forms that `needle` can have in a pattern at `generation`, as trees of `store`.
    pub fn new(
        run: &mut Run,
        store: &mut Store,
        mut needle: State,
        generation: &BigUint,
        as_is: bool,
    ) -> Result<Self> {
        let (rule, first) = (run.rule(), needle.generation.clone());
        if needle.is_empty() {
            return Err(Error::invalid("the needle has no live cell"));
        }
        if matches!(rule.family(), Family::LargerThanLife(rule) if rule.is_triangular()) {
            return Err(Error::unsupported(
                "a needle cannot be found under a triangular rule, where a shift can turn its triangles over",
            ));
        }
        check_size(run, &needle.root)?;
        let (mut notes, mut all, mut longest_side) = (Vec::new(), Vec::<Form>::new(), 0);
        let respected = rule.symmetries();
        let turns = Orientation::all().enumerate().filter(|(_, turn)| respected.contains(turn));
        let turns: Vec<_> = turns.map(|(at, _)| at).take(if as_is { 1 } else { 8 }).collect();
        if !as_is && symmetries(rule).len() > turns.len() {
            notes.push(format!(
                "only the {} rotations and reflections that the hexagon shares with the square were tried",
                turns.len()
            ));
        } else if !as_is && turns.len() < 8 {
            notes.push(format!(
                "the rule respects {} of the 8 rotations and reflections of the square, and the others were not tried",
                turns.len()
            ));
        }
        let period = if as_is { None } else { period(run, &needle, &mut notes)? };
        // Where the background blinks, the same cells are another thing in the other half of the generations.
        let is_in_step = |phase: &u64| {
            period.is_none() || run.is_odd(&(&first + phase)) == run.is_odd(generation)
        };
        if period.is_none() && run.is_odd(&first) != run.is_odd(generation) {
            notes.push("the background blinks, and the needle's is not the pattern's, so a match is the same cells but another object".into());
        }
        let phases: Vec<_> = (0..period.unwrap_or(1)).filter(is_in_step).collect();
        let mut by_digest = HashMap::<u64, Vec<usize>>::default();
        for phase in phases {
            run.advance(&mut needle, &(&first + phase))?;
            longest_side = longest_side.max(check_size(run, &needle.root)?);
            let copy = run.copy_into(&needle.root, store)?;
            for &turn in &turns {
                run.poll()?;
                let cells = turned(store, &copy, turn)?;
                let bounds = cells.tree().bounding_box(store).expect("what repeats is never empty");
                let shift = Point::default().minus(&bounds.corner());
                let cells = Root::make(store, |store| cells.tree().shifted(store, &shift))?;
                let alike = by_digest.entry(cells.tree().digest(store)).or_default();
                if alike.iter().all(|&at| all[at].cells.tree() != cells.tree()) {
                    alike.push(all.len());
                    all.push(Form { cells, phase, turn, shift });
                }
            }
        }
        Ok(Self { all, longest_side, generation: first, period, notes })
    }
}

/// Gives the longer side.
fn check_size(run: &Run, root: &Root) -> Result<u64> {
    let side = run.bounding_box(root).map(|bounds| bounds.longer_side()).unwrap_or_default();
    let is_small = side.bits() <= MAX_SIDE_BITS && run.population(root) <= MAX_CELLS.into();
    side.to_u64().filter(|_| is_small).ok_or_else(|| {
        Error::limit(format!(
            "a needle can have up to {MAX_CELLS} cells, and be less than 2^{MAX_SIDE_BITS} across"
        ))
    })
}

/// The least period, if the needle repeats from its first generation. A note says so if that stays open.
fn period(run: &mut Run, needle: &State, notes: &mut Vec<String>) -> Result<Option<u64>> {
    if run.rule().fills_space() {
        notes.push("the rule fills empty space, so a needle has no phases of its own".into());
        return Ok(None);
    }
    let most_cells = (run.population(&needle.root) * MAX_GROWTH).max(SMALL_POPULATION.into());
    let (mut search, mut ahead) = (PeriodSearch::new(needle, Scope::Anywhere), needle.clone());
    while search.covered() < MAX_PERIOD {
        if let Some(cycle) = search.sample(run)? {
            // A repeat of the first generation is the first to be found, so its period is the least.
            let repeats = Analyser::new(run, needle.clone()).repeats(needle, &cycle.period)?;
            return Ok(repeats.and(cycle.period.to_u64()));
        }
        let reached = &needle.generation + (1u64 << search.covered().max(1).ilog2());
        if ahead.generation < reached {
            run.advance(&mut ahead, &reached)?;
            if run.population(&ahead.root) > most_cells {
                break;
            }
        }
    }
    notes.push(format!(
        "the needle does not repeat within {} generations, so only its own phase was tried",
        search.covered()
    ));
    Ok(None)
}
