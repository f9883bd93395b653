//! From residues back to a whole number, by Garner's form of the Chinese remainder theorem.
//!
//! The number is written with a digit for each prime, whose place value is the product of the
//! primes before it. Each digit follows from one residue and the digits so far.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Modulus;

/// The rows of so many primes take 134 MB. Any further rows are worked out each time.
const KEPT_ROWS: usize = 8192;

pub(super) type Digits = SmallVec<[u32; 16]>;

/// For each prime, modulo that prime: the earlier place values, and the inverse of its own.
pub(super) struct MixedRadix {
    rows: Vec<OnceLock<Vec<u32>>>,
    /// Most jobs decode just one number, and need keep no row.
    is_reused: AtomicBool,
}

impl MixedRadix {
    pub(super) fn new(primes: &[Modulus]) -> Self {
        let rows = primes.iter().take(KEPT_ROWS).map(|_| OnceLock::new()).collect();
        Self { rows, is_reused: AtomicBool::new(false) }
    }

    /// What it holds after several numbers.
    pub(super) fn bytes(&self) -> f64 {
        (self.rows.len().pow(2) * size_of::<u32>() / 2) as f64
    }

    /// The digits, lowest first, of the number with these residues modulo the first `primes`.
    pub(super) fn digits(&self, primes: &[Modulus], residues: impl Iterator<Item = u32>) -> Digits {
        let is_reused = self.is_reused.load(Relaxed) || self.is_reused.swap(true, Relaxed);
        let mut digits = Digits::new();
        for (index, (residue, prime)) in residues.zip(primes).enumerate() {
            let row = match self.rows.get(index).filter(|_| is_reused) {
                Some(kept) => Cow::Borrowed(kept.get_or_init(|| row(&primes[..index], *prime))),
                None => Cow::Owned(row(&primes[..index], *prime)),
            };
            // Sixteen products fit in a word, and the halves of any number of words in two.
            let (mut low, mut high) = (0, 0);
            for (digits, places) in digits.chunks(16).zip(row.chunks(16)) {
                let product = |(&digit, &place): (&u32, &u32)| u64::from(digit) * u64::from(place);
                let sum: u64 = digits.iter().zip(places).map(product).sum();
                (low, high) = (low + u64::from(sum as u32), high + (sum >> 32));
            }
            let so_far = prime.residue((u64::from(prime.residue(high)) << 32) + low);
            digits.push(prime.mul(prime.sub(residue, so_far), row[index]));
        }
        digits
    }
}

pub(super) fn number(digits: &[u32], primes: &[Modulus]) -> BigUint {
    // Two digits at a time fit in a word.
    let shift_in = |number: BigUint, (digits, primes): (&[u32], &[Modulus])| match *digits {
        [low, high] => {
            let [first, second] = [0, 1].map(|place| u64::from(primes[place].value));
            number * (first * second) + (u64::from(high) * first + u64::from(low))
        }
        _ => digits[0].into(),
    };
    digits.chunks(2).zip(primes.chunks(2)).rev().fold(BigUint::ZERO, shift_in)
}

fn row(earlier: &[Modulus], prime: Modulus) -> Vec<u32> {
    let mut places = vec![1];
    earlier
        .iter()
        .for_each(|factor| places.push(prime.mul(places[places.len() - 1], factor.value)));
    // A lone modulus need not be prime, and has no inverse to take.
    if !earlier.is_empty() {
        places[earlier.len()] = prime.invert(places[earlier.len()]);
    }
    places
}
