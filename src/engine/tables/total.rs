//! The forward pass that keeps only the tables that are still to be read.

use super::closing::Meeting;
use super::lanes::Growth;
use super::pass::{Pass, Table};
use super::slack::Slack;
use crate::engine::compile::Closing;
use crate::engine::cost;
use crate::engine::numbers::Digit;
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The total, in as many of the pass's lanes as it needs.
    pub(super) fn total(&self) -> Result<Vec<Digit>> {
        let steps = &self.schedule.steps;
        let mut shelf = Shelf { tables: vec![None; steps.len()], readers: self.schedule.readers() };
        let mut slack = vec![Slack::default(); steps.len()];
        for wave in self.schedule.waves() {
            let seconds: f64 = wave
                .iter()
                .map(|&step| cost::seconds(steps[step].work, self.lanes.of(&steps[step]).0))
                .sum();
            let mut tasks = Vec::new();
            for &step in &wave {
                let inputs: Vec<_> = steps[step].inputs().map(|table| shelf.take(table)).collect();
                slack[step] = self.slack(step, &inputs, &slack)?;
                tasks.push((&steps[step], inputs, slack[step].bits));
            }
            let run = |(step, inputs, slack)| self.step(step, inputs, slack);
            let made = self.workshop.resources.map(tasks, seconds > 20e-6, run)?;
            wave.iter().zip(made).for_each(|(&step, table)| shelf.tables[step] = Some(table));
        }
        let Closing { tables: halves, bits, .. } = self.schedule.closing;
        let planes = match self.lanes.growth {
            Growth::Primes => {
                cost::planes(bits - slack[halves[0]].bits - slack[halves[1]].bits) + 1
            }
            Growth::None | Growth::Points { .. } => self.lanes.range.len(),
        };
        Meeting::new(self, halves.map(|half| shelf.take(half)), planes).total()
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
