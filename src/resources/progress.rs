//! How much work a job has announced, and how much of it is done.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It is 0 while the whole is unknown.
    pub done: f64,
    /// How long the whole job should take, once there is a plan.
    pub forecast: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Ledger {
    /// What the work would take one core, and what it should take the job's threads.
    expected_nanos: AtomicU64,
    forecast_nanos: AtomicU64,
    done_nanos: AtomicU64,
    preludes: AtomicU64,
}

impl Ledger {
    pub(super) fn announce(&self, work: f64, duration: f64) {
        self.expected_nanos.fetch_add(nanos(work), Relaxed);
        self.forecast_nanos.fetch_add(nanos(duration), Relaxed);
    }

    pub(super) fn advance(&self, work: f64) {
        self.done_nanos.fetch_add(nanos(work), Relaxed);
    }

    /// Shows no progress meanwhile, and starts afresh after.
    pub(super) fn apart<R>(&self, work: impl FnOnce() -> R) -> R {
        self.preludes.fetch_add(1, Relaxed);
        let result = work();
        for nanos in [&self.expected_nanos, &self.forecast_nanos, &self.done_nanos] {
            nanos.store(0, Relaxed);
        }
        self.preludes.fetch_sub(1, Relaxed);
        result
    }

    pub(super) fn progress(&self) -> Progress {
        let expected = self.expected_nanos.load(Relaxed);
        let most = if self.preludes.load(Relaxed) > 0 { 0 } else { expected };
        let done = self.done_nanos.load(Relaxed).min(most);
        let forecast = Duration::from_nanos(self.forecast_nanos.load(Relaxed));
        Progress {
            done: done as f64 / expected.max(1) as f64,
            forecast: (expected > 0).then_some(forecast),
        }
    }
}

fn nanos(seconds: f64) -> u64 {
    (seconds.min(1e9) * 1e9) as u64
}
