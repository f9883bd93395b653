//! Chooses at how many points each table of counts by length is computed.
//!
//! A table needs one for each length that it can have, and its reader may need more. Those come
//! either by widening it, or by running its step at all of them. Where only short paths are wanted,
//! a table may be *trimmed* of the lengths that none of them can use.

use super::schedule::Schedule;
use super::span::Span;
use super::step::Step;
use crate::engine::cost;

/// A point takes so many times as long as a residue of a count, for its weights.
const DEARER_POINT: f32 = 3.0;
/// A table is trimmed if that leaves no more than this share of its lengths.
const WORTH_TRIMMING: f64 = 0.65;

#[derive(Clone, Copy, Default)]
pub(crate) struct Points {
    /// At how many the step runs, unless a pass has fewer.
    pub(crate) count: usize,
    /// The lengths of its result, and those that are left if that is trimmed.
    pub(crate) span: Span,
    pub(crate) trimmed: Option<Span>,
}

impl Points {
    /// The lengths that the table's reader sees.
    pub(crate) fn kept(&self) -> Span {
        self.trimmed.unwrap_or(self.span)
    }
}

/// The lengths that were found in one table.
#[derive(Clone, Copy)]
pub(crate) struct Extremes {
    pub(crate) lowest: isize,
    pub(crate) highest: isize,
    /// No entry's shortest length is higher.
    pub(crate) highest_shortest: isize,
}

impl Schedule {
    /// Fits the points to the tables' `extremes`, and trims none.
    pub(crate) fn fit_points(&mut self, extremes: &[Extremes], stride: usize) {
        for (step, &Extremes { lowest, highest, .. }) in self.steps.iter_mut().zip(extremes) {
            step.points =
                Points { span: Span { lowest, highest, ..step.bound }, ..Points::default() };
        }
        choose(&mut self.steps, self.closing.tables, stride);
    }

    /// The same for paths from the `shortest` length to the `most`. Returns how many points a pass
    /// then needs, if any table is trimmed.
    pub(crate) fn trim(
        &mut self,
        extremes: &[Extremes],
        [shortest, most]: [usize; 2],
        stride: usize,
    ) -> Option<usize> {
        let useful = self.highest_useful(extremes, [shortest, most]);
        let (steps, mut needed) = (&mut self.steps, None);
        for (index, &Extremes { lowest, highest, .. }) in extremes.iter().enumerate() {
            let saved = |it: usize| steps[it].bound.highest - steps[it].points.kept().highest;
            let (bound, saved) =
                (steps[index].bound, steps[index].inputs().map(saved).sum::<isize>());
            let span = Span { lowest, highest: highest.min(bound.highest - saved), ..bound };
            let trimmed =
                Some(Span { highest: useful[index].min(span.highest), ..span }).filter(|it| {
                    it.lengths(stride) as f64 <= WORTH_TRIMMING * span.lengths(stride) as f64
                });
            needed = needed.max(trimmed.map(|_| span.lengths(stride)));
            steps[index].points = Points { count: 0, span, trimmed };
        }
        choose(steps, self.closing.tables, stride);
        let halves = self.closing.tables.map(|half| steps[half].points.kept().highest);
        let longest = self.closing.rebate.saturating_add_signed(halves[0] + halves[1]);
        needed.map(|needed| needed.max((longest - shortest) / stride + 1))
    }

    /// For each table, the highest length that can be part of a path of at `most` so many moves.
    fn highest_useful(&self, extremes: &[Extremes], [shortest, most]: [usize; 2]) -> Vec<isize> {
        let (steps, [one, other]) = (&self.steps, self.closing.tables);
        let excess = (most - shortest).min(i32::MAX as usize / 2) as isize;
        let mut useful = vec![isize::MIN; steps.len()];
        for (half, rest) in [(one, other), (other, one)] {
            useful[half] =
                shortest as isize + excess - self.closing.rebate as isize - extremes[rest].lowest;
        }
        for (index, step) in steps.iter().enumerate().rev() {
            // With an entry's shortest way in its place, a path is still at least the shortest.
            useful[index] = useful[index].min(extremes[index].highest_shortest + excess);
            let above_bound = |input: usize| extremes[input].lowest - steps[input].bound.lowest;
            let least = step.bound.lowest + step.inputs().map(above_bound).sum::<isize>();
            for input in step.inputs() {
                useful[input] = useful[input].max(useful[index] - least + extremes[input].lowest);
            }
        }
        useful
    }
}

/// By the bounds on their lengths alone.
pub(super) fn guess(steps: &mut [Step], halves: [usize; 2], stride: usize) {
    steps.iter_mut().for_each(|step| step.points.span = step.bound);
    choose(steps, halves, stride);
}

/// The closing reads the `halves` at every point, and paths' lengths are a `stride` apart.
fn choose(steps: &mut [Step], halves: [usize; 2], stride: usize) {
    // Either way, each further point costs the same. So the choice does not depend on the reader.
    let (mut prices, mut is_widened) = (Vec::<f32>::new(), Vec::new());
    for step in &mut *steps {
        step.points.count = step.points.span.lengths(stride);
        let widening =
            cost::new_lane(step.entries as f32, step.points.kept().lengths(stride) as f32);
        let own = DEARER_POINT * step.work.per_plane;
        let running = own + step.inputs().map(|input| prices[input]).sum::<f32>();
        let widens = widening < running || step.points.trimmed.is_some();
        prices.push(if widens { widening } else { running });
        is_widened.push(widens);
    }
    let mut wanted = vec![0; steps.len()];
    halves.into_iter().for_each(|half| wanted[half] = usize::MAX);
    for (index, step) in steps.iter_mut().enumerate().rev() {
        if !is_widened[index] {
            step.points.count = step.points.count.max(wanted[index]);
        }
        step.inputs().for_each(|input| wanted[input] = step.points.count.max(wanted[input]));
    }
}
