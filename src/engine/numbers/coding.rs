//! A tally as a row of lanes, in each of which sums and products are those of one machine word.
//!
//! - A count is its residues modulo several primes.
//! - A best length goes beside each residue, as a score.
//! - Counts by length are a polynomial, and each prime has a lane for each of its values at the
//!   powers of a root of unity.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use super::basis::{Bases, Basis};
use super::digit::{Digit, SCORE_ZERO, add};
use super::transform::{self, Roots};
use super::{Modulus, primes};
use crate::census::{Core, Measure, Tally};
use crate::engine::cost;
use crate::error::{Error, Result};

/// A wrong lane scrambles every length's count. With so many, no chance keeps their sum right.
const LENGTHS_FOR_A_SUM_CHECK: usize = 16;

/// For more lengths than this, one Fourier transform is quicker than a sum for each.
const FEW_LENGTHS: usize = 30;

/// What tells that decoded numbers are right.
#[derive(PartialEq)]
enum Check {
    /// Nothing, since they are only residues.
    None,
    /// The last modulus, as the others are enough.
    Spare,
    /// The counts of all lengths must add up to this.
    Sum(BigUint),
}

/// What is known of a count beforehand.
pub(crate) enum Size {
    Bits(f64),
    Exactly(BigUint),
}

impl Size {
    pub(crate) fn bits(&self) -> f64 {
        match self {
            Self::Bits(bits) => *bits,
            Self::Exactly(count) => count.bits() as f64,
        }
    }
}

/// Which counts by length are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// The longest length, and a bound on the count of any one up to that.
    most: usize,
    bits: f64,
}

impl Wanted {
    pub(crate) fn new(core: &Core, most: usize) -> Self {
        Self { most, bits: core.bits_per_length(most) }
    }

    /// How many primes they take at least, if all paths together have so many `bits`.
    pub(crate) fn primes(self, bits: f64) -> usize {
        cost::planes(self.bits.min(bits))
    }
}

pub(crate) struct Coding {
    pub(crate) measure: Measure,
    pub(crate) moduli: Vec<Modulus>,
    check: Check,
    bases: Bases,
    /// Lanes for each modulus.
    pub(crate) points: usize,
    /// The difference between one possible length and the next.
    pub(crate) stride: usize,
    roots: Vec<Roots>,
}

impl Coding {
    /// For counts of so many bits, or for residues if `moduli` are given and are fewer.
    pub(crate) fn new(measure: Measure, bits: f64, moduli: &[u32]) -> Self {
        let needed = cost::planes(bits) + 1;
        match moduli.len() {
            given @ 1.. if given <= needed => {
                Self::with(measure, moduli.iter().copied(), Check::None)
            }
            _ => Self::with(measure, primes(1).take(needed), Check::Spare),
        }
    }

    /// For counts of so many `lengths`, `stride` apart. The `moduli` are used if they are primes
    /// with the right roots of unity. `None` if too few primes have them.
    pub(crate) fn by_length(
        Wanted { most, bits }: Wanted,
        size: Size,
        moduli: &[u32],
        lengths: usize,
        stride: usize,
    ) -> Option<Self> {
        let measure = Measure::UpTo(most);
        let mut sizes = (lengths..=2 * lengths).filter(|&size| transform::is_smooth(size));
        let suits = |size: usize, modulus: u32| {
            (modulus as usize - 1).is_multiple_of(size * stride)
                && primal_check::miller_rabin(modulus.into())
        };
        let suited = sizes.clone().find(|&size| moduli.iter().all(|&modulus| suits(size, modulus)));
        let (points, mut coding) = match suited.filter(|_| !moduli.is_empty()) {
            Some(points) => (points, Self::with(measure, moduli.iter().copied(), Check::None)),
            None => {
                let points = sizes.next()?;
                let bits = size.bits().min(bits);
                let (mut supply, mut chosen, mut held) = (primes(points * stride), Vec::new(), 0.0);
                while held <= bits {
                    chosen.push(supply.next()?);
                    held += f64::from(chosen[chosen.len() - 1]).log2();
                }
                let check = match size {
                    Size::Exactly(count)
                        if lengths >= LENGTHS_FOR_A_SUM_CHECK && held > count.bits() as f64 =>
                    {
                        Check::Sum(count)
                    }
                    _ => {
                        chosen.push(supply.next()?);
                        Check::Spare
                    }
                };
                (points, Self::with(measure, chosen.into_iter(), check))
            }
        };
        coding.roots =
            coding.moduli.iter().map(|&prime| Roots::new(prime, points * stride)).collect();
        Some(Self { points, stride, ..coding })
    }

    /// For a pick among so many `lengths`, a power of two apart. The parts of paths that it meets
    /// may have any length, so it keeps each modulo an odd number, which still tells whole paths
    /// apart. Counts that overflow are of parts that no wanted path has.
    pub(crate) fn by_cyclic_length(wanted: Wanted, bits: f64, lengths: usize) -> Option<Self> {
        let points = (lengths | 1..).step_by(2).find(|&size| transform::is_smooth(size))?;
        Self::by_length(wanted, Size::Bits(bits), &[], points, 1)
    }

