//! What a slot may hold, and the simplest such thing: a residue.

use super::cost::Cost;
use crate::census::{Measure, Tally};

/// A way to stand for a set of paths. Lengths are counted in detours.
///
/// Implementations inline `add`, so that it is compiled for each width of vector.
pub(super) trait Sums: Sync {
    /// The default is no path.
    type Value: Clone + Default + Send + Sync;

    fn one(&self) -> Self::Value;

    fn add(&self, sum: &mut Self::Value, more: &Self::Value);

    fn clear(&self, value: &mut Self::Value) {
        *value = Self::Value::default();
    }

    fn detour(&self, _value: &mut Self::Value) {}
}

/// Sums that say how many paths there are.
pub(super) trait Arithmetic: Sums {
    /// What values remember of their detours.
    fn measure(&self) -> Measure {
        Measure::Count
    }

    fn tally(&self, value: &Self::Value) -> Tally;

    /// The memory that a value owns, if it has so many lengths with counts of so many bits.
    fn heap_bytes(&self, lengths: f64, bits: f64) -> f64;
}

/// Sets of paths that can be put end to end, each path of one with each of the other.
pub(super) trait Products: Arithmetic {
    /// A number of paths, whatever their lengths. The default is none.
    type Count: Clone + Default;

    /// Adds to `sum` the paths of a product, or those with so many `detours` if values tell.
    fn add_product(&self, sum: &mut Self::Count, factors: [&Self::Value; 2], detours: usize);

    /// What it takes to hold a count of so many bits, and to add one product of numbers to it.
    fn count_cost(&self, bits: f64) -> Cost;
}

/// Residues from 1 to the modulus, which leaves 0 to say that there is no path at all.
#[derive(Clone, Copy)]
pub(super) struct Modulo(u64);

impl Modulo {
    /// `None` without moduli, or if the sum of two residues would not fit in a word.
    pub(super) fn product_of(moduli: &[u32]) -> Option<Self> {
        let product = moduli.iter().try_fold(1_i64, |all, &one| all.checked_mul(one.into()))?;
        (!moduli.is_empty()).then_some(Self(product as u64))
    }

    /// One under which counts of so many `bits` are their own residues.
    pub(super) fn above(bits: f64) -> Option<Self> {
        (bits <= 62.0).then_some(Self(i64::MAX as u64))
    }
}

impl Sums for Modulo {
    type Value = u64;

    fn one(&self) -> u64 {
        1
    }

    #[inline(always)]
    fn add(&self, sum: &mut u64, more: &u64) {
        let both = *sum + more;
        *sum = std::hint::select_unpredictable(both > self.0, both.wrapping_sub(self.0), both);
    }
}

impl Arithmetic for Modulo {
    fn tally(&self, &value: &u64) -> Tally {
        Tally::from_iter([(0, value.into())])
    }

    fn heap_bytes(&self, _lengths: f64, _bits: f64) -> f64 {
        0.0
    }
}
