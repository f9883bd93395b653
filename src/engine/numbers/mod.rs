//! Between tallies and the machine words that tables hold.

mod basis;
mod coding;
mod digit;
mod modulus;
mod products;
mod transform;

pub(super) use basis::Basis;
pub(super) use coding::{Coding, ROOM_TO_WIDEN, Size, Wanted};
pub(super) use digit::{Digit, SCORE_ZERO, add, mul, of_parts};
pub(super) use modulus::Modulus;
pub(crate) use modulus::{MODULUS_LIMIT, primes};
pub(super) use transform::Roots;
