//! Gives a table the number of planes that its reader needs, or that its useful lengths do.

use std::sync::Arc;

use super::lanes::Growth;
use super::pass::Pass;
use super::table::{Sheet, Table};
use super::vector::LANES;
use super::widen::Widening;
use crate::engine::compile::Step;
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
            Growth::None => unreachable!("every table has all lanes"),
        })
    }

    /// The table of a step, in exactly so many planes.
    pub(super) fn resized(
        &self,
        step: usize,
        mut table: Table<PARTS>,
        planes: usize,
    ) -> Result<Table<PARTS>> {
        table.sheets.truncate(planes);
        let held = table.sheets.len();
        let Some(widening) = self.widening(step, held, planes) else { return Ok(table) };
        let added = self.derived_sheets(&table, &widening)?;
        for mut sheet in added {
            sheet[1..]
                .iter_mut()
                .for_each(|scores| scores.copy_from_slice(&table.sheets[0][PARTS - 1]));
            table.sheets.push(Arc::new(sheet));
        }
        Ok(table)
    }

    /// A step's result without the lengths that it is trimmed of, at as few points as are enough.
    pub(super) fn trimmed(&self, step: &Step, mut table: Table<PARTS>) -> Result<Table<PARTS>> {
        if let (Some(span), Growth::Points { stride }) = (step.points.trimmed, self.lanes.growth) {
            let roots = self.coding.roots(self.lanes.range.start);
            for map in Widening::trimming(roots, table.sheets.len(), span, stride) {
                table.sheets =
                    self.derived_sheets(&table, &map)?.into_iter().map(Arc::new).collect();
            }
        }
        Ok(table)
    }

    /// With only their residues filled in.
    fn derived_sheets(
        &self,
        table: &Table<PARTS>,
        widening: &Widening,
    ) -> Result<Vec<Sheet<PARTS>>> {
        let mut added = self.sheets(&table.layout, widening.new_lanes())?;
        let len = table.layout.entries.next_multiple_of(LANES);
        let mut tasks: Vec<_> =
            (0..len).step_by(WIDEN_AT_ONCE).map(|first| (first, Vec::new())).collect();
        for sheet in &mut added {
            tasks
                .iter_mut()
                .zip(sheet[0][..len].chunks_mut(WIDEN_AT_ONCE))
                .for_each(|(task, part)| task.1.push(part));
        }
        self.workshop.resources.map(
            tasks,
            len * table.sheets.len() * widening.new_lanes() > 100_000,
            |(first, mut new)| {
                let old: Vec<&[u32]> =
                    table.sheets.iter().map(|sheet| &sheet[0][first..][..new[0].len()]).collect();
                widening.apply(self.workshop.level, &old, &mut new);
                self.workshop.resources.check()
            },
        )?;
        Ok(added)
    }
}
