//! Says what a pattern is, and only what it can prove.
//!
//! Two searches share the time. One looks for a period from the first generation. The other
//! goes twice as far each round, and looks there for settled ash, a head that repeats, or a
//! cycle. Under rules of many states or long range it looks only for a cycle.

mod analyser;
mod ash;
mod census;
mod claim;
mod classify;
mod code;
mod details;
mod estimate;
mod find;
mod fit;
mod growing;
mod islands;
mod layered;
mod motion;
mod names;
mod objects;
mod orbit;
mod rate;
mod repeat;
mod search;
mod settle;
mod small;
mod stream;
mod symmetry;
mod verdict;

pub use details::{Details, RuleRange};
pub use find::{FindOptions, Match, Matches};
pub use objects::{Census, CensusOptions, Object};
pub use rate::Rate;
pub use search::{LongLivedSoup, Search, SearchCheckpoint, SoupTally, UnsettledSoup};
pub use stream::{Heading, Stream};
pub use verdict::{Analysis, Growth, Kind, Tally};

use crate::count::is_within_limit;
use crate::engine::Control;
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

    /// [`analyze`](Self::analyze) without apgcodes, names or lists of objects, which for a small
    /// pattern take most of the time. The kind, period, displacement and lifespan are the same.
    ///
    /// ```
    /// let analysis = farlife::Universe::builtin("pulsar")?.classify(&mut farlife::Control::new())?;
    /// assert_eq!((analysis.period, analysis.apgcode), (Some(3u8.into()), None));
    /// # Ok::<(), farlife::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it is cancelled, or a fixed [`Engine`](crate::Engine) cannot run the pattern.
    pub fn classify(&mut self, control: &mut Control) -> Result<Analysis> {
        self.examine(control, |run, origin| Analyser::new(run, origin).brief().classify())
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
        self.examine(control, |run, origin| Analyser::new(run, origin).test_claim(&period))
    }
}
