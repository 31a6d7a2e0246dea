//! One call that makes time pass: a locked cache, the caller's settings, and a watch.

use super::cache::{Cache, Contents};
use super::control::{Control, Progress};
use super::names::Engine;
use super::statistics::Statistics;
use super::watch::Watch;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Cell, Point, Rect};
use crate::kernel::Kernel;
use crate::light_cone::LightCone;
use crate::rule::{Family, Grid, Rule, Topology};
use crate::store::{Full, Id, PerEpoch, Reservation, Store};
use crate::tree::{Copying, Memo, Root, SetOperation, Tree, check_level};
use num_bigint::BigUint;
use parking_lot::RwLockWriteGuard;
use std::num::NonZero;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// More threads than this only wait for each other.
const MAX_THREADS: usize = 64;

/// The nodes that a walk may make between polls. It is well above what finding its place again takes.
const NODES_BETWEEN_POLLS: usize = 1 << 18;

/// What a caller has chosen for one universe.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub engine: Engine,
    threads: usize,
}

impl Settings {
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, MAX_THREADS);
    }

    pub fn threads(self) -> usize {
        self.threads
    }
}

impl Default for Settings {
    fn default() -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores =
            CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get));
        Self { engine: Engine::Auto, threads: MAX_THREADS.min(*cores) }
    }
}

/// Code outside `engine` sees only its methods, which deal in roots and never in ids.
pub(crate) struct Run<'a> {
    pub(super) cache: &'a Arc<Cache>,
    pub(super) contents: RwLockWriteGuard<'a, Contents>,
    pub(super) kernel: &'a Arc<Kernel>,
    pub(super) cone: LightCone,
    pub(super) fills_space: bool,
    pub(super) settings: Settings,
    pub(super) statistics: &'a mut Statistics,
    pub(super) watch: Watch<'a>,
    _kernel_scratch: Reservation,
}

/// Time and memory.
impl<'a> Run<'a> {
    pub fn new(
        cache: &'a Arc<Cache>,
        settings: Settings,
        statistics: &'a mut Statistics,
        control: &'a mut Control,
    ) -> Result<Self> {
        let (watch, kernel, mut contents) = (Watch::new(control), cache.kernel()?, cache.lock()?);
        let mut _kernel_scratch = cache.budget().reservation();
        _kernel_scratch.force(settings.threads * kernel.scratch_bytes());
        contents.store.keep_to_budget();
        let cone =
            LightCone::new(contents.store.layout().leaf_level(), cache.rule().family().reach());
        Ok(Self {
            cache,
            contents,
            kernel,
            cone,
            fills_space: cache.rule().fills_space(),
            settings,
            statistics,
            watch,
            _kernel_scratch,
        })
    }

    /// Fails if the work must stop. Now and then it reports progress, and gives clones their turn.
    pub fn poll(&mut self) -> Result<()> {
        self.poll_with(0, |_| {})
    }

    /// [`Self::poll`], with the bytes in use beside the store, and the rest of a report.
    pub(super) fn poll_with(
        &mut self,
        bytes: usize,
        update: impl FnOnce(&mut Progress),
    ) -> Result<()> {
        if self.watch.is_report_due() {
            let memory = self.contents.store.bytes() + bytes;
            RwLockWriteGuard::unlocked_fair(&mut self.contents, || {
                self.watch.report(memory, update)
            });
        }
        self.watch.check()
    }

    /// Fails if the work must stop.
    pub fn check(&self) -> Result<()> {
        self.watch.check()
    }

    /// Has reports show this generation from now on, whatever is being stepped.
    pub fn show_only(&mut self, generation: &BigUint) {
        self.watch.show_only(generation);
    }

    /// Does work that is not the caller's own, or gives `None` if it is not done in `time`.
    pub fn aside<T>(
        &mut self,
        time: Duration,
        generation: &BigUint,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let (deadline, is_aside) = (self.watch.deadline, self.watch.is_aside);
        self.watch.deadline =
            [deadline, Instant::now().checked_add(time)].into_iter().flatten().min();
        self.watch.show_only(generation);
        let outcome = work(self);
        (self.watch.deadline, self.watch.is_aside) = (deadline, is_aside);
        match outcome {
            Err(error) if error.kind() == ErrorKind::TimedOut && !self.watch.is_over() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// A reservation of nothing yet.
    pub fn reservation(&self) -> Reservation {
        self.cache.budget().reservation()
    }

    /// Resizes a reservation for `what`, at the cost of the cache's results if it must.
    pub fn reserve(
        &mut self,
        reservation: &mut Reservation,
        bytes: usize,
        what: &str,
    ) -> Result<()> {
        self.contents.store.make_room(reservation, bytes).map_err(|Full| self.refusal(what))
    }

    /// The error for `what`, which did not fit.
    pub fn refusal(&self, what: &str) -> Error {
        self.cache.budget().refusal(what)
    }
}

/// The rule.
impl<'a> Run<'a> {
    pub fn rule(&self) -> &'a Rule {
        self.cache.rule()
    }

    /// Whether the next generation uses the second table of a rule that alternates.
    pub fn is_odd(&self, generation: &BigUint) -> bool {
        self.rule().alternates() && generation.bit(0)
    }

    /// Whether a shifted pattern evolves like the original.
    pub(super) fn allows_shifts(&self) -> bool {
        let allows =
            |grid: &Grid| matches!(grid.topology, Topology::Torus { .. }) && !self.is_triangular();
        self.rule().grid().is_none_or(allows)
    }

    /// Whether cells with an odd x + y have other neighbours than the rest.
    pub fn is_triangular(&self) -> bool {
        matches!(self.rule().family(), Family::LargerThanLife(rule) if rule.is_triangular())
    }
}

/// Trees.
impl Run<'_> {
    pub fn empty(&mut self) -> Root {
        Root::new(&mut self.contents.store, Tree::EMPTY)
    }

