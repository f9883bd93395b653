//! The last join: the sum, over pairs of entries that make one path, of their products.
//!
//! For each pattern of the second table, caps alone sum the first table's entries that go with it.
//! Those sums are still short numbers. Only then are both sides widened to the length of the total
//! and multiplied, a bundle at a time, so the long numbers never fill a table.

use std::cell::Cell;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::bundle::{self, Bundle, Bundles, Seat};
use super::column::Sources;
use super::kernel::{Frame, Kernel, Ports, Terms};
use super::layout::Layout;
use super::pairs::{Pair, pairs};
use super::pass::Pass;
use super::table::Table;
use super::vector::{Field, LANES, Value, Vector, digit};
use super::widen::Widening;
use crate::engine::compile::Register;
use crate::engine::cost;
use crate::engine::numbers::Digit;
use crate::engine::patterns;
use crate::error::Result;

/// The two halves' tables, and the pairs of their words.
pub(super) struct Meeting<'a, const PARTS: usize> {
    pub(super) pass: &'a Pass<'a, PARTS>,
    pub(super) tables: [Table<PARTS>; 2],
    pub(super) bundles: Bundles<Pair>,
    pub(super) planes: usize,
    widenings: [Option<Widening>; 2],
}

/// What to read of one side.
#[derive(Clone, Copy)]
pub(super) enum View {
    Entries,
    /// Its ways to complete each pattern of the other side.
    Completions,
}

/// One side's numbers for a bundle: a vector for each plane, pattern and pack, in that order.
pub(super) struct Rows<const PARTS: usize> {
    residues: Vec<Vector>,
    /// The same in every plane.
    scores: Vec<Vector>,
    packs: usize,
    len: usize,
}

impl<'a, const PARTS: usize> Meeting<'a, PARTS> {
    pub(super) fn new(pass: &'a Pass<PARTS>, mut tables: [Table<PARTS>; 2], planes: usize) -> Self {
        let closing = &pass.schedule.closing;
        tables.iter_mut().for_each(|table| table.sheets.truncate(planes));
        let pairs = pairs(closing, tables.each_ref().map(|table| &*table.layout));
        let depth =
            |ends| (bundle::CLOSING_VECTORS / (planes * patterns::count(ends))).clamp(1, 16);
        let widening =
            |side: usize| pass.widening(closing.tables[side], tables[side].sheets.len(), planes);
        Self {
            bundles: Bundles::new(pairs, Pair::class, LANES, depth),
            widenings: [0, 1].map(widening),
            pass,
            tables,
            planes,
        }
    }

    /// The tables' part of the total. They hold this `share` of all pairs.
    pub(super) fn total(&self, share: f64) -> Result<Vec<Digit>> {
        Ok(self.pass.sum(self.planes, &self.bundle_sums(share)?, |sum, plane| sum[plane]))
    }

    /// For each bundle, its share of the total in each plane.
    pub(super) fn bundle_sums(&self, share: f64) -> Result<Vec<Vec<Digit>>> {
        let (pass, work) = (self.pass, self.pass.schedule.closing.work);
        let size = |bundle: &Bundle| (bundle.packs.len() * patterns::count(bundle.ends)) as f64;
        let whole: f64 = self.bundles.list.iter().map(size).sum();
        let worth_threads = cost::is_worth_threads(work, self.planes);
        pass.workshop.resources.map(self.bundles.list.iter().collect(), worth_threads, |bundle| {
            let sums = self.pair_sums(bundle, &self.factors(bundle));
            let sums: Vec<_> = sums.chunks(self.planes).collect();
            pass.advance(work, pass.lanes.range.len(), share * size(bundle) / whole)?;
            Ok(pass.sum(self.planes, &sums, |sum, plane| sum[plane]))
        })
    }

    /// For each pattern of the second side: the first side's ways to complete it, and its own ways.
    pub(super) fn factors(&self, bundle: &Bundle) -> [Rows<PARTS>; 2] {
        [self.rows(bundle, 0, View::Completions), self.rows(bundle, 1, View::Entries)]
    }

    /// For each pair of a bundle, its share of the total in each plane.
    pub(super) fn pair_sums(&self, bundle: &Bundle, factors: &[Rows<PARTS>; 2]) -> Vec<Digit> {
        let coding = self.pass.coding;
        let mut sums = vec![[0, 0]; self.bundles.words(bundle).len() * self.planes];
        let blank = Cell::new([Vector::default(); PARTS]);
        let values = [0, 1].map(|_| vec![blank.clone(); factors[1].len / factors[1].packs]);
        for (plane, lane) in self.pass.lanes.range.clone().take(self.planes).enumerate() {
            let modulus = coding.modulus(lane);
            let mut sums = sums[plane..].iter_mut().step_by(self.planes);
            for (index, pack) in self.bundles.packs(bundle).enumerate() {
                let products = dispatch!(self.pass.workshop.level, simd => {
                    factors[0].read(plane, index, &values[0]);
                    factors[1].read(plane, index, &values[1]);
                    let field = Field::uniform(simd, modulus);
                    let mut products = field.dot(&values[0], &values[1]);
                    if pack[0].counts_twice {
                        products = field.add(products, products);
                    }
                    field.lift(products, [modulus.lift; LANES])
                });
                (0..pack.len())
                    .zip(&mut sums)
                    .for_each(|(pair, sum)| *sum = digit(&products, pair));
            }
        }
        sums
    }

