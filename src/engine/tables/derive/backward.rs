//! One gang's run back over one step, bundle by bundle.

use std::sync::Arc;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::crews::Places;
use crate::engine::compile::{Kind, Op, Program, Register, Step};
use crate::engine::cost::Work;
use crate::engine::patterns;
use crate::engine::tables::bundle::Bundle;
use crate::engine::tables::column::{Sink, Sources, Target, sink};
use crate::engine::tables::kernel::{Frame, Kernel, Ports};
use crate::engine::tables::pass::Pass;
use crate::engine::tables::route::{self, Chunk, Outer, Reader, Route};
use crate::engine::tables::table::Sheet;
use crate::engine::tables::vector::{LANES, Value, Vector};
use crate::engine::tables::weights::Weights;
use crate::error::Result;

/// A pack of outer words, as the way back reads and writes it.
struct Pack<'a, const PARTS: usize> {
    words: &'a [Outer],
    /// The adjoint above. Lanes that only repeat a word read zeros, so as not to count twice.
    seeds: Sources<'a, PARTS>,
    targets: SmallVec<Target, LANES>,
}

struct Backward<'a, 'm, const PARTS: usize> {
    route: &'a Route,
    program: &'a Program,
    reader: Reader<'a, PARTS>,
    packs: SmallVec<Pack<'a, PARTS>, 1>,
    adjoint_below: &'a [Sink<'a>],
    /// If that is a draft.
    places: Option<&'m mut Places>,
    /// For each weight; the lanes of one plane are still to be summed.
    derivatives: &'m mut [Value<PARTS>],
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// From the gang's sheets of the table below and of the adjoint above, fills in the adjoint
    /// below. Returns the derivatives by the weights, with each chunk's for a weight in turn.
    pub(super) fn gang_back<const WIDTH: usize>(
        &self,
        (step, route, gang): (&Step, &Route, &[Chunk]),
        weights: &[Weights<PARTS>],
        sheets: [&[Arc<Sheet<PARTS>>]; 2],
        adjoint_below: &mut [Sheet<PARTS>],
    ) -> Result<Vec<Value<PARTS>>> {
        let (chunk, weights) = (&gang[0], self.weights::<WIDTH>(weights, gang));
        let terms = self.terms(&route.programs, &weights, chunk);
        let [below, above] = sheets.map(|it| route::sources::<PARTS, WIDTH>(gang, it));
        let mut derivatives = weights;
        derivatives.fill([Vector::default(); WIDTH]);
        let zeros = &vec![0; patterns::count(step.shape.most_ends()) + LANES][..];
        let pack = |words| {
            let mut pack = Pack { words, seeds: above, targets: chunk.targets(words, |_| 0) };
            pack.seeds.iter_mut().for_each(|lanes| lanes[words.len() * chunk.spread..].fill(zeros));
            pack
        };
        let run = |bundle: &Bundle,
                   adjoint_below: &[Sink],
                   places: Option<&mut Places>,
                   derivatives: &mut [Value<WIDTH>]| {
            let (program, terms) = (&route.programs[bundle.ends % 2], &terms[bundle.ends % 2]);
            let frame = &Frame::new(program, bundle.ends, bundle.packs.len());
            let ports = &mut Backward {
                route,
                program,
                reader: Reader::new(route, &below, route.bundles.packs(bundle)),
                packs: route.bundles.packs(bundle).map(pack).collect(),
                adjoint_below,
                places,
                derivatives,
            };
            self.workshop.with_scratch(frame.len, |scratch| {
                self.workshop.run((program, terms), (frame, scratch), &chunk.moduli, ports);
            });
            let share = route.entries(route.bundles.words(bundle)).len() as f64 / step.entries;
            self.advance(Work { setup: 0.0, ..step.work }, sheets[0].len(), Work::DERIVE * share)
        };
        let mut planes = route::interleaved(gang, adjoint_below);
        if self.lanes.crews(step) > 1 {
            self.run_in_crews((step, route, chunk), &mut planes, &mut derivatives, run)?;
        } else {
            let sinks = &Vec::from_iter(planes.into_iter().map(sink));
            route.bundles.list.iter().try_for_each(|it| run(it, sinks, None, &mut derivatives))?;
        }
        self.lift(chunk, &mut derivatives);
        Ok(derivatives.as_flattened().as_chunks().0.to_vec())
    }
}

impl<const PARTS: usize> Ports<PARTS> for Backward<'_, '_, PARTS> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register) {
        self.reader.load(kernel, word, register);
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register) {
        let (route, inner) = (self.route, self.route.inner[word as usize]);
        for (index, Pack { words, targets, .. }) in self.packs.iter_mut().enumerate() {
            let column = kernel.column(register, index, (words[0].0 + inner).shift);
            let mut offsets = [0; LANES];
            for (offset, word) in offsets.iter_mut().zip(*words) {
                *offset = route.below.offset(word.0 + inner);
                if let Some(places) = &mut self.places {
                    *offset = places.add(*offset..*offset + column.rotation.len());
                }
            }
            targets.iter_mut().for_each(|it| it.offset = offsets[route.word_of(it.lane)]);
            column.store(kernel.field.simd, self.adjoint_below, targets, 0);
        }
    }

    #[inline(always)]
    fn go_back<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, op: &Op) {
        let (field, target) = (kernel.field, kernel.block(op.target));
        match op.kind {
            Kind::Seed(word) => {
                for (index, pack) in self.packs.iter().enumerate() {
                    let mut offsets = [0; LANES];
                    for (lane, offset) in offsets.iter_mut().enumerate() {
                        let outer = pack.words.get(self.route.word_of(lane));
                        *offset = outer.map_or(0, |outer| self.route.above.start(outer.1, word));
                    }
                    kernel.column(op.target, index, 0).load(field.simd, &pack.seeds, &offsets);
                }
            }
            Kind::Unlink(source, link) => {
                let pairs = kernel.frame.pairs(kernel.patterns, op.target, link);
                let base = op.base.map(|base| kernel.block(base));
                kernel.add_pairs::<1>(target, base, kernel.block(source), pairs);
            }
            Kind::Derive(ref terms) => {
                for term in self.program.derived(terms) {
                    let source = kernel.block(Register { index: term.index, ..op.target });
                    let derivative = &mut self.derivatives[term.weight as usize];
                    *derivative = field.add(*derivative, field.dot(source, target));
                }
            }
            _ => unreachable!("the kernel runs all other operations"),
        }
    }
}
