//! Runs a program on registers that fit in the cache.
//!
//! The eight lanes of a vector are different residues, or different words with the same number of
//! loose ends, for which every operation is the same. So even an operation that permutes patterns
//! moves whole vectors. A register may hold several such *packs* of words, interleaved, so that
//! short blocks do not drown in overhead.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use smallvec::SmallVec;

use super::vector::{Field, LANES, PRODUCTS_PER_FOLD, Value, Vector, transpose};
use crate::engine::compile::{Kind, Program, Register};
use crate::engine::patterns::{self, Patterns};

/// Vectors of a register that a sum of products keeps in the processor's registers.
const TILE: usize = 4;

pub(super) type Block<'a, const PARTS: usize> = &'a [Cell<Value<PARTS>>];

/// Where a program's registers lie, for one number of loose ends outside the window.
pub(super) struct Frame {
    pub(super) outer_ends: usize,
    /// The number of packs.
    pub(super) depth: usize,
    /// For each number of ends in the window: the first register's start, and each one's length.
    files: SmallVec<[(usize, usize); 16]>,
    pub(super) len: usize,
}

impl Frame {
    pub(super) fn new(program: &Program, outer_ends: usize, depth: usize) -> Self {
        let (mut files, mut len) = (SmallVec::new(), 0);
        for (ends, &registers) in (outer_ends..).zip(&program.registers) {
            files.push((len, patterns::count(ends) * depth));
            len += patterns::count(ends) * depth * registers as usize;
        }
        Self { outer_ends, depth, files, len }
    }

    #[inline(always)]
    pub(super) fn range(&self, register: Register) -> Range<usize> {
        let (first, len) = self.files[register.ends as usize];
        let start = first + len * register.index as usize;
        start..start + len
    }

    #[inline(always)]
    pub(super) fn ends(&self, register: Register) -> usize {
        self.outer_ends + usize::from(register.ends)
    }
}

/// A program's terms with their weights in hand, less those whose weight is zero in every lane.
/// In a maze that is many of them.
pub(super) struct Terms<const PARTS: usize> {
    registers: Vec<u32>,
    /// In Montgomery's form.
    weights: Vec<Value<PARTS>>,
    /// For each of the program's terms, how many before it are kept.
    kept: Vec<u32>,
    one: Vector,
}

impl<const PARTS: usize> Terms<PARTS> {
    pub(super) fn new(program: &Program, weights: &[Value<PARTS>], one: Vector) -> Self {
        let len = program.terms.len();
        let (registers, kept) = (Vec::with_capacity(len), Vec::with_capacity(len + 1));
        let mut terms = Self { registers, weights: Vec::with_capacity(len), kept, one };
        for term in &program.terms {
            terms.kept.push(terms.registers.len() as u32);
            let weight = weights[term.weight as usize];
            if weight[PARTS - 1] != Vector::default() {
                terms.registers.push(term.index);
                terms.weights.push(weight);
            }
        }
        terms.kept.push(terms.registers.len() as u32);
        terms
    }
}

#[derive(Clone, Copy)]
pub(super) struct Kernel<'a, S: Simd, const PARTS: usize> {
    pub(super) field: Field<S>,
    pub(super) frame: &'a Frame,
    pub(super) cells: Block<'a, PARTS>,
    pub(super) patterns: &'a Patterns,
}

