//! The last join: the sum, over pairs of entries that make one path, of their products.
//!
//! For each pattern of the second table, caps alone sum the first table's entries that go with it.
//! Those sums are still short numbers. Only then are both sides widened to the length of the total
//! and multiplied, a bundle at a time, so the long numbers never fill a table.

use std::cell::Cell;
use std::sync::OnceLock;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::bundle::{self, Bundle, Bundles};
use super::column::Sources;
use super::kernel::{Frame, Kernel, Ports, Terms};
use super::layout::{Layout, Place};
use super::pass::{Pass, Table};
use super::vector::{Field, LANES, Value, Vector, digit};
use super::widen::Widening;
use crate::engine::compile::{Closing, Program, Register, closing_program};
use crate::engine::cost;
use crate::engine::numbers::Digit;
use crate::engine::patterns::{self, MAX_ENDS};
use crate::error::Result;

/// Two words that go together, and whether they also stand for their mirror image.
type Pair = ([Place; 2], bool);

/// One side's numbers for a bundle: a row of vectors for each plane.
struct Rows<const PARTS: usize> {
    residues: Vec<Vector>,
    /// The same in every plane.
    scores: Vec<Vector>,
}

impl<const PARTS: usize> Pass<'_, PARTS> {
    pub(super) fn close(&self, tables: [Table<PARTS>; 2]) -> Result<Vec<Digit>> {
        let (closing, planes) = (&self.schedule.closing, self.lanes.range.len());
        let programs: Vec<OnceLock<Program>> = (0..MAX_ENDS).map(|_| OnceLock::new()).collect();
        let program = |ends: usize| {
            programs[ends].get_or_init(|| closing_program(ends, &self.workshop.patterns))
        };
        let class = |&([one, other], twice): &Pair| {
            (one.ends, u16::from(twice) << 15 | u16::from(one.shift) << 7 | u16::from(other.shift))
        };
        let depth =
            |ends| (bundle::CLOSING_VECTORS / (planes * patterns::count(ends))).clamp(1, 16);
        let bundles = Bundles::new(pairs(closing, &tables), class, LANES, depth);
        let widenings = tables.each_ref().map(|table| {
            let held = table.sheets.len();
            (held < planes).then(|| Widening::new(&self.coding.moduli, held, &self.inverses))
        });

        let size = |bundle: &Bundle| (bundle.packs.len() * patterns::count(bundle.ends)) as f64;
        let whole: f64 = bundles.list.iter().map(size).sum();
        let worth_threads = cost::is_worth_threads(closing.work, planes);
        let sums = self.workshop.resources.map(bundles.list.iter().collect(), worth_threads, |bundle| {
            let packs: Vec<&[Pair]> = bundles.packs(bundle).collect();
            let (program, sides) = (program(bundle.ends), [0, 1].map(|side| (&tables[side], &widenings[side])));
            let sums = self.workshop.with_scratch(Frame::new(program, 0, packs.len()).len, |scratch| {
                dispatch!(self.workshop.level, simd => self.close_bundle(simd, program, sides, &packs, scratch))
            });
            self.advance(closing.work, planes, size(bundle) / whole)?;
            Ok(sums)
        })?;
        let total = |(plane, lane)| {
            sums.iter()
                .fold([0, 0], |sum, sums: &Vec<Digit>| self.coding.add(lane, sum, sums[plane]))
        };
        Ok(self.lanes.range.clone().enumerate().map(total).collect())
    }

    #[inline(always)]
    fn close_bundle<S: Simd>(
        &self,
        simd: S,
        program: &Program,
        sides: [(&Table<PARTS>, &Option<Widening>); 2],
        packs: &[&[Pair]],
        scratch: &mut [Value<PARTS>],
    ) -> Vec<Digit> {
        let (frame, input) = (Frame::new(program, 0, packs.len()), program.ops[0].target);
        let (len, planes) = (frame.range(input).len(), self.lanes.range.len());
        let (cells, patterns) =
            (Cell::from_mut(scratch).as_slice_of_cells(), &self.workshop.patterns);
        let terms = Terms::new(program, &[], Vector::default());
        let mut rows = [0, 1].map(|_| Rows::<PARTS> {
            residues: bytemuck::zeroed_vec(len * planes),
            scores: bytemuck::zeroed_vec(len * (PARTS - 1)),
        });
        for (side, (rows, (table, widening))) in rows.iter_mut().zip(sides).enumerate() {
            for (plane, sheet) in table.sheets.iter().enumerate() {
                let field =
                    Field::uniform(simd, self.coding.modulus(self.lanes.range.start + plane));
                let kernel = Kernel { field, frame: &frame, cells, patterns };
                let sources = sheet.each_ref().map(|plane| [&**plane; LANES]);
                let mut ports = Gatherer {
                    layout: &table.layout,
                    sources,
                    packs,
                    side,
                    rows,
                    row: plane * len,
                };
                if side == 0 {
                    kernel.run(program, &terms, &mut ports);
                } else {
                    ports.load(kernel, 0, input);
                    ports.store(kernel, 0, input);
                }
            }
            if let Some(widening) = widening {
                let mut all =
                    bytemuck::cast_slice_mut::<_, u32>(&mut rows.residues).chunks_mut(len * LANES);
                let old: Vec<&[u32]> =
                    all.by_ref().take(table.sheets.len()).map(|row| &*row).collect();
                widening.apply(simd, &old, &mut all.collect::<Vec<_>>());
            }
        }

        let mut sums = Vec::with_capacity(planes);
        let values = [0, 1].map(|_| vec![Cell::new([Vector::default(); PARTS]); len / packs.len()]);
        for (plane, lane) in self.lanes.range.clone().enumerate() {
            let (modulus, mut total) = (self.coding.modulus(lane), [0, 0]);
            for (index, pack) in packs.iter().enumerate() {
                for (values, rows) in values.iter().zip(&rows) {
                    rows.read(plane * len, index, packs.len(), values);
                }
                let products = Field::uniform(simd, modulus).dot(&values[0], &values[1]);
                for copy in 0..pack.len() << u8::from(pack[0].1) {
                    total = self.coding.add(lane, total, digit(&products, copy % pack.len()));
                }
            }
            sums.push([modulus.mul(total[0], modulus.one), total[1]]);
        }
        sums
    }
}

