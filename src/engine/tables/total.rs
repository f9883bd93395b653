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
                .map(tasks, seconds > 20e-6, |(step, inputs)| { let t=std::time::Instant::now(); let r=self.step(step, inputs); if crate::engine::plan::knob(9,0.0)>1.0 { eprintln!("STEP below {:?} joins {} slots {} win {}->{} entries {} op {} planes {:?} setup {:.0} model {:.0} real {}", step.below, step.recipe.actions.len(), step.shape.slots.len(), step.recipe.window.slots.len(), step.window_len, step.entries, step.operand_entries, self.lanes.of(step), step.work.setup/1e3, cost::seconds(step.work, self.lanes.of(step).0)*1e6, t.elapsed().as_micros()); } r })?;
            wave.iter().zip(made).for_each(|(&step, table)| shelf.tables[step] = Some(table));
        }
        let t = std::time::Instant::now();
        let r = self.close(self.schedule.closing.tables.map(|table| shelf.take(table)));
        if crate::engine::plan::knob(9, 0.0) > 0.0 {
            eprintln!(
                "CLOSE {:?} model {:.0} real {}",
                self.schedule.closing.tables,
                cost::seconds(self.schedule.closing.work, self.lanes.range.len()) * 1e6,
                t.elapsed().as_micros()
            );
        }
        r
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
