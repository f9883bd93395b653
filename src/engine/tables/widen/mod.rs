//! Gives a table more lanes as its region grows, so that small regions run on few. Whether they are
//! [`primes`] or [`points`], each new lane is a sum of multiples of the old ones.

mod points;
mod primes;

use std::array;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::vector::{Field, LANES, Vector};
use crate::engine::numbers::{MODULUS_LIMIT, Modulus};

/// With more primes than this, the sum that gives v is too rough.
pub(super) const MOST_PRIMES: usize = 1 << 15;
/// The bits after the point in that sum.
const PRECISION: u32 = 48;
/// New lanes that share each digit, and vectors that are read from one plane before the next.
const TILE: usize = 4;
const STRIP: usize = 16;

/// For even entries and for odd ones, in Montgomery's form.
type Scales = [u32; 2];

/// How to read an old lane.
struct Source {
    prime: Modulus,
    /// What makes it a digit.
    scales: Scales,
    /// The digit's share of v, in fixed point.
    reciprocal: u32,
}

/// How to make a new lane.
struct Target {
    prime: Modulus,
    /// Where its factors start: one for each digit and one for v.
    first: usize,
    /// What their sum is then multiplied by.
    scales: Option<Scales>,
}

pub(super) struct Widening {
    old: Vec<Source>,
    new: Vec<Target>,
    /// In Montgomery's form.
    factors: Vec<u32>,
}

impl Widening {
    /// Takes factors for the new lanes to those for the old that give the same sum. All lanes must
    /// have one prime.
    pub(super) fn transposed(&self) -> Self {
        let (prime, width) = (self.old[0].prime, self.new.len() + 1);
        let source = |it: &Target| Source {
            prime,
            scales: it.scales.unwrap_or([prime.one; 2]),
            reciprocal: 0,
        };
        let target = |(row, it): (usize, &Source)| Target {
            prime,
            first: row * width,
            scales: Some(it.scales),
        };
        let row = |old| self.new.iter().map(move |it| self.factors[it.first + old]).chain([0]);
        let mut factors = Vec::with_capacity(self.old.len() * width);
        (0..self.old.len()).for_each(|old: usize| factors.extend(row(old)));
        Self {
            old: self.new.iter().map(source).collect(),
            new: self.old.iter().enumerate().map(target).collect(),
            factors,
        }
    }

    /// All lanes are equally long, and of whole vectors. Entries without `parities` are even.
    pub(super) fn apply(
        &self,
        level: Level,
        parities: &[u32],
        old: &[&[u32]],
        new: &mut [&mut [u32]],
    ) {
        dispatch!(level, simd => self.apply_with(simd, parities, old, new));
    }

    #[inline(always)]
    fn apply_with<S: Simd>(
        &self,
        simd: S,
        parities: &[u32],
        old: &[&[u32]],
        new: &mut [&mut [u32]],
    ) {
        let per_vector = old.len() + 1;
        let mut digits = vec![Vector::default(); per_vector * STRIP.min(old[0].len() / LANES)];
        for first in (0..old[0].len()).step_by(STRIP * LANES) {
            let entries = first..old[0].len().min(first + STRIP * LANES);
            let mut odd = [Vector::default(); STRIP];
            let given = parities.get(entries.clone()).unwrap_or_default();
            bytemuck::cast_slice_mut(&mut odd)[..given.len()].copy_from_slice(given);
            self.read_digits(simd, (old, &odd), entries.clone(), &mut digits);
            let digits = entries.step_by(LANES).zip(&odd).zip(digits.chunks(per_vector));
            let ((planes, other_planes), (targets, other_targets)) =
                (new.as_chunks_mut::<TILE>(), self.new.as_chunks());
            for (planes, targets) in planes.iter_mut().zip(targets) {
                self.write_lanes(simd, digits.clone(), planes, targets);
            }
            for (plane, target) in other_planes.iter_mut().zip(other_targets) {
                self.write_lanes(
                    simd,
                    digits.clone(),
                    array::from_mut(plane),
                    array::from_ref(target),
                );
            }
        }
    }

    /// From the `digits` of some vectors, each with its first entry and its parities.
    #[inline(always)]
    fn write_lanes<'d, S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        digits: impl Iterator<Item = ((usize, &'d Vector), &'d [Vector])>,
        planes: &mut [&mut [u32]; ROWS],
        targets: &[Target; ROWS],
    ) {
        let mut fields = [Field::uniform(simd, targets[0].prime); ROWS];
        let mut rows = [&self.factors[..]; ROWS];
        for (row, target) in targets.iter().enumerate() {
            fields[row] = Field::uniform(simd, target.prime);
            rows[row] = &self.factors[target.first..][..=self.old.len()];
        }
        for ((first, &odd), digits) in digits {
            let sums = Field::sums_of_multiples(&fields, digits, rows);
            for (row, target) in targets.iter().enumerate() {
                let mut value = fields[row].reduce(sums[row]);
                if let Some(scales) = target.scales {
                    value = fields[row].mul_residues(value, by_parity(simd, scales, odd));
                }
                value.store_slice(&mut planes[row][first..][..LANES]);
            }
        }
    }

    /// For each vector of these entries: its digits, and then v.
    #[inline(always)]
    fn read_digits<S: Simd>(
        &self,
        simd: S,
        (old, odd): (&[&[u32]], &[Vector; STRIP]),
        entries: Range<usize>,
        digits: &mut [Vector],
    ) {
        let place = |vector: usize, digit| vector * (old.len() + 1) + digit;
        let any = Field::uniform(simd, self.old[0].prime);
        let mut fractions = [any.empty_sum(); STRIP];
        for (digit, (plane, source)) in old.iter().zip(&self.old).enumerate() {
            let field = Field::uniform(simd, source.prime);
            let vectors = plane[entries.clone()].as_chunks().0.iter().zip(&mut fractions);
            for (vector, (&residues, fraction)) in vectors.enumerate() {
                let scale = by_parity(simd, source.scales, odd[vector]);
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

#[inline(always)]
fn by_parity<S: Simd>(simd: S, [even, odd]: Scales, parities: Vector) -> u32x8<S> {
    (u32x8::from_slice(simd, &parities.0) & (even ^ odd)) ^ even
}
