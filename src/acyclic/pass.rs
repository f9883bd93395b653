//! One arithmetic run over one graph: the total from both ends, and what it costs.

use std::ops::Range;

use super::arithmetic::{Arithmetic, Sums};
use super::cost::{Cost, Meter};
use super::gauge::{Gauge, Size};
use super::job::Job;
use super::program::{Direction, Graph, Program, Shape, Step, run};
use crate::census::{Measure, Tally, product_seconds};
use crate::error::Result;

const SECONDS_PER_STEP: f64 = 6e-9;
const SECONDS_PER_BYTE: f64 = 4e-11;
/// Numbers that keep growing leave gaps in the heap.
const HEAP_WASTE: f64 = 1.25;
/// Below this many steps, a second thread does not repay its start.
const STEPS_WORTH_THREADS: f64 = 2e5;
/// A job that is surely shorter than this is not worth rehearsing.
const BRIEF_SECONDS: f64 = 1.0;

pub(super) struct Pass<'a, A> {
    pub(super) job: Job<'a>,
    pub(super) graph: &'a dyn Graph,
    pub(super) shape: Shape,
    pub(super) arithmetic: A,
}

impl<'a, A> Pass<'a, A> {
    pub(super) fn new(job: Job<'a>, graph: &'a dyn Graph, arithmetic: A) -> Self {
        Self { job, graph, shape: graph.shape(), arithmetic }
    }

    /// The slots as they are at the end from which `direction` leads.
    pub(super) fn start<S: Sums>(&self, sums: &S, direction: Direction) -> Vec<S::Value> {
        let mut slots = vec![S::Value::default(); self.shape.slots];
        slots[self.shape.ends[direction as usize]] = sums.one();
        slots
    }

    pub(super) fn flow<S: Sums>(
        &self,
        sums: &S,
        mut stages: Range<usize>,
        direction: Direction,
        slots: &mut [S::Value],
        meter: &mut Meter,
    ) -> Result<()> {
        let mut program = Program::default();
        while let Some(stage) = direction.next(&mut stages) {
            program.steps.clear();
            self.graph.write(stage, &mut program);
            let mut pieces = program.steps.chunks(meter.stride);
            while let Some(steps) = direction.next(&mut pieces) {
                run(self.job.resources.level(), sums, steps, direction, slots);
                meter.count(steps.len())?;
            }
        }
        Ok(())
    }

    /// All that is held beside `sets` of slots with values of type `V`, their heap aside.
    pub(super) fn fixed_bytes<V>(&self, sets: usize) -> f64 {
        let per_slot = size_of::<V>() + 4 * size_of::<Step>();
        Cost::of_holding(self.job.maze, self.shape.bytes + sets * self.shape.slots * per_slot).bytes
    }
}

