//! Takes a table from its own rung of a [ladder](crate::engine::ladder) to its reader's.
//!
//! ```text
//!  points ──transform──▶ coefficients ──widen──▶ modulo the new primes ──transform──▶ points
//! ```

use std::sync::Arc;

use fearless_simd::dispatch;

use super::pass::Pass;
use super::resize::residues;
use super::table::Table;
use super::vector::{Field, LANES};
use super::widen::Widening;
use crate::engine::compile::Step;
use crate::engine::cost::{self, Work};
use crate::engine::numbers::Roots;
use crate::error::Result;

/// The entries that are transformed together.
const STRIP: usize = 4 * LANES;
/// With fewer words in its result, a climb is not worth threads.
const FEW_WORDS: usize = 10_000;

impl<const PARTS: usize> Pass<'_, PARTS> {
    /// The table of a step in this pass's coding, and without the lengths that it is trimmed of.
    pub(super) fn climbed(
        &self,
        step: &Step,
        table: Table<PARTS>,
        stride: usize,
    ) -> Result<Table<PARTS>> {
        let (from, to) = (&self.rungs[step.points.rung], self.coding);
        if step.points.trimmed.is_none() && (from.points, from.lanes()) == (to.points, to.lanes()) {
            return Ok(table);
        }
        let (span, parities) = (step.points.kept(), table.layout.parities());
        // Only the top rung has too few points for some tables, and those stay on it.
        let (firsts, count) = (span.firsts(stride), span.lengths(stride).min(from.points));
        // For each coefficient, the number of its row if the entry is even and if it is odd.
        let numbers = |points: usize, sign: isize| {
            let number = move |length: isize| (sign * length).rem_euclid(points as isize) as usize;
            (0..count)
                .map(move |index| firsts.map(|first| number(first + (index * stride) as isize)))
        };
        let (resources, row) = (self.workshop.resources, table.layout.row_len());
        let worth_threads = row * to.lanes() > FEW_WORDS;

        let values = residues(&table, from.lanes());
        let primes = values.chunks(from.points).enumerate().collect();
        let old = resources.map(primes, worth_threads, |(prime, values)| {
            let roots = from.roots(prime * from.points);
            let mut coefficients = vec![0; count * row];
            let known = values.iter().enumerate().map(|(point, &values)| ([point; 2], values));
            let wanted = numbers(from.points, -1).zip(coefficients.chunks_mut(row));
            let scale = roots.inverse_of(from.points);
            self.transform((roots, scale), parities, known.collect(), wanted.collect())?;
            Ok(coefficients)
        })?;
        drop(table.sheets);

        let mut new = vec![vec![0; count * row]; to.moduli.len()];
        let widening = Widening::to_primes(&from.basis(from.moduli.len()), &to.moduli);
        let rows = Vec::from_iter(old.iter().map(Vec::as_slice));
        self.apply(&widening, &[], &rows, new.iter_mut().map(Vec::as_mut_slice))?;
        drop(old);

        let primes = new.into_iter().enumerate().collect();
        let sheets = resources.map(primes, worth_threads, |(prime, coefficients)| {
            let mut sheets = self.sheets(&table.layout, to.points)?;
            let known = numbers(to.points, 1).zip(coefficients.chunks(row));
            let wanted = (0..).zip(&mut sheets).map(|(point, it)| ([point; 2], &mut it[0][..row]));
            let roots = to.roots(prime * to.points);
            self.transform((roots, 1), parities, known.collect(), wanted.collect())?;
            Ok(Vec::from_iter(sheets.into_iter().map(Arc::new)))
        })?;
        // A table climbs once on the way up and once on the way down.
        let seconds = cost::climbing_seconds(step.entries, from.lanes(), to.lanes());
        resources.advance((1.0 + Work::PICK) / 2.0 * seconds)?;
        Ok(Table { layout: table.layout, sheets: sheets.into_iter().flatten().collect() })
    }

    /// Fills the `wanted` rows of the Fourier transform, times `scale`, of rows that are zero unless
    /// they are `known`. Each comes after its number for even entries and for odd ones.
    fn transform(
        &self,
        (roots, scale): (&Roots, u32),
        parities: &[u32],
        known: Vec<([usize; 2], &[u32])>,
        mut wanted: Vec<([usize; 2], &mut [u32])>,
    ) -> Result<()> {
        let (lifted, scale, len) = (roots.lifted(), [roots.prime.lifted(scale)], known[0].1.len());
        let (mut rows, mut spare) = (Vec::new(), Vec::new());
        for first in (0..len).step_by(STRIP) {
            let (strip, width) = (first..len.min(first + STRIP), STRIP.min(len - first));
            rows.clear();
            rows.resize(roots.order() * width, 0);
            let odd = parities.get(strip.clone()).unwrap_or(&[0; STRIP][..width]);
            dispatch!(self.workshop.level, simd => {
                for (numbers, row) in &known {
                    for (number, flip) in numbers.iter().zip([u32::MAX, 0]) {
                        let cells = rows[number * width..].iter_mut().zip(&row[strip.clone()]);
                        cells.zip(odd).for_each(|((cell, word), odd)| *cell |= word & (odd ^ flip));
                    }
                }
                let field = Field::uniform(simd, roots.prime);
                lifted.transform(
                    roots.order(),
                    &mut rows,
                    &mut spare,
                    #[inline(always)]
                    |sums, parts, powers| field.combine(sums, parts, powers),
                );
                field.combine(&mut spare, &rows, &scale);
                for (numbers, row) in &mut wanted {
                    let both = spare[numbers[0] * width..].iter().zip(&spare[numbers[1] * width..]);
                    for ((word, both), odd) in row[strip.clone()].iter_mut().zip(both).zip(odd) {
                        *word = both.0 & !odd | both.1 & odd;
                    }
                }
            });
            self.workshop.resources.check()?;
        }
        Ok(())
    }
}
