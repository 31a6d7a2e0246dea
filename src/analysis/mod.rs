//! Says what a pattern is, and only what it can prove.
//!
//! Two searches share the time. One looks for a period from the first generation. The other
//! goes twice as far each round, and looks there for settled ash, a gun or a cycle.

mod analyser;
mod ash;
mod census;
mod classify;
mod gun;
mod motion;
mod names;
mod orbit;
mod repeat;
mod settle;
mod symmetry;
mod verdict;

pub use verdict::{Analysis, Growth, Kind, Tally};

use crate::count::is_within_limit;
use crate::engine::{Control, Cycle};
use crate::error::{Error, Result};
use crate::universe::Universe;
use analyser::Analyser;
use num_bigint::BigInt;

impl Universe {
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
        self.examine(control, |run, origin| Analyser::new(run, origin).classify())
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
        self.examine(control, |run, origin| {
            let mut analyser = Analyser::new(run, origin.clone());
            if origin.is_empty() {
                return analyser.classify().map(Some);
            }
            let Some(shift) = analyser.repeats(&origin, &period)? else { return Ok(None) };
            let (cycle, is_least) =
                analyser.shortest(Cycle { start: origin.generation, period, shift })?;
            let mut analysis = analyser.periodic(cycle, None)?;
            analysis.notes.extend((!is_least).then(|| {
                "the period could not be factored, so a divisor of it may be a period too".into()
            }));
            Ok(Some(analysis))
        })
    }
}
