//! The coefficients of [carried](super::carry) tables, on their way from pass to pass.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use super::carry::Carry;
use super::layout::Layout;
use super::pass::Pass;
use super::table::Table;
use super::widen::Widening;
use crate::engine::cost;
use crate::error::Result;

/// A table's residues modulo one prime: a row for each length.
struct Coefficients {
    layout: Arc<Layout>,
    rows: Vec<u32>,
}

/// How a pass comes by a step's table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Run,
    Fetch,
}

pub(super) struct Stash<'a> {
    carries: &'a [Carry],
    /// By step and prime.
    tables: Mutex<BTreeMap<(usize, usize), Arc<Coefficients>>>,
}

impl<'a> Stash<'a> {
    pub(super) fn new(carries: &'a [Carry]) -> Self {
        Self { carries, tables: Mutex::default() }
    }

    /// `None` if the pass of that prime has no use for the table.
    pub(super) fn origin(&self, step: usize, prime: usize) -> Option<Origin> {
        match self.carries.get(step) {
            Some(&Carry { runs, read }) if prime >= runs => (prime < read).then_some(Origin::Fetch),
            _ => Some(Origin::Run),
        }
    }

    fn tables(&self) -> MutexGuard<'_, BTreeMap<(usize, usize), Arc<Coefficients>>> {
        self.tables.lock().expect("no holder panics")
    }
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Keeps the table that a step has made, if later passes will fetch it.
    pub(super) fn stash(&self, stash: &Stash, index: usize, table: &Table<PARTS>) -> Result<()> {
        if stash.carries.get(index).is_none_or(|carry| carry.runs == carry.read) {
            return Ok(());
        }
        let step = &self.schedule.steps[index];
        let lengths = step.points.kept().lengths(self.coding.stride);
        let rows = self.coefficients(table, lengths, [step.points.kept(); 2])?;
        let coefficients = Arc::new(Coefficients { layout: table.layout.clone(), rows });
        stash.tables().insert((index, self.prime()), coefficients);
        self.workshop.resources.advance(cost::interpolating_seconds(step.entries, lengths, lengths))
    }

    /// The same table that the step would make.
    pub(super) fn fetch(&self, stash: &Stash, index: usize) -> Result<Table<PARTS>> {
        let (step, primes) = (&self.schedule.steps[index], stash.carries[index].runs);
        let known = Vec::from_fn(primes, |prime| stash.tables()[&(index, prime)].clone());
        let old = Vec::from_iter(known.iter().map(|it| &it.rows[..]));
        let to_ours =
            Widening::to_primes(&self.coding.basis(primes), &[self.coding.moduli[self.prime()]]);
        let mut rows = vec![0; old[0].len()];
        self.apply(&to_ours, &[], &old, [&mut rows[..]])?;
        let (span, planes) = (step.points.kept(), self.lanes.kept(step));
        let lengths = span.lengths(self.coding.stride);
        self.workshop.resources.advance(cost::fetching_seconds(
            step.entries,
            lengths,
            primes,
            planes,
        ))?;
        self.at_points(&known[0].layout, &rows, span, planes)
    }
}
