//! Between tallies and the machine words that tables hold.

mod coding;
mod modulus;
mod radix;
mod transform;

pub(super) use coding::{Coding, Digit, SCORE_ZERO};
pub(super) use modulus::Modulus;
pub(crate) use modulus::{MODULUS_LIMIT, primes};