impl<'a, S: Simd, const PARTS: usize> Kernel<'a, S, PARTS> {
    #[inline(always)]
    pub(super) fn block(self, register: Register) -> Block<'a, PARTS> {
        &self.cells[self.frame.range(register)]
    }

    #[inline(always)]
    pub(super) fn run(self, program: &Program, terms: &Terms<PARTS>) {
        for op in &program.ops {
            let (target, base) = (self.block(op.target), op.base.map(|base| self.block(base)));
            match op.kind {
                Kind::Add(source) => self.add(target, base, self.block(source), None),
                Kind::Link(source, link) => {
                    start_from(target, base);
                    let pairs = self.patterns.pairs(self.frame.ends(source), link);
                    self.add_pairs::<0>(target, self.block(source), pairs);
                }
                Kind::Dot(ref range) => {
                    let [start, end] =
                        [range.start, range.end].map(|term| terms.kept[term as usize] as usize);
                    match (&terms.registers[start..end], &terms.weights[start..end]) {
                        ([], _) => start_from(target, base),
                        (&[index], [weight]) if weight[0] == terms.one => {
                            self.add(
                                target,
                                base,
                                self.block(Register { index, ..op.target }),
                                Some(weight),
                            );
                        }
                        (registers, weights) => self.dot(op.target, base, registers, weights),
                    }
                }
            }
        }
    }

    /// `target = base + source × weight`, for a weight whose residues are one.
    #[inline(always)]
    pub(super) fn add(
        self,
        target: Block<PARTS>,
        base: Option<Block<PARTS>>,
        source: Block<PARTS>,
        weight: Option<&Value<PARTS>>,
    ) {
        for (index, (target, source)) in target.iter().zip(source).enumerate() {
            let value = match weight {
                Some(weight) => self.field.lengthen(source.get(), weight),
                None => source.get(),
            };
            target.set(match base {
                Some(base) => self.field.add(base[index].get(), value),
                None => value,
            });
        }
    }

    /// For each pair, adds the source's pattern `pair[FROM]` to the target's other one.
    #[inline(always)]
    pub(super) fn add_pairs<const FROM: usize>(
        self,
        target: Block<PARTS>,
        source: Block<PARTS>,
        pairs: &[[u32; 2]],
    ) {
        let depth = self.frame.depth;
        if depth == 1 {
            for pair in pairs {
                let target = &target[pair[1 - FROM] as usize];
                target.set(self.field.add(target.get(), source[pair[FROM] as usize].get()));
            }
            return;
        }
        for pair in pairs {
            let target = &target[pair[1 - FROM] as usize * depth..][..depth];
            for (target, source) in
                target.iter().zip(&source[pair[FROM] as usize * depth..][..depth])
            {
                target.set(self.field.add(target.get(), source.get()));
            }
        }
    }

    #[inline(always)]
    fn dot(
        self,
        register: Register,
        base: Option<Block<PARTS>>,
        sources: &[u32],
        weights: &[Value<PARTS>],
    ) {
        let (target, file) =
            (self.block(register), self.frame.range(Register { index: 0, ..register }));
        let mut done = 0;
        while done + TILE <= target.len() {
            let sums = self.dot_tile::<TILE>(
                &self.cells[file.start + done..],
                file.len(),
                sources,
                weights,
            );
            self.add(&target[done..], base.map(|base| &base[done..]), &sums, None);
            done += TILE;
        }
        for done in done..target.len() {
            let sums =
                self.dot_tile::<1>(&self.cells[file.start + done..], file.len(), sources, weights);
            self.add(&target[done..], base.map(|base| &base[done..]), &sums, None);
        }
    }

    #[inline(always)]
    fn dot_tile<const LEN: usize>(
        self,
        file: Block<PARTS>,
        stride: usize,
        sources: &[u32],
        weights: &[Value<PARTS>],
    ) -> [Cell<Value<PARTS>>; LEN] {
        let field = self.field;
        let mut best = [u32x8::splat(field.simd, 0); LEN];
        if PARTS == 2 {
            for (&source, weight) in sources.iter().zip(weights) {
                let tile = &file[source as usize * stride..][..LEN];
                for index in 0..LEN {
                    best[index] = best[index].max(field.score(&tile[index].get(), weight));
                }
            }
        }
        let mut sums = [field.empty_sum(); LEN];
        for (sources, weights) in
            sources.chunks(PRODUCTS_PER_FOLD).zip(weights.chunks(PRODUCTS_PER_FOLD))
        {
            for (&source, weight) in sources.iter().zip(weights) {
                let tile = &file[source as usize * stride..][..LEN];
                for index in 0..LEN {
                    field.accumulate_best(
                        &mut sums[index],
                        &tile[index].get(),
                        weight,
                        best[index],
                    );
                }
            }
            for sum in &mut sums {
                field.fold(sum);
            }
        }
        let mut values = [[Vector::default(); PARTS]; LEN];
        for index in 0..LEN {
            values[index] = field.finish(sums[index], best[index]);
        }
        values.map(Cell::new)
    }
}

