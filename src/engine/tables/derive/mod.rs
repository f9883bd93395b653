//! The total's derivative by each weight, from one pass back over the tables.
//!
//! Each step takes the adjoint of its table, which holds the ways to complete each entry to a whole
//! path, to the adjoints of its inputs and to the derivatives by its weights.

mod backward;
mod closing;
mod completions;
mod crews;
mod guide;
mod lookout;

use std::sync::Arc;

pub(super) use guide::Lookouts;

use super::pass::Pass;
use super::retrace::Retrace;
use super::route::{Chunk, Route};
use super::table::{Sheet, Table};
use super::vector::{GANG, LANES, Value, digit};
use super::weights::Weights;
use crate::engine::compile::{Form, Step};
use crate::engine::cost::{self, Work};
use crate::engine::numbers::{Digit, add};
use crate::error::Result;

/// What the way back has found so far, in each of the pass's lanes.
struct Findings<const PARTS: usize> {
    /// For each table whose turn is still to come.
    adjoints: Vec<Vec<Arc<Sheet<PARTS>>>>,
    /// For each edge and then each vertex, the derivative by its weight, if it has one.
    singles: Vec<Vec<Digit>>,
}

impl<const PARTS: usize> Findings<PARTS> {
    fn new(Pass { schedule, core, .. }: &Pass<PARTS>) -> Self {
        Self {
            adjoints: vec![Vec::new(); schedule.steps.len()],
            singles: vec![Vec::new(); core.edges.len() + core.vertices.len()],
        }
    }
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// For each edge and then each vertex, the derivative by its weight in each of the pass's
    /// lanes, if it has a weight.
    pub(super) fn derivatives(&self, segments: &[usize]) -> Result<Vec<Vec<Digit>>> {
        let mut findings = Findings::new(self);
        let (mut retrace, tables) = Retrace::new(self, segments)?;
        self.close_back(tables, &mut findings)?;
        while let Some((index, inputs)) = retrace.back()? {
            let adjoint = std::mem::take(&mut findings.adjoints[index]);
            self.step_back(&self.schedule.steps[index], inputs, adjoint, &mut findings)?;
        }
        self.schedule.omissions.copy_to_twins(&mut findings.singles);
        Ok(findings.singles)
    }

    fn close_back(&self, tables: [Table<PARTS>; 2], findings: &mut Findings<PARTS>) -> Result<()> {
        let halves = self.schedule.closing.tables.into_iter().zip(self.adjoints_of_halves(tables)?);
        halves.for_each(|(half, adjoint)| findings.adjoints[half] = adjoint.sheets);
        Ok(())
    }

    fn step_back(
        &self,
        step: &Step,
        inputs: Vec<Table<PARTS>>,
        adjoint: Vec<Arc<Sheet<PARTS>>>,
        findings: &mut Findings<PARTS>,
    ) -> Result<()> {
        let (planes, spread) = self.lanes.back(step);
        let (below, sources) = self.prepare(step, inputs, planes)?;
        let route =
            &Route::new(step, below.layout, self.programs.of_step(step, Form::Backward), spread, 0);
        let (chunks, mut sheets) =
            (Vec::from_iter(self.chunks(planes, spread)), below.sheets.into_iter().zip(adjoint));
        let gangs = self.gangs(step, &chunks);
        let gangs = gangs.map(|gang| (sheets.by_ref().take(gang.len() * spread).unzip(), gang));
        let run = |((below, above), gang): ((Vec<_>, Vec<_>), &[Chunk])| {
            let mut adjoint = self.sheets(&route.below, below.len())?;
            let (course, sheets) = ((step, route, gang), [&below[..], &above]);
            let derivatives = match gang.len() {
                1 => self.gang_back::<PARTS>(course, &sources, sheets, &mut adjoint),
                _ => self.gang_back::<GANG>(course, &sources, sheets, &mut adjoint),
            };
            Ok((derivatives?, adjoint))
        };
        let worth_threads = cost::is_worth_threads(step.work, Work::DERIVE as usize * planes);
        let made = self.workshop.resources.map(gangs.collect(), worth_threads, run)?;
        for ((derivatives, adjoint), gang) in made.into_iter().zip(self.gangs(step, &chunks)) {
            for (index, chunk) in gang.iter().enumerate() {
                let own = derivatives.iter().skip(index).step_by(gang.len());
                self.hand_out(own, chunk, &sources, findings)?;
            }
            if let Some(below) = step.below {
                findings.adjoints[below].extend(adjoint.into_iter().map(Arc::new));
            }
        }
        // The chunks have reported all but the setup.
        self.advance(step.work, 0, Work::DERIVE)
    }

    /// Gives the derivatives by a step's weights to their edges, tolls and tables.
    fn hand_out<'d>(
        &self,
        mut derivatives: impl Iterator<Item = &'d Value<PARTS>>,
        chunk: &Chunk,
        sources: &[Weights<PARTS>],
        Findings { adjoints, singles }: &mut Findings<PARTS>,
    ) -> Result<()> {
        let sum = |value: &Value<PARTS>, plane: usize| {
            let lanes = (plane - chunk.planes.start..LANES).step_by(chunk.spread);
            lanes.fold([0, 0], |sum, lane| add(chunk.moduli[lane], sum, digit(value, lane)))
        };
        for source in sources {
            match source {
                Weights::Single { number, .. } => {
                    let value = derivatives.next().expect("it is one weight");
                    singles[*number].extend(chunk.planes.clone().map(|plane| sum(value, plane)));
                }
                Weights::Table(step, table, order) => {
                    let mut sheets = self.sheets(&table.layout, chunk.planes.len())?;
                    for (&entry, value) in order.iter().zip(&mut derivatives) {
                        for (sheet, plane) in sheets.iter_mut().zip(chunk.planes.clone()) {
                            sheet
                                .iter_mut()
                                .zip(sum(value, plane))
                                .for_each(|(plane, part)| plane[entry] = part);
                        }
                    }
                    adjoints[*step].extend(sheets.into_iter().map(Arc::new));
                }
            }
        }
        Ok(())
    }
}
