//! The most memory that a pass holds, found by playing it through with sizes in place of tables.

mod held;
mod workspace;

use std::ops::Add;

use super::lanes::{Growth, Lanes};
use crate::engine::compile::{Closing, Form, Schedule, Step};
use crate::engine::cost::{MAPPED_ENTRIES, TINY_TABLE};
use crate::engine::shape;
use held::Held;

/// What each plane takes besides its entries.
const PLANE: f64 = 150.0;
/// The heap has gaps.
const HEAP_WASTE: f64 = 1.32;
/// The share of what one step of a wave frees that others can use, as each thread has its own heap.
const REUSED_AT_ONCE: f64 = 0.3;
/// For all that is too small to reckon.
const MARGIN: f64 = 1.04;

pub(super) struct Footprint<'a> {
    schedule: &'a Schedule,
    lanes: &'a Lanes,
    parts: f64,
    threads: f64,
}

impl<'a> Footprint<'a> {
    pub(super) fn new(
        schedule: &'a Schedule,
        lanes: &'a Lanes,
        parts: usize,
        threads: usize,
    ) -> Self {
        let (parts, threads) = (parts as f64, threads as f64);
        Self { schedule, lanes, parts, threads }
    }

    /// In bytes, for a pass that finds only the total.
    pub(super) fn of_total(&self) -> f64 {
        let (steps, mut readers) = (&self.schedule.steps, self.schedule.readers());
        let (mut live, mut resident, mut peak) = (Held::default(), Held::default(), 0.0);
        let mut reach = |now: Held| {
            resident = Held { mapped: now.mapped, ..resident.max(now) };
            peak = self.bytes_of(resident).max(peak);
        };
        for wave in self.schedule.waves() {
            // Only a few steps are under way at once. The others hold their inputs or their result.
            let (mut during, mut passing) = (live, Vec::new());
            for step in wave.iter().map(|&step| &steps[step]) {
                let mut freed = Held::default();
                for input in step.inputs() {
                    readers[input] -= 1;
                    freed = freed + self.table(&steps[input]) * f64::from(readers[input] == 0);
                }
                let growth = self.table(step) - freed;
                let frees_below = step.below.is_some_and(|below| readers[below] == 0);
                let under_way = self.under_way(step, frees_below);
                let least = (self.table(step) - freed * REUSED_AT_ONCE).zip(under_way, f64::min);
                let least = least.max(Held::default());
                passing.push(under_way - least);
                (live, during) = (live + growth, during + least);
            }
            passing.sort_by(|one, other| self.bytes_of(*other).total_cmp(&self.bytes_of(*one)));
            reach(passing.into_iter().take(2 * self.threads as usize).fold(during, Held::add));
        }
        // Whole tables are widened before the first slice, and stay so.
        let slice_below = |step: &Step| step.below.map(|it| &steps[it]).filter(|it| it.is_sliced());
        let sliced = || self.schedule.sliced_steps().map(|step| step.1);
        let lasting = |step: &Step| match slice_below(step) {
            Some(_) => Held::default(),
            None => self.widenings(step, self.lanes.of(step).0),
        };
        live = sliced().map(lasting).fold(live, Held::add);
        for step in sliced() {
            reach(live + self.under_way(step, slice_below(step).is_some()) - lasting(step));
            let freed = slice_below(step).map_or(Held::default(), |below| self.table(below));
            live = live + self.table(step) - freed;
        }
        let halves = self.schedule.closing.tables.map(|half| &steps[half]);
        for half in halves.into_iter().filter(|half| half.entries < TINY_TABLE) {
            live =
                live + self.plane(half) * (self.lanes.range.len() - self.lanes.kept(half)) as f64;
        }
        reach(live + Held::workspace(self.closing_workspace()));
        peak + self.shared_workspace()
    }

