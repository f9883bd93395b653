//! One run of a schedule, for some of a coding's lanes.

use std::sync::{Arc, Mutex, OnceLock};

use super::lanes::Lanes;
use super::layout::Layout;
use super::plane::{Plane, Slabs};
use super::table::{Sheet, Table, new_sheet};
use super::workshop::Workshop;
use crate::census::{Core, Tally};
use crate::engine::compile::{Form, Program, Schedule, Step};
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Coding, Digit, add};
use crate::error::Result;

/// A recipe's programs, kept for as long as steps that need them are still to come.
struct Compiled {
    uses_left: usize,
    programs: Option<Arc<[Program; 2]>>,
}

pub(super) struct Pass<'a, const PARTS: usize> {
    pub(super) workshop: &'a Workshop<'a>,
    pub(super) core: &'a Core,
    pub(super) schedule: &'a Schedule,
    pub(super) coding: &'a Coding,
    pub(super) lanes: Lanes,
    pub(super) slabs: Arc<Slabs>,
    /// For each recipe: forwards, frugal and for the way back.
    compiled: Vec<[Mutex<Compiled>; 3]>,
    /// For each number of ends.
    pub(super) copying_programs: Vec<OnceLock<Program>>,
    /// The same for each number of ends between the sides' starts.
    pub(super) closing_programs: Vec<Vec<OnceLock<Program>>>,
}

impl<'a, const PARTS: usize> Pass<'a, PARTS> {
    pub(super) fn new(
        workshop: &'a Workshop<'a>,
        core: &'a Core,
        schedule: &'a Schedule,
        coding: &'a Coding,
        lanes: Lanes,
    ) -> Self {
        let compiled =
            |&uses_left| [(); 3].map(|()| Mutex::new(Compiled { uses_left, programs: None }));
        let compiled = schedule.recipe_uses.iter().map(compiled).collect();
        let by_ends = || (0..schedule.closing.rules.len() + 2).map(|_| OnceLock::new()).collect();
        Self {
            workshop,
            core,
            schedule,
            coding,
            lanes,
            slabs: Arc::default(),
            compiled,
            copying_programs: by_ends(),
            closing_programs: (0..=schedule.closing.apart).map(|_| by_ends()).collect(),
        }
    }

    pub(super) fn programs(&self, step: &Step, form: Form) -> Arc<[Program; 2]> {
        let [forward, frugal, back] = &self.compiled[step.recipe_index];
        let compiled = match form {
            Form::Forward => forward,
            Form::Frugal => frugal,
            Form::Traceable | Form::Backward => back,
        };
        let mut compiled = compiled.lock().expect("no holder panics");
        let compile = || Arc::new(self.schedule.programs(step, form, &self.workshop.patterns));
        let programs = compiled.programs.take().unwrap_or_else(compile);
        compiled.uses_left = compiled.uses_left.saturating_sub(1);
        compiled.programs = (compiled.uses_left > 0).then(|| programs.clone());
        programs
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
            let one = self.coding.encode(&Tally::one(), lane, 0);
            sheet.iter_mut().zip(one).for_each(|(plane, one)| plane[0] = one);
            Ok(Arc::new(sheet))
        };
        let sheets = self.lanes.range.clone().take(planes).map(sheet).collect::<Result<_>>()?;
        Ok(Table { layout: Arc::new(Layout::empty()), sheets })
    }
}
