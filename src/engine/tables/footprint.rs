//! The most memory that a pass holds, found by playing it through with sizes in place of tables.

use std::ops::{Add, Mul};

use super::bundle::{CLOSING_VECTORS, MOST_VECTORS};
use super::lanes::{self, Lanes};
use super::plane::{MAPPED_ENTRIES, Slabs};
use super::route::SLICES;
use super::vector::Vector;
use crate::engine::compile::{Closing, Schedule, Step};
use crate::engine::patterns::{self, Patterns};
use crate::engine::shape;

const VECTOR: f64 = size_of::<Vector>() as f64;
/// What each plane takes besides its entries.
const PLANE: f64 = 150.0;
/// What compiling takes for each half diagram and for each term.
const HALF: f64 = 150.0;
const TERM: f64 = 56.0;
/// What a program keeps of each term.
const KEPT_TERM: f64 = 12.0;
/// What a step with small tables needs besides them, at the most.
const SMALL_WORKSPACE: f64 = 5e5;

/// How many times the mean the largest slice of a table holds, at the most.
const SLICE_SPREAD: f64 = 1.2;

/// The allocator maps larger requests than this apart from its heap.
const LARGEST_IN_HEAP: f64 = 3.2e7;
/// The heap has gaps.
const HEAP_WASTE: f64 = 1.25;
/// For all that is too small to reckon.
const MARGIN: f64 = 1.04;

/// A number of slabs, and bytes of two kinds. Only mapped memory goes back to the system.
#[derive(Clone, Copy, Default)]
struct Held {
    slabs: f64,
    heap: f64,
    mapped: f64,
}

impl Held {
    fn heap(bytes: f64) -> Self {
        Self { heap: bytes, ..Self::default() }
    }

    /// Working memory, which comes in a few blocks.
    fn workspace(bytes: f64) -> Self {
        let heap = bytes.min(4.0 * LARGEST_IN_HEAP);
        Self { slabs: 0.0, heap, mapped: bytes - heap }
    }

    fn zip(self, other: Self, both: fn(f64, f64) -> f64) -> Self {
        let (heap, mapped) = (both(self.heap, other.heap), both(self.mapped, other.mapped));
        Self { slabs: both(self.slabs, other.slabs), heap, mapped }
    }

    fn max(self, other: Self) -> Self {
        self.zip(other, f64::max)
    }
}

impl Add for Held {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Mul<f64> for Held {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        self.zip(Self { slabs: times, heap: times, mapped: times }, f64::mul)
    }
}

pub(super) struct Footprint<'a> {
    schedule: &'a Schedule,
    lanes: &'a Lanes,
    parts: f64,
    threads: f64,
    most_entries: f64,
}

