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

use super::column::Column;
use super::vector::{Field, PRODUCTS_PER_FOLD, Value, Vector, residue_parts};
use crate::engine::compile::{Heading, Kind, Op, Program, Register};
use crate::engine::patterns::{self, Link, Patterns};

/// Vectors of a register that a sum of products keeps in the processor's registers.
const TILE: usize = 4;
/// The vectors of a strip across all registers of a matrix product.
const STRIP_VECTORS: usize = 1 << 11;

pub(super) type Block<'a, const PARTS: usize> = &'a [Cell<Value<PARTS>>];

/// Where a program's registers lie, for one number of loose ends outside the window.
pub(super) struct Frame {
    pub(super) outer_ends: usize,
    /// Those of them that patterns have before the window's.
    ends_before: u8,
    /// The number of packs.
    pub(super) depth: usize,
    /// For each number of ends in the window: the first register's start, and each one's length.
    files: SmallVec<(usize, usize), 16>,
    pub(super) len: usize,
}

impl Frame {
    pub(super) fn new(program: &Program, outer_ends: usize, depth: usize) -> Self {
        let (mut files, mut len) = (SmallVec::new(), 0);
        for (ends, &registers) in (outer_ends..).zip(&program.registers) {
            files.push((len, patterns::count(ends) * depth));
            len += patterns::count(ends) * depth * registers as usize;
        }
        let ends_before = if program.heading == Heading::Rightwards { outer_ends as u8 } else { 0 };
        Self { outer_ends, ends_before, depth, files, len }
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

    /// The index table of a link that applies to this register.
    #[inline(always)]
    pub(super) fn pairs<'p>(
        &self,
        patterns: &'p Patterns,
        register: Register,
        link: Link,
    ) -> &'p [[u32; 2]] {
        patterns.pairs(self.ends(register), link.after(self.ends_before))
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
            if weight != [Vector::default(); PARTS] {
                terms.registers.push(term.index);
                terms.weights.push(weight);
            }
        }
        terms.kept.push(terms.registers.len() as u32);
        terms
    }
}

