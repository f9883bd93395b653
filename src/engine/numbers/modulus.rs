//! Arithmetic modulo one odd number that fits a vector lane.

use num_bigint::BigUint;

use crate::census::Odds;

/// Below this, four residues sum within 32 bits, and sixteen products within 64.
pub(crate) const MODULUS_LIMIT: u32 = 1 << 30;

/// The odd primes below the limit that are 1 modulo `order`, largest first.
pub(crate) fn primes(order: usize) -> impl Iterator<Item = u32> {
    let step = num_integer::lcm(order, 2);
    let candidates = (1..=(MODULUS_LIMIT as usize - 2) / step).rev().map(move |k| k * step + 1);
    candidates.filter(|&odd| primal_check::miller_rabin(odd as u64)).map(|prime| prime as u32)
}

/// An odd modulus, with the constants of Montgomery's multiplication for R = 2³².
#[derive(Clone, Copy, Debug)]
pub(crate) struct Modulus {
    pub(crate) value: u32,
    /// Its inverse modulo R.
    pub(crate) inverse: u32,
    /// R, which is 1 in Montgomery's form.
    pub(crate) one: u32,
    /// R², a multiplication by which puts a number in that form.
    pub(crate) lift: u32,
    /// R² over the modulus, with which Barrett's reduction needs no division.
    reciprocal: u64,
}

impl Modulus {
    /// For a lane that holds no residues, but [`Odds`].
    pub(crate) const NONE: Self =
        Self { value: 0, inverse: 0, one: Odds::ONE.mantissa, lift: 0, reciprocal: 0 };

    pub(crate) fn new(value: u32) -> Self {
        // Each round of Newton's iteration doubles the three bits that are right at first.
        let newton =
            |inverse: u32, _| inverse.wrapping_mul(2_u32.wrapping_sub(value.wrapping_mul(inverse)));
        let one = (1_u64 << 32) % u64::from(value);
        let lift = one * one % u64::from(value);
        let (inverse, reciprocal) = ((0..4).fold(value, newton), u64::MAX / u64::from(value));
        Self { value, inverse, one: one as u32, lift: lift as u32, reciprocal }
    }

    pub(crate) fn is_none(self) -> bool {
        self.value == Self::NONE.value
    }

    pub(crate) fn add(self, one: u32, other: u32) -> u32 {
        (one + other).min((one + other).wrapping_sub(self.value))
    }

    pub(crate) fn sub(self, one: u32, other: u32) -> u32 {
        self.add(one, self.value - other)
    }

    pub(crate) fn mul(self, one: u32, other: u32) -> u32 {
        self.residue(u64::from(one) * u64::from(other))
    }

    /// In Montgomery's form.
    pub(crate) fn lifted(self, number: u32) -> u32 {
        self.mul(number, self.one)
    }

    pub(crate) fn residue(self, number: u64) -> u32 {
        // This quotient is too low by one at the most.
        let quotient = ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64;
        self.add((number - quotient * u64::from(self.value)) as u32, 0)
    }

    pub(crate) fn pow(self, base: u32, exponent: u32) -> u32 {
        (0..exponent.bit_width()).rev().fold(1, |power, bit| {
            let square = self.mul(power, power);
            if exponent >> bit & 1 == 1 { self.mul(square, base) } else { square }
        })
    }

    /// The modulus must be prime.
    pub(crate) fn invert(self, number: u32) -> u32 {
        self.pow(number, self.value - 2)
    }

    /// With one inversion for all.
    pub(crate) fn invert_all(self, numbers: &[u32]) -> Vec<u32> {
        let mut product = 1;
        let before = |&number: &u32| {
            let with_it = self.mul(product, number);
            std::mem::replace(&mut product, with_it)
        };
        let mut inverses: Vec<u32> = numbers.iter().map(before).collect();
        let mut inverse = self.invert(product);
        for (before, &number) in inverses.iter_mut().zip(numbers).rev() {
            (*before, inverse) = (self.mul(*before, inverse), self.mul(inverse, number));
        }
        inverses
    }

    pub(crate) fn reduce(self, number: &BigUint) -> u32 {
        if let Some(small) = u32::try_from(number).ok().filter(|&small| small < self.value) {
            return small;
        }
        let shift_in = |rest: u32, digit| self.residue(u64::from(rest) << 32 | u64::from(digit));
        number.iter_u32_digits().rev().fold(0, shift_in)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn residues_are_remainders_at_the_edges_of_every_range() {
        for value in [3, 9, 1_000_003, MODULUS_LIMIT - 1] {
            let (modulus, long) = (Modulus::new(value), u64::from(value));
            for near in [1, long, long * long, u64::MAX / long * long - 1, u64::MAX - 1] {
                for number in near - 1..=near + 1 {
                    assert_eq!(u64::from(modulus.residue(number)), number % long, "{number}");
                }
            }
        }
    }
}
