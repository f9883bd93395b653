//! One run of a schedule, for some of a coding's lanes.

use std::sync::{Arc, Mutex};

use fearless_simd::Level;

use super::lanes::{Growth, Lanes};
use super::layout::Layout;
use super::plane::{Plane, Slabs};
use super::vector::{LANES, Value};
use super::widen::{Inverses, Widening};
use crate::census::{Core, Tally};
use crate::engine::compile::{Form, Program, Schedule, Step};
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Coding, Digit, add};
use crate::engine::patterns::Patterns;
use crate::error::Result;
use crate::resources::Resources;

/// Entries that one task widens.
const WIDEN_AT_ONCE: usize = 1 << 13;

/// The words of a cache line.
const LINE: usize = 16;

/// What all passes of a job share.
pub(crate) struct Workshop<'a> {
    pub(crate) resources: &'a Resources<'a>,
    pub(crate) level: Level,
    pub(super) patterns: Patterns,
    scratch: Mutex<Vec<Vec<u32>>>,
}

impl<'a> Workshop<'a> {
    pub(crate) fn new(resources: &'a Resources<'a>, level: Level) -> Self {
        Self { resources, level, patterns: Patterns::new(), scratch: Mutex::default() }
    }

    /// Lends out room for so many values, aligned and with any contents.
    pub(super) fn with_scratch<const PARTS: usize, R>(
        &self,
        len: usize,
        work: impl FnOnce(&mut [Value<PARTS>]) -> R,
    ) -> R {
        let shelf = || self.scratch.lock().expect("no holder panics");
        let mut scratch = shelf().pop().unwrap_or_default();
        let words = len * PARTS * LANES;
        if scratch.len() < words + LINE {
            drop(scratch);
            scratch = vec![0; words + LINE];
        }
        let first = scratch.as_ptr().align_offset(LINE * size_of::<u32>()).min(LINE);
        let result =
            work(bytemuck::cast_slice_mut(&mut scratch[first..first + words]).as_chunks_mut().0);
        shelf().push(scratch);
        result
    }
}

/// The planes of one lane: residues, and scores if `PARTS` is 2.
pub(super) type Sheet<const PARTS: usize> = [Plane; PARTS];

#[derive(Clone)]
pub(super) struct Table<const PARTS: usize> {
    pub(super) layout: Arc<Layout>,
    pub(super) sheets: Vec<Arc<Sheet<PARTS>>>,
}

impl<const PARTS: usize> Table<PARTS> {
    pub(super) fn digit(&self, entry: usize, plane: usize) -> Digit {
        [0, 1].map(|part| self.sheets[plane].get(part).map_or(0, |words| words[entry]))
    }
}

fn new_sheet<const PARTS: usize>(mut plane: impl FnMut() -> Result<Plane>) -> Result<Sheet<PARTS>> {
    let planes: smallvec::SmallVec<[Plane; 2]> =
        (0..PARTS).map(|_| plane()).collect::<Result<_>>()?;
    let mut planes = planes.into_iter();
    Ok(std::array::from_fn(|_| planes.next().expect("there is one for each part")))
}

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
    inverses: Inverses,
    /// For each recipe, forwards and for the way back.
    compiled: Vec<[Mutex<Compiled>; 2]>,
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
            |&uses_left| [0, 1].map(|_| Mutex::new(Compiled { uses_left, programs: None }));
        let compiled = schedule.recipe_uses.iter().map(compiled).collect();
        let slabs = Slabs::new(schedule.most_entries());
        Self {
            workshop,
            core,
            schedule,
            coding,
            lanes,
            slabs,
            inverses: Inverses::default(),
            compiled,
        }
    }

    pub(super) fn programs(&self, step: &Step, form: Form) -> Arc<[Program; 2]> {
        let mut compiled = self.compiled[step.recipe_index][usize::from(form != Form::Forward)]
            .lock()
            .expect("no holder panics");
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

    /// So many sheets, with any contents.
    pub(super) fn sheets(&self, entries: usize, count: usize) -> Result<Vec<Sheet<PARTS>>> {
        (0..count).map(|_| new_sheet(|| self.slabs.plane(entries))).collect()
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

    /// From the first `held` planes of a step's table to so many `planes`, if those are more.
    pub(super) fn widening(&self, step: usize, held: usize, planes: usize) -> Option<Widening> {
        (held < planes).then(|| match self.lanes.growth {
            Growth::Primes => {
                Widening::to_primes(&self.coding.moduli[..planes], held, &self.inverses)
            }
            Growth::Points { stride } => {
                let roots = self.coding.roots(self.lanes.range.start);
                let span = self.schedule.steps[step].span;
                Widening::to_points(roots, held..planes, span.lowest, span.step(stride))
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
        let mut added = self.sheets(table.layout.entries, planes - held)?;
        let len = table.sheets[0][0].len();
        let mut tasks: Vec<_> =
            (0..len).step_by(WIDEN_AT_ONCE).map(|first| (first, Vec::new())).collect();
        for sheet in &mut added {
            tasks
                .iter_mut()
                .zip(sheet[0].chunks_mut(WIDEN_AT_ONCE))
                .for_each(|(task, part)| task.1.push(part));
        }
        self.workshop.resources.map(
            tasks,
            len * held * (planes - held) > 100_000,
            |(first, mut new)| {
                let old: Vec<&[u32]> =
                    table.sheets.iter().map(|sheet| &sheet[0][first..][..new[0].len()]).collect();
                widening.apply(self.workshop.level, &old, &mut new);
                self.workshop.resources.check()
            },
        )?;
        for mut sheet in added {
            sheet[1..]
                .iter_mut()
                .for_each(|scores| scores.copy_from_slice(&table.sheets[0][PARTS - 1]));
            table.sheets.push(Arc::new(sheet));
        }
        Ok(table)
    }
}
