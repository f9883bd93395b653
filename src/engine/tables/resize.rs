//! Gives a table the number of planes that its reader needs, or that its useful lengths do.

use std::sync::Arc;

use super::lanes::Growth;
use super::layout::Layout;
use super::pass::Pass;
use super::table::{Sheet, Table};
use super::widen::Widening;
use crate::engine::compile::{Span, Step};
use crate::error::Result;

/// Entries that one task widens.
const WIDEN_AT_ONCE: usize = 1 << 13;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// From the first `held` planes of a step's table to so many `planes`, if those are more.
    pub(super) fn widening(&self, step: usize, held: usize, planes: usize) -> Option<Widening> {
        (held < planes).then(|| match self.lanes.growth {
            Growth::Primes => {
                Widening::to_primes(&self.coding.basis(held), &self.coding.moduli[held..planes])
            }
            Growth::Points { stride } => {
                let roots = self.coding.roots(self.lanes.range.start);
                let span = self.schedule.steps[step].points.kept();
                Widening::to_points(roots, held..planes, span, stride)
            }
            Growth::None | Growth::Rungs { .. } => unreachable!("the table has all lanes"),
        })
    }

    /// The table of a step, in exactly so many planes.
    pub(super) fn resized(
        &self,
        step: usize,
        mut table: Table<PARTS>,
        planes: usize,
    ) -> Result<Table<PARTS>> {
        if let Growth::Rungs { stride } = self.lanes.growth {
            return self.climbed(&self.schedule.steps[step], table, stride);
        }
        table.sheets.truncate(planes);
        let held = table.sheets.len();
        let Some(widening) = self.widening(step, held, planes) else { return Ok(table) };
        let old = residues(&table, held);
        let added = self.derived_sheets(&table.layout, &widening, &old, planes - held)?;
        for mut sheet in added {
            sheet[1..]
                .iter_mut()
                .for_each(|scores| scores.copy_from_slice(&table.sheets[0][PARTS - 1]));
            table.sheets.push(Arc::new(sheet));
        }
        Ok(table)
    }

    /// A step's result without the lengths that it is trimmed of, at as few points as are enough.
    pub(super) fn trimmed(&self, step: &Step, table: Table<PARTS>) -> Result<Table<PARTS>> {
        let Some(points) = self.lanes.trimmed(step) else { return Ok(table) };
        let rows =
            self.coefficients(&table, table.sheets.len(), [step.points.span, step.points.kept()])?;
        drop(table.sheets);
        self.at_points(&table.layout, &rows, step.points.kept(), points)
    }

    /// From the table's first `held` planes, a row for each length in the second of its `spans`.
    pub(super) fn coefficients(
        &self,
        table: &Table<PARTS>,
        held: usize,
        spans: [Span; 2],
    ) -> Result<Vec<u32>> {
        let Table { layout, .. } = table;
        let mut rows = vec![0; layout.row_len() * spans[1].lengths(self.coding.stride)];
        let new = rows.chunks_mut(layout.row_len());
        self.apply(
            &self.interpolation(held, spans),
            layout.parities(),
            &residues(table, held),
            new,
        )?;
        Ok(rows)
    }

    /// The table that has such `rows`, at so many `points`.
    pub(super) fn at_points(
        &self,
        layout: &Arc<Layout>,
        rows: &[u32],
        span: Span,
        points: usize,
    ) -> Result<Table<PARTS>> {
        let rows = Vec::from_iter(rows.chunks(layout.row_len()));
        let sheets = self.derived_sheets(layout, &self.evaluation(span, points), &rows, points)?;
        Ok(Table { layout: layout.clone(), sheets: sheets.into_iter().map(Arc::new).collect() })
    }

    pub(super) fn interpolation(&self, held: usize, spans: [Span; 2]) -> Widening {
        let roots = self.coding.roots(self.lanes.range.start);
        Widening::to_coefficients(self.workshop.level, roots, held, spans, self.coding.stride)
    }

    pub(super) fn evaluation(&self, span: Span, points: usize) -> Widening {
        let roots = self.coding.roots(self.lanes.range.start);
        Widening::from_coefficients(roots, points, span, self.coding.stride)
    }

    /// With only their residues filled in.
    pub(super) fn derived_sheets(
        &self,
        layout: &Layout,
        widening: &Widening,
        old: &[&[u32]],
        count: usize,
    ) -> Result<Vec<Sheet<PARTS>>> {
        let mut sheets = self.sheets(layout, count)?;
        // They take as much memory as a plane, and only lengths have a use for them.
        let parities = if self.lanes.growth.is_by_length() { layout.parities() } else { &[] };
        let new = sheets.iter_mut().map(|sheet| &mut sheet[0][..layout.row_len()]);
        self.apply(widening, parities, old, new)?;
        Ok(sheets)
    }

    /// Shares the entries among the threads.
    pub(super) fn apply<'n>(
        &self,
        widening: &Widening,
        parities: &[u32],
        old: &[&[u32]],
        new: impl IntoIterator<Item = &'n mut [u32]>,
    ) -> Result<()> {
        let firsts = (0..old[0].len()).step_by(WIDEN_AT_ONCE);
        let mut tasks = Vec::from_iter(firsts.map(|first| (first, Vec::new())));
        for row in new {
            tasks
                .iter_mut()
                .zip(row.chunks_mut(WIDEN_AT_ONCE))
                .for_each(|(task, part)| task.1.push(part));
        }
        let worth_threads = old[0].len() * old.len() * tasks[0].1.len() > 100_000;
        self.workshop.resources.map(tasks, worth_threads, |(first, mut new)| {
            let old = Vec::from_iter(old.iter().map(|row| &row[first..][..new[0].len()]));
            widening.apply(
                self.workshop.level,
                parities.get(first..).unwrap_or_default(),
                &old,
                &mut new,
            );
            self.workshop.resources.check()
        })?;
        Ok(())
    }
}

/// Of the first `held` planes.
pub(super) fn residues<const PARTS: usize>(table: &Table<PARTS>, held: usize) -> Vec<&[u32]> {
    table.sheets[..held].iter().map(|sheet| &sheet[0][..table.layout.row_len()]).collect()
}
