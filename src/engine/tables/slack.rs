//! Measures how much shorter a table's numbers are than their bound, which saves residues.
//!
//! The bound holds for the sum of all entries that have their loose ends at the same vertices, and
//! a join adds the bounds of its two tables. So what one table falls short, all later ones do too.
//! Only plain sweeps are measured. In other plans it saves a tenth of the time, but leaves the
//! forecast of memory far too high.

use super::lanes::Growth;
use super::pass::Pass;
use super::shelf::Shelf;
use super::table::Table;
use crate::engine::cost;
use crate::engine::shape::{self, Slot};
use crate::error::Result;

/// Entries that one task sums.
const MEASURE_AT_ONCE: usize = 1 << 13;

/// What is known of one table.
#[derive(Clone, Copy, Default)]
pub(super) struct Slack {
    pub(super) bits: f64,
    /// For each residue, the time that went into the table since it or its inputs were measured.
    nanos_since: f64,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The slack of a step's table, from the `known` slack of its inputs. Any whole one that it
    /// would have to widen may be measured first.
    pub(super) fn slack(
        &self,
        index: usize,
        shelf: &Shelf<PARTS>,
        known: &[Slack],
    ) -> Result<Slack> {
        if self.lanes.growth != Growth::Primes || !self.schedule.is_plain_sweep {
            return Ok(Slack::default());
        }
        let step = &self.schedule.steps[index];
        let bits = step.inputs().map(|input| known[input].bits).sum();
        let mut slack = Slack { bits, nanos_since: step.work.per_plane.into() };
        for (input, table) in step.inputs().filter_map(|input| Some((input, shelf.get(input)?))) {
            let (made_by, before) = (&self.schedule.steps[input], known[input]);
            let (words, held) =
                (shape::word_count(&made_by.shape.slots) as f64, table.sheets.len());
            let nanos = before.nanos_since + f64::from(step.work.per_plane);
            if held < cost::planes(step.bits - slack.bits)
                && cost::is_worth_measuring(made_by.entries, words, held, nanos)
            {
                slack.bits += (made_by.bits - self.bits(table)? - before.bits).max(0.0);
            } else {
                slack.nanos_since += before.nanos_since;
            }
        }
        Ok(slack)
    }

    fn bits(&self, Table { layout, sheets }: &Table<PARTS>) -> Result<f64> {
        let (groups, resources) = (layout.group_count(), self.workshop.resources);
        let at_once = groups.div_ceil(layout.entries.div_ceil(MEASURE_AT_ONCE).max(1));
        let shares = resources.map((0..groups).step_by(at_once).collect(), true, |first| {
            resources.check()?;
            let sums = layout.block_ranges(first..groups.min(first + at_once)).map(|block| {
                sheets.iter().zip(&self.coding.moduli).map(move |(sheet, prime)| {
                    let sum: u64 = sheet[0][block.clone()].iter().copied().map(u64::from).sum();
                    (sum % u64::from(prime.value)) as u32
                })
            });
            Ok(self.coding.most_bits(sums))
        })?;
        // A slot of three states has two letters that are no loose end.
        let ternary = layout.shape.slots.iter().filter(|&&slot| slot == Slot::Ternary).count();
        Ok(shares.into_iter().fold(0.0, f64::max) + ternary as f64)
    }
}
