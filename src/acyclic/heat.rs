//! The paths through each cell: those before each visit, times those after it.

use std::ops::RangeInclusive;

use super::arithmetic::Products;
use super::cost::{Cost, heatmap_bytes};
use super::pass::Pass;
use super::program::Direction::Backward;
use super::program::Step;
use crate::error::Result;

impl<A: Products> Pass<'_, A> {
    pub(super) fn heat(&self, lengths: RangeInclusive<usize>) -> Result<Vec<A::Count>> {
        let (arithmetic, maze) = (&self.arithmetic, self.job.maze);
        let mut meter = self.prepare(|total| {
            let cells = self.shape.steps.min(maze.open_cells() as f64);
            let each = arithmetic.count_cost(total.bits());
            let bytes = heatmap_bytes::<A::Count>(maze) + cells * each.bytes;
            Cost { seconds: cells * total.lengths() * each.seconds, bytes }
        })?;
        let mut heat = self.job.cold_cells()?;
        let checkpoints = self.checkpoints(&mut meter)?;
        let total = arithmetic.tally(self.total_in(&checkpoints));
        let detours = total.terms().iter().map(|term| term.0);
        let mut wanted = detours.filter(|&detours| lengths.contains(&self.length(detours)));
        let Some(fewest) = wanted.next() else { return Ok(heat) };
        let most = wanted.next_back().unwrap_or(fewest);

        // Paths also end with each number of idle detours that brings a wanted one up to the most.
        // That is then the only term of a product that matters.
        let mut after = self.start(arithmetic, Backward);
        let ending = &mut after[self.shape.ends[1]];
        for _ in fewest..most {
            arithmetic.detour(ending);
            arithmetic.add(ending, &arithmetic.one());
        }
        let visitors = |step, slots: &[A::Value]| match step {
            Step::Visit(slot, _) => slots[slot as usize].clone(),
            _ => A::Value::default(),
        };
        self.rewind(
            checkpoints,
            &mut meter,
            visitors,
            #[inline(always)]
            |step, before| {
                if let Step::Visit(slot, cell) = step {
                    let factors = [&before, &after[slot as usize]];
                    arithmetic.add_product(&mut heat[cell as usize], factors, most);
                }
                step.apply(arithmetic, Backward, &mut after);
            },
        )?;
        Ok(heat)
    }
}
