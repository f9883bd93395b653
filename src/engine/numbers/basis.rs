//! From residues back to a whole number, by the Chinese remainder theorem.
//!
//! Let M be the product of the primes pᵢ, and x the number. With digits yᵢ = x·(M/pᵢ)⁻¹ mod pᵢ, it
//! is Σ yᵢ·M/pᵢ, less a multiple of M.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Modulus;
use super::products::Products;

/// So many subtractions are quicker than a division.
const FEW: usize = 24;
/// Bases of fewer primes are all kept, and of the others the latest few.
const SHORT: usize = 64;
const LATEST: usize = 8;

/// Some primes, and what takes residues to digits.
#[derive(Default)]
pub(crate) struct Basis {
    pub(crate) primes: Vec<Modulus>,
    /// For each prime, the inverse of the product of the others.
    pub(crate) inverses: Vec<u32>,
    products: OnceLock<Products>,
}

impl Basis {
    /// Quick if there is a `near` one, of more or of fewer of the same primes.
    fn new(primes: &[Modulus], near: &Self) -> Self {
        let (old, new) = primes.split_at(primes.len().min(near.primes.len()));
        let mut inverses = near.inverses[..old.len()].to_vec();
        multiply(&mut inverses, old, &near.primes[old.len()..]);
        if !new.is_empty() {
            let mut divisors = vec![1; primes.len()];
            multiply(&mut divisors, primes, new);
            multiply(&mut divisors[old.len()..], new, old);
            inverses.resize(primes.len(), 1);
            for ((inverse, prime), divisor) in inverses.iter_mut().zip(primes).zip(divisors) {
                *inverse = prime.mul(*inverse, prime.invert(divisor));
            }
        }
        Self { primes: primes.to_vec(), inverses, products: OnceLock::new() }
    }

    /// The least number with these residues.
    pub(super) fn number(&self, residues: impl Iterator<Item = u32>) -> BigUint {
        let digit =
            |((residue, prime), &inverse): ((u32, &Modulus), _)| prime.mul(residue, inverse);
        let digits = residues.zip(&self.primes).zip(&self.inverses).map(digit);
        let products = self.products();
        let mut sum = products.sum(&self.primes, &digits.collect::<SmallVec<u32, 32>>());
        // The multiple is below the number of primes.
        while self.primes.len() <= FEW && sum >= products.all {
            sum -= &products.all;
        }
        if sum < products.all { sum } else { sum % &products.all }
    }

    /// Whether a number is so small that it would not need the last prime.
    pub(super) fn has_a_spare_for(&self, number: &BigUint) -> bool {
        number * self.primes[self.primes.len() - 1].value < self.products().all
    }

    /// The sum of these times a number's residues, modulo one, is its share of the product of the
    /// primes. They have 128 bits after the point, and are rounded up.
    pub(crate) fn fractions(&self) -> Vec<u128> {
        let fraction = |(prime, &inverse): (&Modulus, &u32)| {
            u128::from(inverse) * (u128::MAX / u128::from(prime.value) + 1)
        };
        self.primes.iter().zip(&self.inverses).map(fraction).collect()
    }

    fn products(&self) -> &Products {
        self.products.get_or_init(|| Products::new(&self.primes))
    }
}

/// Multiplies a residue of each prime by all `factors` but that prime.
fn multiply(residues: &mut [u32], primes: &[Modulus], factors: &[Modulus]) {
    for factor in factors {
        for (residue, prime) in residues.iter_mut().zip(primes) {
            if prime.value != factor.value {
                *residue = prime.mul(*residue, factor.value);
            }
        }
    }
}

/// The bases of the first so many of some primes, made as they are needed.
pub(super) struct Bases {
    short: Vec<OnceLock<Arc<Basis>>>,
    latest: Mutex<VecDeque<Arc<Basis>>>,
}

impl Bases {
    pub(super) fn new(most_primes: usize) -> Self {
        Self { short: vec![OnceLock::new(); SHORT.min(most_primes + 1)], latest: Mutex::default() }
    }

    /// At the most, once so many `different` ones have decoded a number.
    pub(super) fn bytes(most_primes: usize, different: usize) -> f64 {
        Products::bytes(most_primes) * different.min(LATEST) as f64
    }

    pub(super) fn of(&self, primes: &[Modulus]) -> Arc<Basis> {
        let afresh = || Arc::new(Basis::new(primes, &Basis::default()));
        if let Some(short) = self.short.get(primes.len()) {
            return short.get_or_init(afresh).clone();
        }
        let mut latest = self.latest.lock().expect("no holder panics");
        let basis = match latest.iter().min_by_key(|it| it.primes.len().abs_diff(primes.len())) {
            Some(same) if same.primes.len() == primes.len() => return same.clone(),
            Some(near) if near.primes.len() < 2 * primes.len() => {
                Arc::new(Basis::new(primes, near))
            }
            _ => afresh(),
        };
        latest.truncate(LATEST - 1);
        latest.push_front(basis.clone());
        basis
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::numbers::primes;

    #[test]
    fn numbers_come_back_from_longer_and_shorter_bases_in_any_order() {
        let primes: Vec<_> = primes(1).take(700).map(Modulus::new).collect();
        let bases = Bases::new(primes.len());
        for len in (1..=10).chain((0..40).map(|turn| 1 + turn * 77 % primes.len())) {
            let (primes, basis) = (&primes[..len], bases.of(&primes[..len]));
            let product: BigUint = primes.iter().map(|prime| BigUint::from(prime.value)).product();
            let unspared = &product / primes[len - 1].value;
            for number in [BigUint::ZERO, &unspared - 1_u8, unspared.clone(), &product - 1_u8] {
                assert_eq!(basis.number(primes.iter().map(|it| it.reduce(&number))), number);
                assert_eq!(basis.has_a_spare_for(&number), number < unspared);
            }
        }
    }
}
