//! One run of a schedule, for some of a coding's lanes.

use std::sync::Arc;

use super::lanes::Lanes;
use super::layout::Layout;
use super::plane::{Plane, Slabs};
use super::programs::Programs;
use super::table::{Sheet, Table, new_sheet};
use super::workshop::Workshop;
use crate::census::Core;
use crate::engine::compile::{Schedule, Step};
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Coding, Digit, add};
use crate::error::Result;

pub(super) struct Pass<'a, const PARTS: usize> {
    pub(super) workshop: &'a Workshop<'a>,
    pub(super) core: &'a Core,
    pub(super) schedule: &'a Schedule,
    pub(super) coding: &'a Coding,
    /// Empty unless each table has a coding of its own.
    pub(super) rungs: &'a [Coding],
    pub(super) lanes: Lanes,
    pub(super) slabs: Arc<Slabs>,
    pub(super) programs: &'a Programs<'a>,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// For a core that differs only in its edges' ways.
    pub(super) fn with_core<'c>(&'c self, core: &'c Core) -> Pass<'c, PARTS> {
        Pass { core, lanes: self.lanes.clone(), slabs: self.slabs.clone(), ..*self }
    }

    pub(super) fn coding_of(&self, step: &Step) -> &Coding {
        self.rungs.get(step.points.rung).unwrap_or(self.coding)
    }

    /// With the coding of a step's table.
    pub(super) fn for_step(&self, step: &Step) -> Pass<'_, PARTS> {
        let coding = self.coding_of(step);
        let range =
            if self.rungs.is_empty() { self.lanes.range.clone() } else { 0..coding.lanes() };
        Pass { coding, lanes: Lanes { range, ..self.lanes }, ..self.with_core(self.core) }
    }

    /// The number of its first modulus.
    pub(super) fn prime(&self) -> usize {
        self.lanes.range.start / self.coding.points
    }

    /// Reports this share of some work on so many planes as done.
    pub(super) fn advance(&self, work: Work, planes: usize, share: f64) -> Result<()> {
        self.workshop.resources.advance(share * cost::seconds(work, planes * PARTS))
    }

    /// The sum of some numbers, in each of the pass's first `planes`.
    pub(super) fn sum<T>(
        &self,
        planes: usize,
        numbers: &[T],
        digit: impl Fn(&T, usize) -> Digit,
    ) -> Vec<Digit> {
        if let [only] = numbers {
            return (0..planes).map(|plane| digit(only, plane)).collect();
        }
        let in_plane = |(plane, lane)| {
            let modulus = self.coding.modulus(lane);
            numbers.iter().fold([0, 0], |sum, number| add(modulus, sum, digit(number, plane)))
        };
        self.lanes.range.clone().take(planes).enumerate().map(in_plane).collect()
    }

    /// So many sheets for a table, with any contents.
    pub(super) fn sheets(&self, layout: &Layout, count: usize) -> Result<Vec<Sheet<PARTS>>> {
        let plane = || match layout.slab {
            Some(slab) => self.slabs.plane(layout.entries, slab),
            None => Plane::zeroed(layout.entries),
        };
        (0..count).map(|_| new_sheet(plane)).collect()
    }

    /// The table of the empty region.
    pub(super) fn unit(&self, planes: usize) -> Result<Table<PARTS>> {
        let sheet = |lane| {
            let mut sheet: Sheet<PARTS> = new_sheet(|| Plane::zeroed(1))?;
            let one = self.coding.one(lane);
            sheet.iter_mut().zip(one).for_each(|(plane, one)| plane[0] = one);
            Ok(Arc::new(sheet))
        };
        let sheets = self.lanes.range.clone().take(planes).map(sheet).collect::<Result<_>>()?;
        Ok(Table { layout: Arc::new(Layout::empty()), sheets })
    }
}
