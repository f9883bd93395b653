//! The total's derivative by each edge, from one pass back over the tables.
//!
//! A table's *adjoint* holds, for each entry, the ways to complete it to a whole path. Every
//! operation is linear, so its transpose takes the adjoint of its result to those of its sources.

use std::cell::Cell;
use std::sync::Arc;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::bundle::Bundle;
use super::closing::Meeting;
use super::column::{Column, Sources};
use super::kernel::{Block, Frame, Kernel, Terms};
use super::pass::{Pass, Sheet, Table, new_sheet};
use super::plane::Plane;
use super::retrace::Retrace;
use super::route::{Chunk, Reader, Route};
use super::step::Weights;
use super::vector::{Field, LANES, Value, Vector, digit};
use crate::engine::compile::{Kind, Program, Register, Step};
use crate::engine::cost::Work;
use crate::engine::numbers::{Digit, add};
use crate::error::Result;

type Adjoint<const PARTS: usize> = Vec<Arc<Sheet<PARTS>>>;

/// One chunk's run back over one step.
struct Backward<'a, const PARTS: usize> {
    route: &'a Route,
    chunk: &'a Chunk,
    below: Sources<'a, PARTS>,
    adjoint_above: Sources<'a, PARTS>,
    adjoint_below: Vec<&'a mut [u32]>,
    terms: [Terms<PARTS>; 2],
    weights: &'a [Value<PARTS>],
    /// For each weight; the lanes of one plane are still to be summed.
    derivatives: Vec<Value<PARTS>>,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// For each edge and then each vertex, the derivative by its weight in each of the pass's lanes,
    /// if it has a weight.
    pub(super) fn derivatives(&self, segments: &[usize]) -> Result<Vec<Vec<Digit>>> {
        let mut singles = vec![Vec::new(); self.core.edges.len() + self.core.vertices.len()];
        let mut adjoints: Vec<Option<Adjoint<PARTS>>> = vec![None; self.schedule.steps.len()];
        let (mut retrace, meeting) = Retrace::new(self, segments)?;
        for (half, adjoint) in self.schedule.closing.tables.into_iter().zip(self.open(meeting)?) {
            adjoints[half] = Some(adjoint.into_iter().map(Arc::new).collect());
        }
        while let Some((index, inputs)) = retrace.back()? {
            let adjoint = adjoints[index].take().expect("its reader came first");
            let step = &self.schedule.steps[index];
            self.step_back(step, inputs, &adjoint, &mut adjoints, &mut singles)?;
        }
        self.schedule.omissions.copy_to_twins(&mut singles);
        Ok(singles)
    }

    /// The adjoints of the two halves, or of the one that serves for both.
    fn open(&self, meeting: Meeting<PARTS>) -> Result<Vec<Vec<Sheet<PARTS>>>> {
        let closing = &self.schedule.closing;
        let halves = &meeting.tables[usize::from(closing.is_symmetric)..];
        let zeroed = |half: &Table<PARTS>| self.zeroed(half.layout.entries, meeting.planes);
        let mut adjoints = halves.iter().map(zeroed).collect::<Result<Vec<_>>>()?;
        for bundle in &meeting.bundles.list {
            self.workshop.resources.check()?;
            for side in 0..2 {
                let rows = meeting.rows(bundle, 1 - side, true);
                let adjoint = &mut adjoints[side % halves.len()];
                for (seat, pair) in meeting.bundles.seats(bundle) {
                    if closing.is_symmetric && side == 1 && !pair.counts_twice {
                        continue;
                    }
                    let place = pair.places[side];
                    let patterns = self.workshop.patterns.rotation(bundle.ends, place.shift.into());
                    let first = meeting.tables[side].layout.offset(place);
                    for (plane, sheet) in adjoint.iter_mut().enumerate() {
                        let digits =
                            patterns.iter().map(|&it| rows.digit(seat, it as usize, plane));
                        self.add_to(sheet, plane, first, digits);
                    }
                }
            }
        }
        self.advance(closing.work, meeting.planes, Work::DERIVE)?;
        Ok(adjoints)
    }

    /// Adds to a sheet's entries from the `first` on.
    fn add_to(
        &self,
        sheet: &mut Sheet<PARTS>,
        plane: usize,
        first: usize,
        digits: impl Iterator<Item = Digit>,
    ) {
        let modulus = self.coding.modulus(self.lanes.range.start + plane);
        let mut parts = sheet.each_mut().map(|part| &mut part[first..]);
        for (entry, more) in digits.enumerate() {
            let before = [0, 1].map(|part| parts.get(part).map_or(0, |words| words[entry]));
            let sum = add(modulus, before, more);
            parts.iter_mut().zip(sum).for_each(|(words, part)| words[entry] = part);
        }
    }

    fn step_back(
        &self,
        step: &Step,
        inputs: Vec<Table<PARTS>>,
        adjoint: &Adjoint<PARTS>,
        adjoints: &mut [Option<Adjoint<PARTS>>],
        singles: &mut [Vec<Digit>],
    ) -> Result<()> {
        let (planes, spread) = self.lanes.of(step);
        let (below, sources) = self.prepare(step, inputs, planes)?;
        let route = Route::new(step, below.layout, self.programs(step, false), spread);
        let mut adjoint_below = Vec::new();
        for chunk in self.chunks(planes, spread) {
            let mut sheets = self.zeroed(route.below.entries, chunk.planes.len())?;
            let weights = self.weights(&sources, &chunk);
            let mut backward = Backward {
                route: &route,
                chunk: &chunk,
                below: chunk.sources(&below.sheets[chunk.planes.clone()]),
                adjoint_above: chunk.sources(&adjoint[chunk.planes.clone()]),
                adjoint_below: sheets.iter_mut().flatten().map(|plane| &mut **plane).collect(),
                terms: route.terms(&weights, &chunk),
                weights: &weights,
                derivatives: vec![[Vector::default(); PARTS]; weights.len()],
            };
            for bundle in &route.bundles.list {
                self.bundle_back(&mut backward, bundle);
                let share = route.entries(route.bundles.words(bundle)).len() as f64 / step.entries;
                self.advance(
                    Work { setup: 0.0, ..step.work },
                    chunk.planes.len(),
                    Work::DERIVE * share,
                )?;
            }
            let mut derivatives = backward.derivatives;
            self.lift(&chunk, &mut derivatives);
            self.hand_out(&derivatives, &chunk, &sources, adjoints, singles)?;
            adjoint_below.extend(sheets.into_iter().map(Arc::new));
        }
        step.below.inspect(|&below| adjoints[below] = Some(adjoint_below));
        self.advance(step.work, 0, Work::DERIVE)
    }

    fn bundle_back(&self, backward: &mut Backward<PARTS>, bundle: &Bundle) {
        let program = &backward.route.programs[bundle.ends % 2];
        let frame = Frame::new(program, bundle.ends, bundle.packs.len());
        self.workshop.with_scratch(2 * frame.len + frame.longest_block(), |scratch| {
            scratch[frame.len..2 * frame.len].fill([Vector::default(); PARTS]);
            let (cells, rest) = Cell::from_mut(scratch).as_slice_of_cells().split_at(frame.len);
            let (adjoints, spare) = rest.split_at(frame.len);
            dispatch!(self.workshop.level, simd => {
                let field = Field::new(simd, &backward.chunk.moduli);
                let values = Kernel { field, frame: &frame, cells, patterns: &self.workshop.patterns };
                backward.run(values, Kernel { cells: adjoints, ..values }, spare, bundle, program);
            });
        });
    }

    /// Gives the derivatives by a step's weights to the edges, tolls and tables that they came from.
    fn hand_out(
        &self,
        derivatives: &[Value<PARTS>],
        chunk: &Chunk,
        sources: &[Weights<PARTS>],
        adjoints: &mut [Option<Adjoint<PARTS>>],
        singles: &mut [Vec<Digit>],
    ) -> Result<()> {
        let mut derivatives = derivatives.iter();
        let sum = |value: &Value<PARTS>, plane: usize| {
            let lanes = (plane - chunk.planes.start..LANES).step_by(chunk.spread);
            lanes.fold([0, 0], |sum, lane| add(chunk.moduli[lane], sum, digit(value, lane)))
        };
        for source in sources {
            match source {
                Weights::Single(number, _) => {
                    let value = derivatives.next().expect("it is one weight");
                    singles[*number].extend(chunk.planes.clone().map(|plane| sum(value, plane)));
                }
                Weights::Table(table, _, order) => {
                    let mut sheets = self.zeroed(order.len(), chunk.planes.len())?;
                    for (&entry, value) in order.iter().zip(&mut derivatives) {
                        for (sheet, plane) in sheets.iter_mut().zip(chunk.planes.clone()) {
                            sheet
                                .iter_mut()
                                .zip(sum(value, plane))
                                .for_each(|(plane, part)| plane[entry] = part);
                        }
                    }
                    adjoints[*table]
                        .get_or_insert_default()
                        .extend(sheets.into_iter().map(Arc::new));
                }
            }
        }
        Ok(())
    }

    fn zeroed(&self, entries: usize, planes: usize) -> Result<Vec<Sheet<PARTS>>> {
        let plane = || {
            self.slabs.plane(entries).map(|mut plane: Plane| {
                plane.fill(0);
                plane
            })
        };
        (0..planes).map(|_| new_sheet(plane)).collect()
    }
}

