//! The discrete Fourier transform modulo a prime, for sizes with small factors.

use smallvec::SmallVec;

use super::{Digit, Modulus};

const FACTORS: [usize; 4] = [2, 3, 5, 7];

/// Whether the transform of this size is quick.
pub(super) fn is_smooth(mut size: usize) -> bool {
    for factor in FACTORS {
        while size.is_multiple_of(factor) {
            size /= factor;
        }
    }
    size == 1
}

/// The powers of a root of unity whose order is smooth and divides the prime less one.
pub(crate) struct Roots {
    pub(crate) prime: Modulus,
    powers: Vec<u32>,
}

impl Roots {
    pub(super) fn new(prime: Modulus, order: usize) -> Self {
        let has_full_order = |&root: &u32| {
            let divides = FACTORS.into_iter().filter(|&factor| order.is_multiple_of(factor));
            divides.map(|factor| prime.pow(root, (order / factor) as u32)).all(|power| power != 1)
        };
        let mut candidates =
            (2..prime.value).map(|base| prime.pow(base, (prime.value - 1) / order as u32));
        let root = candidates.find(has_full_order).expect("a prime has a primitive root");
        let powers = std::iter::successors(Some(1), |&power| Some(prime.mul(power, root)));
        Self { prime, powers: powers.take(order).collect() }
    }

    pub(crate) fn power(&self, exponent: isize) -> u32 {
        self.powers[exponent.rem_euclid(self.powers.len() as isize) as usize]
    }

    /// From a polynomial's values at the first powers of the root, its coefficients. Its exponents
    /// must be as many as the values, from `lowest` up, evenly spread over one order.
    pub(super) fn interpolate(&self, values: &[Digit], lowest: usize) -> Vec<u32> {
        let scale = self.inverse_of(values.len());
        let shift =
            |(value, power): (&Digit, _)| self.prime.mul(self.prime.mul(value[0], scale), power);
        let shifted: Vec<u32> = values.iter().zip(self.inverse_powers(lowest)).map(shift).collect();
        let mut coefficients = vec![0; values.len()];
        self.transform(&shifted, 1, &mut coefficients);
        coefficients[1..].reverse();
        coefficients
    }

    /// Just one of those coefficients.
    pub(super) fn coefficient(&self, values: &[Digit], exponent: usize) -> u32 {
        let product =
            |(value, power): (&Digit, u32)| u128::from(u64::from(value[0]) * u64::from(power));
        let sum: u128 = values.iter().zip(self.inverse_powers(exponent)).map(product).sum();
        self.prime.mul((sum % u128::from(self.prime.value)) as u32, self.inverse_of(values.len()))
    }

    /// The inverse of a divisor of the order.
    fn inverse_of(&self, size: usize) -> u32 {
        self.prime.value - (self.prime.value - 1) / size as u32
    }

    fn inverse_powers(&self, exponent: usize) -> impl Iterator<Item = u32> {
        self.powers_of(self.powers.len() - exponent % self.powers.len())
    }

    /// The powers of one power of the root, whose exponent is at most the order.
    fn powers_of(&self, exponent: usize) -> impl Iterator<Item = u32> {
        let next = move |&index: &usize| {
            Some((index + exponent).min((index + exponent).wrapping_sub(self.powers.len())))
        };
        std::iter::successors(Some(0), next).map(|index| self.powers[index])
    }

    /// Of the values that are `gap` apart. Recurses once for each factor of the size.
    fn transform(&self, values: &[u32], gap: usize, result: &mut [u32]) {
        let size = result.len();
        let Some(factor) = FACTORS.into_iter().find(|&factor| size.is_multiple_of(factor)) else {
            return result[0] = values[0];
        };
        let (part, unit) = (size / factor, self.powers.len() / size);
        for (first, result) in result.chunks_mut(part).enumerate() {
            self.transform(&values[first * gap..], gap * factor, result);
        }
        for first in 0..part {
            let points = (first..size).step_by(part);
            let parts: SmallVec<[u32; 8]> = points.clone().map(|point| result[point]).collect();
            for point in points {
                let product = |(&part, power): (&u32, u32)| u64::from(part) * u64::from(power);
                let sum: u64 = parts.iter().zip(self.powers_of(point * unit)).map(product).sum();
                result[point] = self.prime.residue(sum);
            }
        }
    }
}
