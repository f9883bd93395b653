//! More primes.
//!
//! With the digits yᵢ of a [`Basis`], a number is Σ yᵢ·M/pᵢ − v·M, where v is the whole part of
//! Σ yᵢ/pᵢ. That sum may be too high by 2⁻¹⁸ for each prime, as the number stays further below M
//! than that. The rest holds modulo any new prime.

use super::{PRECISION, Source, Target, Widening};
use crate::engine::numbers::{Basis, Modulus};
use crate::engine::tables::vector::LANES;

impl Widening {
    pub(crate) fn to_primes(basis: &Basis, new: &[Modulus]) -> Self {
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
        let target = |(index, &prime)| Target { prime, first: index * (held + 1), scales: None };
        let new = new.iter().enumerate().map(target).collect();
        let source = |(&prime, &inverse): (&Modulus, &u32)| Source {
            prime,
            scales: [prime.lifted(inverse); 2],
            reciprocal: ((1 << PRECISION) / u64::from(prime.value)) as u32,
        };
        Self { old: old.iter().zip(&basis.inverses).map(source).collect(), new, factors }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use num_bigint::BigUint;

    use super::super::MOST_PRIMES;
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
                &[],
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
