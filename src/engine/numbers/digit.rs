//! What one lane holds of a tally, and its arithmetic outside the vectors.

use std::cmp::Ordering;

use super::Modulus;
use crate::census::Odds;

/// The score of a path of no moves. Better paths score higher, and no path scores 0. Scores add
/// up in a product just as exponents do.
pub(crate) const SCORE_ZERO: u32 = Odds::ONE.exponent;

/// A residue, and a score if the measure is a best length. Or else [`Odds`].
pub(crate) type Digit = [u32; 2];

/// From a word of each part, of which there may be only the residues'.
pub(crate) fn of_parts<T>(parts: &[T], word: impl Fn(&T) -> u32) -> Digit {
    [0, 1].map(|part| parts.get(part).map_or(0, &word))
}

pub(crate) fn add(modulus: Modulus, one: Digit, other: Digit) -> Digit {
    match one[1].cmp(&other[1]) {
        _ if modulus.is_none() => Odds::from(one).plus(other.into()).into(),
        Ordering::Less => other,
        Ordering::Equal => [modulus.add(one[0], other[0]), one[1]],
        Ordering::Greater => one,
    }
}

pub(crate) fn mul(modulus: Modulus, one: Digit, other: Digit) -> Digit {
    if modulus.is_none() {
        return Odds::from(one).times(other.into()).into();
    }
    let score = one[1].wrapping_add(other[1]).wrapping_sub(SCORE_ZERO);
    [modulus.mul(one[0], other[0]), if one[1].min(other[1]) == 0 { 0 } else { score }]
}
