//! The forward pass that keeps only the tables that are still to be read.

use super::closing::Meeting;
use super::lanes::Growth;
use super::pass::Pass;
use super::route::{SLICES, Slice};
use super::slack::Slack;
use super::table::Table;
use crate::engine::cost;
use crate::engine::numbers::Digit;
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The total, in as many of the pass's lanes as it needs.
    pub(super) fn total(&self) -> Result<Vec<Digit>> {
        let steps = &self.schedule.steps;
        let mut shelf = Shelf {
            tables: vec![None; steps.len()],
            readers: self.schedule.readers(),
            slack: vec![Slack::default(); steps.len()],
        };
        for wave in self.schedule.waves() {
            let seconds =
                |&step: &usize| cost::seconds(steps[step].work, self.lanes.of(&steps[step]).0);
            let worth_threads = wave.iter().map(seconds).sum::<f64>() > 20e-6;
            let task = |&step: &usize| Ok((step, self.fetch(step, &mut shelf)?));
            let tasks = wave.iter().map(task).collect::<Result<_>>()?;
            let made = self.workshop.resources.map(tasks, worth_threads, |(step, inputs)| {
                self.step(&steps[step], inputs, shelf.slack[step].bits, Slice::WHOLE)
            })?;
            wave.iter().zip(made).for_each(|(&step, table)| shelf.tables[step] = Some(table));
        }
        if let Some(last) = self.schedule.sliced_step() {
            return self.close_in_slices(last, shelf);
        }
        let tables = self.schedule.closing.tables.map(|half| shelf.take(half));
        Meeting::new(self, tables, self.planes_of_total(&shelf)).total(1.0)
    }

    fn close_in_slices(&self, last: usize, mut shelf: Shelf<PARTS>) -> Result<Vec<Digit>> {
        let (step, inputs) = (&self.schedule.steps[last], self.fetch(last, &mut shelf)?);
        let (slack, planes) = (shelf.slack[last].bits, self.planes_of_total(&shelf));
        let step_planes = self.lanes.with_slack(step, slack).0;
        let widened =
            |(input, table): (_, &Table<PARTS>)| self.resized(input, table.clone(), step_planes);
        let widened: Vec<_> = step.inputs().zip(&inputs).map(widened).collect::<Result<_>>()?;
        let part = |index| {
            let slice = self.step(step, widened.clone(), slack, Slice { index, of: SLICES })?;
            let table = |half| if half == last { slice.clone() } else { inputs[0].clone() };
            Meeting::new(self, self.schedule.closing.tables.map(table), planes)
                .total(1.0 / SLICES as f64)
        };
        let parts: Vec<_> = (0..SLICES).map(part).collect::<Result<_>>()?;
        Ok(self.sum(planes, &parts, |part, plane| part[plane]))
    }

    /// Takes a step's inputs, and notes the slack that they give it.
    fn fetch(&self, step: usize, shelf: &mut Shelf<PARTS>) -> Result<Vec<Table<PARTS>>> {
        let inputs: Vec<_> =
            self.schedule.steps[step].inputs().map(|input| shelf.take(input)).collect();
        shelf.slack[step] = self.slack(step, &inputs, &shelf.slack)?;
        Ok(inputs)
    }

    fn planes_of_total(&self, shelf: &Shelf<PARTS>) -> usize {
        let closing = &self.schedule.closing;
        let slack: f64 = closing.tables.iter().map(|&half| shelf.slack[half].bits).sum();
        match self.lanes.growth {
            Growth::Primes => cost::planes(closing.bits - slack) + 1,
            Growth::None | Growth::Points { .. } => self.lanes.range.len(),
        }
    }
}

struct Shelf<const PARTS: usize> {
    tables: Vec<Option<Table<PARTS>>>,
    readers: Vec<usize>,
    slack: Vec<Slack>,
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
