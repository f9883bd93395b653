//! The forward pass for questions that then run back over the tables.
//!
//! If the tables are too many to keep, the steps are cut into segments. Only the tables that cross
//! a cut are kept, and a segment's others are computed again when the way back reaches it.

use super::pass::{Pass, Table};
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Visits each step, last first, with its inputs. `segments` are the first steps of each.
    pub(super) fn retrace(
        &self,
        segments: &[usize],
        mut visit: impl FnMut(usize, Vec<Table<PARTS>>) -> Result<()>,
    ) -> Result<()> {
        let steps = &self.schedule.steps[..=self.schedule.closing.tables[0]];
        let mut tables: Vec<Option<Table<PARTS>>> = vec![None; steps.len()];
        let mut reader = vec![usize::MAX; steps.len()];
        (0..steps.len())
            .for_each(|index| steps[index].inputs().for_each(|input| reader[input] = index));
        let ends = segments[1..].iter().copied().chain([steps.len()]);
        let segments: Vec<_> = segments.iter().zip(ends).map(|(&start, end)| start..end).collect();
        let take = |table: &mut Option<_>| table.take().expect("it was made earlier");

        for segment in &segments[..segments.len() - 1] {
            for index in segment.clone() {
                let input = |input| {
                    if segment.contains(&input) {
                        take(&mut tables[input])
                    } else {
                        take(&mut tables[input].clone())
                    }
                };
                tables[index] =
                    Some(self.step(&steps[index], steps[index].inputs().map(input).collect())?);
            }
        }
        for segment in segments.iter().rev() {
            for index in segment.clone().filter(|&index| segment.contains(&reader[index])) {
                let inputs = steps[index].inputs().map(|input| take(&mut tables[input].clone()));
                tables[index] = Some(self.step(&steps[index], inputs.collect())?);
            }
            for index in segment.clone().rev() {
                visit(
                    index,
                    steps[index].inputs().map(|input| take(&mut tables[input])).collect(),
                )?;
            }
        }
        Ok(())
    }
}
