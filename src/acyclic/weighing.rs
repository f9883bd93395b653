//! Odds in place of counts, which cost the same however many paths they stand for.

use super::arithmetic::{Arithmetic, Products, Sums};
use super::cost::Cost;
use crate::census::{Odds, Tally};

const SECONDS_PER_PRODUCT: f64 = 3e-9;

pub(super) struct Weighing {
    pub(super) per_detour: Odds,
}

impl Weighing {
    /// Every path weighs one, so odds are counts that were rounded up.
    pub(super) const EVEN: Self = Self { per_detour: Odds::ONE };
}

impl Sums for Weighing {
    type Value = Odds;

    fn one(&self) -> Odds {
        Odds::ONE
    }

    #[inline(always)]
    fn add(&self, sum: &mut Odds, more: &Odds) {
        *sum = sum.plus(*more);
    }

    fn detour(&self, odds: &mut Odds) {
        *odds = odds.times(self.per_detour);
    }
}

impl Arithmetic for Weighing {
    fn tally(&self, odds: &Odds) -> Tally {
        Tally::from_iter([(0, odds.whole_part())])
    }

    fn heap_bytes(&self, _lengths: f64, _bits: f64) -> f64 {
        0.0
    }
}

impl Products for Weighing {
    type Count = Odds;

    fn add_product(&self, sum: &mut Odds, [one, other]: [&Odds; 2], _detours: usize) {
        *sum = sum.plus(one.times(*other));
    }

    fn count_cost(&self, _bits: f64) -> Cost {
        Cost { seconds: SECONDS_PER_PRODUCT, bytes: 0.0 }
    }
}
