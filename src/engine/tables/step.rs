//! One step: the table below, streamed through a program, bundle by bundle.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use smallvec::SmallVec;

use super::bundle::{self, Bundle, Bundles};
use super::kernel::{Column, Frame, Kernel, Target, Terms};
use super::layout::{Layout, Place};
use super::pass::{Pass, Sheet, Table, new_sheet};
use super::vector::{Field, LANES, Value, Vector};
use crate::engine::compile::{Operand, Program, Register, Step};
use crate::engine::cost;
use crate::engine::numbers::Modulus;
use crate::error::Result;

/// An outer word: its place in the table below, and its number.
pub(super) type Outer = (Place, u32);

/// How a step reads one table and writes the next.
pub(super) struct Route {
    pub(super) below: Arc<Layout>,
    pub(super) above: Arc<Layout>,
    pub(super) programs: Arc<[Program; 2]>,
    /// For each word of the window, its place below.
    pub(super) inner: Vec<Place>,
    pub(super) bundles: Bundles<Outer>,
    /// How many lanes of a vector each word has.
    pub(super) spread: usize,
}

impl Route {
    pub(super) fn new(
        step: &Step,
        below: Arc<Layout>,
        programs: Arc<[Program; 2]>,
        spread: usize,
    ) -> Self {
        let window = step.recipe.window.slots.len();
        let outer = below
            .places(step.start, window..below.shape.slots.len())
            .into_iter()
            .zip(0..)
            .collect();
        let class = |(place, _): &Outer| (place.ends, place.shift.into());
        let bundles = Bundles::new(outer, class, LANES / spread, |ends| {
            bundle::depth(&programs[ends % 2], ends)
        });
        let order = bundles.words.iter().map(|&(place, word)| (word, place.ends));
        let above = Arc::new(Layout::new(step.shape.clone(), step.window_len, step.origin, order));
        Self { inner: below.places(step.start, 0..window), below, above, programs, bundles, spread }
    }

    /// The entries above that some consecutive words fill.
    pub(super) fn entries(&self, words: &[Outer]) -> Range<usize> {
        self.above.start(words[0].1, 0)
            ..self.above.start(words[words.len() - 1].1, self.above.window_words())
    }

    /// Lane by lane, what `offset` gives for its word. Lanes beyond the pack repeat the last word.
    #[inline(always)]
    pub(super) fn offsets(
        &self,
        pack: &[Outer],
        offset: impl Fn(Outer) -> usize,
    ) -> [usize; LANES] {
        let mut offsets = [0; LANES];
        for (index, lanes) in offsets.chunks_mut(self.spread).enumerate() {
            lanes.fill(offset(pack[index.min(pack.len() - 1)]));
        }
        offsets
    }

    /// Loads a pack of outer words into the program's input registers.
    #[inline(always)]
    pub(super) fn load<S: Simd, const PARTS: usize>(
        &self,
        kernel: Kernel<S, PARTS>,
        planes: &[[&[u32]; LANES]; PARTS],
        index: usize,
        pack: &[Outer],
    ) {
        for &(word, register) in &self.programs[kernel.frame.outer_ends % 2].inputs {
            let inner = self.inner[word];
            let offsets = self.offsets(pack, |(outer, _)| self.below.offset(outer + inner));
            let column = column(kernel, register, index, (pack[0].0 + inner).shift);
            column.load(kernel.field.simd, planes, &offsets);
        }
    }
}

#[inline(always)]
pub(super) fn column<'a, S: Simd, const PARTS: usize>(
    kernel: Kernel<'a, S, PARTS>,
    register: Register,
    pack: usize,
    shift: u8,
) -> Column<'a, PARTS> {
    let rotation = kernel.patterns.rotation(kernel.frame.ends(register), shift.into());
    Column { cells: &kernel.block(register)[pack..], depth: kernel.frame.depth, rotation }
}

/// The planes that share vectors in one run over a table.
pub(super) struct Chunk {
    pub(super) planes: Range<usize>,
    /// For each lane of a vector, its plane. Lanes beyond the chunk repeat the last plane.
    pub(super) plane_of: [usize; LANES],
    pub(super) moduli: [Modulus; LANES],
    pub(super) spread: usize,
}

impl Chunk {
    pub(super) fn one(&self) -> Vector {
        Vector(self.moduli.map(|modulus| modulus.one))
    }

    /// For each part and lane, its plane among the chunk's `sheets`.
    pub(super) fn sources<'a, const PARTS: usize>(
        &self,
        sheets: &'a [Arc<Sheet<PARTS>>],
    ) -> [[&'a [u32]; LANES]; PARTS] {
        std::array::from_fn(|part| {
            self.plane_of.map(|plane| &*sheets[plane - self.planes.start][part])
        })
    }

    /// The lanes that hold something of their own when a pack has so many words.
    #[inline(always)]
    pub(super) fn targets(&self, words: usize) -> SmallVec<[Target; LANES]> {
        let lanes = (0..words * self.spread).map(|lane| Target {
            lane,
            plane: lane % self.spread,
            offset: 0,
        });
        lanes.filter(|target| target.plane < self.planes.len()).collect()
    }
}

