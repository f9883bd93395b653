//! Gives a table more lanes as its region grows, so that small regions run on few. Whether they are
//! [`primes`] or [`points`], each new lane is a sum of multiples of the old ones.

mod points;
mod primes;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::vector::{Field, LANES, PRODUCTS_PER_FOLD, Vector};
use crate::engine::numbers::{MODULUS_LIMIT, Modulus};

/// With more primes than this, the sum that gives v is too rough.
pub(super) const MOST_PRIMES: usize = 1 << 15;
/// The bits after the point in that sum.
const PRECISION: u32 = 48;
/// Vectors that share each factor, and vectors that are read from one plane before the next.
const TILE: usize = 2;
const STRIP: usize = 16;

/// How to read an old lane.
struct Source {
    prime: Modulus,
    /// What makes it a digit, in Montgomery's form.
    scale: u32,
    /// The digit's share of v, in fixed point.
    reciprocal: u32,
}

/// How to make a new lane.
struct Target {
    prime: Modulus,
    /// Where its factors start: one for each digit and one for v.
    first: usize,
    /// What their sum is then multiplied by, in Montgomery's form.
    scale: Option<u32>,
}

pub(super) struct Widening {
    old: Vec<Source>,
    new: Vec<Target>,
    /// In Montgomery's form.
    factors: Vec<u32>,
}

impl Widening {
    pub(super) fn new_lanes(&self) -> usize {
        self.new.len()
    }

    /// All slices are equally long, and of whole vectors.
    pub(super) fn apply(&self, level: Level, old: &[&[u32]], new: &mut [&mut [u32]]) {
        dispatch!(level, simd => self.apply_with(simd, old, new));
    }

    #[inline(always)]
    fn apply_with<S: Simd>(&self, simd: S, old: &[&[u32]], new: &mut [&mut [u32]]) {
        let strip = (old[0].len() / LANES).next_multiple_of(TILE).min(STRIP);
        let mut digits = vec![Vector::default(); (old.len() + 1) * strip];
        for first in (0..old[0].len()).step_by(strip * LANES) {
            let entries = first..old[0].len().min(first + strip * LANES);
            self.read_digits(simd, old, entries.clone(), &mut digits);
            for (plane, target) in new.iter_mut().zip(&self.new) {
                let field = Field::uniform(simd, target.prime);
                let factors = &self.factors[target.first..][..=old.len()];
                for (tile, words) in plane[entries.clone()].chunks_mut(TILE * LANES).enumerate() {
                    let digits = &digits.as_chunks::<TILE>().0[tile * factors.len()..];
                    let mut sums = [field.empty_sum(); TILE];
                    let folds =
                        digits.chunks(PRODUCTS_PER_FOLD).zip(factors.chunks(PRODUCTS_PER_FOLD));
                    for (digits, factors) in folds {
                        for (digits, &factor) in digits.iter().zip(factors) {
                            for (sum, &digit) in sums.iter_mut().zip(digits) {
                                field.accumulate_multiple(sum, field.load(digit), factor);
                            }
                        }
                        for sum in &mut sums {
                            field.fold(sum);
                        }
                    }
                    for (sum, words) in sums.into_iter().zip(words.chunks_mut(LANES)) {
                        let mut value = field.reduce(sum);
                        if let Some(scale) = target.scale {
                            value = field.mul_residues(value, u32x8::splat(simd, scale));
                        }
                        value.store_slice(words);
                    }
                }
            }
        }
    }

    /// For each tile of these entries: its digits, and then v.
    #[inline(always)]
    fn read_digits<S: Simd>(
        &self,
        simd: S,
        old: &[&[u32]],
        entries: Range<usize>,
        digits: &mut [Vector],
    ) {
        let place =
            |vector: usize, digit| (vector / TILE * (old.len() + 1) + digit) * TILE + vector % TILE;
        let any = Field::uniform(simd, self.old[0].prime);
        let mut fractions = [any.empty_sum(); STRIP];
        for (digit, (plane, source)) in old.iter().zip(&self.old).enumerate() {
            let (field, scale) =
                (Field::uniform(simd, source.prime), u32x8::splat(simd, source.scale));
            let vectors = plane[entries.clone()].as_chunks().0.iter().zip(&mut fractions);
            for (vector, (&residues, fraction)) in vectors.enumerate() {
                let value = field.mul_residues(field.load(Vector(residues)), scale);
                field.accumulate_multiple(fraction, value, source.reciprocal);
                digits[place(vector, digit)] = Vector(value.into());
            }
        }
        // Each reciprocal is too low by less than one, and so each share by less than its digit.
        let margin = old.len() as u64 * u64::from(MODULUS_LIMIT);
        for (vector, &fraction) in fractions[..entries.len() / LANES].iter().enumerate() {
            let whole = any.round(fraction, margin, PRECISION);
            digits[place(vector, old.len())] = Vector(whole.into());
        }
    }
}
