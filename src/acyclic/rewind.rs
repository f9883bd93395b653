//! Goes back over a pass, with the values that it had at each step.
//!
//! To keep them all would take a long number for every cell. So the way forward keeps only
//! checkpoints, and the stretch after each is run again when its turn comes.

use fearless_simd::dispatch;

use super::arithmetic::{Arithmetic, Sums};
use super::cost::{Cost, Meter};
use super::gauge::{Gauge, Size};
use super::pass::Pass;
use super::program::Direction::Forward;
use super::program::{Program, Step};
use crate::error::Result;

/// A stage leaves at most so many values on the tape for each slot.
const RECORDS_PER_SLOT: usize = 5;
/// How many plain passes take as long as one that is recorded and rewound.
const SLOWDOWN: f64 = 12.0;

impl<A: Arithmetic> Pass<'_, A> {
    /// Announces a rewind, and what its `results` cost for a total of some size.
    pub(super) fn prepare(&self, results: impl FnOnce(&Size) -> Cost) -> Result<Meter<'_>> {
        let (resources, gauge) = (self.job.resources, Gauge(&self.arithmetic));
        resources.afford(self.fixed_bytes::<Size>(1))?;
        let mut sizes = self.start(&gauge, Forward);
        if self.values_grow() {
            let meter = &mut Meter::new(resources, 0.0);
            self.flow(&gauge, 0..self.shape.stages, Forward, &mut sizes, meter)?;
        }
        let (pass, results) = (self.cost_of(sizes.iter()), results(&sizes[self.shape.ends[1]]));
        let sets = self.sets_to_rewind();
        let bytes = self.fixed_bytes::<A::Value>(sets) + sets as f64 * pass.bytes + results.bytes;
        let seconds = SLOWDOWN * pass.seconds + results.seconds;
        Cost { seconds, bytes }.announce(resources)?;
        Ok(self.meter_to_rewind(seconds))
    }
}

impl<A: Sums> Pass<'_, A> {
    /// The stages between checkpoints, at which those take as much room as the tape.
    fn stretch(&self) -> usize {
        (self.shape.stages / RECORDS_PER_SLOT).isqrt().max(1)
    }

    /// The checkpoints and the tape together have so many values for each slot.
    pub(super) fn sets_to_rewind(&self) -> usize {
        self.shape.stages / self.stretch() + RECORDS_PER_SLOT * self.stretch() + 3
    }

    /// Each step is counted on the way to its checkpoint, on to the tape and off it again.
    pub(super) fn meter_to_rewind(&self, seconds: f64) -> Meter<'_> {
        Meter::new(self.job.resources, seconds / (3.0 * self.shape.steps))
    }

    pub(super) fn total_in<'c>(&self, checkpoints: &'c [Vec<A::Value>]) -> &'c A::Value {
        &checkpoints[checkpoints.len() - 1][self.shape.ends[1]]
    }

    /// The slots before each stretch, and after the last.
    pub(super) fn checkpoints(&self, meter: &mut Meter) -> Result<Vec<Vec<A::Value>>> {
        let mut slots = self.start(&self.arithmetic, Forward);
        let mut checkpoints = vec![slots.clone()];
        for first in (0..self.shape.stages).step_by(self.stretch()) {
            let stages = first..self.shape.stages.min(first + self.stretch());
            self.flow(&self.arithmetic, stages, Forward, &mut slots, meter)?;
            checkpoints.push(slots.clone());
        }
        Ok(checkpoints)
    }

    /// Gives `undo` every step, last first, with a `record` of the slots before it.
    pub(super) fn rewind<R>(
        &self,
        checkpoints: Vec<Vec<A::Value>>,
        meter: &mut Meter,
        record: impl Fn(Step, &[A::Value]) -> R,
        mut undo: impl FnMut(Step, R),
    ) -> Result<()> {
        let mut program = Program { with_visits: true, ..Program::default() };
        let mut tape = Vec::new();
        for (number, mut slots) in checkpoints.into_iter().enumerate().rev() {
            for stage in (number * self.stretch()..self.shape.stages).take(self.stretch()) {
                self.graph.write(stage, &mut program);
            }
            dispatch!(self.job.resources.level(), _simd => {
                for step in program.steps.drain(..) {
                    tape.push((step, record(step, &slots)));
                    step.apply(&self.arithmetic, Forward, &mut slots);
                    meter.count(usize::from(!matches!(step, Step::Visit(..))))?;
                }
                while let Some((step, record)) = tape.pop() {
                    undo(step, record);
                    meter.count(usize::from(!matches!(step, Step::Visit(..))))?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