    pub fn population(&self, root: &Root) -> BigUint {
        root.tree().population(&self.contents.store)
    }

    pub fn bounding_box(&self, root: &Root) -> Option<Rect> {
        root.tree().bounding_box(&self.contents.store)
    }

    /// The live cells, counted from `origin`, which must be within 64-bit reach of them all.
    pub fn cells(&self, root: &Root, origin: &Point) -> impl Iterator<Item = Cell> {
        root.tree().flat_cells(&self.contents.store, origin)
    }

    /// The tree of some cells that are counted from `origin`. They may be asked for twice.
    pub fn tree_of<I: Iterator<Item = Cell>>(
        &mut self,
        cells: impl Fn() -> I,
        origin: &Point,
    ) -> Result<Root> {
        /// The cells between looks at the watch.
        const CHECK_EVERY: usize = 1 << 14;
        let watch = &self.watch;
        let goes_on = |(seen, _): &(usize, Cell)| seen % CHECK_EVERY != 0 || watch.check().is_ok();
        let root = Root::make(&mut self.contents.store, |store| {
            Tree::from_cells(
                store,
                cells().enumerate().take_while(goes_on).map(|(_, cell)| cell),
                origin,
            )
        });
        // A stop is for good, so a list that it cut short is never taken for whole.
        self.check().and(root)
    }

    /// [`Root::make`] for a walk that may be long, which is interrupted now and then for a poll.
    ///
    /// It then starts again from the top, so it must keep what it has done in jobs or in the memo.
    pub fn walk(
        &mut self,
        mut walk: impl FnMut(&mut Store, &mut Memo<Id>) -> Result<Tree, Full>,
    ) -> Result<Root> {
        let (mut memo, mut has_collected) = (PerEpoch::default(), false);
        loop {
            self.poll()?;
            let store = &mut self.contents.store;
            let memo = memo.of(store.epoch());
            match store.allowing(NODES_BETWEEN_POLLS, |store| walk(store, memo)) {
                Ok(Some(tree)) => return check_level(tree.level).map(|()| Root::new(store, tree)),
                Ok(None) => {}
                Err(Full) if std::mem::replace(&mut has_collected, true) => {
                    return Err(store.exhausted());
                }
                Err(Full) => store.keep_only_roots(),
            }
        }
    }

    pub fn shifted(&mut self, root: &Root, by: &Point) -> Result<Root> {
        check_level(by.bits())?;
        self.walk(|store, memo| root.tree().shifted_resuming(store, by, memo))
    }

    /// [`Self::shifted`], with what leaves a torus coming back in.
    pub fn shifted_on(&mut self, root: &Root, grid: Option<&Grid>, by: &Point) -> Result<Root> {
        if !grid.is_some_and(|grid| matches!(grid.topology, Topology::Torus { .. })) {
            return self.shifted(root, by);
        }
        check_level(by.bits())?;
        Root::make(&mut self.contents.store, |store| root.tree().shifted_on(store, grid, by))
    }

    pub fn combined(&mut self, first: &Root, how: SetOperation, second: &Root) -> Result<Root> {
        Root::make(&mut self.contents.store, |store| {
            first.tree().combined(store, how, second.tree())
        })
    }

    /// Takes in the cells of another cache, which `copy` builds in this one's store.
    pub fn copy_from(&mut self, copy: impl FnOnce(&mut Store) -> Result<Root>) -> Result<Root> {
        copy(&mut self.contents.store)
    }

    /// The same cells in another store.
    pub fn copy_into(&mut self, root: &Root, store: &mut Store) -> Result<Root> {
        let mut copying = Copying::default();
        while let Ok(copy) = copying.go_on(root.tree(), &self.contents.store, store) {
            match copy {
                Some(copy) => return Ok(copy),
                None => self.poll()?,
            }
        }
        // The store is full, and this makes room in it.
        drop(copying);
        Root::make(store, |store| root.tree().copied(&self.contents.store, store))
    }

    pub fn cropped(&mut self, root: &Root, rect: &Rect) -> Result<Root> {
        Root::make(&mut self.contents.store, |store| root.tree().cropped(store, rect))
    }

    /// The shift that turns `before` into exactly `after`, which must be none unless it `may_move`,
    /// and one that the rule cannot tell.
    pub fn shift_between(
        &mut self,
        before: &Root,
        after: &Root,
        may_move: bool,
    ) -> Result<Option<Point>> {
        if !may_move {
            return Ok((before.tree() == after.tree()).then(Point::default));
        }
        let shift =
            self.contents.store.with_room(|store| before.tree().shift_to(store, after.tree()))?;
        Ok(shift.filter(|Point { x, y }| !self.is_triangular() || x.bit(0) == y.bit(0)))
    }
}
