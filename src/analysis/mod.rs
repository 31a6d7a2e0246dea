//! Says what a pattern is, and only what it can prove.
//!
//! Two searches share the time. One looks for a period from the first generation. The other, the
//! scout, goes twice as far each round, and looks there for settled ash, a gun or a cycle.

mod ash;
mod census;
mod gun;
mod motion;
mod names;
mod orbit;
mod repeat;
mod scout;
mod settle;
mod verdict;

pub use verdict::{Analysis, Growth, Kind, Tally};

use crate::count::is_within_limit;
use crate::engine::{Control, Cycle, Evolver, PeriodSearch, State, Watch};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Cell;
use crate::hash::HashMap;
use crate::universe::Universe;
use num_bigint::{BigInt, BigUint};
use orbit::Orbit;
use std::rc::Rc;

/// One analysis in progress.
struct Inquiry<'a, 'w> {
    evolver: &'a mut Evolver,
    watch: &'a mut Watch<'w>,
    /// Generations to go on from, in order; the first is the pattern itself.
    timeline: Vec<State>,
    /// The clusters known to repeat, by their cells and whether their generation is odd.
    orbits: HashMap<(Vec<Cell>, bool), Rc<Orbit>>,
    /// Whether a pattern was not taken apart that would have been with more memory.
    lacked_room: bool,
}

/// Whether an error only means that the looking is over.
fn is_exhaustion(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Memory | ErrorKind::Limit)
}

impl Inquiry<'_, '_> {
    fn origin(&self) -> &State {
        &self.timeline[0]
    }

    fn after(&mut self, state: &State, generations: impl Into<BigUint>) -> Result<State> {
        let mut later = state.clone();
        self.evolver.advance(&mut later, &(&state.generation + generations.into()), self.watch)?;
        Ok(later)
    }

    /// The pattern at `generation`, which is kept to go on from.
    fn state_at(&mut self, generation: &BigUint) -> Result<State> {
        const MOST_KEPT: usize = 24;
        let at = self.timeline.partition_point(|state| state.generation <= *generation);
        let nearest = self.timeline[at - 1].clone();
        if nearest.generation == *generation {
            return Ok(nearest);
        }
        let state = self.after(&nearest, generation - &nearest.generation)?;
        self.timeline.insert(at, state.clone());
        if self.timeline.len() > MOST_KEPT {
            self.timeline.remove(if at > MOST_KEPT / 2 { 1 } else { MOST_KEPT - 1 });
        }
        Ok(state)
    }

    fn search(&mut self, mut search: PeriodSearch, samples: u64) -> Result<Option<Cycle>> {
        (0..samples).find_map(|_| search.sample(self.evolver, self.watch).transpose()).transpose()
    }

    /// Adds codes or a census to a verdict that stands even if there is no time or room for them.
    fn embellish(
        &mut self,
        analysis: &mut Analysis,
        add: impl FnOnce(&mut Self, &mut Analysis) -> Result<()>,
    ) -> Result<()> {
        let rule = &self.evolver.rule;
        if rule.grid().is_some() {
            analysis.notes.push("on a bounded grid only repeats in place count, and there are no apgcodes or census".into());
            return Ok(());
        }
        if rule.alternates() {
            analysis.notes.push("the background blinks under this rule, so periods are even, and apgcodes show even generations".into());
        }
        if rule.symmetries().len() < 8 {
            analysis.notes.push("apgcodes are canonical only over the rotations and reflections that this rule respects".into());
        }
        match add(self, analysis) {
            Err(error) if is_exhaustion(&error) => {
                analysis.notes.push(format!("objects were not named or counted: {error}"))
            }
            outcome => outcome?,
        }
        Ok(())
    }
}

impl Universe {
    fn inquire<T>(
        &mut self,
        control: &mut Control,
        ask: impl FnOnce(&mut Inquiry) -> Result<T>,
    ) -> Result<T> {
        let mut watch = Watch::new(control);
        watch.aside = true;
        watch.reached(&self.state.generation);
        ask(&mut Inquiry {
            evolver: &mut self.evolver,
            watch: &mut watch,
            timeline: vec![self.state.clone()],
            orbits: HashMap::default(),
            lacked_room: false,
        })
    }

    /// Finds out what the pattern is. Its cells and generation stay as they are.
    ///
    /// Running out of time or memory gives [`Kind::Undecided`], not an error. Some patterns are
    /// never decided, so give `control` a time limit.
    ///
    /// ```
    /// use farlife::{Control, Kind, Universe};
    /// use std::time::Duration;
    ///
    /// let mut control = Control::new().time_limit(Duration::from_secs(60));
    /// let analysis = Universe::builtin("r-pentomino")?.analyze(&mut control)?;
    /// assert_eq!((analysis.kind, analysis.lifespan), (Kind::Settles, Some(1103u32.into())));
    /// assert_eq!(analysis.census[0].name, Some("block"));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    pub fn analyze(&mut self, control: &mut Control) -> Result<Analysis> {
        self.inquire(control, |inquiry| inquiry.classify())
    }

    /// Tests directly whether the pattern repeats after `period` generations, in place or not.
    ///
    /// If it does, the analysis gives the least period, which divides `period`.
    pub fn test_period(
        &mut self,
        period: impl Into<BigInt>,
        control: &mut Control,
    ) -> Result<Option<Analysis>> {
        let period = period
            .into()
            .to_biguint()
            .filter(|period| period.bits() > 0 && is_within_limit(period));
        let period =
            period.ok_or_else(|| Error::invalid("a period is a number from 1 to 10^1000"))?;
        self.inquire(control, |inquiry| {
            let origin = inquiry.origin().clone();
            if origin.tree().is_empty() {
                return inquiry.classify().map(Some);
            }
            let Some(shift) = inquiry.repeats(&origin, &period)? else { return Ok(None) };
            let (cycle, is_least) =
                inquiry.shortest(Cycle { start: origin.generation, period, shift })?;
            let mut analysis = inquiry.periodic(cycle, None)?;
            analysis.notes.extend((!is_least).then(|| {
                "the period could not be factored, so a divisor of it may be a period too".into()
            }));
            Ok(Some(analysis))
        })
    }
}
