//! A census of many random soups.

mod checkpoint;
mod collector;
mod findings;
mod ids;
mod job;
mod lifespans;
mod results;
mod saved;
mod searcher;
mod worker;

pub use checkpoint::SearchCheckpoint;
pub use results::{LongLivedSoup, SoupTally, UnsettledSoup};

use super::symmetry::caveat;
use crate::engine::{Control, Settings, Watch};
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::store::default_memory_limit;
use crate::universe::SoupSymmetry;
use collector::{Collector, Timer};
use findings::Findings;
use ids::Ids;
use job::Job;
use std::fmt;
use std::ops::Range;
use std::time::Duration;

/// A thread is started only if it can have this much memory.
const LEAST_THREAD_MEMORY: usize = 32 << 20;

/// The census of some of Catagolue's soups, under one rule and one symmetry.
///
/// A soup's id is a prefix and then a number in decimal, and [`soup_with_id`](crate::Universe::soup_with_id)
/// gives it back. Its objects are those that [`analyze`](crate::Universe::analyze) finds. No soup is
/// ever counted twice, and the result does not depend on the threads, or on how the work was split.
///
/// ```
/// use farlife::{Control, Rule, Search};
///
/// let mut search = Search::new(Rule::default(), "C1".parse()?)?;
/// search.run("example", 0..200, &mut Control::new())?;
/// let census = search.census();
/// assert!(matches!(census[0].name, Some("block" | "blinker")));
///
/// // Another machine could have run these.
/// let mut more = Search::new(Rule::default(), "C1".parse()?)?;
/// more.run("example", 200..300, &mut Control::new())?;
/// search.merge(&Search::read(more.to_json().as_bytes())?)?;
/// assert_eq!(search.soups(), 300);
/// # Ok::<(), farlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Search {
    rule: Rule,
    symmetry: SoupSymmetry,
    ids: Ids,
    findings: Findings,
    settings: Settings,
    memory_limit: Option<usize>,
}

impl Search {
    /// A search of no soups yet.
    ///
    /// # Errors
    ///
    /// Fails for a bounded grid, and unless the rule has two states and range 1.
    pub fn new(rule: Rule, symmetry: SoupSymmetry) -> Result<Self> {
        if rule.has_grid() {
            return Err(Error::unsupported(format!(
                "there is no search under {rule}: soups are run on the plane, not on a bounded grid"
            )));
        }
        if !rule.has_census() {
            return Err(Error::unsupported(format!(
                "there is no search under {rule}: objects are told apart only under rules of two states and range 1"
            )));
        }
        let notes = caveat(&rule).map(String::from).into_iter().collect();
        let findings = Findings { notes, ..Findings::default() };
        let (ids, settings) = Default::default();
        Ok(Self { rule, symmetry, ids, findings, settings, memory_limit: None })
    }

    /// Sets how many threads later runs use. The default is the number of cores.
    pub fn set_threads(&mut self, threads: usize) {
        self.settings.set_threads(threads);
    }

    /// Sets the memory ceiling of later runs, in bytes. The default is [`default_memory_limit`].
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.memory_limit = Some(bytes);
    }

    /// Runs those of the soups with this prefix and these numbers that it has not counted yet.
    ///
    /// Progress reports have [`soups`](crate::Progress::soups) and [`sightings`](crate::Progress::sightings).
    ///
    /// # Errors
    ///
    /// Fails on a stop, if most soups are never decided, as under a rule that explodes, or if it has
    /// some of these soups under another prefix. It then holds the soups up to some number, and the same call goes on from there.
    pub fn run(&mut self, prefix: &str, numbers: Range<u64>, control: &mut Control) -> Result<()> {
        self.run_with_timer(
            prefix,
            numbers,
            control,
            Timer { every: Duration::MAX, ring: &mut |_| {} },
        )
    }

    fn run_with_timer(
        &mut self,
        prefix: &str,
        numbers: Range<u64>,
        control: &mut Control,
        Timer { every, ring }: Timer,
    ) -> Result<()> {
        let ranges = self.ids.gaps(prefix, numbers);
        ranges.iter().try_for_each(|numbers| self.ids.check_new(prefix, numbers))?;
        let memory = self.memory_limit.unwrap_or_else(default_memory_limit);
        let threads = self.settings.threads().min(memory / LEAST_THREAD_MEMORY).max(1);
        let job = Job {
            rule: self.rule.clone(),
            kernel: Kernel::new(&self.rule)?,
            symmetry: self.symmetry,
            prefix: prefix.into(),
            threads,
            memory: memory / threads / 2,
        };
        Collector::new(self, &job, Watch::new(control), Timer { every, ring })
            .run(ranges)
            // A thread knows only its own share of the limit.
            .map_err(|error| match error.to_string().contains("memory limit") {
                true => Error::memory("a search", memory),
                false => error,
            })
    }

    /// Adds the soups of another search.
    ///
    /// # Errors
    ///
    /// Fails, and changes nothing, if it has another rule or symmetry, or if a soup is in both.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_alike(other)?;
        let mut ids = self.ids.clone();
        for (prefix, numbers) in other.ids.ranges() {
            ids.check_new(prefix, &numbers)?;
            ids.add(prefix, numbers);
        }
        self.ids = ids;
        self.findings.add(other.findings.clone());
        Ok(())
    }

    fn check_alike(&self, other: &Self) -> Result<()> {
        if other.rule != self.rule {
            return Err(Error::invalid(format!(
                "it has the rule {}, not {}",
                other.rule, self.rule
            )));
        }
        if other.symmetry != self.symmetry {
            let (theirs, ours) = (other.symmetry, self.symmetry);
            return Err(Error::invalid(format!("it has the symmetry {theirs}, not {ours}")));
        }
        Ok(())
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Search")
            .field("rule", &self.rule)
            .field("symmetry", &self.symmetry)
            .field("soups", &self.soups())
            .finish_non_exhaustive()
    }
}
