//! The discrete Fourier transform modulo a prime, for sizes with small factors.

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

    pub(crate) fn order(&self) -> usize {
        self.powers.len()
    }

    pub(crate) fn power(&self, exponent: isize) -> u32 {
        self.powers[exponent.rem_euclid(self.powers.len() as isize) as usize]
    }

    /// From a polynomial's values at the first powers of the root, its coefficients. Its exponents
    /// must be as many as the values, from `lowest` up, evenly spread over one order.
    pub(super) fn interpolate(&self, values: &[Digit], lowest: usize) -> Vec<u32> {
        let mut values = self.shifted(values.iter().map(|value| value[0]), lowest);
        self.transform_back(&mut values);
        values
    }

    /// From a factor for each of those coefficients, one for each value that gives the same sum.
    pub(super) fn transposed(&self, mut factors: Vec<u32>, lowest: usize) -> Vec<u32> {
        self.transform_back(&mut factors);
        self.shifted(factors.into_iter(), lowest)
    }

    /// Just one coefficient.
    pub(super) fn coefficient(&self, values: &[Digit], exponent: usize) -> u32 {
        self.prime.mul(self.sum(values, 0, -(exponent as isize)), self.inverse_of(values.len()))
    }

    /// Of values from the `first` point on, each times its point to the power `exponent`.
    pub(crate) fn sum(&self, values: &[Digit], first: usize, exponent: isize) -> u32 {
        let exponent = exponent.rem_euclid(self.order() as isize) as usize;
        let product =
            |(value, power): (&Digit, u32)| u128::from(u64::from(value[0]) * u64::from(power));
        let sum: u128 = values.iter().zip(self.powers_of(exponent)).map(product).sum();
        self.prime.mul(
            (sum % u128::from(self.prime.value)) as u32,
            self.power((first * exponent) as isize),
        )
    }

    /// With the powers in Montgomery's form.
    pub(crate) fn lifted(&self) -> Self {
        Self { powers: self.powers.iter().map(|&it| self.prime.lifted(it)).collect(), ..*self }
    }

    /// Divides each value by their number, and by its point to the power `lowest`.
    fn shifted(&self, values: impl ExactSizeIterator<Item = u32>, lowest: usize) -> Vec<u32> {
        let (prime, scale) = (self.prime, self.inverse_of(values.len()));
        let shift = |(value, power)| prime.mul(prime.mul(value, scale), power);
        values.zip(self.inverse_powers(lowest)).map(shift).collect()
    }

    /// The inverse of a divisor of the order.
    pub(crate) fn inverse_of(&self, size: usize) -> u32 {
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

    /// With the inverse of the root.
    fn transform_back(&self, values: &mut Vec<u32>) {
        self.transform(values.len(), values, &mut Vec::new(), |sums, parts, powers| {
            let len = sums.len();
            for (index, sum) in sums.iter_mut().enumerate() {
                let term = |(part, &power)| u64::from(parts[part * len + index]) * u64::from(power);
                *sum = self.prime.residue((0_usize..).zip(powers).map(term).sum());
            }
        });
        values[1..].reverse();
    }

    /// Of each column of so many rows, in Stockham's order, with a round for each factor of the
    /// `size`. `combine` fills a block with the sum of some blocks, each times its power.
    #[inline(always)]
    pub(crate) fn transform(
        &self,
        size: usize,
        rows: &mut Vec<u32>,
        spare: &mut Vec<u32>,
        combine: impl Fn(&mut [u32], &[u32], &[u32]),
    ) {
        spare.resize(rows.len(), 0);
        let (mut rest, mut powers) = (size, [0; FACTORS[FACTORS.len() - 1]]);
        while let Some(factor) = FACTORS.into_iter().find(|&factor| rest.is_multiple_of(factor)) {
            rest /= factor;
            let [block, unit] = [rows.len(), self.powers.len()].map(|all| all / size * rest);
            let blocks = spare.chunks_mut(block).zip(rows.chunks(factor * block).cycle());
            for (point, (sums, parts)) in blocks.enumerate() {
                let own = powers[..factor].iter_mut().zip(self.powers_of(point * unit));
                own.for_each(|(own, power)| *own = power);
                combine(sums, parts, &powers[..factor]);
            }
            std::mem::swap(rows, spare);
        }
    }
}
