//! Which primes a count is split over, and how its residues are put together again.

use num_bigint::BigUint;

use crate::engine::primes;
use crate::error::{Error, Result};

/// Without the spare. Each part is a file, and plans its work anew.
const MOST_PARTS: usize = 64;

/// Primes that are 1 modulo this have the roots of unity that counts by length need.
const ORDER: u32 = 1 << 16;

/// The primes of each part, for a count of at most 2^`bits`. The last part is the spare.
pub(crate) fn parts_for(bits: usize) -> Vec<Vec<u32>> {
    let mut supply = primes(ORDER as usize).chain(primes(1).filter(|prime| prime % ORDER != 1));
    let mut next = || supply.next().expect("the primes hold more bits than a maze has cells");
    let (mut needed, mut quarter_bits) = (Vec::new(), 0);
    while quarter_bits <= 4 * bits as u64 {
        let prime = next();
        quarter_bits += u64::from(u128::from(prime).pow(4).ilog2());
        needed.push(prime);
    }
    let groups = needed.chunks(needed.len().div_ceil(MOST_PARTS)).map(<[u32]>::to_vec);
    groups.chain([vec![next()]]).collect()
}

pub(crate) fn product(primes: &[u32]) -> BigUint {
    primes.iter().product()
}

/// The number with these residues, by the Chinese remainder theorem, if the spare bears it out.
pub(crate) fn combine(parts: &[Vec<u32>], residues: &[BigUint]) -> Result<BigUint> {
    let (mut count, mut known_modulo) = (BigUint::ZERO, BigUint::from(1_u8));
    let mut digit = BigUint::ZERO;
    for (primes, residue) in parts.iter().zip(residues) {
        let modulus = product(primes);
        let inverse = known_modulo.modinv(&modulus).expect("no prime is in two parts");
        digit = (residue + &modulus - &count % &modulus) * inverse % &modulus;
        count += &digit * &known_modulo;
        known_modulo *= modulus;
    }
    // The others were enough, so the spare must have had nothing to add.
    if digit == BigUint::ZERO { Ok(count) } else { Err(Error::Mismatch) }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    fn residues(parts: &[Vec<u32>], count: &BigUint) -> Vec<BigUint> {
        parts.iter().map(|primes| count % product(primes)).collect()
    }

    #[test]
    fn the_largest_count_comes_back_from_few_parts() {
        for bits in (0..130).chain([1904, 60_000]) {
            let (parts, count) = (parts_for(bits), BigUint::from(1_u8) << bits);
            assert!(parts.len() <= MOST_PARTS + 1);
            assert_eq!(combine(&parts, &residues(&parts, &count)).unwrap(), count);
        }
    }

    #[test]
    fn a_wrong_residue_is_an_error_and_never_a_count() {
        let parts = parts_for(100);
        for wrong in 0..parts.len() {
            let mut residues = residues(&parts, &BigUint::from(3_u8).pow(60));
            residues[wrong] += 1_u8;
            assert_matches!(combine(&parts, &residues), Err(Error::Mismatch));
        }
    }
}
