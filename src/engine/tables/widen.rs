//! Gives numbers more residues as they grow, so that small regions run on few.
//!
//! Let M be the product of the primes at hand, and x < M/2 the number. With digits
//! yᵢ = x·(M/pᵢ)⁻¹ mod pᵢ, it is x = Σ yᵢ·M/pᵢ − v·M, where v is the whole part of Σ yᵢ/pᵢ. That
//! sum needs only two exact bits after the point, and the rest holds modulo any new prime.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::vector::{Field, LANES, PRODUCTS_PER_FOLD, Vector};
use crate::engine::numbers::Modulus;

/// With more primes than this, the sum that gives v is too rough.
pub(super) const MOST_PRIMES: usize = 1 << 15;
/// The bits after the point in that sum.
const PRECISION: u32 = 48;

/// For each of the first so many primes, the inverse of the product of the others.
#[derive(Default)]
pub(super) struct Inverses(Mutex<BTreeMap<usize, Arc<Basis>>>);

#[derive(Default)]
struct Basis {
    products: Vec<u32>,
    /// In Montgomery's form, each with the prime's reciprocal in fixed point.
    inverses: Vec<[u32; 2]>,
}

impl Inverses {
    fn of(&self, primes: &[Modulus]) -> Arc<Basis> {
        let mut known = self.0.lock().expect("no holder panics");
        let nearest = known
            .range(..=primes.len())
            .next_back()
            .map(|entry| entry.1.clone())
            .unwrap_or_default();
        let done = nearest.products.len();
        if done == primes.len() {
            return nearest;
        }
        let mut basis = Basis::default();
        for (index, prime) in primes.iter().enumerate() {
            let (so_far, from) =
                nearest.products.get(index).map_or((1, 0), |&product| (product, done));
            let others = primes[from..].iter().filter(|other| other.value != prime.value);
            let product = others.fold(so_far, |product, other| prime.mul(product, other.value));
            let reciprocal = (1 << PRECISION) / u64::from(prime.value);
            basis.products.push(product);
            basis.inverses.push([prime.mul(prime.invert(product), prime.one), reciprocal as u32]);
        }
        known.entry(primes.len()).or_insert(Arc::new(basis)).clone()
    }
}

pub(super) struct Widening<'a> {
    old: &'a [Modulus],
    new: &'a [Modulus],
    basis: Arc<Basis>,
    /// For each new prime, every M/pᵢ and then −M, in Montgomery's form.
    factors: Vec<u32>,
}

impl<'a> Widening<'a> {
    /// From the first `held` of `primes` to the others.
    pub(super) fn new(primes: &'a [Modulus], held: usize, inverses: &Inverses) -> Self {
        let (old, new) = primes.split_at(held);
        let mut factors = vec![0; new.len() * (held + 1)];
        for (factors, prime) in factors.chunks_mut(held + 1).zip(new) {
            let mut before = prime.one;
            for (factor, old) in factors.iter_mut().zip(old) {
                *factor = before;
                before = prime.mul(before, old.value);
            }
            factors[held] = prime.sub(0, before);
            let mut after = 1;
            for (factor, old) in factors.iter_mut().zip(old).rev() {
                *factor = prime.mul(*factor, after);
                after = prime.mul(after, old.value);
            }
        }
        Self { old, new, basis: inverses.of(old), factors }
    }

    /// All slices are equally long, and of whole vectors.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, old: &[&[u32]], new: &mut [&mut [u32]]) {
        let mut digits = vec![Vector::default(); old.len() + 1];
        let any = Field::uniform(simd, self.old[0]);
        for first in (0..old[0].len()).step_by(LANES) {
            let mut fractions = any.empty_sum();
            let constants = self.old.iter().zip(&self.basis.inverses);
            for ((digit, plane), (&prime, &[inverse, reciprocal])) in
                digits.iter_mut().zip(old).zip(constants)
            {
                let residues = u32x8::from_slice(simd, &plane[first..][..LANES]);
                let value =
                    Field::uniform(simd, prime).mul_residues(residues, u32x8::splat(simd, inverse));
                any.accumulate(&mut fractions, value, u32x8::splat(simd, reciprocal));
                *digit = Vector(value.into());
            }
            digits[old.len()] = Vector(any.round(fractions, PRECISION).into());
            for ((plane, &prime), factors) in
                new.iter_mut().zip(self.new).zip(self.factors.chunks(digits.len()))
            {
                let field = Field::uniform(simd, prime);
                let mut sum = field.empty_sum();
                for (digits, factors) in
                    digits.chunks(PRODUCTS_PER_FOLD).zip(factors.chunks(PRODUCTS_PER_FOLD))
                {
                    for (&digit, &factor) in digits.iter().zip(factors) {
                        field.accumulate(&mut sum, field.load(digit), u32x8::splat(simd, factor));
                    }
                    field.fold(&mut sum);
                }
                field.reduce(sum).store_slice(&mut plane[first..][..LANES]);
            }
        }
    }
}
