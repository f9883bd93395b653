//! The forward pass for questions that then run back over the tables.
//!
//! If the tables are too many to keep, the steps are cut into segments. Only the tables that cross
//! a cut are kept, and a segment's others are computed again when the way back reaches it.

use super::pass::Pass;
use super::table::Table;
use crate::error::Result;

pub(super) struct Retrace<'a, const PARTS: usize> {
    pass: &'a Pass<'a, PARTS>,
    tables: Vec<Option<Table<PARTS>>>,
    readers: Vec<usize>,
    /// The first steps of the segments that are left. The last one's tables are at hand.
    segments: &'a [usize],
    steps_left: usize,
}

impl<'a, const PARTS: usize> Retrace<'a, PARTS> {
    /// Runs forwards, and also returns the halves' tables. `segments` holds the first step of each.
    pub(super) fn new(
        pass: &'a Pass<'a, PARTS>,
        segments: &'a [usize],
    ) -> Result<(Self, [Table<PARTS>; 2])> {
        let (steps, halves) = (&pass.schedule.steps, pass.schedule.closing.tables);
        let readers = pass.schedule.sole_readers();
        let tables = vec![None; steps.len()];
        let mut retrace = Self { pass, tables, readers, segments, steps_left: steps.len() };
        for segment in segments.windows(2) {
            (segment[0]..segment[1]).try_for_each(|index| retrace.make(index, segment[0]))?;
        }
        (segments[segments.len() - 1]..steps.len())
            .try_for_each(|index| retrace.make(index, index))?;
        let tables = halves.map(|half| retrace.tables[half].clone().expect("it was just made"));
        halves.into_iter().for_each(|half| retrace.tables[half] = None);
        Ok((retrace, tables))
    }

    /// The latest step that is left, with its inputs.
    pub(super) fn back(&mut self) -> Result<Option<(usize, Vec<Table<PARTS>>)>> {
        if let [.., start, end] = *self.segments
            && end == self.steps_left
        {
            self.segments.split_off_last();
            for index in start..end {
                if self.readers[index] < end {
                    self.make(index, index)?;
                }
            }
        }
        let Some(index) = self.steps_left.checked_sub(1) else { return Ok(None) };
        self.steps_left = index;
        Ok(Some((index, self.inputs(index, 0))))
    }

    fn make(&mut self, index: usize, first_to_drop: usize) -> Result<()> {
        let inputs = self.inputs(index, first_to_drop);
        let step = &self.pass.schedule.steps[index];
        self.tables[index] = Some(self.pass.for_step(step).step(step, inputs, 0.0, 0)?);
        Ok(())
    }

    /// The tables of steps before the `first_to_drop` are also kept.
    fn inputs(&mut self, index: usize, first_to_drop: usize) -> Vec<Table<PARTS>> {
        let input = |input: usize| {
            let table = &mut self.tables[input];
            if input < first_to_drop { table.clone() } else { table.take() }
        };
        let inputs = self.pass.schedule.steps[index].inputs().map(input);
        inputs.map(|table| table.expect("it was made earlier")).collect()
    }
}
