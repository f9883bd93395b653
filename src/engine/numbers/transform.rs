//! The discrete Fourier transform modulo a prime, for sizes with small factors.

use super::Modulus;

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
    pub(super) fn interpolate(&self, values: &[u32], lowest: usize) -> Vec<u32> {
        let scale = self.prime.invert(values.len() as u32);
        let shift = |(point, &value)| {
            self.prime.mul(self.prime.mul(value, scale), self.power(-((point * lowest) as isize)))
        };
        let mut coefficients = self.transform(values.iter().enumerate().map(shift).collect());
        coefficients[1..].reverse();
        coefficients
    }

    /// Recurses once for each factor of the size.
    fn transform(&self, values: Vec<u32>) -> Vec<u32> {
        let size = values.len();
        let Some(factor) = FACTORS.into_iter().find(|&factor| size.is_multiple_of(factor)) else {
            return values;
        };
        let part =
            |first| self.transform(values[first..].iter().copied().step_by(factor).collect());
        let parts: Vec<_> = (0..factor).map(part).collect();
        let at = |point: usize| {
            let root = self.powers[point * (self.powers.len() / size)];
            let horner = |sum, part: &Vec<u32>| {
                self.prime.add(self.prime.mul(sum, root), part[point % part.len()])
            };
            parts.iter().rev().fold(0, horner)
        };
        (0..size).map(at).collect()
    }
}
