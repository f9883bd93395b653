//! A tally as a row of lanes, in each of which sums and products are those of one machine word.
//!
//! - A count is its residues modulo several primes.
//! - A best length goes beside each residue, as a score.
//! - Counts by length are a polynomial, and each prime has a lane for each of its values at the
//!   powers of a root of unity.
//! - For a draw or a picture, one lane holds odds: a mantissa, with its exponent for a score.

mod choose;
mod decode;

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

pub(crate) use choose::{ROOM_TO_WIDEN, Size, Wanted};

use super::Modulus;
use super::basis::{Bases, Basis};
use super::digit::{Digit, SCORE_ZERO, add};
use super::transform::Roots;
use crate::census::{Core, Measure, Odds, Tally};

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
        self.measure.is_best() || self.has_odds()
    }

    pub(crate) fn has_odds(&self) -> bool {
        self.moduli[0].is_none()
    }

    /// Whether lanes are residues of whole numbers, so that a few lanes imply the others.
    pub(crate) fn has_whole_numbers(&self) -> bool {
        self.check == Check::Spare && self.roots.is_empty()
    }

    /// The root of unity of a lane's prime, for counts by length.
    pub(crate) fn roots(&self, lane: usize) -> &Roots {
        &self.roots[lane / self.points]
    }

    /// The weight of an edge or a toll, less so many moves.
    pub(crate) fn weight(&self, core: &Core, number: usize, lane: usize, discount: u8) -> Digit {
        match self.has_odds() {
            true => core.odds(number).into(),
            false => self.encode(core.weight(number), lane, -isize::from(discount)),
        }
    }

    /// One path of no moves.
    pub(crate) fn one(&self, lane: usize) -> Digit {
        if self.has_odds() { Odds::ONE.into() } else { self.encode(&Tally::one(), lane, 0) }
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
}