    pub(super) fn rows(&self, bundle: &Bundle, side: usize, view: View) -> Rows<PARTS> {
        let Pass { workshop, coding, lanes, programs, .. } = self.pass;
        let table = &self.tables[side];
        let sight = self.bundles.words(bundle)[0].sight(side);
        let (program, ends) = match view {
            View::Entries => (programs.copying(sight.ours), sight.ours),
            View::Completions => (programs.closing(sight), sight.theirs),
        };
        let packs: &Vec<&[Pair]> = &self.bundles.packs(bundle).collect();
        let (frame, len) =
            (&Frame::new(program, 0, packs.len()), patterns::count(ends) * packs.len());
        let terms = &Terms::new(program, &[], Vector::default());
        let mut rows = Rows {
            residues: bytemuck::zeroed_vec(len * self.planes),
            scores: bytemuck::zeroed_vec(len * (PARTS - 1)),
            packs: packs.len(),
            len,
        };
        workshop.with_scratch(frame.len, |scratch| {
            for (plane, sheet) in table.sheets.iter().enumerate() {
                let sources = sheet.each_ref().map(|plane| [&**plane; LANES]);
                let (layout, rows) = (&*table.layout, &mut rows);
                let ports = &mut Gatherer { layout, sources, packs, side, rows, plane };
                let moduli = [coding.modulus(lanes.range.start + plane); LANES];
                workshop.run((program, terms), (frame, scratch), &moduli, ports);
            }
        });
        if let Some(widening) = &self.widenings[side] {
            let mut all = bytemuck::cast_slice_mut(&mut rows.residues).chunks_mut(len * LANES);
            let old: Vec<&[u32]> = all.by_ref().take(table.sheets.len()).map(|row| &*row).collect();
            let parity = |pack: &[Pair], lane| {
                pack.get(lane).map_or(0, |it: &Pair| it.places[side].parity())
            };
            let of_packs =
                packs.iter().flat_map(|pack| (0..LANES).map(move |lane| parity(pack, lane)));
            let parities = match coding.points {
                1 => Vec::new(),
                _ => Vec::from_iter(of_packs).repeat(patterns::count(ends)),
            };
            widening.apply(workshop.level, &parities, &old, &mut all.collect::<Vec<_>>());
        }
        rows
    }
}

impl<const PARTS: usize> Rows<PARTS> {
    pub(super) fn digit(&self, Seat { pack, place }: Seat, pattern: usize, plane: usize) -> Digit {
        let index = pattern * self.packs + pack;
        let score = self.scores.get(index).map_or(0, |scores| scores.0[place]);
        [self.residues[plane * self.len + index].0[place], score]
    }

    #[inline(always)]
    fn read(&self, plane: usize, pack: usize, values: &[Cell<Value<PARTS>>]) {
        for (index, value) in (pack..).step_by(self.packs).zip(values) {
            let parts = value.as_array_of_cells();
            parts[0].set(self.residues[plane * self.len + index]);
            if PARTS == 2 {
                parts[PARTS - 1].set(self.scores[index]);
            }
        }
    }
}

/// Loads one side's blocks of a bundle from one plane, and stores them in that plane's row.
struct Gatherer<'a, const PARTS: usize> {
    layout: &'a Layout,
    sources: Sources<'a, PARTS>,
    packs: &'a [&'a [Pair]],
    side: usize,
    rows: &'a mut Rows<PARTS>,
    plane: usize,
}

impl<const PARTS: usize> Ports<PARTS> for Gatherer<'_, PARTS> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, _: u32, register: Register) {
        for (index, pack) in self.packs.iter().enumerate() {
            let place = |lane: usize| pack[lane.min(pack.len() - 1)].places[self.side];
            let offsets = std::array::from_fn(|lane| self.layout.offset(place(lane)));
            kernel.column(register, index, place(0).shift).load(
                kernel.field.simd,
                &self.sources,
                &offsets,
            );
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, pattern: u32, register: Register) {
        for (index, value) in (pattern as usize * self.packs.len()..).zip(kernel.block(register)) {
            self.rows.residues[self.plane * self.rows.len + index] = value.get()[0];
            if PARTS == 2 {
                self.rows.scores[index] = value.get()[PARTS - 1];
            }
        }
    }
}
