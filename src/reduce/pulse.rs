//! Lets the tightest loops be cancelled, at the price of one addition a turn.

use crate::error::Result;
use crate::resources::Resources;

/// A few milliseconds of the slowest steps.
const STEPS_BETWEEN_CHECKS: usize = 1 << 15;

pub(super) struct Pulse<'r> {
    resources: &'r Resources<'r>,
    steps: usize,
}

impl<'r> Pulse<'r> {
    /// The first beat checks, so that even the smallest job hears of a wish to stop.
    pub(super) fn new(resources: &'r Resources<'r>) -> Self {
        Self { resources, steps: STEPS_BETWEEN_CHECKS }
    }

    /// Notes so many steps of work, each on about one cell, junction or word of a number.
    #[inline]
    pub(super) fn beat(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < STEPS_BETWEEN_CHECKS {
            return Ok(());
        }
        self.steps = 0;
        self.resources.check()
    }
}
