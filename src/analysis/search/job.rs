//! What the threads of one run have in common, and the analysis of one soup.

use super::ids::Id;
use super::searcher::Searcher;
use crate::analysis::analyser::Analyser;
use crate::analysis::analyser::Effort;
use crate::analysis::verdict::Analysis;
use crate::engine::{Cancel, Control, Run};
use crate::error::Result;
use crate::geometry::Cell;
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::universe::{SoupSymmetry, Universe};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::Arc;
use std::time::Duration;

/// An analysis ends at these limits, which are the same on every machine. A switch engine comes to both
/// at about one time; a replicator, which is never decided, would take ten times as long to reach the second.
const EFFORT: Effort = Effort { generations_log2: 20, population: 100_000 };

/// These are only for what would take very long to come to those.
const MAX_ANALYSIS_TIME: Duration = Duration::from_secs(60);
const MAX_ANALYSIS_MEMORY: usize = 512 << 20;

/// The end of a soup is this many generations on each side of its bound, and is watched for one of these.
const LATE: u32 = 256;
const LATE_WINDOWS: [u64; 2] = [24, 240];

pub(super) struct Job {
    pub rule: Rule,
    pub kernel: Kernel,
    pub symmetry: SoupSymmetry,
    pub prefix: Arc<str>,
    pub threads: usize,
    /// The bytes for one thread's searcher, and as many for its analyses.
    pub memory: usize,
}

impl Job {
    pub fn id(&self, number: u64) -> Id {
        Id { prefix: Arc::clone(&self.prefix), number }
    }

    /// Lends `work` a new searcher, and the run that its census of new shapes needs.
    pub fn with_searcher<T>(
        &self,
        stop: &Cancel,
        work: impl FnOnce(Searcher, &mut Run) -> Result<T>,
    ) -> Result<T> {
        self.examine(Vec::new(), &mut Control::new().cancelled_by(stop), |analyser| {
            work(Searcher::new(self.kernel.clone(), analyser.run)?, analyser.run)
        })
    }

    pub fn analyse(&self, id: &Id, stop: &Cancel) -> Result<Analysis> {
        let mut control = Control::new().cancelled_by(stop).time_limit(MAX_ANALYSIS_TIME);
        self.examine(self.cells(id), &mut control, |analyser| analyser.classify_with(EFFORT))
    }

    /// The lifespan of a soup that has settled by generation `bound`, if it is found.
    pub fn lifespan(&self, id: &Id, bound: u32, stop: &Cancel) -> Option<u64> {
        self.late_lifespan(id, bound, stop).or_else(|| {
            let Analysis { lifespan, period, .. } = self.analyse(id, stop).ok()?;
            lifespan.or(period.map(|_| BigUint::ZERO))?.to_u64()
        })
    }

    /// The same for a tenth of the cost: the searcher runs the soup again, and only its end is analysed.
    fn late_lifespan(&self, id: &Id, bound: u32, stop: &Cancel) -> Option<u64> {
        let replay = |mut searcher: Searcher, run: &mut Run| {
            searcher.replay(&self.cells(id), bound.saturating_sub(LATE), run)
        };
        let (start, cells) = self.with_searcher(stop, replay).ok()??;
        let analysis = self.examine(cells, &mut Control::new().cancelled_by(stop), |analyser| {
            let end = analyser.state_at(&(2 * LATE).into())?;
            let mut windows = LATE_WINDOWS.into_iter();
            windows.find_map(|window| analyser.take_apart(&end, window).transpose()).transpose()
        });
        // A lifespan of 0 would only say that the soup had settled before the start.
        let rest = analysis.ok()??.lifespan?.to_u64().filter(|&rest| rest > 0)?;
        Some(u64::from(start) + rest)
    }

    fn cells(&self, id: &Id) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.symmetry.lay_out(&id.to_string(), &mut cells);
        cells
    }

    /// Each pattern has a cache of its own, so that nothing builds up.
    fn examine<T>(
        &self,
        cells: Vec<Cell>,
        control: &mut Control,
        ask: impl FnOnce(&mut Analyser) -> Result<T>,
    ) -> Result<T> {
        let mut pattern = Universe::from_cells(self.rule.clone(), cells)?;
        pattern.set_threads(1);
        pattern.set_memory_limit(self.memory.min(MAX_ANALYSIS_MEMORY));
        pattern.examine(control, |run, origin| ask(&mut Analyser::new(run, origin)))
    }
}
