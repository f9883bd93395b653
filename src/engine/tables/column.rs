//! Moves blocks between planes, where a lane is a run of words, and registers, where it is one
//! word of each vector.

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::vector::{LANES, Value, Vector, transpose};

/// For each part and lane, the plane to read.
pub(super) type Sources<'a, const PARTS: usize> = [[&'a [u32]; LANES]; PARTS];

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
        for (part, planes) in planes.iter().enumerate() {
            for (first, patterns) in self.tiles() {
                let mut rows = [u32x8::splat(simd, 0); LANES];
                // Planes are padded, so a short block may be read as a whole tile.
                for lane in 0..LANES {
                    let start = offsets[lane] + first;
                    rows[lane] = u32x8::from_slice(simd, &planes[lane][start..start + LANES]);
                }
                let columns = transpose(rows);
                for (index, column) in columns.into_iter().enumerate() {
                    let Some(&pattern) = patterns.get(index) else { break };
                    self.cell(pattern, part).set(Vector(column.into()));
                }
            }
        }
    }

    /// Writes some lanes to the blocks `shift` entries after their targets. `planes` has each part
    /// of each plane in turn.
    #[inline(always)]
    pub(super) fn store<S: Simd>(
        self,
        simd: S,
        planes: &mut [&mut [u32]],
        targets: &[Target],
        shift: usize,
    ) {
        for part in 0..PARTS {
            if self.rotation.len() < LANES {
                for &Target { lane, plane, offset } in targets {
                    let block = &mut planes[plane * PARTS + part][offset + shift..];
                    for (entry, &pattern) in block.iter_mut().zip(self.rotation) {
                        *entry = self.cell(pattern, part).get().0[lane % LANES];
                    }
                }
                continue;
            }
            for (first, patterns) in self.tiles() {
                let mut columns = [u32x8::splat(simd, 0); LANES];
                for (column, &pattern) in columns.iter_mut().zip(&patterns[..LANES]) {
                    *column = self.cell(pattern, part).get().0.simd_into(simd);
                }
                let rows = transpose(columns);
                for &Target { lane, plane, offset } in targets {
                    let start = offset + shift + first;
                    rows[lane % LANES]
                        .store_slice(&mut planes[plane * PARTS + part][start..start + LANES]);
                }
            }
        }
    }

    /// Runs of eight patterns that cover the block, after their starts. The last may overlap the
    /// one before, and is shorter only if the block is.
    #[inline(always)]
    fn tiles(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let last = self.rotation.len().saturating_sub(LANES);
        let starts =
            (0..self.rotation.len().div_ceil(LANES)).map(move |tile| last.min(tile * LANES));
        starts.map(|first| (first, &self.rotation[first..]))
    }

    #[inline(always)]
    fn cell(&self, pattern: u32, part: usize) -> &Cell<Vector> {
        &self.cells[pattern as usize * self.depth].as_array_of_cells()[part]
    }
}
