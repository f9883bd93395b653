//! The paths through each cell: those before each visit, times those after it.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::arithmetic::Arithmetic;
use super::cost::{Cost, heatmap_bytes};
use super::exact::ALLOCATION_BYTES;
use super::pass::Pass;
use super::program::Direction::Backward;
use super::program::Step;
use crate::census::product_seconds;
use crate::error::Result;

impl<A: Arithmetic> Pass<'_, A> {
    pub(super) fn paths_through_cells(
        &self,
        lengths: RangeInclusive<usize>,
    ) -> Result<Vec<BigUint>> {
        let (arithmetic, maze) = (&self.arithmetic, self.job.maze);
        let mut meter = self.prepare(|total| {
            let cells = self.shape.steps.min(maze.open_cells() as f64);
            let bytes = heatmap_bytes(maze) + cells * (total.bits() / 8.0 + ALLOCATION_BYTES);
            Cost { seconds: cells * product_seconds([total.held / 2.0; 2]), bytes }
        })?;
        let checkpoints = self.checkpoints(&mut meter)?;
        let total = arithmetic.tally(self.total_in(&checkpoints));
        let wanted =
            |detours| total.count_of(detours).is_some() && lengths.contains(&self.length(detours));
        let mut heat = self.job.cold_cells()?;
        let mut after = self.start(arithmetic, Backward);
        let visitors = |step, slots: &[A::Value]| match step {
            Step::Visit(slot, _) => slots[slot as usize].clone(),
            _ => A::Value::default(),
        };
        self.rewind(checkpoints, &mut meter, visitors, |step, before| {
            if let Step::Visit(slot, cell) = step {
                let [before, after] = [&before, &after[slot as usize]].map(|v| arithmetic.tally(v));
                let paths = arithmetic.measure().product(&before, &after);
                for (_, count) in paths.terms().iter().filter(|term| wanted(term.0)) {
                    heat[cell as usize] += count;
                }
            }
            step.apply(arithmetic, Backward, &mut after);
        })?;
        Ok(heat)
    }
}
