//! Moves blocks between planes, where a lane is a run of words, and registers, where it is one
//! word of each vector.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::vector::{LANES, Value, Vector};

/// For each part and lane, the plane to read.
pub(super) type Sources<'a, const PARTS: usize> = [[&'a [u32]; LANES]; PARTS];

/// A plane, or a stretch of one, that several lanes write to.
pub(super) type Sink<'a> = &'a [Cell<u32>];

pub(super) fn sink(plane: &mut [u32]) -> Sink<'_> {
    Cell::from_mut(plane).as_slice_of_cells()
}

/// Where one lane of a column goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Target {
    pub(super) lane: usize,
    pub(super) plane: usize,
    pub(super) offset: usize,
}

/// One pack's share of a register, in the order in which a table has its patterns.
#[derive(Clone, Copy)]
pub(super) struct Column<'a, const PARTS: usize> {
    /// From the pack's first value on.
    pub(super) cells: &'a [Cell<Value<PARTS>>],
    pub(super) depth: usize,
    pub(super) rotation: &'a [u32],
}

impl<const PARTS: usize> Column<'_, PARTS> {
    /// Fills each lane from the block at its offset.
    #[inline(always)]
    pub(super) fn load<S: Simd>(self, simd: S, planes: &Sources<PARTS>, offsets: &[usize; LANES]) {
        // Planes are padded, so a short block may be read as a whole tile.
        let len = self.rotation.len().max(LANES);
        for (part, planes) in planes.iter().enumerate() {
            let mut blocks: [&[u32]; LANES] = [&[]; LANES];
            for lane in 0..LANES {
                blocks[lane] = &planes[lane][offsets[lane]..][..len];
            }
            for first in tiles(len) {
                let mut rows = [u32x8::splat(simd, 0); LANES];
                for lane in 0..LANES {
                    rows[lane] = u32x8::from_slice(simd, &blocks[lane][first..][..LANES]);
                }
                let (columns, patterns) = (transpose(rows), &self.rotation[first..]);
                for (index, column) in columns.into_iter().enumerate() {
                    let Some(&pattern) = patterns.get(index) else { break };
                    self.cell(pattern, part).set(Vector(column.into()));
                }
            }
        }
    }

    /// Writes some lanes, from lane 0 on, to the blocks `shift` entries after their targets.
    /// `planes` has each part of each plane in turn.
    #[inline(always)]
    pub(super) fn store<S: Simd>(self, simd: S, planes: &[Sink], targets: &[Target], shift: usize) {
        debug_assert_eq!(targets[0].lane, 0);
        let len = self.rotation.len();
        for part in 0..PARTS {
            let block = |it: &Target| &planes[it.plane * PARTS + part][it.offset + shift..][..len];
            if len < LANES {
                for target in targets {
                    for (entry, &pattern) in block(target).iter().zip(self.rotation) {
                        entry.set(self.cell(pattern, part).get().0[target.lane % LANES]);
                    }
                }
                continue;
            }
            // Lanes without a target go to that of the first, which then overwrites them.
            let mut blocks = [block(&targets[0]); LANES];
            targets.iter().for_each(|target| blocks[target.lane % LANES] = block(target));
            let blocks = blocks.map(|block| &block[..len]);
            for first in tiles(len) {
                let mut columns = [u32x8::splat(simd, 0); LANES];
                for (column, &pattern) in columns.iter_mut().zip(&self.rotation[first..][..LANES]) {
                    *column = self.cell(pattern, part).get().0.simd_into(simd);
                }
                let rows = transpose(columns);
                for lane in (0..LANES).rev() {
                    let (entries, row) =
                        (&blocks[lane][first..][..LANES], <[u32; LANES]>::from(rows[lane]));
                    entries.iter().zip(row).for_each(|(entry, word)| entry.set(word));
                }
            }
        }
    }

    #[inline(always)]
    fn cell(&self, pattern: u32, part: usize) -> &Cell<Vector> {
        &self.cells[pattern as usize * self.depth].as_array_of_cells()[part]
    }
}

/// The starts of runs of eight entries that cover a block. The last may overlap the one before.
#[inline(always)]
fn tiles(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(LANES)).map(move |tile| (tile * LANES).min(len - LANES))
}

/// Rows become columns. Only the first round moves words between the halves of a vector, which
/// costs more: in the others, the compiler sees that two such moves cancel.
#[inline(always)]
fn transpose<S: Simd>(rows: [u32x8<S>; LANES]) -> [u32x8<S>; LANES] {
    let mut columns = rows;
    for row in 0..LANES / 2 {
        (columns[row], columns[row + LANES / 2]) = zip_halves((rows[row], rows[row + LANES / 2]));
    }
    for _ in 0..2 {
        let before = columns;
        for pair in 0..LANES / 2 {
            let first = pair + pair / 2 * 2;
            (columns[2 * pair], columns[2 * pair + 1]) =
                zip_halves(before[first].interleave(before[first + 2]));
        }
    }
    columns
}

/// The two first halves, and the two second halves.
#[inline(always)]
fn zip_halves<S: Simd>((one, other): (u32x8<S>, u32x8<S>)) -> (u32x8<S>, u32x8<S>) {
    let (one, other) = (one.split(), other.split());
    (one.0.combine(other.0), one.1.combine(other.1))
}
