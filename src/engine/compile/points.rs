//! Chooses at how many points each table of counts by length is computed.
//!
//! A table needs one for each length that it can have, and its reader may need more. Those come
//! either by widening it, or by running its step at all of them. Where only some paths are wanted,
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
    /// For a pick: the number of its coding, and how many lanes that has.
    pub(crate) rung: usize,
    pub(crate) lanes: usize,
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
    /// No entry's shortest length is higher, and no entry's longest is lower.
    pub(crate) highest_shortest: isize,
    pub(crate) lowest_longest: isize,
}

impl Extremes {
    /// With each length times a `sign`: the lowest, and the highest of the entries' lowest.
    fn lows(self, sign: isize) -> [isize; 2] {
        if sign > 0 {
            [self.lowest, self.highest_shortest]
        } else {
            [-self.highest, -self.lowest_longest]
        }
    }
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

    /// The same for the paths of `least` to `most` moves. If any table is trimmed, it returns the
    /// first and the last length that a pass must then tell apart.
    pub(crate) fn trim(
        &mut self,
        extremes: &[Extremes],
        [shortest, longest]: [usize; 2],
        [least, most]: [usize; 2],
        stride: usize,
    ) -> Option<[usize; 2]> {
        let (least, most) = (least.clamp(shortest, longest), most.min(longest));
        let useful = [(-1, longest, least), (1, shortest, most)];
        let useful =
            useful.map(|(sign, best, bound)| self.last_useful(extremes, sign, [best, bound]));
        let (steps, mut widest) = (&mut self.steps, None);
        for (index, &Extremes { lowest, highest, .. }) in extremes.iter().enumerate() {
            let inputs = steps[index].inputs().map(|input| &steps[input]);
            let bound =
                inputs.fold(steps[index].bound, |bound, it| bound - it.bound + it.points.kept());
            let span = bound.within(lowest, highest);
            let trimmed =
                Some(span.trimmed(useful[0][index], useful[1][index], stride)).filter(|it| {
                    it.lengths(stride) as f64 <= WORTH_TRIMMING * span.lengths(stride) as f64
                });
            widest = widest.max(trimmed.map(|_| span.lengths(stride)));
            steps[index].points = Points { span, trimmed, ..Points::default() };
        }
        choose(steps, self.closing.tables, stride);
        let [one, other] = self.closing.tables.map(|half| steps[half].points.kept());
        let Span { lowest, highest, .. } = one + other;
        let [lowest, highest] =
            [lowest, highest].map(|it| self.closing.rebate.saturating_add_signed(it));
        let first = shortest + lowest.saturating_sub(shortest).next_multiple_of(stride);
        widest.map(|widest| [first, highest.min(longest).max(first + (widest - 1) * stride)])
    }

    /// For each table, the highest length that can be part of a path within the `bound`, where the
    /// `best` path is the shortest. With a `sign` of −1, the lowest, where it is the longest.
    fn last_useful(&self, extremes: &[Extremes], sign: isize, lengths: [usize; 2]) -> Vec<isize> {
        let (steps, [one, other]) = (&self.steps, self.closing.tables);
        let [best, bound] = lengths.map(|length| sign * length as isize);
        let lowest = |table: usize| extremes[table].lows(sign)[0];
        let floor = |step: &Step| (sign * step.bound.lowest).min(sign * step.bound.highest);
        let mut useful = vec![isize::MIN; steps.len()];
        for (half, rest) in [(one, other), (other, one)] {
            useful[half] = bound - sign * self.closing.rebate as isize - lowest(rest);
        }
        for (index, step) in steps.iter().enumerate().rev() {
            // With an entry's best way in its place, a path is still no better than the best.
            useful[index] = useful[index].min(extremes[index].lows(sign)[1] + bound - best);
            let above_floor = |input: usize| lowest(input) - floor(&steps[input]);
            let least = floor(step) + step.inputs().map(above_floor).sum::<isize>();
            for input in step.inputs() {
                useful[input] = useful[input].max(useful[index] - least + lowest(input));
            }
        }
        useful.into_iter().map(|length| sign * length).collect()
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