    /// The first step of each segment, and the bytes, for a pass that runs back over its tables.
    /// They are all kept if that takes no more than `roomy`.
    pub(super) fn of_retrace(&self, roomy: f64, form: Form) -> (Vec<usize>, f64) {
        let has_adjoints = form == Form::Backward;
        let (steps, adjoint) = (&self.schedule.steps, f64::from(has_adjoints));
        let all_planes = self.lanes.range.len();
        let sizes: Vec<f64> = steps.iter().map(|step| self.bytes_of(self.table(step))).collect();
        let (all, largest) = (sizes.iter().sum::<f64>(), sizes.iter().copied().fold(0.0, f64::max));
        let longest = if all <= roomy { all } else { (all * largest).sqrt() };
        let (mut segments, mut length) = (vec![0], 0.0);
        let (mut kept, mut segment, mut most, mut working) = Default::default();
        for (index, step) in steps.iter().enumerate() {
            if length + sizes[index] > longest * 1.001 {
                segments.push(index);
                (length, segment) = (0.0, Held::default());
            }
            length += sizes[index];
            let first = segments[segments.len() - 1];
            kept = step
                .inputs()
                .filter(|&input| input < first)
                .fold(kept, |kept: Held, input| kept + self.table(&steps[input]));
            segment = segment + self.table(step);
            most = Held::max(most, segment);
            let planes = if has_adjoints { self.lanes.back(step).0 } else { self.lanes.of(step).0 };
            let adjoints = step.inputs().map(|input| self.plane(&steps[input]));
            let adjoints = adjoints.fold(self.plane(step), Held::add) * (adjoint * planes as f64);
            let workspace = Held::workspace(self.step_workspace(step, form));
            working = Held::max(working, adjoints + self.widenings(step, planes) + workspace);
        }
        let Closing { tables, is_symmetric, .. } = &self.schedule.closing;
        let halves = tables[usize::from(*is_symmetric)..].iter().map(|&half| &steps[half]);
        let in_all_lanes = |half: &Step| match self.lanes.growth {
            Growth::Rungs { .. } => self.widening(half, all_planes),
            _ => self.plane(half) * (adjoint * all_planes as f64),
        };
        let closing = Held::workspace(self.closing_workspace());
        working = working.max(halves.map(in_all_lanes).fold(closing, Held::add));
        // The first half to be made is kept, and then its adjoint, while the other has its turn.
        let first_half = &steps[tables[0].min(tables[1])];
        let waiting = self.plane(first_half) * if *is_symmetric { 0.0 } else { all_planes as f64 };
        // The adjoint of an operand waits for its turn, and takes the place of its table.
        (segments, self.bytes_of(kept + waiting + most + working) + self.shared_workspace())
    }

    /// Steps run again and again, so each of the `sides` keeps all its tables and their adjoints.
    pub(super) fn of_guide(&self, sides: usize) -> f64 {
        let steps = self.schedule.steps.iter();
        let tables: f64 = steps.map(|step| self.bytes_of(self.table(step))).sum();
        let one_pass_back = self.of_retrace(f64::INFINITY, Form::Backward).1;
        one_pass_back + (2 * sides - 1) as f64 * tables
    }

    /// What a step adds to the tables that it reads, while it runs.
    fn under_way(&self, step: &Step, frees_below: bool) -> Held {
        let (planes, spread) = self.lanes.of(step);
        let workspace = Held::workspace(self.step_workspace(step, Form::Forward));
        // Each chunk of a streamed table is freed before the next is made.
        let below = step.below.filter(|_| frees_below && step.is_streamed());
        let below = below.map_or(Held::default(), |below| self.plane(&self.schedule.steps[below]));
        let reused = below.zip(self.plane(step), f64::min) * planes.saturating_sub(spread) as f64;
        let trimming = self.lanes.trimmed(step).map_or(Held::default(), |kept| {
            self.plane(step) * planes as f64 + Held::workspace(4.0 * (kept * planes) as f64)
        });
        self.table(step) + trimming + self.widenings(step, planes) + workspace - reused
    }

    fn bytes_of(&self, held: Held) -> f64 {
        MARGIN * (held.slabs + HEAP_WASTE * held.heap + held.mapped)
    }

    fn plane(&self, step: &Step) -> Held {
        let entries = match step.slab {
            Some(slab) => Held { slabs: 4.0 * slab, ..Held::default() },
            None if step.entries < MAPPED_ENTRIES => Held::heap(4.0 * step.entries),
            None => Held { mapped: 4.0 * step.entries, ..Held::default() },
        };
        (entries + Held::heap(PLANE)) * self.parts
    }

    fn table(&self, step: &Step) -> Held {
        let [window, outer] = [&step.shape.slots[..step.window_len], step.outer_slots()];
        let [window_words, outer_words] =
            [window, outer].map(|slots| shape::word_count(slots) as f64);
        let layout = 16.0 * outer_words + 8.0 * window_words * (outer.len() + 2) as f64;
        let has_parities = self.lanes.growth.is_by_length() && step.dark_slots != 0;
        let parities = if has_parities { 4.0 * step.entries } else { 0.0 };
        self.plane(step) * self.lanes.kept(step) as f64 + Held::heap(layout + parities)
    }

    /// The planes that a step adds to its inputs.
    fn widenings(&self, step: &Step, planes: usize) -> Held {
        let inputs = step.inputs().map(|input| &self.schedule.steps[input]);
        inputs.map(|input| self.widening(input, planes)).fold(Held::default(), Held::add)
    }

    fn widening(&self, made_by: &Step, planes: usize) -> Held {
        let held = self.lanes.kept(made_by);
        self.plane(made_by)
            * match self.lanes.growth {
                // A climb makes all planes anew, from coefficients that are as many as the old.
                Growth::Rungs { .. } if held != planes || made_by.points.trimmed.is_some() => {
                    planes.max(2 * held)
                }
                _ => planes.saturating_sub(held),
            } as f64
    }
}
