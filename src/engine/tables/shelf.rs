//! The tables that are still to be read.

use super::table::Table;
use crate::engine::compile::{Schedule, Step};

#[derive(Clone)]
pub(super) struct Shelf<const PARTS: usize> {
    tables: Vec<Option<Table<PARTS>>>,
    readers: Vec<usize>,
}

impl<const PARTS: usize> Shelf<PARTS> {
    pub(super) fn new(schedule: &Schedule) -> Self {
        Self { tables: vec![None; schedule.steps.len()], readers: schedule.readers() }
    }

    pub(super) fn put(&mut self, step: usize, table: Table<PARTS>) {
        self.tables[step] = Some(table);
    }

    pub(super) fn get(&self, step: usize) -> Option<&Table<PARTS>> {
        self.tables[step].as_ref()
    }

    /// The last reader gets the table for itself.
    pub(super) fn take(&mut self, step: usize) -> Table<PARTS> {
        self.readers[step] -= 1;
        let kept = &mut self.tables[step];
        if self.readers[step] == 0 { kept.take() } else { kept.clone() }
            .expect("it was made earlier")
    }

    pub(super) fn take_inputs(&mut self, step: &Step) -> Vec<Table<PARTS>> {
        step.inputs().map(|input| self.take(input)).collect()
    }
}