/// Where a program's loads come from and its stores go.
pub(super) trait Ports<const PARTS: usize> {
    fn load<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register);
    fn store<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, word: u32, register: Register);

    /// Runs an operation that only a program for derivatives has.
    fn go_back<S: Simd>(&mut self, _: Kernel<S, PARTS>, _: &Op) {
        unreachable!("these ports serve programs that run forwards");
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
    pub(super) fn run(
        self,
        program: &Program,
        terms: &Terms<PARTS>,
        ports: &mut impl Ports<PARTS>,
    ) {
        let is_dot = |op: &Op| matches!(op.kind, Kind::Dot(_));
        for ops in program.ops.chunk_by(|one, other| {
            is_dot(one) && is_dot(other) && one.target.ends == other.target.ends
        }) {
            let op = &ops[0];
            let (target, base) = (self.block(op.target), op.base.map(|base| self.block(base)));
            match op.kind {
                Kind::Load(word) => ports.load(self, word, op.target),
                Kind::Store(word) => ports.store(self, word, op.target),
                Kind::Add(source) => self.add(target, base, self.block(source), None),
                Kind::Link(source, link) => {
                    let pairs = self.frame.pairs(self.patterns, source, link);
                    self.add_pairs::<0>(target, base, self.block(source), pairs);
                }
                Kind::Seed(_) | Kind::Unlink(..) | Kind::Derive(_) => ports.go_back(self, op),
                Kind::Dot(_) => {
                    // Many sums of the same blocks are a matrix product. It goes in strips that
                    // are narrow enough for all those blocks to stay in the cache.
                    let width = (STRIP_VECTORS / PARTS / ops.len())
                        .next_multiple_of(2 * TILE)
                        .max(2 * TILE);
                    for first in (0..target.len()).step_by(width) {
                        for op in ops {
                            self.dot(op, first..target.len().min(first + width), terms);
                        }
                    }
                }
            }
        }
    }

    /// `target = base + source × weight`, for a weight whose residues are one.
    #[inline(always)]
    fn add(
        self,
        target: Block<PARTS>,
        base: Option<Block<PARTS>>,
        source: Block<PARTS>,
        weight: Option<&Value<PARTS>>,
    ) {
        let Some(base) = base else {
            if PARTS != 2 && std::ptr::eq(target, source) {
                return;
            }
            for (target, source) in target.iter().zip(source) {
                target.set(self.field.lengthen(source.get(), weight));
            }
            return;
        };
        for ((target, base), source) in target.iter().zip(base).zip(source) {
            target.set(self.field.add(base.get(), self.field.lengthen(source.get(), weight)));
        }
    }

    /// One pack's share of a register, for a table whose patterns are rotated by `shift`.
    #[inline(always)]
    pub(super) fn column(self, register: Register, pack: usize, shift: u8) -> Column<'a, PARTS> {
        let rotation = self.patterns.rotation(self.frame.ends(register), shift.into());
        Column { cells: &self.block(register)[pack..], depth: self.frame.depth, rotation }
    }

    /// `target = base`, and then for each pair adds the source's pattern `pair[FROM]` to the
    /// target's other one.
    #[inline(always)]
    pub(super) fn add_pairs<const FROM: usize>(
        self,
        target: Block<PARTS>,
        base: Option<Block<PARTS>>,
        source: Block<PARTS>,
        pairs: &[[u32; 2]],
    ) {
        start_from(target, base);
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

    /// One strip of a sum of products.
    #[inline(always)]
    fn dot(self, op: &Op, strip: Range<usize>, terms: &Terms<PARTS>) {
        let Kind::Dot(range) = &op.kind else { return };
        let [start, end] = [range.start, range.end].map(|term| terms.kept[term as usize] as usize);
        let (sources, weights) = (&terms.registers[start..end], &terms.weights[start..end]);
        let part = |register| &self.block(register)[strip.clone()];
        let (target, base) = (part(op.target), op.base.map(part));
        match (sources, weights) {
            ([], _) => return start_from(target, base),
            (&[index], [weight])
                if weight[..residue_parts(PARTS)].iter().all(|&it| it == terms.one) =>
            {
                return self.add(target, base, part(Register { index, ..op.target }), Some(weight));
            }
            _ => {}
        }
        let first = self.frame.range(Register { index: 0, ..op.target });
        let (file, stride) = (&self.cells[first.start + strip.start..], first.len());
        let mut done = 0;
        while done + TILE <= target.len() {
            let sums = self.dot_tile::<TILE>(&file[done..], stride, sources, weights);
            self.add(&target[done..], base.map(|base| &base[done..]), &sums, None);
            done += TILE;
        }
        for done in done..target.len() {
            let sums = self.dot_tile::<1>(&file[done..], stride, sources, weights);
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
        let (field, mut values) = (self.field, [[Vector::default(); PARTS]; LEN]);
        if field.rounds(PARTS) {
            for (&source, weight) in sources.iter().zip(weights) {
                let tile = &file[source as usize * stride..][..LEN];
                for index in 0..LEN {
                    values[index] =
                        field.plus(values[index], field.times(&tile[index].get(), weight));
                }
            }
            return values.map(Cell::new);
        }
        let mut best = [u32x8::splat(field.simd, 0); LEN];
        if PARTS == 2 {
            for (&source, weight) in sources.iter().zip(weights) {
                let tile = &file[source as usize * stride..][..LEN];
                for index in 0..LEN {
                    best[index] = best[index].max(field.score(&tile[index].get(), weight));
                }
            }
        }
        for part in 0..residue_parts(PARTS) {
            let mut sums = [field.empty_sum(); LEN];
            for (sources, weights) in
                sources.chunks(PRODUCTS_PER_FOLD).zip(weights.chunks(PRODUCTS_PER_FOLD))
            {
                for (&source, weight) in sources.iter().zip(weights) {
                    let tile = &file[source as usize * stride..][..LEN];
                    for index in 0..LEN {
                        let factors = [&tile[index].get(), weight];
                        field.accumulate_best(&mut sums[index], factors, part, best[index]);
                    }
                }
                for sum in &mut sums {
                    field.fold(sum);
                }
            }
            for index in 0..LEN {
                values[index][part] = Vector(field.reduce(sums[index]).into());
                if PARTS == 2 {
                    values[index][PARTS - 1] = Vector(best[index].into());
                }
            }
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
