//! One step: the table below, streamed through a program, bundle by bundle.

use std::cell::Cell;
use std::sync::Arc;

use fearless_simd::dispatch;
use smallvec::SmallVec;

use super::kernel::{Frame, Kernel};
use super::pass::{Pass, Sheet, Table};
use super::route::{Chunk, Route, Slice, Streamer};
use super::vector::{Field, LANES, Value, Vector};
use crate::census::Tally;
use crate::engine::compile::{Form, Operand, Step};
use crate::engine::cost;
use crate::error::Result;

/// Where some of a step's weights come from.
pub(super) enum Weights<const PARTS: usize> {
    /// The number and the discount of an [`Operand::Single`].
    Single(usize, u8),
    /// The table of this step, and where each weight lies in it.
    Table(usize, Table<PARTS>, Vec<usize>),
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Makes the step's table from its inputs, in their order. Each plane below is freed as soon as
    /// it has been read, if no one else holds it. The numbers are `slack` bits short of their bound.
    pub(super) fn step(
        &self,
        step: &Step,
        inputs: Vec<Table<PARTS>>,
        slack: f64,
        slice: Slice,
    ) -> Result<Table<PARTS>> {
        let (planes, spread) = self.lanes.with_slack(step, slack);
        let (below, weights) = self.prepare(step, inputs, planes)?;
        let route =
            Route::new(step, below.layout, self.programs(step, Form::Forward), spread, slice);
        let mut sheets = below.sheets.into_iter();
        let with_sheets =
            |chunk: Chunk| (sheets.by_ref().take(chunk.planes.len()).collect(), chunk);
        let chunks = self.chunks(planes, spread).map(with_sheets).collect();
        let worth_threads = cost::is_worth_threads(step.work, planes) && !step.is_streamed();
        let chunks = self.workshop.resources.map(
            chunks,
            worth_threads,
            |(sheets, chunk): (Vec<_>, _)| self.run_chunk(step, &route, &chunk, &sheets, &weights),
        )?;
        self.advance(
            step.work,
            self.lanes.of(step).0.saturating_sub(planes),
            1.0 / slice.of as f64,
        )?;
        Ok(Table {
            layout: route.above,
            sheets: chunks.into_iter().flatten().map(Arc::new).collect(),
        })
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
        let weights = step.operands.iter().map(|&operand| match operand {
            Operand::Single { number, discount } => Ok(Weights::Single(number as usize, discount)),
            Operand::Table { table: index, start } => {
                let table = next()?;
                let order = table.layout.reading_order(start, &self.workshop.patterns);
                Ok(Weights::Table(index, table, order))
            }
        });
        Ok((below, weights.collect::<Result<_>>()?))
    }

    pub(super) fn chunks(&self, planes: usize, spread: usize) -> impl Iterator<Item = Chunk> {
        (0..planes).step_by(spread).map(move |first| {
            let planes = first..planes.min(first + spread);
            let plane_of = std::array::from_fn(|lane| (first + lane % spread).min(planes.end - 1));
            let moduli = plane_of.map(|plane| self.coding.modulus(self.lanes.range.start + plane));
            Chunk { planes, plane_of, moduli, spread }
        })
    }

    /// All weights of a step in the chunk's lanes, in Montgomery's form.
    pub(super) fn weights(&self, sources: &[Weights<PARTS>], chunk: &Chunk) -> Vec<Value<PARTS>> {
        let (mut weights, mut toll) = (Vec::new(), None);
        for source in sources {
            match source {
                &Weights::Single(number, discount) => {
                    weights.push(match self.core.edges.get(number) {
                        Some(edge) => self.encode(&edge.ways, discount, chunk),
                        None => {
                            *toll.get_or_insert_with(|| self.encode(&Tally::one(), discount, chunk))
                        }
                    })
                }
                Weights::Table(_, table, order) => {
                    let planes = chunk.sources(&table.sheets[chunk.planes.clone()]);
                    weights.extend(order.iter().map(|&entry| {
                        planes.map(|planes| Vector(planes.map(|plane| plane[entry])))
                    }));
                }
            }
        }
        self.lift(chunk, &mut weights);
        weights
    }

    fn encode(&self, ways: &Tally, discount: u8, chunk: &Chunk) -> Value<PARTS> {
        let mut digits = [[0, 0]; LANES];
        for (digit, plane) in digits.iter_mut().zip(chunk.planes.clone()) {
            *digit =
                self.coding.encode(ways, self.lanes.range.start + plane, -isize::from(discount));
        }
        let part =
            |part| Vector(chunk.plane_of.map(|plane| digits[plane - chunk.planes.start][part]));
        std::array::from_fn(part)
    }

    /// Multiplies by 2³², which puts numbers in Montgomery's form and undoes the division in a product.
    pub(super) fn lift(&self, chunk: &Chunk, values: &mut [Value<PARTS>]) {
        let lifts = chunk.moduli.map(|modulus| modulus.lift);
        dispatch!(self.workshop.level, simd => {
            let field = Field::new(simd, &chunk.moduli);
            for value in values {
                *value = field.lift(*value, lifts);
            }
        });
    }

    fn run_chunk(
        &self,
        step: &Step,
        route: &Route,
        chunk: &Chunk,
        below: &[Arc<Sheet<PARTS>>],
        weights: &[Weights<PARTS>],
    ) -> Result<Vec<Sheet<PARTS>>> {
        let terms = route.terms(&self.weights(weights, chunk), chunk);
        let mut above = self.sheets(route.above.entries, chunk.planes.len())?;

        let mut rest: SmallVec<[&mut [u32]; LANES]> =
            above.iter_mut().flatten().map(|plane| &mut **plane).collect();
        let tasks = route.bundles.list.iter().filter_map(|bundle| {
            let entries = route.entries(route.bundles.words(bundle));
            let cut = rest.iter_mut().filter_map(|rest| rest.split_off_mut(..entries.len()));
            (!entries.is_empty()).then(|| (bundle, entries.clone(), cut.collect::<Vec<_>>()))
        });
        let (sources, planes) = (chunk.sources(below), chunk.planes.len());
        let worth_threads = cost::is_worth_threads(step.work, planes);
        self.workshop.resources.map(tasks.collect(), worth_threads, |(bundle, entries, above)| {
            let (program, terms) = (&route.programs[bundle.ends % 2], &terms[bundle.ends % 2]);
            let frame = &Frame::new(program, bundle.ends, bundle.packs.len());
            let ports = &mut Streamer::new(route, chunk, bundle, &sources, above);
            self.workshop.with_scratch(frame.len, |scratch| {
                let (cells, patterns) = (Cell::from_mut(scratch).as_slice_of_cells(), &self.workshop.patterns);
                dispatch!(self.workshop.level, simd => {
                    Kernel { field: Field::new(simd, &chunk.moduli), frame, cells, patterns }.run(program, terms, ports);
                });
            });
            let work = cost::Work { setup: 0.0, ..step.work };
            self.advance(work, planes, entries.len() as f64 / step.entries)
        })?;
        drop(rest);
        Ok(above)
    }
}
