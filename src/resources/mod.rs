//! What a job may use (threads, vectors and memory), and who watches it.

mod memory;
mod progress;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use progress::Progress;

use crate::error::{Error, Result};
use progress::Ledger;

/// The program itself, its stacks and its buffers.
pub(crate) const PROCESS_BYTES: f64 = 8e6;
/// Asking the system for its limits takes longer than a job this small.
const SURELY_AVAILABLE: f64 = 32e6;

/// More would only get in each other's way.
const THREADS_PER_CORE: usize = 8;
const BYTES_PER_THREAD: u64 = 10_000_000;
const POOLS: usize = 16;
/// Starting the threads takes a good part of this many seconds.
const WORTH_THREADS: f64 = 1e-3;

pub(crate) type Hook<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// Whatever is costly to find out or to start is left until a job needs it. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct Resources<'a> {
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) memory: Option<u64>,
    pub(crate) hook: Option<Hook<'a>>,
    /// The vector instructions, if not the best that the processor has.
    pub(crate) level: Option<Level>,
    /// Whether new jobs run on the same threads.
    keeps_threads: bool,
    /// The bytes of `memory` that its caller holds.
    taken: f64,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// Each has half the threads of the one before.
    pools: Arc<[OnceLock<Option<ThreadPool>>; POOLS]>,
    pool_in_use: AtomicUsize,
    available: OnceLock<u64>,
    held_bytes: AtomicU64,
    ledger: Ledger,
}

impl Resources<'_> {
    /// The same limits and hook, for a job that starts from no progress.
    pub(crate) fn for_new_job(&self) -> Self {
        let pools = if self.keeps_threads { self.shared.pools.clone() } else { Arc::default() };
        Self { shared: Arc::new(Shared { pools, ..Shared::default() }), ..*self }
    }

    /// For many jobs in a row, under the same limits. New threads would each begin another heap.
    pub(crate) fn keeping_threads(&self) -> Self {
        Self { keeps_threads: true, ..self.for_new_job() }
    }

    /// For jobs that run while so many more bytes are held. The system knows of those by itself.
    pub(crate) fn beside(&self, bytes: usize) -> Self {
        let taken = self.memory.map_or(0.0, |_| self.taken + bytes as f64);
        Self { taken, ..self.clone() }
    }

    pub(crate) fn level(&self) -> Level {
        self.level.unwrap_or_else(Level::new)
    }

    /// The most bytes that the job may hold at once.
    pub(crate) fn budget(&self) -> u64 {
        self.memory.unwrap_or_else(|| {
            // Threads reserve address space, which counts against its limit.
            self.pool();
            *self.shared.available.get_or_init(memory::available)
        })
    }

    pub(crate) fn fits(&self, bytes: f64) -> bool {
        (self.memory.is_none() && bytes <= SURELY_AVAILABLE)
            || bytes + self.taken <= self.budget() as f64
    }

    /// To be called before allocating, with all that the job will then hold.
    pub(crate) fn afford(&self, bytes: f64) -> Result<()> {
        if self.fits(bytes) {
            Ok(())
        } else {
            Err(Error::OverBudget { needed: bytes + self.taken, budget: self.budget() })
        }
    }

    /// Each thread takes memory, so what nearly fits is prepared again for fewer of them.
    pub(crate) fn with_threads_that_fit<R>(
        &self,
        mut prepare: impl FnMut() -> Result<R>,
    ) -> Result<R> {
        loop {
            match prepare() {
                Err(Error::OverBudget { needed, budget })
                    if needed < self.thread_count() as f64 * budget as f64
                        && self.pool().is_some() =>
                {
                    self.shared.pool_in_use.fetch_add(1, Relaxed);
                }
                outcome => return outcome,
            }
        }
    }

    /// Notes what earlier stages hold while later ones run.
    pub(crate) fn hold(&self, bytes: f64) {
        self.shared.held_bytes.store(bytes as u64, Relaxed);
    }

    pub(crate) fn held(&self) -> f64 {
        self.shared.held_bytes.load(Relaxed) as f64
    }

    /// Runs work that must come before the rest of the job can be announced, and so is no progress.
    pub(crate) fn prelude<R>(&self, work: impl FnOnce() -> R) -> R {
        self.shared.ledger.apart(work)
    }

    /// Announces work of a forecast duration, which calls of `advance` then use up.
    pub(crate) fn expect(&self, seconds: f64) {
        self.shared.ledger.announce(seconds, seconds);
    }

    /// The same for work that would take one core so long, and that the threads will share.
    pub(crate) fn expect_shared(&self, seconds: f64) {
        self.shared.ledger.announce(seconds, self.shared_seconds(seconds));
    }

    /// How long work takes that would take one core so long. Threads wait for each other and for
    /// memory.
    pub(crate) fn shared_seconds(&self, seconds: f64) -> f64 {
        1.1 * seconds / (self.threads_for(seconds) as f64).powf(0.8)
    }

    pub(crate) fn advance(&self, seconds: f64) -> Result<()> {
        self.shared.ledger.advance(seconds);
        self.check()
    }

    /// Reports progress and fails if the caller wants to stop. Long loops call it often.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(hook) = self.hook else { return Ok(()) };
        match hook(self.shared.ledger.progress()) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }

    /// Starts the threads, so it is not for small jobs.
    pub(crate) fn thread_count(&self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    /// How many threads would share work that takes one core so long.
    pub(crate) fn threads_for(&self, seconds: f64) -> usize {
        if seconds > WORTH_THREADS { self.thread_count() } else { 1 }
    }

    /// Runs long work on one of the threads, from where it is quicker to hand out parts of it.
    pub(crate) fn on_pool<R: Send>(&self, seconds: f64, work: impl FnOnce() -> R + Send) -> R {
        match (seconds > WORTH_THREADS).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Applies `work` to each item, in parallel if it is `worth_threads`. Results keep their order.
    pub(crate) fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        worth_threads: bool,
        work: impl Fn(T) -> Result<R> + Send + Sync,
    ) -> Result<Vec<R>> {
        match (worth_threads && items.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => {
                pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect())
            }
            None => items.into_iter().map(work).collect(),
        }
    }

    /// Does both, at once if it is `worth_threads`.
    pub(crate) fn join<A: Send, B: Send>(
        &self,
        worth_threads: bool,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match worth_threads.then(|| self.pool()).flatten() {
            Some(pool) => pool.join(one, other),
            None => (one(), other()),
        }
    }

    /// `None` for one thread, which is also what is left if the system grants no more.
    fn pool(&self) -> Option<&ThreadPool> {
        let halvings = self.shared.pool_in_use.load(Relaxed);
        let start = || {
            let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
            let threads =
                self.threads.map_or(cores, NonZeroUsize::get).min(THREADS_PER_CORE * cores);
            // Each thread has registers of its own, which a small budget must still hold.
            let threads = self
                .memory
                .map_or(threads, |bytes| threads.min((bytes / BYTES_PER_THREAD) as usize));
            let threads = threads >> halvings;
            let pool = (threads > 1)
                .then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())??;
            if memory::address_space().is_some() {
                // A thread's first allocation reserves its heap, and the budget must see that.
                pool.broadcast(|_| std::hint::black_box(Box::new(0)));
            }
            Some(pool)
        };
        self.shared.pools.get(halvings)?.get_or_init(start).as_ref()
    }
}
