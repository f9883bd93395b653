//! The sum Σ yᵢ·M/pᵢ, where M is the product of some primes pᵢ.
//!
//! For a few primes it is a product of a matrix and a vector. For more it is taken by halves, so a
//! long number costs about as much as a few multiplications.

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Modulus;

/// The matrix for so many primes stays in the cache.
const MOST_IN_MATRIX: usize = 256;

pub(super) struct Products {
    /// M.
    pub(super) all: BigUint,
    parts: Parts,
}

enum Parts {
    /// Two primes fit in a word. For each word of M over a pair, lowest first, that of each pair.
    Matrix(Vec<u64>),
    Halves(Box<[Products; 2]>),
}

impl Products {
    pub(super) fn new(primes: &[Modulus]) -> Self {
        if primes.len() > MOST_IN_MATRIX {
            let halves = halves(primes).map(Self::new);
            let all = &halves[0].all * &halves[1].all;
            return Self { all, parts: Parts::Halves(Box::new(halves)) };
        }
        let product = |pair: &[Modulus]| pair.iter().map(|it| u64::from(it.value)).product::<u64>();
        let pairs = primes.chunks(2).map(product);
        let all: BigUint = pairs.clone().product();
        let mut matrix = vec![0; all.iter_u64_digits().len() * pairs.len()];
        for (index, pair) in pairs.clone().enumerate() {
            let column = matrix[index..].iter_mut().step_by(pairs.len());
            column.zip((&all / pair).iter_u64_digits()).for_each(|(cell, word)| *cell = word);
        }
        Self { all, parts: Parts::Matrix(matrix) }
    }

    pub(super) fn bytes(primes: usize) -> f64 {
        (primes / 2 * primes.min(MOST_IN_MATRIX) / 2 * size_of::<u64>()) as f64
    }

    /// With a digit for each of the same primes.
    pub(super) fn sum(&self, primes: &[Modulus], digits: &[u32]) -> BigUint {
        match &self.parts {
            Parts::Matrix(matrix) => {
                let pairs = digits.chunks(2).zip(primes.chunks(2)).map(|pair| match pair {
                    (&[first, second], [one, other]) => {
                        u64::from(first) * u64::from(other.value)
                            + u64::from(second) * u64::from(one.value)
                    }
                    (digits, _) => digits[0].into(),
                });
                times(matrix, &pairs.collect::<SmallVec<u64, 16>>())
            }
            Parts::Halves(parts) => {
                let (primes, digits) = (halves(primes), halves(digits));
                let part = |it: usize| parts[it].sum(primes[it], digits[it]) * &parts[1 - it].all;
                part(0) + part(1)
            }
        }
    }
}

fn halves<T>(all: &[T]) -> [&[T]; 2] {
    all.split_at(all.len() / 2).into()
}

/// The number whose words, but for their carries, are the matrix times the vector.
fn times(matrix: &[u64], vector: &[u64]) -> BigUint {
    let (mut words, mut carry) = (SmallVec::<u32, 32>::new(), 0_u128);
    for row in matrix.chunks_exact(vector.len()).chain([&[][..]]) {
        let mut overflows = 0_u64;
        for (&word, &factor) in row.iter().zip(vector) {
            let (sum, overflowed) = carry.overflowing_add(u128::from(word) * u128::from(factor));
            (carry, overflows) = (sum, overflows + u64::from(overflowed));
        }
        words.extend([carry as u32, (carry >> 32) as u32]);
        carry = u128::from(overflows) << 64 | carry >> 64;
    }
    BigUint::from_slice(&words)
}
