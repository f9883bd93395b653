//! The forward pass that keeps only the tables that are still to be read.

use super::pass::{Pass, Table};
use crate::engine::cost;
use crate::engine::numbers::Digit;
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The total, in each of the pass's lanes.
    pub(super) fn total(&self) -> Result<Vec<Digit>> {
        let steps = &self.schedule.steps;
        let mut shelf = Shelf { tables: vec![None; steps.len()], readers: self.schedule.readers() };
        for wave in self.schedule.waves() {
            let seconds: f64 = wave
                .iter()
                .map(|&step| cost::seconds(steps[step].work, self.lanes.of(&steps[step]).0))
                .sum();
            let inputs = |&step: &usize| {
                (&steps[step], steps[step].inputs().map(|table| shelf.take(table)).collect())
            };
            let tasks = wave.iter().map(inputs).collect();
            let made = self
                .workshop
                .resources
                .map(tasks, seconds > 20e-6, |(step, inputs)| self.step(step, inputs))?;
            wave.iter().zip(made).for_each(|(&step, table)| shelf.tables[step] = Some(table));
        }
        self.close(self.schedule.closing.tables.map(|table| shelf.take(table)))
    }
}

struct Shelf<const PARTS: usize> {
    tables: Vec<Option<Table<PARTS>>>,
    readers: Vec<usize>,
}

impl<const PARTS: usize> Shelf<PARTS> {
    /// The last reader gets the table for itself.
    fn take(&mut self, table: usize) -> Table<PARTS> {
        self.readers[table] -= 1;
        let kept = &mut self.tables[table];
        if self.readers[table] == 0 { kept.take() } else { kept.clone() }
            .expect("it was made earlier")
    }
}
