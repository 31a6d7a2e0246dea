//! The dense engine's threads.

use rayon::{ThreadPool, ThreadPoolBuilder};

const STACK_BYTES: usize = 512 << 10;

/// Threads that wait between runs. A forked process inherits their pool but not the threads, so it
/// starts its own.
#[derive(Default)]
pub(super) struct Pool {
    threads: Option<ThreadPool>,
    /// The process that started them.
    process: u32,
}

impl Pool {
    /// Has this many threads ready, and says whether the system gave them.
    pub fn start(&mut self, threads: usize) -> bool {
        self.forget_inherited();
        if self.threads.as_ref().is_none_or(|pool| pool.current_num_threads() != threads) {
            let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
            (self.threads, self.process) = (builder.build().ok(), std::process::id());
        }
        self.threads.is_some()
    }

    /// The threads of the last [`start`](Self::start).
    pub fn threads(&self) -> Option<&ThreadPool> {
        self.threads.as_ref()
    }

    /// To drop an inherited pool would take locks that its threads may have held at the fork.
    fn forget_inherited(&mut self) {
        std::mem::forget(self.threads.take_if(|_| self.process != std::process::id()));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.forget_inherited();
    }
}
