//! Measures how much shorter a table's numbers are than their bound, which saves residues.
//!
//! The bound holds for the sum of all entries that have their loose ends at the same vertices, and
//! a join adds the bounds of its two tables. So what one table falls short, all later ones do too.
//! Only plain sweeps are measured. In other plans it saves a tenth of the time, but leaves the
//! forecast of memory far too high.

use std::ops::Range;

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

    /// A bound on the length of the largest sum of a block.
    fn bits(&self, Table { layout, sheets }: &Table<PARTS>) -> Result<f64> {
        let (groups, resources) = (layout.group_count(), self.workshop.resources);
        let basis = self.coding.basis(sheets.len());
        let fractions = basis.fractions();
        let share_of_product = |block: Range<usize>| {
            sheets.iter().zip(&fractions).fold(0, |share: u128, (sheet, fraction)| {
                let sum: u64 = sheet[0][block.clone()].iter().copied().map(u64::from).sum();
                share.wrapping_add(fraction.wrapping_mul(sum.into()))
            })
        };
        let at_once = groups.div_ceil(layout.entries.div_ceil(MEASURE_AT_ONCE).max(1));
        let shares = resources.map((0..groups).step_by(at_once).collect(), true, |first| {
            resources.check()?;
            let blocks = layout.block_ranges(first..groups.min(first + at_once));
            Ok(blocks.map(share_of_product).max().unwrap_or(0))
        })?;
        let share = shares.into_iter().fold(1, u128::max) as f64 / u128::MAX as f64;
        let product: f64 = basis.primes.iter().map(|prime| f64::from(prime.value).log2()).sum();
        // A slot of three states has two letters that are no loose end.
        let ternary = layout.shape.slots.iter().filter(|&&slot| slot == Slot::Ternary).count();
        Ok((product + share.log2()).max(0.0) + ternary as f64)
    }
}
