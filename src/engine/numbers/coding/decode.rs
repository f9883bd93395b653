//! From lanes back to numbers, and the check that those are right.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Check, Coding};
use crate::census::Tally;
use crate::engine::numbers::{Basis, Digit, Roots, SCORE_ZERO};
use crate::error::{Error, Result};

/// For more lengths than this, one Fourier transform is quicker than a sum for each.
const FEW_LENGTHS: usize = 30;

impl Coding {
    /// From enough lanes to check the result. No length may be below `shortest`.
    pub(crate) fn decode(&self, digits: &[Digit], shortest: usize) -> Result<Tally> {
        let (most, basis) = (self.measure.most(), self.basis_of(digits));
        let longest = if let Check::Sum(_) = self.check { usize::MAX } else { most };
        let mut tally = self.decode_lengths(digits, shortest..=longest);
        let agrees = match &self.check {
            Check::None => true,
            Check::Spare => tally.terms().iter().all(|term| basis.has_a_spare_for(&term.1)),
            Check::Sum(count) => tally.count() == *count,
        };
        tally.truncate(most);
        if agrees { Ok(tally) } else { Err(Error::Mismatch) }
    }

    /// For each point of one prime, a factor. With those, a polynomial's values add up to the sum of
    /// its counts, none below `shortest`, each times that of its length in the `tally`.
    pub(crate) fn factors(&self, tally: &Tally, prime: usize, shortest: usize) -> Vec<u32> {
        let mut factors = vec![0; self.points];
        for (length, count) in tally.terms() {
            factors[(length - shortest) / self.stride] = self.moduli[prime].reduce(count);
        }
        self.roots[prime].transposed(factors, shortest)
    }

    /// From a residue for each modulus, of which the last is spare.
    pub(crate) fn number(&self, residues: impl Iterator<Item = u32>) -> Result<BigUint> {
        let basis = self.basis(self.moduli.len());
        Some(basis.number(residues)).filter(|it| basis.has_a_spare_for(it)).ok_or(Error::Mismatch)
    }

    /// From as many lanes as the numbers are known to need.
    pub(crate) fn decode_unchecked(&self, digits: &[Digit]) -> Tally {
        self.decode_lengths(digits, 0..=usize::MAX)
    }

    /// The same, for a caller who will ask only for the counts of these lengths.
    pub(crate) fn decode_some(
        &self,
        digits: &[Digit],
        lengths: impl Iterator<Item = usize>,
    ) -> Tally {
        if self.roots.is_empty() {
            return self.decode_unchecked(digits);
        }
        let lengths: BTreeSet<usize> = lengths.collect();
        if lengths.len() > FEW_LENGTHS {
            return self.decode_unchecked(digits);
        }
        let basis = self.basis_of(digits);
        let count = |length| {
            let primes = digits.chunks(self.points).zip(&self.roots);
            let residues = primes.map(|(values, roots)| roots.coefficient(values, length));
            (length, basis.number(residues))
        };
        lengths.into_iter().map(count).collect()
    }

    fn basis_of(&self, digits: &[Digit]) -> Arc<Basis> {
        self.basis(digits.len() / self.points)
    }

    fn decode_lengths(&self, digits: &[Digit], lengths: RangeInclusive<usize>) -> Tally {
        let basis = self.basis_of(digits);
        if self.roots.is_empty() {
            let count = basis.number(digits.iter().map(|digit| digit[0]));
            return match digits[0][1] {
                0 if count.is_zero() => Tally::default(),
                0 => Tally::term(0, count),
                score => Tally::term(score.abs_diff(SCORE_ZERO) as usize, count),
            };
        }
        let shortest = *lengths.start();
        let interpolate = |(values, roots): (_, &Roots)| roots.interpolate(values, shortest);
        let residues: Vec<_> =
            digits.chunks(self.points).zip(&self.roots).map(interpolate).collect();
        let lengths = lengths.step_by(self.stride).take(self.points).enumerate();
        lengths
            .map(|(index, length)| (length, basis.number(residues.iter().map(|all| all[index]))))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;
    use crate::census::Measure;
    use crate::engine::numbers::{Size, Wanted};

    const WANTED: Wanted = Wanted { least: 0, most: usize::MAX, bits: 120.0 };

    fn digits(coding: &Coding, tally: &Tally) -> Vec<Digit> {
        (0..coding.lanes()).map(|lane| coding.encode(tally, lane, 0)).collect()
    }

    #[test]
    fn a_wrong_residue_is_an_error_and_never_a_count() {
        let coding = Coding::new(Measure::Count, 100.0, &[]);
        let tally = Tally::term(0, BigUint::from(3_u8).pow(60));
        assert_eq!(coding.decode(&digits(&coding, &tally), 0).unwrap(), tally);
        for lane in 0..coding.lanes() {
            let mut damaged = digits(&coding, &tally);
            damaged[lane][0] ^= 4;
            assert_matches!(coding.decode(&damaged, 0), Err(Error::Mismatch));
        }
    }

    #[test]
    fn counts_by_length_come_back_from_their_lanes() {
        for lengths in 1..40 {
            let term = |index: usize| (1001 + 2 * index, BigUint::from(7_u8).pow(index as u32));
            let tally: Tally = (0..lengths).map(term).collect();
            for size in [Size::Bits(120.0), Size::Exactly(tally.count())] {
                let coding = Coding::by_length(WANTED, size, &[], lengths, 2).unwrap();
                let mut digits = digits(&coding, &tally);
                assert_eq!(coding.decode(&digits, 1001).unwrap(), tally);
                digits[lengths / 2][0] ^= 4;
                assert_matches!(coding.decode(&digits, 1001), Err(Error::Mismatch));
            }
        }
    }

    #[test]
    fn factors_give_the_sum_of_multiples_of_the_counts() {
        for lengths in 1..40 {
            let [paths, multiples] = [7_u8, 5].map(|base| {
                let term = |index| (1001 + 2 * index, BigUint::from(base).pow(index as u32));
                Tally::from_iter((0..lengths).map(term))
            });
            let coding = Coding::by_length(WANTED, Size::Bits(50.0), &[], lengths, 2).unwrap();
            for (index, values) in digits(&coding, &paths).chunks(coding.points).enumerate() {
                let (prime, factors) =
                    (coding.moduli[index], coding.factors(&multiples, index, 1001));
                let terms = values.iter().zip(factors).map(|(value, it)| prime.mul(value[0], it));
                let sum = terms.fold(0, |sum, term| prime.add(sum, term));
                assert_eq!(sum, prime.reduce(&multiples.times_paths(&paths, 0)));
            }
        }
    }
}
