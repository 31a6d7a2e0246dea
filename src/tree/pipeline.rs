//! Adds to a store on a second thread, while the first goes on reading.

use crate::store::{Full, Store};
use std::mem;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

/// A thread is started only after this many items, which take about a millisecond.
const ITEMS_ALONE: usize = 1 << 14;

/// Batches are sent once they have this many items in all, and this many sendings may wait.
const ITEMS_AT_A_TIME: usize = 1 << 11;
const WAITING: usize = 4;

/// Under a lower limit one thread does all, so that the store can give memory back to the reader.
const LEAST_LIMIT: usize = 512 << 20;

/// The part of building a tree that needs the store.
pub(crate) trait Stage: Default + Send + 'static {
    type Batch: Send;

    fn add(&mut self, store: &mut Store, batch: Self::Batch) -> Result<(), Full>;
}

/// Hands batches to a stage, in order.
///
/// From the first batch until [`Self::finish`], the store may be away on the other thread. An empty
/// one under the same budget stands in its place, and nothing may be added to that.
pub(crate) struct Pipeline<S: Stage> {
    stage: S,
    items: usize,
    unsent: Vec<S::Batch>,
    helper: Option<Helper<S>>,
}

/// The store and the stage, and whether every batch had room.
type Returned<S> = (Store, S, Result<(), Full>);

struct Helper<S: Stage> {
    sender: SyncSender<Vec<S::Batch>>,
    thread: JoinHandle<Option<Returned<S>>>,
}

impl<S: Stage> Default for Pipeline<S> {
    fn default() -> Self {
        Self { stage: S::default(), items: 0, unsent: Vec::new(), helper: None }
    }
}

impl<S: Stage> Pipeline<S> {
    /// `items` is a measure of the batch's work.
    pub fn add(&mut self, store: &mut Store, batch: S::Batch, items: usize) -> Result<(), Full> {
        self.items += items;
        let Some(helper) = &self.helper else {
            self.stage.add(store, batch)?;
            if self.items >= ITEMS_ALONE {
                self.items = 0;
                self.start(store);
            }
            return Ok(());
        };
        self.unsent.push(batch);
        if self.items >= ITEMS_AT_A_TIME {
            self.items = 0;
            if helper.sender.send(mem::take(&mut self.unsent)).is_err() {
                return self.join(store);
            }
        }
        Ok(())
    }

    /// If the system refuses the thread, this one goes on alone.
    fn start(&mut self, store: &mut Store) {
        if store.threads() == 1 || store.budget().limit() < LEAST_LIMIT {
            return;
        }
        let Ok(stand_in) = Store::new(store.budget(), store.layout()) else { return };
        let (give, take) = mpsc::channel::<(Store, S)>();
        let (sender, receiver) = mpsc::sync_channel::<Vec<S::Batch>>(WAITING);
        let work = move || {
            let (mut store, mut stage) = take.recv().ok()?;
            let outcome =
                receiver.into_iter().flatten().try_for_each(|batch| stage.add(&mut store, batch));
            Some((store, stage, outcome))
        };
        if let Ok(thread) = thread::Builder::new().spawn(work) {
            let given = give.send((mem::replace(store, stand_in), mem::take(&mut self.stage)));
            assert!(given.is_ok(), "the thread waits for the store");
            self.helper = Some(Helper { sender, thread });
        }
    }

    fn join(&mut self, store: &mut Store) -> Result<(), Full> {
        let Some(Helper { sender, thread }) = self.helper.take() else { return Ok(()) };
        // If the thread has ended, its outcome says why.
        let _ = sender.send(mem::take(&mut self.unsent));
        drop(sender);
        let ended = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let outcome;
        (*store, self.stage, outcome) = ended.expect("it was given the store");
        outcome
    }

    /// Waits for every batch to be added, and puts the store back.
    pub fn finish(mut self, store: &mut Store) -> Result<S, Full> {
        self.join(store).map(|()| mem::take(&mut self.stage))
    }
}

/// After a failed read, the store's memory is given back before the error is.
impl<S: Stage> Drop for Pipeline<S> {
    fn drop(&mut self) {
        if let Some(Helper { sender, thread }) = self.helper.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
