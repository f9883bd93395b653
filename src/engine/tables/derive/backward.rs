//! Runs a step's program forwards and then, transposed, backwards.

use std::cell::Cell;
use std::sync::Arc;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::engine::compile::{Kind, Program, Register, Step};
use crate::engine::cost::Work;
use crate::engine::tables::bundle::Bundle;
use crate::engine::tables::column::{Column, Sources};
use crate::engine::tables::kernel::{Block, Frame, Kernel, Terms};
use crate::engine::tables::pass::{Pass, Sheet};
use crate::engine::tables::route::{Chunk, Reader, Route};
use crate::engine::tables::vector::{Field, Value, Vector};
use crate::error::Result;

/// One chunk's run back over one step.
pub(super) struct Backward<'a, const PARTS: usize> {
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

impl<'a, const PARTS: usize> Backward<'a, PARTS> {
    pub(super) fn new(
        route: &'a Route,
        chunk: &'a Chunk,
        [below, adjoint_above]: [&'a [Arc<Sheet<PARTS>>]; 2],
        adjoint_below: &'a mut [Sheet<PARTS>],
        weights: &'a [Value<PARTS>],
    ) -> Self {
        Self {
            route,
            chunk,
            below: chunk.sources(below),
            adjoint_above: chunk.sources(adjoint_above),
            adjoint_below: adjoint_below.iter_mut().flatten().map(|plane| &mut **plane).collect(),
            terms: route.terms(weights, chunk),
            weights,
            derivatives: vec![[Vector::default(); PARTS]; weights.len()],
        }
    }

    /// Fills in the adjoint below, and returns the derivatives by the weights.
    pub(super) fn run(mut self, pass: &Pass<PARTS>, step: &Step) -> Result<Vec<Value<PARTS>>> {
        let (route, chunk, workshop) = (self.route, self.chunk, pass.workshop);
        for bundle in &route.bundles.list {
            let program = &route.programs[bundle.ends % 2];
            let frame = &Frame::new(program, bundle.ends, bundle.packs.len());
            workshop.with_scratch(2 * frame.len + frame.longest_block(), |scratch| {
                scratch[frame.len..2 * frame.len].fill([Vector::default(); PARTS]);
                let (cells, rest) = Cell::from_mut(scratch).as_slice_of_cells().split_at(frame.len);
                let (adjoints, spare) = rest.split_at(frame.len);
                dispatch!(workshop.level, simd => {
                    let field = Field::new(simd, &chunk.moduli);
                    let values = Kernel { field, frame, cells, patterns: &workshop.patterns };
                    let adjoints = Kernel { cells: adjoints, ..values };
                    self.run_bundle(values, adjoints, spare, bundle, program);
                });
            });
            let share = route.entries(route.bundles.words(bundle)).len() as f64 / step.entries;
            pass.advance(
                Work { setup: 0.0, ..step.work },
                chunk.planes.len(),
                Work::DERIVE * share,
            )?;
        }
        pass.lift(chunk, &mut self.derivatives);
        Ok(self.derivatives)
    }

    #[inline(always)]
    fn run_bundle<S: Simd>(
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