    fn with(measure: Measure, moduli: impl Iterator<Item = u32>, check: Check) -> Self {
        let moduli: Vec<Modulus> = moduli.map(Modulus::new).collect();
        Self {
            measure,
            bases: Bases::new(moduli.len()),
            moduli,
            check,
            points: 1,
            stride: 1,
            roots: Vec::new(),
        }
    }

    pub(crate) fn lanes(&self) -> usize {
        self.moduli.len() * self.points
    }

    /// Of the first so many moduli.
    pub(crate) fn basis(&self, moduli: usize) -> Arc<Basis> {
        self.bases.of(&self.moduli[..moduli])
    }

    /// What it holds to decode numbers of so many different lengths.
    pub(crate) fn decoding_bytes(&self, lengths: usize) -> f64 {
        Bases::bytes(self.moduli.len(), lengths)
    }

    pub(crate) fn modulus(&self, lane: usize) -> Modulus {
        self.moduli[lane / self.points]
    }

    pub(crate) fn has_scores(&self) -> bool {
        self.measure.is_best()
    }

    /// Whether lanes are residues of whole numbers, so that a few lanes imply the others.
    pub(crate) fn has_whole_numbers(&self) -> bool {
        self.check == Check::Spare && self.roots.is_empty()
    }

    /// The root of unity of a lane's prime, for counts by length.
    pub(crate) fn roots(&self, lane: usize) -> &Roots {
        &self.roots[lane / self.points]
    }

    /// With each path so many `moves` longer. The tally may remember more than the measure does.
    pub(crate) fn encode(&self, tally: &Tally, lane: usize, moves: isize) -> Digit {
        let score = if self.has_scores() { SCORE_ZERO } else { 0 };
        let (prime, point) = lane.div_rem(&self.points);
        let modulus = self.moduli[prime];
        let term = |(length, count): &(usize, BigUint)| {
            self.lengthen_at([modulus.reduce(count), score], prime, point, *length as isize + moves)
        };
        tally.terms().iter().map(term).fold([0, 0], |sum, more| add(modulus, sum, more))
    }

    /// The same paths, each so many moves longer.
    pub(crate) fn lengthen(&self, digit: Digit, lane: usize, moves: isize) -> Digit {
        self.lengthen_at(digit, lane / self.points, lane % self.points, moves)
    }

    #[inline]
    fn lengthen_at(
        &self,
        [residue, score]: Digit,
        prime: usize,
        point: usize,
        moves: isize,
    ) -> Digit {
        match self.measure {
            Measure::Shortest if score != 0 => [residue, score.wrapping_add_signed(-moves as i32)],
            Measure::Longest if score != 0 => [residue, score.wrapping_add_signed(moves as i32)],
            Measure::UpTo(_) => {
                let power = self.roots[prime].power(point as isize * moves);
                [if residue == 1 { power } else { self.moduli[prime].mul(residue, power) }, 0]
            }
            _ => [residue, score],
        }
    }

    /// From enough lanes to check the result. No length may be below `shortest`.
    pub(crate) fn decode(&self, digits: &[Digit], shortest: usize) -> Result<Tally> {
        self.decode_part(digits, shortest, 0)
    }

    /// The same for parts of paths that `lack` at least so many moves.
    pub(crate) fn decode_part(
        &self,
        digits: &[Digit],
        shortest: usize,
        lack: usize,
    ) -> Result<Tally> {
        let (most, basis) = (self.measure.most().saturating_sub(lack), self.basis_of(digits));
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

    /// What a pick keeps of a length.
    pub(crate) fn kept_length(&self, length: usize) -> usize {
        if self.roots.is_empty() { length } else { length % self.points }
    }

    /// Takes the length of a part from a kept length.
    pub(crate) fn length_without(&self, length: usize, part: usize) -> Option<usize> {
        match self.roots.is_empty() {
            true => length.checked_sub(part),
            false => Some(self.kept_length(length + self.points - self.kept_length(part))),
        }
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
    use super::*;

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
            assert!(matches!(coding.decode(&damaged, 0), Err(Error::Mismatch)));
        }
    }

    #[test]
    fn counts_by_length_come_back_from_their_lanes() {
        for lengths in 1..40 {
            let term = |index: usize| (1001 + 2 * index, BigUint::from(7_u8).pow(index as u32));
            let tally: Tally = (0..lengths).map(term).collect();
            for size in [Size::Bits(120.0), Size::Exactly(tally.count())] {
                let coding = Coding::by_length(
                    Wanted { most: usize::MAX, bits: 120.0 },
                    size,
                    &[],
                    lengths,
                    2,
                )
                .unwrap();
                let mut digits = digits(&coding, &tally);
                assert_eq!(coding.decode(&digits, 1001).unwrap(), tally);
                digits[lengths / 2][0] ^= 4;
                assert!(matches!(coding.decode(&digits, 1001), Err(Error::Mismatch)));
            }
        }
    }
}