impl<'a> Footprint<'a> {
    pub(super) fn new(
        schedule: &'a Schedule,
        lanes: &'a Lanes,
        parts: usize,
        threads: usize,
    ) -> Self {
        Self {
            schedule,
            lanes,
            parts: parts as f64,
            threads: threads as f64,
            most_entries: schedule.most_entries(),
        }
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
                let growth = self.table(step) + freed * -1.0;
                let frees_below = step.below.is_some_and(|below| readers[below] == 0);
                let least = growth.max(Held::default());
                passing
                    .push((self.under_way(step, frees_below) + least * -1.0).max(Held::default()));
                (live, during) = (live + growth, during + least);
            }
            passing.sort_by(|one, other| self.bytes_of(*other).total_cmp(&self.bytes_of(*one)));
            reach(passing.into_iter().take(2 * self.threads as usize).fold(during, Held::add));
        }
        if let Some(step) = self.schedule.sliced_step().map(|last| &steps[last]) {
            let (planes, share) = (self.lanes.of(step).0, SLICE_SPREAD / SLICES as f64);
            let slice = Held::heap(4.0 * step.entries * share) * (self.parts * planes as f64);
            live = live + self.widenings(step, planes) + slice;
            reach(live + Held::workspace(self.workspace(step, true)));
        }
        reach(live + Held::workspace(self.closing()));
        peak + self.fixed_bytes()
    }

    /// The first step of each segment, and the bytes, for a pass that runs back over its tables.
    /// They are all kept if that takes no more than `roomy`.
    pub(super) fn of_retrace(&self, roomy: f64, has_adjoints: bool) -> (Vec<usize>, f64) {
        let (steps, adjoint) = (&self.schedule.steps, f64::from(u8::from(has_adjoints)));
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
            let planes = if has_adjoints { all_planes } else { self.lanes.of(step).0 };
            let spread = lanes::spread(step, planes);
            let adjoints = step.inputs().map(|input| self.plane(&steps[input]));
            let adjoints = adjoints.fold(self.plane(step), Held::add) * (adjoint * planes as f64);
            let registers = match has_adjoints {
                true => 1.5 * self.threads.min(planes.div_ceil(spread) as f64),
                false => planes.div_ceil(8) as f64,
            };
            let workspace = Held::workspace(self.workspace(step, false) * registers);
            working = Held::max(working, adjoints + self.widenings(step, planes) + workspace);
        }
        let Closing { tables, is_symmetric, .. } = &self.schedule.closing;
        let halves = tables[usize::from(*is_symmetric)..].iter().map(|&half| &steps[half]);
        let adjoints = halves.fold(Held::default(), |sum, half| sum + self.plane(half));
        let adjoints = adjoints * (adjoint * all_planes as f64);
        working = working.max(adjoints + Held::workspace(self.closing()));
        // The first half to be made is kept, and then its adjoint, while the other has its turn.
        let first_half = &steps[tables[0].min(tables[1])];
        let waiting = self.plane(first_half) * if *is_symmetric { 0.0 } else { all_planes as f64 };
        // The adjoint of an operand waits for its turn, and takes the place of its table.
        (segments, self.bytes_of(kept + waiting + most + working) + self.fixed_bytes())
    }

    /// What a step adds to the tables that it reads, while it runs.
    fn under_way(&self, step: &Step, frees_below: bool) -> Held {
        let (planes, spread) = self.lanes.of(step);
        let workspace = Held::workspace(self.workspace(step, true));
        // Each chunk of a streamed table is freed before the next is made.
        let below = step.below.filter(|_| frees_below && step.is_streamed());
        let below = below.map_or(Held::default(), |below| self.plane(&self.schedule.steps[below]));
        let reused = below.zip(self.plane(step), f64::min) * planes.saturating_sub(spread) as f64;
        self.table(step) + self.widenings(step, planes) + workspace + reused * -1.0
    }

    /// For the index tables and the threads' registers.
    fn fixed_bytes(&self) -> f64 {
        let patterns = self
            .schedule
            .steps
            .iter()
            .map(|step| Patterns::bytes(step.shape.most_ends()))
            .fold(0.0, f64::max);
        let scratch = self.threads * self.parts * VECTOR * MOST_VECTORS as f64;
        patterns + scratch.min(100.0 * self.most_entries * self.threads)
    }

    fn bytes_of(&self, held: Held) -> f64 {
        MARGIN * (held.slabs * 4.0 * self.most_entries + HEAP_WASTE * held.heap + held.mapped)
    }

    fn plane(&self, step: &Step) -> Held {
        let entries = match step.entries {
            entries if Slabs::serves(entries, self.most_entries) => {
                Held { slabs: 1.0, ..Held::default() }
            }
            entries if entries < MAPPED_ENTRIES => Held::heap(4.0 * entries),
            entries => Held { mapped: 4.0 * entries, ..Held::default() },
        };
        (entries + Held::heap(PLANE)) * self.parts
    }

    fn table(&self, step: &Step) -> Held {
        let [window, outer] = [&step.shape.slots[..step.window_len], step.outer_slots()];
        let [window_words, outer_words] =
            [window, outer].map(|slots| shape::word_count(slots) as f64);
        let layout = 16.0 * outer_words + 8.0 * window_words * (outer.len() + 1) as f64;
        self.plane(step) * self.lanes.of(step).0 as f64 + Held::heap(layout)
    }

    /// The planes that a step adds to its inputs.
    fn widenings(&self, step: &Step, planes: usize) -> Held {
        let inputs = step.inputs().map(|input| &self.schedule.steps[input]);
        inputs.fold(Held::default(), |sum, input| {
            sum + self.plane(input) * planes.saturating_sub(self.lanes.of(input).0) as f64
        })
    }

    /// For the step's programs, weights and registers.
    fn workspace(&self, step: &Step, reuse: bool) -> f64 {
        if step.most_entries.max(step.operand_entries) < 2000.0 {
            return SMALL_WORKSPACE;
        }
        let (bulk, value) = (self.schedule.bulk(step, reuse), VECTOR * self.parts);
        let (planes, spread) = self.lanes.of(step);
        let chunks =
            if step.is_streamed() { 1.0 } else { self.threads.min(planes.div_ceil(spread) as f64) };
        let outer_words = shape::word_count(step.outer_slots()) as f64;
        let programs = HALF * bulk.halves + 8.0 * step.operand_entries + 50.0 * outer_words;
        let weights = (value + 8.0) * bulk.terms + value * step.operand_entries;
        let registers = self.threads.min(chunks * outer_words) * value * bulk.vectors;
        let running = KEPT_TERM * bulk.terms + chunks * weights + registers;
        programs + running.max(TERM * bulk.terms)
    }

    fn closing(&self) -> f64 {
        let [one, other] = self.schedule.closing.tables.map(|table| &self.schedule.steps[table]);
        let slots = &one.shape.slots;
        let pairs: f64 = slots.iter().map(|&slot| [1.0, 2.0, 4.0][slot as usize - 1]).product();
        let patterns = patterns::count(one.shape.most_ends()) as f64;
        let planes = self.lanes.range.len() as f64;
        let widenings = [one, other]
            .map(|side| self.lanes.of(side).0 as f64)
            .map(|held| 4.0 * held * (planes - held));
        let rows = 2.0 * (patterns * (planes + self.parts)).max(CLOSING_VECTORS as f64)
            + 8.0 * patterns * self.parts;
        40.0 * pairs
            + 6.0 * HALF * patterns
            + self.threads * VECTOR * rows
            + widenings[0]
            + widenings[1]
    }
}
