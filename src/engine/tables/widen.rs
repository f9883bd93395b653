//! Gives a table more lanes as its region grows, so that small regions run on few. Either way, each
//! new lane is a sum of multiples of the old ones.
//!
//! **More primes.** With the digits yᵢ of a [`Basis`], a number is Σ yᵢ·M/pᵢ − v·M, where v is the
//! whole part of Σ yᵢ/pᵢ. That sum may be too high by 2⁻¹⁸ for each prime, as the number stays
//! further below M than that. The rest holds modulo any new prime.
//!
//! **More points.** At the powers of z, Lagrange's formula for a polynomial is
//! P(zⁱ) = Σⱼ P(zʲ) · Πₘ (zⁱ⁻ᵐ − 1) / (zʲ⁻ᵐ − 1), over the old points j and the other old points m.
//! Apart from a factor for i and one for j, each of these terms depends on i − j alone.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::vector::{Field, LANES, PRODUCTS_PER_FOLD, Vector};
use crate::engine::numbers::{Basis, MODULUS_LIMIT, Modulus, Roots};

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
    pub(super) fn to_primes(basis: &Basis, new: &[Modulus]) -> Self {
        let (old, held) = (&basis.primes, basis.primes.len());
        let mut factors = vec![0; new.len() * (held + 1)];
        // Each product waits for the one before it, so several primes take turns.
        for (rows, new) in factors.chunks_mut(LANES * (held + 1)).zip(new.chunks(LANES)) {
            for (row, prime) in rows.chunks_mut(held + 1).zip(new) {
                row[0] = prime.one;
            }
            for (index, old) in old.iter().enumerate() {
                for (row, prime) in rows.chunks_mut(held + 1).zip(new) {
                    row[index + 1] = prime.mul(row[index], old.value);
                }
            }
            let mut after = [1; LANES];
            for (index, old) in old.iter().enumerate().rev() {
                for ((row, prime), after) in rows.chunks_mut(held + 1).zip(new).zip(&mut after) {
                    row[index] = prime.mul(row[index], *after);
                    *after = prime.mul(*after, old.value);
                }
            }
            for (row, prime) in rows.chunks_mut(held + 1).zip(new) {
                row[held] = prime.sub(0, row[held]);
            }
        }
        let target = |(index, &prime)| Target { prime, first: index * (held + 1), scale: None };
        let new = new.iter().enumerate().map(target).collect();
        let source = |(&prime, &inverse): (&Modulus, &u32)| Source {
            prime,
            scale: prime.mul(inverse, prime.one),
            reciprocal: ((1 << PRECISION) / u64::from(prime.value)) as u32,
        };
        Self { old: old.iter().zip(&basis.inverses).map(source).collect(), new, factors }
    }

    /// To the `new` points from those before them, for exponents `step` apart from the `lowest` up.
    pub(super) fn to_points(roots: &Roots, new: Range<usize>, lowest: isize, step: usize) -> Self {
        let (prime, held) = (roots.prime, new.start);
        let power = |point: usize, exponent: isize| roots.power(point as isize * exponent);
        let gaps = |points: usize, step: isize| -> Vec<u32> {
            (1..points).map(|distance| prime.sub(power(distance, step), 1)).collect()
        };
        let products = |gaps: &[u32]| {
            let mut products = vec![1];
            gaps.iter()
                .for_each(|&gap| products.push(prime.mul(products[products.len() - 1], gap)));
            products
        };
        let ahead = gaps(new.end, step as isize);
        let [before, after] = [products(&ahead), products(&gaps(held, -(step as isize)))];
        let divisor = |point: usize| {
            prime.mul(prime.mul(before[point], after[held - 1 - point]), power(point, lowest))
        };
        let lifted = |number| prime.mul(number, prime.one);
        let source = |inverse| Source { prime, scale: lifted(inverse), reciprocal: 0 };
        let old = prime.invert_all(&Vec::from_iter((0..held).map(divisor))).into_iter().map(source);

        // Widest gap first, so that each new point's factors are a window. Its v is always 0.
        let factors = prime.invert_all(&ahead).into_iter().rev().map(lifted).chain([0]).collect();
        let target = |(point, inverse): (usize, u32)| {
            let scale = prime.mul(prime.mul(before[point], inverse), power(point, lowest));
            Target { prime, first: new.end - 1 - point, scale: Some(lifted(scale)) }
        };
        let targets = new.clone().zip(prime.invert_all(&before[..new.len()])).map(target).collect();
        Self { old: old.collect(), new: targets, factors }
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

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::census::Measure;
    use crate::engine::cost;
    use crate::engine::numbers::{Coding, primes};

    /// To within a millionth of a bit.
    fn most_bits(planes: usize) -> f64 {
        let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if cost::planes(middle) <= planes => (middle, high),
            middle => (low, middle),
        };
        (0..50).fold((0.0, 30.0 * planes as f64), halve).0
    }

    #[test]
    fn the_least_and_the_greatest_numbers_that_planes_may_hold_are_widened_exactly() {
        for held in (1..=12).chain([100, 2000]) {
            let coding = Coding::new(Measure::Count, most_bits(held + 1), &[]);
            let primes = &coding.moduli;
            let bits = most_bits(held);
            let leading = 2_f64.powf(25.0 + bits.fract()) as u32;
            let greatest = BigUint::from(leading) << (bits as usize - 25);
            let numbers: [BigUint; LANES] = std::array::from_fn(|lane| match lane {
                0..4 => lane.into(),
                _ => &greatest - (lane - 4),
            });
            let residues = |prime: &Modulus| numbers.each_ref().map(|number| prime.reduce(number));
            let planes: Vec<_> = primes.iter().map(residues).collect();
            let old: Vec<_> = planes[..held].iter().map(|plane| &plane[..]).collect();
            let mut new = [[0; LANES]; 2];
            Widening::to_primes(&coding.basis(held), &primes[held..]).apply(
                Level::new(),
                &old,
                &mut new.each_mut().map(|plane| &mut plane[..]),
            );
            assert_eq!(new, planes[held..], "from {held} primes");
        }
    }

    #[test]
    fn the_smaller_primes_of_very_long_numbers_still_hold_them() {
        let mut bits = 0.0;
        for (prime, planes) in primes(1).zip(1..=MOST_PRIMES) {
            bits += f64::from(prime).log2();
            let room = -(1.0 - planes as f64 * 2_f64.powi(30 - PRECISION as i32)).log2();
            assert!(cost::planes(bits - room) > planes, "{planes} primes");
        }
    }
}
