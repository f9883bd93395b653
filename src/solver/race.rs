//! Trying a job for a while only, where another way to the answer may be quicker.
//!
//! The clock decides which way gives an answer, and never what the answer is.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::base::Solver;
use crate::error::{Error, Result};
use crate::resources::Progress;

/// Too short for anyone to notice.
pub(super) const MOMENT: Duration = Duration::from_millis(100);

impl Solver<'_> {
    /// `None` if `job` is forecast to outlast the `allowance`, or does so without a forecast.
    pub(super) fn within<R>(
        &self,
        allowance: Duration,
        job: impl FnOnce(&Solver) -> Result<R>,
    ) -> Result<Option<R>> {
        let (start, overdue) = (Instant::now(), AtomicBool::new(false));
        let hook = |progress: Progress| {
            if progress.forecast.unwrap_or_else(|| start.elapsed()) > allowance {
                overdue.store(true, Relaxed);
                return ControlFlow::Break(());
            }
            self.resources.hook.map_or(ControlFlow::Continue(()), |hook| hook(progress))
        };
        match job(&self.clone().watch(&hook)) {
            Err(Error::Cancelled) if overdue.load(Relaxed) => self.resources.check().map(|()| None),
            outcome => outcome.map(Some),
        }
    }

    /// Gives two ways to one answer ever longer turns, until either finds it.
    pub(super) fn race<R>(
        &self,
        by_counting: impl Fn(&Solver) -> Result<R>,
        by_walking: impl Fn(&Solver) -> Result<R>,
    ) -> Result<R> {
        let mut allowance = MOMENT;
        loop {
            match self.within(allowance, &by_counting) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => {}
                Err(Error::OverBudget { .. }) => return by_walking(self),
                Err(error) => return Err(error),
            }
            match self.within(allowance, &by_walking) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => {}
                Err(Error::OverBudget { .. }) => return by_counting(self),
                Err(error) => return Err(error),
            }
            allowance *= 4;
        }
    }
}
