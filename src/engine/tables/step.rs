//! One step: the table below, streamed through a program, bundle by bundle.

use std::sync::Arc;

use super::kernel::Frame;
use super::pass::Pass;
use super::route::{self, Chunk, Route, Streamer};
use super::table::{Sheet, Table};
use super::vector::{GANG, LANES};
use super::weights::Weights;
use crate::engine::compile::{Form, Program, Step};
use crate::engine::cost;
use crate::error::Result;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Makes the step's table from its inputs, in their order. Each plane below is freed as soon as
    /// it has been read, if no one else holds it. The numbers are `slack` bits under their bound.
    pub(super) fn step(
        &self,
        step: &Step,
        inputs: Vec<Table<PARTS>>,
        slack: f64,
        slice: usize,
    ) -> Result<Table<PARTS>> {
        let (planes, spread) = self.lanes.with_slack(step, slack);
        let (programs, prepared) = self.workshop.resources.join(
            step.operand_entries >= cost::LARGE_OPERAND,
            || self.programs.of_step(step, Form::Forward),
            || self.prepare(step, inputs, planes),
        );
        let (below, weights) = prepared?;
        let route = Route::new(step, below.layout, programs, spread, slice);
        // To compile a join of two large tables twice would cost more than its registers do.
        let is_crowded =
            step.joins() > 1 && route.bundles.list.iter().any(|it| route.is_crowded(it));
        let frugal = is_crowded.then(|| self.programs.of_step(step, Form::Frugal));
        let (chunks, mut sheets) =
            (Vec::from_iter(self.chunks(planes, spread)), below.sheets.into_iter());
        let gangs = self.gangs(step, &chunks);
        let gangs =
            gangs.map(|gang| (gang, Vec::from_iter(sheets.by_ref().take(gang.len() * spread))));
        let worth_threads = cost::is_worth_threads(step.work, planes) && !step.is_streamed();
        let course = (step, &route, frugal.as_deref());
        let run = |(gang, below): (&[Chunk], Vec<_>)| match gang.len() {
            1 => self.run_chunks::<PARTS>(course, gang, &below, &weights),
            _ => self.run_chunks::<GANG>(course, gang, &below, &weights),
        };
        let made = self.workshop.resources.map(gangs.collect(), worth_threads, run)?;
        if is_crowded && !step.is_sliced() {
            self.workshop.shrink_scratch();
        }
        // What is left to report is the setup, and the planes that the slack saved.
        self.advance(
            step.work,
            self.lanes.of(step).0.saturating_sub(planes),
            route.above.entries as f64 / step.entries,
        )?;
        let sheets = made.into_iter().flatten().map(Arc::new).collect();
        self.trimmed(step, Table { layout: route.above, sheets })
    }

    /// The table below and the sources of the weights, all in so many planes.
    pub(super) fn prepare(
        &self,
        step: &Step,
        inputs: Vec<Table<PARTS>>,
        planes: usize,
    ) -> Result<(Table<PARTS>, Vec<Weights<PARTS>>)> {
        let mut inputs = step.inputs().zip(inputs);
        let mut next = || {
            let (made_by, table) = inputs.next().expect("each input is given");
            self.resized(made_by, table, planes)
        };
        let below = if step.below.is_some() { next()? } else { self.unit(planes)? };
        Ok((below, self.sources(step, next)?))
    }

    pub(super) fn chunks(&self, planes: usize, spread: usize) -> impl Iterator<Item = Chunk> {
        (0..planes).step_by(spread).map(move |first| {
            let planes = first..planes.min(first + spread);
            let plane_of = std::array::from_fn(|lane| (first + lane % spread).min(planes.end - 1));
            let moduli = plane_of.map(|plane| self.coding.modulus(self.lanes.range.start + plane));
            Chunk { planes, plane_of, moduli, spread }
        })
    }

    /// The chunks that run at once: [`GANG`] full ones with the same moduli, or else one.
    pub(super) fn gangs<'c>(
        &self,
        step: &Step,
        mut chunks: &'c [Chunk],
    ) -> impl Iterator<Item = &'c [Chunk]> + use<'c, PARTS> {
        let most = self.lanes.gang(step);
        std::iter::from_fn(move || {
            let (first, last) = (chunks.first()?, chunks.get(most - 1));
            let is_alike = |last: &Chunk| {
                last.planes.len() == last.spread
                    && last.moduli[LANES - 1].value == first.moduli[0].value
            };
            chunks.split_off(..if last.is_some_and(is_alike) { most } else { 1 })
        })
    }

    /// Runs chunks with the same moduli and size at once, as the parts of values of this `WIDTH`.
    fn run_chunks<const WIDTH: usize>(
        &self,
        (step, route, frugal): (&Step, &Route, Option<&[Program; 2]>),
        gang: &[Chunk],
        below: &[Arc<Sheet<PARTS>>],
        weights: &[Weights<PARTS>],
    ) -> Result<Vec<Sheet<PARTS>>> {
        let (chunk, planes) = (&gang[0], below.len());
        let weights = self.weights::<WIDTH>(weights, gang);
        let with_terms = |programs| (programs, self.terms(programs, &weights, chunk));
        let (usual, frugal) = (with_terms(&route.programs), frugal.map(with_terms));
        drop(weights);
        let mut above = self.sheets(&route.above, planes)?;

        let mut rest = route::interleaved(gang, &mut above);
        let tasks = route.bundles.list.iter().filter_map(|bundle| {
            let entries = route.entries(route.bundles.words(bundle));
            let cut = rest.iter_mut().filter_map(|rest| rest.split_off_mut(..entries.len()));
            (!entries.is_empty()).then(|| (bundle, entries.clone(), cut.collect::<Vec<_>>()))
        });
        let sources: [_; WIDTH] = route::sources(gang, below);
        let worth_threads = cost::is_worth_threads(step.work, planes);
        let resources = self.workshop.resources;
        resources.map(tasks.collect(), worth_threads, |(bundle, entries, above)| {
            let (programs, terms) =
                frugal.as_ref().filter(|_| route.is_crowded(bundle)).unwrap_or(&usual);
            let (program, terms) = (&programs[bundle.ends % 2], &terms[bundle.ends % 2]);
            let frame = &Frame::new(program, bundle.ends, bundle.packs.len());
            let ports = &mut Streamer::new(route, chunk, bundle, &sources, above);
            self.workshop.with_scratch(frame.len, |scratch| {
                self.workshop.run((program, terms), (frame, scratch), &chunk.moduli, ports);
            });
            let work = cost::Work { setup: 0.0, ..step.work };
            self.advance(work, planes, entries.len() as f64 / step.entries)
        })?;
        drop(rest);
        Ok(above)
    }
}
