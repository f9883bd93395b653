//! Where the way back begins: each half's adjoint is the other half's table, with its strands tied.

use std::sync::{Arc, Mutex};

use crate::engine::cost::{self, Work};
use crate::engine::numbers::{add, of_parts};
use crate::engine::tables::bundle::Bundle;
use crate::engine::tables::closing::{Meeting, View};
use crate::engine::tables::lanes::Growth;
use crate::engine::tables::pass::Pass;
use crate::engine::tables::table::{Sheet, Table};
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Of the two halves, or of the one that serves for both.
    pub(super) fn adjoints_of_halves(
        &self,
        tables: [Table<PARTS>; 2],
    ) -> Result<Vec<Table<PARTS>>> {
        let closing = &self.schedule.closing;
        let planes = match self.lanes.growth {
            Growth::Primes => tables[0].sheets.len().max(tables[1].sheets.len()),
            _ => self.lanes.range.len(),
        };
        let meeting = Meeting::new(self, tables, planes);
        let halves = &meeting.tables[..2 - usize::from(closing.is_symmetric)];
        let zeroed = |half: &Table<PARTS>| {
            let mut sheets = self.sheets(&half.layout, planes)?;
            sheets.iter_mut().flatten().for_each(|plane| plane.fill(0));
            Ok(sheets.into_iter().map(Mutex::new).collect())
        };
        let adjoints: Vec<Vec<_>> = halves.iter().map(zeroed).collect::<Result<_>>()?;
        // A sum of odds depends on its order, and so would depend on the threads.
        let worth_threads = cost::is_worth_threads(closing.work, planes) && !self.coding.has_odds();
        self.workshop.resources.map(
            meeting.bundles.list.iter().collect(),
            worth_threads,
            |bundle| {
                (0..2).for_each(|side| {
                    meeting.add_completions(bundle, side, &adjoints[side % halves.len()])
                });
                self.workshop.resources.check()
            },
        )?;
        self.advance(closing.work, self.lanes.range.len(), 1.0 + Work::DERIVE)?;

        let layouts: Vec<_> = halves.iter().map(|half| half.layout.clone()).collect();
        drop(meeting);
        let in_all_lanes = |((sheets, layout), other): ((Vec<Mutex<_>>, _), &usize)| {
            let sheets =
                sheets.into_iter().map(|sheet| sheet.into_inner().expect("no holder panics"));
            let adjoint = Table { layout, sheets: sheets.map(Arc::new).collect() };
            self.resized(*other, adjoint, self.lanes.range.len())
        };
        adjoints
            .into_iter()
            .zip(layouts)
            .zip(closing.tables.iter().rev())
            .map(in_all_lanes)
            .collect()
    }
}

impl<const PARTS: usize> Meeting<'_, PARTS> {
    /// Adds to the `adjoint` of one side's words the ways in which their partners complete them.
    fn add_completions(&self, bundle: &Bundle, side: usize, adjoint: &[Mutex<Sheet<PARTS>>]) {
        let Pass { workshop, schedule, coding, lanes, .. } = self.pass;
        let rows = self.rows(bundle, 1 - side, View::Completions);
        for (plane, sheet) in adjoint.iter().enumerate() {
            let modulus = coding.modulus(lanes.range.start + plane);
            let mut sheet = sheet.lock().expect("no holder panics");
            for (seat, pair) in self.bundles.seats(bundle) {
                if schedule.closing.is_symmetric && side == 1 && !pair.counts_twice {
                    continue;
                }
                let word = pair.places[side];
                let first = self.tables[side].layout.offset(word);
                let mut block = sheet.each_mut().map(|part| &mut part[first..]);
                let patterns = workshop.patterns.rotation(word.ends.into(), word.shift.into());
                for (entry, &pattern) in patterns.iter().enumerate() {
                    let before = of_parts(&block, |words| words[entry]);
                    let sum = add(modulus, before, rows.digit(seat, pattern as usize, plane));
                    block.iter_mut().zip(sum).for_each(|(words, part)| words[entry] = part);
                }
            }
        }
    }
}
