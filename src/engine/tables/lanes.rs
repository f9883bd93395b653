//! Which of a coding's lanes a pass computes, and how many of them each table has.

use std::ops::Range;

use num_integer::Integer;

use super::vector::{GANG, LANES};
use crate::engine::compile::{Schedule, Step};
use crate::engine::cost;
use crate::engine::numbers::Coding;

/// With more entries, a step gains nothing from running several chunks at once.
const GANGED_ENTRIES: f64 = 2000.0;
const MOST_CREWS: usize = 16;
/// A table must have so many entries for any crews, and for each derivative that each sums.
const LEAST_ENTRIES_FOR_CREWS: f64 = 2e4;
const ENTRIES_PER_SUM: f64 = 16.0;

/// How the first lanes of a small region's table imply the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Growth {
    None,
    /// The pass has all the primes, and short numbers need few.
    Primes,
    /// The pass has a run of one prime's points, and polynomials of low degree need few.
    Points {
        stride: usize,
    },
    /// Each table has a coding of its own, on a [ladder](crate::engine::ladder).
    Rungs {
        stride: usize,
    },
}

impl Growth {
    pub(super) fn is_by_length(self) -> bool {
        matches!(self, Self::Points { .. } | Self::Rungs { .. })
    }
}

#[derive(Clone)]
pub(super) struct Lanes {
    pub(super) range: Range<usize>,
    pub(super) growth: Growth,
    /// Whether small tables run several chunks at once, which takes more registers.
    pub(super) has_gangs: bool,
}

impl Lanes {
    /// The first so many.
    pub(super) fn new(count: usize, growth: Growth) -> Self {
        Self { range: 0..count, growth, has_gangs: growth.is_by_length() }
    }

    pub(super) fn fixed(count: usize) -> Self {
        Self::new(count, Growth::None)
    }

    /// If these are the first pass's share of the coding's lanes: how many take them all.
    pub(super) fn shares(&self, coding: &Coding) -> usize {
        coding.lanes() / self.run(coding) * self.run(coding).div_ceil(self.range.len())
    }

    /// Those of a later pass. Passes that take all take them again.
    pub(super) fn of_pass(&self, index: usize, coding: &Coding) -> Self {
        let (run, len) = (self.run(coding), self.range.len());
        let (runs, shares) = (index % self.shares(coding)).div_rem(&run.div_ceil(len));
        let first = runs * run + shares * len;
        Self { range: first..(first + len).min(runs * run + run), ..*self }
    }

    /// Lanes come in runs of so many, and no pass has some of two.
    fn run(&self, coding: &Coding) -> usize {
        if let Growth::Points { .. } = self.growth { coding.points } else { coding.lanes() }
    }

    /// How many planes the step's result has, and how many of them share a vector.
    pub(super) fn of(&self, step: &Step) -> (usize, usize) {
        self.with_slack(step, 0.0)
    }

    /// The same, if its numbers are known to be so many bits shorter than their bound.
    pub(super) fn with_slack(&self, step: &Step, slack: f64) -> (usize, usize) {
        let needed = match self.growth {
            Growth::Primes => cost::planes(step.bits - slack),
            Growth::Points { .. } => step.points.count.min(self.range.len()),
            Growth::Rungs { .. } => return (step.points.lanes, spread(step, step.points.lanes)),
            Growth::None => self.range.len(),
        };
        let spread = spread(step, needed);
        // Spare lanes cost nothing to fill, and put off the next widening.
        let free =
            if step.entries < cost::LARGE_TABLE { needed.next_multiple_of(spread) } else { needed };
        (free.min(self.range.len()), spread)
    }

    /// The same on the way back. Derivatives are as long as the total, so they take all primes.
    pub(super) fn back(&self, step: &Step) -> (usize, usize) {
        match self.growth {
            Growth::Primes => (self.range.len(), spread(step, self.range.len())),
            _ => self.of(step),
        }
    }

    /// Into how many tasks the way back cuts a step's bundles, where it has no other work for
    /// threads. Each sums derivatives of its own, so for odds this must not depend on the threads.
    pub(super) fn crews(&self, step: &Step) -> usize {
        let (planes, spread) = self.back(step);
        if planes > spread || step.entries < LEAST_ENTRIES_FOR_CREWS {
            return 1;
        }
        ((step.entries / step.operand_entries / ENTRIES_PER_SUM) as usize).clamp(1, MOST_CREWS)
    }

    /// How many planes are left of the step's result, if it is trimmed.
    pub(super) fn trimmed(&self, step: &Step) -> Option<usize> {
        let Growth::Points { stride } = self.growth else { return None };
        step.points.trimmed.map(|span| span.lengths(stride))
    }

    /// How many planes its reader finds.
    pub(super) fn kept(&self, step: &Step) -> usize {
        self.trimmed(step).unwrap_or_else(|| self.of(step).0)
    }

    /// How many chunks of the step run at once. Points share a prime, and in a small table it takes
    /// longer to read an operation than to do it.
    pub(super) fn gang(&self, step: &Step) -> usize {
        let is_small = step.most_entries.max(step.operand_entries) <= GANGED_ENTRIES;
        if is_small && self.has_gangs { GANG } else { 1 }
    }

    /// Of one core, for all that a total without scores does in a step.
    pub(super) fn seconds(&self, schedule: &Schedule, step: &Step) -> f64 {
        cost::seconds(step.work, self.of(step).0) + self.widening_for_step(schedule, step)
    }

    /// Of one core, to widen the tables that a step reads and to trim its own.
    pub(super) fn widening_for_step(&self, schedule: &Schedule, step: &Step) -> f64 {
        let planes = self.of(step).0;
        let trimming = self.trimmed(step).map_or(0.0, |kept| {
            cost::interpolating_seconds(step.entries, planes, kept)
                + cost::evaluating_seconds(step.entries, kept, kept)
        });
        trimming
            + step.inputs().map(|input| self.widening(&schedule.steps[input], planes)).sum::<f64>()
    }

    pub(super) fn widening_for_closing(&self, Schedule { steps, closing, .. }: &Schedule) -> f64 {
        closing.tables.iter().map(|&half| self.widening(&steps[half], self.range.len())).sum()
    }

    fn widening(&self, made_by: &Step, planes: usize) -> f64 {
        match (self.growth, self.kept(made_by)) {
            (Growth::Rungs { .. }, held) => cost::climbing_seconds(made_by.entries, held, planes),
            (_, held) => cost::widening_seconds(made_by.entries, held, planes),
        }
    }
}

/// How many of so many planes share a vector.
pub(super) fn spread(step: &Step, planes: usize) -> usize {
    cost::residues_per_vector(
        step.outer_slots(),
        step.work,
        [step.entries, step.operand_entries],
        planes,
    )
}

/// The same where only some words are wanted, too few to fill the other lanes.
pub(super) fn spread_for_picks(planes: usize) -> usize {
    planes.next_power_of_two().min(LANES)
}