impl<const PARTS: usize> Backward<'_, PARTS> {
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        values: Kernel<S, PARTS>,
        adjoints: Kernel<S, PARTS>,
        spare: Block<PARTS>,
        bundle: &Bundle,
        program: &Program,
    ) {
        let (field, one) = (values.field, self.chunk.one());
        let reader = &mut Reader::new(self.route, &self.below, self.route.bundles.packs(bundle));
        values.run(program, &self.terms[bundle.ends % 2], reader);
        for op in program.ops.iter().rev() {
            let result = adjoints.block(op.target);
            let summand = if let Kind::Add(source) = op.kind { Some(source) } else { None };
            for summand in op.base.into_iter().chain(summand) {
                adjoints.add(adjoints.block(summand), Some(adjoints.block(summand)), result, None);
            }
            match op.kind {
                Kind::Store(word) => self.undo_store(adjoints, spare, bundle, word, op.target),
                Kind::Load(word) => self.undo_load(adjoints, bundle, word, op.target),
                Kind::Add(_) => {}
                Kind::Link(source, link) => {
                    let pairs = values.patterns.pairs(values.frame.ends(source), link);
                    adjoints.add_pairs::<1>(adjoints.block(source), result, pairs);
                }
                Kind::Dot(ref terms) => {
                    for term in program.terms(terms) {
                        let source = Register { index: term.index, ..op.target };
                        let (adjoint, weight) =
                            (adjoints.block(source), &self.weights[term.weight as usize]);
                        let derivative = &mut self.derivatives[term.weight as usize];
                        *derivative =
                            field.add(*derivative, field.dot(values.block(source), result));
                        if weight[0] == one {
                            adjoints.add(adjoint, Some(adjoint), result, Some(weight));
                        } else if weight[PARTS - 1] != Vector::default() {
                            for (adjoint, result) in adjoint.iter().zip(result) {
                                adjoint
                                    .set(field.add(adjoint.get(), field.mul(result.get(), weight)));
                            }
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn undo_store<S: Simd>(
        &self,
        adjoints: Kernel<S, PARTS>,
        spare: Block<PARTS>,
        bundle: &Bundle,
        word: u32,
        register: Register,
    ) {
        let (route, field) = (self.route, adjoints.field);
        for (index, pack) in route.bundles.packs(bundle).enumerate() {
            // Lanes that only repeat another must not count twice.
            let mut own = Vector::default();
            self.chunk.targets(pack, |_| 0).iter().for_each(|target| own.0[target.lane] = u32::MAX);
            let offsets = route.lanes(pack).map(|(_, outer)| route.above.start(outer, word));
            let target = adjoints.column(register, index, 0);
            Column { cells: spare, depth: 1, ..target }.load(
                field.simd,
                &self.adjoint_above,
                &offsets,
            );
            for (target, loaded) in target.cells.iter().step_by(target.depth).zip(spare) {
                let mut loaded = loaded.get();
                for part in &mut loaded {
                    *part = Vector((field.load(*part) & field.load(own)).into());
                }
                target.set(field.add(target.get(), loaded));
            }
        }
    }

    #[inline(always)]
    fn undo_load<S: Simd>(
        &mut self,
        adjoints: Kernel<S, PARTS>,
        bundle: &Bundle,
        word: u32,
        register: Register,
    ) {
        let (route, inner) = (self.route, self.route.inner[word as usize]);
        for (index, pack) in route.bundles.packs(bundle).enumerate() {
            let targets = self.chunk.targets(pack, |(outer, _)| route.below.offset(outer + inner));
            let column = adjoints.column(register, index, (pack[0].0 + inner).shift);
            column.store(adjoints.field.simd, &mut self.adjoint_below, &targets, 0);
        }
    }
}