/// Loads one side's blocks of a bundle from one plane, and stores them in that plane's row.
struct Gatherer<'a, const PARTS: usize> {
    layout: &'a Layout,
    sources: Sources<'a, PARTS>,
    packs: &'a [&'a [Pair]],
    side: usize,
    rows: &'a mut Rows<PARTS>,
    row: usize,
}

impl<const PARTS: usize> Ports<PARTS> for Gatherer<'_, PARTS> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, kernel: Kernel<S, PARTS>, _: u32, register: Register) {
        for (index, pack) in self.packs.iter().enumerate() {
            let place = |lane: usize| pack[lane.min(pack.len() - 1)].0[self.side];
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
            self.rows.residues[self.row + index] = value.get()[0];
            if PARTS == 2 {
                self.rows.scores[index] = value.get()[PARTS - 1];
            }
        }
    }
}

impl<const PARTS: usize> Rows<PARTS> {
    #[inline(always)]
    fn read(&self, row: usize, pack: usize, depth: usize, values: &[Cell<Value<PARTS>>]) {
        for (index, value) in (pack..).step_by(depth).zip(values) {
            let parts = value.as_array_of_cells();
            parts[0].set(self.residues[row + index]);
            if PARTS == 2 {
                parts[PARTS - 1].set(self.scores[index]);
            }
        }
    }
}

/// Every two words that the rules allow. If a table meets its own image, half of them are enough.
fn pairs<const PARTS: usize>(closing: &Closing, tables: &[Table<PARTS>; 2]) -> Vec<Pair> {
    let layouts = tables.each_ref().map(|table| &*table.layout);
    let (vertices, slots) = (closing.rules.len(), layouts[0].shape.slots.len());
    let letters = |side: usize, slot| layouts[side].letters(closing.starts[side], slot).zip(0..);
    let expand = |slots: std::ops::Range<usize>| {
        slots.fold(vec![[Place::default(); 2]], |pairs, slot| {
            let facing = if slot < vertices { vertices - 1 - slot } else { slot };
            let mut longer = Vec::new();
            for (ours, our_letter) in letters(0, slot) {
                for (theirs, their_letter) in letters(1, facing) {
                    if closing
                        .rules
                        .get(slot)
                        .is_none_or(|rule| rule.letter(our_letter, their_letter).is_some())
                    {
                        longer.extend(pairs.iter().map(|pair| [pair[0] + ours, pair[1] + theirs]));
                    }
                }
            }
            longer
        })
    };
    let image =
        |slot: usize| (closing.starts[1] + vertices - 1 - slot + slots - closing.starts[0]) % slots;
    let is_mirrored = closing.tables[0] == closing.tables[1]
        && (0..vertices)
            .all(|slot| closing.rules.get(image(slot)) == Some(&closing.rules[slot].transposed()));
    let (halves, mut pairs) = ([expand(0..slots / 2), expand(slots / 2..slots)], Vec::new());
    for first in &halves[0] {
        for second in &halves[1] {
            let pair = [first[0] + second[0], first[1] + second[1]];
            if layouts[0].shape.block_len(pair[0].ends.into()) > 0 {
                let order = layouts[0].offset(pair[0]).cmp(&layouts[1].offset(pair[1]));
                pairs.extend(
                    (!is_mirrored || order.is_le()).then_some((pair, is_mirrored && order.is_lt())),
                );
            }
        }
    }
    pairs
}