impl<A: Arithmetic> Pass<'_, A> {
    /// The length by which the census knows paths of so many detours.
    pub(super) fn length(&self, detours: usize) -> usize {
        if self.job.measure == Measure::Count { 0 } else { self.shape.distance + 2 * detours }
    }

    /// The slots at the middle stage, as each end sees them.
    fn halves<S: Sums>(&self, sums: &S, seconds: f64) -> Result<Vec<Vec<S::Value>>> {
        let (stages, resources) = (self.shape.stages, self.job.resources);
        let halves =
            vec![(0..stages / 2, Direction::Forward), (stages / 2..stages, Direction::Backward)];
        resources.map(halves, self.worth_threads(), |(stages, direction)| {
            let mut meter = Meter::new(resources, seconds / self.shape.steps);
            let mut slots = self.start(sums, direction);
            self.flow(sums, stages, direction, &mut slots, &mut meter)?;
            meter.finish(seconds / 2.0)?;
            Ok(slots)
        })
    }

    /// The paths that cross the middle in any slot.
    fn join(&self, forward: &[A::Value], backward: &[A::Value]) -> Result<Tally> {
        let (arithmetic, resources) = (&self.arithmetic, self.job.resources);
        let measure = arithmetic.measure();
        // Alternate slots, since the full ones lie together.
        let sums = resources.map(vec![0, 1], self.worth_threads(), |first| {
            let mut sum = Tally::default();
            for (before, after) in forward.iter().zip(backward).skip(first).step_by(2) {
                let paths = measure.product(&arithmetic.tally(before), &arithmetic.tally(after));
                measure.add(&mut sum, &paths);
                resources.check()?;
            }
            Ok(sum)
        })?;
        let mut total = Tally::default();
        sums.iter().for_each(|sum| measure.add(&mut total, sum));
        Ok(total)
    }

    fn worth_threads(&self) -> bool {
        self.shape.steps * self.lengths() >= STEPS_WORTH_THREADS
    }

    /// The most numbers in one value.
    fn lengths(&self) -> f64 {
        if let Measure::UpTo(most) = self.arithmetic.measure() { most as f64 + 1.0 } else { 1.0 }
    }

    /// What one thread takes for all stages, and the heap of these slots.
    pub(super) fn cost_of<'s>(&self, sizes: impl Iterator<Item = &'s Size>) -> Cost {
        let (held, traffic) =
            sizes.fold((0.0, 0.0), |sum, size| (sum.0 + size.held, sum.1 + size.traffic));
        self.cost(held, traffic)
    }

    fn cost(&self, held: f64, traffic: f64) -> Cost {
        let seconds = self.shape.steps * SECONDS_PER_STEP + traffic * SECONDS_PER_BYTE;
        Cost { seconds, bytes: held * HEAP_WASTE }
    }

    /// What the total takes, if `work` is its cost on one thread and no value exceeds `largest`.
    fn total_cost(&self, work: Cost, largest: f64) -> Cost {
        let threads = if self.worth_threads() { self.job.resources.thread_count() } else { 1 };
        // Each thread's product at the seam holds several copies of its factors.
        let bytes = self.fixed_bytes::<A::Value>(2) + work.bytes + 32.0 * largest;
        Cost { seconds: work.seconds / threads.min(2) as f64, bytes }
    }

    /// A bound from the shape alone, as if every slot were as full as any can be.
    fn bound(&self) -> Cost {
        let largest = self.arithmetic.heap_bytes(self.lengths(), self.shape.bits);
        let work = self.cost(2.0 * self.shape.slots as f64 * largest, self.shape.steps * largest);
        self.total_cost(work, largest)
    }

    /// If not, a rehearsal would tell nothing.
    pub(super) fn values_grow(&self) -> bool {
        self.arithmetic.heap_bytes(1.0, 1.0) > 0.0
    }

    pub(super) fn rehearse(&self) -> Result<Cost> {
        if !self.values_grow() {
            return Ok(self.bound());
        }
        self.job.resources.afford(self.fixed_bytes::<Size>(2))?;
        let halves = self.halves(&Gauge(&self.arithmetic), 0.0)?;
        let mut work = self.cost_of(halves.iter().flatten());
        let seam = halves[0].iter().zip(&halves[1]);
        work.seconds += seam.map(|pair| product_seconds([pair.0.held, pair.1.held])).sum::<f64>();
        let largest = halves.iter().flatten().fold(0.0, |largest, size| size.held.max(largest));
        Ok(self.total_cost(work, largest))
    }

    pub(super) fn total(&self) -> Result<Tally> {
        let mut cost = self.bound();
        if cost.seconds > BRIEF_SECONDS || !self.job.resources.fits(cost.bytes) {
            cost = self.rehearse()?;
        }
        cost.announce(self.job.resources)?;
        let halves = self.halves(&self.arithmetic, cost.seconds)?;
        let total = self.join(&halves[0], &halves[1])?;
        Ok(total.terms().iter().map(|term| (self.length(term.0), term.1.clone())).collect())
    }
}