#[inline(always)]
fn start_from<const PARTS: usize>(target: Block<PARTS>, base: Option<Block<PARTS>>) {
    match base {
        None => target.iter().for_each(|cell| cell.set([Vector::default(); PARTS])),
        Some(base) if std::ptr::eq(base, target) => {}
        Some(base) => target.iter().zip(base).for_each(|(cell, base)| cell.set(base.get())),
    }
}

/// One pack's share of a register, in the order in which a table has its patterns.
#[derive(Clone, Copy)]
pub(super) struct Column<'a, const PARTS: usize> {
    /// From the pack's first value on.
    pub(super) cells: Block<'a, PARTS>,
    pub(super) depth: usize,
    pub(super) rotation: &'a [u32],
}

impl<const PARTS: usize> Column<'_, PARTS> {
    /// Fills each lane from a block in its planes.
    #[inline(always)]
    pub(super) fn load<S: Simd>(
        self,
        simd: S,
        planes: &[[&[u32]; LANES]; PARTS],
        offsets: &[usize; LANES],
    ) {
        let len = self.rotation.len();
        for (part, planes) in planes.iter().enumerate() {
            if len < LANES {
                for index in 0..len {
                    let mut vector = Vector::default();
                    for lane in 0..LANES {
                        vector.0[lane] = planes[lane][offsets[lane] + index];
                    }
                    self.cell(self.rotation[index], part).set(vector);
                }
                continue;
            }
            for first in tiles(len) {
                let mut rows = [u32x8::splat(simd, 0); LANES];
                for lane in 0..LANES {
                    rows[lane] =
                        u32x8::from_slice(simd, &planes[lane][offsets[lane] + first..][..LANES]);
                }
                for (column, &to) in transpose(rows).iter().zip(&self.rotation[first..][..LANES]) {
                    self.cell(to, part).set(Vector((*column).into()));
                }
            }
        }
    }

    /// Writes some lanes to blocks in `planes`, which has each part of each plane in turn.
    #[inline(always)]
    pub(super) fn store<S: Simd>(self, simd: S, planes: &mut [&mut [u32]], targets: &[Target]) {
        let len = self.rotation.len();
        for part in 0..PARTS {
            if len < LANES {
                for index in 0..len {
                    let vector = self.cell(self.rotation[index], part).get();
                    for &Target { lane, plane, offset } in targets {
                        planes[plane * PARTS + part][offset + index] = vector.0[lane % LANES];
                    }
                }
                continue;
            }
            for first in tiles(len) {
                let mut columns = [u32x8::splat(simd, 0); LANES];
                for (column, &from) in columns.iter_mut().zip(&self.rotation[first..][..LANES]) {
                    *column = self.cell(from, part).get().0.simd_into(simd);
                }
                let rows = transpose(columns);
                for &Target { lane, plane, offset } in targets {
                    rows[lane % LANES]
                        .store_slice(&mut planes[plane * PARTS + part][offset + first..][..LANES]);
                }
            }
        }
    }

    #[inline(always)]
    fn cell(&self, pattern: u32, part: usize) -> &Cell<Vector> {
        &self.cells[pattern as usize * self.depth].as_array_of_cells()[part]
    }
}

/// Where one lane of a column goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub(super) lane: usize,
    pub(super) plane: usize,
    pub(super) offset: usize,
}

/// The starts of runs of eight that cover a block. The last may overlap the one before.
#[inline(always)]
fn tiles(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(LANES)).map(move |tile| (tile * LANES).min(len - LANES))
}
