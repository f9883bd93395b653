//! The way back for counts by length.
//!
//! What is wanted is one sum of the total's counts, and so a sum of multiples of its values. Those
//! factors seed the adjoints. Widening and trimming are linear too, so they run back transposed,
//! and an adjoint has as few points as its table.

use std::mem;
use std::sync::Arc;

use super::Findings;
use crate::census::Tally;
use crate::engine::compile::Step;
use crate::engine::cost::Work;
use crate::engine::numbers::Digit;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::resize::residues;
use crate::engine::tables::retrace::Retrace;
use crate::engine::tables::table::Table;
use crate::error::Result;

impl Pass<'_, 1> {
    /// The pass's share of what [`Task::completions`](crate::engine::tables::Task::completions)
    /// gives, for its own primes. The core has no path below `shortest`.
    pub(in crate::engine::tables) fn completions(
        &self,
        segments: &[usize],
        of_core: &Tally,
        shortest: usize,
    ) -> Result<Vec<Option<Vec<u32>>>> {
        let (schedule, resources) = (self.schedule, self.workshop.resources);
        let mut findings = Findings::new(self);
        let mut all = vec![None; findings.singles.len()];
        let (mut retrace, tables) = Retrace::new(self, segments)?;
        let seeds = self.seeds(of_core, shortest);
        for (half, mut adjoint) in
            schedule.closing.tables.into_iter().zip(self.adjoints_of_halves(tables)?)
        {
            let lanes = adjoint.sheets.iter_mut().zip(self.lanes.range.clone()).zip(&seeds);
            for ((sheet, lane), &seed) in lanes {
                let ([plane], prime) =
                    (Arc::get_mut(sheet).expect("it is new"), self.coding.modulus(lane));
                plane.iter_mut().for_each(|entry| *entry = prime.mul(*entry, seed));
            }
            findings.adjoints[half] = self.narrowed(half, adjoint)?.sheets;
        }
        resources.advance((1.0 + Work::DERIVE) * self.lanes.widening_for_closing(schedule))?;
        while let Some((index, inputs)) = retrace.back()? {
            let (step, adjoint) =
                (&schedule.steps[index], mem::take(&mut findings.adjoints[index]));
            let layouts = Vec::from_iter(inputs.iter().map(|table| table.layout.clone()));
            self.step_back(step, inputs, adjoint, &mut findings)?;
            for (input, layout) in step.inputs().zip(layouts) {
                let sheets = mem::take(&mut findings.adjoints[input]);
                findings.adjoints[input] = self.narrowed(input, Table { layout, sheets })?.sheets;
            }
            for (number, discount) in step.singles() {
                let derivative = mem::take(&mut findings.singles[number]);
                all[number] = Some(self.by_length(number, discount, &derivative));
            }
            resources
                .advance((1.0 + Work::DERIVE) * self.lanes.widening_for_step(schedule, step))?;
        }
        schedule.omissions.copy_to_twins(&mut all);
        Ok(all)
    }

    /// For each plane, what the total is multiplied by.
    fn seeds(&self, of_core: &Tally, shortest: usize) -> Vec<u32> {
        let factors =
            (self.prime()..).flat_map(|prime| self.coding.factors(of_core, prime, shortest));
        let skipped = self.lanes.range.start % self.coding.points;
        let rebate = self.schedule.closing.rebate as isize;
        let restore = |(lane, factor)| self.coding.lengthen([factor, 0], lane, rebate)[0];
        self.lanes.range.clone().zip(factors.skip(skipped)).map(restore).collect()
    }

    /// From the derivatives by a weight's values, those by each of its counts, prime by prime.
    fn by_length(&self, number: usize, discount: u8, derivative: &[Digit]) -> Vec<u32> {
        let ways = self.core.weight(number);
        let (points, mut lane, mut rest) = (self.coding.points, self.lanes.range.start, derivative);
        let mut sums = Vec::with_capacity(ways.terms().len());
        while let Some(values) = rest.split_off(..rest.len().min(points - lane % points))
            && !values.is_empty()
        {
            let roots = self.coding.roots(lane);
            sums.extend(ways.terms().iter().map(|term| {
                roots.sum(values, lane % points, term.0 as isize - isize::from(discount))
            }));
            lane += values.len();
        }
        sums
    }

    /// Takes the adjoint of a table as its reader saw it to that of its step's own planes.
    fn narrowed(&self, index: usize, mut adjoint: Table<1>) -> Result<Table<1>> {
        let step = &self.schedule.steps[index];
        let (held, row) = (self.lanes.kept(step), adjoint.layout.row_len());
        let prime = self.coding.modulus(self.lanes.range.start);
        if let Some(widening) = self.widening(index, held, adjoint.sheets.len()) {
            let added = residues(&adjoint, adjoint.sheets.len()).split_off(held);
            let mut sums =
                self.derived_sheets(&adjoint.layout, &widening.transposed(), &added, held)?;
            for ([sum], own) in sums.iter_mut().zip(&adjoint.sheets) {
                sum[..row]
                    .iter_mut()
                    .zip(&*own[0])
                    .for_each(|(sum, &own)| *sum = prime.add(*sum, own));
            }
            adjoint.sheets = sums.into_iter().map(Arc::new).collect();
        }
        for mut unread in self.sheets(&adjoint.layout, held - adjoint.sheets.len())? {
            unread[0].fill(0);
            adjoint.sheets.push(Arc::new(unread));
        }
        self.untrimmed(step, adjoint)
    }

    fn untrimmed(&self, step: &Step, adjoint: Table<1>) -> Result<Table<1>> {
        let Some(points) = self.lanes.trimmed(step) else { return Ok(adjoint) };
        let (span, planes, row) =
            (step.points.kept(), self.lanes.of(step).0, adjoint.layout.row_len());
        let mut rows = vec![0; points * row];
        self.apply(
            &self.evaluation(span, points).transposed(),
            adjoint.layout.parities(),
            &residues(&adjoint, points),
            rows.chunks_mut(row),
        )?;
        drop(adjoint.sheets);
        let interpolation = self.interpolation(planes, [step.points.span, span]);
        let rows = Vec::from_iter(rows.chunks(row));
        let sheets =
            self.derived_sheets(&adjoint.layout, &interpolation.transposed(), &rows, planes)?;
        Ok(Table { layout: adjoint.layout, sheets: sheets.into_iter().map(Arc::new).collect() })
    }
}
