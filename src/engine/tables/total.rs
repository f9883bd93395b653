//! The forward pass that keeps only the tables that are still to be read.

use super::closing::Meeting;
use super::lanes::Growth;
use super::pass::Pass;
use super::shelf::Shelf;
use super::slack::Slack;
use super::stash::{Origin, Stash};
use crate::engine::compile::{SLICES, Step};
use crate::engine::cost;
use crate::engine::numbers::Digit;
use crate::error::Result;

/// Sees each step's number and its table's scores, if it has any, or those of each slice.
pub(crate) type Watch<'a> = &'a (dyn Fn(usize, &[u32]) + Sync);

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The total, in as many of the pass's lanes as it needs.
    pub(super) fn total(&self, stash: &Stash, watch: Watch) -> Result<Vec<Digit>> {
        let mut shelf = Shelf::new(self.schedule);
        let mut slack = vec![Slack::default(); self.schedule.steps.len()];
        for wave in self.schedule.waves() {
            self.run_wave(&wave, &mut shelf, &mut slack, stash, watch)?;
        }
        let sliced: Vec<_> = self.schedule.sliced_steps().collect();
        for &(index, _) in &sliced {
            self.prepare_to_slice(index, &mut shelf, &mut slack)?;
        }
        self.slabs.release();
        let slices = if sliced.is_empty() { 1 } else { SLICES };
        let planes = self.planes_of_total(&slack);
        let part = |slice: usize| {
            let mut shelf = shelf.clone();
            for &(index, step) in &sliced {
                let table = self.step(step, shelf.take_inputs(step), slack[index].bits, slice)?;
                watch(index, table.scores());
                shelf.put(index, table);
            }
            let by_steps =
                sliced.iter().map(|it| self.lanes.widening_for_step(self.schedule, it.1));
            let widening = by_steps.sum::<f64>() + self.lanes.widening_for_closing(self.schedule);
            self.workshop.resources.advance(widening / slices as f64)?;
            let [one, other] = self.schedule.closing.tables.map(|half| match shelf.take(half) {
                table if self.schedule.steps[half].entries < cost::TINY_TABLE => {
                    self.resized(half, table, planes)
                }
                table => Ok(table),
            });
            Meeting::new(self, [one?, other?], planes).total(1.0 / slices as f64)
        };
        let parts: Vec<_> = (0..slices).map(part).collect::<Result<_>>()?;
        Ok(self.sum(planes, &parts, |part, plane| part[plane]))
    }

    fn run_wave(
        &self,
        wave: &[usize],
        shelf: &mut Shelf<PARTS>,
        slack: &mut [Slack],
        stash: &Stash,
        watch: Watch,
    ) -> Result<()> {
        let steps = &self.schedule.steps;
        let origin = |&step: &usize| Some((step, stash.origin(step, self.prime())?));
        let wave = Vec::from_iter(wave.iter().filter_map(origin));
        let seconds = |step: &Step| cost::seconds(step.work, self.lanes.of(step).0);
        let worth_threads = wave.iter().map(|it| seconds(&steps[it.0])).sum::<f64>() > 20e-6;
        let task = |&(step, origin): &(usize, Origin)| {
            slack[step] = self.slack(step, shelf, slack)?;
            Ok((step, (origin == Origin::Run).then(|| shelf.take_inputs(&steps[step]))))
        };
        let tasks = wave.iter().map(task).collect::<Result<_>>()?;
        let made = self.workshop.resources.map(tasks, worth_threads, |(step, inputs)| {
            let Some(inputs) = inputs else { return self.fetch(stash, step) };
            let widening = self.lanes.widening_for_step(self.schedule, &steps[step]);
            self.workshop.resources.advance(widening)?;
            let table = self.step(&steps[step], inputs, slack[step].bits, 0)?;
            watch(step, table.scores());
            self.stash(stash, step, &table).map(|()| table)
        })?;
        wave.iter().zip(made).for_each(|(&(step, _), table)| shelf.put(step, table));
        Ok(())
    }

    /// Notes a sliced step's slack, and widens the whole tables that it reads once for all slices.
    fn prepare_to_slice(
        &self,
        index: usize,
        shelf: &mut Shelf<PARTS>,
        slack: &mut [Slack],
    ) -> Result<()> {
        slack[index] = self.slack(index, shelf, slack)?;
        let step = &self.schedule.steps[index];
        let planes = self.lanes.with_slack(step, slack[index].bits).0;
        for input in step.inputs() {
            if let Some(table) = shelf.get(input).filter(|table| table.sheets.len() < planes) {
                shelf.put(input, self.resized(input, table.clone(), planes)?);
            }
        }
        Ok(())
    }

    fn planes_of_total(&self, slack: &[Slack]) -> usize {
        let closing = &self.schedule.closing;
        let slack: f64 = closing.tables.iter().map(|&half| slack[half].bits).sum();
        match self.lanes.growth {
            Growth::Primes => cost::planes(closing.bits - slack) + 1,
            _ => self.lanes.range.len(),
        }
    }
}