/// Where some of a step's weights come from.
pub(super) enum Weights<const PARTS: usize> {
    Edge(u32),
    /// The table of this step, and where each weight lies in it.
    Table(usize, Table<PARTS>, Vec<usize>),
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// Makes the step's table from its inputs, in their order. Each plane below is freed as soon as
    /// it has been read, if no one else holds it.
    pub(super) fn step(&self, step: &Step, inputs: Vec<Table<PARTS>>) -> Result<Table<PARTS>> {
        let (planes, spread) = self.lanes.of(step);
        let (below, weights) = self.prepare(step, inputs, planes)?;
        let route = Route::new(step, below.layout, self.programs(step, true), spread);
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
        self.advance(step.work, 0, 1.0)?;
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
        let mut inputs = inputs.into_iter();
        let mut next = || self.resized(inputs.next().expect("each input is given"), planes);
        let below = if step.below.is_some() { next()? } else { self.unit(planes)? };
        let weights = step.operands.iter().map(|&operand| match operand {
            Operand::Edge(edge) => Ok(Weights::Edge(edge)),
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
        let mut weights = Vec::new();
        for source in sources {
            match source {
                Weights::Edge(edge) => {
                    let ways = &self.core.edges[*edge as usize].ways;
                    let encode = |plane| self.coding.encode(ways, self.lanes.range.start + plane);
                    let digits: SmallVec<[_; LANES]> = chunk.planes.clone().map(encode).collect();
                    let part = |part| {
                        Vector(chunk.plane_of.map(|plane| digits[plane - chunk.planes.start][part]))
                    };
                    weights.push(std::array::from_fn(part));
                }
                Weights::Table(_, table, order) => {
                    let planes = chunk.sources(&table.sheets[chunk.planes.clone()]);
                    weights.extend(order.iter().map(|&entry| {
                        planes.map(|planes| Vector(planes.map(|plane| plane[entry])))
                    }));
                }
            }
        }
        dispatch!(self.workshop.level, simd => lift(Field::new(simd, &chunk.moduli), chunk, &mut weights));
        weights
    }

    fn run_chunk(
        &self,
        step: &Step,
        route: &Route,
        chunk: &Chunk,
        below: &[Arc<Sheet<PARTS>>],
        weights: &[Weights<PARTS>],
    ) -> Result<Vec<Sheet<PARTS>>> {
        let weights = self.weights(weights, chunk);
        let terms =
            route.programs.each_ref().map(|program| Terms::new(program, &weights, chunk.one()));
        drop(weights);
        let sheet = |_| new_sheet::<PARTS>(|| self.slabs.plane(route.above.entries));
        let mut above = chunk.planes.clone().map(sheet).collect::<Result<Vec<_>>>()?;

        let mut rest: SmallVec<[&mut [u32]; LANES]> =
            above.iter_mut().flatten().map(|plane| &mut **plane).collect();
        let tasks = route.bundles.list.iter().filter_map(|bundle| {
            let entries = route.entries(route.bundles.words(bundle));
            let cut = rest.iter_mut().filter_map(|rest| rest.split_off_mut(..entries.len()));
            (!entries.is_empty()).then(|| (bundle, entries.clone(), cut.collect::<Vec<_>>()))
        });
        let (sources, planes) = (chunk.sources(below), chunk.planes.len());
        let worth_threads = cost::is_worth_threads(step.work, planes);
        self.workshop.resources.map(tasks.collect(), worth_threads, |(bundle, entries, mut above)| {
            let frame = Frame::new(&route.programs[bundle.ends % 2], bundle.ends, bundle.packs.len());
            self.workshop.with_scratch(frame.len, |scratch| {
                let (cells, patterns) = (Cell::from_mut(scratch).as_slice_of_cells(), &self.workshop.patterns);
                dispatch!(self.workshop.level, simd => {
                    let kernel = Kernel { field: Field::new(simd, &chunk.moduli), frame: &frame, cells, patterns };
                    run_bundle(kernel, route, bundle, &sources, &terms[bundle.ends % 2]);
                    store_bundle(kernel, route, bundle, chunk, &mut above, entries.start);
                });
            });
            let work = cost::Work { setup: 0.0, ..step.work };
            self.advance(work, planes, entries.len() as f64 / step.entries)
        })?;
        drop(rest);
        Ok(above)
    }
}

#[inline(always)]
pub(super) fn lift<S: Simd, const PARTS: usize>(
    field: Field<S>,
    chunk: &Chunk,
    values: &mut [Value<PARTS>],
) {
    let lift = u32x8::simd_from(field.simd, chunk.moduli.map(|modulus| modulus.lift));
    for value in values {
        value[0] = Vector(field.mul_residues(field.load(value[0]), lift).into());
    }
}

#[inline(always)]
pub(super) fn run_bundle<S: Simd, const PARTS: usize>(
    kernel: Kernel<S, PARTS>,
    route: &Route,
    bundle: &Bundle,
    below: &[[&[u32]; LANES]; PARTS],
    terms: &Terms<PARTS>,
) {
    for (index, pack) in route.bundles.packs(bundle).enumerate() {
        route.load(kernel, below, index, pack);
    }
    kernel.run(&route.programs[bundle.ends % 2], terms);
}

/// `above` has each part of each plane, from entry `first` on.
#[inline(always)]
fn store_bundle<S: Simd, const PARTS: usize>(
    kernel: Kernel<S, PARTS>,
    route: &Route,
    bundle: &Bundle,
    chunk: &Chunk,
    above: &mut [&mut [u32]],
    first: usize,
) {
    for (index, pack) in route.bundles.packs(bundle).enumerate() {
        let mut targets = chunk.targets(pack.len());
        for target in &mut targets {
            target.offset = route.above.start(pack[target.lane / route.spread].1, 0) - first;
        }
        for &(_, register) in &route.programs[bundle.ends % 2].outputs {
            let column = column(kernel, register, index, 0);
            column.store(kernel.field.simd, above, &targets);
            targets.iter_mut().for_each(|target| target.offset += column.rotation.len());
        }
    }
}
